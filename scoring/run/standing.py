"""Where rows have no time, a score stands until its row, the model or a setting changes."""

import json

import polars as pl

from scoring.store.cohort import Cohort
from scoring.store.task_data import ENTITY, IN_HISTORY, TaskData

# The settings that shape a row's result without calling for a new model.
_LISTING_SETTINGS = {"flag", "min_answered", "reasons", "explain"}


def what_stands(data: TaskData, model_id: str, cohort: Cohort) -> pl.DataFrame:
    """Each row's fold and fingerprint, and its earlier result if that still holds."""
    task = data.name if data.task.keys.time is None else None
    members = data.warehouse.frame(
        f"select entity_id, fold, true as {IN_HISTORY} from meta.fold_members "
        "where task = $task and model_id = $model_id",
        task=task,
        model_id=model_id,
    )
    earlier = data.warehouse.frame(
        """
        select listed.*, status as earlier_status, run_id, as_of
        from meta.listed as listed inner join scored.latest using (task, entity_id)
        where task = $task
        """,
        task=task,
    )
    settings = json.dumps([model_id, data.task.model_dump(include=_LISTING_SETTINGS)])
    fingerprints = pl.Series(dtype=pl.UInt64).clear(0 if task else len(cohort))
    for _, rows in cohort.batches(cohort.places) if task else ():
        fingerprints.append(rows.with_columns(_settings=pl.lit(settings)).hash_rows())
    return (
        cohort.keys.select(IN_HISTORY, entity_id=ENTITY, fingerprint=fingerprints)
        .join(members, on=["entity_id", IN_HISTORY], how="left", maintain_order="left")
        .join(earlier, on=["entity_id", "fingerprint"], how="left", maintain_order="left")
    )
