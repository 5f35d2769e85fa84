"""Error rates and calibration per audit group, on a backtest's eligible rows."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import combinations, pairwise

import numpy as np
import polars as pl
from fairlearn.metrics import MetricFrame, false_negative_rate, mean_prediction, selection_rate

from scoring.arrays import Floats
from scoring.evaluate.disclosure import MIN_PEOPLE, cells_to_hide, groups_to_pool
from scoring.evaluate.resampling import Estimate, Resamples, estimate, ratio
from scoring.explain.wording import as_text
from scoring.store.catalog import Column
from scoring.store.task_data import ENTITY, LABEL

POOLED = "(smaller groups)"
NOT_RECORDED = "(not recorded)"
_MAX_NUMBERS = 10
_AND = " & "

# A group's name under one attribute, or under each of a pair.
Group = tuple[str, ...]
# The rates from which a reader could count who had the outcome, and who of them was flagged.
_OF_OUTCOMES = {"observed_rate", "calibration_gap", "false_negative_rate", "false_omission_rate"}
_OF_ERRORS = {"false_negative_rate", "false_omission_rate"}


def fairness_table(
    rows: pl.DataFrame, attributes: Sequence[Column], resamples: Resamples
) -> pl.DataFrame:
    """One row per attribute or pair of attributes, group and metric."""
    # Only labelled rows count, so that every figure of a group is about the same people.
    rows = rows.drop_nulls(LABEL)
    if rows[ENTITY].n_unique() < MIN_PEOPLE:
        return pl.DataFrame()
    table = []
    for groups in _groupings(rows, attributes):
        people, hidden = _people(rows, groups), _metrics_to_hide(rows, groups)
        shown = {_AND.join(group): group for group in people.keys() - _to_hide(people)}
        names = groups.select(pl.concat_str(pl.all(), separator=_AND)).to_series()
        members = rows.with_columns(_group=names).filter(pl.col("_group").is_in(list(shown)))
        for name, rates in _rates_by_group(members, resamples).items():
            about = {"attribute": _AND.join(groups.columns), "group_name": name}
            table += [
                about | {"people": people[shown[name]], "metric": metric} | asdict(rate)
                for metric, rate in rates.items()
                if metric not in hidden[shown[name]]
            ]
    return pl.DataFrame(table, infer_schema_length=None)


def _groupings(rows: pl.DataFrame, attributes: Sequence[Column]) -> list[pl.DataFrame]:
    """Each row's group: among all rows, under each attribute, and under each pair of them."""
    singles = []
    for column in attributes:
        groups = _as_groups(rows[column.name], column)
        pooled = _to_hide(_people(rows, groups.to_frame()))
        groups = groups.replace({name: POOLED for (name,) in pooled})
        if groups.n_unique() > 1:
            singles.append(groups)
    everyone = pl.repeat("all", len(rows), eager=True).alias("all")
    return [*map(pl.DataFrame, [everyone, *singles]), *map(pl.DataFrame, combinations(singles, 2))]


def _metrics_to_hide(rows: pl.DataFrame, groups: pl.DataFrame) -> dict[Group, set[str]]:
    """A rate of 17% among six people says that one of them had the outcome."""
    hidden: dict[Group, set[str]] = defaultdict(set)
    flagged = rows["flagged"]
    everyone = flagged.is_not_null()
    for metrics, among in [(_OF_OUTCOMES, everyone), (_OF_ERRORS, flagged), (_OF_ERRORS, ~flagged)]:
        # Where nobody is flagged, it is no secret that nobody flagged had the outcome.
        nobody = dict.fromkeys(groups.filter(among).unique().iter_rows(), 0)
        for label in (0, 1):
            counted = among & (rows[LABEL] == label)
            for group in _to_hide(nobody | _people(rows.filter(counted), groups.filter(counted))):
                hidden[group] |= metrics
    return hidden


def _to_hide(people: dict[Group, int]) -> set[Group]:
    """The small counts, and enough others that none follows from the totals."""
    if any(len(group) > 1 for group in people):
        return set(cells_to_hide({(row, column): count for (row, column), count in people.items()}))
    return {(name,) for name in groups_to_pool({name: count for (name,), count in people.items()})}


def _people(rows: pl.DataFrame, groups: pl.DataFrame) -> dict[Group, int]:
    counts = rows.select(ENTITY).group_by(*groups).agg(pl.col(ENTITY).n_unique())
    return {row[:-1]: row[-1] for row in counts.iter_rows()}


def _as_groups(values: pl.Series, column: Column) -> pl.Series:
    labels = {each.value: each.label for each in column.options}
    if not labels and values.dtype.is_numeric() and values.n_unique() > _MAX_NUMBERS:
        numbers = values.cast(float).to_numpy()
        edges = np.unique(np.nanquantile(numbers, [0.25, 0.5, 0.75], method="lower"))
        names = [
            f"up to {edges[0]:g}",
            *(f"over {low:g} to {high:g}" for low, high in pairwise(edges)),
        ]
        bands = np.array([*names, f"over {edges[-1]:g}"])[np.searchsorted(edges, numbers)]
        return pl.Series(values.name, np.where(np.isnan(numbers), NOT_RECORDED, bands))
    return as_text(values).replace(labels).fill_null(NOT_RECORDED)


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
