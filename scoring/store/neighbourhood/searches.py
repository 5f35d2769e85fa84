"""The compiled loops.

Each takes the points in time order, and lets an event into the tree only once its moment has
passed. A node that lies wholly inside or outside a circle is settled from its summary, so only
the events near the circle's edge are measured. Distances are squared chords. A box is measured
with the same arithmetic as an event, so no answer depends on the shape of the tree.
"""

import numpy as np
from numba import njit

from scoring.store.neighbourhood.tree import Places, Tree

NEVER = np.iinfo(np.int64).min
# A search holds one waiting node per level of the tree.
_MAX_DEPTH = 64

Index = int | np.uint64


@njit(cache=True, nogil=True)
def count_nearby(
    points: Places,
    order: np.ndarray,
    tree: Tree,
    kinds: np.ndarray,
    measure_has_kind: np.ndarray,
    limits: np.ndarray,
    windows: np.ndarray,
) -> np.ndarray:
    """Earlier events within each limit and window, as [point, measure, limit, window].

    Events are tallied by ring (between two limits) and cell (their kind, and the age band
    between two windows). An event moves to the next band as it ages, and leaves after the last.
    """
    measures, kind_count = measure_has_kind.shape
    rings, bands = len(limits), len(windows)
    cells = bands * kind_count
    counts = np.zeros((len(order), measures, rings, bands), dtype=np.int32)

    cell_of = np.zeros(len(kinds), dtype=np.uint32)
    totals = np.zeros((len(tree.box), cells), dtype=np.int32)
    present = np.zeros(len(tree.box), dtype=np.int32)
    oldest = tree.start.copy()
    # How far along the timeline events have entered each band; the extra one is past them all.
    entered = np.zeros(bands + 1, dtype=np.int64)
    tally = np.zeros((rings + 1, cells), dtype=np.int32)
    flat_tally, xyz, box = tally.ravel(), tree.xyz, tree.box
    waiting = np.empty((_MAX_DEPTH, 3), dtype=np.int64)
    distances, places = np.empty(len(kinds)), np.empty(len(kinds), dtype=np.uint32)

    for point in order:
        for band in range(bands + 1):
            before = points.moment[point] - (windows[band - 1] if band else 0)
            while _has_passed(tree, entered[band], before):
                slot = tree.timeline[entered[band]]
                entered[band] += 1
                node, cell = tree.leaf[slot], band * kind_count + kinds[slot]
                cell_of[slot] = cell
                oldest[node] += band == bands
                while node:
                    if band > 0:
                        totals[node, cell - kind_count] -= 1
                        present[node] -= 1
                    if band < bands:
                        totals[node, cell] += 1
                        present[node] += 1
                    node >>= 1

        x, y, z = points.xyz[point, 0], points.xyz[point, 1], points.xyz[point, 2]
        tally[:] = 0
        waiting[0, 0], waiting[0, 1], waiting[0, 2] = 1, 0, rings
        top = 1
        while top:
            top -= 1
            node, inner, outer = waiting[top, 0], waiting[top, 1], waiting[top, 2]
            if not present[node]:
                continue
            near, far = _to_box(box, np.uint64(node), x, y, z)
            while inner < outer and near > limits[inner]:
                inner += 1
            while inner < outer and far <= limits[outer - 1]:
                outer -= 1
            if inner == rings:
                continue
            if inner == outer:
                for cell in range(np.uint64(cells)):
                    tally[np.uint64(inner), cell] += totals[np.uint64(node), cell]
            elif node < tree.first_leaf:
                for child in (2 * node, 2 * node + 1):
                    waiting[top, 0], waiting[top, 1], waiting[top, 2] = child, inner, outer
                    top += 1
            else:
                # Unsigned indexes and separate passes let the compiler use vector instructions.
                first, size = np.uint64(oldest[node]), np.uint64(present[node])
                for at in range(size):
                    distances[at] = _to_event(xyz, first + at, x, y, z)
                    places[at] = inner * cells + cell_of[first + at]
                for edge in range(inner, outer):
                    limit = limits[edge]
                    for at in range(size):
                        places[at] += cells if distances[at] > limit else 0
                for at in range(size):
                    flat_tally[places[at]] += 1

        _add_up(tally, measure_has_kind, counts[point])
    return counts


