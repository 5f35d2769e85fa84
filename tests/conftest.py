import gc
import os
import shutil

import pytest
from filelock import FileLock
from hypothesis import settings

from tests.helpers import Space

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# Test workers already fill the cores, and OpenMP's threads would spin against each other.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
# Each full collection walks the objects of every library that any test has imported.
gc.set_threshold(50_000)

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
def made_once(tmp_path_factory):
    """One worker fills a workspace. Each takes a copy, since even reading locks a warehouse."""
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own

    def made_once(name, make):
        folder = shared / f"shared-{name}"
        with FileLock(folder.with_suffix(".lock")):
            if not (made := folder.with_suffix(".made")).exists():
                shutil.rmtree(folder, ignore_errors=True)
                make(folder)
                made.touch()
        return Space(folder).copy(tmp_path_factory.mktemp(name) / name)

    return made_once


@pytest.fixture(scope="session")
def built_empty(made_once):
    """The shipped project as it is, built with nothing loaded by a dbt of its own."""

    def make(root):
        assert "WARNING" not in Space.new(root).command("dbt", "build")

    return made_once("empty", make)


@pytest.fixture(scope="session")
def built_city(made_once, exports):
    def make(root):
        city = Space.new(root, timezone="Europe/London")
        city.count_fewer_neighbourhoods()
        backtest = {"folds": 3, "manual_review": "alert_referral"}
        city.set_task("alert_found", **QUICK, backtest=backtest)
        city.set_task("alert_referral", **QUICK, backtest={"folds": 3})
        for source, path in exports.items():
            city.score("load", source, path)
        city.build()

    return made_once("built", make)


@pytest.fixture(scope="session")
def scored_city(made_once, built_city):
    """A synthetic city after its first night. Tests that change it use `scored` instead."""
    return made_once("scored", lambda root: built_city.copy(root).score("run"))


@pytest.fixture
def built(built_city, tmp_path):
    return built_city.copy(tmp_path / "city")


@pytest.fixture
def scored(scored_city, tmp_path):
    return scored_city.copy(tmp_path / "city")


@pytest.fixture(scope="session")
def scored_shelter(made_once):
    """A synthetic shelter system after two nights a month apart. To change it, use `shelter`."""
    from scoring.demo.shelter import write_export

    def make(root):
        shelter = Space.new(root)
        shelter.count_fewer_neighbourhoods()
        quick = {"explain": QUICK["explain"], "backtest": {"folds": 2}}
        shelter.set_task("chronic", candidates=["logistic"], flag={"capacity": 8}, **quick)
        export = write_export(shelter.root, seed=1, clients=600, years=3)
        for span in (["--through", "2024-11-30"], []):
            shelter.score("load", "hifis", export, *span)
            shelter.score("run", "--build")

    return made_once("shelter", make)


@pytest.fixture
def shelter(scored_shelter, tmp_path):
    return scored_shelter.copy(tmp_path / "shelter")
