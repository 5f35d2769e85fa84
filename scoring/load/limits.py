"""The most that a file may hold. A small file can unpack to any size, so it is measured first."""

import gzip
import io
import re
import zipfile
from collections.abc import Iterator
from typing import IO

import polars as pl

from scoring.errors import PorchlightError

MAX_BYTES = 2**30
MAX_COLUMNS = 32_767
MAX_CELLS = 200_000_000
# The workbook reader sets memory aside for every cell up to the last, filled or not.
MAX_SHEET_CELLS = 50_000_000
MAX_CELL_CHARACTERS = 131_072
# A load that reads a block of rows at a time keeps about a byte for each cell.
MAX_CELLS_IN_BLOCKS, MAX_ROW_BYTES = 4_000_000_000, 2**25

_CHUNK_BYTES = 2**22
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]+)(\d+)["'][^<>]*(?<!/)>""")
_SHARED_TEXT_END = re.compile(rb"</(?:\w+:)?si>|<(?:\w+:)?si\s*/>")
_SHARED_TEXT_USE = re.compile(rb"""\bt=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d{1,9})<""")


def check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise PorchlightError(
            f"{name} holds more than 1 GB once unpacked. Export fewer rows or columns."
        )


def check_columns(name: str, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise PorchlightError(f"{name} has more than {MAX_COLUMNS:,} columns. Export fewer.")


def check_cells(name: str, cells: int, *, most: int = MAX_CELLS) -> None:
    if cells > most:
        raise PorchlightError(f"{name} has more than {most:,} cells. Export fewer rows or columns.")


def check_row_size(name: str, size: int) -> None:
    if size > MAX_ROW_BYTES:
        raise PorchlightError(f"{name} has a row of over 32 MB. Mend its quotes or line ends.")


def check_rows(name: str, rows: pl.Series, first_row_number: int) -> None:
    """The limits that only a file's cells can show. Each row is a list of texts."""
    check_columns(name, rows.list.len().to_numpy().max(initial=0))
    sizes = rows.list.eval(pl.element().str.len_bytes())
    check_size(name, int(sizes.list.sum().cast(pl.Int64).sum()))
    for at in (sizes.list.max() > MAX_CELL_CHARACTERS).arg_true():
        if rows[at].str.len_chars().max() > MAX_CELL_CHARACTERS:
            raise PorchlightError(
                f"{name}, row {at + first_row_number}: a cell has over "
                f"{MAX_CELL_CHARACTERS:,} characters. Shorten it, or leave its column out."
            )


def unzipped(name: str, data: bytes) -> bytes:
    """The content of a gzip file."""
    with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
        size = 0
        while chunk := file.read(_CHUNK_BYTES):
            check_size(name, size := size + len(chunk))
    return gzip.decompress(data)


def check_workbook(name: str, data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as book:
        check_size(name, sum(part.file_size for part in book.infolist()))
        # A text is stored once, however many cells hold it.
        shared = [
            len(text)
            for part in book.namelist()
            if part.lower().endswith("sharedstrings.xml")
            for chunk in _whole_elements(book.open(part), b"si>")
            for text in _SHARED_TEXT_END.split(chunk)[:-1]
        ]
        size = cells = 0
        for part in book.namelist():
            rows, columns = 0, 0
            for chunk in _whole_elements(book.open(part), b"row>"):
                if places := _FILLED_CELL.findall(chunk):
                    letters, numbers = map(set, zip(*places, strict=True))
                    columns = max(columns, *map(_column_number, letters))
                    rows = max(rows, *(int(number[:12]) for number in numbers))
                uses = map(int, _SHARED_TEXT_USE.findall(chunk))
                check_size(name, size := size + sum(shared[at] for at in uses if at < len(shared)))
            if (cells := cells + rows * columns) > MAX_SHEET_CELLS:
                raise PorchlightError(
                    f"{name} spans more than {MAX_SHEET_CELLS:,} cells: a sheet reaches row "
                    f"{rows:,} and column {columns:,}. Delete any stray cells, or save it as CSV."
                )


def _whole_elements(file: IO[bytes], ending: bytes) -> Iterator[bytes]:
    """XML in chunks that are cut only after `ending`."""
    held: list[bytes] = []
    with file:
        while chunk := file.read(_CHUNK_BYTES):
            whole, found, rest = chunk.rpartition(ending)
            if found:
                yield b"".join([*held, whole, found])
                held = []
            held.append(rest)
    yield b"".join(held)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters[:6])))
