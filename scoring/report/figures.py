"""Stored metrics, arranged for the tables of the overview and the model cards."""

from collections import defaultdict
from collections.abc import Iterable

from scoring.report.published_task import PublishedTask, Row
from scoring.settings.candidates import BASELINE

# Each candidate's or group's figures, by metric.
Results = dict[str, dict[str, Row]]


def by_metric(rows: Iterable[Row], key: str) -> Results:
    results: Results = defaultdict(dict)
    for row in rows:
        results[row[key]][row["metric"]] = row
    return dict(results)


def by_attribute(rows: list[Row]) -> dict[str, Results]:
    """Fairness figures for each audit column, then each pair of them."""
    attributes = sorted(
        {row["attribute"] for row in rows} - {None},
        key=lambda name: ("&" in name, name != "all", name),
    )
    return {
        name: by_metric(
            sorted((row for row in rows if row["attribute"] == name), key=_largest_first),
            "group_name",
        )
        for name in attributes
    }


def is_rule_chance(results: Results) -> bool:
    """A rule that ties every tested row has an AUC of one half in every resample."""
    auc = results.get(BASELINE, {}).get("auc")
    return bool(auc and auc["low"] == auc["high"] == 0.5)


def headline_percent(published: PublishedTask) -> int | None:
    """The share of the list that summaries speak of: the one nearest a fifth."""
    return min(published.task.backtest.top_percent, key=lambda each: abs(each - 20), default=None)


def _largest_first(row: Row) -> tuple[int, str]:
    return -row["people"], row["group_name"]
