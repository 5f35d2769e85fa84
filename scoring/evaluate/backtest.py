"""Score each fold's test rows with models that were fitted on its training rows alone."""

import math
from collections.abc import Sequence
from datetime import date

import numpy as np
import polars as pl

from scoring.console import track
from scoring.evaluate.folds import Fold
from scoring.evaluate.metrics import Figures, measure
from scoring.evaluate.resampling import Resamples
from scoring.settings.tasks import Flag, Task
from scoring.store.task_data import ALWAYS, ELIGIBLE, ENTITY, KNOWN_ON, LABEL, MANUAL, TaskData
from scoring.train import ranking
from scoring.train.candidates import Candidate
from scoring.train.fitting import Fitter
from scoring.train.model import Learned, Model

SLICES = ("all", "eligible")
_MOST_FITS_KEPT = 50


class Backtest:
    """Each candidate's predictions on each fold, and their metrics on demand."""

    def __init__(
        self,
        data: TaskData,
        history: pl.DataFrame,
        folds: Sequence[Fold],
        candidates: Sequence[Candidate],
        *,
        threshold: float | None = None,
    ) -> None:
        """With a threshold, models flag every row at that uncalibrated probability."""
        self.task, self._share = data.task, data.sample.share
        self.candidates = list(candidates)
        self.known_by = {fold.name: fold.known_by for fold in folds}
        # Without a time, the chosen candidate's fits go on to score the training rows.
        self.fits: dict[str, dict[str, Model]] = {each.name: {} for each in candidates}
        self.predictions = self._predict(data, history, folds, threshold)
        tested = np.any([fold.test for fold in folds], axis=0)
        self.resamples = Resamples(history[ENTITY].filter(tested), seed=data.task.seed)
        self._figures: dict[tuple[str, str, int, int], Figures] = {}

    @property
    def folds(self) -> list[str]:
        return list(self.known_by)

    def eligible_rows(self, name: str) -> pl.DataFrame:
        return pl.concat(self.predictions[name].values()).filter(ELIGIBLE)

    def figures(
        self, name: str, fold: str, slice_: str, *, known_by: date | None = None
    ) -> Figures:
        """The metrics of one fold, or those that its labels would have given on an earlier day."""
        rows = self.predictions[name][fold]
        if slice_ == "eligible":
            rows = rows.filter(ELIGIBLE)
        if known_by:
            rows = rows.with_columns(pl.when(pl.col(KNOWN_ON) <= known_by).then(LABEL).alias(LABEL))
        # Slices and days that leave the same rows and labels share one result.
        key = (name, fold, len(rows), rows[LABEL].count())
        if rows.is_empty():
            return {}
        if key not in self._figures:
            self._figures[key] = self.measure(rows)
        return self._figures[key]

    def measure(self, rows: pl.DataFrame) -> Figures:
        weights = self.resamples.weights(rows[ENTITY])
        return measure(rows, weights, self.task.backtest, share=self._share)

    def _predict(
        self, data: TaskData, history: pl.DataFrame, folds: Sequence[Fold], threshold: float | None
    ) -> dict[str, dict[str, pl.DataFrame]]:
        audit = [column.name for column in data.audit]
        kept = [ENTITY, ELIGIBLE, ALWAYS, LABEL, KNOWN_ON, MANUAL, *audit]
        are_few = len(self.known_by) == len(folds) <= _MOST_FITS_KEPT / len(self.candidates)
        parts: dict[str, dict[str, list[pl.DataFrame]]] = {name: {} for name in self.fits}
        for fold in track(folds, f"Backtesting {data.name}", total=len(folds)):
            fitter = Fitter(data, history.filter(fold.train))
            test = history.filter(fold.test)
            for candidate in self.candidates:
                # A rule's own values are no probabilities.
                is_raw = threshold and not candidate.rule
                model = fitter.fit_uncalibrated(candidate) if is_raw else fitter.fit(candidate)
                scored = test[kept].hstack(_scores(model, test, self.task, threshold))
                parts[candidate.name].setdefault(fold.name, []).append(scored)
                if are_few and not self.task.keys.time:
                    self.fits[candidate.name][fold.name] = model
        flag = self.task.flag
        if flag.capacity:
            # A sample of the people gets its share of the places.
            flag = Flag(capacity=math.ceil(flag.capacity * self._share))
        return {
            name: {fold: _with_flags(pl.concat(each), flag) for fold, each in by_fold.items()}
            for name, by_fold in parts.items()
        }


def _scores(model: Model, rows: pl.DataFrame, task: Task, threshold: float | None) -> pl.DataFrame:
    rows = model.prepare(rows)
    output = model.output(rows)
    scores = model.scores(output)
    if isinstance(model.predictor, Learned) and not model.calibration:
        scores = model.predictor.estimator.as_probability(output)
    columns = {
        "output": output,
        "score": scores,
        "cutoff": model.recall_cutoff(task.flag.recall),
        "is_incomplete": model.is_incomplete(rows, task.min_answered),
    }
    return pl.DataFrame(columns | ({"flagged": scores >= threshold} if threshold else {}))


def _with_flags(rows: pl.DataFrame, flag: Flag) -> pl.DataFrame:
    """Flags by rank wait for the whole fold, which leave-one-out scores row by row."""
    if "flagged" not in rows:
        rows = rows.with_columns(ranking.decide(flag, rows)["flagged"])
    # A model is judged on the rows whose flags it decides.
    return rows.with_columns(pl.col(ELIGIBLE) & ~pl.col(ALWAYS))
