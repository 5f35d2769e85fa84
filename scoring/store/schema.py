"""The tables that Python fills. dbt's source files declare them, and are their only definition."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import duckdb
import yaml

from scoring.errors import PorchlightError
from scoring.store.project import SHIPPED

# New tables and columns are added in place. Any other change needs a new version and a migration.
FORMAT_VERSION = 1


@dataclass(frozen=True)
class StoredTable:
    schema: str
    name: str
    types: dict[str, str]
    meta: dict[str, Any]

    def __str__(self) -> str:
        return f"{self.schema}.{self.name}"


@cache
def stored_tables() -> list[StoredTable]:
    return [
        StoredTable(
            schema=source.get("schema", source["name"]),
            name=table["name"],
            types={column["name"]: column["data_type"] for column in table["columns"]},
            meta=table.get("config", {}).get("meta", {}),
        )
        for path in sorted((SHIPPED / "models_sql" / "sources").glob("*.yml"))
        for source in yaml.load(path.read_bytes(), yaml.CSafeLoader)["sources"]
        for table in source["tables"]
    ]


def entity_sources() -> list[str]:
    """The sources whose rows are about people."""
    return sorted({table.meta["source"] for table in stored_tables() if "entity" in table.meta})


def prepare(connection: duckdb.DuckDBPyConnection) -> None:
    """Refuse a warehouse of a newer format, and create whatever it lacks."""
    present = dict(
        connection.execute(
            "select schema_name || '.' || table_name, list(column_name) from duckdb_columns() "
            "where database_name = current_database() group by all"
        ).fetchall()
    )
    changes = []
    for table in stored_tables():
        known = present.get(str(table), [])
        missing = [f'"{name}" {kind}' for name, kind in table.types.items() if name not in known]
        if known:
            changes += [f"alter table {table} add column {column}" for column in missing]
        else:
            changes.append(f"create schema if not exists {table.schema}")
            changes.append(f"create table {table} ({', '.join(missing)})")
    if "meta.format" in present:
        [(version,)] = connection.execute("select version from meta.format").fetchall()
        check_format("The warehouse", version)
    else:
        changes.append(f"insert into meta.format values ({FORMAT_VERSION})")
    if changes:
        connection.execute(";".join(["begin", *changes, "commit"]))


def check_format(name: str, version: int) -> None:
    if version > FORMAT_VERSION:
        raise PorchlightError(
            f"{name} has format {version}, and this Porchlight reads up to {FORMAT_VERSION}. "
            "Upgrade Porchlight."
        )
