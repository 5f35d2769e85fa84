"""Digests of what a workspace holds, read without Porchlight and without changing it."""

import hashlib
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

# Each group must change in one step.
GROUPS = {
    "loads": r"raw\..*",
    "history": r"scored\.(runs|scores|latest|forecasts|explanations|explanation_fits|drift)",
    "models": r"scored\.models|meta\.(model_files|promotions)",
}
PUBLISHED = ("database", "parquet", "pages")
# These differ between two faultless runs.
_VOLATILE_COLUMNS = r"run_id|content|(loaded|trained|stale)_at"
_VOLATILE_TEXT = r"\b[0-9a-f]{16}\b|(\d+ \w+ \d{4}|[\d-]{10})\D{1,5}\d\d:\d\d[\d:.]*"
_known = {}


def published(root):
    folder = root / "published"
    parquet = sorted(folder.glob("parquet/porchlight/*"))
    pages = sorted(folder.glob("report/porchlight/*"))
    with duckdb.connect() as reader:
        files = {
            path.name: _once(path, lambda path: _digest(reader, f"read_parquet('{path}')"))
            for path in parquet
        }
    return {
        "database": _once(folder / "porchlight.duckdb", _tables),
        "parquet": files,
        "pages": {path.name: re.sub(_VOLATILE_TEXT, "", path.read_text()) for path in pages},
    }


def stored(root, *, without=None):
    """From a copy, since opening the warehouse would recover it before the next command could."""
    with TemporaryDirectory() as folder:
        for path in root.glob("warehouse/porchlight.duckdb*"):
            if path.is_file():
                shutil.copy(path, folder)
        tables = _tables(Path(folder) / "porchlight.duckdb", "|".join(GROUPS.values()), without)
    return {
        group: {name: digest for name, digest in tables.items() if re.fullmatch(pattern, name)}
        for group, pattern in GROUPS.items()
    }


def _once(path, read):
    key = hashlib.sha1(path.read_bytes()).digest()
    if key not in _known:
        _known[key] = read(path)
    return _known[key]


def _tables(path, pattern=".*", without=None):
    with duckdb.connect(path, read_only=True) as database:
        names = database.sql("select schema_name || '.' || table_name from duckdb_tables()")
        return {
            name: _digest(database, name, without)
            for (name,) in names.fetchall()
            if re.fullmatch(pattern, name)
        }


def _digest(database, table, without=None):
    rows = database.sql(f"from {table}")
    is_run = "run_id" in rows.columns
    volatile = _VOLATILE_COLUMNS + "|started_at" * is_run
    names = ", ".join(f'"{name}"' for name in rows.columns if not re.fullmatch(volatile, name))
    for key in {"client_id", "entity_id"} & set(rows.columns) if without else ():
        rows = rows.filter(f"{key} <> '{without}'")
    return rows.aggregate(f"count(*), sum(hash({names}))").fetchall()
