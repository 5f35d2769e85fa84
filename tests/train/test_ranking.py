import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from scoring.settings.tasks import Flag
from scoring.train.ranking import flag, precision_cutoff, rank, recall_cutoff


@given(st.lists(st.tuples(st.integers(0, 3), st.booleans()), min_size=1, max_size=30))
def test_ranks_count_the_eligible_rows_ahead(rows):
    output, eligible = map(np.array, zip(*rows, strict=True))
    expected = [
        is_in and 1 + sum(ok and (-other, j) < (-own, i) for j, (other, ok) in enumerate(rows))
        for i, (own, is_in) in enumerate(rows)
    ]
    assert rank(output.astype(float), eligible).tolist() == expected


@pytest.mark.parametrize(
    ("rule", "count"),
    [
        (Flag(capacity=3), 3),
        (Flag(capacity=500), 100),
        (Flag(share=0.07), 7),
        (Flag(share=0.001), 1),
        (Flag(recall=0.9), 50),
    ],
)
def test_flags_go_only_to_eligible_rows(rule, count):
    scores, eligible = np.arange(200) / 200, np.arange(200) % 2 == 0
    flagged = flag(rule, rank(scores, eligible), scores, cutoff=0.5)
    assert np.flatnonzero(flagged).tolist() == list(range(200 - 2 * count, 200, 2))


def test_recall_cutoff_is_the_highest_that_reaches_the_target():
    scores, labels = np.array([0.9, 0.8, 0.7, 0.6, 0.5]), np.array([1, 0, 1, 1, 1])
    assert [recall_cutoff(scores, labels, each) for each in (0.25, 0.5, 0.51, 1)] == [
        0.9,
        0.7,
        0.6,
        0.5,
    ]


def test_precision_cutoff_is_the_lowest_whose_wilson_bound_holds():
    random = np.random.default_rng(0)
    scores = random.random(400).round(2)
    labels = (random.random(400) < scores).astype(int)

    def holds(cutoff):
        top = labels[scores >= cutoff]
        test = binomtest(int(top.sum()), len(top), alternative="greater")
        return len(top) >= 20 and test.proportion_ci(method="wilson").low >= 0.7

    assert precision_cutoff(scores, labels, 0.7) == min(filter(holds, scores))


def test_a_few_lucky_rows_are_never_confident():
    assert precision_cutoff(np.linspace(0, 1, 19), np.ones(19), 0.5) == np.inf
