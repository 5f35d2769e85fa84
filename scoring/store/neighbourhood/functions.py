"""The SQL functions' bodies: Arrow lists in, the compiled searches, Arrow lists out."""

from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa

from scoring.store.neighbourhood import searches
from scoring.store.neighbourhood.sphere import metres, squared_chord, unit_vectors
from scoring.store.neighbourhood.tree import Places, build_tree


def for_each_row(function: Callable[..., pa.Array], columns: Sequence[pa.Array]) -> pa.Array:
    answers = [function(*row) for row in zip(*columns, strict=True)]
    lists = [pa.LargeListArray.from_arrays([0, len(answer)], answer) for answer in answers]
    if not lists:
        return pa.nulls(0)
    # Concatenating copies, and the usual call is one very large row.
    return lists[0] if len(lists) == 1 else pa.concat_arrays(lists)


def count_nearby(
    points: pa.ListScalar,
    events: pa.ListScalar,
    event_bits: pa.ListScalar,
    measures: pa.Scalar,
    radii_m: pa.ListScalar,
    windows: pa.ListScalar,
) -> pa.Array:
    """Counts by measure, radius and window, the last two ascending.

    Bit n of an event says that it counts towards measure n.
    """
    kind_bits, kinds = np.unique(event_bits.values.to_numpy(), return_inverse=True)
    measure_has_kind = (kind_bits >> np.arange(measures.as_py())[:, None] & 1).astype(bool)
    tree = build_tree(_places(events), leaf_size=512)
    counts = searches.count_nearby(
        *_in_time_order(points),
        tree,
        kinds[tree.event],
        measure_has_kind,
        squared_chord(np.array(radii_m.as_py())),
        np.array(windows.as_py()),
    )
    offsets = np.arange(len(counts) + 1) * counts[0].size
    return pa.LargeListArray.from_arrays(offsets, counts.ravel())


def distance_to_nearest(
    points: pa.ListScalar, events: pa.ListScalar, radius_m: pa.Scalar
) -> pa.Array:
    """Metres to the nearest earlier event, or null where none is within the radius."""
    tree = build_tree(_places(events), leaf_size=32)
    limit = squared_chord(np.array(radius_m.as_py())).item()
    nearest = searches.nearest(*_in_time_order(points), tree, limit)
    return pa.array(metres(nearest), mask=nearest > limit)


def latest_nearby(points: pa.ListScalar, events: pa.ListScalar, radius_m: pa.Scalar) -> pa.Array:
    """The moment of the latest earlier event within the radius, or null."""
    tree = build_tree(_places(events), leaf_size=128)
    limit = squared_chord(np.array(radius_m.as_py())).item()
    latest = searches.latest(*_in_time_order(points), tree, limit)
    return pa.array(latest, mask=latest == searches.NEVER)


def _places(places: pa.ListScalar) -> Places:
    latitudes, longitudes, moments = (field.to_numpy() for field in places.values.flatten())
    return Places(unit_vectors(latitudes, longitudes), moments.copy())


def _in_time_order(points: pa.ListScalar) -> tuple[Places, np.ndarray]:
    places = _places(points)
    # Neighbours in turn visit the same nodes, which are then still in the processor's cache.
    return places, np.lexsort((places.xyz[:, 2], places.moment))
