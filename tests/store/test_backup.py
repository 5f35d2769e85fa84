import json
import zipfile

import pytest

from scoring.store.schema import FORMAT_VERSION, stored_tables
from tests.helpers import Space

ALERTS = "alert_id,opened_at\nkept,2024-03-14\nZebedee,2024-03-15\n"


@pytest.fixture
def backed_up(space):
    space.score("load", "alerts", space.write("a.csv", ALERTS))
    space.score("backup", "backup.zip")
    return space


def contents(space):
    of_the_file = {"meta.builds", "meta.erasures"}
    with space.warehouse() as warehouse:
        return {
            str(table): sorted(
                map(repr, warehouse.frame(f"from {table}")[list(table.types)].rows())
            )
            for table in stored_tables()
            if str(table) not in of_the_file
        }


def alerts(space):
    return set(space.frame("from raw.alerts")["alert_id"])


def test_a_new_workspace_gets_the_loads_history_and_models(scored, space):
    scored.score("backup")
    [backup] = (scored.root / "backups").iterdir()
    assert backup.stat().st_mode & 0o777 == 0o600
    assert "times in Europe/London" in space.score("restore", backup, code=1)
    space.write("scoring.yml", zipfile.ZipFile(backup).read("project/scoring.yml").decode())
    space.score("restore", backup)
    expected = contents(scored)
    assert expected["meta.model_files"] and expected["scored.explanations"]
    assert contents(space) == expected


def test_an_older_backup_brings_nobody_back(backed_up):
    backed_up.score("forget", "alerts", "Zebedee")
    assert "--force" in backed_up.score("restore", "backup.zip", code=1)
    backed_up.score("restore", "backup.zip", "--force")
    assert alerts(backed_up) == {"kept"}
    for path in (backed_up.root / "warehouse").iterdir():
        assert b"Zebedee" not in path.read_bytes()


def test_restoring_retires_only_the_models_that_held_the_person(scored):
    scored.score("backup", "backup.zip")
    of_alerts = "select count(*) from scored.models where task like 'alert%'"
    models = scored.value(of_alerts)
    stays = "ClientID,ServiceType,DateStart,DateEnd\n1,Stay,2024-03-14,\n2,Stay,2024-03-14,\n"
    scored.score("load", "hifis", scored.write("h.csv", stays), "--force")
    scored.score("backup", "both.zip")
    scored.score("forget", "hifis", "1")
    scored.score("restore", "both.zip", "--force")
    assert scored.value(of_alerts) == models > 0
    scored.score("forget", "alerts", scored.value("select min(alert_id) from raw.alerts"))
    scored.score("restore", "backup.zip", "--force")
    assert scored.value(of_alerts) == 0


def test_a_backup_carries_the_forgotten_to_another_workspace(backed_up, tmp_path):
    backed_up.score("forget", "alerts", "Zebedee")
    backed_up.score("backup", "later.zip")
    other = Space.new(tmp_path / "other")
    other.score("forget", "alerts", "third", "--force")
    other.score("restore", backed_up.root / "later.zip")
    other.score("load", "alerts", other.write("a.csv", f"{ALERTS}third,2024-03-16\n"))
    assert alerts(other) == {"kept"}


def test_a_damaged_warehouse_is_replaced_only_with_force(backed_up):
    backed_up.write("warehouse/porchlight.duckdb", "not a database")
    for command in (["status"], ["restore", "backup.zip"]):
        assert "score restore FILE --force" in backed_up.score(*command, code=1)
    backed_up.score("restore", "backup.zip", "--force")
    assert alerts(backed_up) == {"kept", "Zebedee"}


def test_a_damaged_or_newer_backup_changes_nothing(backed_up):
    path, before = backed_up.root / "backup.zip", contents(backed_up)
    whole = path.read_bytes()
    with zipfile.ZipFile(backed_up.root / "newer.zip", "w") as newer:
        newer.writestr("backup.json", json.dumps({"format": FORMAT_VERSION + 1}))
    assert "Upgrade Porchlight" in backed_up.score("restore", "newer.zip", "--force", code=1)
    for damaged in (whole[:-50], whole[:100] + bytes(20) + whole[120:], b""):
        path.write_bytes(damaged)
        assert "not a whole backup" in backed_up.score("restore", path, "--force", code=1)
    assert contents(backed_up) == before


def test_a_backup_replaces_no_file_and_is_never_published(backed_up):
    assert "already exists" in backed_up.score("backup", "a.csv", code=1)
    assert "is private" in backed_up.score("backup", "published/backup.zip", code=1)
