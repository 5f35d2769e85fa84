"""Find the table in a file: its header, its rows, and what stands around them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from unicodedata import normalize

import polars as pl

from scoring.errors import PorchlightError
from scoring.load.files import HEADER_SEARCH_ROWS, Grid, NoRowsError, read_grid
from scoring.load.limits import check_size

_UNIT = re.compile(r"\s*[(\[]([^)\]]*)[)\]]\s*$")
_CELLS = pl.col("cells")
_TOTAL = re.compile(r"(?i)(grand )?totals?(\W[\W\d]*(rows|records|clients|count)?[\W\d]*)?")


class UnknownHeadersError(PorchlightError):
    def __init__(self, file_name: str, fullest_row: Sequence[str | None]) -> None:
        super().__init__(
            f"{file_name}: none of the first {HEADER_SEARCH_ROWS} rows is a header with known "
            "column names. Add the header, or map yours under `columns` in a file given with "
            "--layout."
        )
        self.headers = [" ".join(cell.split()) for cell in fullest_row if cell]
        # A row with a date or a number may be a person's record, which is never quoted.
        if any(re.search(r"^\W*\d|\d{4}|@", cell) for cell in self.headers):
            self.headers = []


def header_key(header: str) -> str:
    """A header without its case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", normalize("NFKC", header).casefold())


def split_unit(header: str) -> tuple[str, str | None]:
    """'wind (km/h)' gives 'wind' and 'km/h'."""
    header = normalize("NFKC", header)
    unit = _UNIT.search(header)
    return (header[: unit.start()], unit[1]) if unit else (header, None)


def _short_keys(header: str) -> set[str]:
    """Other names that a header answers to, as in 'wind (km/h)' and 'Problem (formerly Type)'."""
    name, aside = split_unit(header)
    former = re.findall(r"(?i)^formerly (.+)", aside or "")
    return set(map(header_key, [name, *former]))


@dataclass(frozen=True)
class Part:
    """A header and the rows under it. Joined exports have several."""

    headers: list[str]
    rows: pl.DataFrame  # row_number, cells, is_misshapen

    def find(self, name: str) -> list[int]:
        """Positions of the columns of this name."""
        key = header_key(name)
        exact = [at for at, header in enumerate(self.headers) if header_key(header) == key]
        return exact or [at for at, header in enumerate(self.headers) if key in _short_keys(header)]

    def columns(self, positions: Sequence[int]) -> list[pl.Series]:
        cells = self.rows["cells"].list
        return [cells.get(at, null_on_oob=True) for at in positions]


class SplitPart(Part):
    """Its rows begin with a column for each position, and have no `cells`."""

    def columns(self, positions: Sequence[int]) -> list[pl.Series]:
        return list(map(self.rows.to_series, positions))


@dataclass(frozen=True)
class Table:
    file_name: str
    parts: list[Part]
    preamble: dict[str, str]  # by header key, each cell above the header to the cell under it
    # For reading on, where this is one block of a file.
    delimiter: str = ","
    anchor: int = 0  # the position of the first known column
    last_row_number: int = 0

    def has(self, name: str) -> bool:
        return any(part.find(name) for part in self.parts)


def read_table(path: Path, known_headers: Iterable[str], *, sheet: str | None = None) -> Table:
    if path.is_dir():
        raise PorchlightError(f"{path} is a folder. Give one file.")
    check_size(path.name, path.stat().st_size)
    return parse_table(path.name, path.read_bytes(), known_headers, sheet=sheet)


