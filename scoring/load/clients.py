"""What the shelter sources share: who is left out, what is never stored, and birth dates."""

from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path

import polars as pl

from scoring.errors import PorchlightError
from scoring.load.fields import clean_text, is_rounded_id, once_each, parse_id
from scoring.load.files import read_grid
from scoring.load.limits import check_size
from scoring.load.records import Records
from scoring.load.source import Request
from scoring.load.table import header_key
from scoring.load.times import parse_times, today
from scoring.settings.workspace import SETTINGS_FILE, Shelter
from scoring.store.households import new_household_ids

CLIENT = pl.col("client_id")
_MOST_ENDLESS_STAYS, _USUAL_LONGEST_STAY = 20, timedelta(days=90)
_ID_HEADERS = {"id", "clientid", "personalid"}
# Model-labelled, in English and French.
_HIV = r"\b(hiv|aids|vih|sida|hopwa)\b|immunod[eé]ficien|antiretroviral|ryan white"
_OTHER_AIDS = r"(hearing|mobility|walking|visual|sleep) aids"
_DOMESTIC_VIOLENCE = (
    r"\b(dv|ipv|vaw)\b|\bfleeing\b|violence (against women|conjugale|familiale)|(abused|battered) w"
    r"|(domestic|family|partner|spousal|spouse|gender.based)\W+(\w+\W+)?(violence|abuse|assault)"
    r"|(violence|abuse)\W+(\w+\W+){0,2}(domestic|family|partner|spous)"
)


def parse_client_ids(records: Records) -> None:
    if once_each(is_rounded_id, records.rows["client_id"]).any():
        raise records.error(
            "client_id",
            is_rounded_id(CLIENT),
            "a spreadsheet has rounded the ids, which would merge people. Export the file again.",
        )
    records.update(client_id=once_each(parse_id, records.rows["client_id"]))
    records.set_aside(CLIENT.is_null(), "no client id", field="client_id", cure="Fill it in.")


def parse_with_birth_dates(records: Records, others: Sequence[str], timezone: str) -> None:
    """Parse born_on and other times. An unreadable birth date costs only itself."""
    records.update(has_century=pl.col("born_on").str.contains(r"\d{4}"))
    parse_times(records, [*others, "born_on"], timezone, births=["born_on"])
    born = pl.col("born_on_written").dt.date()
    is_last_century = ~pl.col("has_century") & (born > today(timezone))
    records.update(
        born_on=pl.when(is_last_century).then(born.dt.offset_by("-100y")).otherwise(born)
    )


def check_stays_end(file_name: str, starts: pl.Series, ends: pl.Series) -> None:
    """An export that has lost its exits would make everyone who ever stayed look chronic."""
    old = starts.filter(starts < starts.top_k(1) - _USUAL_LONGEST_STAY) if len(starts) else starts
    if len(old) > _MOST_ENDLESS_STAYS and ends.is_null().all():
        raise PorchlightError(
            f"{file_name} gives no end for any shelter stay, though {len(old):,} began over "
            f"{_USUAL_LONGEST_STAY.days} days before the last. Export it again, with their ends."
        )


def is_sensitive(text: pl.Expr, settings: Shelter) -> pl.Expr:
    """Whether text speaks of HIV or domestic violence, unless the settings ask to keep that."""
    topics = [
        (_HIV, settings.keep_hiv_status),
        (_DOMESTIC_VIOLENCE, settings.keep_domestic_violence),
    ]
    text = text.str.replace_all(f"(?i){_OTHER_AIDS}", "")
    matches = [text.str.contains(f"(?i){words}") for words, is_kept in topics if not is_kept]
    return pl.any_horizontal(False, *matches).fill_null(False)


def excluded_among(ids: pl.Series, request: Request) -> tuple[set[str], list[str]]:
    """The ids that are forgotten or on the exclusion list, and what to tell the user."""
    forgotten = request.forgotten_among(ids)
    name = request.workspace.settings.shelter.exclusion_list
    if name is None:
        return forgotten, []
    listed = _read_list(request.workspace.root / name).select(_loosely(CLIENT)).to_series().unique()
    found = ids.unique().to_frame("client_id").filter(_loosely(CLIENT).is_in(listed.implode()))
    remark = f"{name} lists {len(listed):,} ids, and {found.height:,} of them matched a client."
    return forgotten | set(found["client_id"]), [remark]


def without(ids: set[str], rows: pl.DataFrame, *, household: str) -> pl.DataFrame:
    renamed = new_household_ids(rows.select(CLIENT, household), ids)
    return rows.filter(~CLIENT.is_in(ids)).with_columns(pl.col(household).replace(renamed))


def _loosely(ids: pl.Expr) -> pl.Expr:
    """The list is typed by hand, and a spreadsheet drops leading zeros."""
    return ids.str.to_lowercase().str.strip_chars_start("0")


def _read_list(path: Path) -> pl.DataFrame:
    if not path.is_file():
        raise PorchlightError(
            f"{SETTINGS_FILE}, at shelter.exclusion_list: there is no file {path}. "
            "Nothing is loaded without it."
        )
    check_size(path.name, path.stat().st_size)
    if not (data := path.read_bytes()).strip():
        return pl.DataFrame(schema={"client_id": pl.String})

    def id_columns(row: Sequence[str | None]) -> list[int]:
        return [at for at, cell in enumerate(row) if header_key(cell or "") in _ID_HEADERS]

    rows = read_grid(path.name, data, lambda row: (len(id_columns(row)), len(row))).rows.to_list()
    header_at = next((at for at, row in enumerate(rows) if id_columns(row)), None)
    if header_at is None:
        columns = list({at for row in rows for at, cell in enumerate(row) if cell})
    else:
        columns, rows = id_columns(rows[header_at]), rows[header_at + 1 :]
    if len(columns) > 1:
        raise PorchlightError(
            f"{path.name} has several columns. Put one id on each line, or head one ClientID."
        )
    cells = [row[at] for row in rows for at in columns if at < len(row)]
    ids = pl.DataFrame({"client_id": cells}, {"client_id": pl.String}).select(clean_text(CLIENT))
    if ids.select((is_rounded_id(CLIENT) | CLIENT.str.contains(r"^\S*\d\S* ")).any()).item():
        raise PorchlightError(
            f"{path.name} has a cell that is not one whole id. Put each id on a line of its own, "
            "as text, and any notes in another column."
        )
    return ids.select(client_id=parse_id(CLIENT)).drop_nulls()
