"""Time the client features at two sizes, and their service counts beside a pandas version.

    python benchmarks/client_features.py [--clients 6500 65000]

Times are of the models' compiled SQL, without dbt's start-up. For the comparison, both sides start
from the same dated records, are given the rows to fill, and leave their result in memory.
"""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import synthetic
from measuring import apart, measure, record

KEYS = ["client_id", "as_of"]
STEP, STEPS = 30, 6
TIMED = ["stay", "case_management", "housing", "housing_subsidy", "storage"]
# Every table from the raw records to the features.
TABLES = [
    *("inputs.clients", "inputs.client_facts", "intermediate.service_records"),
    *("intermediate.service_spells", "intermediate.stale_spells", "intermediate.client_days"),
    "features.client_timestep",
]


def with_pandas(records, rows):
    """A row per day of use, running totals, and an as-of join for each step's edge."""
    import pandas as pd

    days = records.loc[records.index.repeat((records.last_on - records.first_on).dt.days + 1)]
    days = days.assign(day=days.first_on + pd.to_timedelta(days.groupby(level=0).cumcount(), "D"))
    uses = days.groupby(["client_id", "day", "service"], observed=True).size().unstack(fill_value=0)
    uses[TIMED] = uses[TIMED].clip(upper=1)
    uses.columns = [f"{name}_days" if name in TIMED else name for name in uses.columns]
    totals = (
        uses.groupby(level="client_id", observed=True).cumsum().reset_index().sort_values("day")
    )
    rows = rows.sort_values("as_of", ignore_index=True)

    def total_before(back):
        edges = rows.assign(
            day=(rows.as_of - pd.Timedelta(days=STEP * back)).astype(totals.day.dtype)
        )
        return pd.merge_asof(edges, totals, on="day", by="client_id")[uses.columns].fillna(0)

    edges = [total_before(back) for back in range(STEPS + 1)]
    steps = [(edges[back] - edges[back + 1]).add_suffix(f"_{back}") for back in range(STEPS)]
    return pd.concat([rows, edges[0].add_suffix("_total"), *steps], axis=1)


def compare(folder: Path) -> tuple[float, float, float]:
    """CPU seconds of all the features, of the counts alone, and of pandas, which must agree."""
    import duckdb
    import numpy as np

    def build(*tables: str, kind: str = "") -> float:
        started = time.process_time()
        for table in tables:
            sql = next((folder / "target/compiled").rglob(f"{table.split('.')[-1]}.sql"))
            connection.execute(f"create or replace {kind} table {table} as {sql.read_text()}")
            connection.execute("checkpoint").complete()
        return time.process_time() - started

    with duckdb.connect(folder / "warehouse/porchlight.duckdb") as connection:
        connection.execute("set enable_progress_bar = false")
        whole = build(*TABLES)
        ours = build("service_spells", "client_service_counts", kind="temp")
        built = connection.sql("from temp.client_service_counts order by client_id, as_of").df()
        records = connection.sql(
            "select client_id, service, first_on, last_on from intermediate.service_records "
            "where first_on is not null and service <> 'other'"
        ).df()
    rows = built[KEYS].astype({"client_id": "category"})
    records = records.astype({"client_id": rows.client_id.dtype, "service": "category"}).dropna()
    started = time.process_time()
    theirs = with_pandas(records, rows)
    seconds = time.process_time() - started
    counts = theirs.sort_values(KEYS).drop(columns=KEYS)
    np.testing.assert_array_equal(counts, built[counts.columns])
    return whole, ours, seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, nargs="+", default=[6500, 65_000])
    wholes, counts = {}, []
    for clients in parser.parse_args().clients:
        with TemporaryDirectory() as name:
            folder = Path(name)
            measure("score init .", folder)
            apart(synthetic.write_shelter, folder, clients)
            measure("score load hifis hifis.csv && dbt build --select +client_timestep", folder)
            wholes[clients], ours, theirs = apart(compare, folder)
            counts.append((clients, ours, theirs, theirs / ours))
    record(
        "All the features, over four years",
        ["Clients", "SQL, CPU s", "Times the smallest"],
        [(clients, seconds, seconds / wholes[min(wholes)]) for clients, seconds in wholes.items()],
    )
    record("The 70 service counts", ["Clients", "SQL, CPU s", "pandas, CPU s", "Ratio"], counts)


if __name__ == "__main__":
    main()
