"""A scikit-learn forest as flat arrays, which give the same output several times faster."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numba import njit

from scoring.arrays import Floats

# This many rows go down a tree together, so that the processor need not wait for any one.
_BLOCK = 128


class FlatForest:
    def __init__(self, trees: Sequence[Any]) -> None:
        def joined(name: str) -> np.ndarray:
            return np.concatenate([getattr(tree, name) for tree in trees])

        sizes = [tree.node_count for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]])
        children = np.column_stack([joined("children_left"), joined("children_right")])
        # A leaf leads to itself, so every row can take as many steps as its tree is deep.
        own = np.arange(len(children))[:, None]
        children = np.where(children < 0, own, children + np.repeat(roots, sizes)[:, None])
        # Rows are read twice over: with gaps that go left, then with gaps that go right.
        self._width = trees[0].n_features
        columns = np.maximum(joined("feature"), 0) * 2 + (joined("missing_go_to_left") == 0)
        self._arrays = (
            roots.astype(np.uint32),
            np.array([tree.max_depth for tree in trees]),
            (columns * _BLOCK).astype(np.uint32),
            # Where a split only tells gaps from values, its threshold is infinite.
            np.minimum(joined("threshold"), np.finfo(float).max),
            children.ravel().astype(np.uint32),
            np.ascontiguousarray(joined("value")[:, 0, 1]),
        )

    def output(self, matrix: Floats) -> Floats:
        if matrix.shape[1] != self._width:
            raise ValueError(f"The forest takes {self._width} inputs, not {matrix.shape[1]}.")
        return np.asarray(_mean_leaf(np.ascontiguousarray(matrix, np.float32), *self._arrays))


@njit(cache=True, nogil=True)
def _mean_leaf(
    matrix: np.ndarray,
    roots: np.ndarray,
    depths: np.ndarray,
    columns: np.ndarray,
    thresholds: np.ndarray,
    children: np.ndarray,
    values: np.ndarray,
) -> np.ndarray:
    totals = np.zeros(len(matrix))
    cells = np.empty(2 * matrix.shape[1] * _BLOCK, np.float32)
    nodes = np.empty(_BLOCK, np.uint32)
    for start in range(0, len(matrix), _BLOCK):
        size = min(_BLOCK, len(matrix) - start)
        for column in range(matrix.shape[1]):
            for row in range(size):
                cell = matrix[start + row, column]
                cells[2 * column * _BLOCK + row] = -np.inf if np.isnan(cell) else cell
                cells[(2 * column + 1) * _BLOCK + row] = np.inf if np.isnan(cell) else cell
        for tree in range(len(roots)):
            nodes[:] = roots[tree]
            for _ in range(depths[tree]):
                for row in range(size):
                    # Unsigned indices spare numba its test for negative ones.
                    node = nodes[row]
                    is_right = cells[columns[node] + np.uint32(row)] > thresholds[node]
                    nodes[row] = children[node + node + np.uint32(is_right)]
            for row in range(size):
                totals[start + row] += values[nodes[row]]
    return totals / len(roots)
