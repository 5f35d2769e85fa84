"""Fill a workspace with synthetic exports, through the real loaders, and take them out again."""

import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from scoring.console import say, working
from scoring.errors import PorchlightError
from scoring.settings.workspace import Workspace
from scoring.store.builds import run_dbt
from scoring.store.ledger import LEDGER_FILE
from scoring.store.published import parquet_folder, report_folder
from scoring.store.spans import read_spans
from scoring.store.warehouse import open_warehouse

_SEED = 2020
_RESPONDENTS = 240
# Enough to fill the report. A task without a time keeps and explains every fold's model.
_TIMED_FOLDS, _UNTIMED_FOLDS = 3, 2


def run_demo(workspace: Workspace) -> None:
    from scoring.demo import city, questionnaire, shelter
    from scoring.evaluate.folds import Period
    from scoring.load.load import load_source
    from scoring.run.comparing import backtest_task
    from scoring.run.nightly import run_nightly
    from scoring.run.tasks import has_failures, open_built
    from scoring.run.training import choose_by_name, train
    from scoring.store.task_data import TaskData
    from scoring.train.candidates import task_candidates

    if _holds_demo(workspace):
        _remove_data(workspace)
    say("Demo: every record is synthetic, so no result says anything about accuracy.")
    with TemporaryDirectory() as folder, open_warehouse(workspace.warehouse_path) as warehouse:
        with working("Writing synthetic exports"):
            exports = city.write_exports(Path(folder), seed=_SEED)
            exports["hifis"] = shelter.write_export(Path(folder), seed=_SEED)
        for source, path in exports.items():
            say(str(load_source(workspace, warehouse, source, path, is_demo=True)))
        intake, layout = questionnaire.write_questionnaire(
            Path(folder), questionnaire.answers(_RESPONDENTS, seed=_SEED)
        )
        arrivals = questionnaire.write_respondents(Path(folder), seed=_SEED + 1)
        load_survey = partial(load_source, workspace, warehouse, "survey", is_demo=True)
        say(str(load_survey(intake, layout=str(layout))))
        say(str(load_survey(arrivals, switches=["respondents"])))
    run_dbt(workspace.root, "build")

    def train_first_candidate(data: TaskData) -> None:
        name = task_candidates(data)[:2][-1].name
        folds = _TIMED_FOLDS if data.task.keys.time else _UNTIMED_FOLDS
        quick = data.task.backtest.model_copy(update={"folds": folds})
        data = replace(data, task=data.task.model_copy(update={"backtest": quick}))
        fits = backtest_task(data, [name], Period(), against=None).fits
        choice = choose_by_name(data, name, "the demo uses each task's first candidate")
        train(data, replace(choice, fits=fits))

    with open_built(workspace) as built:
        names = workspace.task_names()
        stopped = built.for_each_task(names, train_first_candidate)
        outcome = run_nightly(built, [name for name in names if name not in stopped])
    if outcome.has_failures or has_failures(stopped):
        raise PorchlightError("The demo did not finish: see the failure above.")
    say(
        "Next: open published/report/porchlight/index.html and published/report/screening/"
        "index.html, or query marts.ranked_lists in published/porchlight.duckdb."
    )


def clear_demo(workspace: Workspace) -> None:
    if _holds_demo(workspace):
        _remove_data(workspace)
        say("Removed the demo's data, models and published copies.")
    else:
        say("There is no demo data to remove.")


def _holds_demo(workspace: Workspace) -> bool:
    with open_warehouse(workspace.warehouse_path) as warehouse:
        spans = read_spans(warehouse).values()
    if not all(span.is_demo for span in spans):
        raise PorchlightError(
            "This workspace holds real data, which the demo never touches. "
            "Make another for it with `score init DIR`."
        )
    return bool(spans)


def _remove_data(workspace: Workspace) -> None:
    """Only what Porchlight wrote: a user's own files in published/ stay."""
    for audience in workspace.audiences:
        shutil.rmtree(parquet_folder(workspace, audience), ignore_errors=True)
        shutil.rmtree(report_folder(workspace, audience), ignore_errors=True)
        (workspace.published_path / f"{audience}.duckdb").unlink(missing_ok=True)
    workspace.warehouse_path.with_suffix(".duckdb.wal").unlink(missing_ok=True)
    # Real people may have the ids that were forgotten in the demo.
    workspace.warehouse_path.with_name(LEDGER_FILE).unlink(missing_ok=True)
    workspace.warehouse_path.unlink()
