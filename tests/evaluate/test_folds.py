from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

from scoring.evaluate.folds import Period, make_folds
from scoring.settings.tasks import Task
from scoring.store.task_data import DAY, ENTITY, KNOWN_ON, LABEL


def task(time="day", **backtest):
    keys = {"entity": "id", "time": time}
    return Task(features="f", labels="l", keys=keys, baseline="x", min_labels=10, backtest=backtest)


def history(days, people, *, delay, through):
    rows = pl.DataFrame({DAY: days, ENTITY: people}).with_columns(
        (pl.col(DAY) + timedelta(delay)).alias(KNOWN_ON),
        (pl.int_range(pl.len()) % 2).cast(float).alias(LABEL),
    )
    return rows.with_columns(pl.when(pl.col(KNOWN_ON) <= through).then(pl.col(KNOWN_ON, LABEL)))


def events(through):
    days = pl.date_range(date(2024, 1, 1), through, eager=True)
    return history(days, range(len(days)), delay=7, through=through)


def test_events_fold_by_month_behind_a_buffer_of_one_week():
    rows = events(date(2024, 4, 30))
    folds = make_folds(rows, task(), Period())
    assert [fold.name for fold in folds] == ["2024-02-01", "2024-03-01", "2024-04-01"]
    assert rows.filter(folds[1].train)[DAY].max() == date(2024, 2, 22)
    assert rows.filter(folds[1].test)[DAY].to_list() == [date(2024, 3, day) for day in range(1, 32)]
    assert rows.filter(folds[2].test)[DAY].max() == date(2024, 4, 23)


@pytest.mark.parametrize(
    ("through", "folds", "period", "months"),
    [
        (date(2024, 6, 19), 10, Period(), [2, 3, 4, 5]),
        (date(2024, 6, 30), 2, Period(), [5, 6]),
        (date(2024, 6, 30), 2, Period(through_on=date(2024, 4, 30)), [3, 4]),
        (date(2024, 6, 30), 2, Period(from_on=date(2024, 3, 1)), [3, 4, 5, 6]),
    ],
)
def test_which_months_are_tested(through, folds, period, months):
    found = make_folds(events(through), task(folds=folds), period)
    assert [date.fromisoformat(fold.name).month for fold in found] == months


def test_snapshots_fold_by_day_and_train_only_on_matured_labels():
    steps = [date(2024, 1, 1) + timedelta(30 * step) for step in range(10)]
    rows = history(
        [day for day in steps for _ in range(20)], list(range(20)) * 10, delay=90, through=steps[-1]
    )
    folds = make_folds(rows, task(), Period())
    assert [fold.name for fold in folds] == [str(day) for day in steps[3:7]]
    assert [rows.filter(fold.train)[DAY].max() for fold in folds] == steps[:4]
    with_hindsight = make_folds(rows, task(), Period(), hindsight=True)
    assert [rows.filter(fold.train)[DAY].max() for fold in with_hindsight] == steps[:6]


@pytest.mark.parametrize(("folds", "count", "names"), [(4, 4, 4), ("leave_one_out", 40, 1)])
def test_without_time_each_labelled_row_is_tested_once(folds, count, names):
    rows = pl.DataFrame({LABEL: [1.0] * 16 + [0.0] * 24 + [None] * 3})
    found = make_folds(rows, task(time=None, folds=folds), Period())
    assert (len(found), len({fold.name for fold in found})) == (count, names)
    assert np.sum([fold.test for fold in found], axis=0).tolist() == [1] * 40 + [0] * 3
    assert all((fold.train ^ fold.test).tolist() == [True] * 40 + [False] * 3 for fold in found)
    if names > 1:
        assert {rows.filter(fold.test)[LABEL].sum() for fold in found} == {4}
