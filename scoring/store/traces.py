"""Find a source's forgotten ids in any table. The view `people` has each id, and is_forgotten."""

from dataclasses import dataclass
from typing import Self

from scoring.settings.workspace import Workspace
from scoring.store.schema import stored_tables
from scoring.store.warehouse import Warehouse, literal, quote

_FORGOTTEN = "(select id from people where is_forgotten)"
_LEAST_SHARE_OF_IDS = 0.9


@dataclass(frozen=True)
class Traces:
    own_rows: str  # SQL that is true of the people's own rows
    mentions: list[str]  # the columns in which other people's rows name them

    def without(self, rows: str) -> str:
        cells = f"* replace ({', '.join(self._blanked('{1} as {0}'))})" if self.mentions else "*"
        return f"select {cells} {rows} where ({self.own_rows}) is not true"

    def remove(self, warehouse: Warehouse, table: str) -> None:
        warehouse.execute(f"delete from {table} where {self.own_rows}")
        for assignment in self._blanked("{0} = {1}"):
            warehouse.execute(f"update {table} set {assignment}")

    def _blanked(self, form: str) -> list[str]:
        return [
            form.format(name, f"case when {name} not in {_FORGOTTEN} then {name} end")
            for name in map(quote, self.mentions)
        ]


@dataclass(frozen=True)
class Scope:
    """Two sources may use the same id, so what is known to be another's is spared.

    Anything unknown, such as a table or task that has since been renamed, is searched.
    """

    id_columns: set[str]
    other_tables: set[str]
    other_tasks: list[str]

    @classmethod
    def of(cls, workspace: Workspace, warehouse: Warehouse, source: str) -> Self:
        raw = [table for table in stored_tables() if "source" in table.meta]
        others = {str(table) for table in raw if table.meta["source"] != source}
        if warehouse.has_table("meta.tables"):
            built = warehouse.frame(
                "select table_schema || '.' || table_name from meta.tables "
                "where len(sources) > 0 and not list_contains(sources, $source)",
                source=source,
            )
            others.update(built.to_series())
        tasks = workspace.settings.tasks
        other_tasks = [name for name in tasks if f"features.{tasks[name].features}" in others]
        keys = {task.keys.entity.lower() for name, task in tasks.items() if name not in other_tasks}
        keys |= {each.meta.get("entity", "entity_id") for each in raw if str(each) not in others}
        return cls(keys | {"entity_id"}, others, other_tasks)

    @property
    def is_own_task(self) -> str:
        return f"not list_contains([{', '.join(map(literal, self.other_tasks))}]::varchar[], task)"

    def traces(self, warehouse: Warehouse, table: str, rows: str) -> Traces | None:
        """What the table, read by the SQL `rows`, holds of the forgotten people, if anything."""
        if table in self.other_tables:
            return None
        described = warehouse.rows(f"describe {rows}")
        types = {each["column_name"].lower(): each["column_type"] for each in described}
        keys = sorted(types.keys() & self.id_columns)
        texts = [name for name, kind in types.items() if kind == "VARCHAR" and name not in keys]
        # Only built tables are judged by their values: a mistake there lasts until the next build.
        is_built = table.partition(".")[0] not in {"raw", "scored", "meta", "seeds"}
        mentions = _holding_ids(warehouse, rows, texts) if is_built and texts else []
        if not keys:
            keys, mentions = mentions, []
        if not keys:
            return None
        own_rows = " or ".join(f"{quote(key)}::varchar in {_FORGOTTEN}" for key in keys)
        if {"task", "entity_id"} <= types.keys():
            own_rows = f"({own_rows}) and {self.is_own_task}"
        if mentions or warehouse.rows(f"select 1 {rows} where {own_rows} limit 1"):
            return Traces(own_rows, mentions)
        return None


def delete_traces(warehouse: Warehouse, database: str, scope: Scope) -> bool:
    """Returns whether the database had any."""
    tables = warehouse.rows(
        "select schema_name, table_name from duckdb_tables() where database_name = $database",
        database=database,
    )
    has_changed = False
    for schema, name in (table.values() for table in tables):
        table = ".".join(map(quote, (database, schema, name)))
        if traces := scope.traces(warehouse, f"{schema}.{name}", f"from {table}"):
            traces.remove(warehouse, table)
            has_changed = True
    return has_changed


def _holding_ids(warehouse: Warehouse, rows: str, columns: list[str]) -> list[str]:
    """The columns that hold a forgotten id and little but ids, whatever they are called."""
    cells = ", ".join(f"({at}, {quote(name)})" for at, name in enumerate(columns))
    found = warehouse.rows(
        f"""
        with cells as (
            select distinct unnest([{cells}]::struct(place integer, cell varchar)[]) as it {rows}
        )
        select it.place as place
        from cells left join people on it.cell = people.id
        where it.cell is not null
        group by all
        having bool_or(is_forgotten) and count(people.id) >= {_LEAST_SHARE_OF_IDS} * count(*)
        """
    )
    return [columns[row["place"]] for row in found]
