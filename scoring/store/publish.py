"""Publish each audience's copy. Readers use it because any reader would lock the warehouse."""

from collections.abc import Iterable
from itertools import filterfalse
from pathlib import Path

from scoring.console import say, warn, working
from scoring.settings.workspace import Workspace
from scoring.store.audiences import Audience, published_columns
from scoring.store.catalog import Table, read_catalog
from scoring.store.published import parquet_folder, reading
from scoring.store.sharing import share, warn_if_unreachable
from scoring.store.spans import read_spans
from scoring.store.swap import staging_folder, swap_file, swap_folder
from scoring.store.warehouse import Warehouse, literal, quote

# The oldest format that BI tools' drivers are still on.
STORAGE_VERSION = "v1.0.0"


def publish(workspace: Workspace, warehouse: Warehouse, audiences: Iterable[str]) -> list[str]:
    """Publish those of the audiences that have data, and return them."""
    loaded = read_spans(warehouse).keys()
    # Read anew, since a run can change which questions are on a short form.
    catalog = read_catalog(warehouse)
    published = []
    for name in sorted(audiences):
        audience = Audience(name, workspace.settings, catalog)
        if any(loaded & table.sources for table in audience.tables):
            with working(f"Publishing {name}"):
                _publish_copy(workspace, warehouse, audience)
            say(f"Published published/{name}.duckdb and published/parquet/{name}/.")
            warn_if_unreachable(workspace, name)
            published.append(name)
    return published


def _publish_copy(workspace: Workspace, warehouse: Warehouse, audience: Audience) -> None:
    database = workspace.published_path / f"{audience.name}.duckdb"
    parquet = parquet_folder(workspace, audience.name)
    with staging_folder(workspace.published_path) as staging:
        (staging / "parquet").mkdir()
        _write_parquet(warehouse, audience, staging / "parquet", last=parquet)
        _write_database(warehouse, audience, staging / "copy.duckdb", staging / "parquet")
        share(workspace, audience.name, staging / "parquet", staging / "copy.duckdb")
        swap_folder(staging / "parquet", parquet)
        # A log left by a reader that wrote to the old file would make the new one unopenable.
        database.with_suffix(".duckdb.wal").unlink(missing_ok=True)
        swap_file(staging / "copy.duckdb", database)


def _write_parquet(warehouse: Warehouse, audience: Audience, folder: Path, *, last: Path) -> None:
    held = _held_back(warehouse, audience)
    with warehouse.transaction(keep=False):
        # Marts are views on the scored tables. For now those hold only this audience's part.
        for table in audience.tables:
            if table.schema == "scored":
                whole = quote(f"whole {table.name}")
                warehouse.execute(f"alter table {table.sql} rename to {whole}")
                part = audience.query(table, source=f"scored.{whole}")
                warehouse.execute(f"create view {table.sql} as {part}")
        for table in filterfalse(audience.whole_of, audience.tables):
            query = audience.query(table, source=table.sql)
            if table in held:
                query = _last_published(query, table, _file(last, table))
            target = literal(str(_file(folder, table)))
            warehouse.execute(f"copy ({query}) to {target} (format parquet)")


def _write_database(warehouse: Warehouse, audience: Audience, path: Path, parquet: Path) -> None:
    staged = warehouse.attached(path, "staged", storage_version=STORAGE_VERSION)
    with staged, warehouse.transaction():
        for table in filterfalse(audience.whole_of, audience.tables):
            rows = reading(_file(parquet, table))
            warehouse.execute(f"create schema if not exists staged.{quote(table.schema)}")
            warehouse.execute(f"create table staged.{table.sql} as {rows}")
            warehouse.execute(_comments(table, "table"))
        for part in audience.tables:
            if whole := audience.whole_of(part):
                # A view's tables are looked up in its own database.
                rows = audience.query(part, source=whole.sql)
                warehouse.execute(f"create view staged.{part.sql} as {rows}")
                warehouse.execute(_comments(part, "view"))


def _file(folder: Path, table: Table) -> Path:
    return folder / f"{table}.parquet"


def _held_back(warehouse: Warehouse, audience: Audience) -> list[Table]:
    """The tables of tasks whose last run failed. Their data may be the cause.

    A task with `always_flag` is never held back, since that would hide a new disclosure.
    """
    failed = warehouse.rows(
        "select task from scored.runs where status <> 'replayed' "
        "group by task having arg_max(status, started_at) = 'failed'"
    )
    may_wait = [name for name in audience.tasks if not audience.settings.tasks[name].always_flag]
    tasks = [row["task"] for row in failed if row["task"] in may_wait]
    if tasks:
        warn(f"The last run of {', '.join(tasks)} failed, so its tables stay as last published.")
    tables = audience.tables_of(tasks)
    return tables + audience.marts_on(tables)


def _last_published(query: str, table: Table, file: Path) -> str:
    """SQL for the rows that were published last time, in today's columns."""
    if not file.exists():
        return f"{query} limit 0"
    columns = ", ".join(map(quote, published_columns(table)))
    return f"select {columns} from (({query} limit 0) union all by name {reading(file)})"


def _comments(table: Table, kind: str) -> str:
    comments = {f"{kind} staged.{table.sql}": table.description or ""} | {
        f"column staged.{table.sql}.{quote(name)}": table.columns[name].description
        for name in published_columns(table)
    }
    return ";".join(f"comment on {what} is {literal(text)}" for what, text in comments.items())
