"""Remove people from the warehouse and from every published copy, without needing a run."""

import shutil
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from scoring.settings.workspace import Workspace
from scoring.store.model_records import MODEL_RECORDS
from scoring.store.publish import STORAGE_VERSION
from scoring.store.published import reading
from scoring.store.schema import stored_tables
from scoring.store.swap import staging_folder, swap_file
from scoring.store.warehouse import Warehouse, literal, quote

_FORGOTTEN = "(select id from forgotten)"


@dataclass(frozen=True)
class _Scope:
    """Two sources may use the same id, so what is known to be another's is spared.

    Anything unknown, such as a table or task that has since been renamed, is searched.
    """

    id_columns: set[str]
    other_tables: set[str]
    other_tasks: list[str]

    @property
    def is_own_task(self) -> str:
        return f"not list_contains([{', '.join(map(literal, self.other_tasks))}]::varchar[], task)"

    def condition(self, table: str, columns: Iterable[str]) -> str | None:
        """SQL that is true of the table's forgotten rows, or None if it can have none."""
        names = {name.lower() for name in columns}
        if table in self.other_tables or not (keys := sorted(names & self.id_columns)):
            return None
        matches = " or ".join(f"{quote(key)}::varchar in {_FORGOTTEN}" for key in keys)
        return f"({matches}) and {self.is_own_task}" if {"task", "entity_id"} <= names else matches


def forget(workspace: Workspace, warehouse: Warehouse, source: str, ids: Collection[str]) -> None:
    """Delete every raw, built, scored and published row of these ids of a source."""
    scope = _scope(workspace, warehouse, source)
    with warehouse.view("forgotten", pl.DataFrame({"id": list(ids)}, {"id": pl.String})):
        # Copies first: if one cannot be replaced, the ids are still stored for the next attempt.
        _clean_copies(workspace, warehouse, scope)
        with warehouse.transaction():
            _delete(warehouse, warehouse.value("select current_database()"), scope)


def retire_models(workspace: Workspace, warehouse: Warehouse, source: str) -> list[str]:
    """Delete the models of a source's tasks, and return those tasks.

    A model keeps a sample of its training rows without ids, so nobody can be picked out of it.
    """
    own = _scope(workspace, warehouse, source).is_own_task
    tasks = warehouse.frame(f"select distinct task from scored.models where {own} order by task")
    with warehouse.transaction():
        for table in ("meta.model_files", "meta.promotions", *MODEL_RECORDS, "scored.models"):
            warehouse.execute(
                f"delete from {table} where model_id in "
                f"(select model_id from scored.models where {own})"
            )
    return tasks["task"].to_list()


def _scope(workspace: Workspace, warehouse: Warehouse, source: str) -> _Scope:
    raw = [table for table in stored_tables() if "source" in table.meta]
    others = {str(table) for table in raw if table.meta["source"] != source}
    if warehouse.rows("from duckdb_tables() where schema_name = 'meta' and table_name = 'tables'"):
        built = warehouse.frame(
            "select table_schema || '.' || table_name from meta.tables "
            "where len(sources) > 0 and not list_contains(sources, $source)",
            source=source,
        )
        others.update(built.to_series())
    tasks = workspace.settings.tasks
    other_tasks = [name for name, task in tasks.items() if f"features.{task.features}" in others]
    keys = {task.keys.entity.lower() for name, task in tasks.items() if name not in other_tasks}
    keys |= {each.meta.get("entity", "entity_id") for each in raw if str(each) not in others}
    return _Scope(keys | {"entity_id"}, others, other_tasks)


def _delete(warehouse: Warehouse, database: str, scope: _Scope) -> int:
    tables = warehouse.rows(
        """
        select schema_name, table_name, list(column_name) as names
        from duckdb_columns() semi join duckdb_tables() using (database_oid, table_oid)
        where database_name = $database
        group by all
        """,
        database=database,
    )
    deleted = 0
    for schema, name, columns in (table.values() for table in tables):
        if condition := scope.condition(f"{schema}.{name}", columns):
            table = ".".join(map(quote, (database, schema, name)))
            deleted += warehouse.value(f"delete from {table} where {condition}")
    return deleted


def _clean_copies(workspace: Workspace, warehouse: Warehouse, scope: _Scope) -> None:
    folder = workspace.published_path
    if not folder.is_dir():
        return
    # The caller writes these again, from the cleaned copy.
    for page in folder.glob("report/*/list-*"):
        page.unlink()
    with staging_folder(folder) as staging:
        for file in sorted(folder.glob("parquet/*/*.parquet*"), reverse=True):
            _clean_parquet(file, staging / "table.parquet", warehouse, scope)
        audiences = workspace.audiences | {each.name for each in folder.glob("parquet/*/")}
        for audience in sorted(audiences):
            # A copy that waits beside one held open is cleaned too.
            for file in sorted(folder.glob(f"{audience}.duckdb*"), reverse=True):
                if file.suffix in {".duckdb", ".new"}:
                    _clean_database(file, staging, warehouse, scope)


def _clean_parquet(file: Path, new: Path, warehouse: Warehouse, scope: _Scope) -> None:
    rows = reading(file)
    columns = [row["column_name"] for row in warehouse.rows(f"describe {rows}")]
    condition = scope.condition(file.name.partition(".parquet")[0], columns)
    if condition and warehouse.rows(f"select 1 {rows} where {condition} limit 1"):
        kept = f"{rows} where ({condition}) is not true"
        warehouse.execute(f"copy ({kept}) to {literal(str(new))} (format parquet)")
        _replace(file, new)


def _clean_database(file: Path, staging: Path, warehouse: Warehouse, scope: _Scope) -> None:
    """Readers may hold the file, and deleted rows linger in it, so a new one is written."""
    old, new = staging / "old.duckdb", staging / "new.duckdb"
    shutil.copyfile(file, old)
    warehouse.execute(f"attach {literal(str(old))} as old_copy")
    try:
        if deleted := _delete(warehouse, "old_copy", scope):
            options = f"storage_version '{STORAGE_VERSION}'"
            warehouse.execute(f"attach {literal(str(new))} as new_copy ({options})")
            warehouse.execute("copy from database old_copy to new_copy; checkpoint new_copy")
    finally:
        warehouse.execute("detach old_copy; detach database if exists new_copy")
    if deleted:
        file.with_name(f"{file.name}.wal").unlink(missing_ok=True)
        _replace(file, new)


def _replace(file: Path, new: Path) -> None:
    shutil.copymode(file, new)
    swap_file(new, file)
