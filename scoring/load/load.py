"""Load one export: read it whole, then write it in one transaction."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

import polars as pl

from scoring.console import working
from scoring.errors import PorchlightError, suggest
from scoring.load import alerts, hifis, hmis, weather
from scoring.load.layout import DateOrder
from scoring.load.records import Records
from scoring.load.snapshot import Snapshot, remove_people
from scoring.load.source import Batch, Request, Span
from scoring.load.storing import record_load, write_batch
from scoring.load.summary import LoadSummary, Note
from scoring.load.survey import source as survey
from scoring.load.times import today
from scoring.settings.workspace import SETTINGS_FILE, Workspace
from scoring.store.forget import stored_ids
from scoring.store.ledger import Ledger
from scoring.store.spans import read_spans
from scoring.store.warehouse import Warehouse

SOURCES = {
    "alerts": alerts.SOURCE,
    "weather": weather.SOURCE,
    "hifis": hifis.SOURCE,
    "hmis": hmis.SOURCE,
    "survey": survey.SOURCE,
}


def load_source(
    workspace: Workspace,
    warehouse: Warehouse,
    source: str,
    path: Path,
    *,
    layout: str | None = None,
    from_on: date | None = None,
    through_on: date | None = None,
    date_order: DateOrder | None = None,
    units: str | None = None,
    force: bool = False,
    switches: Sequence[str] = (),
    is_demo: bool = False,
) -> LoadSummary:
    if source not in SOURCES:
        raise PorchlightError(f"'{source}' is not a source. {suggest(source, SOURCES)}")
    timezone = workspace.settings.timezone
    _check_fits_stored_loads(warehouse, timezone, is_demo)
    _check_no_rival(warehouse, source)
    if through_on and through_on > today(timezone):
        raise PorchlightError(f"--through {through_on} is in the future. Give today or earlier.")
    options = {key: value for key, value in [("date_order", date_order), ("units", units)] if value}
    options |= dict.fromkeys(switches, "on")

    with working(f"Loading {path.name}"):
        request = Request(source, path, layout, options, workspace, is_demo, force)
        batch = SOURCES[source].read(request, warehouse)
        for records in batch.files:
            records.check_faults()
        span = _span_after(warehouse, source, batch.span, from_on, through_on)
        remarks = batch.remarks.copy()
        if Ledger.of(workspace).has_any(source):
            remarks.append("Anyone who was forgotten is left out.")
            # They are still stored only where `score forget` was interrupted.
            if ids := request.forgotten_among(pl.Series(list(stored_ids(warehouse, source)))):
                remarks += remove_people(workspace, warehouse, source, ids, erase=True)
        if people := SOURCES[source].people:
            snapshot = Snapshot(warehouse, source, people, batch)
            if not force:
                snapshot.check(path.name, (span | batch.span).through_on)
            remarks += snapshot.forget_leavers(workspace)
        elif span | batch.span != span:
            remarks.append("Rows outside the span are stored, but not used.")
        with warehouse.transaction():
            rows_new = write_batch(warehouse, SOURCES[source], batch)
            summary = LoadSummary(
                source=source,
                file_name=path.name,
                layout=batch.layout,
                timezone=timezone,
                from_on=span.from_on,
                through_on=span.through_on,
                rows_taken=sum(records.count for records in batch.files),
                rows_new=rows_new,
                set_aside=_by_file(batch, lambda file: [each.note for each in file.rows_set_aside]),
                notes=_by_file(batch, lambda file: file.notes),
                unmapped=batch.unmapped,
                remarks=remarks,
                is_demo=is_demo,
            )
            record_load(warehouse, summary, batch)
    return summary


def _check_fits_stored_loads(warehouse: Warehouse, timezone: str, is_demo: bool) -> None:
    for stored in warehouse.rows("select distinct is_demo, timezone from raw.loads"):
        if stored["is_demo"] and not is_demo:
            raise PorchlightError(
                "This workspace holds the demo, which never mixes with real data. "
                "Remove it with `score demo --clear`, then load again."
            )
        if is_demo and not stored["is_demo"]:
            raise PorchlightError(
                "This workspace holds real data, which never mixes with the demo, and which "
                "`score demo --clear` leaves alone. Make another with `score init DIR`."
            )
        if stored["timezone"] != timezone:
            raise PorchlightError(
                f"The stored times are in {stored['timezone']}, but {SETTINGS_FILE} says "
                f"{timezone}. Set `timezone` back, or load everything into a new workspace."
            )


def _check_no_rival(warehouse: Warehouse, source: str) -> None:
    for rival in read_spans(warehouse).keys() & SOURCES[source].rivals:
        raise PorchlightError(
            f"This workspace holds {rival} data. Two systems' ids and spans do not line up, so "
            f"{source} needs a workspace of its own: make one with `score init DIR`."
        )


def _span_after(
    warehouse: Warehouse, source: str, span: Span, from_on: date | None, through_on: date | None
) -> Span:
    latest = (
        "select from_on, through_on from raw.loads where source = $source order by load_id desc"
    )
    if SOURCES[source].key and (earlier := warehouse.rows(f"{latest} limit 1", source=source)):
        span |= Span(**earlier[0])
    span = Span(from_on or span.from_on, through_on or span.through_on)
    if span.from_on > span.through_on:
        raise PorchlightError(
            f"The span would run from {span.from_on} back to {span.through_on}. "
            "Check --from and --through."
        )
    return span


def _by_file(batch: Batch, notes_of: Callable[[Records], list[Note]]) -> list[Note]:
    """Row numbers need their file's name where a load has several."""
    is_mixed = len({file.file_name for file in batch.files}) > 1
    return [
        replace(note, text=f"{file.file_name}: {note.text}") if is_mixed else note
        for file in batch.files
        for note in notes_of(file)
    ]
