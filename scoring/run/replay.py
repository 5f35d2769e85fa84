"""Replay a past night, with a model trained on what was known then."""

from collections.abc import Sequence
from datetime import date

from scoring.console import say
from scoring.errors import NotReadyError, PorchlightError
from scoring.run.listing import make_list
from scoring.run.publishing import publish_with_report
from scoring.run.tasks import Built, has_failures
from scoring.run.training import train
from scoring.store.catalog import read_catalog
from scoring.store.cohort import Cohort
from scoring.store.results import Run, write_run
from scoring.store.scratch import rebuilt_as_of
from scoring.store.task_data import TaskData
from scoring.train import registry


def replay(built: Built, names: Sequence[str], day: date) -> bool:
    """Adds the day to the score history, and returns whether any task failed."""
    workspace, warehouse = built.workspace, built.warehouse
    ready: list[TaskData] = []
    stopped = built.for_each_task(names, lambda data: ready.append(_check_day(data, day)))
    if not ready:
        return has_failures(stopped)

    models = [model for data in ready for model in data.task.models]
    with rebuilt_as_of(workspace, warehouse, day=day, settled=day, models=models) as scratch:
        past = Built(workspace, scratch, read_catalog(scratch))
        stopped |= past.for_each_task(
            [data.name for data in ready], lambda data: _replay_task(data, built)
        )
    publish_with_report(built, {data.task.audience for data in ready})
    return has_failures(stopped)


def _check_day(data: TaskData, day: date) -> TaskData:
    if data.task.keys.time is None:
        raise NotReadyError("it has no time key, so it has no past nights")
    if day >= data.as_of:
        raise PorchlightError(f"--as-of must be before the data's last day, {data.as_of}.")
    real_runs = "from scored.runs where task = $task and as_of = $day and status = 'succeeded'"
    if data.warehouse.rows(real_runs, task=data.name, day=day):
        raise NotReadyError(f"scored.scores already holds the list that staff saw for {day}")
    return data


def _replay_task(past: TaskData, present: Built) -> None:
    trained = train(past)
    run = Run(
        past.name, "replayed", as_of=past.as_of, model_id=trained.model_id, is_demo=past.is_demo
    )
    cohort = Cohort(past, trained.model.columns, trained.model.prepare)
    tables = make_list(past, trained.model, cohort, run)
    for table in ("scored.latest", "scored.global_explanations", "meta.explained"):
        tables.pop(table, None)
    registry.copy_model(trained.model_id, source=past.warehouse, target=present.warehouse)
    write_run(present.warehouse, run, tables, max_unflagged=past.task.explain.max_unflagged)
    say(
        f"{past.name}: replayed {past.as_of} into scored.scores as run {run.run_id}: "
        f"{run.rows_scored:,} rows, {run.rows_flagged:,} flagged. The current list is unchanged."
    )
