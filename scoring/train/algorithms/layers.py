"""A network's layers, on 32-bit values held as [unit, row]."""

import numpy as np
from numba import njit

from scoring.arrays import Floats


def sigmoid(values: Floats) -> Floats:
    """NumPy's `exp` is several times faster than its `tanh`, or SciPy's sigmoid."""
    return np.asarray(1 / (1 + np.exp(np.minimum(-values, 80))))


def lstm(sequence: Floats, kernel: Floats, bias: Floats) -> list[Floats]:
    """The state after each step. `kernel` has the inputs' weights, then the state's."""
    state = memory = np.zeros((len(bias) // 4, sequence.shape[-1]), np.float32)
    states = []
    for step in sequence:
        gates = affine(np.concatenate([step, state]), kernel, bias).reshape(4, *state.shape)
        # tanh(x) is 2 sigmoid(2x) - 1.
        gates[2] *= 2
        admit, keep, fresh, emit = sigmoid(gates)
        memory = keep * memory + admit * (2 * fresh - 1)
        state = emit * (2 * sigmoid(2 * memory) - 1)
        states.append(state)
    return states


@njit(cache=True, nogil=True)
def affine(values: np.ndarray, kernel: np.ndarray, bias: np.ndarray) -> np.ndarray:
    """Unlike a library's matrix product, its last digits do not depend on the batch."""
    sums = np.empty((len(bias), values.shape[1]), np.float32)
    fours = len(values) // 4 * 4
    for unit in range(len(bias)):
        total = sums[unit]
        total[:] = bias[unit]
        # Four inputs at a time keep the processor adding rather than storing.
        for at in range(0, fours, 4):
            a, b, c, d = values[at], values[at + 1], values[at + 2], values[at + 3]
            p, q = kernel[at, unit], kernel[at + 1, unit]
            r, s = kernel[at + 2, unit], kernel[at + 3, unit]
            for row in range(len(total)):
                total[row] += (p * a[row] + q * b[row]) + (r * c[row] + s * d[row])
        for at in range(fours, len(values)):
            a, p = values[at], kernel[at, unit]
            for row in range(len(total)):
                total[row] += p * a[row]
    return sums
