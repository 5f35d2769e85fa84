"""Search everything that Porchlight and dbt wrote in a workspace."""

import duckdb
import polars as pl


def every_table(space):
    frames = {
        f"{path.parent.name} {path.name}": pl.read_parquet(path, glob=False)
        for path in space.root.rglob("*.parquet")
    }
    for path in space.root.glob("*/*.duckdb"):
        with duckdb.connect(path, read_only=True) as database:
            tables = database.sql("select schema_name || '.' || table_name from duckdb_tables()")
            for (table,) in tables.fetchall():
                frames[f"{path.parent.name} {table}"] = database.sql(f"from {table}").pl()
    return frames


def files_holding(space, text):
    """Byte by byte, in any case."""
    folders = ("warehouse", "published", "logs", "target")
    paths = (path for folder in folders for path in (space.root / folder).rglob("*"))
    return {
        str(path.relative_to(space.root))
        for path in paths
        if path.is_file() and text.lower().encode() in path.read_bytes().lower()
    }


def cells_holding(space, *texts):
    """Compression can hide text from a search of the bytes."""
    return {
        f"{name} {column.name}"
        for name, frame in every_table(space).items()
        for column in frame
        if column.dtype in (pl.String, pl.List(pl.String))
        and _texts(column).str.contains_any(list(texts), ascii_case_insensitive=True).any()
    }


def _texts(column):
    cells = column.alias("cells")
    return cells if cells.dtype == pl.String else cells.explode()
