"""Bootstrap intervals that resample people, not rows."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from scoring.arrays import Floats, Integers

RESAMPLES = 400


class Resamples:
    """How often each person is drawn. Every model and fold shares the draws, so they are paired."""

    def __init__(self, people: pl.Series, *, seed: int) -> None:
        self._people = people.unique().sort()
        count = len(self._people)
        random = np.random.default_rng(seed)
        # Column 0 is the data as they are.
        self._draws = np.ones((count, RESAMPLES + 1), dtype=np.uint8)
        for column in range(1, RESAMPLES + 1):
            self._draws[:, column] = np.bincount(
                random.integers(count, size=count), minlength=count
            )

    def weights(self, people: pl.Series) -> Integers:
        """One row per given row, one column per resample."""
        return self._draws.take(self._people.search_sorted(people).to_numpy(), axis=0)


@dataclass(frozen=True)
class Estimate:
    value: float | None
    low: float | None
    high: float | None


def estimate(figures: Floats) -> Estimate:
    """A figure and its 95% interval, from its value in the data and then in each resample."""
    resampled = figures[1:][np.isfinite(figures[1:])]
    if not np.isfinite(figures[0]):
        return Estimate(None, None, None)
    low, high = np.quantile(resampled, [0.025, 0.975]).tolist() if len(resampled) else (None, None)
    return Estimate(float(figures[0]), low, high)


def ratio(numerator: Floats | Integers, denominator: Floats | Integers) -> Floats:
    """NaN where the denominator is 0: the figure is undefined there."""
    return np.asarray(numerator / np.where(denominator > 0, denominator, np.nan))


def mean_where_defined(figures: list[Floats], weights: Floats | None = None) -> Floats:
    stacked = np.array(figures)
    shares = np.isfinite(stacked) * (1.0 if weights is None else weights[:, None])
    return ratio(np.nansum(stacked * shares, axis=0), shares.sum(axis=0))
