"""The SQL functions against brute force, anywhere on Earth."""

import subprocess
import sys

import duckdb
import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.store import neighbourhood
from tests.sql.brute_force import EARTH_RADIUS_M, distances_m, scatter

CENTRES = [(51.5, -0.1), (0, 0), (78.2, 15.6), (90, 0), (-89.99, 40), (-16.8, 180), (66, -179.99)]


@pytest.fixture(scope="module")
def ask():
    with duckdb.connect() as connection:
        neighbourhood.register(connection)

        def ask(function, points, events, arguments):
            for name, rows in {"points": points, "events": events}.items():
                frame = pl.DataFrame(rows, schema=["latitude", "longitude", "moment"], orient="row")
                connection.register(name, frame.with_row_index().to_arrow())
            places = "coalesce(list({'latitude': latitude, 'longitude': longitude, "
            places += "'moment': moment::bigint} order by index), [])"
            return connection.sql(
                f"select porchlight_{function}("
                f"(select {places} from points), (select {places} from events), {arguments})"
            ).fetchall()[0][0]

        yield ask


@pytest.mark.parametrize("centre", CENTRES)
@settings(max_examples=12)
@given(
    seed=st.integers(0, 2**32),
    size=st.sampled_from([4200, 513, 512, 1, 0]),
    spread_m=st.sampled_from([20_000, 500, 20_000_000]),
    radii=st.sets(st.sampled_from([1, 50, 333, 5000, 10_000, 900_000, 30_000_000]), min_size=1),
    windows=st.sets(st.integers(1, 70), min_size=1, max_size=4),
)
def test_searches_equal_brute_force(ask, centre, seed, size, spread_m, radii, windows):
    rng = np.random.default_rng(seed)
    radii, windows = sorted(radii), sorted(windows)
    places = scatter(rng, centre, spread_m, 60 + size)
    points, events = np.split(np.column_stack([places, rng.integers(-30, 30, len(places))]), [60])
    bits = rng.integers(8, size=size)
    distance = distances_m(points[:, :2], events[:, :2])
    age = points[:, 2:] - events[:, 2]

    counts = [
        ((bits >> measure & 1) * (distance <= radius) * (age >= 1) * (age <= days)).sum(axis=1)
        for measure in range(3)
        for radius in radii
        for days in windows
    ]
    arguments = f"{bits.tolist()}, 3, {radii}, {windows}"
    assert ask("count_nearby", points, events, arguments) == np.transpose(counts).tolist()

    near = (distance <= radii[-1]) & (age >= 1)
    nearest = [
        row[keep].min() if keep.any() else None for row, keep in zip(distance, near, strict=True)
    ]
    assert ask("distance_to_nearest", points, events, radii[-1]) == pytest.approx(nearest, abs=1e-4)
    latest = [events[keep, 2].max() if keep.any() else None for keep in near]
    assert ask("latest_nearby", points, events, radii[-1]) == latest


@pytest.mark.parametrize("latitude", [0, 40.7, 51.5, 89])
def test_exactly_the_radius_is_within_it(ask, latitude):
    events = [(latitude + np.degrees(m / EARTH_RADIUS_M), 7.0, 0.0) for m in (50, -50, 50.0001)]
    assert ask("count_nearby", [(latitude, 7.0, 1.0)], events, "[1, 1, 1], 1, [50], [1]") == [[2]]


def test_registering_does_not_import_numba():
    script = (
        "import sys, duckdb; from scoring.store import neighbourhood; "
        "neighbourhood.register(duckdb.connect()); print('numba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
