"""Sampled SHAP values of a network, for many rows at once.

`shap` walks through the features in a random order and back, switching each from a training
row's value to the explained row's. Here a whole batch takes the same walk, as one function with
an output per row. The order depends only on the seed, so a row's values ignore its batch.
"""

from functools import partial
from typing import Any
from unittest.mock import patch

import numpy as np
import shap
from numba import njit

from scoring.arrays import Booleans, Floats, Integers
from scoring.explain.cores import in_threads
from scoring.train.algorithms import Network

_ROWS_PER_CALL = 1024
_ROWS_PER_WALK = 250


def sampled_weights(network: Network, matrix: Floats, background: Floats) -> Floats:
    """As [row, slot]. A feature's slots are switched together, and its first takes the weight."""
    names = [slot.feature for slot in network.slots]
    _, firsts, owners = np.unique(names, return_index=True, return_inverse=True)
    parts = np.array_split(matrix, -(-len(matrix) // _ROWS_PER_WALK))
    standard = list(map(network.standardised, parts))

    def outputs(start: Floats, switches: Booleans) -> Floats:
        walk = partial(_walk, network, start, switches.astype(bool)[:, owners])
        return np.hstack(list(in_threads(walk, standard)))

    weights, steps = np.zeros(matrix.shape), 2 * len(firsts) + 1
    # Each process would spend seconds compiling shap's mean over a background of one row.
    with patch("shap.utils._masked_model._build_fixed_output", _mean_of_one, create=True):
        for index, start in enumerate(network.standardised(background).T):
            # Each training row gets an order of its own, so that the orders' errors cancel.
            explainer = shap.PermutationExplainer(
                partial(outputs, start), _as_switches, seed=network.seed + index
            )
            all_on = np.ones((1, len(firsts)))
            found = explainer(all_on, max_evals=steps, batch_size=steps, silent=True)
            weights[:, firsts] += found.values.reshape(len(firsts), -1).T
    return weights / len(background)


def _as_switches(mask: Booleans, _: Floats) -> Booleans:
    return mask[None].copy()


def _mean_of_one(means: Floats, _: Floats, outputs: Floats, *__: Any) -> None:
    means[:] = outputs


def _walk(network: Network, start: Floats, is_on: Booleans, own: Floats) -> Floats:
    """Every row's output at each step, as [step, row]. `is_on` is [step, slot].

    Most rows share most values with the training row. Only those that a step changes are scored.
    """
    is_on = np.pad(is_on, ((0, 0), (0, 1)))
    is_switched = np.diff(is_on, axis=0, prepend=False)
    differs = own != start[:, None]
    is_scored = np.array([differs[slots].any(axis=0) for slots in is_switched])
    is_scored[0] = True
    steps, rows = is_scored.nonzero()
    outputs, by_slot = np.empty(is_scored.shape), np.ascontiguousarray(is_on.T)
    for first in range(0, len(rows), _ROWS_PER_CALL):
        step, row = (each[first : first + _ROWS_PER_CALL] for each in (steps, rows))
        outputs[step, row] = network.forward(_mixed(own, start, by_slot, step, row))
    last_scored = np.maximum.accumulate(is_scored * np.arange(len(is_on))[:, None])
    return np.take_along_axis(outputs, last_scored, axis=0)


@njit(cache=True, nogil=True)
def _mixed(
    own: np.ndarray, start: np.ndarray, is_on: np.ndarray, steps: Integers, rows: Integers
) -> np.ndarray:
    mixed = np.empty((len(own), len(rows)), np.float32)
    for slot in range(len(own)):
        for at in range(len(rows)):
            mixed[slot, at] = own[slot, rows[at]] if is_on[slot, steps[at]] else start[slot]
    return mixed
