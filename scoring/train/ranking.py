"""From scores to a list: ranks, flags and the cut-offs behind them."""

import math
from fractions import Fraction

import numpy as np

from scoring.arrays import Booleans, Floats, Integers
from scoring.settings.tasks import Flag

_MIN_CONFIDENT_ROWS = 20
_ONE_SIDED_95 = 1.645


def rank(output: Floats, eligible: Booleans) -> Integers:
    """Ranks from 1, and 0 for rows that are not eligible. Of tied rows, the earlier goes first."""
    order = np.argsort(-output, kind="stable")
    ranks = np.zeros(len(output), dtype=np.int32)
    ranks[order[eligible[order]]] = np.arange(1, eligible.sum() + 1)
    return ranks


def flag(rule: Flag, ranks: Integers, scores: Floats, cutoff: Floats | float) -> Booleans:
    """Which rows to flag. `cutoff` counts only where the rule is a recall target."""
    eligible = ranks > 0
    if rule.share:
        return eligible & (ranks <= _share_of(int(eligible.sum()), rule.share))
    if rule.capacity:
        return eligible & (ranks <= rule.capacity)
    # Without scores nobody can be ruled out.
    return eligible & ~(scores < cutoff)


def recall_cutoff(scores: Floats, labels: Floats, recall: float) -> float:
    """The highest cut-off that reaches this share of the 1s. With none to go by, it flags all."""
    positives = np.sort(scores[labels == 1])[::-1]
    return float(positives[_share_of(len(positives), recall) - 1]) if len(positives) else 0.0


def precision_cutoff(scores: Floats, labels: Floats, precision: float) -> float:
    """The lowest cut-off at which precision is, with 95% confidence, at least this."""
    cutoffs, tie = np.unique(-scores, return_inverse=True)
    rows = np.bincount(tie).cumsum()
    rate = np.bincount(tie, weights=labels).cumsum() / rows
    spread = _ONE_SIDED_95**2 / rows
    margin = np.sqrt(spread * rate * (1 - rate) + spread**2 / 4)
    wilson_low = (rate + spread / 2 - margin) / (1 + spread)
    meets = (wilson_low >= precision) & (rows >= _MIN_CONFIDENT_ROWS)
    return float(-cutoffs[meets][-1]) if meets.any() else math.inf


def _share_of(count: int, share: float) -> int:
    # As floats, 0.07 * 100 is a little over 7 and would round up to 8.
    return math.ceil(count * Fraction(str(share)))
