"""Run dbt, and tell whether what it built can be trusted."""

import os
import re
import subprocess
import sys
from pathlib import Path

from scoring.console import working
from scoring.errors import PorchlightError
from scoring.store import project
from scoring.store.warehouse import Warehouse

_LOG_LINES_SHOWN = 30


def run_dbt(root: Path, *arguments: str, warehouse_path: Path | None = None) -> None:
    """Run dbt in a process of its own: in this one it would keep its lock on the warehouse."""
    environment = dict(os.environ)
    if warehouse_path:
        environment["PORCHLIGHT_WAREHOUSE"] = str(warehouse_path)
    with working("Building tables with dbt"):
        done = subprocess.run(
            [sys.executable, "-c", "from dbt.cli.main import cli; cli()", *arguments, "--quiet"],
            cwd=root,
            env=environment | {"DBT_USE_COLORS": "false"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
    if done.returncode:
        log = re.split(r"Traceback \(most recent call last\)", done.stdout)[0].strip().splitlines()
        raise PorchlightError("\n".join(["dbt failed:", *log[:_LOG_LINES_SHOWN]]))


def build_problem(root: Path, warehouse: Warehouse) -> str | None:
    """Why the built tables may not match the loaded data and the SQL, or None if they do."""
    builds = warehouse.rows(
        """
        from meta.builds
        where started_at >= (select max(started_at) from meta.builds where is_whole)
        order by started_at
        """
    )
    if not builds:
        return "There has been no whole `dbt build` yet."
    for build in builds:
        match build["status"]:
            case "failed":
                return f"The last `dbt build` failed at {build['failed_node']}."
            case "running":
                return "The last `dbt build` did not finish."
            case "sampled":
                return "The last `dbt build` left rows out, with --empty or --sample."
    if builds[0]["load_id"] != warehouse.value("select coalesce(max(load_id), 0) from raw.loads"):
        return "The last `dbt build` is older than the last load."
    if warehouse.rows("from meta.erasures where requested_at > $at", at=builds[0]["started_at"]):
        return "Someone has been forgotten since the last `dbt build`."
    if builds[0]["project_fingerprint"] != project.fingerprint(root):
        return "The dbt project has changed since the last whole `dbt build`."
    return None


def require_current_build(root: Path, warehouse: Warehouse) -> None:
    if problem := build_problem(root, warehouse):
        raise PorchlightError(f"{problem} Run `dbt build`, and try again once it passes.")
