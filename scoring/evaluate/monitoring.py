"""Checks against a task's own past: its earlier lists, and how its forecasts turned out."""

from datetime import timedelta

import numpy as np
import polars as pl

from scoring.evaluate.drift import MIN_ROWS, Check
from scoring.evaluate.folds import is_measurable
from scoring.evaluate.metrics import measure
from scoring.settings.tasks import Backtest
from scoring.store.task_data import DAY, ENTITY, LABEL, TaskData
from scoring.store.warehouse import quote

_USUAL_RUNS = 14
_USUAL_WEEKS = 8
_BROKEN_SHARE_OF_USUAL = 0.1
_LIVE_DAYS = 90
_LIVE_METRICS = ("auc", "average_precision", "brier", "precision", "recall", "base_rate")


def size_checks(data: TaskData, rows: int) -> list[Check]:
    """A list or a week of data that has all but vanished means that a feed went empty."""
    sizes = (
        "select rows_scored from scored.runs where task = $task and status = 'succeeded' "
        f"order by started_at desc limit {_USUAL_RUNS}"
        if data.task.keys.time
        # Without a time, a run scores only the part of the list that has changed.
        else "select count(*) from scored.latest where task = $task having count(*) > 0"
    )
    lists = data.warehouse.frame(sizes, task=data.name).to_series()
    # Going by the last run too means that a smaller list has to be forced through only once.
    usual = min(float(np.median(lists)), lists[0]) if len(lists) else None
    checks = [_size_check("rows", rows, usual, "rows to score")]
    if time := data.task.keys.time:
        weeks_ago = data.warehouse.frame(
            f"select ($as_of - {quote(time)}::date) // 7 as weeks from {data.features.sql} "
            f"where weeks between 0 and {_USUAL_WEEKS}",
            as_of=data.as_of,
        ).to_series()
        latest, *earlier = np.bincount(weeks_ago, minlength=_USUAL_WEEKS + 1).tolist()
        # Snapshots come less than weekly, and so have no usual week.
        if usual_week := float(np.median(earlier)):
            checks.append(
                _size_check("rows_in_last_week", latest, usual_week, "rows in the last week")
            )
    return checks


def _size_check(metric: str, rows: int, usual: float | None, what: str) -> Check:
    if usual is None or usual / 2 <= rows <= usual * 2:
        return Check("list", metric, rows, usual)
    if usual >= MIN_ROWS and rows < usual * _BROKEN_SHARE_OF_USUAL:
        problem = f"there are {rows} {what}, against a usual {usual:.0f}"
        return Check("list", metric, rows, usual, "broken", problem=problem)
    return Check("list", metric, rows, usual, "changed")


def overlap_checks(data: TaskData, flagged: pl.Series) -> list[Check]:
    """How far tonight's flagged rows are those of the last earlier day."""
    earlier = data.warehouse.frame(
        """
        select entity_id from scored.scores
        where flagged and run_id = (
            select arg_max(run_id, (as_of, started_at)) from scored.runs
            where task = $task and status = 'succeeded' and as_of < $as_of
        )
        """,
        task=data.name,
        as_of=data.as_of,
    )
    before, now = set(earlier.to_series()), set(flagged)
    return (
        [Check("list", "flagged_jaccard", len(before & now) / len(before | now))] if before else []
    )


def live_checks(data: TaskData) -> list[Check]:
    """Performance of the scores made before their outcomes, on labels that matured lately."""
    rows = data.warehouse.frame(
        f"""
        with
        labels as ({data.known_labels(data.labels)}),
        label_days as (select distinct {DAY} from labels where {DAY} is not null),
        -- Snapshots are labelled on set days, so a forecast is judged on the next of those.
        dated as (
            select forecasts.*, label_days.{DAY}
            from (from scored.forecasts where task = $task) as forecasts
            asof left join label_days on forecasts.row_on <= label_days.{DAY}
        )
        select dated.score, dated.score as output, dated.flagged, labels.label as {LABEL}
        from dated
        inner join labels
            on dated.entity_id = labels.{ENTITY} and dated.{DAY} is not distinct from labels.{DAY}
        where labels.known_on > greatest(dated.as_of, $since)
        qualify row_number() over (partition by entity_id, dated.{DAY} order by row_on desc) = 1
        order by entity_id, row_on
        """,
        task=data.name,
        as_of=data.as_of,
        since=data.as_of - timedelta(days=_LIVE_DAYS),
    )
    checks = [Check("live", "labelled_rows", len(rows))]
    if is_measurable(rows[LABEL]):
        figures = measure(
            rows, np.ones((len(rows), 1), dtype=int), Backtest(top_k=[], top_percent=[])
        )
        expected = _backtest_figures(data)
        for metric in _LIVE_METRICS:
            value = float(figures[metric][0])
            checks.append(
                Check("live", metric, value if np.isfinite(value) else None, expected.get(metric))
            )
    return checks


def _backtest_figures(data: TaskData) -> dict[str, float]:
    rows = data.warehouse.rows(
        """
        select metric, value from scored.metrics
        inner join scored.models using (task, algorithm)
        where task = $task and is_current and fold = 'all' and slice = 'eligible'
        """,
        task=data.name,
    )
    return {row["metric"]: row["value"] for row in rows}
