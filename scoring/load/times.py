"""Parse times as people and programs write them, and move them to the workspace's zone."""

from collections.abc import Iterable, Sequence
from copy import copy
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import polars as pl

from scoring.load.days import possible_orders, read_day
from scoring.load.fields import once_each, parse_decimal
from scoring.load.layout import DateOrder
from scoring.load.records import Records
from scoring.load.table import header_key

_CLOCK = r"(?:T|,?\s+(?:AT\s+)?)(?:\d{1,2}:\d\d|\d{1,2}\s*[AP]\.?M|\d\d\.\d\d(?:\.\d\d)?$).*$"
_CLOCK_PARTS = (
    r"^\D*(?<hour>[0-9]+)(?:[:.](?<minute>[0-5][0-9]))?"
    r"(?:[:.](?<second>[0-5][0-9])(?:[.,:]\d+)?)?"
    r"\s*(?:(?<half>[AP])\.?\s?M\.?)?\s*(?<utc>Z|UTC|GMT)?"
    r"(?:(?<sign>[+-])(?<offset_hours>[01]?[0-9]):?(?<offset_minutes>[0-5][0-9])?)?$"
)
_RIVALS: list[tuple[DateOrder, DateOrder]] = [("dmy", "mdy"), ("mdy", "dmy")]
_UNIX_EPOCH, _EXCEL_EPOCH = datetime(1970, 1, 1), datetime(1899, 12, 30)
# Days of 1954 and 1906, as spreadsheets count. A smaller number could be a year of birth.
_FIRST_SERIAL, _FIRST_BIRTH_SERIAL = 20_000, 2_200


def today(timezone: str) -> date:
    return datetime.now(ZoneInfo(timezone)).date()


def to_local(utc: pl.Expr, timezone: str) -> pl.Expr:
    return utc.dt.replace_time_zone("UTC").dt.convert_time_zone(timezone).dt.replace_time_zone(None)


def parse_times(
    records: Records,
    fields: Sequence[str],
    timezone: str,
    *,
    file_offset: int | None = None,
    births: Sequence[str] = (),
) -> None:
    """Replace each field with local times, and set aside rows where one is unreadable.

    Adds FIELD_written, the time on the file's own clock, and FIELD_utc. `file_offset` is the
    seconds by which that clock is ahead of UTC, where the file states it. Fields among
    `births` may lie long ago, and are left empty where they are unreadable.
    """
    parts = {field: _split(records.rows[field]) for field in fields}
    order = _date_order(records, {field: each["day"] for field, each in parts.items()})
    skipped: dict[str, pl.Series] = {}
    for field in fields:
        is_utc = header_key(records.headers.get(field, "")).endswith("utc")
        zone = "UTC" if is_utc else records.layout.timezone or timezone
        first_serial = _FIRST_BIRTH_SERIAL if field in births else _FIRST_SERIAL
        times = _locate(_assemble(parts[field], order, first_serial), zone, file_offset, timezone)
        skipped[zone] = times["is_in_gap"] | skipped.get(zone, False)
        records.update(
            **{
                field: times["local"],
                f"{field}_utc": times["utc"],
                f"{field}_written": times["written"],
                f"{field}_is_bad": records.rows[field].is_not_null() & times["local"].is_null(),
            }
        )
    for zone, is_in_gap in skipped.items():
        records.note(
            is_in_gap,
            f"moved forward: the clocks skipped that time in {zone}. "
            "If the file is in another zone, set `timezone` in a layout",
        )
    for field in births:
        header = records.headers.get(field)
        records.note(pl.col(f"{field}_is_bad"), f"unreadable in '{header}', and left empty")
    for field in (each for each in fields if each not in births):
        records.set_aside(
            pl.col(f"{field}_is_bad"),
            "unreadable date or time",
            field=field,
            cure="Write it as 2024-03-31 22:15, or check `date_order`.",
        )


def settle_date_order(
    records: Records, blocks: Iterable[pl.DataFrame], fields: Sequence[str]
) -> None:
    """Fix the order from all of a file's blocks, since one alone may not show it."""
    if records.layout.date_order:
        return

    def with_new_days(rows: pl.DataFrame) -> pl.DataFrame:
        return rows.filter(pl.any_horizontal(pl.col(fields).is_first_distinct()))

    def as_days(rows: pl.DataFrame) -> pl.DataFrame:
        return rows.select("row_number", *(once_each(_day, rows[field]) for field in fields))

    dated = copy(records)
    dated.rows = with_new_days(pl.concat(with_new_days(as_days(rows)) for rows in blocks))
    order = _date_order(dated, {field: dated.rows[field] for field in fields})
    records.layout = records.layout.model_copy(update={"date_order": order})


def _day(text: pl.Expr) -> pl.Expr:
    day = text.str.to_uppercase().str.replace(_CLOCK, "")
    # Of plain numbers, only those such as 20240331 are written dates.
    return pl.when(~day.str.contains(r"^\d{9,}$|^\d{5}[.,]")).then(day)


