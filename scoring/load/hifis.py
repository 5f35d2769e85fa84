"""The HIFIS client export: one flat file, in which a row is one record of one client."""

from datetime import date, datetime, timedelta

import polars as pl

from scoring.errors import PorchlightError
from scoring.load.clients import (
    CLIENT,
    check_stays_end,
    excluded_among,
    is_sensitive,
    parse_client_ids,
    parse_with_birth_dates,
    without,
)
from scoring.load.fields import fold, once_each, parse_amount, parse_id, parse_yes_no
from scoring.load.layout import Layout, match_layout
from scoring.load.packed import PackedRecords, Seen
from scoring.load.privacy import blank_private_details
from scoring.load.records import Records
from scoring.load.source import Batch, Request, Source, Span
from scoring.load.times import settle_date_order, today
from scoring.settings.workspace import Shelter
from scoring.store.project import SHIPPED
from scoring.store.warehouse import Warehouse

_OF_CLIENT = (
    "born_on",
    "gender",
    "indigenous_status",
    "citizenship",
    "veteran_status",
    "weight_kg",
)
_AMOUNTS = ("monthly_income", "expense_amount", "spdat_score")
_YES_NO = ("is_essential", "is_diagnosed", "is_self_reported", "is_suspected")
# What a record is about. If that is sensitive, so is the whole record.
_SUBJECTS = ("health_issue", "contributing_factor", "behavioural_factor", "life_event")
_DETAILS = ("organization", "service_reason", "restriction_reason", "income_type", "expense_type")
_OF_RECORD = (
    *("client_id", "service_id", "service_type", "started_at", "ended_at"),
    *("expense_frequency", "education_level", "severity", "prescreen_period"),
    *(*_AMOUNTS, *_YES_NO, *_SUBJECTS, *_DETAILS),
)
_TIMES, _DAY = ("started_at", "ended_at", "born_on"), pl.col("day")
_STARTED, _ENDED, _SERVICE = pl.col("started_at"), pl.col("ended_at"), pl.col("service")
# Model-labelled, in English and French.
_NO_CONSENT = "(?i)d[eé]clin|refus|withdr[ae]w|r[eé]vo[kq]|rescind|retir[eé]"
# Earlier times are what programs write for "none", such as 1900-01-01 and 1970-01-01.
_EARLIEST = datetime(1990, 1, 1)
_MOST_STRAYS, _LONGEST_LULL = 0.01, timedelta(days=90)


class HifisLayout(Layout):
    FIELDS = (*_OF_RECORD, *_OF_CLIENT, "consent", "family_id", "relationship")


def read(request: Request, warehouse: Warehouse) -> Batch:
    match = match_layout(
        request.path, "hifis", HifisLayout, request.layout, request.options, in_blocks=True
    )
    name, records = match.name, PackedRecords(match.table, match.layout, match.later_blocks)
    del match  # The file's cells are most of a load's memory.
    records.read(_parse_ids)
    members = _distinct(records, "client_id", "consent", "family_id", "relationship")
    withheld, remarks = _withheld(members, records, request, warehouse)
    families = without(withheld, members.drop("consent"), household="family_id")
    _leave_out(records, withheld, request.workspace.settings.shelter)
    if not records.count:
        raise _no_stays(records)
    settle_date_order(records, records.packed.frames("row_number", *_TIMES), _TIMES)
    clients, stays, services = _parse(records, request.timezone)

    if stays.is_empty():
        raise _no_stays(records)
    check_stays_end(records.file_name, stays["started_at"], stays["ended_at"])
    span = Span(_first_day(services), Span.of(stays["started_at"]).through_on)
    if strays := services.filter(_DAY.lt(span.from_on))["len"].sum():
        remarks.append(f"Records long before the rest, which do not move the span: {strays:,}.")
    families = families.drop_nulls("family_id").unique().join(clients, on="client_id", how="semi")
    tables = {"raw.hifis_clients": clients, "raw.hifis_families": families}
    packed = {"raw.hifis_records": records.packed}
    return Batch(name, [records], tables, span, remarks=remarks, withheld=withheld, packed=packed)


def _no_stays(records: Records) -> PorchlightError:
    return PorchlightError(
        f"{records.file_name} has no row whose ServiceType is Stay. Export shelter stays too."
    )


def _parse_ids(records: Records) -> None:
    parse_client_ids(records)
    records.update(
        **{name: once_each(parse_id, records.rows[name]) for name in ("service_id", "family_id")}
    )


def _distinct(records: PackedRecords, *columns: str) -> pl.DataFrame:
    return pl.concat(rows.unique() for rows in records.packed.frames(*columns)).unique()


def _withheld(
    members: pl.DataFrame, records: Records, request: Request, warehouse: Warehouse
) -> tuple[set[str], list[str]]:
    stored = warehouse.frame("select client_id from raw.hifis_clients")["client_id"]
    excluded, remarks = excluded_among(pl.concat([members["client_id"], stored]), request)
    declined = set(members.filter(pl.col("consent").str.contains(_NO_CONSENT))["client_id"])
    if "consent" not in records.headers:
        remarks.append("The file has no ConsentType column, so nobody was left out for consent.")
    elif declined:
        remarks.append(f"Clients left out because they declined consent: {len(declined):,}.")
    withheld = declined | excluded
    if members["client_id"].is_in(withheld).all():
        raise PorchlightError(
            f"{records.file_name}: every client declined consent or is on the exclusion list, "
            "so there is nothing to load."
        )
    return withheld, remarks


