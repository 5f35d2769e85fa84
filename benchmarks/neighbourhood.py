"""Time the neighbourhood counts against a SQL tile join and a NumPy scan, on synthetic alerts.

    python benchmarks/neighbourhood.py [--alerts N] [--sample N]

Porchlight's figure is dbt's compiled model, writing every row to a table. The peers count a
sample, must agree with it, and are scaled up.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import synthetic
from measuring import record

from scoring.store import neighbourhood
from scoring.store.init import init_workspace
from scoring.store.neighbourhood.sphere import EARTH_RADIUS_M, squared_chord, unit_vectors
from scoring.store.warehouse import open_warehouse

RADII = np.array([50, 100, 250, 500, 1000, 5000, 10000])
WINDOWS = np.array([7, 28, 60, 360])
# An event's kind is 4 * its step (alert, referral without a find, find) + its channel.
EVENTS = """
    select latitude, longitude, happened_on - date '1970-01-01' as day,
        4 * (is_referral::int + is_found::int)
        + list_position(['phone', 'web', 'app', 'other'], channel) - 1 as kind
    from staging.stg_alert_events
"""


def prepare(root: Path, alerts: pl.DataFrame) -> str:
    """Fill a workspace, build its staging views, and return the model's SQL."""
    init_workspace(root, timezone="UTC")
    with open_warehouse(root / "warehouse" / "porchlight.duckdb") as warehouse:
        warehouse.insert("raw.alerts", alerts)
        warehouse.execute(
            "insert into raw.loads by name select 1 as load_id, 'alerts' as source, "
            "min(opened_at) as from_on, max(opened_at) as through_on from raw.alerts"
        )
    dbt = Path(sys.executable).with_name("dbt")
    for command, models in [("run", "+stg_alert_events"), ("compile", "alert_aggregates")]:
        subprocess.run([dbt, command, "-s", models], cwd=root, check=True, capture_output=True)
    return next((root / "target" / "compiled").rglob("alert_aggregates.sql")).read_text()


def numpy_scan(connection: duckdb.DuckDBPyConnection) -> tuple[np.ndarray, float]:
    """Measure every event of the longest window. Only the loop is timed."""
    events = connection.sql(f"{EVENTS} order by day").fetchnumpy()
    points = connection.sql("from sampled order by point").fetchnumpy()
    x, y, z = unit_vectors(events["latitude"], events["longitude"]).T.copy()
    places = unit_vectors(points["latitude"], points["longitude"])
    limits, tallies = squared_chord(RADII), []
    started = time.process_time()
    for place, day in zip(places, points["day"], strict=True):
        span = slice(*events["day"].searchsorted([day - WINDOWS[-1], day]))
        chords = (x[span] - place[0]) ** 2 + (y[span] - place[1]) ** 2 + (z[span] - place[2]) ** 2
        near = np.flatnonzero(chords <= limits[-1])
        ring = limits.searchsorted(chords[near])
        band = WINDOWS.searchsorted(day - events["day"][span][near])
        cell = (events["kind"][span][near] * len(RADII) + ring) * len(WINDOWS) + band
        tallies.append(np.bincount(cell, minlength=12 * len(RADII) * len(WINDOWS)))
    return np.array(tallies), time.process_time() - started


