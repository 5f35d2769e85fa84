import stat
import subprocess
import sys
from pathlib import Path

import polars as pl

COLUMNS = (
    "select schema_name, table_name, column_name, comment from duckdb_columns() where not internal"
)
READER = """
import duckdb
copy = duckdb.connect('published/porchlight.duckdb', read_only=True)
for _ in range(2):
    print(copy.sql('select count(*) from scored.runs').fetchall()[0][0])
    input()
"""


def test_no_private_column_or_text_is_published(scored_city):
    columns = scored_city.published(COLUMNS)
    private = scored_city.frame(
        "from features.catalog where role = 'private' and column_name <> 'label'"
    )["column_name"]
    assert {"latitude", "location_text"} <= set(private)
    assert not set(private) & set(columns["column_name"])
    assert set(columns["schema_name"]) == {"features", "labels", "marts", "scored"}
    assert columns["comment"].str.len_chars().min() > 0

    text = scored_city.value("select arg_max(location_text, length(location_text)) from raw.alerts")
    for path in (scored_city.root / "published").rglob("*.parquet"):
        table = pl.read_parquet(path)
        assert table.equals(scored_city.published(f"from {path.stem}"))
        assert text not in str(table.select(pl.col(pl.String)).rows())


def test_the_copy_is_whole_old_format_and_private(scored_city):
    catalog = scored_city.published(
        "select table_schema, table_name, column_name from features.catalog"
    )
    assert set(catalog.rows()) == set(scored_city.published(COLUMNS).drop("comment").rows())
    views = scored_city.published("from duckdb_views() where not internal")["view_name"]
    assert "alert_aggregates" in views
    for part in views:
        rows = scored_city.published(f"from features.{part} order by alert_id")
        assert rows.equals(
            scored_city.frame(f"from features.{part} order by alert_id")[rows.columns]
        )
    version = "select tags['storage_version'] from duckdb_databases() where path is not null"
    assert scored_city.published(version).item().startswith("v1.0.0")
    for folder in ("published", "warehouse"):
        for path in (scored_city.root / folder).rglob("*"):
            assert not path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO), path


def test_the_job_succeeds_while_a_reader_holds_the_copy(scored):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-uc", READER], cwd=scored.root, **pipes) as reader:
        before = int(reader.stdout.readline())
        (scored.root / "published" / "porchlight.duckdb.wal").write_bytes(b"left by a reader")
        scored.score("run")
        assert int(reader.communicate("\n\n")[0]) == before
    assert scored.published("select count(*) from scored.runs").item() > before


def test_where_the_copy_cannot_be_replaced_the_new_one_waits_beside_it(scored, monkeypatch):
    replace = Path.replace

    def refuse_like_windows(path, target):
        if target.name == "porchlight.duckdb":
            raise PermissionError
        return replace(path, target)

    waiting = scored.root / "published" / "porchlight.duckdb.new"
    with monkeypatch.context() as patched:
        patched.setattr(Path, "replace", refuse_like_windows)
        patched.setattr("scoring.store.swap._exchange", lambda *folders: False)
        patched.setattr("time.sleep", lambda seconds: None)
        assert waiting.name in scored.score("run", code=1)
    assert waiting.exists()
    assert len(
        pl.read_parquet(scored.root / "published/parquet/porchlight/scored.runs.parquet")
    ) > len(scored.published("from scored.runs"))
    scored.score("publish")
    assert not waiting.exists()


def test_each_audience_gets_only_its_own_tasks(scored):
    scored.set_task("alert_referral", audience="auditors")
    scored.score("publish")
    assert set(scored.published("from scored.explanations")["task"]) == {"alert_found"}
    assert set(scored.published("from scored.scores", "auditors")["task"]) == {"alert_referral"}
    tables = scored.published(COLUMNS, "auditors")
    assert set(tables.filter(schema_name="labels")["table_name"]) == {"alert_referral"}
    assert scored.published("from marts.alert_queue", "auditors")["found_score"].is_null().all()


def test_a_failed_tasks_tables_stay_as_they_were_last_published(scored):
    queries = ["from features.alerts order by alert_id", "from marts.alert_queue order by rank"]
    before = [scored.published(query) for query in queries]
    scored.execute("update features.alerts set channel = 'broken'")
    scored.set_task("alert_found", cohort="false")
    for command, code in (("run", 3), ("publish", 0)):
        assert "Published" in scored.score(command, code=code)
        for query, old in zip(queries, before, strict=True):
            assert scored.published(query).equals(old)


def test_a_column_without_a_role_is_named_and_neither_used_nor_published(scored):
    scored.execute(
        "alter table features.alerts add column answer integer;"
        "update features.alerts set answer = label from labels.alert_found "
        "where alerts.alert_id = alert_found.alert_id"
    )
    scored.score("train", "--task", "alert_found", "--algorithm", "decision_tree")
    assert "neither used nor published: answer" in scored.score("run")
    assert "answer" not in scored.published(COLUMNS)["column_name"]
    assert scored.frame("from scored.explanations where feature = 'answer'").is_empty()
