"""Features and scores as polars frames, for notebooks and scripts."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path

import polars as pl

from scoring.errors import PorchlightError
from scoring.run.tasks import open_task
from scoring.settings.workspace import Workspace
from scoring.store.audiences import published_columns
from scoring.store.catalog import read_catalog
from scoring.store.published import open_published
from scoring.store.scratch import rebuilt_as_of
from scoring.store.task_data import KNOWN_ON, LABEL, TaskData

__all__ = ["Porchlight", "PorchlightError"]


class Porchlight:
    """A workspace. No call leaves a file open, so a notebook never blocks the nightly job.

    Private columns are never returned. Mistakes raise `PorchlightError`.
    """

    def __init__(self, folder: str | Path | None = None) -> None:
        """By default, the workspace that holds the current folder."""
        self._workspace = Workspace.find(Path(folder) if folder else None)

    def features(self, task: str, *, as_of: date | None = None) -> pl.DataFrame:
        """The rows that a run on that day would score, from what was known by its end.

        A past day is rebuilt with dbt, which takes seconds.
        """
        with self._task(task, as_of) as data:
            columns = published_columns(data.features)
            return data.cohort(columns).select(columns)

    def training_rows(self, task: str, *, as_of: date | None = None) -> pl.DataFrame:
        """Every row whose label was known by that day, with `label` and `known_on`."""
        with self._task(task, as_of) as data:
            columns = published_columns(data.features)
            rows = data.history(columns, whole=True).drop_nulls(LABEL)
            return rows.select(*columns, label=pl.col(LABEL).cast(pl.Int8), known_on=KNOWN_ON)

    def scores(self, task: str, *, as_of: date | None = None) -> pl.DataFrame:
        """The published list that stood on that day, by default the current one, in rank order."""
        return self._published(task, as_of, "from scores order by rank nulls last, entity_id")

    def reasons(self, task: str, *, as_of: date | None = None) -> pl.DataFrame:
        """That list's rows of scored.explanations, for as long as they are retained."""
        return self._published(
            task,
            as_of,
            "from scored.explanations semi join scores using (run_id, entity_id) "
            "order by entity_id, method, position",
        )

    def _published(self, task: str, as_of: date | None, query: str) -> pl.DataFrame:
        audience = self._workspace.task(task).audience
        scores = "from scored.latest where task = $task and $day::date is null"
        if as_of:
            self._require_time(task)
            scores = (
                "from scored.scores where task = $task and as_of = "
                "(select max(as_of) from scored.scores where task = $task and as_of <= $day)"
            )
        with open_published(self._workspace, audience) as copy:
            return copy.frame(f"with scores as ({scores}) {query}", task=task, day=as_of)

    def _require_time(self, task: str) -> None:
        if self._workspace.task(task).keys.time is None:
            raise PorchlightError(f"{task} has no time key, so it has no past days.")

    @contextmanager
    def _task(self, task: str, as_of: date | None) -> Iterator[TaskData]:
        with open_task(self._workspace, task) as data:
            if as_of is None or as_of == data.as_of:
                yield data
                return
            self._require_time(task)
            if not data.from_on <= as_of < data.as_of:
                raise PorchlightError(f"{task}'s data runs from {data.from_on} to {data.as_of}.")
            with rebuilt_as_of(
                self._workspace, data.warehouse, day=as_of, settled=as_of, models=data.task.models
            ) as past:
                yield TaskData.open(self._workspace, past, read_catalog(past), task)
