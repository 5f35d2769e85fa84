"""Read a large delimited file a block of rows at a time, so that it is never all in memory."""

import csv
import gzip
import io
import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import IO, Any

import polars as pl

from scoring.errors import PorchlightError
from scoring.load import limits
from scoring.load.files import HEADER_SEARCH_ROWS
from scoring.load.table import Part, SplitPart, Table, parse_table
from scoring.settings.yaml_file import decode

BLOCK_BYTES = 2**25
# Workbooks, Parquet and JSON cannot be cut at a line break.
_READ_WHOLE = (b"PK", b"\xd0\xcf", b"PAR1", b"{", b"[", b"\xef\xbb\xbf{", b"\xef\xbb\xbf[")
# A quote opens a cell only at its start. The group is empty where the cell has not ended.
_QUOTED = re.compile(rb'"(?:(?<![^,;\t|\n]")|(?<=[,;\t|] "))(?:[^"]++|"")*+("?)')
_LAST_LINES = 10


def is_large_text(path: Path) -> bool:
    try:
        with _open(path) as file:
            start = file.read(BLOCK_BYTES + 1)
    except (EOFError, OSError, zlib.error):
        return False  # The whole file's reader says what is wrong.
    # Nor can UTF-16, or lines that end as on an old Mac.
    can_be_cut = b"\n" in start and b"\0" not in start[:1000]
    return len(start) > BLOCK_BYTES and can_be_cut and not start.lstrip().startswith(_READ_WHOLE)


def read_large_text(path: Path, known_headers: Sequence[str]) -> Iterator[Table]:
    """The rows that `read_table` would give, in several tables."""
    try:
        with _open(path) as file:
            blocks = _blocks(path.name, file)
            yield (table := parse_table(path.name, next(blocks), known_headers))
            for block in map(_as_utf8, blocks):
                table = _as_plain_rows(block, table) or _as_any_rows(block, table, known_headers)
                limits.check_cells(
                    path.name,
                    table.last_row_number * len(table.parts[0].headers),
                    most=limits.MAX_CELLS_IN_BLOCKS,
                )
                yield table
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise PorchlightError(f"{path.name} is damaged or cut short. Export it again.") from None


def _open(path: Path) -> Any:
    with path.open("rb") as file:
        is_packed = file.read(2) == b"\x1f\x8b"
    return gzip.open(path) if is_packed else path.open("rb")


def _blocks(name: str, file: IO[bytes]) -> Iterator[bytes]:
    """Whole rows. The first block is small, since finding its header is slow."""

    def line() -> bytes:
        text = file.readline(limits.MAX_ROW_BYTES + 1)
        limits.check_row_size(name, len(text))
        return text

    lines = iter(line, b"")
    ahead, size = list(islice(lines, HEADER_SEARCH_ROWS + 1)), BLOCK_BYTES // 64
    while ahead:
        block = bytearray().join([*ahead, file.read(size), line()])
        cut, opened_at = len(block), _open_quote(block, 0)
        while opened_at is not None and (more := line()):
            block += more
            limits.check_row_size(name, len(block) - cut)
            if b'"' in more.replace(b'""', b""):
                opened_at = _open_quote(block, opened_at)
        # A few last lines stay with this block: alone, they might be a footer and no rows.
        ahead, size = list(islice(lines, _LAST_LINES)), BLOCK_BYTES
        if len(ahead) < _LAST_LINES:
            block, ahead = block + b"".join(ahead), []
        yield bytes(block)


def _open_quote(block: bytearray, start: int) -> int | None:
    """Where the quoted cell began in which the block ends, if it ends in one."""
    return next((cell.start() for cell in _QUOTED.finditer(block, start) if not cell[1]), None)


def _as_utf8(block: bytes) -> bytes:
    try:
        block.isascii() or block.decode()
    except UnicodeDecodeError:
        return text.encode() if (text := decode(block)) else block
    return block


def _as_plain_rows(block: bytes, before: Table) -> Table | None:
    """Many times faster, but only for a block that is all whole records, plainly quoted."""
    headers, delimiter = before.parts[-1].headers, before.delimiter
    mark = re.escape(delimiter.encode())
    bare = re.sub(rb'"(?<![^%b\n]")(?:[^"\r]++|"")*+"(?![^%b\r\n])' % (mark, mark), b"", block)
    if b'"' in bare or (b"\r" in bare and bare.count(b"\r") != bare.count(b"\r\n")):
        return None
    schema = {str(at): pl.String for at in range(len(headers))}
    try:
        rows = pl.read_csv(block, has_header=False, separator=delimiter, schema=schema)
    except pl.exceptions.PolarsError:
        return None
    # No row is too long, or reading would have failed. So with this many cells, none is short.
    if bare.count(delimiter.encode()) != rows.height * (len(headers) - 1):
        return None
    sizes = rows.select(pl.all().str.len_bytes().max()).row(0)
    if max(filter(None, sizes), default=0) > limits.MAX_CELL_CHARACTERS:
        return None
    # A blank row, a ruled line, a total or another header shows in the first known column.
    anchors = rows.to_series(before.anchor).str.strip_chars(" \ufeff")
    is_record = anchors.str.contains(r"\w") & (anchors != headers[before.anchor])
    if not is_record.fill_null(False).all() or "total" in str(rows.row(-1)).lower():
        return None
    first = before.last_row_number + 1
    rows = rows.with_columns(
        row_number=pl.int_range(first, first + rows.height), is_misshapen=False
    )
    return replace(
        before, parts=[SplitPart(headers, rows)], last_row_number=first + rows.height - 1
    )


def _as_any_rows(block: bytes, before: Table, known_headers: Sequence[str]) -> Table:
    """The block as a file of its own, under the header that is in force."""
    csv.writer(head := io.StringIO(), delimiter=before.delimiter).writerow(before.parts[-1].headers)
    name = f"{before.file_name}, counting from row {before.last_row_number}"
    table = parse_table(name, head.getvalue().encode() + block, known_headers, search_rows=1)
    shift = before.last_row_number - 1
    parts = [
        Part(part.headers, part.rows.with_columns(pl.col("row_number") + shift))
        for part in table.parts
    ]
    return replace(before, parts=parts, last_row_number=table.last_row_number + shift)
