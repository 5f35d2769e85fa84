"""One task as its audience sees it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl

from scoring.errors import PorchlightError, suggest
from scoring.settings.tasks import Task
from scoring.settings.workspace import SETTINGS_FILE
from scoring.store.warehouse import Warehouse

Row = dict[str, Any]
# Columns of a mart that a page's banners and header already give.
BOOKKEEPING = {"task", "run_id", "model_id", "as_of", "is_stale", "stale_at", "is_demo", "measure"}


@dataclass(frozen=True)
class PublishedTask:
    copy: Warehouse
    name: str
    task: Task

    @property
    def title(self) -> str:
        return self.task.report.title or self.name.replace("_", " ").capitalize()

    def rows(self, sql: str, **parameters: Any) -> list[Row]:
        """The result of a query about $task."""
        return self.copy.rows(sql, task=self.name, **parameters)

    def frame(self, sql: str, **parameters: Any) -> pl.DataFrame:
        return self.copy.frame(sql, task=self.name, **parameters)

    @cached_property
    def run(self) -> Row | None:
        """The run that made the current list."""
        run = self._last_run("status = 'succeeded'")
        # A run may have scored only the rows that changed. Pages describe the whole list.
        [counts] = self.rows(
            "select count(*) as rows_scored, count(*) filter (flagged) as rows_flagged "
            "from scored.latest where task = $task"
        )
        return run and run | counts

    @cached_property
    def last_attempt(self) -> Row | None:
        return self._last_run("status <> 'replayed'")

    @cached_property
    def models(self) -> list[Row]:
        return self.rows("from scored.models where task = $task order by trained_at desc")

    @property
    def model(self) -> Row | None:
        """The model behind the current list. It is gone if it held someone since forgotten."""
        used = self.run and self.run["model_id"]
        return next((each for each in self.models if each["model_id"] == used), None)

    def descriptions(self, schema: str, table: str) -> dict[str, str]:
        """Each published column of a table, in plain words."""
        rows = self.copy.rows(
            "select column_name, coalesce(nullif(description, ''), column_name) as description "
            "from features.catalog where table_schema = $schema and table_name = $table "
            "order by column_index",
            schema=schema,
            table=table,
        )
        return {row["column_name"]: row["description"] for row in rows}

    def mart_columns(self, mart: str, setting: str) -> dict[str, str]:
        if columns := self.descriptions("marts", mart):
            return columns
        marts = self.copy.frame(
            "select distinct table_name from features.catalog where table_schema = 'marts'"
        )
        hint = suggest(mart, marts.to_series())
        raise self.mistake(setting, f"no mart '{mart}' is published. {hint}")

    def mistake(self, setting: str, problem: str) -> PorchlightError:
        return PorchlightError(f"{SETTINGS_FILE}, at tasks.{self.name}.report.{setting}: {problem}")

    def _last_run(self, where: str) -> Row | None:
        runs = self.rows(
            f"from scored.runs where task = $task and {where} order by started_at desc limit 1"
        )
        return runs[0] if runs else None
