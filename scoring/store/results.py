"""Write a run back to the scored tables, whole or not at all."""

from dataclasses import asdict, dataclass, field
from datetime import date, datetime
from typing import Literal
from uuid import uuid4

import polars as pl

from scoring.errors import PorchlightError
from scoring.store.schema import stored_tables
from scoring.store.warehouse import Warehouse, utc_now

EXPLANATIONS = ("scored.explanations", "scored.explanation_fits", "scored.anchors")
# Tables that explain a run's scores, and go when a later run of the day replaces those.
RUN_DETAILS = (*EXPLANATIONS, "scored.drift")
# Tables of which a task has one version, which the next run to write it replaces.
_CURRENT = (
    *("scored.latest", "scored.global_explanations", "scored.leaks"),
    *("meta.listed", "meta.explained"),
    *(f"scored.short_form{part}" for part in ("", "_options", "_correlations", "_performance")),
)
# SQL, for a table named `own`. A task without a time keeps rows of old runs on its list.
IS_ON_THE_LIST = """exists (
    from scored.latest where latest.run_id = own.run_id and latest.entity_id = own.entity_id
)"""


@dataclass
class Run:
    """A row of scored.runs."""

    task: str
    status: Literal["succeeded", "replayed", "skipped", "failed"] = "succeeded"
    run_id: str = field(default_factory=lambda: uuid4().hex[:16])
    started_at: datetime = field(default_factory=utc_now)
    as_of: date | None = None
    model_id: str | None = None
    reason: str | None = None
    rows_scored: int | None = None
    rows_flagged: int | None = None
    cutoff: float | None = None
    base_rate: float | None = None
    is_stale: bool = False
    stale_at: datetime | None = None
    is_demo: bool = False


def write_run(
    warehouse: Warehouse,
    run: Run,
    tables: dict[str, pl.DataFrame],
    *,
    max_unflagged: int | None = None,
) -> None:
    """`tables` hold the run's rows, without the columns that they share with the run.

    Every row needs reasons or, with `max_unflagged`, every flagged row and that many others.
    """
    keys = {"task": run.task, "run_id": run.run_id, "as_of": run.as_of, "model_id": run.model_id}
    has_list = run.status in {"succeeded", "replayed"}
    with warehouse.transaction():
        warehouse.insert_row("scored.runs", **asdict(run))
        for table, rows in tables.items():
            if table in _CURRENT:
                warehouse.execute(f"delete from {table} where task = $task", task=run.task)
            types = next(each.types for each in stored_tables() if str(each) == table)
            shared = {key: keys[key] for key in keys if key in types and key not in rows.columns}
            warehouse.insert(table, rows, **shared)
        if has_list:
            _remove_day(warehouse, run)
            _verify(warehouse, run, max_unflagged)


def _remove_day(warehouse: Warehouse, run: Run) -> None:
    """The day's earlier runs go, but for those of their rows that still stand on the list."""
    earlier = (
        "select run_id from scored.runs where task = $task and as_of = $as_of and run_id <> $id"
    )
    for table in ("scored.scores", *RUN_DETAILS):
        is_replaced = "true" if table == "scored.drift" else f"not {IS_ON_THE_LIST}"
        warehouse.execute(
            f"delete from {table} as own where run_id in ({earlier}) and {is_replaced}",
            task=run.task,
            as_of=run.as_of,
            id=run.run_id,
        )


def _verify(warehouse: Warehouse, run: Run, max_unflagged: int | None) -> None:
    whole_list = "scored.latest" if run.status == "succeeded" else "scores"
    [checks] = warehouse.rows(
        f"""
        with
        scores as (from scored.scores where run_id = $run_id),
        whole_list as (from {whole_list} where task = $task),
        unscored as (
            from scores where score is null and status in ('incomplete', 'always_flagged')
        ),
        sums as (
            select entity_id, sum(weight) as weight from scored.explanations
            where run_id = $run_id and method = 'shap' group by entity_id
        ),
        explained as (
            select entity_id from scored.explanation_fits inner join sums using (entity_id)
            where run_id = $run_id and method = 'shap'
                and abs(base_value + weight + remainder - output)
                    <= 1e-9 * (1 + abs(base_value) + abs(output))
        )
        select
            count(*) = $rows and count(distinct entity_id) = $rows as "one score for each row",
            count(*) filter (score between 0 and 1)
                = ($rows - (select count(*) from unscored)) * $has_scores::integer
                as "scores between 0 and 1",
            (select count(distinct rank) = coalesce(max(rank), 0) from whole_list)
                as "ranks without gaps",
            (select count(distinct rank) = count(rank) from whole_list) as "ranks without repeats",
            count(*) filter (entity_id in (from explained union select entity_id from unscored))
                >= least($rows, $most::bigint + count(*) filter (
                    flagged or entity_id in (select entity_id from unscored)
                ))
                as "reasons that add up"
        from scores
        """,
        task=run.task,
        run_id=run.run_id,
        rows=run.rows_scored,
        most=max_unflagged,
        has_scores=run.base_rate is not None,
    )
    if missing := [name for name, holds in checks.items() if not holds]:
        raise PorchlightError(f"The run's output lacks {' and '.join(missing)}, so none was kept.")
