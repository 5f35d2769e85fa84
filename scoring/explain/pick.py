"""Submodular pick: the few explanations that together show most of what a model uses."""

import numpy as np

from scoring.arrays import Floats, Integers


def submodular_pick(conditions: Integers, weights: Floats, *, count: int) -> list[int]:
    """The rows picked, in order. Each row lists its own distinct conditions, and their weights.

    A matrix of all rows by all conditions is never built, so memory is that of the arguments.
    """
    uncovered = np.sqrt(np.bincount(conditions.ravel(), np.abs(weights).ravel()))
    is_used = weights != 0
    picked: list[int] = []
    for _ in range(min(count, len(conditions))):
        gains = (uncovered[conditions] * is_used).sum(axis=1)
        best = int(gains.argmax())
        if picked and gains[best] == 0:
            break
        picked.append(best)
        uncovered[conditions[best, is_used[best]]] = 0
    return picked
