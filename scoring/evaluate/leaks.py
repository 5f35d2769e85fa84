"""Catch features that use the future: rebuild past days, and compare them with today's rows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta

import polars as pl

from scoring.console import track
from scoring.store.catalog import Table
from scoring.store.expressions import columns_in
from scoring.store.scratch import rebuilt_as_of
from scoring.store.task_data import DAY, ENTITY, TaskData
from scoring.store.warehouse import Warehouse, quote

ROWS = "(whole rows)"
# Sums of floats may differ in their last digits from one build to the next.
_TOLERANCE = 1e-9


@dataclass
class Findings:
    days: list[date]
    rows_compared: int = 0
    # Rows that differ, by table and column.
    differences: Counter[tuple[str, str]] = field(default_factory=Counter)


def find_leaks(tasks: Sequence[TaskData], *, day_count: int) -> Findings:
    """Check tasks that share a feature table and its keys."""
    first = tasks[0]
    tables = [first.features, *_siblings(first)]
    findings = Findings(_pick_days(first, day_count))
    models = [table.name for table in (*tables, *(data.labels for data in tasks))]
    for day in track(findings.days, f"Replaying {first.features}", total=len(findings.days)):
        eve = day - timedelta(days=1)
        with rebuilt_as_of(
            first.workspace, first.warehouse, day=day, settled=eve, models=models
        ) as past:
            for table in tables:
                now, then = (
                    _rows_of_day(each, tasks, table, day) for each in (first.warehouse, past)
                )
                findings.rows_compared += len(now) if table is first.features else 0
                findings.differences.update(_differences(str(table), now, then))
            for data in {str(each.labels): each for each in tasks}.values():
                sql = data.known_labels(data.labels)
                now, then = (each.frame(sql, as_of=eve) for each in (first.warehouse, past))
                findings.differences.update(_differences(str(data.labels), now, then))
    return findings


def _pick_days(data: TaskData, count: int) -> list[date]:
    """The busiest day in each of `count` stretches of the rows, the earliest stretch left out."""
    days = data.warehouse.frame(
        f"""
        with days as (
            select {quote(str(data.task.keys.time))}::date as day, count(*) as size
            from {data.features.sql} group by all having day < $as_of
        ),
        stretches as (select *, ntile($count + 1) over (order by day) as stretch from days)
        select arg_max(day, (size, day)) from stretches
        where stretch > 1 or (select count(*) from days) = 1
        group by stretch order by stretch
        """,
        as_of=data.as_of,
        count=count,
    )
    return days.to_series().to_list()


def _siblings(data: TaskData) -> Iterator[Table]:
    """The other feature tables with a row per row of the task's, such as an analyst's own."""
    keys = data.task.keys
    are_events = _is_key(data.warehouse, data.features, [keys.entity])
    for table in data.catalog.values():
        shared = [key for key in keys.columns if key in table.columns]
        is_aligned = shared == keys.columns or (are_events and shared == [keys.entity])
        is_other = table.schema == "features" and table is not data.features
        if is_other and is_aligned and _is_key(data.warehouse, table, shared):
            yield table


def _is_key(warehouse: Warehouse, table: Table, columns: list[str]) -> bool:
    key = ", ".join(map(quote, columns))
    return not warehouse.rows(
        f"select 1 from {table.sql} group by {key} having count(*) > 1 limit 1"
    )


def _rows_of_day(
    warehouse: Warehouse, tasks: Sequence[TaskData], table: Table, day: date
) -> pl.DataFrame:
    """Context columns may describe today, so they count only where a task learns from them."""
    features, keys = tasks[0].features, tasks[0].task.keys
    learned = {name for data in tasks for name in _learned_from(data)}
    names = [
        name
        for name, column in table.columns.items()
        if column.role not in {"context", "private"} or name in learned
    ]
    entity, time = quote(keys.entity), quote(str(keys.time))
    where = f"{time}::date = $day"
    if keys.time not in table.columns:
        where = f"{entity} in (select {entity} from {features.sql} where {where})"
    columns = ", ".join([f"{entity}::varchar as {ENTITY}", f"$day as {DAY}", *map(quote, names)])
    return warehouse.frame(f"select {columns} from {table.sql} where {where}", day=day)


def _learned_from(data: TaskData) -> list[str]:
    rules = [
        each.rule for each in (*data.task.candidates, *data.workspace.settings.presets.values())
    ]
    expressions = [data.task.baseline, data.task.eligible, *filter(None, rules)]
    mentioned = {name.lower() for sql in expressions for name in columns_in(str(sql))}
    return [
        *data.task.topics,
        *(name for name in data.features.columns if name.lower() in mentioned),
    ]


def _differences(table: str, now: pl.DataFrame, then: pl.DataFrame) -> dict[tuple[str, str], int]:
    now, then = (each.with_columns(pl.lit(True).alias(ROWS)) for each in (now, then))
    joined = now.join(
        then, on=[ENTITY, DAY], how="full", nulls_equal=True, coalesce=True, suffix=" then"
    )
    counts = {ROWS: joined[ROWS].null_count() + joined[f"{ROWS} then"].null_count()}
    joined = joined.drop_nulls([ROWS, f"{ROWS} then"])
    for name in now.drop(ENTITY, DAY, ROWS).columns:
        today, past = joined[name], joined[f"{name} then"]
        differs = today.ne_missing(past)
        if today.dtype.is_float():
            differs &= ~today.is_close(past, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE).fill_null(
                False
            )
        counts[name] = int(differs.sum())
    return {(table, name): count for name, count in counts.items() if count}
