"""Sampled SHAP values of a network, for many rows at once.

`shap` walks through the features in a random order and back, switching each from a training
row's value to the explained row's. Here a whole batch takes the same walk, as one function with
an output per row. The order depends only on the seed, so a row's values ignore its batch.
"""

import numpy as np
import shap

from scoring.arrays import Booleans, Floats, Integers
from scoring.train.algorithms import Network


def sampled_weights(network: Network, matrix: Floats, background: Floats) -> Floats:
    """As [row, slot]. A feature's slots are switched together, and its first takes the weight."""
    names = [slot.feature for slot in network.slots]
    _, firsts, owners = np.unique(names, return_index=True, return_inverse=True)
    weights = np.zeros(matrix.shape)
    for index, start in enumerate(background):
        walk = _Walk(network, matrix, start, owners)
        # Each training row gets an order of its own, so that the orders' errors cancel.
        explainer = shap.PermutationExplainer(walk, _as_switches, seed=network.seed + index)
        steps = 2 * len(firsts) + 1
        found = explainer(np.ones((1, len(firsts))), max_evals=steps, batch_size=steps, silent=True)
        weights[:, firsts] += found.values.reshape(len(firsts), -1).T
    return weights / len(background)


def _as_switches(mask: Booleans, _: Floats) -> Booleans:
    return mask[None].copy()


class _Walk:
    """Most rows share most values with the training row. Only those that change are scored."""

    def __init__(self, network: Network, matrix: Floats, start: Floats, owners: Integers) -> None:
        self._network, self._owners = network, owners
        self._own, self._start = matrix, start[None]
        self._differs = ((matrix != start) & ~(np.isnan(matrix) & np.isnan(start))).T

    def __call__(self, switches: Booleans) -> Floats:
        """Every row's output at each step, as [step, row]."""
        rows = np.repeat(self._start, len(self._own), axis=0)
        outputs = np.empty((len(switches), len(rows)))
        output = np.repeat(self._network.output(self._start), len(rows))
        was_on = np.zeros(len(self._owners), dtype=bool)
        for step, is_on in enumerate(switches.astype(bool)[:, self._owners]):
            slots = np.flatnonzero(is_on != was_on)
            rows[:, slots] = np.where(is_on[slots], self._own[:, slots], self._start[:, slots])
            if (changed := self._differs[slots].any(axis=0)).any():
                output[changed] = self._network.output(rows[changed])
            outputs[step], was_on = output, is_on
        return outputs
