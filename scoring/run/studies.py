"""Named comparisons from scoring.yml, such as a paper's tables or a sweep over a dbt variable."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib.util import find_spec
from itertools import product

import polars as pl

from scoring.console import say
from scoring.errors import NotReadyError, PorchlightError, suggest
from scoring.evaluate.backtest import Backtest
from scoring.evaluate.folds import Period, make_folds
from scoring.evaluate.metrics import COUNTS, selectable_metrics
from scoring.evaluate.results import metric_tables
from scoring.run.comparing import too_short
from scoring.settings.tasks import Study
from scoring.store.catalog import read_catalog
from scoring.store.project import dbt_variables
from scoring.store.scratch import rebuilt_as_of
from scoring.store.task_data import LABEL, TaskData
from scoring.train.candidates import Candidate, task_candidates
from scoring.train.inputs import needed_columns


def run_study(data: TaskData, name: str) -> pl.DataFrame:
    """Replace the study's rows in scored.studies, and return them."""
    if name not in data.task.studies:
        raise PorchlightError(
            f"{data.name} has no study '{name}'. {suggest(name, data.task.studies)}"
        )
    study = data.task.studies[name]
    known = dbt_variables(data.workspace.root)
    for variable in study.vars.keys() - known:
        raise data.mistake(
            f"studies.{name}", f"'{variable}' is no dbt variable. {suggest(variable, known)}"
        )

    metrics = [*selectable_metrics(data.task.backtest), *COUNTS, "base_rate"]
    for metric in set(study.metrics or ()) - set(metrics):
        raise data.mistake(
            f"studies.{name}", f"'{metric}' is no metric. {suggest(metric, metrics)}"
        )

    parts = []
    for values in product(*study.vars.values()):
        variables = dict(zip(study.vars, values, strict=True))
        variant = ", ".join(f"{key}={value}" for key, value in variables.items())
        with _as_studied(data, study, variables) as studied:
            candidates = _installed(task_candidates(studied))
            history = studied.history(needed_columns(studied, candidates))
            if study.max_rows and history[LABEL].count() > study.max_rows:
                raise NotReadyError(f"it is for at most {study.max_rows:,} labelled rows")
            if folds := make_folds(history, studied.task, Period(), hindsight=study.hindsight):
                backtest = Backtest(studied, history, folds, candidates, threshold=study.threshold)
                figures = metric_tables(backtest, references=[])["scored.metrics"]
                parts.append(figures.with_columns(variant=pl.lit(variant)))
            elif variant:
                say(f"{variant}: left out, because {too_short(data)}.")
    if not parts:
        raise too_short(data)

    rows = pl.concat(parts, how="vertical_relaxed")
    store_study(data, name, rows)
    return rows


def store_study(data: TaskData, name: str, rows: pl.DataFrame) -> None:
    with data.warehouse.transaction():
        earlier = "delete from scored.studies where task = $task and study = $study"
        data.warehouse.execute(earlier, task=data.name, study=name)
        data.warehouse.insert("scored.studies", rows, task=data.name, study=name)


def _installed(candidates: list[Candidate]) -> list[Candidate]:
    """A paper's other models are worth comparing even without the optional one."""
    kept = [each for each in candidates if each.algorithm != "catboost" or find_spec("catboost")]
    if len(kept) < len(candidates):
        say("CatBoost is left out. Install Porchlight with its `catboost` extra to include it.")
    return kept


@contextmanager
def _as_studied(
    data: TaskData, study: Study, variables: dict[str, int | float]
) -> Iterator[TaskData]:
    """The task with the study's candidates and folds, on tables built with its variables."""
    backtest = data.task.backtest.model_copy(
        update={"folds": study.folds or data.task.backtest.folds}
    )
    changes = {"backtest": backtest, "candidates": study.candidates or data.task.candidates}
    data = replace(data, task=data.task.model_copy(update=changes))
    if not variables:
        yield data
        return
    with rebuilt_as_of(
        data.workspace,
        data.warehouse,
        day=data.as_of,
        settled=data.as_of,
        models=data.task.models,
        variables=variables,
    ) as scratch:
        yield replace(data, warehouse=scratch, catalog=read_catalog(scratch))
