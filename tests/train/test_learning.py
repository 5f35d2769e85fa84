from typing import get_args

import numpy as np
import pytest

from scoring.settings.candidates import Resampling
from scoring.train.candidates import Candidate
from scoring.train.encoding import Slot
from scoring.train.imputing import Imputer
from scoring.train.learning import learn

random = np.random.default_rng(0)
WHOLE = random.normal(size=(200, 3)) * [1, 10, 100]
LABELS = (WHOLE[:, 0] + random.normal(size=200) > 1.2).astype(float)
MATRIX = np.where(random.random(WHOLE.shape) < [0, 0.2, 0], np.nan, WHOLE).astype(np.float32)
SLOTS = [Slot(name) for name in "abc"]
HELD_OUT = np.arange(200) >= 150


def test_knn_fills_from_the_five_nearest_standardised_rows():
    known, new = MATRIX[~HELD_OUT], MATRIX[HELD_OUT]
    filled = Imputer.restore(Imputer.fit(known, "knn", seed=0).dump()).fill(new)
    donors = known[~np.isnan(known[:, 1])]
    for row, result in zip(new, filled, strict=True):
        distances = (((donors - row) / np.nanstd(known, axis=0))[:, [0, 2]] ** 2).sum(axis=1)
        expected = donors[np.argsort(distances)[:5], 1].mean() if np.isnan(row[1]) else row[1]
        assert result == pytest.approx([row[0], expected, row[2]], rel=1e-4, abs=1e-4)


@pytest.mark.parametrize("resample", get_args(Resampling))
def test_balancing_evens_the_classes_and_never_sees_held_out_rows(resample):
    def output(matrix, labels, resample):
        candidate = Candidate(name="x", algorithm="logistic", impute="mean", resample=resample)
        learned = learn(candidate, SLOTS, matrix, labels, held_out=HELD_OUT, seed=0)
        return learned.estimator.output(learned.encoder.imputer.fill(MATRIX))

    balanced = output(MATRIX, LABELS, resample)
    # With the default's strong penalty, the output stays near the log odds of the classes.
    assert abs(balanced.mean()) < 0.7 < abs(output(MATRIX, LABELS, None).mean())
    spoiled = np.where(HELD_OUT[:, None], 1e6, MATRIX).astype(np.float32)
    assert np.array_equal(output(spoiled, np.where(HELD_OUT, 1, LABELS), resample), balanced)
