"""External validation: how a task's model does on another population."""

from dataclasses import asdict, dataclass

import numpy as np
import polars as pl

from scoring.errors import PorchlightError
from scoring.evaluate.metrics import measure
from scoring.evaluate.resampling import Resamples, estimate
from scoring.evaluate.selection import Choice
from scoring.run.cross_fitting import cross_fit
from scoring.run.studies import store_study
from scoring.run.training import current_model
from scoring.settings.tasks import Backtest
from scoring.store.task_data import ALWAYS, ELIGIBLE, LABEL, TaskData
from scoring.train import ranking
from scoring.train.inputs import needed_columns
from scoring.train.label_leaks import find_label_leaks
from scoring.train.model import Model

STUDY = "validation"
# All resamples of a national survey at once would take gigabytes.
_RESAMPLES_AT_ONCE = 25


@dataclass(frozen=True)
class Validation:
    metrics: pl.DataFrame
    shared: list[str]
    absent: list[str]
    leaks: dict[str, str]


def validate(data: TaskData) -> Validation:
    """Test the current model as it is, and refitted on the training rows' shared inputs."""
    external = data.validation_rows()
    if external[LABEL].n_unique() < 2:
        raise PorchlightError(
            f"features.{data.task.validation} does not hold both labels. For a questionnaire, "
            "load one with `score load survey FILE --validation --layout LAYOUT`."
        )
    trained, is_due = current_model(data)
    if not trained or is_due or trained.model.candidate.rule or data.task.keys.time:
        raise PorchlightError(
            f"Validation needs a task without a time key, whose model is current and no rule. "
            f"Check {data.name} with `score run`."
        )
    model = trained.model
    shared = [each for each in model.features if each.name in external.columns]
    absent = [name for name in model.columns if name not in external.columns]
    if not shared:
        raise PorchlightError(
            f"The second survey has none of the model's inputs: {', '.join(absent[:30])}. "
            "Map some under `questions` in its layout."
        )

    names = [each.name for each in shared]
    candidate = model.candidate.model_copy(update={"select": None, "only": names})
    training = data.history(needed_columns(data, [candidate])).drop_nulls(LABEL)
    refit, _ = cross_fit(data, training, Choice(candidate, "it has only the shared inputs"))
    blanks = [pl.lit(None, training.schema[name]).alias(name) for name in absent]
    rows = external.with_columns(blanks)
    results = {
        ("refitted", "training, out of fold"): refit.held_out.rename({"label": LABEL}),
        ("refitted", "external"): _scored(refit, rows),
        ("current", "external"): _scored(model, rows),
    }
    metrics = pl.DataFrame(
        [
            {"algorithm": name, "variant": variant, "fold": "all", "slice": "all"} | row
            for (name, variant), scored in results.items()
            for row in _measure(data, refit if name == "refitted" else model, scored)
        ],
        infer_schema_length=None,
    )
    store_study(data, STUDY, metrics)
    leaks = find_label_leaks(external, external[LABEL].to_numpy(), shared)
    return Validation(metrics, names, absent, leaks)


def _scored(model: Model, rows: pl.DataFrame) -> pl.DataFrame:
    return rows.select(LABEL, score=model.scores(model.output(model.prepare(rows))))


def _measure(data: TaskData, model: Model, rows: pl.DataFrame) -> list[dict[str, object]]:
    """The model's own flags count here, so no row is always flagged or incomplete."""
    rows = rows.with_columns(
        **{ELIGIBLE: True, ALWAYS: False, "is_incomplete": False},
        output="score",
        cutoff=model.recall_cutoff(data.task.flag.recall),
    )
    rows = rows.with_columns(ranking.decide(data.task.flag, rows)["flagged"])
    people = pl.int_range(len(rows), eager=True)
    weights = Resamples(people, seed=data.task.seed).weights(people)
    parts = [
        measure(rows, weights[:, start : start + _RESAMPLES_AT_ONCE], Backtest(top_k=[]))
        for start in range(0, weights.shape[1], _RESAMPLES_AT_ONCE)
    ]
    return [
        {"metric": metric} | asdict(estimate(np.concatenate([part[metric] for part in parts])))
        for metric in parts[0]
    ]
