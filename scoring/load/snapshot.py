"""Guard a snapshot of people, which replaces the last one and forgets whoever it lacks."""

from datetime import date, timedelta

import polars as pl

from scoring.errors import PorchlightError
from scoring.load.source import Batch
from scoring.settings.workspace import Workspace
from scoring.store.forget import clean_copies, delete_people, remove_list_pages, retire_models
from scoring.store.schema import stored_tables
from scoring.store.spans import read_spans
from scoring.store.warehouse import Warehouse

_MOST_PEOPLE_LOST, _MOST_ROWS_LOST = 0.1, 0.2
# Merging a few duplicate clients never stops a small agency's load.
_ALWAYS_TOLERATED = 3
_MOST_TIME_LOST = timedelta(days=7)


def remove_people(
    workspace: Workspace, warehouse: Warehouse, source: str, ids: set[str], *, erase: bool
) -> list[str]:
    """Returns what to tell the user. With `erase`, their models and bytes go too."""
    # Imported here, since most loads forget nobody.
    from scoring.report.pages import write_reports

    # Published files first: if this stops midway, the ids are still stored for the next attempt.
    clean_copies(workspace, warehouse, source, ids)
    try:
        written = write_reports(workspace, warehouse, workspace.audiences)
    except Exception:
        if erase:
            remove_list_pages(workspace, sparing=[])
        raise
    remove_list_pages(workspace, sparing=[page.parent for page in written])
    tasks = retire_models(workspace, warehouse, source) if erase else []
    delete_people(workspace, warehouse, source, ids, erase=erase)
    return [f"Deleted the models of {', '.join(tasks)}. The next run trains anew."] if tasks else []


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
        # People age out of a rolling export every night. That alone calls for no new model or file.
        return remarks + remove_people(
            workspace, self._warehouse, self._source, leavers, erase=bool(self._withdrawn)
        )

    def _shortfall(self, through_on: date) -> str | None:
        if len(self._absent) > max(_ALWAYS_TOLERATED, _MOST_PEOPLE_LOST * len(self._stored)):
            return f"lacks {len(self._absent):,} of the {len(self._stored):,} stored clients"
        for table, rows in (self._batch.tables | self._batch.packed).items():
            owners = self._warehouse.frame(
                f"select {self._key}, count(*) as own_rows from {table} group by all"
            )
            before = int(owners.filter(~pl.col(self._key).is_in(self._withdrawn))["own_rows"].sum())
            if before - rows.height > max(_ALWAYS_TOLERATED, _MOST_ROWS_LOST * before):
                return f"has {rows.height:,} rows for {table}, which holds {before:,}"
        last = read_spans(self._warehouse).get(self._source)
        if last and last.through_on - through_on > _MOST_TIME_LOST:
            return f"runs through {through_on}, and the last load through {last.through_on}"
        return None
