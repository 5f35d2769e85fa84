"""Rough-sleeper alerts, from StreetLink, a 311 service or any layout."""

from datetime import datetime, timedelta
from hashlib import blake2b
from typing import ClassVar

import polars as pl

from scoring.load.alert_merge import merge_with_stored
from scoring.load.fields import is_rounded_id, parse_choice, parse_id
from scoring.load.layout import Layout, match_layout
from scoring.load.places import Point, main_city, parse_places
from scoring.load.privacy import blank_private_details
from scoring.load.records import Records
from scoring.load.source import Batch, Request, Source, Span
from scoring.load.summary import Note
from scoring.load.times import parse_times, today
from scoring.store.warehouse import Warehouse

_TYPED_BY_HAND = (
    *("gender", "age_group", "reporter", "time_seen"),
    *("location_text", "appearance_text", "concerns_text"),
)
_STORED = (
    *("opened_at", "alert_id", "closed_at", "latitude", "longitude"),
    *("channel", "provider", "outcome", *_TYPED_BY_HAND),
)
_OPENED, _CLOSED, _ID = pl.col("opened_at"), pl.col("closed_at"), pl.col("alert_id")
# Earlier times are what programs write for "none", such as 1900-01-01 and 1970-01-01.
_EARLIEST = datetime(1990, 1, 1)
_SMALLEST_QUOTED_GROUP = 5
_MOST_QUOTED = 10


class AlertLayout(Layout):
    FIELDS = (*_STORED, "place", "status", "kind")
    CHOICES: ClassVar = {
        "outcome": ("found", "not_found", "referred", "hotspot", "duplicate", "not_referred"),
        "channel": ("phone", "web", "app", "other"),
        "status": ("open", "closed"),
        "kind": ("alert",),
    }


def read(request: Request, warehouse: Warehouse) -> Batch:
    match = match_layout(request.path, "alerts", AlertLayout, request.layout, request.options)
    records = Records(match.table, match.layout)
    _keep_alerts(records)
    _apply_status(records)
    _parse_times(records, request.timezone)
    parse_places(records, _home(records, request, warehouse))
    records.update(**{name: blank_private_details(pl.col(name)) for name in _TYPED_BY_HAND})
    _identify(records, request)
    _parse_channels(records)
    unmapped = _parse_outcomes(records)

    absent = [name for name in _STORED if name not in records.headers]
    if "place" in records.headers:
        absent = [name for name in absent if name not in ("latitude", "longitude")]
    rows = merge_with_stored(records, warehouse, absent=absent).select(_STORED)
    span = Span.of(records.rows["opened_at"])
    remarks = [f"The file has no column for: {', '.join(absent)}."] if absent else []
    return Batch(match.name, [records], {"raw.alerts": rows}, span, unmapped, remarks)


SOURCE = Source(read, key=("alert_id",), made_ids="auto-[0-9a-f]{16}")


def _choices(records: Records, field: str) -> pl.Series:
    phrases = records.layout.values.get(field, {})
    return parse_choice(records.rows[field], phrases, AlertLayout.CHOICES[field])


def _keep_alerts(records: Records) -> None:
    """A 311 feed mixes every kind of request. The layout's `keep`, if it has one, has chosen."""
    if records.layout.keep or records.rows["kind"].drop_nulls().n_unique() < 2:
        return
    is_other = _choices(records, "kind").is_null()
    if is_other.all():
        problem = "the file mixes several kinds of request. Choose with `keep` in a layout."
        raise records.error("kind", is_other, problem)
    records.leave_out(
        is_other, "left out as other kinds of request: choose with `keep` in a layout"
    )


def _apply_status(records: Records) -> None:
    """Where there is a status, an alert's last update and notes close it only if that says so."""
    if "status" not in records.headers:
        return
    records.update(status=_choices(records, "status"))
    status = pl.col("status")
    records.note(status.is_null(), "taken as open: the status is not one in the layout's `values`")
    records.update(
        closed_at=pl.when(status == "closed").then(_CLOSED),
        outcome=pl.when(status == "closed").then("outcome"),
    )
    records.set_aside(
        (status == "closed") & _CLOSED.is_null(),
        "closed, but with no closing time",
        field="closed_at",
        cure="Fill it in, or map `closed_at` to a column that has it.",
    )


