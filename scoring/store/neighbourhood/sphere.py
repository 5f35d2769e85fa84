"""Great-circle distance as straight lines through a unit sphere, which has no pole or seam."""

import numpy as np

EARTH_RADIUS_M = 6_371_008.8
# Distances are rounded to micrometres, so that exactly R metres is within R in any arithmetic.
_DECIMALS = 6


def unit_vectors(latitudes: np.ndarray, longitudes: np.ndarray) -> np.ndarray:
    north, east = np.radians(latitudes), np.radians(longitudes)
    return np.column_stack(
        [np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)]
    )


def squared_chord(radius_m: np.ndarray) -> np.ndarray:
    """The largest squared chord whose distance rounds to at most the radius."""
    angle = (radius_m + 0.5 * 10**-_DECIMALS) / EARTH_RADIUS_M
    # No chord is longer than 2, so 5 takes in the whole sphere.
    return np.where(angle < np.pi, (2 * np.sin(angle / 2)) ** 2, 5.0)


def metres(squared_chords: np.ndarray) -> np.ndarray:
    half_chords = np.minimum(np.sqrt(squared_chords) / 2, 1)
    distances: np.ndarray = np.round(2 * EARTH_RADIUS_M * np.arcsin(half_chords), _DECIMALS)
    return distances
