import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.helpers import Space


@pytest.mark.parametrize("command", ["--help", "status"])
def test_quick_commands_import_no_heavy_library(space, command, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    imported = {
        line.split("|")[-1].strip() for line in space.command("score", command).splitlines()
    }
    assert "typer" in imported
    assert not imported & {"sklearn", "xgboost", "shap", "numba", "scipy", "polars", "dbt"}


def test_status_serves_people_and_schedulers(scored_city):
    assert "alert_found succeeded" in " ".join(scored_city.score("status").split())
    status = json.loads(scored_city.score("status", "--json"))
    assert [source["source"] for source in status["sources"]] == ["alerts", "weather"]
    assert status["build_problem"] is None
    assert status["published"] == ["published/porchlight.duckdb"]


def test_the_demo_runs_from_a_wheel_and_never_mixes_with_real_data(tmp_path, exports, monkeypatch):
    uv = os.environ.get("UV") or shutil.which("uv") or pytest.skip("building the wheel needs uv")
    subprocess.run(
        [uv, "build", "-q", "--wheel", "-o", tmp_path, Path(__file__).parents[1]], check=True
    )
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "installed")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "installed"))
    outside = Space(tmp_path)
    where = outside.command(
        Path(sys.executable).name, "-c", "import scoring; print(scoring.__file__)"
    )
    assert "installed" in where

    outside.command("score", "init", "demo")
    demo = Space(tmp_path / "demo")
    # The shipped models take minutes, so .ci/run runs the demo with those.
    demo.use_plain_models()
    assert "synthetic" in demo.command("score", "demo")
    queue = demo.published("from marts.alert_queue")
    assert len(queue) > 10
    assert queue["is_demo"].all()
    assert queue["found_score"].null_count() == 0
    assert "demo data" in demo.score("status")
    assert "score demo --clear" in demo.score("load", "alerts", exports["alerts"], code=1)

    demo.score("demo", "--clear")
    assert not list((demo.root / "published").rglob("*.*"))
    demo.score("load", "alerts", exports["alerts"])
    for arguments in ([], ["--clear"]):
        assert "holds real data" in demo.score("demo", *arguments, code=1)
