"""A task's rows: its entry in scoring.yml, joined to the tables that dbt built."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from difflib import get_close_matches
from functools import cached_property
from typing import Self

import polars as pl

from scoring.errors import NotReadyError, PorchlightError, suggest
from scoring.settings.tasks import Task
from scoring.settings.workspace import SETTINGS_FILE, Workspace
from scoring.store.catalog import Catalog, Column, Table
from scoring.store.expressions import columns_in
from scoring.store.sampling import Sample, draw_sample
from scoring.store.spans import Span, main_sources, read_spans
from scoring.store.warehouse import QueryError, Warehouse, quote

# What the engine adds to a task's own columns. Rows come sorted by day, then entity.
ENTITY = "_entity"
DAY = "_day"
ELIGIBLE = "_eligible"
PENDING = "_pending"
ALWAYS = "_always"
IN_HISTORY = "_in_history"
LABEL = "_label"
KNOWN_ON = "_known_on"
MANUAL = "_manual"


@dataclass(frozen=True)
class TaskData:
    workspace: Workspace
    warehouse: Warehouse
    catalog: Catalog
    name: str
    task: Task
    spans: list[Span]
    from_on: date
    as_of: date

    @classmethod
    def open(cls, workspace: Workspace, warehouse: Warehouse, catalog: Catalog, name: str) -> Self:
        task = workspace.settings.tasks[name]
        table = _find_table(catalog, name, "features", task.features)
        loaded, needed = read_spans(warehouse), main_sources(table.sources)
        if not needed:
            raise PorchlightError(
                f"{table} is not built from a loaded source, so it has no last day. "
                "Have it read its inputs through ref() or source()."
            )
        if not loaded.keys() & needed:
            commands = " or ".join(f"`score load {source}`" for source in needed)
            raise NotReadyError(f"nothing is loaded; it needs {commands}")
        spans = [loaded[source] for source in table.sources if source in loaded]
        from_on = min(span.from_on for span in spans if span.source in needed)
        as_of = max(span.through_on for span in spans if span.source in needed)
        data = cls(workspace, warehouse, catalog, name, task, spans, from_on, as_of)
        data._check_settings()
        return data

    @property
    def is_demo(self) -> bool:
        return any(span.is_demo for span in self.spans)

    @property
    def features(self) -> Table:
        return _find_table(self.catalog, self.name, "features", self.task.features)

    @property
    def labels(self) -> Table:
        return _find_table(self.catalog, self.name, "labels", self.task.labels)

    @cached_property
    def inputs(self) -> list[Column]:
        """The columns that models may see."""
        opted_in = [self.column(name, "use_audit") for name in self.task.use_audit]
        return [
            each
            for each in self._with_role("input", "audit")
            if (each.role == "input" or each in opted_in) and each.group not in self.task.without
        ]

    @property
    def audit(self) -> list[Column]:
        return self._with_role("audit")

    @property
    def without_role(self) -> list[Column]:
        return self._with_role(None)

    def column(self, name: str, setting: str) -> Column:
        """The column that a setting names. Case is ignored, as it is in SQL."""
        for column in self.features.columns.values():
            if column.name.lower() == name.lower():
                return column
        hint = suggest(name, self.features.columns)
        raise self.mistake(setting, f"{self.features} has no column '{name}'. {hint}")

    def columns_in(self, expression: str | bool, setting: str) -> list[Column]:
        """The columns that one of the task's SQL expressions reads."""
        try:
            self.warehouse.execute(f"select ({expression}\n) from {self.features.sql} limit 0")
            names = {name.lower() for name in columns_in(str(expression))}
        except QueryError as error:
            raise self.mistake(setting, str(error)) from None
        return [each for each in self.features.columns.values() if each.name.lower() in names]

    def mistake(self, setting: str, problem: str) -> PorchlightError:
        return _mistake(self.name, setting, problem)

    def cohort(self, columns: Iterable[str], *, among: pl.Series | None = None) -> pl.DataFrame:
        """The rows to score tonight, or only those of these entities."""
        sql, order = self._select(columns, where=self.task.cohort), f"order by {DAY}, {ENTITY}"
        if among is None:
            rows = self.warehouse.frame(f"{sql} {order}")
        else:
            with self.warehouse.view("wanted", among.to_frame(ENTITY)):
                rows = self.warehouse.frame(
                    f"from ({sql}) semi join wanted using ({ENTITY}) {order}"
                )
        if rows[ENTITY].has_nulls() or rows[ENTITY].is_duplicated().any():
            raise self.mistake("cohort", f"it must select one row per {self.task.keys.entity}.")
        return rows

    @cached_property
    def sample(self) -> Sample:
        """The part of the history that training and backtests read."""
        return draw_sample(self.warehouse, self.features, self.task)

    def history(self, columns: Iterable[str], *, whole: bool = False) -> pl.DataFrame:
        """The rows to learn from, each with its label if known by the data's last day."""
        where = self.task.history if whole else self.sample.condition
        chosen_by_staff, manual_join = "null::boolean", ""
        if manual := self.task.backtest.manual_review:
            table = _find_table(self.catalog, self.name, "labels", manual)
            chosen_by_staff = "coalesce(manual.label = 1, false)"
            manual_join = self._join(table, "manual")
        rows = self.warehouse.frame(
            f"""
            select
                feature_rows.*,
                labels.label as {LABEL},
                labels.known_on as {KNOWN_ON},
                {chosen_by_staff} as {MANUAL}
            from ({self._select(columns, where=where)}) as feature_rows
            {self._join(self.labels, "labels")}
            {manual_join}
            order by feature_rows.{DAY}, feature_rows.{ENTITY}
            """,
            as_of=self.as_of,
        )
        if rows.select(ENTITY, DAY).is_duplicated().any():
            keys = " and ".join(self.task.keys.columns)
            raise self.mistake("keys", f"{self.features} or {self.labels} repeats a {keys}.")
        if not rows[LABEL].drop_nulls().is_in([0.0, 1.0]).all():
            raise self.mistake("labels", f"{self.labels}.label must be 0 or 1.")
        return rows

    @cached_property
    def labelled_fingerprint(self) -> int:
        """Changes with any input or label of the labelled rows."""
        rows = self.history(column.name for column in self.inputs).drop_nulls(LABEL)
        return int(rows.drop(KNOWN_ON, ALWAYS).hash_rows().to_numpy().sum())

    def validation_rows(self) -> pl.DataFrame:
        """Another population's labelled rows, with those of the inputs that it has."""
        if not self.task.validation:
            raise self.mistake("validation", "name a features model with a `label` column.")
        table = _find_table(self.catalog, self.name, "features", self.task.validation)
        shared = [quote(each.name) for each in self.inputs if each.name in table.columns]
        columns = ", ".join([f"label::double as {LABEL}", *shared])
        return self.warehouse.frame(f"select {columns} from {table.sql} where label in (0, 1)")

    def known_labels(self, table: Table) -> str:
        """SQL for a table's labels known by $as_of. Its day is null if the entity is its key."""
        keys = self.task.keys
        day = (
            f"{quote(keys.time)}::date"
            if keys.time in table.columns and keys.time
            else "null::date"
        )
        return f"""
            select
                {quote(keys.entity)}::varchar as {ENTITY},
                {day} as {DAY},
                label::double as label,
                known_on::date as known_on
            from {table.sql}
            where known_on::date <= $as_of and label is not null
        """

    def _join(self, table: Table, alias: str) -> str:
        keys = [ENTITY, DAY] if self.task.keys.time in table.columns else [ENTITY]
        matches = " and ".join(f"feature_rows.{key} = {alias}.{key}" for key in keys)
        return f"left join ({self.known_labels(table)}) as {alias} on {matches}"

    def _select(self, columns: Iterable[str], *, where: str | bool) -> str:
        task = self.task
        return f"""
            select
                {quote(task.keys.entity)}::varchar as {ENTITY},
                {quote(task.keys.time) if task.keys.time else "null"}::date as {DAY},
                coalesce(({task.eligible}\n)::boolean, false) as {ELIGIBLE},
                coalesce(({task.pending}\n)::boolean, false) as {PENDING},
                coalesce(({task.always_flag}\n)::boolean, false) as {ALWAYS},
                coalesce(({task.history}\n)::boolean, false) as {IN_HISTORY},
                {", ".join(map(quote, dict.fromkeys(columns)))}
            from {self.features.sql}
            where ({where}\n)
        """

    def _with_role(self, *roles: str | None) -> list[Column]:
        return [each for each in self.features.columns.values() if each.role in roles]

    def _check_settings(self) -> None:
        task = self.task
        for key in task.keys.columns:
            if key not in self.features.columns:
                hint = suggest(key, self.features.columns)
                raise self.mistake("keys", f"{self.features} has no column '{key}'. {hint}")
        if self.features.columns[task.keys.entity].role == "private":
            raise self.mistake("keys", f"{task.keys.entity} is private, but lists are published.")
        for name in (task.keys.entity, "label", "known_on"):
            if name not in self.labels.columns:
                raise self.mistake("labels", f"{self.labels} needs a column '{name}'.")
        for name in task.use_audit:
            if self.column(name, "use_audit").role != "audit":
                raise self.mistake("use_audit", f"'{name}' is not an audit column.")
        groups = {column.group for column in self.features.columns.values()}
        for group in set(task.without) - groups:
            # A group may be absent, as ideation is from some forms, but a slip would let it in.
            if near := get_close_matches(group, groups, n=1, cutoff=0.8):
                raise self.mistake("without", f"'{group}' is no group. Did you mean '{near[0]}'?")
        for setting in ("history", "cohort", "eligible", "pending", "always_flag"):
            self.columns_in(getattr(task, setting), setting)


def _mistake(task: str, setting: str, problem: str) -> PorchlightError:
    return PorchlightError(f"{SETTINGS_FILE}, at tasks.{task}.{setting}: {problem}")


def _find_table(catalog: Catalog, task: str, schema: str, name: str) -> Table:
    if table := catalog.get(f"{schema}.{name}"):
        return table
    hint = suggest(name, [table.name for table in catalog.values() if table.schema == schema])
    raise _mistake(task, schema, f"dbt has built no table {schema}.{name}. {hint}")
