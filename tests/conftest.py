import os

import pytest
from hypothesis import settings

from tests.helpers import Space

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# Test workers already fill the cores, and OpenMP's threads would spin against each other.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

QUICK = {
    "candidates": [{"algorithm": "found_forest", "settings": {"n_estimators": 20}}, "logistic"],
    "topics": {},
    "explain": {"lime_samples": 1000},
}


@pytest.fixture
def space(tmp_path):
    """An empty workspace."""
    return Space.new(tmp_path / "workspace")


@pytest.fixture(scope="session")
def exports(tmp_path_factory):
    from scoring.demo.city import write_exports

    return write_exports(tmp_path_factory.mktemp("exports"), seed=1, alerts=3000)


@pytest.fixture(scope="session")
def built_city(tmp_path_factory, exports):
    city = Space.new(tmp_path_factory.mktemp("built") / "city", timezone="Europe/London")
    city.set_task("alert_found", **QUICK, backtest={"folds": 3, "manual_review": "alert_referral"})
    city.set_task("alert_referral", **QUICK, backtest={"folds": 3})
    for source, path in exports.items():
        city.score("load", source, path)
    city.build()
    return city


@pytest.fixture(scope="session")
def scored_city(tmp_path_factory, built_city):
    """A synthetic city after its first night. Tests that change it use `scored` instead."""
    city = built_city.copy(tmp_path_factory.mktemp("scored") / "city")
    city.score("run")
    return city


@pytest.fixture
def built(built_city, tmp_path):
    return built_city.copy(tmp_path / "city")


@pytest.fixture
def scored(scored_city, tmp_path):
    return scored_city.copy(tmp_path / "city")


@pytest.fixture(scope="session")
def scored_shelter(tmp_path_factory):
    """A synthetic shelter system after two nights a month apart. Copy it before changing it."""
    from scoring.demo.shelter import write_export

    shelter = Space.new(tmp_path_factory.mktemp("shelter") / "shelter")
    shelter.set_task(
        "chronic", candidates=["logistic"], flag={"capacity": 8}, backtest={"folds": 2}
    )
    export = write_export(shelter.root, seed=1, clients=600, years=3)
    for span in (["--through", "2024-11-30"], []):
        shelter.score("load", "hifis", export, *span)
        shelter.score("run", "--build")
    return shelter