@njit(cache=True, nogil=True)
def nearest(points: Places, order: np.ndarray, tree: Tree, limit: float) -> np.ndarray:
    """The distance to the nearest earlier event, or one above the limit."""
    answers = np.empty(len(order))
    newest, end, waiting, entered = _before_any_event(tree)
    for point in order:
        entered = _let_in(tree, entered, points.moment[point], newest, end)
        x, y, z = points.xyz[point, 0], points.xyz[point, 1], points.xyz[point, 2]
        best = 2 * limit
        waiting[0], top = 1, 1
        while top:
            top -= 1
            node = waiting[top]
            if newest[node] == NEVER or _to_box(tree.box, node, x, y, z)[0] >= best:
                continue
            if node < tree.first_leaf:
                left = _to_box(tree.box, 2 * node, x, y, z)[0]
                right = _to_box(tree.box, 2 * node + 1, x, y, z)[0]
                closer = 2 * node + (right < left)
                waiting[top], waiting[top + 1] = closer ^ 1, closer
                top += 2
            else:
                for slot in range(tree.start[node], end[node]):
                    best = min(best, _to_event(tree.xyz, slot, x, y, z))
        answers[point] = best
    return answers


@njit(cache=True, nogil=True)
def latest(points: Places, order: np.ndarray, tree: Tree, limit: float) -> np.ndarray:
    """The moment of the latest earlier event within the limit, or NEVER."""
    answers = np.empty(len(order), dtype=np.int64)
    newest, end, waiting, entered = _before_any_event(tree)
    for point in order:
        entered = _let_in(tree, entered, points.moment[point], newest, end)
        x, y, z = points.xyz[point, 0], points.xyz[point, 1], points.xyz[point, 2]
        best = NEVER
        waiting[0], top = 1, 1
        while top:
            top -= 1
            node = waiting[top]
            if newest[node] <= best or _to_box(tree.box, node, x, y, z)[0] > limit:
                continue
            if node < tree.first_leaf:
                newer = 2 * node + (newest[2 * node + 1] > newest[2 * node])
                waiting[top], waiting[top + 1] = newer ^ 1, newer
                top += 2
            else:
                for slot in range(tree.start[node], end[node]):
                    if _to_event(tree.xyz, slot, x, y, z) <= limit:
                        best = max(best, tree.moment[slot])
        answers[point] = best
    return answers


@njit(cache=True)
def _add_up(tally: np.ndarray, measure_has_kind: np.ndarray, counts: np.ndarray) -> None:
    """Turn rings into circles, age bands into windows, and kinds into measures."""
    measures, rings, bands = counts.shape
    kind_count = measure_has_kind.shape[1]
    for measure in range(measures):
        for kind in range(kind_count):
            if measure_has_kind[measure, kind]:
                for band in range(bands):
                    in_circle = 0
                    for ring in range(rings):
                        in_circle += tally[ring, band * kind_count + kind]
                        counts[measure, ring, band] += in_circle
        for ring in range(rings):
            for band in range(1, bands):
                counts[measure, ring, band] += counts[measure, ring, band - 1]


@njit(cache=True)
def _before_any_event(tree: Tree) -> tuple[np.ndarray, np.ndarray, np.ndarray, int]:
    """Each node's newest moment and end slot, room for waiting nodes, and the events let in."""
    return np.full(len(tree.box), NEVER), tree.start.copy(), np.empty(_MAX_DEPTH, np.int64), 0


@njit(cache=True)
def _let_in(tree: Tree, entered: int, before: int, newest: np.ndarray, end: np.ndarray) -> int:
    """Enter the events before a moment: each node's newest moment, and each leaf's end slot."""
    while _has_passed(tree, entered, before):
        slot = tree.timeline[entered]
        entered += 1
        node = tree.leaf[slot]
        end[node] += 1
        while node:
            newest[node] = tree.moment[slot]
            node >>= 1
    return entered


@njit(cache=True)
def _has_passed(tree: Tree, position: int, before: int) -> bool:
    return position < len(tree.timeline) and tree.moment[tree.timeline[position]] < before


@njit(cache=True)
def _to_event(xyz: np.ndarray, slot: Index, x: float, y: float, z: float) -> float:
    return _squared_length(xyz[0, slot] - x, xyz[1, slot] - y, xyz[2, slot] - z)


@njit(cache=True)
def _to_box(box: np.ndarray, node: Index, x: float, y: float, z: float) -> tuple[float, float]:
    """The distances to a box's nearest and farthest points."""
    below = box[node, 0] - x, box[node, 1] - y, box[node, 2] - z
    above = x - box[node, 3], y - box[node, 4], z - box[node, 5]
    near = _squared_length(
        max(below[0], above[0], 0.0), max(below[1], above[1], 0.0), max(below[2], above[2], 0.0)
    )
    far = _squared_length(min(below[0], above[0]), min(below[1], above[1]), min(below[2], above[2]))
    return near, far


@njit(cache=True)
def _squared_length(x: float, y: float, z: float) -> float:
    return x * x + y * y + z * z
