import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from scoring.explain.lime_values import Lime
from scoring.explain.packages import PackageLime
from scoring.explain.pick import submodular_pick
from scoring.explain.reasons import explain_with_lime
from scoring.explain.variables import Bins, Mixer
from scoring.settings.tasks import Explain
from tests.explain.models import AREA, fitted, make_rows

ROWS = make_rows(3, seed=7)


@pytest.mark.parametrize("algorithm", ["xgboost", "logistic", "rule"])
def test_surrogates_agree_with_the_lime_package(algorithm):
    bins = Bins(Mixer(fitted(algorithm)))
    ours, theirs = (
        each(bins, samples=40_000).explain(ROWS, most=4) for each in (Lime, PackageLime)
    )
    size = np.abs(theirs.weights).max()
    assert ours.weights == pytest.approx(theirs.weights, abs=0.04 * size)
    assert ours.intercepts == pytest.approx(theirs.intercepts, abs=0.04 * size)
    assert ours.fits == pytest.approx(theirs.fits, abs=0.03)


def test_no_sample_has_two_values_of_one_category(monkeypatch):
    mixer, seen = Mixer(fitted("xgboost")), []
    monkeypatch.setattr(mixer, "output", lambda matrix: seen.append(matrix) or matrix[:, 0])
    Lime(Bins(mixer), samples=2000)
    [area] = [each for each in mixer.variables if each.feature.name == AREA]
    assert set(np.concatenate(seen)[:, area.columns].sum(axis=1)) == {0, 1}


def test_missing_is_a_bin_of_its_own_and_unseen_values_get_no_weight():
    model = fitted("xgboost")
    rows = ROWS.with_columns(pl.lit("Elsewhere").alias(AREA), age=pl.Series([None, 18, 200]))
    reasons = explain_with_lime(model, rows, model.output(rows), Explain(), most=10).reasons
    missing, young, old = reasons.filter(feature="age").rows(named=True)
    assert missing["wording"] == "Age: missing"
    assert young["wording"].startswith("Age: at most")
    assert old["wording"].startswith("Age: at least")
    assert missing["weight"] > 0 > max(young["weight"], old["weight"])
    assert AREA not in reasons["feature"]


@given(arrays(float, (12, 3), elements=st.sampled_from([0, 0, 1, -2, 0.3, 7])), st.randoms())
def test_each_pick_covers_the_most_importance(weights, random):
    conditions = np.array([random.sample(range(9), 3) for _ in weights])
    dense = np.zeros((len(weights), 9))
    np.put_along_axis(dense, conditions, weights, axis=1)
    importance = np.abs(dense).sum(axis=0) ** 0.5

    def covered(rows):
        return dense[rows].any(axis=0) @ importance

    picks = submodular_pick(conditions, weights, count=4)
    for step in range(len(picks)):
        best = max(covered([*picks[:step], row]) for row in range(len(dense)))
        assert covered(picks[: step + 1]) == pytest.approx(best)
    assert len(set(picks)) == 4 or covered(picks) == pytest.approx(importance.sum())
