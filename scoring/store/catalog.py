"""What dbt recorded about the built tables and their columns."""

import json
from dataclasses import dataclass

from scoring.store.warehouse import Warehouse, quote


@dataclass(frozen=True)
class Option:
    """One of a question's answers."""

    value: str
    label: str
    always_flags: bool


@dataclass(frozen=True)
class Column:
    name: str
    data_type: str
    role: str | None
    group: str
    description: str
    phrase: str | None
    is_published: bool = False
    is_question: bool = False
    options_json: str | None = None

    @property
    def options(self) -> list[Option]:
        return [Option(**each) for each in json.loads(self.options_json or "[]")]


@dataclass(frozen=True)
class Table:
    schema: str
    name: str
    description: str
    audience: str | None
    parts: list[str]
    sql_fingerprint: str | None
    built_from: list[str]
    sources: list[str]
    columns: dict[str, Column]

    def __str__(self) -> str:
        return f"{self.schema}.{self.name}"

    @property
    def sql(self) -> str:
        return f"{quote(self.schema)}.{quote(self.name)}"


Catalog = dict[str, Table]


def read_catalog(warehouse: Warehouse) -> Catalog:
    """The features, labels, marts and scored tables, by schema.name."""
    rows = warehouse.rows(
        """
        select
            table_schema as "schema",
            table_name as name,
            any_value(tables.description) as description,
            any_value(audience) as audience,
            any_value(parts) as parts,
            any_value(sql_fingerprint) as sql_fingerprint,
            any_value(built_from) as built_from,
            any_value(sources) as sources,
            list(
                {
                    'name': column_name,
                    'data_type': data_type,
                    'role': role,
                    'group': coalesce(feature_group, 'other'),
                    'description': coalesce(nullif(catalog.description, ''), column_name),
                    'phrase': phrase,
                    'is_published': is_published,
                    'is_question': is_question,
                    'options_json': options
                }
                order by column_index
            ) as "columns"
        from meta.tables
        inner join features.catalog using (table_schema, table_name)
        group by table_schema, table_name
        order by table_schema, table_name
        """
    )
    tables = (
        Table(**row | {"columns": {each["name"]: Column(**each) for each in row["columns"]}})
        for row in rows
    )
    return {str(table): table for table in tables}
