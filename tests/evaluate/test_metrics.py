from itertools import permutations

import numpy as np
import polars as pl
import pytest
from sklearn import metrics as reference

from scoring.evaluate.metrics import measure
from scoring.evaluate.resampling import Resamples, estimate
from scoring.settings.tasks import Backtest
from scoring.store.task_data import LABEL, MANUAL

SETTINGS = Backtest(top_k=[2, 3, 100], top_percent=[50], manual_review="staff")


def random_rows(seed, count):
    random = np.random.default_rng(seed)
    scores = random.choice([0.1, 0.4, 0.5, 0.8], count)
    labels = np.append([0.0, 1.0], random.choice([0, 1, np.nan], count - 2))
    columns = {
        "output": scores,
        "score": scores,
        "flagged": scores > 0.3,
        LABEL: labels,
        MANUAL: ~np.isnan(labels),
    }
    return pl.DataFrame(columns).fill_nan(None)


def plain(rows):
    figures = measure(rows, np.ones((len(rows), 1), dtype=int), SETTINGS)
    return {name: values[0] for name, values in figures.items()}


@pytest.mark.parametrize("seed", range(10))
def test_figures_equal_scikit_learns_on_the_labelled_rows(seed):
    rows = random_rows(seed, 40)
    labels, scores, flagged = rows.drop_nulls(LABEL)[[LABEL, "score", "flagged"]]
    counts = reference.confusion_matrix(labels, flagged).ravel()
    expected = {
        "auc": reference.roc_auc_score(labels, scores),
        "average_precision": reference.average_precision_score(labels, scores),
        "log_loss": reference.log_loss(labels, scores),
        "brier": reference.brier_score_loss(labels, scores),
        "recall": reference.recall_score(labels, flagged),
        "precision": reference.precision_score(labels, flagged),
        "f1": reference.f1_score(labels, flagged),
        "accuracy": reference.accuracy_score(labels, flagged),
        "unlabelled_rows": 40 - len(labels),
        **dict(
            zip(
                ["true_negatives", "false_positives", "false_negatives", "true_positives"],
                counts,
                strict=True,
            )
        ),
    }
    found = plain(rows)
    assert {name: found[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(10))
def test_top_k_is_the_mean_over_every_order_of_the_ties(seed):
    rows = random_rows(seed, 6)
    scores, labels = rows["score"].to_numpy(), rows[LABEL].to_numpy()
    orders = [sorted(order, key=lambda row: -scores[row]) for order in permutations(range(6))]
    found = plain(rows)
    for top, k in {"2": 2, "3": 3, "100": 6, "50pct": 3, "manual": rows[MANUAL].sum()}.items():
        hits = np.mean([np.nansum(labels[order[:k]]) for order in orders])
        labelled = np.mean([np.isfinite(labels[order[:k]]).sum() for order in orders]) or np.nan
        expected = [
            hits / k,
            hits / np.nansum(labels),
            hits / labelled,
            hits / labelled / np.nanmean(labels),
        ]
        names = [f"{name}_top_{top}" for name in ("precision", "recall", "found_rate", "lift")]
        assert [found[name] for name in names] == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize("seed", range(5))
def test_a_resample_equals_repeating_its_rows(seed):
    rows = random_rows(seed, 30)
    weights = np.random.default_rng(seed).integers(0, 4, (30, 3))
    figures = measure(rows, weights, SETTINGS)
    for column in range(3):
        repeated = plain(rows[np.repeat(np.arange(30), weights[:, column])])
        assert {name: each[column] for name, each in figures.items()} == pytest.approx(
            repeated, nan_ok=True
        )


def test_repeating_each_persons_rows_does_not_narrow_the_interval():
    rows = random_rows(0, 200).with_columns(person=pl.int_range(200).cast(str))

    def interval(frame):
        weights = Resamples(frame["person"], seed=0).weights(frame["person"])
        found = estimate(measure(frame, weights, SETTINGS)["auc"])
        return found.low, found.high

    low, high = interval(rows)
    assert 0.1 < high - low < 0.3
    assert interval(pl.concat([rows] * 10)) == pytest.approx((low, high))
