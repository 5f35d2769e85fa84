"""Split a task's history into folds that train only on what could have been known."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
import polars as pl
from sklearn.model_selection import StratifiedKFold

from scoring.arrays import Booleans
from scoring.settings.tasks import Task
from scoring.store.task_data import DAY, ENTITY, KNOWN_ON, LABEL
from scoring.train.labels import has_enough_labels

# A month's first few days would weigh as much as a whole month in the mean.
_MIN_DAYS_OF_LAST_MONTH = 14
_MIN_TEST_LABELS = 10


@dataclass(frozen=True)
class Fold:
    # Folds with the same name are measured together.
    name: str
    train: Booleans
    test: Booleans
    known_by: date | None = None


@dataclass(frozen=True)
class Period:
    """Limits on the first days of the folds. Without any, the task's latest folds are used."""

    from_on: date | None = None
    through_on: date | None = None

    def holds(self, day: date) -> bool:
        return (self.from_on or date.min) <= day <= (self.through_on or date.max)


def make_folds(
    rows: pl.DataFrame, task: Task, period: Period, *, hindsight: bool = False
) -> list[Fold]:
    """The folds that have enough labels, oldest first.

    With hindsight, they train on the labels of all earlier rows, whether known by then or not.
    """
    if task.keys.time is None:
        return [fold for fold in untimed_folds(rows, task) if _can_train(rows, fold, task)]
    folds = [
        fold
        for fold in _timed_folds(rows, period, hindsight=hindsight)
        if _can_train(rows, fold, task) and is_measurable(rows[LABEL].filter(fold.test))
    ]
    return folds if period.from_on else folds[-int(task.backtest.folds) :]


def is_measurable(labels: pl.Series) -> bool:
    return labels.count() >= _MIN_TEST_LABELS and has_enough_labels(labels, 1)


def _can_train(rows: pl.DataFrame, fold: Fold, task: Task) -> bool:
    return has_enough_labels(rows[LABEL].filter(fold.train), task.min_labels)


def _timed_folds(rows: pl.DataFrame, period: Period, *, hindsight: bool) -> Iterator[Fold]:
    """One fold per day where entities recur as snapshots, else one per calendar month."""
    days = rows[DAY]
    last_labelled = days.filter(rows[LABEL].is_not_null()).max()
    if not isinstance(last_labelled, date):
        return
    are_snapshots = rows[ENTITY].is_duplicated().any()
    starts = days if are_snapshots else days.dt.month_start()
    for start in starts.filter(days <= last_labelled).unique().sort():
        is_too_short = (last_labelled - start).days + 1 < _MIN_DAYS_OF_LAST_MONTH
        if period.holds(start) and (are_snapshots or not is_too_short):
            # A snapshot is scored at the end of its day, an event during it.
            known_by = start if are_snapshots else start - timedelta(days=1)
            train = (rows[KNOWN_ON] <= (date.max if hindsight else known_by)) & (days < start)
            test = (starts == start) & (days <= last_labelled)
            yield Fold(str(start), _mask(train), _mask(test), known_by)


def untimed_folds(rows: pl.DataFrame, task: Task) -> Iterator[Fold]:
    is_labelled = _mask(rows[LABEL].is_not_null())
    labelled = np.flatnonzero(is_labelled)
    labels = rows[LABEL].drop_nulls()
    if not has_enough_labels(labels, task.min_labels):
        return
    if task.backtest.folds == "leave_one_out":
        parts = [("1", [index]) for index in range(len(labelled))]
    else:
        # Every fold needs both classes.
        count = min(task.backtest.folds, int(labels.sum()), int(len(labels) - labels.sum()))
        splits = StratifiedKFold(count, shuffle=True, random_state=task.seed).split(
            labelled, labels
        )
        parts = [(str(number), test) for number, (_, test) in enumerate(splits, start=1)]
    for name, members in parts:
        test = np.zeros(len(rows), dtype=bool)
        test[labelled[members]] = True
        yield Fold(name, is_labelled & ~test, test)


def _mask(condition: pl.Series) -> Booleans:
    return condition.fill_null(False).to_numpy()
