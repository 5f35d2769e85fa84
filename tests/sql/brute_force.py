"""Distances between every pair of places, sharing no code or formula with the product."""

import numpy as np

EARTH_RADIUS_M = 6_371_008.8


def distances_m(points, events):
    """Rows of (latitude, longitude) in, a matrix of points by events out."""
    north, east = np.radians(points).T[:, :, None]
    other_north, other_east = np.radians(events).T[:, None, :]
    sin, cos, turn = np.sin, np.cos, other_east - east
    across = np.hypot(
        cos(other_north) * sin(turn),
        cos(north) * sin(other_north) - sin(north) * cos(other_north) * cos(turn),
    )
    along = sin(north) * sin(other_north) + cos(north) * cos(other_north) * cos(turn)
    return np.round(EARTH_RADIUS_M * np.arctan2(across, along), 6)


def scatter(rng, centre, spread_m, size):
    """Places around a centre, from metres to the whole spread away, some of them repeated."""
    north, east = np.radians(centre)
    up = np.array([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])
    scale = spread_m / EARTH_RADIUS_M * 10 ** rng.uniform(-3, 0, (size, 1))
    x, y, z = (up + rng.normal(size=(size, 3)) * scale).T
    places = np.degrees(np.column_stack([np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x)]))
    places[:1] = centre
    return places[rng.integers(max(size, 1), size=size)]
