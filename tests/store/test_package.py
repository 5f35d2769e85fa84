import hashlib
import json

from scoring.store.project import SHIPPED

QUEUE, NOW, WORDS = (
    "models_sql/marts/alert_queue.sql",
    "models_sql/marts/chronic_now.sql",
    "seeds/alert_words.csv",
)
GONE = "models_sql/marts/withdrawn.sql"


def install_older(space, files):
    """Make the workspace's package what an older release would have left."""
    package = space.root / "dbt_packages/porchlight"
    record = json.loads((package / "installed.json").read_text())
    for name, text in files.items():
        (package / name).write_text(text)
        record[name] = hashlib.sha256(text.encode()).hexdigest()
    (package / "installed.json").write_text(json.dumps(record))
    return package


def test_an_upgrade_refreshes_shipped_files_and_loses_no_edit(space, exports):
    package = install_older(space, dict.fromkeys([QUEUE, NOW, GONE], "select 1 as old"))
    (package / NOW).write_text("select 2 as edited")
    (package / WORDS).write_text("edited, and not changed by the upgrade")
    own = space.write("models_sql/marts/mine.sql", "select 3 as mine")
    settings = (space.root / "scoring.yml").read_text()

    printed = space.score("load", "weather", exports["weather"])

    for name in (QUEUE, NOW):
        assert (package / name).read_bytes() == (SHIPPED / name).read_bytes()
    assert not (package / GONE).exists()
    [kept] = package.rglob("*.edited-*")
    assert (kept.read_text(), kept.name in printed) == ("select 2 as edited", True)
    assert (package / WORDS).read_text().startswith("edited")
    assert (own.read_text(), (space.root / "scoring.yml").read_text()) == (
        "select 3 as mine",
        settings,
    )
    assert "Refreshed" not in space.score("load", "weather", exports["weather"])


def test_the_first_night_after_an_upgrade_rebuilds_by_itself(scored):
    install_older(scored, {QUEUE: "select 1 as old"})
    scored.execute("create or replace view marts.alert_queue as select 1 as old")
    scored.score("run")
    assert "found_score" in scored.published("from marts.alert_queue")
