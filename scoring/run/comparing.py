"""Backtest a task's candidates, choose among them, and store the evidence."""

from collections.abc import Sequence

import polars as pl

from scoring.errors import NotReadyError, suggest
from scoring.evaluate.backtest import Backtest
from scoring.evaluate.fairness import fairness_table
from scoring.evaluate.folds import Period, make_folds
from scoring.evaluate.metrics import selectable_metrics
from scoring.evaluate.reliability import reliability_table
from scoring.evaluate.results import metric_tables
from scoring.evaluate.selection import Choice, choose
from scoring.settings.candidates import BASELINE
from scoring.store.model_records import record_results
from scoring.store.task_data import TaskData
from scoring.train.candidates import Candidate, task_candidates
from scoring.train.inputs import needed_columns


def backtest_task(
    data: TaskData, names: Sequence[str], period: Period, *, against: str | None
) -> Choice:
    """Compare the named candidates, or else the task's own."""
    candidates = task_candidates(data, names)
    history = data.history(needed_columns(data, candidates))
    if choice := compare(data, history, candidates, period, against=against):
        return choice
    raise too_short(data)


def too_short(data: TaskData) -> NotReadyError:
    return NotReadyError(
        f"no fold has {data.task.min_labels} labels of each class to train on, and both to test on"
    )


def compare(
    data: TaskData,
    history: pl.DataFrame,
    candidates: Sequence[Candidate],
    period: Period,
    *,
    against: str | None = None,
) -> Choice | None:
    """None where the history holds no fold with enough labels."""
    names = [candidate.name for candidate in candidates]
    if data.task.select_by not in (metrics := selectable_metrics(data.task.backtest)):
        hint = suggest(data.task.select_by, metrics)
        raise data.mistake("select_by", f"'{data.task.select_by}' is no metric. {hint}")
    if against and against not in names:
        raise data.mistake(
            "candidates", f"'{against}' is not among them. {suggest(against, names)}"
        )
    folds = make_folds(history, data.task, period)
    if not folds:
        return None

    backtest = Backtest(data, history, folds, candidates)
    choice = choose(backtest)
    tables = metric_tables(backtest, references=[BASELINE, against or names[:2][-1]])
    in_use = data.warehouse.rows(
        "from scored.models where task = $task and is_current", task=data.name
    )
    audited = {BASELINE, choice.candidate.name, *(each["algorithm"] for each in in_use)}
    with data.warehouse.transaction():
        for table in (*tables, "scored.fairness", "scored.calibration"):
            data.warehouse.execute(f"delete from {table} where task = $task", task=data.name)
        for table, rows in tables.items():
            data.warehouse.insert(table, rows, task=data.name)
        for name in names:
            eligible, keys = backtest.eligible_rows(name), {"task": data.name, "algorithm": name}
            data.warehouse.insert("scored.calibration", reliability_table(eligible), **keys)
            if name in audited:
                rows = fairness_table(eligible, data.audit, backtest.resamples)
                data.warehouse.insert("scored.fairness", rows, **keys)
        for model in in_use:
            record_results(data.warehouse, model["model_id"])
    return choice
