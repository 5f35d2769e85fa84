"""Every release must open, whole, what each earlier format stored."""

import json
import lzma
import shutil
from importlib.util import find_spec
from pathlib import Path

import duckdb
import pytest

from scoring.store.schema import FORMAT_VERSION
from scoring.train import registry
from scoring.train.algorithms import ALGORITHMS
from tests.frozen.make import FORGOTTEN_CLIENT, outputs, summary


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def expected(request, space):
    """What the frozen workspace held. It is thawed into `space`."""
    frozen = Path(__file__).with_name(f"format_{request.param}")
    (folder := space.root / "warehouse").mkdir()
    packed = (frozen / "porchlight.duckdb.xz").read_bytes()
    (folder / "porchlight.duckdb").write_bytes(lzma.decompress(packed))
    shutil.copy(frozen / "forgotten.json", folder)
    shutil.copy(frozen / "scoring.yml", space.root)
    return json.loads((frozen / "expected.json").read_text())


def test_every_row_is_there_and_the_forgotten_stay_out(space, expected):
    assert "hifis" in space.score("status")
    assert summary(space, expected["columns"]) == expected["tables"]
    stays = "".join(f"{client},Stay,2024-12-31,\n" for client in (FORGOTTEN_CLIENT, "new"))
    export = space.write("h.csv", f"ClientID,ServiceType,DateStart,DateEnd\n{stays}")
    space.score("load", "hifis", export, "--force")
    assert space.value("select client_id from raw.hifis_clients") == "new"


def test_each_model_scores_as_it_did_or_can_be_refitted(space, expected):
    kinds = set()
    with space.warehouse() as warehouse:
        for model_id, recorded in expected["outputs"].items():
            candidate = registry.recorded_candidate(warehouse, model_id)
            kinds.add(candidate.algorithm)
            if candidate.algorithm == "catboost" and not find_spec("catboost"):
                continue  # It is an optional extra, which `.ci/run` installs.
            if registry.upgraded_library(warehouse, model_id):
                known = ALGORITHMS[candidate.algorithm].setting_names()
                assert candidate.settings.keys() <= set(known)
            else:
                # A network's output has only single precision, so a large one needs `rel`.
                close = pytest.approx(recorded, rel=1e-6, abs=1e-6)
                assert outputs(warehouse, model_id) == close, model_id
    assert kinds >= {"random_forest", "logistic", "xgboost", "catboost", "rnn_mlp", "vote"}


def test_a_newer_format_is_refused_and_left_untouched(space):
    space.execute(f"update meta.format set version = {FORMAT_VERSION + 1}; drop table raw.alerts")
    for command in ("status", "run", "backup"):
        assert "Upgrade Porchlight" in space.score(command, code=1)
    with duckdb.connect(space.root / "warehouse" / "porchlight.duckdb") as stored:
        assert ("alerts",) not in stored.sql("select table_name from duckdb_tables()").fetchall()
