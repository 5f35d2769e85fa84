"""The one door to DuckDB. Steps pass SQL and get polars frames."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import duckdb

from scoring.errors import PorchlightError
from scoring.store import schema

if TYPE_CHECKING:
    import polars as pl

# DuckDB would otherwise fetch extensions from the network.
OFFLINE: dict[str, Any] = {"autoinstall_known_extensions": False}


class QueryError(PorchlightError):
    """DuckDB refused a statement."""


def quote(name: str) -> str:
    """Any name as a SQL identifier."""
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    """Any text as a SQL string, for statements that take no parameters."""
    return "'" + text.replace("'", "''") + "'"


def utc_now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def keep_files_private() -> None:
    """Make every file that this process creates readable by its owner only."""
    os.umask(0o077)


class Warehouse:
    """Keyword arguments are a statement's `$parameters`."""

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection

    def execute(self, sql: str, /, **parameters: Any) -> None:
        with _readable_errors():
            self._connection.execute(sql, parameters)
            self._connection.complete()

    def frame(self, sql: str, /, **parameters: Any) -> "pl.DataFrame":
        with _readable_errors():
            return cast("pl.DataFrame", self._connection.sql(sql, params=parameters).pl())

    def rows(self, sql: str, /, **parameters: Any) -> list[dict[str, Any]]:
        with _readable_errors():
            result = self._connection.execute(sql, parameters)
            names = [column[0] for column in result.description]
            return [dict(zip(names, row, strict=True)) for row in result.fetchall()]

    def value(self, sql: str, /, **parameters: Any) -> Any:
        """The first cell of the result, or None where it has no rows."""
        rows = self.rows(sql, **parameters)
        return next(iter(rows[0].values())) if rows else None

    @contextmanager
    def view(self, name: str, frame: "pl.DataFrame") -> Iterator[None]:
        """Let SQL inside the block read a frame by name."""
        self._connection.register(name, frame.to_arrow())
        yield
        # After an error the transaction refuses every statement; the view goes with it.
        self._connection.unregister(name)

    def insert(self, table: str, frame: "pl.DataFrame", /, **constants: Any) -> None:
        """Append rows by column name, with constants as more columns. Any others are null."""
        if frame.is_empty():
            return
        columns = ", ".join(["*", *_as_columns(constants)])
        with self.view("new_rows", frame):
            self.execute(f"insert into {table} by name select {columns} from new_rows", **constants)

    def insert_row(self, table: str, /, **cells: Any) -> None:
        self.execute(f"insert into {table} by name select {', '.join(_as_columns(cells))}", **cells)

    @contextmanager
    def transaction(self, *, keep: bool = True) -> Iterator[None]:
        self.execute("begin")
        try:
            yield
        except BaseException:
            self.execute("rollback")
            raise
        self.execute("commit" if keep else "rollback")


@contextmanager
def open_warehouse(path: Path) -> Iterator[Warehouse]:
    """Open a warehouse, creating it if need be. No other process can use it meanwhile."""
    path.parent.mkdir(mode=0o700, exist_ok=True)
    with _readable_errors():
        connection = duckdb.connect(path, config=OFFLINE)
    with connection:
        connection.execute("set timezone = 'UTC'; set enable_progress_bar = false")
        schema.prepare(connection)
        yield Warehouse(connection)


@contextmanager
def in_memory() -> Iterator[Warehouse]:
    """An empty database that cannot reach files, for SQL over frames."""
    with duckdb.connect(config=OFFLINE | {"enable_external_access": False}) as connection:
        yield Warehouse(connection)


def _as_columns(parameters: dict[str, Any]) -> list[str]:
    return [f"${name} as {quote(name)}" for name in parameters]


@contextmanager
def _readable_errors() -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        if holder := re.search(r"Conflicting lock is held in (.+? \(PID \d+\))", str(error)):
            raise PorchlightError(
                f"The warehouse is in use by {holder[1]}. Close it, or wait for it to finish. "
                "Readers should open the copy in published/."
            ) from None
        raise QueryError(" ".join(str(error).split("\n\nLINE")[0].split())) from error