def _parse_times(records: Records, timezone: str) -> None:
    parse_times(records, ["opened_at", "closed_at"], timezone)
    records.update(closed_at=pl.when(_CLOSED.ge(_EARLIEST)).then(_CLOSED))
    records.set_aside(
        _OPENED.is_null() | _OPENED.lt(_EARLIEST),
        "no opening time",
        field="opened_at",
        cure="Fill it in, or map `opened_at` to a column that has it.",
    )
    # A day's grace, for a file from a zone that is ahead.
    tomorrow = today(timezone) + timedelta(days=1)
    cure = "Correct the date, or check `date_order`."
    for field in ("opened_at", "closed_at"):
        is_future = pl.col(field).dt.date() > tomorrow
        records.set_aside(is_future, "a date in the future", field=field, cure=cure)
    is_backwards = _CLOSED.dt.date() < _OPENED.dt.date()
    records.set_aside(is_backwards, "closed before it was opened", field="closed_at", cure=cure)
    # A closing date with no time reads as midnight, which can be before the opening.
    records.update(closed_at=pl.when(_CLOSED.lt(_OPENED)).then(_OPENED).otherwise(_CLOSED))


def _home(records: Records, request: Request, warehouse: Warehouse) -> Point | None:
    # Stored alerts of the file's own period do not count, or they could never be corrected.
    [stored] = warehouse.rows(
        "select median(latitude) as north, median(longitude) as east from raw.alerts "
        "where opened_at not between $first and $last",
        first=records.rows["opened_at"].min(),
        last=records.rows["opened_at"].max(),
    )
    if stored["north"] is not None:
        return stored["north"], stored["east"]
    return None if request.is_demo else main_city(request.timezone)


def _identify(records: Records, request: Request) -> None:
    """Leave one row for each id, making ids where there are none."""
    records.set_aside(
        is_rounded_id(_ID),
        "an id that a spreadsheet has rounded",
        field="alert_id",
        cure="Export the file again, and do not save it from a spreadsheet.",
    )
    records.update(alert_id=parse_id(_ID))
    request.leave_out_forgotten(records, "alert_id")
    if records.rows["alert_id"].has_nulls():
        records.note(_ID.is_null(), "given an id made from the opening time and place")
        records.update(alert_id=_ID.fill_null(_made_ids(records.rows)))
    if not records.rows["alert_id"].is_duplicated().any():
        return
    records.set_aside(
        _OPENED.ne(_OPENED.first().over(_ID)),
        "the id of an alert that was opened at another time",
        field="alert_id",
        cure="Map `alert_id` to a column that tells alerts apart, or leave it out of the layout.",
    )
    newest = pl.col("row_number").sort_by(_CLOSED, "row_number").last().over(_ID)
    records.set_aside(pl.col("row_number") != newest, "another row has the same alert")


def _made_ids(rows: pl.DataFrame) -> pl.Series:
    """Ids from what does not change as an alert is worked on. Twins are numbered."""
    place = pl.col("latitude", "longitude").round(5).cast(pl.String).fill_null("")
    twin = pl.int_range(pl.len()).over("facts", order_by=[*_TYPED_BY_HAND, "row_number"])
    facts = rows.with_columns(facts=pl.concat_str(_OPENED.dt.epoch("s"), place, separator=" "))
    texts = facts.select(pl.concat_str("facts", twin, separator=" ")).to_series()
    return pl.Series(
        [f"auto-{blake2b(text.encode(), digest_size=8).hexdigest()}" for text in texts]
    )


def _parse_channels(records: Records) -> None:
    channels = _choices(records, "channel")
    is_unmapped = records.rows["channel"].is_not_null() & channels.is_null()
    records.note(is_unmapped, "given the channel 'other': theirs is not in the layout's `values`")
    records.update(channel=pl.when(is_unmapped).then(pl.lit("other")).otherwise(channels))


def _parse_outcomes(records: Records) -> list[Note]:
    """Map the outcomes, and list the texts that match nothing, commonest first."""
    outcomes = _choices(records, "outcome")
    groups = (
        records.rows.filter(pl.col("outcome").is_not_null() & outcomes.is_null())
        .group_by(text=blank_private_details(pl.col("outcome")).fill_null(""))
        .agg("row_number", count=pl.len())
        .sort("count", "text", descending=[True, False])
    )
    records.update(outcome=outcomes, has_outcome_text=pl.col("outcome").is_not_null())
    records.note(
        pl.col("outcome").is_not_null() & _CLOSED.is_null(),
        "with an outcome but no closing time, so without a label",
    )
    # Rarer text could be a name.
    quoted = groups.filter(pl.col("count") >= _SMALLEST_QUOTED_GROUP).head(_MOST_QUOTED)
    notes = [Note.about(pl.Series(rows), repr(text[:200])) for text, rows, _ in quoted.rows()]
    if len(others := groups[quoted.height :]["row_number"].explode()):
        notes.append(Note.about(others, "with rarer texts"))
    return notes
