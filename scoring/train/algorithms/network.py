"""HIFIS-RNN-MLP: an LSTM over recent steps, joined with the static features into dense layers."""

import io
import re
from collections.abc import Collection, Sequence
from typing import ClassVar

import numpy as np
from scipy.special import expit

from scoring.arrays import Booleans, Floats, Integers
from scoring.train.algorithms.base import Estimator
from scoring.train.encoding import Slot


class Network(Estimator):
    """TensorFlow trains it. Its weights then score in NumPy, which spares each night the import.

    Inputs named NAME_0 (the newest) to NAME_5 form the sequence. Without any, it is a plain MLP.
    """

    units = "log_odds"
    libraries = ()
    # Table 1 and section 2.2 of the chronic homelessness paper.
    defaults: ClassVar = {
        "steps": 6,
        "lstm_units": 4,
        "dense_layers": 6,
        "first_units": 64,
        "first_activation": "relu",
        "other_units": 32,
        "dropout": 0.44,
        "l2": 0.00178,
        "learning_rate": 0.001,
        "batch_size": 1024,
        "max_epochs": 300,
        "patience": 15,
        "loss": "weighted_f1",
        "recall_weight": 4.5,
    }
    arrays: dict[str, Floats]

    @classmethod
    def setting_names(cls) -> Collection[str]:
        return cls.defaults

    def fit(self, matrix: Floats, labels: Floats, held_out: Booleans | None = None) -> None:
        """Stops early on the held-out rows, by default the last fifth, and learns from the rest."""
        from scoring.train.algorithms.network_training import train_network

        if held_out is None:
            held_out = np.arange(len(labels)) >= 0.8 * len(labels)
        present = np.ma.masked_invalid(matrix[~held_out])
        spread = present.std(axis=0, dtype=float).filled(0)
        self.arrays = {
            "mean": present.mean(axis=0, dtype=float).filled(0),
            # An input that never varied has taught nothing, so it is kept at zero.
            "scale": np.divide(1, spread, out=np.zeros_like(spread), where=spread > 0),
        }
        training, validation = (
            (self.inputs(matrix[part]), labels[part]) for part in (~held_out, held_out)
        )
        self.arrays |= train_network(training, validation, self.settings, seed=self.seed)

    def inputs(self, matrix: Floats) -> dict[str, Floats]:
        """Standardised static features, and the sequence from its oldest step. Gaps are zero."""
        standard = np.zeros((len(matrix), matrix.shape[1] + 1))
        standard[:, :-1] = np.nan_to_num((matrix - self.arrays["mean"]) * self.arrays["scale"])
        sequence = sequence_slots(self.slots, self.settings["steps"])
        static = np.setdiff1d(np.arange(len(self.slots)), sequence)
        return {"static": standard[:, static]} | (
            {"sequence": standard[:, sequence]} if sequence.size else {}
        )

    def output(self, matrix: Floats) -> Floats:
        inputs = self.inputs(matrix)
        states = self._lstm(inputs["sequence"]) if "sequence" in inputs else []
        # The last state comes twice: as one of the steps, and as the LSTM's output.
        values = np.hstack([*states, *states[-1:], inputs["static"]])
        for layer in range(self.settings["dense_layers"]):
            values = self._affine(f"dense_{layer}", values)
            is_sigmoid = not layer and self.settings["first_activation"] == "sigmoid"
            values = expit(values) if is_sigmoid else np.maximum(values, 0)
        # A matrix product's last digits depend on the batch, and must not reorder tied rows.
        return self._affine("output", values)[:, 0].astype(np.float32).astype(float)

    @property
    def losses(self) -> Floats:
        return self.arrays["losses"]

    def dump(self) -> bytes:
        np.savez(buffer := io.BytesIO(), allow_pickle=False, **self.arrays)
        return buffer.getvalue()

    def restore(self, stored: bytes) -> None:
        self.arrays = dict(np.load(io.BytesIO(stored), allow_pickle=False))

    def _affine(self, layer: str, values: Floats) -> Floats:
        return values @ self.arrays[f"{layer}.kernel"] + self.arrays[f"{layer}.bias"]

    def _lstm(self, sequence: Floats) -> list[Floats]:
        state = memory = np.zeros((len(sequence), self.settings["lstm_units"]))
        states = []
        for step in sequence.swapaxes(0, 1):
            gates = self._affine("lstm", step) + state @ self.arrays["lstm.recurrent_kernel"]
            admit, keep, fresh, emit = np.split(gates, 4, axis=1)
            memory = expit(keep) * memory + expit(admit) * np.tanh(fresh)
            state = expit(emit) * np.tanh(memory)
            states.append(state)
        return states


def sequence_slots(slots: Sequence[Slot], steps: int) -> Integers:
    """Matrix columns by step, oldest first, and series. A step that never varied is -1."""
    columns = {slot.feature: index for index, slot in enumerate(slots) if slot.value is None}
    series = [match[1] for name in columns if (match := re.fullmatch(r"(.+)_0", name))]
    return np.array(
        [[columns.get(f"{name}_{step}", -1) for name in series] for step in reversed(range(steps))],
        dtype=int,
    )
