"""Find inputs that give the label away, such as a follow-up asked only after a yes."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy.stats import binom

from scoring.arrays import Booleans, Floats, Integers
from scoring.train.features import Feature

# Data entry is never perfect, so "only" allows this share of exceptions.
_EXCEPTIONS = 0.02
# A restatement may get this share of the smaller class wrong.
_RESTATING_ERRORS = 0.05
_MIN_PER_CLASS = 10
# Thousands of answers are tried, so chance must be ruled out firmly.
_CHANCE = 1e-6
_MOST_ANSWERS = 12


def find_label_leaks(
    rows: pl.DataFrame, labels: Floats, features: Sequence[Feature]
) -> dict[str, str]:
    """Why each leaking feature leaks. No reason quotes a value."""
    reasons = {
        each.name: _leak(_as_numbers(rows[each.name]), labels == 1, is_ordered=each.is_numeric)
        for each in features
        if each.kind != "list"
    }
    return {name: reason for name, reason in reasons.items() if reason}


def _as_numbers(values: pl.Series) -> Floats:
    values = values if values.dtype.is_numeric() else values.cast(pl.String).rank("dense")
    return values.cast(pl.Float64).to_numpy()


def _leak(values: Floats, is_one: Booleans, *, is_ordered: bool) -> str | None:
    is_filled = np.isfinite(values)
    for label, members in [(1, is_one), (0, ~is_one)]:
        if _are_only(int((is_filled & members).sum()), int(is_filled.sum()), members):
            return f"it is filled only where the label is {label}"
    # The mirror image is no leak: a follow-up to an honest predictor is empty only for 0s.
    if _are_only(int((~is_filled & is_one).sum()), int((~is_filled).sum()), is_one):
        return "it is empty only where the label is 1"

    _, places, sizes = np.unique(values[is_filled], return_inverse=True, return_counts=True)
    ones = np.bincount(places, is_one[is_filled], len(sizes)).astype(int)
    smaller_class = min(ones.sum(), sizes.sum() - ones.sum())
    if smaller_class < _MIN_PER_CLASS:
        return None
    if _fewest_errors(ones, sizes - ones, is_ordered) <= _RESTATING_ERRORS * smaller_class:
        return "it restates the label"
    # Any answer but the usual one, as in a count of attempts, and then each answer alone.
    usual = sizes.argmax()
    groups = [(ones.sum() - ones[usual], sizes.sum() - sizes[usual])]
    if len(sizes) <= _MOST_ANSWERS or not is_ordered:
        groups += zip(ones, sizes, strict=True)
    if any(_are_only(count, size, is_one) for count, size in groups):
        return "some of its answers are given only where the label is 1"
    return None


def _are_only(count: int, size: int, members: Booleans) -> bool:
    """Whether a group of `size` rows, `count` of them in this class, is all but confined to it."""
    if not size or count < (1 - _EXCEPTIONS) * size:
        return False
    # Any group is nearly all in a class that holds nearly everyone.
    share = members.mean()
    is_confined = (size - count) * share <= 2 * _EXCEPTIONS * count * (1 - share)
    return bool(is_confined and binom.sf(count - 1, size, share) < _CHANCE)


def _fewest_errors(ones: Integers, zeros: Integers, is_ordered: bool) -> int:
    """Of the best rule on this input alone: by answer, or else by one threshold."""
    if len(ones) <= _MOST_ANSWERS or (not is_ordered and (ones + zeros).mean() >= _MIN_PER_CLASS):
        return int(np.minimum(ones, zeros).sum())
    errors = ones.cumsum() + zeros.sum() - zeros.cumsum()
    return int(min(errors.min(), (ones + zeros).sum() - errors.max()))
