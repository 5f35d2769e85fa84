"""Build and train the network in TensorFlow. Importing this takes seconds."""

import os
from collections.abc import Callable
from typing import Any

import numpy as np

from scoring.arrays import Floats

os.environ["KERAS_BACKEND"] = "tensorflow"
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
# oneDNN may add floats in any order, so a seed would not fix the result.
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")

import keras
import tensorflow as tf

Examples = tuple[dict[str, Floats], Floats]
Loss = Callable[[Any, Any], Any]

LOSSES = ("weighted_f1", "weighted_cross_entropy", "cross_entropy")


def build_network(inputs: dict[str, Floats], settings: dict[str, Any], *, base_rate: float) -> Any:
    """A Keras model that gives log odds."""
    if settings["first_activation"] not in {"relu", "sigmoid"}:
        raise ValueError("first_activation must be relu or sigmoid.")
    layers = keras.layers
    entries = {name: keras.Input(values.shape[1:], name=name) for name, values in inputs.items()}
    values = entries["static"]
    if "sequence" in entries:
        lstm = layers.LSTM(
            settings["lstm_units"],
            return_sequences=True,
            return_state=True,
            unroll=True,
            name="lstm",
        )
        states, last, _ = lstm(entries["sequence"])
        values = layers.Concatenate()([layers.Flatten()(states), last, values])
    for layer in range(settings["dense_layers"]):
        units = settings["other_units" if layer else "first_units"]
        penalty = keras.regularizers.L2(settings["l2"])
        activation = "relu" if layer else settings["first_activation"]
        values = layers.Dense(units, activation, kernel_regularizer=penalty, name=f"dense_{layer}")(
            values
        )
        values = layers.Dropout(settings["dropout"])(values)
    # Starting at the base rate saves the first epochs from learning it.
    bias = keras.initializers.Constant(np.log(base_rate / (1 - base_rate)))
    return keras.Model(entries, layers.Dense(1, bias_initializer=bias, name="output")(values))


def loss_function(settings: dict[str, Any], *, base_rate: float) -> Loss:
    def weighted_f1(labels: Any, log_odds: Any) -> Any:
        # The paper's equation 2, with precision and recall multiplied out.
        predicted, share = tf.sigmoid(log_odds), 1 / (settings["recall_weight"] + 1)
        expected = (1 - share) * tf.reduce_sum(labels) + share * tf.reduce_sum(predicted)
        return 1 - tf.reduce_sum(labels * predicted) / (expected + 1e-7)

    def cross_entropy(labels: Any, log_odds: Any) -> Any:
        losses = tf.nn.sigmoid_cross_entropy_with_logits(labels, log_odds)
        if settings["loss"] == "weighted_cross_entropy":
            losses *= (labels / base_rate + (1 - labels) / (1 - base_rate)) / 2
        return tf.reduce_mean(losses)

    if settings["loss"] not in LOSSES:
        raise ValueError(f"loss must be one of {', '.join(LOSSES)}.")
    return weighted_f1 if settings["loss"] == "weighted_f1" else cross_entropy


def train_network(
    training: Examples, validation: Examples, settings: dict[str, Any], *, seed: int
) -> dict[str, Floats]:
    """The weights of the epoch with the least validation loss, and the losses of every epoch."""
    keras.backend.clear_session(free_memory=False)
    keras.utils.set_random_seed(seed)
    tf.config.experimental.enable_op_determinism()
    tf.get_logger().setLevel("ERROR")
    base_rate = float(training[1].mean())
    model = build_network(training[0], settings, base_rate=base_rate)
    run_epoch = _epoch_function(model, loss_function(settings, base_rate=base_rate), settings)
    tensors = tf.nest.map_structure(
        lambda each: tf.constant(each, tf.float32), (training, validation)
    )

    rows = len(training[1])
    size = min(settings["batch_size"], rows)
    random = np.random.default_rng(seed)
    losses: list[list[float]] = []
    best: dict[str, Floats] = {}
    best_epoch = 0
    for epoch in range(settings["max_epochs"]):
        # The last batch is filled up from the first, so that all have one shape.
        batches = np.resize(random.permutation(rows), (-(-rows // size), size))
        losses.append([float(loss) for loss in run_epoch(*tensors, tf.constant(batches))])
        if not best or losses[epoch][1] < losses[best_epoch][1]:
            best_epoch, best = epoch, weights_of(model)
        if epoch - best_epoch >= settings["patience"]:
            break
    if not best or not np.isfinite(losses[best_epoch]).all():
        raise ValueError("No epoch gave a finite loss. Check max_epochs and learning_rate.")
    return best | {"losses": np.array(losses)}


def weights_of(model: Any) -> dict[str, Floats]:
    return {
        f"{layer.name}.{each.name}": each.numpy().astype(float)
        for layer in model.layers
        for each in layer.trainable_weights
    }


def _epoch_function(model: Any, loss: Loss, settings: dict[str, Any]) -> Any:
    """One compiled call per epoch: on so small a model, Keras's own loop is mostly overhead."""
    optimizer = keras.optimizers.Adam(settings["learning_rate"])
    optimizer.build(model.trainable_variables)

    def penalised(inputs: Any, labels: Any, *, training: bool) -> Any:
        return loss(labels, model(inputs, training=training)[:, 0]) + sum(model.losses)

    def run_epoch(training: Any, validation: Any, batches: Any) -> tuple[Any, Any]:
        def step(number: Any, total: Any) -> tuple[Any, Any]:
            batch = tf.nest.map_structure(lambda each: tf.gather(each, batches[number]), training)
            with tf.GradientTape() as tape:
                value = penalised(*batch, training=True)
            optimizer.apply(tape.gradient(value, model.trainable_variables))
            return number + 1, total + value

        _, total = tf.while_loop(lambda number, _: number < batches.shape[0], step, (0, 0.0))
        return total / batches.shape[0], penalised(*validation, training=False)

    return tf.function(run_epoch, autograph=False)
