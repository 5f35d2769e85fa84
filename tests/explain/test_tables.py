from dataclasses import replace

import numpy as np
import pytest
import shap
from polars.testing import assert_frame_equal

from scoring.explain.decision import Cutoff
from scoring.explain.shap_values import shap_explainer
from scoring.explain.tables import explanation_tables
from scoring.settings.tasks import Explain, Task
from scoring.store.results import EXPLANATIONS
from scoring.store.task_data import ENTITY
from scoring.train.algorithms import Network
from scoring.train.model import Learned
from tests.explain.models import fitted, make_rows

TASK = Task(features="f", labels="l", keys={"entity": "id"}, baseline="1")
ROWS = make_rows(60, seed=3)


def model_of(algorithm):
    """The network's weights are random, which spares the tests TensorFlow."""
    if algorithm != "network":
        return fitted(algorithm)
    model, rng = fitted("logistic"), np.random.default_rng(0)
    encoder = model.predictor.encoder
    network, width = Network({"dense_layers": 1}, seed=0, slots=encoder.slots), len(encoder.slots)
    shapes = {"dense_0.kernel": (width, 8), "dense_0.bias": 8, "output.kernel": (8, 1)}
    network.arrays = {name: rng.normal(size=shape) for name, shape in shapes.items()}
    matrix = encoder.encode(model.sample)
    network.arrays |= {"mean": np.nanmean(matrix, 0), "scale": 1 / np.nanstd(matrix, 0)}
    network.arrays["output.bias"] = np.zeros(1)
    return replace(model, predictor=Learned(encoder, network))


def explained(model, rows, task=TASK):
    cutoff = Cutoff(float(np.median(model.output(model.sample))))
    flagged = model.output(rows) >= cutoff.output
    return explanation_tables(task, model, rows, flagged=flagged, cutoff=cutoff)


@pytest.mark.parametrize("algorithm", ["xgboost", "logistic", "vote", "network", "rule"])
def test_a_row_is_explained_alike_in_any_batch(algorithm, monkeypatch):
    model = model_of(algorithm)
    whole = explained(model, ROWS)
    monkeypatch.setattr("scoring.explain.reasons._BATCH_ROWS", 4)
    last_flagged = ROWS.filter(ROWS[ENTITY] == whole["scored.anchors"]["entity_id"][-1])
    for rows in (last_flagged, ROWS[::-1][::6]):
        part = explained(model, rows)
        for name in EXPLANATIONS:
            same = whole[name].filter(whole[name]["entity_id"].is_in(rows[ENTITY].to_list()))
            assert len(same)
            assert_frame_equal(part[name], same, check_row_order=False, check_exact=True)


def test_the_networks_sampled_values_are_near_the_exact_ones_of_shap():
    model = model_of("network")
    rows = ROWS[:5]
    both = model.sample[:20].vstack(rows.drop(ENTITY))

    def output(places):
        names = model.feature_names
        columns = (
            both[name].gather(at.astype(int)) for name, at in zip(names, places.T, strict=True)
        )
        return model.output(both.select(columns))

    places = np.tile(np.arange(25.0)[:, None], len(model.features))
    exact = shap.KernelExplainer(output, places[:20]).shap_values(places[20:], silent=True)
    ours = shap_explainer(model).weights(rows)
    assert ours.sum(axis=1) == pytest.approx(exact.sum(axis=1))
    assert np.linalg.norm(ours - exact) < 0.1 * np.linalg.norm(exact)


def test_both_methods_add_up_and_are_worded():
    tables = explained(fitted("xgboost"), ROWS, TASK.model_copy(update={"reasons": 3}))
    reasons = tables["scored.explanations"]
    sums = reasons.group_by("entity_id", "method").agg("weight")
    fits = tables["scored.explanation_fits"].join(sums, on=["entity_id", "method"])
    total = fits["base_value"] + fits["weight"].list.sum() + fits["remainder"]
    assert len(fits) == 2 * len(ROWS)
    assert total.to_numpy() == pytest.approx(fits["output"].to_numpy())
    for value, wording in reasons.filter(method="shap", feature="nights")[
        "value", "wording"
    ].rows():
        assert wording == f"stayed {value} of the last 30 nights"
    picked = tables["scored.global_explanations"].filter(method="lime")
    assert set(picked["wording"]) == set(reasons.filter(method="lime")["wording"])


def test_methods_can_be_switched_off():
    task = TASK.model_copy(update={"explain": Explain(lime="none", anchors="none")})
    tables = explained(fitted("xgboost"), ROWS, task)
    assert set(tables["scored.explanations"]["method"]) == {"shap"}
    assert tables["scored.anchors"].is_empty()
