"""Write docs/tables.md from the catalog. Run it in the checkout, after `dbt build`."""

import re
from itertools import groupby
from pathlib import Path

from scoring.settings.workspace import Workspace
from scoring.store.catalog import Catalog, Column, Table, read_catalog
from scoring.store.warehouse import open_warehouse

PAGE = Path(__file__).with_name("tables.md")
_INTRODUCTION = """\
# Tables

`docs/write_tables.py` writes this page from `features.catalog`, which has the same in SQL, with
your own tables too. Where columns differ only in their numbers, the first stands for all.
Columns whose role is `private` are never published.
"""
_SCHEMAS = ("marts", "scored", "labels", "features")


def table_reference(catalog: Catalog, task_tables: set[str]) -> str:
    """The tables that are joined into a task's features are described by that table."""
    tables = [
        table
        for schema in _SCHEMAS
        for table in catalog.values()
        if table.schema == schema and (schema != "features" or table.name in task_tables)
    ]
    contents = [
        f"- {', '.join(f'[{each}](#{schema}{each.name})' for each in own)}"
        for schema, own in groupby(tables, lambda table: table.schema)
    ]
    return "\n".join([_INTRODUCTION, *contents, *map(_section, tables)]) + "\n"


def _section(table: Table) -> str:
    families: dict[str, list[Column]] = {}
    for column in table.columns.values():
        is_numbered = table.schema == "features"
        family = re.sub(r"\d+", "#", column.name) if is_numbered else column.name
        families.setdefault(family, []).append(column)
    lines = [f"\n## {table}\n", " ".join((table.description or "").split()), ""]
    lines += ["| Column | Type | Role | Meaning |", "|---|---|---|---|"]
    for first, *others in families.values():
        name = f"`{first.name}`" + (f" and {len(others)} more" if others else "")
        meaning = " ".join(first.description.split()).replace("|", r"\|")
        lines.append(f"| {name} | {first.data_type} | {first.role} | {meaning} |")
    return "\n".join(lines)


def reference_of(workspace: Workspace) -> str:
    shown = {"catalog", *(task.features for task in workspace.settings.tasks.values())}
    with open_warehouse(workspace.warehouse_path) as warehouse:
        return table_reference(read_catalog(warehouse), shown)


if __name__ == "__main__":
    PAGE.write_text(reference_of(Workspace.find()), encoding="utf-8")
