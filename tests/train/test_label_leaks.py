import numpy as np
import polars as pl
import pytest

from scoring.train.features import Feature
from scoring.train.label_leaks import find_label_leaks

ROWS = 600
random = np.random.default_rng(0)
LABELS = (random.random(ROWS) < 0.2).astype(float)
IS_ONE, CHANCE = LABELS == 1, random.random(ROWS)
THOUGHTS = np.where(IS_ONE, CHANCE < 0.9, CHANCE < 0.1)


def reason(values, labels=LABELS):
    column = pl.Series("x", values)
    kind = "category" if column.dtype == pl.String else "number"
    return find_label_leaks(column.to_frame(), labels, [Feature("x", kind, "", "")]).get("x")


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (np.where(IS_ONE, CHANCE < 0.1, np.nan), "filled only where the label is 1"),
        (np.where(IS_ONE & (CHANCE < 0.2), CHANCE, np.nan), "filled only where the label is 1"),
        (np.where(IS_ONE, np.nan, CHANCE), "filled only where the label is 0"),
        (np.where(IS_ONE & (CHANCE < 0.5), np.nan, CHANCE), "empty only"),
        (2 - LABELS, "restates"),
        (np.where(CHANCE < 0.005, 1 - LABELS, LABELS), "restates"),
        (np.where(CHANCE < 0.4, np.nan, LABELS), "restates"),
        (LABELS * 5 + CHANCE, "restates"),
        (np.where(IS_ONE, "yes", "no"), "restates"),
        (LABELS * (CHANCE < 0.3), "given only"),
        (LABELS * (CHANCE < 0.5) * np.ceil(CHANCE * 80), "given only"),
    ],
)
def test_a_column_that_gives_the_label_away_is_named(values, expected):
    assert expected in reason(values)


@pytest.mark.parametrize(
    "values",
    [
        THOUGHTS * 1.0,
        np.where(THOUGHTS, random.random(ROWS) < 0.4, np.nan),
        # Everyone with the label says yes, and so is asked the follow-up.
        np.where(IS_ONE | THOUGHTS, random.random(ROWS) < 0.4, np.nan),
        LABELS * 2.3 + random.normal(size=ROWS),
        np.where(IS_ONE & (np.cumsum(IS_ONE) < 4), 1, np.nan),
        np.arange(ROWS).astype(str),
    ],
)
def test_a_strong_predictor_or_a_coincidence_is_not(values):
    assert reason(values) is None


def test_noise_raises_no_alarm_even_where_the_label_is_rare():
    noise = np.random.default_rng(1)
    for rate in (0.01, 0.2, 0.5):
        labels = (noise.random(2000) < rate).astype(float)
        for filled in noise.random(150) ** 3:
            values = np.where(noise.random(2000) < filled, noise.poisson(0.3, 2000), np.nan)
            assert reason(values, labels) is None
