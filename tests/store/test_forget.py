import polars as pl

from scoring.demo import questionnaire
from scoring.errors import PorchlightError
from scoring.store import forget
from tests.hmis_export import FILES, write_hmis
from tests.traces import cells_holding, every_table, files_holding

COMMENTS = "select table_name, column_name, comment from duckdb_columns() where not internal"
ALERTS = "alert_id,opened_at\n007,2024-03-14\nab,2024-03-15\nAB,2024-03-16\n"
NOTE = "Zzebedee has a cough"


def rows_of(shelter, client):
    """Counts by file and table, of those that hold the client."""
    counts = {
        name: frame.filter(
            pl.any_horizontal(False, pl.col("^(client|entity)_id$") == client)
        ).height
        for name, frame in every_table(shelter).items()
    }
    return {name: count for name, count in counts.items() if count}


def refuse(*arguments):
    raise PorchlightError("held open")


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
        "porchlight scored.scores.parquet",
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
    client = shelter.value("select client_id from marts.chronic_at_risk limit 1")
    decline(shelter, client)
    with monkeypatch.context() as patched:
        patched.setattr(forget, "swap_file", refuse)
        shelter.score("load", "hifis", "hifis.csv", code=1)
    shelter.score("load", "hifis", "hifis.csv")
    assert rows_of(shelter, client) == {}


def test_a_forgotten_alert_leaves_no_trace_and_stays_out(scored, exports):
    alert = scored.value("select min(alert_id) from marts.alert_queue")
    scored.execute(
        "create table features.mine as select alert_id as case_ref, channel from raw.alerts;"
        f"update raw.alerts set concerns_text = '{NOTE}' where alert_id = '{alert}';"
        f"update features.alerts set possible_duplicate_of = '{alert}' where channel = 'web'"
    )
    scored.score("publish")
    leftovers = ["warehouse/scratch/porchlight.duckdb", "published/.staging/copy", "logs/dbt.log.1"]
    for name in (*leftovers, "exports/list.csv"):
        scored.write(name, alert)
    assert "warehouse/porchlight.duckdb" in files_holding(scored, NOTE[:8])
    assert any("/list-" in name for name in files_holding(scored, alert))
    assert {
        "porchlight features.alerts.parquet possible_duplicate_of",
        "published scored.explanations entity_id",
        "warehouse features.mine case_ref",
    } <= cells_holding(scored, alert)
    count = scored.value("select count(*) from raw.alerts")

    printed = scored.score("forget", "alerts", alert)
    assert "exports/list.csv" in printed and alert not in printed
    assert files_holding(scored, alert) | files_holding(scored, NOTE[:8]) == set()
    assert cells_holding(scored, alert) == set()
    assert scored.value("select free_blocks from pragma_database_size()") == 0
    assert scored.published("select count(*) from features.alerts").item() == count - 1
    assert scored.frame("from meta.model_files where model_id like 'alert%'").is_empty()
    assert list(scored.root.glob("published/report/porchlight/list-*"))
    assert "forgotten since the last `dbt build`" in scored.score("run", code=1)

    scored.score("load", "alerts", exports["alerts"])
    assert scored.value("select count(*) from raw.alerts") == count - 1
    assert files_holding(scored, alert) == set()


def test_the_file_is_written_anew_once_more_after_the_next_whole_build(space):
    space.score("load", "alerts", space.write("a.csv", ALERTS))
    space.score("forget", "alerts", "007")
    path = space.root / "warehouse" / "porchlight.duckdb"
    before = path.stat().st_ino
    assert space.value("select count(*) from meta.erasures") == 1 and path.stat().st_ino == before
    space.execute(
        "insert into meta.builds (started_at, is_whole, status) values (now(), true, 'succeeded')"
    )
    assert path.stat().st_ino != before and space.value("select count(*) from meta.erasures") == 0


def test_an_id_that_matches_two_people_erases_neither(space):
    alerts = space.write("alerts.csv", "alert_id,opened_at\n7,2024-03-14\n007,2024-03-15\n")
    space.score("load", "alerts", alerts)
    assert "leading zeros" in space.score("forget", "alerts", "7", code=1)
    space.score("load", "alerts", alerts)
    assert space.value("select count(*) from raw.alerts") == 2


