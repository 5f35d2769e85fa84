"""The facts behind a model's card. They outlast the backtest and the tables that they came from."""

from collections.abc import Sequence
from dataclasses import asdict

import polars as pl

from scoring.store.catalog import Column
from scoring.store.warehouse import Warehouse

MODEL_RECORDS = ("scored.model_columns", "scored.model_results", "scored.training_curves")


def record_columns(
    warehouse: Warehouse,
    task: str,
    model_id: str,
    *,
    columns: Sequence[Column],
    used: Sequence[str],
) -> None:
    """The columns that a model reads, and the sensitive ones that it does not."""
    kept = [each for each in columns if each.name in used or each.role in {"audit", "private"}]
    rows = pl.DataFrame(map(asdict, kept)).select(
        "role",
        "description",
        feature="name",
        feature_group="group",
        is_used=pl.col("name").is_in(used),
    )
    warehouse.insert("scored.model_columns", rows, task=task, model_id=model_id)


def record_results(warehouse: Warehouse, model_id: str) -> None:
    """Copy the latest backtest's figures to a model, if its candidate took part."""
    rows = warehouse.frame(
        """
        with
        model as (select task, algorithm from scored.models where model_id = $model_id),
        folds as (
            select count(distinct fold) as folds, min(fold) as first_fold, max(fold) as last_fold
            from scored.metrics semi join model using (task, algorithm)
            where fold <> 'all'
        ),
        figures as (
            select * exclude (fold, slice) from scored.metrics
            where fold = 'all' and slice = 'eligible'
            union all by name
            from scored.fairness
        )
        select figures.*, folds.*
        from figures, folds, model
        where folds > 0 and figures.task = model.task
            and figures.algorithm in (model.algorithm, 'baseline')
        """,
        model_id=model_id,
    )
    if len(rows):
        warehouse.execute("delete from scored.model_results where model_id = $id", id=model_id)
        warehouse.insert("scored.model_results", rows, model_id=model_id)
