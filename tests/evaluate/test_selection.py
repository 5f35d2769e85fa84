import numpy as np

from scoring.evaluate.selection import weigh


def gain(leads, noise=0.001):
    random = np.random.default_rng(0)
    return weigh(
        [np.append(each, random.normal(each, noise, 200)) for each in leads], is_timed=True
    )


def test_a_steady_lead_beats_a_larger_erratic_one():
    steady, erratic = gain([0.03] * 6), gain([0.3, -0.2, 0.3, -0.25, -0.2, 0.3])
    assert erratic.mean > steady.mean
    assert steady.assured > 0 > erratic.assured


def test_recent_folds_count_most():
    assert gain([-0.1] * 3 + [0.1] * 3).mean > 0 > gain([0.1] * 3 + [-0.1] * 3).mean


def test_a_lead_within_sampling_noise_is_not_assured():
    assert gain([0.02], noise=0.05).assured < 0 < gain([0.02]).assured


def test_no_folds_give_no_evidence():
    assert gain([]) is None
