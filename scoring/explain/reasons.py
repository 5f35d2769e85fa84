"""Explanations as the rows that are written back."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Self

import numpy as np
import polars as pl

from scoring.arrays import Booleans, Floats, Integers
from scoring.console import track
from scoring.errors import PorchlightError
from scoring.explain.lime_values import Lime, strongest
from scoring.explain.memory import Memory
from scoring.explain.pick import submodular_pick
from scoring.explain.shap_values import shap_explainer
from scoring.explain.variables import MAX_BINS, Bins, Mixer
from scoring.explain.wording import as_text, values_in_words
from scoring.settings.tasks import Explain
from scoring.store.task_data import ENTITY
from scoring.train.features import Feature
from scoring.train.model import Model

if TYPE_CHECKING:
    from scoring.explain.packages import PackageLime

_BATCH_ROWS = 2000
# Boosted trees compute in 32-bit floats.
_ROUNDING = 1e-4
_NO_MEMORY = Memory()


@dataclass(frozen=True)
class Explanations:
    reasons: pl.DataFrame
    fits: pl.DataFrame
    overall: pl.DataFrame

    @classmethod
    def by(cls, method: str, *frames: pl.DataFrame) -> Self:
        return cls(*(frame.with_columns(method=pl.lit(method)) for frame in frames))


def explain_with_shap(
    model: Model, rows: pl.DataFrame, output: Floats, *, most: int, memory: Memory = _NO_MEMORY
) -> Explanations:
    """Explain prepared rows, keeping the `most` strongest reasons of each."""
    explainer = shap_explainer(model)
    groups = sorted({feature.group for feature in model.features})
    membership = np.array([[each.group == group for group in groups] for each in model.features])
    reasons, remainders = [], []
    sizes = np.zeros(len(model.features) + len(groups))

    starts = range(0, len(rows), _BATCH_ROWS)
    for start in track(starts, "Explaining with SHAP", total=len(starts)):
        batch = rows.slice(start, _BATCH_ROWS)
        weights = memory.numbers("shap", batch, explainer.weights)
        change = output[start : start + _BATCH_ROWS] - explainer.base_value
        if not np.allclose(weights.sum(axis=1), change, rtol=_ROUNDING, atol=_ROUNDING):
            raise PorchlightError("The SHAP values do not add up to the model's output.")
        listed, sums = strongest_reasons(model.features, batch, weights, most=most)
        reasons.append(listed)
        remainders.append(change - sums)
        sizes += np.abs(np.hstack([weights, weights @ membership])).sum(axis=0)

    fits = pl.DataFrame(
        {
            "entity_id": rows[ENTITY],
            "variant": explainer.variant,
            "background": explainer.background,
            "units": model.predictor.units,
            "base_value": explainer.base_value,
            "remainder": np.concatenate(remainders),
            "output": output,
            "fit": 1.0,
        }
    )
    importance = pl.DataFrame(
        {
            "feature_group": [feature.group for feature in model.features] + groups,
            "feature": [*model.feature_names, *[None] * len(groups)],
            "description": [each.description for each in model.features]
            + [f"All {group.replace('_', ' ')} features" for group in groups],
            "weight": sizes / len(rows),
        }
    )
    return Explanations.by("shap", pl.concat(reasons), fits, importance)


def explain_with_lime(
    model: Model,
    rows: pl.DataFrame,
    output: Floats,
    settings: Explain,
    *,
    most: int,
    memory: Memory = _NO_MEMORY,
) -> Explanations:
    """Fit each prepared row's surrogate on its `most` strongest features."""
    bins = Bins(Mixer(model))
    explainer = cache(lambda: _lime_class(settings)(bins, samples=settings.lime_samples))
    reasons, fits, conditions, weights = [], [], [], []

    def fit(new: pl.DataFrame) -> Floats:
        found = explainer().explain(new, most=most)
        order = strongest(found.weights, most)
        kept = (np.take_along_axis(each, order, axis=1) for each in (found.bins, found.weights))
        return np.column_stack([found.intercepts, found.fits, order, *kept])

    starts = range(0, len(rows), _BATCH_ROWS)
    for start in track(starts, "Explaining with LIME", total=len(starts)):
        batch = rows.slice(start, _BATCH_ROWS)
        surrogates = memory.numbers("lime", batch, fit)
        order, places, kept = np.hsplit(surrogates[:, 2:], 3)
        conditions.append((order * MAX_BINS + places).astype(int))
        weights.append(kept)
        listed = _listed(model.features, batch, order.astype(int), kept)
        wording = _bins_in_words(bins, conditions[-1][_is_listed(kept)])
        reasons.append(listed.with_columns(wording=wording))
        fits.append(pl.DataFrame({"base_value": surrogates[:, 0], "fit": surrogates[:, 1]}))

    all_weights = np.concatenate(weights)
    fitted = pl.concat(fits).with_columns(
        entity_id=rows[ENTITY],
        variant=pl.lit(settings.lime),
        background=pl.lit(f"{settings.lime_samples:,} samples"),
        units=pl.lit(model.predictor.units),
        remainder=pl.Series(output - all_weights.sum(axis=1)) - pl.col("base_value"),
        output=pl.Series(output),
    )
    picked = _picked(bins, np.concatenate(conditions), all_weights, count=settings.picks)
    return Explanations.by("lime", pl.concat(reasons), fitted, picked)


