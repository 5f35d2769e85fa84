"""What each audience may see: its tasks' tables, without private columns."""

from dataclasses import dataclass

from scoring.settings.workspace import Settings
from scoring.store.catalog import Catalog, Table
from scoring.store.warehouse import literal, quote

PUBLISHED_ROLES = ("key", "input", "context", "audit")
# The columns of scored tables that quote features' values.
_QUOTING = {
    "explanations": {"value", "wording"},
    "global_explanations": {"wording"},
    "anchors": {"rule", "rule_sql"},
}
EVERY_AUDIENCE = "*"


@dataclass(frozen=True)
class Audience:
    name: str
    settings: Settings
    catalog: Catalog

    @property
    def tasks(self) -> list[str]:
        return [name for name, task in self.settings.tasks.items() if task.audience == self.name]

    def tables_of(self, tasks: list[str]) -> list[Table]:
        """The tasks' features and labels, and the feature and label tables behind those."""
        names: set[str] = set()
        for task in (self.settings.tasks[name] for name in tasks):
            for own in (f"features.{task.features}", f"labels.{task.labels}"):
                names.update(self.catalog[own].built_from if own in self.catalog else ())
        return [
            table
            for name, table in self.catalog.items()
            if name in names and table.schema in {"features", "labels"}
        ]

    def marts_on(self, tables: list[Table]) -> list[Table]:
        names = {str(table) for table in tables}
        return [
            mart
            for mart in self.catalog.values()
            if mart.schema == "marts" and names & set(mart.built_from)
        ]

    @property
    def tables(self) -> list[Table]:
        own = self.tables_of(self.tasks)
        sources = {source for table in own for source in table.sources}
        # A mart that names no audience goes only where all its sources may go.
        marts = [
            mart
            for mart in self.marts_on(own)
            if mart.audience is None and sources >= set(mart.sources)
        ]
        rest = [
            table
            for table in self.catalog.values()
            if table.schema == "scored" or (table.schema == "marts" and self._is_named_by(table))
        ]
        return [
            table
            for table in (*own, *marts, *rest, self.catalog["features.catalog"])
            if published_columns(table)
        ]

    def query(self, table: Table, *, source: str) -> str:
        """SQL for this audience's part of a table, read from `source`."""
        cells = {name: quote(name) for name in published_columns(table)}
        where = "true"
        if table.schema == "scored":
            where = _among("task", self.tasks)
            for name in cells.keys() & _QUOTING.get(table.name, ()):
                cells[name] = (
                    f"case when not {self._quotes_withheld(table)} then {name} end as {name}"
                )
        if str(table) == "features.catalog":
            is_shown = _among(
                "table_schema || '.' || table_name", [str(each) for each in self.tables]
            )
            where = f"{is_shown} and {_among('role', list(PUBLISHED_ROLES))}"
        return f"select {', '.join(cells.values())} from {source} where {where}"

    def _quotes_withheld(self, table: Table) -> str:
        """SQL for the rows that quote a column which has been made private since their run."""
        withheld = self._withheld_features()
        if "feature" in table.columns:
            return _among("task || '.' || feature", [".".join(each) for each in withheld])
        tests = [
            f"task = {literal(task)} and contains(rule_sql, {literal(quote(column))})"
            for task, column in withheld
        ]
        return f"({' or '.join(tests) or 'false'})"

    def _is_named_by(self, mart: Table) -> bool:
        """A mart for every audience may read only the scored tables, which each has a part of."""
        return mart.audience == self.name or (mart.audience == EVERY_AUDIENCE and not mart.sources)

    def _withheld_features(self) -> list[tuple[str, str]]:
        return [
            (name, column.name)
            for name in self.tasks
            if (table := self.catalog.get(f"features.{self.settings.tasks[name].features}"))
            for column in table.columns.values()
            if column.role not in PUBLISHED_ROLES
        ]


def published_columns(table: Table) -> list[str]:
    return [name for name, column in table.columns.items() if column.role in PUBLISHED_ROLES]


def _among(expression: str, texts: list[str]) -> str:
    return f"list_contains([{', '.join(map(literal, texts))}]::varchar[], {expression})"
