import pytest

from scoring.settings.workspace import Workspace
from tests.helpers import Space

TASK = "tasks:\n  mine: {features: f, labels: l, keys: {entity: id}, baseline: x, %s}"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("timzone: UTC", "Did you mean 'timezone'"),
        ("timezone: Europe/Londn", "Did you mean 'Europe/London'"),
        ("timezone: UTC\ntimezone: UTC", "line 2 is not valid YAML: 'timezone' is given twice"),
        ("tasks: [", "not valid YAML"),
        (TASK % "flag: {capacity: 5, share: 0.1}", "tasks.mine.flag: give exactly one"),
        (TASK % "retrain_day: 3", "Did you mean 'retrain_days'"),
        (TASK % "audience: ../elsewhere", "tasks.mine.audience"),
    ],
)
def test_a_mistake_in_the_settings_names_its_key(space, text, message):
    space.write("scoring.yml", text)
    assert message in space.score("status", code=1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_settings_saved_by_windows_editors_read_the_same(space, encoding):
    text = TASK % "description: Accueil à Montréal en hébergement d'urgence"
    (space.root / "scoring.yml").write_text(text, encoding=encoding, newline="\r\n")
    assert "à Montréal" in Workspace.at(space.root).settings.tasks["mine"].description


def test_init_sets_the_zone_and_never_overwrites(tmp_path):
    outside = Space(tmp_path)
    assert "score init" in outside.score("status", code=1)
    assert "not a time zone" in outside.score("init", "mine", "--timezone", "Mars", code=1)
    outside.score("init", "mine", "--timezone", "America/Toronto")
    assert Workspace.at(tmp_path / "mine").settings.timezone == "America/Toronto"
    assert "already exists" in outside.score("init", "mine", code=1)
