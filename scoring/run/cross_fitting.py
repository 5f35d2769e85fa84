"""Train for a task without a time, whose training rows are on its list too.

Each of those rows is scored by a fold's model that never saw it. All the models share one
calibration, from those out-of-fold outputs, so that one cut-off serves everyone.
"""

from collections import defaultdict
from dataclasses import asdict, replace

import numpy as np
import polars as pl

from scoring.arrays import Floats
from scoring.console import track
from scoring.evaluate.folds import untimed_folds
from scoring.evaluate.metrics import Figures, measure_ranking
from scoring.evaluate.resampling import Resamples, estimate, mean_where_defined
from scoring.evaluate.selection import Choice
from scoring.settings.tasks import Backtest
from scoring.store.task_data import ENTITY, LABEL, TaskData
from scoring.train.fitting import Fitter, calibrated
from scoring.train.model import Model
from scoring.train.registry import CrossFit

_FIRST_QUESTIONS = (1, 2, 3, 5, 8, 12, 20)
_SHORT_FORM, _ALL_QUESTIONS = ("short_form", 0), ("all_questions", 0)

# A stage of scored.short_form_performance, and for first_questions how many.
Stage = tuple[str, int]


def cross_fit(data: TaskData, rows: pl.DataFrame, choice: Choice) -> tuple[Model, CrossFit]:
    """The model of all these labelled rows, and those of their folds."""
    count = data.task.backtest.folds
    backtest = Backtest() if count == "leave_one_out" else data.task.backtest
    folds = list(untimed_folds(rows, data.task.model_copy(update={"backtest": backtest})))
    curve = _Curve(rows, seed=data.task.seed)
    models, output, names = {}, np.zeros(len(rows)), np.empty(len(rows), dtype=object)
    for fold in track(folds, f"Cross-fitting {data.name}", total=len(folds)):
        fitter, test = Fitter(data, rows.filter(fold.train)), rows.filter(fold.test)
        model = choice.fits.get(fold.name) or fitter.fit_uncalibrated(choice.candidate)
        models[fold.name], names[fold.test] = model, fold.name
        output[fold.test] = model.output(model.prepare(test))
        if model.picks:
            curve.add(fitter, model, test)

    final = calibrated(Fitter(data, rows).fit_uncalibrated(choice.candidate), output, rows)
    models = {
        name: replace(
            each,
            calibration=final.calibration,
            held_out=final.held_out,
            # Only the final form's questions are published, so a rule on others would be withheld.
            unquotable=[column for column in each.columns if column not in final.columns],
        )
        for name, each in models.items()
    }
    members = pl.DataFrame({"entity_id": rows[ENTITY], "fold": names.tolist()})
    return final, CrossFit(models, members, curve.table())


class _Curve:
    """Performance against the number of questions, each fold with its own order of them."""

    def __init__(self, rows: pl.DataFrame, *, seed: int) -> None:
        self._resamples = Resamples(rows[ENTITY], seed=seed)
        self._figures: dict[Stage, list[Figures]] = defaultdict(list)
        self._questions: dict[Stage, int] = defaultdict(int)

    def add(self, fitter: Fitter, model: Model, test: pl.DataFrame) -> None:
        candidate, order = model.candidate, [each.feature for each in model.picks]
        most = candidate.select and (candidate.select.at_most or candidate.select.shap_top)
        fits = {
            ("first_questions", count): fitter.fit_on(candidate, order[:count])
            if count < len(order)
            else model
            for count in _FIRST_QUESTIONS
            if count < (most or 0)
        }
        fits[_SHORT_FORM] = model
        fits[_ALL_QUESTIONS] = fitter.fit_on(candidate, fitter.allowed(candidate))
        weights = self._resamples.weights(test[ENTITY])
        for stage, fit in fits.items():
            output = fit.output(fit.prepare(test))
            self._figures[stage].append(measure_ranking(output, test[LABEL].to_numpy(), weights))
            self._questions[stage] = max(self._questions[stage], len(fit.features))

    def table(self) -> pl.DataFrame:
        def mean(stage: Stage, metric: str) -> Floats:
            return mean_where_defined([figures[metric] for figures in self._figures[stage]])

        rows = []
        for stage, questions in self._questions.items():
            if questions < stage[1]:
                continue
            figures = {metric: mean(stage, metric) for metric in ("auc", "average_precision")}
            if stage != _ALL_QUESTIONS:
                figures["auc_less_all_questions"] = figures["auc"] - mean(_ALL_QUESTIONS, "auc")
            rows += [
                {"stage": stage[0], "questions": questions, "metric": metric}
                | asdict(estimate(values))
                for metric, values in figures.items()
            ]
        return pl.DataFrame(rows, infer_schema_length=None)
