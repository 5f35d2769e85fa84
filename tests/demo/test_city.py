import polars as pl
import pytest

from scoring.demo.city import write_exports
from scoring.load.load import load_source
from scoring.settings.workspace import Workspace
from tests.helpers import Space


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    return write_exports(tmp_path_factory.mktemp("exports"), seed=0)


def load(exports, root, timezone):
    space = Space.new(root, timezone)
    with space.warehouse() as warehouse:
        return space, [
            load_source(Workspace.at(root), warehouse, source, path, is_demo=True)
            for source, path in exports.items()
        ]


def test_the_seed_decides_the_files(exports, tmp_path):
    for seed in (0, 1):
        for source, path in write_exports(tmp_path, seed=seed).items():
            assert (path.read_bytes() == exports[source].read_bytes()) == (seed == 0)


@pytest.mark.parametrize("timezone", ["Europe/London", "America/Sao_Paulo", "Africa/Mogadishu"])
def test_it_loads_whole_in_any_zone(exports, tmp_path, timezone):
    _, (alerts, weather) = load(exports, tmp_path, timezone)
    assert (alerts.layout, alerts.rows_taken, alerts.unmapped) == ("streetlink", 6000, [])
    assert (weather.layout, weather.rows_set_aside) == ("open_meteo", 0)
    assert weather.from_on <= alerts.from_on and alerts.through_on <= weather.through_on


def test_it_has_what_the_demo_shows(exports, tmp_path):
    space, _ = load(exports, tmp_path, "UTC")
    alerts = space.frame("from raw.alerts")
    assert alerts["alert_id"].str.starts_with("DEMO-").all()
    assert alerts["outcome"].drop_nulls().n_unique() == 6
    assert 20 < alerts["outcome"].null_count() < 100
    assert 0 < alerts["latitude"].null_count() < 200
    assert alerts["concerns_text"].str.contains("unconscious").any()
    months = alerts["opened_at"].dt.strftime("%Y-%m")
    assert (months == "2024-01").sum() > 2 * (months == "2024-07").sum()

    searched = alerts.filter(pl.col("outcome").is_in(["found", "not_found"]))
    for cause in (
        pl.col("provider") == "Northgate",
        pl.col("appearance_text").str.contains("sleeping bag"),
        pl.col("opened_at").dt.hour() >= 21,
    ):
        with_cause, without = (
            (searched.filter(rows)["outcome"] == "found").mean() for rows in (cause, ~cause)
        )
        assert without + 0.05 < with_cause < 0.7
