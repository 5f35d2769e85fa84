"""A balanced k-d tree of events, laid out in flat arrays for the compiled searches."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np


class Places(NamedTuple):
    xyz: np.ndarray
    moment: np.ndarray


class Tree(NamedTuple):
    """Node 1 is the root, and node n has the children 2n and 2n + 1.

    Events are stored in slots: leaf by leaf, and in time order within a leaf.
    """

    first_leaf: int
    box: np.ndarray  # by node: the lowest x, y and z of its events, then the highest
    start: np.ndarray  # by node: a leaf's first slot
    xyz: np.ndarray  # by axis, then slot
    moment: np.ndarray  # by slot
    leaf: np.ndarray  # by slot
    event: np.ndarray  # by slot: the event's position in the input
    timeline: np.ndarray  # the slots in time order


def build_tree(events: Places, *, leaf_size: int) -> Tree:
    size = len(events.moment)
    first_leaf = 1 << (max(size - 1, 0) // leaf_size).bit_length()
    box = np.zeros((2 * first_leaf, 6))
    event = np.arange(size)
    axes = np.ascontiguousarray(events.xyz.T)

    for depth in range(first_leaf.bit_length() if size else 0):
        edges = _edges(size, 1 << depth)
        for node, (start, end) in enumerate(pairwise(edges), start=1 << depth):
            members = event[start:end]
            coordinates = axes.take(members, axis=1)
            low, high = coordinates.min(axis=1), coordinates.max(axis=1)
            box[node, :3], box[node, 3:] = low, high
            if node < first_leaf:
                middle = (2 * (node - (1 << depth)) + 1) * size // (2 << depth) - start
                order = coordinates[(high - low).argmax()].argpartition(middle)
            else:
                order = events.moment[members].argsort()
            event[start:end] = members[order]

    edges = _edges(size, first_leaf)
    moment = events.moment[event]
    return Tree(
        first_leaf=first_leaf,
        box=box,
        start=np.concatenate([np.zeros(first_leaf, dtype=np.int64), edges[:-1]]),
        xyz=axes.take(event, axis=1),
        moment=moment,
        leaf=np.repeat(np.arange(first_leaf, 2 * first_leaf), np.diff(edges)),
        event=event,
        # Stable, so that each leaf's slots come up one after another.
        timeline=moment.argsort(kind="stable"),
    )


def _edges(size: int, parts: int) -> np.ndarray:
    return np.arange(parts + 1) * size // parts
