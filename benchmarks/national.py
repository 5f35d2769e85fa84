"""The ceiling of one machine: the shelter task at a country's size, from export to report.

    python benchmarks/national.py [--clients 650000] [--algorithm xgboost] [--keep DIR]

One algorithm is trained, on the default sample of the history. Every other setting is the default.
"""

import argparse
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import synthetic
from commands import slowest_models
from measuring import apart, measure, record

STEPS = {
    "Load": "score load hifis ../hifis.csv",
    "Build": "dbt build",
    "Train": "score train --task chronic --algorithm {algorithm}",
    "Score, explain and publish": "score run --task chronic",
}
COUNTS = {
    "Records": "raw.hifis_records",
    "Feature rows": "features.client_timestep",
    "Scored": "scored.latest",
    "Explained": "(select distinct entity_id from scored.explanation_fits)",
}


def size_mb(folder: Path) -> float:
    size = 0
    for path in folder.rglob("*"):
        # Spilled and staged files come and go.
        with suppress(OSError):
            size += path.stat().st_size
    return size / 1e6


@contextmanager
def watching(folder: Path) -> Iterator[list[float]]:
    """The folder's size every second, with what DuckDB spills, and last of all at the end."""
    sizes, has_ended = [], threading.Event()

    def watch() -> None:
        while not has_ended.wait(1):
            with suppress(OSError):
                sizes.append(size_mb(folder))

    (watcher := threading.Thread(target=watch, daemon=True)).start()
    yield sizes
    has_ended.set()
    watcher.join()
    sizes.append(size_mb(folder))


def count_rows(workspace: Path) -> list[int]:
    import duckdb

    with duckdb.connect(workspace / "warehouse/porchlight.duckdb", read_only=True) as connection:
        return [len(connection.sql(f"from {table}")) for table in COUNTS.values()]


def time_steps(folder: Path, clients: int, algorithm: str) -> None:
    workspace = folder / "workspace"
    measure("score init workspace", folder)
    apart(synthetic.write_shelter, folder, clients)
    rows = []
    for step, command in STEPS.items():
        with watching(workspace) as sizes:
            cost = measure(command.format(algorithm=algorithm), workspace)
        rows.append((step, *cost, max(sizes), sizes[-1]))
        print(f"{step}: {cost.elapsed_s:.0f} s and {cost.peak_mb:,.0f} MB", file=sys.stderr)
    record(
        f"{clients:,} clients over four years, with {algorithm}",
        ["Step", "CPU s", "Elapsed s", "Peak MB", "Peak disk MB", "Disk MB after"],
        rows,
    )
    export_mb = (folder / "hifis.csv").stat().st_size / 1e6
    record("Sizes", ["Export MB", *COUNTS], [(export_mb, *apart(count_rows, workspace))])
    record("The build's slowest nodes", ["Node", "Elapsed s"], slowest_models(workspace))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=650_000)
    parser.add_argument("--algorithm", default="xgboost")
    parser.add_argument("--keep", type=Path, help="a new folder to work in, which is left behind")
    options = parser.parse_args()
    with TemporaryDirectory() as temporary:
        folder = options.keep or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        time_steps(folder, options.clients, options.algorithm)


if __name__ == "__main__":
    main()
