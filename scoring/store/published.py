"""Read what an audience was given. Pages made from it cannot show a private column."""

import glob
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from scoring.errors import PorchlightError
from scoring.settings.workspace import Workspace
from scoring.store.warehouse import OFFLINE, Warehouse, literal, quote


def parquet_folder(workspace: Workspace, audience: str) -> Path:
    return workspace.published_path / "parquet" / audience


def report_folder(workspace: Workspace, audience: str) -> Path:
    return workspace.published_path / "report" / audience


def is_published(workspace: Workspace, audience: str) -> bool:
    return (parquet_folder(workspace, audience) / "scored.runs.parquet").is_file()


def reading(file: Path) -> str:
    return f"from read_parquet({literal(glob.escape(str(file)))}, hive_partitioning = false)"


@contextmanager
def open_published(workspace: Workspace, audience: str) -> Iterator[Warehouse]:
    """Views on the Parquet files, since a BI tool may have locked the DuckDB copy."""
    if not is_published(workspace, audience):
        raise PorchlightError(f"Nothing is published for {audience} yet. Run `score run`.")
    with duckdb.connect(config=OFFLINE) as connection:
        copy = Warehouse(connection)
        for file in parquet_folder(workspace, audience).glob("*.*.parquet"):
            schema, name = map(quote, file.stem.split(".", 1))
            copy.execute(
                f"create schema if not exists {schema}; "
                f"create view {schema}.{name} as {reading(file)}"
            )
        yield copy
