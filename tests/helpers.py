"""Drive a workspace as its users do: through the real commands, dbt and DuckDB."""

import io
import os
import shutil
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import Mock, patch

import duckdb
import pytest
import yaml

from scoring.cli import main
from scoring.store.init import init_workspace
from scoring.store.warehouse import open_warehouse
from tests import warm_dbt

BIN = Path(sys.executable).parent
SHAP_ONLY = {"lime": "none", "anchors": "none"}


def real_data(name):
    """A public data file that is not part of the repository."""
    if "PORCHLIGHT_TEST_DATA" not in os.environ:
        pytest.skip("set PORCHLIGHT_TEST_DATA to the folder of public data files")
    return Path(os.environ["PORCHLIGHT_TEST_DATA"]).resolve() / name


def _checked(done, code):
    assert done.returncode == code, done.stdout
    assert "Traceback" not in done.stdout, done.stdout
    return done.stdout


@dataclass
class Space:
    root: Path

    @classmethod
    def new(cls, root, timezone="UTC"):
        init_workspace(root, timezone=timezone)
        return cls(root)

    def copy(self, root):
        shutil.copytree(self.root, root)
        return Space(root)

    def command(self, program, *arguments, code=0):
        """Run a command, check its exit code, and return all that it printed."""
        done = subprocess.run(
            [BIN / program, *map(str, arguments)],
            cwd=self.root,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        return _checked(done, code)

    def score(self, *arguments, code=0):
        """As `command`, but in this process, which saves seconds of imports on each call."""
        printed = io.StringIO()
        with (
            chdir(self.root),
            patch.object(sys, "argv", ["score", *map(str, arguments)]),
            patch("scoring.store.builds.subprocess", Mock(run=warm_dbt.run)),
            redirect_stdout(printed),
            redirect_stderr(printed),
            pytest.raises(SystemExit) as ended,
        ):
            main()
        assert (ended.value.code or 0) == code, printed.getvalue()
        return printed.getvalue()

    def dbt(self, *arguments, code=0):
        """As `command`, but in a dbt process that has already started."""
        return _checked(warm_dbt.run(["dbt", *arguments], cwd=self.root), code)

    def build(self, *arguments, code=0):
        return self.dbt("build", *arguments, code=code)

    def warehouse(self):
        return open_warehouse(self.root / "warehouse" / "porchlight.duckdb")

    def frame(self, sql):
        with self.warehouse() as warehouse:
            return warehouse.frame(sql)

    def execute(self, sql):
        with self.warehouse() as warehouse:
            warehouse.execute(sql)

    def value(self, sql):
        return self.frame(sql).item()

    def published(self, sql, audience="porchlight"):
        with duckdb.connect(self.root / "published" / f"{audience}.duckdb", read_only=True) as copy:
            return copy.sql(sql).pl()

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def count_fewer_neighbourhoods(self):
        """Nearly every command costs more with each column, and these leave a quarter of them."""
        path = self.root / "dbt_project.yml"
        project = yaml.safe_load(path.read_text())
        few = {"alert_radii_m": [250, 1000], "alert_windows_days": [28, 360]}
        project["vars"] = project.get("vars", {}) | few
        path.write_text(yaml.safe_dump(project, sort_keys=False))

    def use_plain_models(self):
        """For tests of the whole path, which the choice of model does not alter."""
        self.count_fewer_neighbourhoods()
        plain = {"topics": {}, "explain": SHAP_ONLY, "backtest": {"folds": 2}}
        for task in yaml.safe_load((self.root / "scoring.yml").read_text())["tasks"]:
            self.set_task(task, candidates=["logistic"], **plain)

    def set_task(self, name, **settings):
        """Change one task in scoring.yml, or add it."""
        whole = yaml.safe_load((self.root / "scoring.yml").read_text())
        whole["tasks"].setdefault(name, {}).update(settings)
        self.write("scoring.yml", yaml.safe_dump(whole, sort_keys=False))
