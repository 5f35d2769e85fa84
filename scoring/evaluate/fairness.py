"""Error rates and calibration per audit group, on a backtest's eligible rows."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from itertools import combinations, pairwise
from typing import Any

import numpy as np
import polars as pl
from fairlearn.metrics import MetricFrame, false_negative_rate, mean_prediction, selection_rate

from scoring.arrays import Floats
from scoring.evaluate.disclosure import MIN_PEOPLE, cells_to_hide, groups_to_pool
from scoring.evaluate.resampling import Estimate, Resamples, estimate, ratio
from scoring.explain.wording import as_text
from scoring.store.task_data import ENTITY, LABEL

POOLED = "(smaller groups)"
NOT_RECORDED = "(not recorded)"
_MAX_NUMBERS = 10


def fairness_table(
    rows: pl.DataFrame, attributes: Sequence[str], resamples: Resamples
) -> pl.DataFrame:
    """One row per attribute or pair of attributes, group and metric."""
    # Only labelled rows count, so that every figure of a group is about the same people.
    rows = rows.drop_nulls(LABEL)
    if rows[ENTITY].n_unique() < MIN_PEOPLE:
        return pl.DataFrame()
    table = []
    for attribute, groups in _groupings(rows, attributes):
        shown = rows.with_columns(_group=groups).drop_nulls("_group")
        for group, rates in _rates_by_group(shown, resamples).items():
            people = shown.filter(pl.col("_group") == group)[ENTITY].n_unique()
            table += [
                {"attribute": attribute, "group_name": group, "people": people, "metric": metric}
                | asdict(rate)
                for metric, rate in rates.items()
            ]
    return pl.DataFrame(table, infer_schema_length=None)


def _groupings(rows: pl.DataFrame, attributes: Sequence[str]) -> Iterator[tuple[str, pl.Series]]:
    """Each row's group under each attribute and pair. It is null where the group is hidden."""
    yield "all", pl.repeat("all", len(rows), eager=True)
    frame = rows.select(ENTITY)
    for name in attributes:
        groups = _as_groups(rows[name])
        pooled = groups_to_pool({key: count for (key,), count in _people(frame, groups).items()})
        groups = groups.replace(dict.fromkeys(pooled, POOLED))
        if groups.n_unique() > 1:
            frame = frame.with_columns(groups.alias(name))
            yield name, groups
    for first, second in combinations(frame.columns[1:], 2):
        people = _people(frame, frame[first], frame[second])
        hidden = cells_to_hide(people)
        cells = frame[[first, second]].iter_rows()
        yield (
            f"{first} & {second}",
            pl.Series(
                [None if cell in hidden else " & ".join(cell) for cell in cells], dtype=pl.String
            ),
        )


def _as_groups(values: pl.Series) -> pl.Series:
    if values.dtype.is_numeric() and values.n_unique() > _MAX_NUMBERS:
        numbers = values.cast(float).to_numpy()
        edges = np.unique(np.nanquantile(numbers, [0.25, 0.5, 0.75], method="lower"))
        names = [
            f"up to {edges[0]:g}",
            *(f"over {low:g} to {high:g}" for low, high in pairwise(edges)),
        ]
        bands = np.array([*names, f"over {edges[-1]:g}"])[np.searchsorted(edges, numbers)]
        return pl.Series(values.name, np.where(np.isnan(numbers), NOT_RECORDED, bands))
    return as_text(values).fill_null(NOT_RECORDED)


def _people(frame: pl.DataFrame, *groups: pl.Series) -> dict[Any, int]:
    counts = frame.select(ENTITY).group_by(*groups).agg(pl.col(ENTITY).n_unique())
    return {row[:-1]: row[-1] for row in counts.iter_rows()}


def _rates_by_group(rows: pl.DataFrame, resamples: Resamples) -> dict[str, dict[str, Estimate]]:
    """fairlearn gives the rates. Its own intervals would resample rows, so those are made here."""
    if rows.is_empty():
        return {}
    labels, flagged, scores = (
        rows[name].cast(float).to_numpy() for name in (LABEL, "flagged", "score")
    )
    groups = rows["_group"].to_numpy()
    metrics = {
        "selection_rate": selection_rate,
        "false_negative_rate": lambda truth, flags: false_negative_rate(truth, flags, pos_label=1),
        # The share of 1s among the unflagged is the miss rate with the roles swapped.
        "false_omission_rate": lambda truth, flags: false_negative_rate(
            1 - flags, 1 - truth, pos_label=1
        ),
        "observed_rate": lambda truth, flags: truth.mean(),
        "mean_score": lambda truth, flags, score: mean_prediction(truth, score),
        "calibration_gap": lambda truth, flags, score: mean_prediction(truth, score - truth),
    }
    by_group = MetricFrame(
        metrics=metrics,
        y_true=labels.astype(int),
        y_pred=flagged.astype(int),
        sensitive_features=groups,
        sample_params={name: {"score": scores} for name in ("mean_score", "calibration_gap")},
    ).by_group

    everyone, missed = np.ones(len(rows)), labels * (1 - flagged)
    fractions: dict[str, tuple[Floats, Floats]] = {
        "selection_rate": (flagged, everyone),
        "false_negative_rate": (missed, labels),
        "false_omission_rate": (missed, 1 - flagged),
        "observed_rate": (labels, everyone),
        "mean_score": (scores, everyone),
        "calibration_gap": (scores - labels, everyone),
    }
    rates: dict[str, dict[str, Estimate]] = {}
    for group, values in by_group.iterrows():
        inside = groups == group
        weights = resamples.weights(rows[ENTITY].filter(inside)).astype(float)
        rates[group] = {}
        for metric, (above, below) in fractions.items():
            if rows[ENTITY].filter(inside & (below > 0)).n_unique() >= MIN_PEOPLE:
                interval = estimate(ratio(above[inside] @ weights, below[inside] @ weights))
                rates[group][metric] = replace(interval, value=float(values[metric]))
    return rates
