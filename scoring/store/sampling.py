"""Bound a task's history, so that training fits in memory at any size."""

from dataclasses import dataclass

from scoring.settings.tasks import Task
from scoring.store.catalog import Table
from scoring.store.warehouse import Warehouse, quote


@dataclass(frozen=True)
class Sample:
    condition: str  # SQL over the feature table
    share: float  # of the history's rows


def draw_sample(warehouse: Warehouse, features: Table, task: Task) -> Sample:
    """As many whole entities as fit in `max_history_rows`, and at least one.

    They are taken in the order of a seeded hash, so a later night draws nearly the same ones.
    """
    in_history, entity = f"({task.history}\n)", quote(task.keys.entity)
    all_rows = warehouse.value(f"select count(*) from {features.sql} where {in_history}")
    if all_rows <= task.max_history_rows:
        return Sample(in_history, 1.0)
    # Unlike `hash`, MD5 is the same in every version of DuckDB.
    lot = f"md5(concat({task.seed}, ':', {entity}))"
    [drawn] = warehouse.rows(
        f"""
        with
        entities as (
            select {lot} as lot, count(*) as own_rows
            from {features.sql} where {in_history} group by {entity}
        ),
        queue as (select *, sum(own_rows) over (order by lot) as rows_so_far from entities)
        select max(lot) as last_lot, max(rows_so_far) as row_count
        from queue where rows_so_far <= greatest($most, own_rows)
        """,
        most=task.max_history_rows,
    )
    return Sample(f"{in_history} and {lot} <= '{drawn['last_lot']}'", drawn["row_count"] / all_rows)
