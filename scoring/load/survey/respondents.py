"""Who a questionnaire's rows are."""

import re
from datetime import date

import numpy as np
import polars as pl

from scoring.errors import PorchlightError
from scoring.load.clients import CLIENT, parse_client_ids
from scoring.load.layout import Layout
from scoring.load.records import Records
from scoring.load.source import Request
from scoring.load.survey.personal import named_kind
from scoring.load.survey.sheet import Cells, Sheet
from scoring.load.table import Part, Table
from scoring.store.warehouse import Warehouse

PEOPLE = "raw.survey_respondents"
MADE_IDS = r"row\d+-\d{6}"
# A social security number, or words without any digit.
_PERSONAL_ID = r"\d{3}-\d\d-\d{4}|[^\d\s]+( [^\d\s]+)+"
_FINGERPRINT = pl.col("fingerprint")


def whole_rows(sheet: Sheet, ids: Cells | None) -> Records:
    """The account of the sheet's rows."""
    header = ids.header if ids else "id"
    texts = pl.Series(ids.texts, dtype=pl.String).gather(ids.places) if ids else None
    rows = sheet.rows.with_columns(cells=pl.concat_list(pl.lit(texts, pl.String)))
    layout = Layout.model_construct(columns={"client_id": [header]})
    return Records(Table(sheet.file_name, [Part([header], rows)], {}), layout)


def identify(request: Request, sheet: Sheet, ids: Cells | None, *, is_strict: bool) -> Records:
    """Give each row a respondent_id and a fingerprint, and leave only those rows in the sheet.

    A strict reading sets no faulty row aside.
    """
    records = whole_rows(sheet, ids)
    places = np.searchsorted(sheet.rows["row_number"], records.rows["row_number"])
    records.update(fingerprint=pl.Series(sheet.fingerprints()[places]))
    if ids:
        _check_ids_are_not_personal(ids, sheet.file_name)
        parse_client_ids(records)
    if is_strict:
        for fault in (each for each in records.rows_set_aside if each.cure):
            raise PorchlightError(
                f"{sheet.file_name}, row {fault.row_numbers[0]}: {fault.reason}. {fault.cure} "
                "Any row could hold a disclosure, so none is set aside."
            )
    request.leave_out_forgotten(records, "client_id")
    if ids:
        records.set_aside(
            ~pl.struct(CLIENT, _FINGERPRINT).is_first_distinct(), "repeats an earlier row"
        )
        if records.rows["client_id"].is_duplicated().any():
            raise records.error(
                "client_id",
                ~CLIENT.is_first_distinct(),
                "an earlier row has this id and other answers. Keep one row for each person.",
            )
        records.update(respondent_id=CLIENT)
    else:
        # A row's number alone would pass one person's history to another in the next file.
        check = (_FINGERPRINT % 999_983).cast(pl.String).str.zfill(6)
        records.update(respondent_id=pl.format("row{}-{}", "row_number", check))
    sheet.keep(records.rows["row_number"])
    return records


def people_after(
    warehouse: Warehouse, records: Records, *, is_training: bool, day: date
) -> pl.DataFrame:
    """The rows of raw.survey_respondents once these are loaded. Unchanged ones keep their day."""
    stored, keys = warehouse.frame(f"from {PEOPLE}"), ["respondent_id", "is_training"]
    loaded = (
        records.rows.select("respondent_id", "fingerprint", is_training=is_training)
        .join(stored, on=[*keys, "fingerprint"], how="left")
        .with_columns(pl.col("loaded_on").fill_null(day))
    )
    others = stored.filter(~pl.col("is_training")) if is_training else stored
    return pl.concat([others.join(loaded, on=keys, how="anti"), loaded[stored.columns]])


def _check_ids_are_not_personal(ids: Cells, file_name: str) -> None:
    texts = list(filter(None, ids.texts))
    if (
        named_kind(ids) in {"names", "contact details"}
        or any("@" in text for text in texts)
        or sum(bool(re.fullmatch(_PERSONAL_ID, text)) for text in texts) > len(texts) / 2
    ):
        raise PorchlightError(
            f"{file_name}: the ids in '{ids.header}' look like names, contact details or identity "
            "numbers, and ids are published with the scores. Use a case number as `id`."
        )
