"""Remove people from the warehouse and from every published copy, without needing a run."""

import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from scoring.settings.workspace import Workspace
from scoring.store.households import rename_households
from scoring.store.ledger import Ledger
from scoring.store.model_records import MODEL_RECORDS
from scoring.store.publish import STORAGE_VERSION
from scoring.store.published import parquet_folder, reading
from scoring.store.schema import entity_sources, stored_tables
from scoring.store.sharing import copy_access
from scoring.store.swap import staging_folder, swap_file, swap_folder
from scoring.store.traces import Scope, delete_traces
from scoring.store.warehouse import Warehouse, literal

# A failed model's error, or `dbt show`, can quote a row in these.
_DBT_RECORDS = ("logs/dbt.log*", "target/**/run_results.json")


def stored_ids(warehouse: Warehouse, source: str) -> set[str]:
    queries = [
        f"select distinct {table.meta['entity']} from {table}"
        for table in stored_tables()
        if table.meta.get("source") == source and "entity" in table.meta
    ]
    return set(warehouse.frame(" union ".join(queries)).to_series())


def delete_people(
    workspace: Workspace, warehouse: Warehouse, source: str, ids: Collection[str], *, erase: bool
) -> None:
    """Delete every raw, built and scored row of these ids of a source.

    With `erase`, the warehouse is written to a new file when it is closed.
    """
    for pattern in _DBT_RECORDS if erase else ():
        for path in workspace.root.glob(pattern):
            path.unlink()
    with _searching(workspace, warehouse, source, ids) as scope, warehouse.transaction():
        rename_households(warehouse, source, ids)
        delete_traces(warehouse, warehouse.value("select current_database()"), scope)
        if erase:
            warehouse.request_erasure()


def forget_listed(workspace: Workspace, warehouse: Warehouse, ledger: Ledger) -> None:
    """Forget again whoever a restored warehouse has got back."""
    for source in entity_sources():
        if ids := ledger.among(source, stored_ids(warehouse, source)):
            retire_models(workspace, warehouse, source)
            delete_people(workspace, warehouse, source, ids, erase=True)


def retire_models(workspace: Workspace, warehouse: Warehouse, source: str) -> list[str]:
    """Delete the models of a source's tasks, and return those tasks.

    A model keeps a sample of its training rows without ids, so nobody can be picked out of it.
    """
    own = Scope.of(workspace, warehouse, source).is_own_task
    tasks = warehouse.frame(f"select distinct task from scored.models where {own} order by task")
    with warehouse.transaction():
        private = ("meta.model_files", "meta.fold_members", "meta.promotions")
        for table in (*private, *MODEL_RECORDS, "scored.models"):
            warehouse.execute(
                f"delete from {table} where model_id in "
                f"(select model_id from scored.models where {own})"
            )
    return tasks["task"].to_list()


def clean_copies(
    workspace: Workspace, warehouse: Warehouse, source: str, ids: Collection[str]
) -> None:
    """Write the published tables again without these ids, for past audiences too."""
    folder = workspace.published_path
    audiences = workspace.audiences | {each.name for each in folder.glob("parquet/*/")}
    with _searching(workspace, warehouse, source, ids) as scope:
        for audience in sorted(audiences) if folder.is_dir() else ():
            with staging_folder(folder) as staging:
                _clean_parquet(parquet_folder(workspace, audience), staging, warehouse, scope)
                # A copy that waits beside one held open is cleaned too.
                for file in sorted(folder.glob(f"{audience}.duckdb*"), reverse=True):
                    if file.suffix in {".duckdb", ".new"}:
                        _clean_database(file, staging, warehouse, scope)


def remove_list_pages(workspace: Workspace, *, sparing: Collection[Path]) -> None:
    """Delete the pages that show people, except in these folders."""
    for page in workspace.published_path.glob("report/*/list-*"):
        if page.parent not in sparing:
            page.unlink()


@contextmanager
def _searching(
    workspace: Workspace, warehouse: Warehouse, source: str, ids: Collection[str]
) -> Iterator[Scope]:
    people = pl.DataFrame({"id": list(stored_ids(warehouse, source))}, {"id": pl.String})
    with warehouse.view("people", people.with_columns(is_forgotten=pl.col("id").is_in(list(ids)))):
        yield Scope.of(workspace, warehouse, source)


def _clean_parquet(folder: Path, staging: Path, warehouse: Warehouse, scope: Scope) -> None:
    found = {
        file: scope.traces(warehouse, file.name.partition(".parquet")[0], reading(file))
        for file in folder.glob("*.parquet*")
    }
    if any(found.values()):
        (cleaned := staging / "parquet").mkdir()
        copy_access(folder, cleaned)
        for file, traces in found.items():
            new = cleaned / file.name
            if traces:
                kept = traces.without(reading(file))
                warehouse.execute(f"copy ({kept}) to {literal(str(new))} (format parquet)")
            else:
                shutil.copyfile(file, new)
            copy_access(file, new)
        swap_folder(cleaned, folder)


def _clean_database(file: Path, staging: Path, warehouse: Warehouse, scope: Scope) -> None:
    """Readers may hold the file, and deleted rows linger in it, so a new one is written."""
    old, new = staging / "old.duckdb", staging / "new.duckdb"
    shutil.copyfile(file, old)
    with warehouse.attached(old, "old_copy"):
        if has_changed := delete_traces(warehouse, "old_copy", scope):
            with warehouse.attached(new, "new_copy", storage_version=STORAGE_VERSION):
                warehouse.execute("copy from database old_copy to new_copy")
    if has_changed:
        file.with_name(f"{file.name}.wal").unlink(missing_ok=True)
        copy_access(file, new)
        swap_file(new, file)
