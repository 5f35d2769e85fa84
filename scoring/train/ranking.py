"""From scores to a list: ranks, flags and the cut-offs behind them."""

import math
from fractions import Fraction

import numpy as np
import polars as pl

from scoring.arrays import Booleans, Floats, Integers
from scoring.settings.tasks import Flag
from scoring.store.task_data import ALWAYS, ELIGIBLE

_MIN_CONFIDENT_ROWS = 20
_ONE_SIDED_95 = 1.645


# In the order of the list.
_STATUSES = np.array(["always_flagged", "flagged", "incomplete", "not_flagged"])


def decide(rule: Flag, rows: pl.DataFrame) -> pl.DataFrame:
    """The rank, flag and status of rows with an output, score, cutoff and is_incomplete.

    Rows that are always flagged or incomplete are flagged over and above any capacity.
    """
    output, always = rows["output"].to_numpy(), rows[ALWAYS].to_numpy()
    eligible, is_incomplete = rows[ELIGIBLE].to_numpy(), rows["is_incomplete"].to_numpy()
    contest = rank(output, eligible & ~always & ~is_incomplete)
    by_score = flag(rule, contest, rows["score"].to_numpy(), rows["cutoff"].to_numpy())
    group = np.select([always, by_score, is_incomplete], [0, 1, 2], 3)
    order = np.lexsort((np.where(is_incomplete, np.inf, -output), group))
    is_listed = eligible | always
    return pl.DataFrame(
        {
            "rank": pl.Series(_places(order, is_listed)).replace(0, None),
            "flagged": is_listed & (group < 3),
            "status": pl.Series(_STATUSES[group], dtype=pl.String),
        }
    )


def rank(output: Floats, eligible: Booleans) -> Integers:
    """Ranks from 1, and 0 for rows that are not eligible. Of tied rows, the earlier goes first."""
    return _places(np.argsort(-output, kind="stable"), eligible)


def _places(order: Integers, eligible: Booleans) -> Integers:
    ranks = np.zeros(len(order), dtype=np.int32)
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
