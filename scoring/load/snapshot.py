"""Guard a snapshot of people, which replaces the last one and forgets whoever it lacks."""

from datetime import date, timedelta

import polars as pl

from scoring.errors import PorchlightError
from scoring.load.source import Batch
from scoring.settings.workspace import Workspace
from scoring.store.forget import forget, retire_models
from scoring.store.schema import stored_tables
from scoring.store.spans import read_spans
from scoring.store.warehouse import Warehouse

_MOST_PEOPLE_LOST, _MOST_ROWS_LOST = 0.1, 0.2
# Merging a few duplicate clients never stops a small agency's load.
_ALWAYS_TOLERATED = 3
_MOST_TIME_LOST = timedelta(days=7)


class Snapshot:
    def __init__(self, warehouse: Warehouse, source: str, people: str, batch: Batch) -> None:
        self._warehouse, self._source, self._batch = warehouse, source, batch
        self._key = next(each.meta["entity"] for each in stored_tables() if str(each) == people)
        self._stored = set(warehouse.frame(f"select {self._key} from {people}").to_series())
        self._withdrawn = self._stored & batch.withheld
        self._absent = self._stored - batch.withheld - set(batch.tables[people][self._key])

    def check(self, file_name: str, through_on: date) -> None:
        if problem := self._shortfall(through_on):
            raise PorchlightError(
                f"{file_name} {problem}, so it looks partial or old, and nothing was loaded. If it "
                "is right, load it with --force: people who are not in it lose their score history."
            )

    def forget_leavers(self, workspace: Workspace) -> list[str]:
        """Returns what to tell the user."""
        if not (leavers := self._withdrawn | self._absent):
            return []
        remarks = [
            f"Removed from every table and published copy: {len(self._withdrawn):,} who withdrew "
            f"or are excluded, and {len(self._absent):,} who are no longer in the export."
        ]
        # People age out of a rolling export every night, and that alone calls for no new model.
        if self._withdrawn and (tasks := retire_models(workspace, self._warehouse, self._source)):
            remarks.append(f"Deleted the models of {', '.join(tasks)}. The next run trains anew.")
        forget(workspace, self._warehouse, self._source, leavers)
        # Imported here, since most loads forget nobody.
        from scoring.report.pages import write_reports

        write_reports(workspace, self._warehouse, workspace.audiences)
        return remarks

    def _shortfall(self, through_on: date) -> str | None:
        if len(self._absent) > max(_ALWAYS_TOLERATED, _MOST_PEOPLE_LOST * len(self._stored)):
            return f"lacks {len(self._absent):,} of the {len(self._stored):,} stored clients"
        for table, rows in self._batch.tables.items():
            owners = self._warehouse.frame(f"select {self._key} from {table}")
            before = owners.filter(~pl.col(self._key).is_in(self._withdrawn)).height
            if before - rows.height > max(_ALWAYS_TOLERATED, _MOST_ROWS_LOST * before):
                return f"has {rows.height:,} rows for {table}, which holds {before:,}"
        last = read_spans(self._warehouse).get(self._source)
        if last and last.through_on - through_on > _MOST_TIME_LOST:
            return f"runs through {through_on}, and the last load through {last.through_on}"
        return None
