"""Score each fold's test rows with models that were fitted on its training rows alone."""

from collections.abc import Sequence
from datetime import date

import numpy as np
import polars as pl

from scoring.console import track
from scoring.evaluate.folds import Fold
from scoring.evaluate.metrics import Figures, measure
from scoring.evaluate.resampling import Resamples
from scoring.settings.tasks import Flag
from scoring.store.task_data import ELIGIBLE, ENTITY, KNOWN_ON, LABEL, MANUAL, TaskData
from scoring.train import ranking
from scoring.train.candidates import Candidate
from scoring.train.fitting import Fitter
from scoring.train.model import Learned, Model

SLICES = ("all", "eligible")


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
        self.task = data.task
        self.candidates = list(candidates)
        self.known_by = {fold.name: fold.known_by for fold in folds}
        self.predictions = _predict(data, history, folds, candidates, threshold)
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
            weights = self.resamples.weights(rows[ENTITY])
            self._figures[key] = measure(rows, weights, self.task.backtest)
        return self._figures[key]


def _predict(
    data: TaskData,
    history: pl.DataFrame,
    folds: Sequence[Fold],
    candidates: Sequence[Candidate],
    threshold: float | None,
) -> dict[str, dict[str, pl.DataFrame]]:
    kept = [ENTITY, ELIGIBLE, LABEL, KNOWN_ON, MANUAL, *(column.name for column in data.audit)]
    flag = data.task.flag
    parts: dict[str, dict[str, list[pl.DataFrame]]] = {each.name: {} for each in candidates}
    for fold in track(folds, f"Backtesting {data.name}", total=len(folds)):
        fitter = Fitter(data, history.filter(fold.train))
        test = history.filter(fold.test)
        for candidate in candidates:
            scored = test[kept].hstack(_scores(fitter.fit(candidate), test, flag, threshold))
            parts[candidate.name].setdefault(fold.name, []).append(scored)
    return {
        name: {fold: _with_flags(pl.concat(frames), flag) for fold, frames in by_fold.items()}
        for name, by_fold in parts.items()
    }


def _scores(model: Model, rows: pl.DataFrame, flag: Flag, threshold: float | None) -> pl.DataFrame:
    output = model.output(model.prepare(rows))
    scores = model.scores(output)
    columns = {"output": output, "score": scores, "cutoff": model.recall_cutoff(flag.recall)}
    if threshold:
        # A rule's own values are no probabilities.
        predictor = model.predictor
        own = (
            predictor.estimator.as_probability(output) if isinstance(predictor, Learned) else scores
        )
        columns["flagged"] = own >= threshold
    return pl.DataFrame(columns)


def _with_flags(rows: pl.DataFrame, flag: Flag) -> pl.DataFrame:
    """Flags by rank wait for the whole fold, which leave-one-out scores row by row."""
    if "flagged" in rows:
        return rows
    ranks = ranking.rank(rows["output"].to_numpy(), rows[ELIGIBLE].to_numpy())
    flagged = ranking.flag(flag, ranks, rows["score"].to_numpy(), rows["cutoff"].to_numpy())
    return rows.with_columns(flagged=flagged)
