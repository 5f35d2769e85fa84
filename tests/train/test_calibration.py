from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest
from scipy.special import expit

from scoring.store.task_data import DAY, KNOWN_ON, LABEL
from scoring.train.calibration import Calibration
from scoring.train.labels import split_for_calibration


def test_an_overconfident_model_gets_its_true_probabilities():
    random = np.random.default_rng(0)
    truth = random.normal(-1, 1, 20_000)
    labels = (random.random(20_000) < expit(truth)).astype(float)
    calibration = Calibration.fit(3 * truth + 2, labels, "log_odds")
    assert np.abs(calibration(3 * truth + 2) - expit(truth)).max() < 0.02


@pytest.mark.parametrize("units", ["probability", "log_odds", "value"])
@pytest.mark.parametrize("labels", [np.arange(50) < 25, np.arange(50) >= 25, np.zeros(50)])
def test_the_curve_rises_strictly_whatever_the_held_out_rows_show(units, labels):
    output = np.linspace(0, 1, 50)
    scores = Calibration.fit(output, labels.astype(float), units)(output)
    assert (np.diff(scores) > 0).all()
    assert 0 < scores[0] < scores[-1] < 1


def labelled_days(labels, delay=7):
    days = [date(2024, 1, 1) + timedelta(day) for day in range(len(labels))]
    return pl.DataFrame(
        {DAY: days, KNOWN_ON: [day + timedelta(delay) for day in days], LABEL: labels}
    )


def test_the_first_fit_knows_no_label_from_the_held_out_days():
    earlier, later = split_for_calibration(labelled_days([0.0, 1.0] * 50), seed=0)
    assert np.flatnonzero(later).tolist() == list(range(80, 100))
    assert np.flatnonzero(earlier).tolist() == list(range(74))


def test_where_the_latest_days_lack_a_class_the_latest_of_each_is_held_out():
    earlier, later = split_for_calibration(labelled_days([1.0] * 30 + [0.0] * 70), seed=0)
    assert np.flatnonzero(later).tolist() == [*range(24, 30), *range(86, 100)]
    assert (earlier == ~later).all()