def _split(text: pl.Series) -> pl.DataFrame:
    day = once_each(_day, text)
    rest = text.str.to_uppercase().str.strip_prefix(day)
    parts = pl.DataFrame({"day": day, "clock": rest.replace("", None), "text": text})
    undated = parts.select(
        pl.when(~pl.col("clock").str.contains(":").fill_null(False)).then("text")
    )
    return parts.select("day", "clock", number=once_each(parse_decimal, undated.to_series()))


def _date_order(records: Records, days: dict[str, pl.Series]) -> DateOrder:
    if records.layout.date_order:
        return records.layout.date_order
    texts = pl.concat(days.values()).drop_nulls().unique().to_list()
    orders = possible_orders(texts)
    usual = records.layout.usual_date_order
    if usual and (usual in orders or not orders):
        return usual
    doubtful = [text for text in texts if len({read_day(text, order) for order in orders}) > 1]
    problem = f"these dates could be in the order {' or '.join(orders)}"
    if not orders:
        one_way = [
            [text for text in texts if read_day(text, order) and not read_day(text, other)]
            for order, other in _RIVALS
        ]
        doubtful = min(filter(None, one_way), key=len, default=texts)
        problem = "the file mixes day-first and month-first dates"
    for field, column in days.items():
        if (is_doubtful := column.is_in(doubtful)).any():
            raise records.error(
                field,
                is_doubtful,
                f"{problem}. Set `date_order` in a layout, or give --date-order: "
                "dmy for day first, mdy for month first.",
            )
    return orders[0]


def _assemble(parts: pl.DataFrame, order: DateOrder, first_serial: int) -> pl.DataFrame:
    """The time as written, its offset in seconds if it has one, and whether it is only a date."""
    days = {text: read_day(text, order) for text in parts["day"].drop_nulls().unique()}
    day = pl.col("day").replace_strict(days, default=None, return_dtype=pl.Date)
    clocks = _read_clocks(parts["clock"].drop_nulls().unique())
    number, has_clock = pl.col("number"), pl.col("clock").is_not_null()
    is_excel = number.is_between(first_serial, 80_000)
    unix = pl.coalesce(pl.when(n.is_between(5e8, 5e9)).then(n) for n in (number, number // 1000))

    def after(start: pl.Expr, seconds: pl.Expr) -> pl.Expr:
        return start.cast(pl.Datetime("us")) + pl.duration(seconds=seconds.cast(pl.Int64))

    return parts.join(clocks, on="clock", how="left", maintain_order="left").select(
        written=pl.coalesce(
            after(day, pl.when(has_clock).then("seconds").otherwise(0)),
            after(pl.lit(_EXCEL_EPOCH), pl.when(is_excel).then((number * 86_400).round())),
            after(pl.lit(_UNIX_EPOCH), unix),
        ),
        offset=pl.when(unix.is_not_null()).then(0).otherwise("offset"),
        is_date=~has_clock & unix.is_null() & ~is_excel.fill_null(False),
    )


def _read_clocks(clocks: pl.Series) -> pl.DataFrame:
    def part(name: str) -> pl.Expr:
        return pl.col(name).cast(pl.Int64).fill_null(0)

    half, hour = pl.col("half"), pl.col("hour").cast(pl.Int64)
    hour = (
        pl.when(half.is_null() & (hour < 24))
        .then(hour)
        .when(half.is_not_null() & (hour <= 12))
        .then(hour % 12 + 12 * (half == "P"))
    )
    offset = 3600 * part("offset_hours") + 60 * part("offset_minutes")
    return (
        clocks.str.extract_groups(_CLOCK_PARTS)
        .struct.unnest()
        .select(
            clock=clocks,
            seconds=3600 * hour + 60 * part("minute") + part("second"),
            offset=pl.when(pl.col("sign") == "-")
            .then(-offset)
            .when(pl.coalesce("sign", "utc").is_not_null())
            .then(offset),
        )
    )


def _locate(times: pl.DataFrame, zone: str, file_offset: int | None, timezone: str) -> pl.DataFrame:
    written, is_date = pl.col("written"), pl.col("is_date")
    # A date alone is a calendar day, whatever the zone.
    is_calendar_day = (
        is_date | ((written.dt.time() == pl.time(0)) & pl.col("offset").is_null()).all()
    )

    def from_zone(clock: pl.Expr) -> pl.Expr:
        # When the clocks go back, an hour that is written twice is two hours.
        which = pl.when(clock.is_first_distinct()).then(pl.lit("earliest"))
        zoned = clock.dt.replace_time_zone(
            zone, ambiguous=which.otherwise(pl.lit("latest")), non_existent="null"
        )
        return zoned.dt.convert_time_zone("UTC").dt.replace_time_zone(None)

    offset = pl.coalesce("offset", pl.lit(file_offset, pl.Int64))
    before_gap = timedelta(hours=3)
    times = times.with_columns(
        utc=pl.coalesce(written - pl.duration(seconds=offset), from_zone(written)),
        is_date=is_calendar_day,
    ).with_columns(
        is_in_gap=written.is_not_null() & pl.col("utc").is_null() & ~is_date,
        utc=pl.coalesce("utc", from_zone(written - before_gap) + before_gap),
    )
    local = to_local(pl.col("utc"), timezone)
    return times.with_columns(local=pl.when(is_date).then(written).otherwise(local))