def strongest_reasons(
    features: Sequence[Feature], rows: pl.DataFrame, weights: Floats, *, most: int
) -> tuple[pl.DataFrame, Floats]:
    """Each row's strongest reasons, and the sum of their weights."""
    order = strongest(weights, most)
    kept = np.take_along_axis(weights, order, axis=1)
    return _listed(features, rows, order, kept), kept.sum(axis=1)


def _listed(
    features: Sequence[Feature], rows: pl.DataFrame, order: Integers, kept: Floats
) -> pl.DataFrame:
    row, position = _is_listed(kept).nonzero()
    feature = order[row, position]

    used, slot = np.unique(feature, return_inverse=True)
    cells = pl.concat([as_text(rows[features[index].name]) for index in used])
    values = cells.gather(slot * len(rows) + row)
    return pl.DataFrame(
        {
            "entity_id": rows[ENTITY].gather(row),
            "position": position + 1,
            "feature": pl.Series([each.name for each in features]).gather(feature),
            "description": pl.Series([each.description for each in features]).gather(feature),
            "value": values,
            "wording": values_in_words(features, feature, values),
            "weight": kept[row, position],
        }
    )


def _lime_class(settings: Explain) -> "type[Lime | PackageLime]":
    if settings.lime != "package":
        return Lime
    from scoring.explain.packages import PackageLime

    return PackageLime


def _is_listed(ordered_weights: Floats) -> Booleans:
    """A weight of zero is no reason, but every explanation has at least one row."""
    return np.asarray((ordered_weights != 0) | (np.arange(ordered_weights.shape[1]) == 0))


def _bins_in_words(bins: Bins, conditions: Integers) -> pl.Series:
    distinct, places = np.unique(conditions, return_inverse=True)
    words = [bins.in_words(*divmod(int(each), MAX_BINS)) for each in distinct]
    return pl.Series(words, dtype=pl.String).gather(places)


def _picked(bins: Bins, conditions: Integers, weights: Floats, *, count: int) -> pl.DataFrame:
    """Each condition's mean weight in the picked explanations that have it."""
    picks = submodular_pick(conditions, weights, count=count)
    is_listed = _is_listed(weights[picks])
    distinct, places, counts = np.unique(
        conditions[picks][is_listed], return_inverse=True, return_counts=True
    )
    features = [bins.variables[index].feature for index in distinct // MAX_BINS]
    return pl.DataFrame(
        {
            "feature_group": [each.group for each in features],
            "feature": [each.name for each in features],
            "description": [each.description for each in features],
            "wording": _bins_in_words(bins, distinct),
            "weight": np.bincount(places, weights[picks][is_listed]) / counts,
            "picks": counts,
        }
    )
