"""The published copy through the older drivers that BI tools ship."""

import json
import os
import subprocess
import sys

import pytest

# Answers once for each line that it is sent: from a connection kept open, then from a new one.
READER = """
import json, sys
import duckdb, sqlalchemy
from sqlalchemy.pool import NullPool

engine = sqlalchemy.create_engine(
    f"duckdb:///{sys.argv[1]}", connect_args={"read_only": True}, poolclass=NullPool
)
def look(connection):
    ask = lambda sql: connection.exec_driver_sql(sql).fetchall()
    tables = ask("select schema_name, table_name, comment from duckdb_tables()")
    tables += ask("select schema_name, view_name, comment from duckdb_views() where not internal")
    cells = {f"{schema}.{name}": len(ask(f'from {schema}."{name}"')) for schema, name, _ in tables}
    [(run,)] = ask("select distinct run_id from marts.ranked_lists where task = 'alert_found'")
    answer = {"version": duckdb.__version__, "run": run, "rows": cells}
    print(json.dumps(answer | {"described": all(each[2] for each in tables)}), flush=True)

with engine.connect() as kept:
    look(kept)
    sys.stdin.readline()
    look(kept)
with engine.connect() as new:
    look(new)
"""


def test_several_old_readers_see_whole_copies_across_a_swap(scored):
    if not (drivers := os.environ.get("PORCHLIGHT_TEST_BI_DRIVERS")):
        pytest.skip("set PORCHLIGHT_TEST_BI_DRIVERS to a folder with duckdb 1.1 and duckdb-engine")
    readers = [
        subprocess.Popen(
            [sys.executable, "-S", "-c", READER, scored.root / "published/porchlight.duckdb"],
            env=os.environ | {"PYTHONPATH": drivers},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        for _ in range(3)
    ]
    before = [json.loads(reader.stdout.readline()) for reader in readers]
    scored.score("run")
    run = scored.value("select distinct run_id from scored.latest where task = 'alert_found'")

    for reader, first in zip(readers, before, strict=True):
        kept, new = map(json.loads, reader.communicate("\n")[0].splitlines())
        assert first["version"].startswith("1.1.")
        assert first["described"]
        assert first["rows"]["features.alerts"] == scored.value(
            "select count(*) from features.alerts"
        )
        assert kept == first
        assert new["run"] == run != first["run"]
