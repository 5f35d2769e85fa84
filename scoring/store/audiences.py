"""What each audience may see: its tasks' tables, without private columns."""

from dataclasses import dataclass

from scoring.settings.workspace import Settings
from scoring.store.catalog import Catalog, Table
from scoring.store.warehouse import literal, quote

# The columns of scored tables that quote features' values.
_QUOTING = {
    "explanations": {"value", "wording"},
    "global_explanations": {"wording"},
    "anchors": {"rule", "rule_sql"},
}
EVERY_AUDIENCE = "*"
# A row of these gives an answer away even without its value, as by the sign of a weight.
_ABOUT_ANSWERS = ("explanations", "global_explanations", "drift")
_QUOTED_NAME = '"([^"]+)"'


@dataclass(frozen=True)
class Audience:
    name: str
    settings: Settings
    catalog: Catalog
    # For the warehouse's owner, who may see answers outside the short forms.
    sees_all_answers: bool = False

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

    def whole_of(self, part: Table) -> Table | None:
        """The published table that already holds this one, which then needs no copy."""
        columns = set(published_columns(part))
        wholes = (
            table
            for table in self._feature_tables().values()
            if part.name in table.parts and columns <= set(published_columns(table))
        )
        return None if part in self._feature_tables().values() else next(wholes, None)

    def query(self, table: Table, *, source: str) -> str:
        """SQL for this audience's part of a table, read from `source`."""
        cells = {name: quote(name) for name in published_columns(table)}
        where = "true"
        if table.schema == "scored":
            where = _among("task", self.tasks)
            if table.name in _ABOUT_ANSWERS:
                where += f" and {self._is_shown('feature')}"
            if table.name == "explanation_fits":
                cells["remainder"] = f"{self._remainder()} as remainder"
            for name in cells.keys() & _QUOTING.get(table.name, ()):
                cells[name] = (
                    f"case when not {self._quotes_withheld(table)} then {name} end as {name}"
                )
        if str(table) == "features.catalog":
            is_shown = _among(
                "table_schema || '.' || table_name", [str(each) for each in self.tables]
            )
            where = f"{is_shown} and is_published"
        return f"select {', '.join(cells.values())} from {source} as own where {where}"

    def _quotes_withheld(self, table: Table) -> str:
        """SQL for the rows that quote a column which has been made private since their run."""
        withheld = self._withheld_features()
        if "feature" in table.columns:
            return _among("task || '.' || feature", [".".join(each) for each in withheld])
        tests = [
            f"task = {literal(task)} and contains(rule_sql, {literal(quote(column))})"
            for task, column in withheld
        ]
        # A fold's model selects its own questions, which may not be on the short form.
        named = f"regexp_extract_all(rule_sql, {literal(_QUOTED_NAME)}, 1)"
        tests += [
            f"task = {literal(task)} and not list_has_all({_texts(columns)}, {named})"
            for task, columns in self._on_questionnaires().items()
        ]
        return f"({' or '.join(tests) or 'false'})"

    def _is_named_by(self, mart: Table) -> bool:
        """A mart for every audience may read only the scored tables, which each has a part of."""
        return mart.audience == self.name or (mart.audience == EVERY_AUDIENCE and not mart.sources)

    def _is_shown(self, feature: str) -> str:
        tests = [
            f"(task <> {literal(task)} or {feature} is null or {_among(feature, columns)})"
            for task, columns in self._on_questionnaires().items()
        ]
        return " and ".join(tests) or "true"

    def _remainder(self) -> str:
        """SQL that keeps the parts adding up where reasons are left out."""
        if not (tasks := list(self._on_questionnaires())):
            return "remainder"
        listed = f"""
            select sum(weight) from scored.explanations as reasons
            where reasons.run_id = own.run_id and reasons.entity_id = own.entity_id
                and reasons.method = own.method and {self._is_shown("reasons.feature")}
        """
        return (
            f"if({_among('task', tasks)}, output - base_value - coalesce(({listed}), 0), remainder)"
        )

    def _on_questionnaires(self) -> dict[str, list[str]]:
        """Those tasks' published columns. Old runs may name questions that no table has now."""
        return {
            name: published_columns(table)
            for name, table in self._feature_tables().items()
            if any(each.is_question for each in table.columns.values())
            and not self.sees_all_answers
        }

    def _feature_tables(self) -> dict[str, Table]:
        names = {name: f"features.{self.settings.tasks[name].features}" for name in self.tasks}
        return {name: self.catalog[table] for name, table in names.items() if table in self.catalog}

    def _withheld_features(self) -> list[tuple[str, str]]:
        return [
            (name, column.name)
            for name, table in self._feature_tables().items()
            for column in table.columns.values()
            if not column.is_published and not column.is_question
        ]


def published_columns(table: Table) -> list[str]:
    return [name for name, column in table.columns.items() if column.is_published]


def _among(expression: str, texts: list[str]) -> str:
    return f"list_contains({_texts(texts)}, {expression})"


def _texts(texts: list[str]) -> str:
    return f"[{', '.join(map(literal, texts))}]::varchar[]"
