from itertools import permutations
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest

from scoring.explain.reasons import strongest_reasons
from scoring.explain.shap_values import shap_explainer
from scoring.store.task_data import ENTITY
from scoring.train.features import Feature
from scoring.train.model import Rule
from tests.explain.models import fitted


def test_a_rules_weights_are_its_mean_contributions_over_all_orders():
    values = np.random.default_rng(0).integers(0, 9, (12, 3))
    rows = pl.DataFrame(values, schema=["a", "b", "c"])
    model = SimpleNamespace(
        predictor=Rule("greatest(a * b, 3 * c)", 0), sample=rows, feature_names=rows.columns
    )

    def mean_output(row, known):
        mixed = np.where(np.isin(range(3), known), row, values)
        return np.maximum(mixed[:, 0] * mixed[:, 1], 3 * mixed[:, 2]).mean()

    expected = np.zeros((12, 3))
    for index, row in enumerate(values):
        for order in permutations(range(3)):
            for place, column in enumerate(order):
                gain = mean_output(row, order[: place + 1]) - mean_output(row, order[:place])
                expected[index, column] += gain / 6
    assert shap_explainer(model).weights(rows) == pytest.approx(expected)


def test_a_forests_values_are_the_same_from_several_processes(monkeypatch):
    model = fitted("random_forest")
    alone = shap_explainer(model).weights(model.sample[:9])
    monkeypatch.setattr("scoring.explain.shap_values._NODE_VISITS_PER_PROCESS", 0)
    monkeypatch.setattr("scoring.explain.shap_values.CORES", 2)
    assert np.array_equal(shap_explainer(model).weights(model.sample[:9]), alone)


def test_reasons_carry_their_own_rows_values():
    rows = pl.DataFrame(
        {
            ENTITY: ["007", "8"],
            "rate": [0.123456, 2.0],
            "area": ["=A1", None],
            "needs": [["a", "b"], []],
        }
    )
    features = [Feature(name, "number", "", name.title()) for name in rows.columns[1:]]
    reasons, listed = strongest_reasons(
        features, rows, np.array([[0.1, -0.3, 0.2], [0.5, 0, 0]]), most=2
    )
    assert reasons.drop("wording").rows() == [
        ("007", 1, "area", "Area", "=A1", -0.3),
        ("007", 2, "needs", "Needs", "a, b", 0.2),
        ("8", 1, "rate", "Rate", "2", 0.5),
    ]
    assert listed == pytest.approx([-0.1, 0.5])
