"""Question and value labels from a codebook file, or written into a label as "(0=No, 1=Yes)"."""

import re
from pathlib import Path

from scoring.errors import PorchlightError
from scoring.load.layout import Layout
from scoring.load.records import Records
from scoring.load.survey.sheet import Sheet, code_of
from scoring.load.table import read_table

_FIELDS = {"column": ["column", "name", "variable"], "label": ["label"], "value": ["value", "code"]}
_CODE = re.compile(r"(?:[(,;]|\s)\s*(-?\d+)\s*=\s*")


def add_labels(sheet: Sheet, codebook: str | None) -> None:
    for column, value, label in _read_codebook(Path(codebook)) if codebook else ():
        if cells := sheet.find(column):
            if value is None:
                cells.label = label
            else:
                cells.value_labels[code_of(value)] = label
    for cells in sheet.columns:
        question, *rest = _CODE.split(cells.label or cells.header)
        if len(rest) >= 4:
            cells.label = question.strip(" (:")
            written = {
                code_of(code): _unclosed(text)
                for code, text in zip(rest[::2], rest[1::2], strict=True)
            }
            cells.value_labels = written | cells.value_labels


def _unclosed(text: str) -> str:
    text = text.strip(" ,;")
    return text.removesuffix(")") if text.count(")") > text.count("(") else text


def _read_codebook(path: Path) -> list[tuple[str, str | None, str]]:
    layout = Layout.model_construct(columns=_FIELDS)
    table = read_table(path, layout.headers)
    if not {"column", "label"} <= set(layout.found_in(table)):
        raise PorchlightError(f"{path.name} needs the columns `column` and `label`.")
    records = Records(table, layout)
    records.check_faults()
    return records.rows.drop_nulls(["column", "label"]).select("column", "value", "label").rows()
