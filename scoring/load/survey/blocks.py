"""Read a wide file a block of rows at a time, so that its text is never all in memory."""

import gzip
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import IO, Any

import polars as pl

from scoring.errors import PorchlightError
from scoring.load.limits import MAX_ROW_BYTES, check_row_size
from scoring.load.table import Table, parse_table, read_table

BLOCK_BYTES = 2**25
BLOCK_CELLS = 2**24
_STATISTICS_FORMATS = {b"$FL2": "sav", b"$FL3": "sav", b"<stata_dta>": "dta"}
# Workbooks, Parquet, JSON and UTF-16 cannot be cut at a line break.
_READ_WHOLE = (b"PK", b"\xd0\xcf", b"PAR1", b"{", b"[", b"\xff\xfe", b"\xfe\xff")


@dataclass(frozen=True)
class Block:
    rows: pl.DataFrame  # row_number, is_misshapen
    headers: Sequence[str]
    cells: Callable[[list[int]], list[pl.Series]]  # the columns at these positions
    labels: dict[str, str | None] = field(default_factory=dict)
    value_labels: dict[str, dict[Any, str]] = field(default_factory=dict)


def read_blocks(path: Path, known_headers: Sequence[str], sheet: str | None) -> Iterator[Block]:
    if path.is_file() and (kind := _statistics_format(path)):
        return _from_statistics(path, kind)
    if path.is_file() and _is_large_text(path):
        return _from_large_text(path, known_headers)
    return _from_table(read_table(path, known_headers, sheet=sheet))


def _from_table(table: Table, *, rows_before: int = 0) -> Iterator[Block]:
    for part in table.parts:

        def cells(positions: list[int], rows: pl.DataFrame = part.rows) -> list[pl.Series]:
            each = pl.col("cells").list
            columns = (each.get(at, null_on_oob=True).alias(str(at)) for at in positions)
            return rows.select(columns).get_columns()

        rows = part.rows.select(pl.col("row_number") + rows_before, "is_misshapen")
        yield Block(rows, part.headers, cells)


def _open(path: Path) -> Any:
    with path.open("rb") as file:
        is_packed = file.read(2) == b"\x1f\x8b"
    return gzip.open(path) if is_packed else path.open("rb")


def _is_large_text(path: Path) -> bool:
    try:
        with _open(path) as file:
            start = file.read(BLOCK_BYTES + 1)
    except (EOFError, OSError, zlib.error):
        return False  # The shared reader says what is wrong.
    return len(start) > BLOCK_BYTES and not start.startswith(_READ_WHOLE)


def _from_large_text(path: Path, known_headers: Sequence[str]) -> Iterator[Block]:
    """Each block goes to the shared reader as a file of its own, under the first one's header."""
    head: list[bytes] = []
    rows_before = 0
    try:
        with _open(path) as file:
            for records in _in_blocks(_records(path.name, file)):
                data = b"".join([*head, *records])
                name = f"{path.name}, counting from row {rows_before}" if head else path.name
                table = parse_table(name, data, known_headers)
                yield from _from_table(table, rows_before=rows_before - len(head))
                head = head or records[: table.parts[0].rows["row_number"][0] - 1]
                rows_before += len(records)
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise PorchlightError(f"{path.name} is damaged or cut short. Export it again.") from None


def _records(name: str, file: IO[bytes]) -> Iterator[bytes]:
    """Lines, joined where a quoted cell runs over several."""
    held: list[bytes] = []
    quotes = size = 0
    while line := file.readline(MAX_ROW_BYTES + 1):
        check_row_size(name, size := size + len(line))
        held.append(line)
        quotes += line.count(b'"')
        if quotes % 2 == 0:
            yield b"".join(held)
            held, size = [], 0
    yield from held


def _in_blocks(records: Iterator[bytes]) -> Iterator[list[bytes]]:
    block: list[bytes] = []
    size = 0
    for record in records:
        block.append(record)
        if (size := size + len(record)) >= BLOCK_BYTES:
            # A few last lines stay with this block: alone, they might be a footer and no rows.
            ahead = list(islice(records, 10))
            if len(ahead) < 10:
                block += ahead
                break
            yield block
            block, size = ahead, 0
    yield block


def _statistics_format(path: Path) -> str | None:
    with path.open("rb") as file:
        start = file.read(16)
    kinds = (kind for mark, kind in _STATISTICS_FORMATS.items() if start.startswith(mark))
    # Stata's formats up to version 12 begin with a release number and a byte order.
    is_old_stata = len(start) > 2 and 102 <= start[0] <= 115 and start[1] in {1, 2}
    return next(kinds, "dta" if is_old_stata else None)


def _from_statistics(path: Path, kind: str) -> Iterator[Block]:
    """SPSS or Stata. Codes that the file itself declares missing are read as empty."""
    import pyreadstat

    read: Any = pyreadstat.read_sav if kind == "sav" else pyreadstat.read_dta
    try:
        about = read(path, metadataonly=True, output_format="polars")[1]
        size, start = max(BLOCK_CELLS // max(about.number_columns, 1), 1), 0
        while len(frame := read(path, row_offset=start, row_limit=size, output_format="polars")[0]):
            numbers = pl.int_range(start + 1, start + 1 + len(frame), eager=True)
            yield Block(
                pl.DataFrame({"row_number": numbers, "is_misshapen": False}),
                frame.columns,
                _picker(frame),
                about.column_names_to_labels,
                about.variable_value_labels,
            )
            if (start := start + len(frame)) == about.number_rows:
                break
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeDecodeError):
        raise PorchlightError(
            f"{path.name} is damaged, cut short or locked by a password. Export it again."
        ) from None
    if not start:
        raise PorchlightError(f"{path.name} has no rows. Export it again.")


def _picker(frame: pl.DataFrame) -> Callable[[list[int]], list[pl.Series]]:
    return lambda positions: [frame.to_series(at) for at in positions]
