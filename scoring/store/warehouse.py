"""The one door to DuckDB. Steps pass SQL and get polars frames."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import duckdb

from scoring.errors import DISK_FULL, PorchlightError
from scoring.store import schema
from scoring.store.lock import InUseError, locked, scratch_warehouse
from scoring.store.swap import swap_file

if TYPE_CHECKING:
    import polars as pl

# DuckDB would otherwise fetch extensions from the network.
OFFLINE: dict[str, Any] = {"autoinstall_known_extensions": False}
MEMORY_LIMIT, _MOST_MEMORY = "PORCHLIGHT_MEMORY_LIMIT", 6 * 10**9
# Built tables hold what was derived from erased rows, until a whole build replaces them.
_IS_REBUILT = """
    requested_at < (select max(started_at) from meta.builds where is_whole and status = 'succeeded')
"""


class QueryError(PorchlightError):
    """DuckDB refused a statement."""


class DamagedError(PorchlightError):
    """The warehouse's file cannot be opened."""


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


def limit_memory(connection: duckdb.DuckDBPyConnection) -> None:
    """Past this DuckDB spills to disk. Its own default, most of the machine, starves the models."""
    # Rows that wait to be written cannot spill, and a wide table's would crowd out its joins.
    connection.execute("set write_buffer_row_group_count = 1").complete()
    connection.execute("reset memory_limit").complete()
    [(default,)] = connection.sql(
        "select parse_formatted_bytes(current_setting('memory_limit'))"
    ).fetchall()
    limit = os.environ.get(MEMORY_LIMIT) or f"{min(default // 2, _MOST_MEMORY)}B"
    try:
        connection.execute(f"set memory_limit = {literal(limit)}").complete()
    except duckdb.Error:
        raise PorchlightError(f"{MEMORY_LIMIT} is '{limit}'. Give a size such as 8GB.") from None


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

    def insert_stream(self, table: str, frames: Iterator["pl.DataFrame"]) -> None:
        """Append frames as they come. A transaction holds on to each that `insert` is given."""
        import pyarrow as pa

        tables = (frame.to_arrow() for frame in frames)
        first = next(tables)
        batches = (batch for each in chain([first], tables) for batch in each.to_batches())
        self._connection.register(
            "new_rows", pa.RecordBatchReader.from_batches(first.schema, batches)
        )
        self.execute(f"insert into {table} by name from new_rows")
        self._connection.unregister("new_rows")

    def insert_row(self, table: str, /, **cells: Any) -> None:
        self.execute(f"insert into {table} by name select {', '.join(_as_columns(cells))}", **cells)

    @contextmanager
    def transaction(self, *, keep: bool = True) -> Iterator[None]:
        self.execute("begin")
        try:
            yield
        except BaseException:
            # After a failed write DuckDB refuses this too, which would hide the cause.
            with suppress(PorchlightError):
                self.execute("rollback")
            raise
        self.execute("commit" if keep else "rollback")

    @contextmanager
    def attached(self, path: Path, name: str, *, storage_version: str = "") -> Iterator[None]:
        """Another database file. When the block ends, all that was written is in that one file."""
        options = f"(storage_version {literal(storage_version)})" if storage_version else ""
        self.execute(f"attach {literal(str(path))} as {name} {options}")
        try:
            yield
            self.execute(f"checkpoint {name}")
        except BaseException:
            with suppress(PorchlightError):
                self.execute(f"detach {name}")
            raise
        self.execute(f"detach {name}")

    def has_table(self, name: str) -> bool:
        sql = "from duckdb_tables() where database_name = current_database() and "
        return bool(self.rows(sql + "schema_name || '.' || table_name = $name", name=name))

    def request_erasure(self) -> None:
        """Deleted rows linger in a file's bytes. Have `open_warehouse` write a new one."""
        self.insert_row("meta.erasures", requested_at=utc_now(), is_rewritten=False)


@contextmanager
def open_warehouse(path: Path) -> Iterator[Warehouse]:
    """Open a warehouse, creating it if need be. No other process can use it meanwhile."""
    with locked(path):
        with connect(path) as warehouse:
            yield warehouse
            is_due = warehouse.rows(f"from meta.erasures where not is_rewritten or {_IS_REBUILT}")
        if is_due:
            _rewrite(path)


@contextmanager
def connect(path: Path) -> Iterator[Warehouse]:
    """For the holder of the lock."""
    _create_if_missing(path)
    try:
        with _readable_errors():
            connection = duckdb.connect(path, config=OFFLINE)
    except QueryError as error:
        raise DamagedError(
            f"The warehouse cannot be opened. If a newer Porchlight wrote it, upgrade. If it is "
            f"damaged, use `score restore FILE --force`. DuckDB says: {error}"
        ) from None
    with _readable_errors(), connection:
        connection.execute("set timezone = 'UTC'; set enable_progress_bar = false")
        limit_memory(connection)
        schema.prepare(connection)
        yield Warehouse(connection)


def _create_if_missing(path: Path) -> None:
    """Made aside, since a file cut short in its first bytes could never be opened again."""
    if not path.exists():
        with scratch_warehouse(path) as new, _readable_errors():
            duckdb.connect(new, config=OFFLINE).close()
            path.with_suffix(".duckdb.wal").unlink(missing_ok=True)
            swap_file(new, path)


def _rewrite(path: Path) -> None:
    with scratch_warehouse(path) as new:
        with connect(path) as warehouse, warehouse.attached(new, "rewritten"):
            name = quote(warehouse.value("select current_database()"))
            # With its log folded in, the old file leaves nothing that could be applied to the new.
            warehouse.execute(f"checkpoint; copy from database {name} to rewritten")
            warehouse.execute(f"delete from rewritten.meta.erasures where {_IS_REBUILT}")
            warehouse.execute("update rewritten.meta.erasures set is_rewritten = true")
        shutil.rmtree(path.with_suffix(".duckdb.tmp"), ignore_errors=True)
        path.with_suffix(".duckdb.wal").unlink(missing_ok=True)
        swap_file(new, path)


@contextmanager
def in_memory() -> Iterator[Warehouse]:
    """An empty database that cannot reach files, for SQL over frames."""
    with _empty_database().cursor() as connection:
        yield Warehouse(connection)


@cache
def _empty_database() -> duckdb.DuckDBPyConnection:
    """Opening one takes far longer than a query on a frame. Each cursor has its own views."""
    return duckdb.connect(config=OFFLINE | {"enable_external_access": False})


def _as_columns(parameters: dict[str, Any]) -> list[str]:
    return [f"${name} as {quote(name)}" for name in parameters]


@contextmanager
def _readable_errors() -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        if holder := re.search(r"Conflicting lock is held in (.+? \(PID \d+\))", str(error)):
            raise InUseError(holder[1]) from None
        if isinstance(error, duckdb.OutOfMemoryException):
            raise PorchlightError(f"DuckDB needs more memory. Raise {MEMORY_LIMIT}.") from error
        if re.search("No space left on device|Disk quota exceeded|File too large", str(error)):
            raise PorchlightError(DISK_FULL) from error
        raise QueryError(" ".join(str(error).split("\n\nLINE")[0].split())) from error