def parse_table(
    name: str,
    data: bytes,
    known_headers: Iterable[str],
    *,
    sheet: str | None = None,
    search_rows: int = HEADER_SEARCH_ROWS,
) -> Table:
    """The header is the early row with the most known names."""
    known = set(map(header_key, known_headers))

    def score(row: Sequence[str | None]) -> tuple[int, int]:
        filled = [cell for cell in row if cell]
        keys = {key for cell in filled for key in (header_key(cell), *_short_keys(cell))}
        return len(keys & known), len(filled)

    grid = read_grid(name, data, score, sheet=sheet)
    top = grid.rows.head(search_rows).to_list()
    header_at = max(range(len(top)), key=lambda at: score(top[at])[0])
    if not score(top[header_at])[0]:
        raise UnknownHeadersError(name, max(top, key=score))
    preamble = {
        header_key(key): cell.strip()
        for above, below in pairwise(filter(any, top[:header_at]))
        for key, cell in zip(above, below, strict=False)
        if key and cell
    }
    rows = _without_total(_filled_rows(grid, header_at))
    anchor = next(at for at, cell in enumerate(top[header_at]) if score([cell])[0])
    anchors = _CELLS.list.get(anchor, null_on_oob=True).str.strip_chars(" \ufeff")
    repeats = rows.with_row_index("at").filter(anchors == anchors.first()).select("at", "cells")
    fewest_names = min(2, score(top[header_at])[0])
    starts = [at for at, cells in repeats.rows() if score(cells)[0] >= fewest_names]
    parts = [_part(rows[start:end]) for start, end in pairwise([*starts, rows.height])]
    if all(part.rows.is_empty() for part in parts):
        raise NoRowsError(f"{name} has a header and no rows. Export it again.")
    last_row_number = grid.first_row_number + len(grid.rows) - 1
    if grid.may_be_cut_short:
        _check_last_row(name, parts[-1], last_row_number)
    return Table(name, parts, preamble, grid.delimiter, anchor, last_row_number)


def _filled_rows(grid: Grid, header_at: int) -> pl.DataFrame:
    """From the header down, without blank rows, ruled lines, Markdown's fences or a footer."""
    filled = _CELLS.list.eval(pl.element().str.contains(r"[^\s\x1a`-]")).list.sum()
    rows = (
        grid.rows.to_frame("cells")
        .with_row_index("row_number", grid.first_row_number)
        .slice(header_at)
        .with_columns(pl.col("row_number").cast(pl.Int64), filled=filled)
    )
    # A footer is lone cells after a gap, such as "(120 rows affected)".
    is_past_last_record = pl.col("filled").cum_max(reverse=True) <= 1
    is_footer = (is_past_last_record & (pl.col("filled") == 0)).cum_sum() > 0
    return rows.filter(pl.col("filled") > 0, ~is_footer | (pl.col("filled").first() == 1))


def _without_total(rows: pl.DataFrame) -> pl.DataFrame:
    """A last row of "Total" and figures would otherwise pass for a person of that id."""
    first, *others = [text for cell in rows["cells"][-1] if (text := (cell or "").strip())]
    has_words_or_dates = re.search(r"[^\W\d]|\d[/:-]\d", " ".join(others))
    is_total = _TOTAL.fullmatch(first[:40]) and not has_words_or_dates
    return rows[:-1] if is_total and len(rows) > 1 else rows


def _part(rows: pl.DataFrame) -> Part:
    headers = [" ".join((cell or "").split()) for cell in rows["cells"][0]]
    width, expected = _CELLS.list.len(), len(headers)
    overflows = _CELLS.list.slice(expected).list.join("").str.strip_chars() != ""
    is_long = overflows | ((width > expected) & (width > width.median()))
    # Some programs leave out a row's empty last cells. A stray line break makes two short rows.
    is_trimmed = (_CELLS.list.last() != "").all() | (width == width.first()).all()
    is_broken = (width + width.shift(-1) - 1 == expected).fill_null(False)
    is_short = (width < expected) & (~is_trimmed | is_broken)
    return Part(headers, rows[1:].select("row_number", "cells", is_misshapen=is_long | is_short))


def _check_last_row(name: str, part: Part, last_row_number: int) -> None:
    for row_number, cells, _ in part.rows.tail(1).rows():
        narrowest = part.rows["cells"].list.len()[:-1].min() or len(part.headers)
        if row_number == last_row_number and len(cells) < len(part.headers) == narrowest:
            raise PorchlightError(
                f"{name}, row {row_number}: the file stops after {len(cells)} of this row's "
                f"{len(part.headers)} cells, so it looks cut short. Export it again or, if it is "
                "whole, end the row with a line break."
            )
