"""Readies the warehouse for dbt. profiles.yml names this module."""

from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from dbt.adapters.duckdb.credentials import DuckDBCredentials
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt.flags import get_flags
from dbt_common.exceptions import DbtRuntimeError
from duckdb import DuckDBPyConnection

from scoring.errors import PorchlightError
from scoring.store import neighbourhood, project
from scoring.store.lock import locked
from scoring.store.warehouse import OFFLINE, connect, keep_files_private, limit_memory, literal

# dbt keeps the warehouse open until its process ends, so the lock is kept as long.
_held = ExitStack()


class Plugin(BasePlugin):
    def update_connection_config(self, creds: DuckDBCredentials, config: dict[str, Any]) -> None:
        keep_files_private()
        # Under `--project-dir`, the path in profiles.yml is still relative to the workspace.
        creds.path = str(_root() / creds.path)
        # dbt makes these before any plugin runs, and an error in them can quote a row.
        for name in ("logs", "target"):
            with suppress(OSError):
                (_root() / name).chmod(0o700)
        try:
            _held.close()
            _held.enter_context(locked(Path(creds.path)))
            with connect(Path(creds.path)):
                pass
        except PorchlightError as error:
            # dbt would print any other error with a traceback.
            raise DbtRuntimeError(str(error)) from None
        config.update(OFFLINE)

    def configure_connection(self, conn: DuckDBPyConnection) -> None:
        conn.execute("set global timezone = 'UTC'")
        limit_memory(conn)
        neighbourhood.register(conn)
        self._fingerprint = project.fingerprint(_root())
        self._is_edited = project.has_edited_alert_sql(_root())

    def configure_cursor(self, cursor: DuckDBPyConnection) -> None:
        cursor.execute(f"set variable project_fingerprint = {literal(self._fingerprint)}")
        cursor.execute(f"set variable has_edited_alert_sql = {self._is_edited}")


def _root() -> Path:
    return Path(getattr(get_flags(), "PROJECT_DIR", None) or ".").resolve()