def _leave_out(records: PackedRecords, withheld: set[str], settings: Shelter) -> None:
    ids, seen = pl.Series(list(withheld), dtype=pl.String).implode(), Seen()

    def in_block(block: Records) -> None:
        block.rows = block.rows.select("row_number", *_OF_RECORD, *_OF_CLIENT)
        block.rows = block.rows.filter(~CLIENT.is_in(ids))
        # A client in several families has each record once for each.
        block.set_aside(pl.lit(seen.again(block.rows.select(_OF_RECORD))), "repeats an earlier row")
        _classify(block)
        _drop_sensitive(block, settings)
        _blank_contact_details(block)

    records.revise(in_block)


def _parse(records: PackedRecords, timezone: str) -> tuple[pl.DataFrame, ...]:
    """Returns the clients, the stays' times, and how many services began on each day."""
    clients, stays, services = [], [], []

    def by_client(rows: pl.DataFrame) -> pl.DataFrame:
        return rows.group_by("client_id").agg(pl.col(_OF_CLIENT).drop_nulls().first())

    def in_block(block: Records) -> None:
        _parse_times(block, timezone)
        _parse_numbers(block)
        clients.append(by_client(block.rows))
        times = block.rows.select(_SERVICE, _STARTED, _ENDED)
        stays.append(times.filter(_SERVICE == "stay").drop("service"))
        # A life event or an illness may be dated long before the system was in use.
        services.append(times.filter(_SERVICE != "fact").group_by(day=_STARTED.dt.date()).len())
        block.rows = block.rows.select("row_number", *_OF_RECORD)

    records.revise(in_block)
    return by_client(pl.concat(clients)), pl.concat(stays), pl.concat(services)


def _classify(records: Records) -> None:
    known = pl.read_csv(SHIPPED / "seeds" / "hifis_service_types.csv")
    records.set_aside(
        pl.col("service_type").is_null(),
        "no service type",
        field="service_type",
        cure="Fill it in.",
    )
    records.update(service_type=once_each(fold, records.rows["service_type"]))
    records.update(service=pl.col("service_type").replace_strict(*known, default="other"))
    records.leave_out(_SERVICE == "unused", "medications and diets, which are never stored")
    records.note(_SERVICE == "other", "of a service type that counts only as contact")


def _drop_sensitive(records: Records, settings: Shelter) -> None:
    """Without a note: row numbers would point at the people."""

    def speaks_of_it(name: str) -> pl.Series:
        cells = records.rows[name]
        return once_each(lambda text: is_sensitive(text, settings), cells).fill_null(False)

    subjects = map(speaks_of_it, ("service_type", *_SUBJECTS))
    records.rows = records.rows.filter(~pl.any_horizontal(subjects))
    records.update(**{name: pl.when(~speaks_of_it(name)).then(name) for name in _DETAILS})


def _blank_contact_details(records: Records) -> None:
    """These wordings are published, and a city may let staff type them."""
    for name in (*_SUBJECTS, *_DETAILS):
        records.update(**{name: once_each(blank_private_details, records.rows[name])})


def _parse_times(records: Records, timezone: str) -> None:
    parse_with_birth_dates(records, ["started_at", "ended_at"], timezone)
    records.update(ended_at=pl.when(_ENDED >= _EARLIEST).then(_ENDED))
    is_service = _SERVICE != "fact"
    records.set_aside(
        is_service & (_STARTED.is_null() | (_STARTED < _EARLIEST)),
        "no start, or one before 1990",
        field="started_at",
        cure="Fill in when the service began.",
    )
    records.set_aside(_STARTED.is_null(), "undated, so it cannot be placed in the client's history")
    records.set_aside(
        (_SERVICE == "stay") & (_STARTED.dt.date() > today(timezone) + timedelta(days=1)),
        "a stay that begins in the future",
        field="started_at",
        cure="Correct it, or check `date_order`.",
    )


def _parse_numbers(records: Records) -> None:
    parsers = dict.fromkeys((*_AMOUNTS, "weight_kg"), parse_amount)
    for name, parse in (parsers | dict.fromkeys(_YES_NO, parse_yes_no)).items():
        records.parse_or_blank(name, parse)


def _first_day(services: pl.DataFrame) -> date:
    """A few records long before the rest are mistyped or carried over, and begin no history."""
    days = services.group_by("day").agg(pl.col("len").sum()).sort("day")
    share_before = (pl.col("len").cum_sum() - pl.col("len")) / pl.col("len").sum()
    follows_gap = (_DAY.diff() > _LONGEST_LULL).fill_null(True)
    return Span.of(days.filter(follows_gap, share_before <= _MOST_STRAYS)["day"]).through_on


SOURCE = Source(read, people="raw.hifis_clients", rivals=("hmis",))
