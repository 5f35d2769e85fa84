"""Explanations as the rows that are written back."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from scoring.arrays import Floats
from scoring.console import track
from scoring.errors import PorchlightError
from scoring.explain.shap_values import shap_explainer
from scoring.store.task_data import ENTITY
from scoring.train.features import Feature
from scoring.train.model import Model

_BATCH_ROWS = 2000
# Boosted trees compute in 32-bit floats.
_ROUNDING = 1e-4


@dataclass(frozen=True)
class Explanations:
    reasons: pl.DataFrame
    fits: pl.DataFrame
    importance: pl.DataFrame


def explain_with_shap(
    model: Model, rows: pl.DataFrame, output: Floats, *, most: int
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
        weights = explainer.weights(batch)
        change = output[start : start + _BATCH_ROWS] - explainer.base_value
        if not np.allclose(weights.sum(axis=1), change, rtol=_ROUNDING, atol=_ROUNDING):
            raise PorchlightError("The SHAP values do not add up to the model's output.")
        strongest, listed = strongest_reasons(model.features, batch, weights, most=most)
        reasons.append(strongest)
        remainders.append(change - listed)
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
    frames = (pl.concat(reasons), fits, importance)
    return Explanations(*(frame.with_columns(method=pl.lit("shap")) for frame in frames))


def strongest_reasons(
    features: Sequence[Feature], rows: pl.DataFrame, weights: Floats, *, most: int
) -> tuple[pl.DataFrame, Floats]:
    """Each row's strongest reasons, and the sum of their weights."""
    order = np.argsort(-np.abs(weights), axis=1, kind="stable")[:, :most]
    strongest = np.take_along_axis(weights, order, axis=1)
    is_listed = strongest != 0
    is_listed[:, 0] = True
    row, position = is_listed.nonzero()
    feature = order[row, position]

    used, slot = np.unique(feature, return_inverse=True)
    cells = pl.concat([as_text(rows[features[index].name]) for index in used])
    reasons = pl.DataFrame(
        {
            "entity_id": rows[ENTITY].gather(row),
            "position": position + 1,
            "feature": pl.Series([each.name for each in features]).gather(feature),
            "description": pl.Series([each.description for each in features]).gather(feature),
            "value": cells.gather(slot * len(rows) + row),
            "weight": strongest[row, position],
        }
    )
    return reasons, strongest.sum(axis=1)


def as_text(values: pl.Series) -> pl.Series:
    """Values as a reader would write them."""
    if values.dtype == pl.List:
        return values.list.join(", ")
    if values.dtype.is_float():
        return (
            values.cast(pl.Float64).fill_nan(None).round(4).cast(pl.String).str.strip_suffix(".0")
        )
    return values.cast(pl.String)