def tile_join(connection: duckdb.DuckDBPyConnection) -> tuple[np.ndarray, float]:
    """Join each point to the nine 10 km tiles around it. Tiling the events is not timed."""
    # 0.09 by 0.17 degrees is at least 10 km each way, as far north as these alerts go.
    tile = "floor(latitude / 0.09)::int as tile_y, floor(longitude / 0.17)::int as tile_x"
    connection.execute(f"create temp table tiled as select *, {tile} from ({EVENTS})")
    ring = " + ".join(f"(metres > {radius})::int" for radius in RADII)
    band = " + ".join(f"(age > {days})::int" for days in WINDOWS)
    started = time.process_time()
    cells = connection.sql(f"""
        with around as (
            select * replace (tile_y + up as tile_y, tile_x + across as tile_x)
            from (select *, {tile} from sampled), range(-1, 2) u(up), range(-1, 2) a(across)
        ),
        pairs as (
            select point, kind, p.day - e.day as age, 2 * {EARTH_RADIUS_M} * asin(sqrt(
                sin(radians(p.latitude - e.latitude) / 2) ** 2
                + cos(radians(p.latitude)) * cos(radians(e.latitude))
                * sin(radians(p.longitude - e.longitude) / 2) ** 2)) as metres
            from around p join tiled e using (tile_y, tile_x)
            where e.day between p.day - {WINDOWS[-1]} and p.day - 1
        )
        select point, (kind * {len(RADII)} + {ring}) * {len(WINDOWS)} + {band} as cell, count(*) n
        from pairs where metres <= {RADII[-1]} group by all
    """).fetchnumpy()
    seconds = time.process_time() - started
    tallies = np.zeros((len(connection.table("sampled")), 12 * len(RADII) * len(WINDOWS)), int)
    tallies[cells["point"], cells["cell"]] = cells["n"]
    return tallies, seconds


def as_columns(tallies: np.ndarray) -> np.ndarray:
    """Tallies by kind, ring and band as the model's columns."""
    counts = tallies.reshape(-1, 3, 4, len(RADII), len(WINDOWS)).cumsum(3).cumsum(4)
    counts[:, 1] += counts[:, 2]
    by_channel = np.concatenate([counts.sum(2, keepdims=True), counts[:, :, :3]], axis=2)
    return by_channel.reshape(len(tallies), -1)


def time_counts(alerts: pl.DataFrame, sample: int = 0) -> dict[str, float]:
    """CPU seconds for all rows: ours, and with a sample the peers' too."""
    with tempfile.TemporaryDirectory() as folder:
        model = prepare(Path(folder), alerts)
        with duckdb.connect(Path(folder) / "warehouse" / "porchlight.duckdb") as connection:
            connection.execute("set enable_progress_bar = false")
            neighbourhood.register(connection)
            # Load or compile the kernel before the clock starts.
            place = "[{'latitude': 0, 'longitude': 0, 'moment': 0}]"
            connection.sql(
                f"select porchlight_count_nearby({place}, {place}, [1], 1, [1], [1])"
            ).fetchall()
            started = time.process_time()
            connection.execute(f"create table counts as {model}")
            connection.complete()
            seconds = {"Porchlight": time.process_time() - started}
            return seconds | (time_peers(connection, sample, len(alerts)) if sample else {})


def time_peers(connection: duckdb.DuckDBPyConnection, sample: int, size: int) -> dict[str, float]:
    connection.execute(f"""
        create temp table sampled as
        select row_number() over (order by md5(alert_id)) - 1 as point, alert_id,
            latitude, longitude, opened_on - date '1970-01-01' as day
        from staging.stg_alerts qualify point < {sample}
    """)
    built = connection.sql(
        "select counts.* exclude (alert_id) from counts join sampled using (alert_id) "
        "order by point"
    ).pl()
    scaled = {}
    for name, peer in {"NumPy scan": numpy_scan, "SQL tile join": tile_join}.items():
        tallies, seconds = peer(connection)
        np.testing.assert_array_equal(as_columns(tallies), built.to_numpy())
        scaled[f"{name}, scaled up"] = seconds * size / len(built)
    return scaled


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--alerts", type=int, default=281_000)
    parser.add_argument("--sample", type=int, default=1000)
    options = parser.parse_args()
    size = options.alerts
    seconds = time_counts(synthetic.alerts(size), options.sample)
    ours = seconds["Porchlight"]
    rows = [(name, each, each / ours) for name, each in seconds.items()]
    record(f"Neighbourhood counts of {size:,} alerts", ["By", "CPU s", "Ratio"], rows)

    tenth = time_counts(synthetic.alerts(size // 10))["Porchlight"]
    spread = time_counts(synthetic.alerts(size, regions=10))["Porchlight"]
    rows = [("Towns", spread, spread / tenth), ("Density", ours, ours / tenth)]
    record(f"From {size // 10:,} alerts, ten times the", ["What", "CPU s", "Ratio"], rows)


if __name__ == "__main__":
    main()
