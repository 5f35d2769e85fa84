import subprocess
import sys

import pytest


def test_a_new_workspace_says_what_to_do_first(space):
    assert "no whole `dbt build` yet" in space.score("run", code=1)
    assert "score load" in space.score("status")


def test_an_empty_workspace_builds_and_skips_every_task(built_empty, tmp_path):
    space = built_empty.copy(tmp_path / "empty")
    assert space.frame("from marts.alert_queue").is_empty()
    assert "alert_found: skipped, because nothing is loaded" in space.score("run")
    assert "nothing to publish" in space.score("publish", code=1)
    assert "Nothing was compared" in space.score("check", code=1)


def test_a_build_older_than_the_last_load_is_refused(built, exports):
    built.score("load", "alerts", exports["alerts"])
    built.build("--select", "catalog")
    assert "older than the last load" in built.score("run", code=1)
    assert "Next: `dbt build && score run`" in built.score("status")


def test_a_failed_build_is_refused_and_names_what_failed(built):
    built.write("dbt_project/tests/never_passes.sql", "select 1")
    assert "project has changed" in built.score("run", code=1)
    built.build("--select", "never_passes", code=1)
    assert "failed at never_passes" in built.score("run", code=1)
    assert built.frame("from scored.runs").is_empty()


def test_a_retry_is_no_whole_build_since_a_load_may_have_come_between(built, exports):
    built.write("dbt_project/tests/needs_a_table.sql", "from main.mine")
    built.build(code=1)
    built.execute("create table main.mine (number integer)")
    built.score("load", "alerts", exports["alerts"])
    built.command("dbt", "retry")
    assert "Run `dbt build`" in built.score("run", code=1)


def test_a_build_without_rows_is_refused(built):
    built.dbt("run", "--empty", "--select", "alert_found")
    assert "--empty" in built.score("run", code=1)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("update meta.builds set status = 'running'", "did not finish"),
        ("update meta.format set version = 99", "has format 99"),
    ],
)
def test_a_warehouse_that_cannot_be_trusted_is_refused(built, change, message):
    built.execute(change)
    assert message in built.score("run", code=1)


READER = "import duckdb; held = duckdb.connect('warehouse/porchlight.duckdb'); print(); input()"
ANOTHER_JOB = """
import pathlib, sys
from scoring.store.warehouse import open_warehouse
sys.argv = ["score", "forget", "hifis", "1234"]
with open_warehouse(pathlib.Path("warehouse/porchlight.duckdb")):
    print()
    input()
"""


@pytest.mark.parametrize(("hold", "name"), [(READER, ""), (ANOTHER_JOB, "`score forget`")])
def test_a_locked_warehouse_names_its_holder(space, hold, name):
    space.score("status")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-uc", hold], cwd=space.root, **pipes) as holder:
        holder.stdout.readline()
        printed = space.score("run", code=1)
        holder.communicate(b"\n")
    assert f"{name} (PID {holder.pid})" in printed and len(printed.splitlines()) == 1


def test_lineage_reaches_seeds_and_sources(built_city):
    [alerts] = built_city.frame(
        "from meta.tables where table_schema = 'features' and table_name = 'alerts'"
    ).to_dicts()
    assert {"seeds.alert_words", "features.weather_daily"} <= set(alerts["built_from"])
    assert alerts["sources"] == ["alerts", "weather"]
