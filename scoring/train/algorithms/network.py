"""HIFIS-RNN-MLP: an LSTM over recent steps, joined with the static features into dense layers."""

import io
import re
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import ClassVar

import numpy as np

from scoring.arrays import Booleans, Floats, Integers
from scoring.train.algorithms.base import Estimator
from scoring.train.encoding import Slot

# So many rows stay in the processor's cache from layer to layer.
_BLOCK_ROWS = 1024


class Network(Estimator):
    """TensorFlow trains it. Its weights then score without it, which spares each night the import.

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
        standard, (static, sequence) = self.standardised(matrix).T, self._places
        return {"static": standard[:, static]} | (
            {"sequence": standard[:, sequence]} if sequence.size else {}
        )

    def standardised(self, matrix: Floats) -> Floats:
        """As [slot, row], with a last slot of zeros for the steps that never varied."""
        standard = np.zeros((matrix.shape[1] + 1, len(matrix)), np.float32)
        standard[:-1] = ((matrix - self.arrays["mean"]) * self.arrays["scale"]).T
        standard[np.isnan(standard)] = 0
        return standard

    def output(self, matrix: Floats) -> Floats:
        blocks = np.split(matrix, range(_BLOCK_ROWS, len(matrix), _BLOCK_ROWS))
        return np.concatenate([self.forward(self.standardised(each)) for each in blocks])

    def forward(self, standard: Floats) -> Floats:
        """The output for what `standardised` returns."""
        from scoring.train.algorithms.layers import affine, lstm, sigmoid

        static, sequence = self._places
        states = lstm(standard[sequence], *self._weights("lstm")) if sequence.size else []
        # The last state comes twice: as one of the steps, and as the LSTM's output.
        values = np.concatenate([*states, *states[-1:], standard[static]])
        for layer in range(self.settings["dense_layers"]):
            values = affine(values, *self._weights(f"dense_{layer}"))
            is_sigmoid = not layer and self.settings["first_activation"] == "sigmoid"
            values = sigmoid(values) if is_sigmoid else values * (values > 0)
        return np.asarray(affine(values, *self._weights("output"))[0], dtype=float)

    @property
    def losses(self) -> Floats:
        return self.arrays["losses"]

    def dump(self) -> bytes:
        np.savez(buffer := io.BytesIO(), allow_pickle=False, **self.arrays)
        return buffer.getvalue()

    def restore(self, stored: bytes) -> None:
        self.arrays = dict(np.load(io.BytesIO(stored), allow_pickle=False))

    @cached_property
    def _places(self) -> tuple[Integers, Integers]:
        sequence = sequence_slots(self.slots, self.settings["steps"])
        return np.setdiff1d(np.arange(len(self.slots)), sequence), sequence

    def _weights(self, layer: str) -> tuple[Floats, Floats]:
        names = [f"{layer}.kernel", f"{layer}.recurrent_kernel"]
        kernels = [self.arrays[name] for name in names if name in self.arrays]
        bias = self.arrays[f"{layer}.bias"]
        return np.concatenate(kernels, dtype=np.float32), bias.astype(np.float32)


def sequence_slots(slots: Sequence[Slot], steps: int) -> Integers:
    """Matrix columns by step, oldest first, and series. A step that never varied is -1."""
    columns = {slot.feature: index for index, slot in enumerate(slots) if slot.value is None}
    series = [match[1] for name in columns if (match := re.fullmatch(r"(.+)_0", name))]
    return np.array(
        [[columns.get(f"{name}_{step}", -1) for name in series] for step in reversed(range(steps))],
        dtype=int,
    )
