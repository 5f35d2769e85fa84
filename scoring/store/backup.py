"""Back up what cannot be rebuilt, as a zip of Parquet files that any later release can read."""

import json
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from scoring.errors import PorchlightError
from scoring.settings.workspace import SETTINGS_FILE, Workspace
from scoring.store import schema
from scoring.store.forget import forget_listed
from scoring.store.ledger import LEDGER_FILE, Ledger
from scoring.store.lock import locked, scratch_warehouse
from scoring.store.project import project_files
from scoring.store.published import reading
from scoring.store.spans import Span, read_spans
from scoring.store.swap import swap_file
from scoring.store.warehouse import (
    DamagedError,
    Warehouse,
    connect,
    literal,
    open_warehouse,
    utc_now,
)

_MANIFEST = "backup.json"
# These describe one warehouse file and its built tables.
_LEFT_OUT = {"meta.format", "meta.builds", "meta.erasures"}
# dbt builds this one, but forgetting needs it sooner, to tell which source a task is of.
_LINEAGE = "meta.tables"


def back_up(workspace: Workspace, path: Path) -> None:
    if path.exists():
        raise PorchlightError(f"{path} already exists. Choose a new name.")
    if path.resolve().is_relative_to(workspace.published_path):
        raise PorchlightError("A backup is private, and cannot go in published/.")
    path.parent.mkdir(parents=True, exist_ok=True)
    with (
        open_warehouse(workspace.warehouse_path) as warehouse,
        scratch_warehouse(workspace.warehouse_path) as scratch,
    ):
        if not read_spans(warehouse):
            raise PorchlightError("Nothing is loaded, so there is nothing to back up.")
        staged = path.with_name(f"{path.name}.part")
        try:
            with zipfile.ZipFile(staged, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as out:
                _write(out, workspace, warehouse, scratch.with_name("table.parquet"))
            swap_file(staged, path)
        finally:
            staged.unlink(missing_ok=True)


def restore(workspace: Workspace, path: Path, *, force: bool) -> list[Span]:
    """Make a whole new warehouse, and only then put it in the old one's place."""
    target = workspace.warehouse_path
    with _open_backup(path) as (backup, manifest), locked(target):
        if manifest["timezone"] != workspace.settings.timezone:
            raise PorchlightError(
                f"{path.name} has its times in {manifest['timezone']}. Set `timezone` to that "
                f"in {SETTINGS_FILE}, and restore again."
            )
        _check_replaceable(target, is_demo=manifest["is_demo"], force=force)
        ledger = Ledger.of(workspace)
        ledger.merge(Ledger.parse(backup.read(LEDGER_FILE)))
        with scratch_warehouse(target) as scratch:
            with open_warehouse(scratch) as warehouse:
                _read(backup, manifest["tables"], warehouse, scratch.with_name("table.parquet"))
                forget_listed(workspace, warehouse, ledger)
                spans = list(read_spans(warehouse).values())
                warehouse.execute("checkpoint")
            ledger.save(workspace)
            target.with_suffix(".duckdb.wal").unlink(missing_ok=True)
            swap_file(scratch, target)
    return spans


def _write(out: zipfile.ZipFile, workspace: Workspace, warehouse: Warehouse, file: Path) -> None:
    tables = [name for name in _kept_tables() if warehouse.has_table(name)]
    for table in tables:
        options = "format parquet, compression zstd"
        warehouse.execute(f"copy {table} to {literal(str(file))} ({options})")
        out.write(file, f"tables/{table}.parquet")
    for own in (workspace.root / SETTINGS_FILE, *project_files(workspace.root)):
        out.write(own, f"project/{own.relative_to(workspace.root).as_posix()}")
    out.writestr(LEDGER_FILE, bytes(Ledger.of(workspace)))
    manifest = {
        "format": schema.FORMAT_VERSION,
        "made_at": utc_now().isoformat(timespec="seconds"),
        "timezone": warehouse.value("select timezone from raw.loads"),
        "is_demo": warehouse.value("select is_demo from raw.loads"),
        "tables": tables,
    }
    out.writestr(_MANIFEST, json.dumps(manifest, indent=1))


def _read(backup: zipfile.ZipFile, tables: list[str], warehouse: Warehouse, file: Path) -> None:
    if unknown := sorted(set(tables) - set(_kept_tables())):
        raise PorchlightError(f"The backup holds {unknown[0]}, a newer table. Upgrade Porchlight.")
    for table in tables:
        with backup.open(f"tables/{table}.parquet") as packed, file.open("wb") as unpacked:
            shutil.copyfileobj(packed, unpacked)
        verb = f"create table {table} as" if table == _LINEAGE else f"insert into {table} by name"
        warehouse.execute(f"{verb} {reading(file)}")


def _kept_tables() -> list[str]:
    return [*(str(each) for each in schema.stored_tables() if str(each) not in _LEFT_OUT), _LINEAGE]


@contextmanager
def _open_backup(path: Path) -> Iterator[tuple[zipfile.ZipFile, dict[str, Any]]]:
    damaged = PorchlightError(
        f"{path.name} is not a whole backup made by `score backup`. Nothing was changed."
    )
    try:
        with zipfile.ZipFile(path) as backup:
            if _MANIFEST not in backup.namelist() or backup.testzip():
                raise damaged
            manifest = json.loads(backup.read(_MANIFEST))
            schema.check_format(path.name, manifest["format"])
            yield backup, manifest
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, json.JSONDecodeError):
        raise damaged from None


def _check_replaceable(target: Path, *, is_demo: bool, force: bool) -> None:
    try:
        with connect(target) as warehouse:
            spans = read_spans(warehouse).values()
    except DamagedError:
        if force:
            return
        raise
    if any(span.is_demo != is_demo for span in spans):
        raise PorchlightError(
            "Demo and real data never mix. Restore into a new workspace, from `score init DIR`."
        )
    if spans and not force:
        raise PorchlightError(
            "This workspace holds data. With --force the backup replaces it, and every load, "
            "score and model since the backup is lost."
        )
