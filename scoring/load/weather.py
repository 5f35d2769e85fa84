"""Hourly or daily weather at one place."""

import re
from typing import Self

import polars as pl
from pydantic import model_validator

from scoring.errors import PorchlightError, suggest
from scoring.load.fields import parse_decimal
from scoring.load.layout import Layout, match_layout
from scoring.load.records import Records
from scoring.load.source import Batch, Request, Source, Span
from scoring.load.table import Table
from scoring.load.times import parse_times, to_local, today
from scoring.load.units import QUANTITIES, convert_to_metric, unit_key
from scoring.store.warehouse import Warehouse

_KEY = ("observed_on", "observed_at_utc")
_STORED_AS = {
    "temperature": "temperature_c",
    "temperature_max": "temperature_max_c",
    "temperature_min": "temperature_min_c",
    "precipitation": "precipitation_mm",
    "precipitation_probability": "precipitation_probability",
    "snow": "snow_mm",
    "wind_speed": "wind_speed_ms",
    "wind_gust": "wind_gust_ms",
}
_MISSING_CODES = [-9999.0, -999.9, -999.0, 999.9, 9999.0, 9999.9]


class WeatherLayout(Layout):
    FIELDS = ("observed_at", "station", *_STORED_AS)

    units: str | None = None
    unit_systems: dict[str, dict[str, str]] = {  # noqa: RUF012 - pydantic copies defaults
        "metric": {"temperature": "°C", "precipitation": "mm", "snow": "mm", "wind": "m/s"},
        "us": {"temperature": "°F", "precipitation": "inch", "snow": "inch", "wind": "mph"},
    }

    @model_validator(mode="after")
    def _check_units(self) -> Self:
        for units in self.unit_systems.values() or [{}]:
            if units.keys() != QUANTITIES.keys():
                raise ValueError(f"each of `unit_systems` must give {', '.join(QUANTITIES)}")
            for name, unit in units.items():
                if unit_key(unit) not in QUANTITIES[name].scales:
                    hint = suggest(unit, QUANTITIES[name].scales)
                    raise ValueError(f"'{unit}' is not a unit of {name}. {hint}")
        return self


def read(request: Request, warehouse: Warehouse) -> Batch:
    match = match_layout(request.path, "weather", WeatherLayout, request.layout, request.options)
    records = Records(match.table, match.layout)
    if not records.headers.keys() & _STORED_AS.keys():
        raise PorchlightError(
            f"{records.file_name} has no known column of readings. "
            f"Map some of these in a file given with --layout: {', '.join(_STORED_AS)}."
        )
    _parse_times(records, request.timezone, _stated_offset(match.table))
    _check_one_station(records)
    _parse_readings(records)
    system = convert_to_metric(records, match.layout.unit_systems, match.layout.units)
    _drop_repeats(records)

    remarks = []
    if system:
        units = ", ".join(dict.fromkeys(match.layout.unit_systems[system].values()))
        basis = "" if match.layout.units else ", the only ones that the values allow"
        remarks.append(f"Read in {system} units ({units}){basis}.")
    rows = _filled_from_stored(records.rows.rename(_STORED_AS), warehouse)
    span = Span.of(rows["observed_on"])
    return Batch(match.name, [records], {"raw.weather": rows}, span, remarks=remarks)


SOURCE = Source(read, key=_KEY)


def _check_one_station(records: Records) -> None:
    is_other = pl.col("station") != pl.col("station").first()
    if records.rows.select(is_other.any()).item():
        raise records.error(
            "station", is_other, "the file has several places. Choose one with `keep` in a layout."
        )


def _stated_offset(table: Table) -> int | None:
    """Open-Meteo writes a whole file at one offset, even across a change of the clocks."""
    seconds = re.fullmatch(r"([+-]?\d{1,5})([.,]0+)?", table.preamble.get("utcoffsetseconds", ""))
    return int(seconds[1]) if seconds else None


def _parse_times(records: Records, timezone: str, file_offset: int | None) -> None:
    parse_times(records, ["observed_at"], timezone, file_offset=file_offset)
    utc = pl.col("observed_at_utc")
    local = to_local(utc, timezone)
    records.set_aside(
        local.is_null(), "no time", field="observed_at", cure="Fill it in, or remove the row."
    )

    def is_daily(clock: pl.Expr) -> pl.Expr:
        return (clock.dt.time() == pl.time(0)).all().over("part")

    written = pl.col("observed_at_written")
    clocks = [written, local, utc + pl.duration(seconds=file_offset or 0)]
    day = pl.coalesce(pl.when(is_daily(clock)).then(clock.dt.date()) for clock in clocks)
    records.update(
        observed_on=pl.coalesce(day, local.dt.date()),
        observed_at_utc=pl.when(day.is_null()).then(utc.dt.truncate("1h")),
    )
    records.set_aside(pl.col("observed_on") > today(timezone), "a day in the future")


def _parse_readings(records: Records) -> None:
    for field in _STORED_AS:
        text = pl.col(field)
        if field in ("precipitation", "snow"):
            text = text.replace("T", "0")  # a trace
        if field == "precipitation_probability":
            text = text.str.strip_chars_end("% ")
        number = parse_decimal(text)
        records.set_aside(
            text.is_not_null() & number.is_null(),
            "not a number",
            field=field,
            cure="Write the number alone, or leave the cell empty.",
        )
        records.update(**{field: pl.when(~number.is_in(_MISSING_CODES)).then(number)})
    records.set_aside(pl.all_horizontal(pl.col(*_STORED_AS).is_null()), "no readings")

    field = "precipitation_probability"
    chance = pl.col(field)
    records.set_aside(
        ~chance.is_between(0, 100),
        "an impossible reading",
        field=field,
        cure="Give it from 0 to 1, or in per cent.",
    )
    is_percent = (chance.max() > 1) | ("%" in records.headers.get(field, ""))
    records.update(**{field: pl.when(is_percent).then(chance / 100).otherwise(chance)})


def _drop_repeats(records: Records) -> None:
    whole_row = pl.struct(*_KEY, "observed_at_written", *_STORED_AS)
    records.set_aside(~whole_row.is_first_distinct(), "a repeated row")
    records.set_aside(
        ~pl.struct(_KEY).is_first_distinct(),
        "a second reading for the same hour or day",
        field="observed_at",
        cure="Give hourly or daily readings for one place.",
    )


def _filled_from_stored(rows: pl.DataFrame, warehouse: Warehouse) -> pl.DataFrame:
    """A reading that the file lacks keeps its stored value."""
    stored = warehouse.frame("select * from raw.weather")
    return rows.join(stored, on=_KEY, how="left", nulls_equal=True, suffix="_stored").select(
        *_KEY, *(pl.coalesce(name, f"{name}_stored") for name in _STORED_AS.values())
    )
