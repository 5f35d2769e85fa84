"""A task's working list: the rows of one of its marts, in the mart's order."""

from dataclasses import dataclass
from typing import Self

import polars as pl

from scoring.errors import PorchlightError, suggest
from scoring.report.published_task import PublishedTask
from scoring.settings.report import WorkingList
from scoring.store.warehouse import quote


@dataclass(frozen=True)
class Listing:
    mart: str
    settings: WorkingList
    rows: pl.DataFrame
    id_column: str
    descriptions: dict[str, str]

    @classmethod
    def read(cls, published: PublishedTask, mart: str | None = None) -> Self:
        lists = published.task.report.lists
        mart = mart or next(iter(lists))
        if mart not in lists:
            raise PorchlightError(f"{published.name} has no list '{mart}'. {suggest(mart, lists)}")
        columns = published.mart_columns(mart, "lists")
        id_column = "entity_id" if "entity_id" in columns else published.task.keys.entity
        for name in (id_column, *lists[mart].show):
            if name not in columns:
                problem = f"marts.{mart} publishes no column '{name}'. {suggest(name, columns)}"
                raise published.mistake(f"lists.{mart}", problem)
        task = "task" if "task" in columns else "$task"
        rows = published.frame(f"from marts.{quote(mart)} where {task} = $task")
        return cls(mart, lists[mart], rows, id_column, columns)

    @property
    def ids(self) -> pl.Series:
        return self.rows[self.id_column].cast(pl.String)
