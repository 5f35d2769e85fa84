"""Read a wide file a block of rows at a time, so that its text is never all in memory."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import polars as pl

from scoring.errors import PorchlightError
from scoring.load.large_text import is_large_text, read_large_text
from scoring.load.table import read_table

BLOCK_CELLS = 2**24
_STATISTICS_FORMATS = {b"$FL2": "sav", b"$FL3": "sav", b"<stata_dta>": "dta"}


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
    if is_large_text(path):
        tables = read_large_text(path, known_headers)
    else:
        tables = iter([read_table(path, known_headers, sheet=sheet)])
    return (
        Block(part.rows.select("row_number", "is_misshapen"), part.headers, part.columns)
        for table in tables
        for part in table.parts
    )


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
