import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import log_loss, roc_auc_score

from scoring.train.algorithms.network import Network, sequence_slots
from scoring.train.encoding import Slot

SLOTS = [Slot("age"), *(Slot(f"{name}_{step}") for name in ("stays", "meals") for step in range(6))]


@pytest.fixture(scope="module")
def training():
    from scoring.train.algorithms import network_training

    return network_training


def examples(rows=1500):
    """The label depends on the sequence alone: on whether stays are rising."""
    matrix = np.random.default_rng(0).normal(size=(rows, len(SLOTS)))
    matrix[::7, 0] = np.nan
    return matrix, (matrix[:, 1] - matrix[:, 3] > 1).astype(float)


def fitted(seed=0, **settings):
    network = Network({"batch_size": 128, "max_epochs": 3} | settings, seed=seed, slots=SLOTS)
    network.fit(*examples())
    return network


def test_steps_run_from_the_oldest_and_absent_ones_are_zero():
    slots = [Slot("stays_0"), Slot("stays_2"), Slot("topic_1"), Slot("area_0", "north")]
    assert sequence_slots(slots, 3).tolist() == [[1], [-1], [0]]


def test_the_defaults_are_the_papers_architecture(training):
    inputs = {"static": np.zeros((1, 9)), "sequence": np.zeros((1, 6, 10))}
    model = training.build_network(inputs, Network.defaults, base_rate=0.2)
    weights = training.weights_of(model)
    shapes = [weights[f"dense_{layer}.kernel"].shape for layer in range(6)]
    assert shapes == [(6 * 4 + 4 + 9, 64), (64, 32), *[(32, 32)] * 4]
    assert weights["output.bias"] == pytest.approx(np.log(0.2 / 0.8))
    assert [layer.rate for layer in model.layers if hasattr(layer, "rate")] == [0.44] * 6
    penalty = 0.00178 * sum((weights[f"dense_{layer}.kernel"] ** 2).sum() for layer in range(6))
    assert float(sum(model.losses)) == pytest.approx(penalty, rel=1e-4)


def test_the_losses_match_their_definitions(training):
    labels, log_odds = np.float32([1, 0, 0, 0, 1]), np.float32([2, -1, 0.5, -3, -0.2])
    predicted = expit(log_odds)
    precision, recall = labels @ predicted / predicted.sum(), labels @ predicted / labels.sum()
    expected = {
        "weighted_f1": 1 - 2 * precision * recall / ((2 - 2 / 5.5) * precision + 2 / 5.5 * recall),
        "cross_entropy": log_loss(labels, predicted),
        "weighted_cross_entropy": log_loss(labels, predicted, sample_weight=np.where(labels, 3, 2)),
    }
    for name, value in expected.items():
        loss = training.loss_function(Network.defaults | {"loss": name}, base_rate=0.4)
        assert float(loss(labels, log_odds)) == pytest.approx(value, rel=1e-5)


@pytest.mark.parametrize("steps", [6, 0])
def test_numpy_scores_equal_tensorflows(training, steps):
    network = fitted(steps=steps)
    inputs = network.inputs(examples()[0])
    model = training.build_network(inputs, network.settings, base_rate=0.5)
    for layer in model.layers:
        for weight in layer.trainable_weights:
            weight.assign(network.arrays[f"{layer.name}.{weight.name}"])
    assert ("sequence" in inputs) == bool(steps)
    np.testing.assert_allclose(network.output(examples()[0]), model(inputs)[:, 0], atol=1e-5)


def test_it_learns_a_trend_and_keeps_its_best_epoch():
    settings = {"dense_layers": 1, "learning_rate": 0.03, "l2": 0, "loss": "cross_entropy"}
    network = fitted(**settings, max_epochs=300, patience=3)
    matrix, labels = (each[1200:] for each in examples())
    assert roc_auc_score(labels, network.output(matrix)) > 0.95
    losses = network.arrays["losses"][:, 1]
    assert losses.argmin() == len(losses) - 4
    assert log_loss(labels, expit(network.output(matrix))) == pytest.approx(losses.min(), rel=1e-3)


def test_training_is_seeded():
    first, again, other = (fitted(seed).output(examples()[0]) for seed in (0, 0, 1))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