def test_an_id_stays_out_without_its_zeros_but_only_of_its_own_source(space):
    space.score("load", "alerts", space.write("a.csv", ALERTS))
    space.score("forget", "alerts", "7", "ab")
    assert "Erased from alerts: 0" in space.score("forget", "alerts", "007")
    space.score("load", "alerts", space.write("a.csv", ALERTS.replace("007", "7")))
    assert space.frame("select alert_id from raw.alerts").rows() == [("AB",)]
    stay = "ClientID,ServiceType,DateStart,DateEnd\n007,Stay,2024-03-14,\n"
    space.score("load", "hifis", space.write("h.csv", stay))
    assert space.value("select client_id from raw.hifis_clients") == "007"


def test_a_mistyped_id_forgets_nobody_unless_forced(space):
    space.score("load", "alerts", space.write("a.csv", ALERTS))
    assert "id number 2" in space.score("forget", "alerts", "007", "new", code=1)
    assert "not a source of people" in space.score("forget", "weather", "007", code=1)
    space.score("forget", "alerts", "new", "--force")
    space.score("load", "alerts", space.write("a.csv", f"{ALERTS}new,2024-03-17\n"))
    assert space.value("select count(*) from raw.alerts") == 3


def test_rows_without_ids_cannot_be_forgotten_or_bring_anyone_back(space):
    space.score("load", "alerts", space.write("bare.csv", "opened_at\n2024-03-14\n"))
    made = space.value("select alert_id from raw.alerts")
    for given in (made, "007"):
        assert "came without ids" in space.score("forget", "alerts", given, "--force", code=1)
    space.score("load", "alerts", space.write("a.csv", ALERTS))
    space.score("forget", "alerts", "007")
    assert "has no ids" in space.score("load", "alerts", "bare.csv", code=1)


def test_a_respondent_is_forgotten_only_where_the_survey_has_ids(space):
    rows = questionnaire.answers(40, seed=1).rename({"case": "id", "attempt": "target"})
    rows.drop("id").write_csv(space.root / "bare.csv")
    space.score("load", "survey", "bare.csv")
    assert "came without ids" in space.score("forget", "survey", "T0007", code=1)
    rows.write_csv(space.root / "intake.csv")
    space.score("load", "survey", "intake.csv", "--force")
    space.score("forget", "survey", "T0007")
    for switches in ([], ["--respondents"]):
        space.score("load", "survey", "intake.csv", *switches)
    assert space.value("select count(*) from raw.survey_answers") == 2 * 39
    assert cells_holding(space, "T0007") | files_holding(space, "T0007") == set()
    assert "has no ids" in space.score("load", "survey", "bare.csv", "--force", code=1)


def test_the_next_load_finishes_an_interrupted_forgetting(space, monkeypatch):
    space.score("load", "alerts", space.write("a.csv", ALERTS))
    with monkeypatch.context() as patched:
        patched.setattr(forget, "delete_traces", refuse)
        space.score("forget", "alerts", "007", code=1)
    space.score("load", "alerts", space.write("b.csv", "alert_id,opened_at\nc,2024-03-17\n"))
    assert set(space.frame("from raw.alerts")["alert_id"]) == {"ab", "AB", "c"}


def test_a_damaged_list_of_the_forgotten_stops_loads(space):
    space.write("warehouse/forgotten.json", '{"cut')
    assert "is damaged" in space.score("load", "alerts", space.write("a.csv", ALERTS), code=1)


def test_a_household_named_after_a_forgotten_head_stays_together_under_another_id(space):
    enrollments = FILES["Enrollment"].replace(",h6,", ",head,").replace(",h7,", ",head-2,")
    export = write_hmis(space.root / "hmis", Enrollment=enrollments)
    space.score("load", "hmis", export)
    space.score("forget", "hmis", "head")
    households = "select household_id from raw.hmis_enrollments where client_id = 'child'"
    renamed = set(space.frame(households).to_series())
    assert len(renamed - {None}) == 2 and cells_holding(space, "head") == set()
    space.score("load", "hmis", export)
    assert set(space.frame(households).to_series()) == renamed
    assert cells_holding(space, "head") == set()
