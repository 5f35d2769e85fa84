"""The nightly run: train where due, score, check, write back and publish."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import polars as pl

from scoring.console import say, warn
from scoring.errors import NotReadyError, PorchlightError
from scoring.evaluate import drift, monitoring
from scoring.evaluate.disclosure import MIN_PEOPLE
from scoring.run.form_tables import form_tables
from scoring.run.listing import make_list
from scoring.run.publishing import publish_with_report
from scoring.run.tasks import Built, has_failures
from scoring.run.training import Trained, current_model, train
from scoring.store.cohort import Cohort
from scoring.store.results import Run, write_run
from scoring.store.retention import apply_retention
from scoring.store.spans import read_spans, stale_at, staleness
from scoring.store.task_data import DAY, ELIGIBLE, IN_HISTORY, PENDING, TaskData
from scoring.store.warehouse import QueryError
from scoring.train.model import Model


@dataclass(frozen=True)
class Outcome:
    has_failures: bool
    is_stale: bool


class BrokenFeedError(PorchlightError):
    def __init__(self, checks: list[drift.Check]) -> None:
        problems = "; ".join(check.problem for check in checks if check.problem)
        super().__init__(
            f"A feed looks broken: {problems}. The last list stands. Check the latest export, "
            "or use `score run --force` if the change is real."
        )
        self.checks = checks


def run_nightly(built: Built, names: Sequence[str], *, force: bool = False) -> Outcome:
    is_demo = any(span.is_demo for span in read_spans(built.warehouse).values())
    runs = {name: Run(name, is_demo=is_demo) for name in names}
    stopped = built.for_each_task(names, lambda data: _run_task(data, runs[data.name], force=force))
    for name, error in stopped.items():
        _record_stop(built, runs[name], error)
    for run in runs.values():
        if run.status == "succeeded" and run.as_of:
            apply_retention(built.warehouse, built.workspace.settings, run.task, run.as_of)
    tasks = built.workspace.settings.tasks
    listed = [tasks[name] for name in names if runs[name].status == "succeeded"]
    # A disclosure must reach the list even on a night when no model can score.
    failed = [tasks[name] for name in names if runs[name].status == "failed"]
    failing = {task.audience for task in failed if not task.always_flag}
    audiences = {tasks[name].audience for name in names} - failing
    audiences |= {task.audience for task in listed}
    for notice in dict.fromkeys(task.notice.strip() for task in listed if task.notice):
        say(notice)
    publish_with_report(built, audiences)
    return Outcome(has_failures(stopped), any(run.is_stale for run in runs.values()))


def _run_task(data: TaskData, run: Run, *, force: bool) -> None:
    run.as_of = data.as_of
    if data.without_role:
        names = ", ".join(column.name for column in data.without_role)
        warn(
            f"{data.name}: these columns of {data.features} have no role, "
            f"so they are neither used nor published: {names}."
        )

    trained, is_due = current_model(data)
    # Feeds are checked before training, or a new model would learn the fault as normal.
    cohort, checks = _checked_cohort(data, trained.model if trained else None, force=force)
    if trained is None or is_due:
        trained = _retrain(data)
        cohort, checks = _checked_cohort(data, trained.model, force=force)

    run.model_id = trained.model_id
    max_age_days = data.workspace.settings.max_age_days
    run.stale_at = stale_at(data.spans, as_of=data.as_of, max_age_days=max_age_days)
    run.reason = staleness(data.spans, as_of=data.as_of, max_age_days=max_age_days)
    run.is_stale = run.reason is not None
    tables = make_list(data, trained.model, cohort, run)
    tables |= form_tables(data, trained.model_id, trained.model)
    scores = tables["scored.latest"]
    tables["scored.forecasts"] = _new_forecasts(data, cohort.keys, scores)
    checks += _list_checks(data, trained, cohort, scores)
    tables["scored.drift"] = _as_table(checks)
    write_run(data.warehouse, run, tables, max_unflagged=data.task.explain.max_unflagged)

    marker = " (demo data)" if run.is_demo else ""
    kind = "rows" if data.task.keys.time else "new or changed rows"
    say(
        f"{data.name}: scored {run.rows_scored:,} {kind} through {data.as_of}{marker} with "
        f"{trained.model.candidate.name}, and flagged {run.rows_flagged:,}."
    )
    if data.task.always_flag or data.task.min_answered:
        counts = scores.sort("rank").group_by("status", maintain_order=True).len().rows()
        parts = ", ".join(f"{count:,} {status.replace('_', ' ')}" for status, count in counts)
        say(f"{data.name}: the list holds {parts or 'nobody'}.")
    if run.is_stale:
        warn(f"{data.name}: the list is stale, because {run.reason}.")


def _retrain(data: TaskData) -> Trained:
    try:
        return train(data)
    except NotReadyError as error:
        # Skipping would leave the last list looking current, with nobody told.
        if data.warehouse.rows("from scored.latest where task = $task limit 1", task=data.name):
            raise PorchlightError(f"It needs a new model, but {error}.") from None
        raise


def _checked_cohort(
    data: TaskData, model: Model | None, *, force: bool
) -> tuple[Cohort, list[drift.Check]]:
    inputs = [column.name for column in data.inputs]
    cohort = Cohort(data, [*inputs, *model.columns], model.prepare) if model else Cohort(data, [])
    checks = monitoring.size_checks(data, len(cohort))
    # With `min_answered`, blank rows are marked one by one, and the others must get through.
    if model and len(cohort) and not data.task.min_answered:
        checks.append(drift.breakage_check(model, cohort.sample()))
    if not force and any(check.status == "broken" for check in checks):
        raise BrokenFeedError(checks)
    return cohort, checks


def _list_checks(
    data: TaskData, trained: Trained, cohort: Cohort, scores: pl.DataFrame
) -> list[drift.Check]:
    checks = monitoring.overlap_checks(data, scores.filter("flagged")["entity_id"])
    # The training rows would hide a change in the others.
    is_checked = ~cohort.keys[IN_HISTORY] | cohort.keys[IN_HISTORY].all()
    rows, scores = cohort.sample(is_checked), scores.filter(is_checked)
    if len(rows):
        checks += drift.input_checks(trained.model, rows)
    if scores["score"].count() >= MIN_PEOPLE:
        checks += drift.score_checks(trained.model, scores["score"].drop_nulls().to_numpy())
    return checks + monitoring.live_checks(data)


def _new_forecasts(data: TaskData, rows: pl.DataFrame, scores: pl.DataFrame) -> pl.DataFrame:
    """Later runs of a day replace its scores, so those made before the outcome are kept apart."""
    forecasts = scores.select("entity_id", "score", "flagged", row_on=rows[DAY])
    made = data.warehouse.frame(
        "select entity_id, row_on from scored.forecasts "
        "where task = $task and coalesce(row_on >= $first::date, true)",
        task=data.name,
        first=rows[DAY].min(),
    )
    return forecasts.filter(rows[ELIGIBLE] & rows[PENDING] & scores["score"].is_not_null()).join(
        made, on=["entity_id", "row_on"], how="anti", nulls_equal=True
    )


def _record_stop(built: Built, run: Run, error: Exception) -> None:
    run.status = "skipped" if isinstance(error, NotReadyError) else "failed"
    # Reasons are published, and a library's message may quote a private cell.
    is_ours = isinstance(error, PorchlightError) and not isinstance(error, QueryError)
    run.reason = str(error) if is_ours else f"{type(error).__name__}; the job's output says more"
    run.rows_scored = run.rows_flagged = run.cutoff = None
    tables = {"scored.drift": _as_table(error.checks)} if isinstance(error, BrokenFeedError) else {}
    write_run(built.warehouse, run, tables)


def _as_table(checks: list[drift.Check]) -> pl.DataFrame:
    return pl.DataFrame([asdict(check) for check in checks], infer_schema_length=None).drop(
        "problem"
    )
