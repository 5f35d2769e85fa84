"""Every metric of a ranked list, for all resamples at once."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from scoring.arrays import Floats, Integers
from scoring.evaluate.resampling import ratio
from scoring.settings.tasks import Backtest
from scoring.store.task_data import LABEL, MANUAL

# Each metric's value in the data, then in each resample.
Figures = dict[str, Floats]

# These add up over folds; all others are averaged.
COUNTS = (
    *("rows", "unlabelled_rows"),
    *("true_positives", "false_positives", "false_negatives", "true_negatives"),
)
LOWER_IS_BETTER = ("log_loss", "brier")
_AT_TOP = ("precision", "recall", "found_rate", "lift")


def selectable_metrics(settings: Backtest) -> list[str]:
    tops = [*map(str, settings.top_k), *(f"{percent}pct" for percent in settings.top_percent)]
    tops += ["manual"] if settings.manual_review else []
    overall = ["auc", "average_precision", "recall", "precision", "f1", "accuracy"]
    overall += ["specificity", "weighted_precision"]
    return [*overall, *LOWER_IS_BETTER, *(f"{name}_top_{top}" for name in _AT_TOP for top in tops)]


def measure(
    rows: pl.DataFrame, weights: Integers, settings: Backtest, *, share: float = 1.0
) -> Figures:
    """Measure rows that have an `output`, a `score` and `flagged`. Labels may be null.

    Where they are a `share` of a list, they hold that share of its top k.
    """
    labels = rows[LABEL].to_numpy()
    counts = weights.astype(float)
    ranked = _RankedList(rows["output"].to_numpy(), labels, counts)

    tops = {str(k): np.minimum(k * share, ranked.rows[-1]) for k in settings.top_k}
    tops |= {f"{each}pct": np.ceil(ranked.rows[-1] * each / 100) for each in settings.top_percent}
    if settings.manual_review:
        tops["manual"] = rows[MANUAL].cast(float).to_numpy() @ counts
    figures = ranked.overall() | _of_scores_and_flags(rows, labels, counts)
    for top, k in tops.items():
        figures |= {
            f"{name}_top_{top}": each for name, each in zip(_AT_TOP, ranked.at(k), strict=True)
        }
    return figures


def measure_ranking(output: Floats, labels: Floats, weights: Integers) -> Figures:
    """The metrics that need no scores or flags."""
    return _RankedList(output, labels, weights.astype(float)).overall()


class _RankedList:
    """Running totals down the list, at the end of each run of tied rows."""

    def __init__(self, output: Floats, labels: Floats, counts: Floats) -> None:
        values, tie = np.unique(-output, return_inverse=True)

        def running_total(is_counted: Floats) -> Floats:
            cells = (tie + 1, np.arange(len(tie)))
            by_tie = csr_array((is_counted.astype(float), cells), shape=(len(values) + 1, len(tie)))
            return np.asarray((by_tie @ counts).cumsum(axis=0))

        self.rows = running_total(np.ones(len(labels)))
        self.labelled = running_total(~np.isnan(labels))
        self.positives = running_total(labels == 1)

    def overall(self) -> Figures:
        positives, negatives = self.positives, self.labelled - self.positives
        # A tied pair of a 1 and a 0 counts half.
        ordered_pairs = (np.diff(negatives, axis=0) * (positives[1:] + positives[:-1]) / 2).sum(
            axis=0
        )
        precisions = positives[1:] / np.maximum(self.labelled[1:], 1)
        return {
            "rows": self.rows[-1],
            "unlabelled_rows": self.rows[-1] - self.labelled[-1],
            "base_rate": self._base_rate,
            "auc": ratio(ordered_pairs, positives[-1] * negatives[-1]),
            "average_precision": ratio(
                (np.diff(positives, axis=0) * precisions).sum(axis=0), positives[-1]
            ),
        }

    def at(self, k: Floats) -> tuple[Floats, ...]:
        """Where k cuts through tied rows, each of them counts in proportion."""
        end = np.maximum((self.rows < k).sum(axis=0), 1)
        each = np.arange(len(k))
        before, after = self.rows[end - 1, each], self.rows[end, each]
        taken = (k - before) / np.maximum(after - before, 1)
        positives, labelled = (
            total[end - 1, each] * (1 - taken) + total[end, each] * taken
            for total in (self.positives, self.labelled)
        )
        found_rate = ratio(positives, labelled)
        recall = ratio(positives, self.positives[-1])
        return ratio(positives, k), recall, found_rate, ratio(found_rate, self._base_rate)

    @property
    def _base_rate(self) -> Floats:
        return ratio(self.positives[-1], self.labelled[-1])


def _of_scores_and_flags(rows: pl.DataFrame, labels: Floats, counts: Floats) -> Figures:
    flagged, scores = rows["flagged"].to_numpy(), rows["score"].to_numpy()
    is_one, is_zero = labels == 1, labels == 0
    given_to_label = np.where(is_one, scores, np.where(is_zero, 1 - scores, 1))
    cells = [
        *(flagged & is_one, flagged & is_zero, ~flagged & is_one, ~flagged & is_zero),
        -np.log(np.maximum(given_to_label, np.finfo(float).eps)),
        (1 - given_to_label) ** 2,
    ]
    hits, false_alarms, misses, true_negatives, log_loss, squared_error = np.array(cells) @ counts
    labelled = hits + false_alarms + misses + true_negatives
    return {
        "log_loss": ratio(log_loss, labelled),
        "brier": ratio(squared_error, labelled),
        "recall": ratio(hits, hits + misses),
        "precision": ratio(hits, hits + false_alarms),
        "specificity": ratio(true_negatives, true_negatives + false_alarms),
        # Each class's precision, weighted by its size. A class that is never predicted has none.
        "weighted_precision": ratio(
            (hits + misses) * np.nan_to_num(ratio(hits, hits + false_alarms))
            + (true_negatives + false_alarms)
            * np.nan_to_num(ratio(true_negatives, true_negatives + misses)),
            labelled,
        ),
        "f1": ratio(2 * hits, 2 * hits + false_alarms + misses),
        "accuracy": ratio(hits + true_negatives, labelled),
        "true_positives": hits,
        "false_positives": false_alarms,
        "false_negatives": misses,
        "true_negatives": true_negatives,
    }
