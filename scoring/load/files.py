"""Read a file of any supported format as rows of text. No type is guessed here."""

import codecs
import csv
import io
import json
import string
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import fastexcel
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from scoring.errors import PorchlightError, suggest
from scoring.load import limits
from scoring.settings.yaml_file import decode

HEADER_SEARCH_ROWS = 50
_DAMAGE = (
    *(EOFError, OSError, RuntimeError, zlib.error, zipfile.BadZipFile),
    *(pa.ArrowInvalid, pl.exceptions.PolarsError, fastexcel.FastExcelError),
)

# How much a row looks like the header that is sought. The first part counts known names.
HeaderScore = Callable[[Sequence[str | None]], tuple[int, int]]


class NoRowsError(PorchlightError):
    """The file is whole, but holds no record."""


@dataclass(frozen=True)
class Grid:
    rows: pl.Series  # each a list of text cells
    first_row_number: int = 1
    may_be_cut_short: bool = False
    delimiter: str = ","


def read_grid(name: str, data: bytes, score: HeaderScore, *, sheet: str | None = None) -> Grid:
    grid = _by_format(name, data, score, sheet)
    limits.check_rows(name, grid.rows, grid.first_row_number)
    return grid


def _by_format(name: str, data: bytes, score: HeaderScore, sheet: str | None) -> Grid:
    """The format is told from the content, since files get renamed."""
    try:
        if data.startswith(b"\x1f\x8b"):
            data = limits.unzipped(name, data)
        if data.startswith(b"PAR1"):
            return _from_parquet(name, data)
        if data.startswith(b"PK\x03\x04"):
            limits.check_workbook(name, data)
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            return _from_workbook(name, data, score, sheet)
    except _DAMAGE:
        raise PorchlightError(
            f"{name} is damaged, cut short, locked by a password or an archive of other files. "
            "Export it again as CSV, xlsx, Parquet or JSON."
        ) from None
    text = (decode(data) or "").lstrip(codecs.BOM_UTF8.decode())
    if not text.strip(string.whitespace + "\0,"):
        if data.strip(b"\xef\xbb\xbf\xff\xfe\0" + string.whitespace.encode()) and not text:
            raise PorchlightError(
                f"{name} is not text in a known encoding. Export it again, as CSV in UTF-8."
            )
        raise NoRowsError(f"{name} is empty. Export it again.")
    if "".join(text[:200].split()).startswith(("{", "[{", "[]")):
        return _from_json(name, text)
    return _from_delimited(name, text, score)


def _from_delimited(name: str, text: str, score: HeaderScore) -> Grid:
    def best_header(delimiter: str) -> tuple[int, int]:
        lines = text[:100_000].splitlines()[:HEADER_SEARCH_ROWS]
        return max(map(score, csv.reader(lines, delimiter=delimiter)))

    delimiter = max(",;\t|", key=best_header)
    limits.check_cells(name, text.count(delimiter) + max(map(text.count, "\r\n")))
    rows = _split(name, text, delimiter)
    # In chunks, because Python strings take several times the memory of Arrow's.
    chunks = iter(lambda: list(islice(rows, 5000)), [])
    cells = pl.concat(map(_series, chunks))
    return Grid(cells, may_be_cut_short=text[-1] not in "\r\n", delimiter=delimiter)


def _split(name: str, text: str, delimiter: str) -> Iterator[list[str]]:
    def checked(line: str) -> str:
        if len(line) > limits.MAX_COLUMNS:
            limits.check_columns(name, line.count(delimiter))
        return line

    lines = map(checked, io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8"))
    rows_read = 0
    try:
        # Strict, or one stray quote would swallow the rows after it.
        for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True):
            rows_read += 1
            yield row
    except csv.Error:
        raise PorchlightError(
            f"{name}, row {rows_read + 1}: a quoted cell does not end properly, or is over "
            f"{csv.field_size_limit():,} characters. Mend its quotes or, if the file was cut "
            "short, export it again."
        ) from None


def _from_workbook(name: str, data: bytes, score: HeaderScore, chosen: str | None) -> Grid:
    book = fastexcel.read_excel(data)
    if chosen is not None and chosen not in book.sheet_names:
        raise PorchlightError(
            f"{name} has no sheet '{chosen}'. {suggest(chosen, book.sheet_names)}"
        )
    sheets, known_names = {}, {}
    for sheet in [chosen] if chosen else book.sheet_names:
        cells = book.load_sheet(sheet, header_row=None, skip_rows=0, dtypes="string").to_polars()
        if not cells.is_empty():
            sheets[sheet] = cells
            known_names[sheet] = max(map(score, cells.head(HEADER_SEARCH_ROWS).rows()))[0]
    if not sheets:
        raise NoRowsError(f"{name} is empty. Export it again.")
    most = max(known_names.values())
    best = [sheet for sheet in sheets if known_names[sheet] == most]
    if most and len(best) > 1:
        raise PorchlightError(
            f"{name} has rows on several sheets: {', '.join(best)}. "
            "Name one with `sheet` in a layout, and load each in turn."
        )
    return Grid(sheets[best[0]].select(pl.concat_list(pl.all())).to_series())


def _from_parquet(name: str, data: bytes) -> Grid:
    about = pq.read_metadata(pa.BufferReader(data))
    limits.check_columns(name, about.num_columns)
    limits.check_cells(name, about.num_rows * about.num_columns)
    groups = map(about.row_group, range(about.num_row_groups))
    limits.check_size(name, sum(group.total_byte_size for group in groups))
    plain = ~(pl.selectors.nested() | pl.selectors.binary())
    frame = pl.scan_parquet(data).select(plain).collect()
    rows = frame.select(pl.concat_list(pl.all().cast(pl.String))).to_series()
    return Grid(pl.concat([_series([frame.columns]), rows]), first_row_number=0)


def _from_json(name: str, text: str) -> Grid:
    """A list of records, an object that wraps one, or a record on each line."""
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)
    is_by_line = text.lstrip().startswith("{") and text.lstrip().split("\n")[0].rstrip()[-1] == "}"
    try:
        documents = text.split("\n") if is_by_line else [text]
        values = [decoder.decode(document) for document in documents if document.strip()]
    except (json.JSONDecodeError, RecursionError) as error:
        line = "" if is_by_line else f", line {getattr(error, 'lineno', 1)}"
        raise PorchlightError(
            f"{name}{line} is not valid JSON, or was cut short. Export it again."
        ) from None
    records = _records(values[0]) if len(values) == 1 else values
    if not records or not all(isinstance(record, dict) for record in records):
        raise PorchlightError(f"{name} holds no list of records. Export it again.")
    keys = list(dict.fromkeys(key for record in records for key in record))
    limits.check_columns(name, len(keys))
    limits.check_cells(name, len(keys) * len(records))
    rows = [[_json_cell(record.get(key)) for key in keys] for record in records]
    return Grid(_series([[_json_cell(key) for key in keys], *rows]), first_row_number=0)


def _records(value: Any) -> list[Any]:
    if isinstance(value, list):
        return value
    lists = [each for each in value.values() if isinstance(each, list) and each]
    return max(lists, key=len) if lists else [value]


def _json_cell(value: Any) -> str | None:
    if value is None or isinstance(value, list | dict):
        return None
    # JSON can hold half of an emoji, which Arrow refuses.
    return str(value).encode(errors="replace").decode()


def _series(rows: Sequence[Sequence[str | None]]) -> pl.Series:
    return pl.Series(pa.array(rows, pa.large_list(pa.large_string())))
