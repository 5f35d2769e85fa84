"""Readies the warehouse for dbt. profiles.yml names this module."""

from pathlib import Path
from typing import Any

from dbt.adapters.duckdb.credentials import DuckDBCredentials
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt.flags import get_flags
from duckdb import DuckDBPyConnection

from scoring.store import neighbourhood, project, schema
from scoring.store.warehouse import OFFLINE, keep_files_private, literal


class Plugin(BasePlugin):
    def update_connection_config(self, creds: DuckDBCredentials, config: dict[str, Any]) -> None:
        keep_files_private()
        # Under `--project-dir`, the path in profiles.yml is still relative to the workspace.
        creds.path = str(_root() / creds.path)
        Path(creds.path).parent.mkdir(exist_ok=True)
        config.update(OFFLINE)

    def configure_connection(self, conn: DuckDBPyConnection) -> None:
        conn.execute("set global timezone = 'UTC'")
        schema.prepare(conn)
        neighbourhood.register(conn)
        self._fingerprint = project.fingerprint(_root())

    def configure_cursor(self, cursor: DuckDBPyConnection) -> None:
        cursor.execute(f"set variable project_fingerprint = {literal(self._fingerprint)}")


def _root() -> Path:
    return Path(getattr(get_flags(), "PROJECT_DIR", None) or ".").resolve()
