"""The HIFIS client export: one flat file, in which a row is one record of one client."""

from datetime import datetime, timedelta

import polars as pl

from scoring.errors import PorchlightError
from scoring.load.clients import (
    check_stays_end,
    excluded_among,
    is_sensitive,
    parse_client_ids,
    parse_with_birth_dates,
    withhold,
)
from scoring.load.fields import fold, parse_amount, parse_id, parse_yes_no
from scoring.load.layout import Layout, match_layout
from scoring.load.privacy import blank_private_details
from scoring.load.records import Records
from scoring.load.source import Batch, Request, Source, Span
from scoring.load.times import today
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
_STARTED, _ENDED, _SERVICE = pl.col("started_at"), pl.col("ended_at"), pl.col("service")
# Model-labelled, in English and French.
_NO_CONSENT = "(?i)d[eé]clin|refus|withdr[ae]w|r[eé]vo[kq]|rescind|retir[eé]"
# Earlier times are what programs write for "none", such as 1900-01-01 and 1970-01-01.
_EARLIEST = datetime(1990, 1, 1)


class HifisLayout(Layout):
    FIELDS = (*_OF_RECORD, *_OF_CLIENT, "consent", "family_id", "relationship")


def read(request: Request, warehouse: Warehouse) -> Batch:
    match = match_layout(request.path, "hifis", HifisLayout, request.layout, request.options)
    name, records = match.name, Records(match.table, match.layout)
    del match  # The file's cells are most of a load's memory.
    parse_client_ids(records)
    withheld, remarks = _withhold(records, request, warehouse)

    records.update(service_id=parse_id(pl.col("service_id")))
    families = records.rows.select("client_id", "family_id", "relationship").drop_nulls("family_id")
    # A client in several families has each record once for each.
    records.set_aside(~pl.struct(_OF_RECORD).is_first_distinct(), "repeats an earlier row")
    _classify(records)
    _drop_sensitive(records, request.workspace.settings.shelter)
    _blank_contact_details(records)
    _parse_times(records, request.timezone)
    stays = records.rows.filter(_SERVICE == "stay")
    check_stays_end(records.file_name, stays["started_at"], stays["ended_at"])
    _parse_numbers(records)

    rows = records.rows
    clients = rows.group_by("client_id").agg(pl.col(_OF_CLIENT).drop_nulls().first())
    tables = {
        "raw.hifis_clients": clients,
        "raw.hifis_families": families.unique().join(clients, on="client_id", how="semi"),
        "raw.hifis_records": rows.select("row_number", *_OF_RECORD),
    }
    return Batch(name, [records], tables, _span(records), remarks=remarks, withheld=withheld)


def _withhold(
    records: Records, request: Request, warehouse: Warehouse
) -> tuple[set[str], list[str]]:
    stored = warehouse.frame("select client_id from raw.hifis_clients")["client_id"]
    excluded, remarks = excluded_among(pl.concat([records.rows["client_id"], stored]), request)
    has_declined = pl.col("consent").str.contains(_NO_CONSENT)
    declined = set(records.rows.filter(has_declined)["client_id"])
    if "consent" not in records.headers:
        remarks.append("The file has no ConsentType column, so nobody was left out for consent.")
    elif declined:
        remarks.append(f"Clients left out because they declined consent: {len(declined):,}.")
    withheld = declined | excluded
    records.update(family_id=parse_id(pl.col("family_id")))
    withhold(records, withheld, household="family_id")
    if records.rows.is_empty():
        raise PorchlightError(
            f"{records.file_name}: every client declined consent or is on the exclusion list, "
            "so there is nothing to load."
        )
    return withheld, remarks


def _classify(records: Records) -> None:
    known = pl.read_csv(SHIPPED / "seeds" / "hifis_service_types.csv")
    records.set_aside(
        pl.col("service_type").is_null(),
        "no service type",
        field="service_type",
        cure="Fill it in.",
    )
    records.update(service_type=fold(pl.col("service_type")))
    records.update(service=pl.col("service_type").replace_strict(*known, default="other"))
    records.leave_out(_SERVICE == "unused", "medications and diets, which are never stored")
    records.note(_SERVICE == "other", "of a service type that counts only as contact")


def _drop_sensitive(records: Records, settings: Shelter) -> None:
    """Without a note: row numbers would point at the people."""
    subjects = (is_sensitive(pl.col(name), settings) for name in ("service_type", *_SUBJECTS))
    records.rows = records.rows.filter(~pl.any_horizontal(subjects))
    records.update(
        **{name: pl.when(~is_sensitive(pl.col(name), settings)).then(name) for name in _DETAILS}
    )


def _blank_contact_details(records: Records) -> None:
    """These wordings are published, and a city may let staff type them."""
    for name in (*_SUBJECTS, *_DETAILS):
        texts = records.rows[name].drop_nulls().unique()
        blanked = pl.select(blank_private_details(pl.lit(texts))).to_series()
        records.update(**{name: pl.col(name).replace(texts, blanked)})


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


def _span(records: Records) -> Span:
    stays = records.rows.filter(_SERVICE == "stay")["started_at"]
    if stays.is_empty():
        raise PorchlightError(
            f"{records.file_name} has no row whose ServiceType is Stay. Export shelter stays too."
        )
    # A life event or an illness may be dated long before the system was in use.
    services = records.rows.filter(_SERVICE != "fact")["started_at"]
    return Span(Span.of(services).from_on, Span.of(stays).through_on)


SOURCE = Source(read, people="raw.hifis_clients", rivals=("hmis",))
