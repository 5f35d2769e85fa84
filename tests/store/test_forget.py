import duckdb
import polars as pl
import pytest

from scoring.errors import PorchlightError
from scoring.store import forget

COMMENTS = "select table_name, column_name, comment from duckdb_columns() where not internal"


@pytest.fixture
def shelter(scored_shelter, tmp_path):
    return scored_shelter.copy(tmp_path / "shelter")


def rows_of(shelter, client):
    """Counts by file and table, of those that hold the client."""
    frames = {path.name: pl.read_parquet(path) for path in shelter.root.rglob("*.parquet")}
    for path in shelter.root.rglob("*.duckdb"):
        with duckdb.connect(path, read_only=True) as database:
            tables = database.sql("select schema_name || '.' || table_name from duckdb_tables()")
            for (table,) in tables.fetchall():
                frames[f"{path.parent.name} {table}"] = database.sql(f"from {table}").pl()
    counts = {
        name: frame.filter(
            pl.any_horizontal(False, pl.col("^(client|entity)_id$") == client)
        ).height
        for name, frame in frames.items()
    }
    return {name: count for name, count in counts.items() if count}


def decline(shelter, client):
    export = pl.read_csv(shelter.root / "hifis.csv", infer_schema=False)
    consent = pl.when(ClientID=client).then(pl.lit("Declined")).otherwise("ConsentType")
    export.with_columns(ConsentType=consent).write_csv(shelter.root / "hifis.csv")


def test_someone_who_withdraws_is_gone_as_soon_as_the_load_ends(shelter):
    client, other = shelter.frame("from marts.chronic_at_risk limit 2")["client_id"]
    shelter.execute(
        f"insert into scored.scores (task, entity_id) values ('alert_found', '{client}')"
    )
    kept, comments = rows_of(shelter, other), shelter.published(f"{COMMENTS} order by all")
    places = {
        "warehouse scored.forecasts",
        "published marts.chronic_at_risk",
        "scored.scores.parquet",
    }
    assert places <= rows_of(shelter, client).keys()

    decline(shelter, client)
    assert "1 who withdrew" in shelter.score("load", "hifis", "hifis.csv")
    # An alert that happens to have the same id is all that is left.
    assert rows_of(shelter, client) == {"warehouse scored.scores": 1}
    assert rows_of(shelter, other) == kept
    assert shelter.published(f"{COMMENTS} order by all").equals(comments)
    assert shelter.value("select count(*) from meta.model_files") == 0
    assert "chronic: trained" in shelter.score("run", "--build")


def test_someone_who_drops_out_of_the_export_is_gone_but_the_model_stays(shelter):
    client = shelter.value("select client_id from marts.chronic_at_risk limit 1")
    export = pl.read_csv(shelter.root / "hifis.csv", infer_schema=False)
    export.remove(ClientID=client).write_csv(shelter.root / "hifis.csv")
    shelter.score("load", "hifis", "hifis.csv")
    assert rows_of(shelter, client) == {}
    assert shelter.value("select count(*) from scored.models where is_current") == 1


def test_a_removal_that_a_reader_blocked_is_finished_by_the_next_load(shelter, monkeypatch):
    def refuse(new, target):
        raise PorchlightError("held open")

    client = shelter.value("select client_id from marts.chronic_at_risk limit 1")
    decline(shelter, client)
    with monkeypatch.context() as patched:
        patched.setattr(forget, "swap_file", refuse)
        shelter.score("load", "hifis", "hifis.csv", code=1)
    shelter.score("load", "hifis", "hifis.csv")
    assert rows_of(shelter, client) == {}
