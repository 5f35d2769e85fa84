"""A questionnaire in memory. Answers repeat, so a column is its distinct values and their places.

That takes about a byte for each cell, and each value is parsed only once.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa

from scoring.arrays import Booleans, Floats, Integers
from scoring.errors import PorchlightError, suggest
from scoring.load.fields import clean_text, parse_amount, parse_decimal
from scoring.load.limits import MAX_CELLS_IN_BLOCKS, check_cells
from scoring.load.survey.blocks import read_blocks
from scoring.load.table import header_key

# Statistics packages write a missing number as a dot, or as one of the largest doubles.
_NO_NUMBER = r"(?i)^(\.[a-z]?|[+-]?inf(inity)?|#null!|[+-]?\d[.,]?\d*e\+?30[78])$"

Piece = tuple[pl.Series, Integers]


def code_of(value: str | float) -> str:
    """The form in which codes are compared, so that 1 is 1.0 and Yes is yes."""
    if is_number(text := str(value)):
        return f"{float(text) + 0.0:.15g}"
    return " ".join(text.casefold().split())


def is_number(code: str) -> bool:
    try:
        return bool(np.isfinite(float(code)))
    except ValueError:
        return False


@dataclass
class Cells:
    header: str
    texts: list[str | None]
    numbers: Floats  # NaN where the text is no number
    places: Integers  # each row's place in `texts`
    label: str = ""
    value_labels: dict[str, str] = field(default_factory=dict)  # by code

    @cached_property
    def codes(self) -> list[str | None]:
        return [
            text and code_of(text if np.isnan(number) else number)
            for text, number in zip(self.texts, self.numbers, strict=True)
        ]

    def counts(self) -> Integers:
        return np.bincount(self.places, minlength=len(self.texts))

    def is_among(self, codes: Iterable[str]) -> list[bool]:
        """For each distinct value. A code may be given by its label."""
        wanted = set(map(code_of, codes))
        wanted |= {code for code, label in self.value_labels.items() if code_of(label) in wanted}
        return [code in wanted for code in self.codes]

    def is_filled(self, missing: Iterable[str] = ()) -> Booleans:
        is_given = np.array([code is not None for code in self.codes])
        return np.asarray(is_given & ~np.array(self.is_among(missing)))


@dataclass
class Sheet:
    file_name: str
    rows: pl.DataFrame  # row_number, is_misshapen
    columns: list[Cells]

    def find(self, name: str) -> Cells | None:
        """Punctuation is ignored only as a last resort, since Q1_1 is not Q11."""
        if cells := self._by_code.get(code_of(name)):
            return cells
        alike = self._by_key[header_key(name)]
        return alike[0] if len(alike) == 1 else None

    def need(self, name: str) -> Cells:
        if cells := self.find(name):
            return cells
        hint = suggest(name, (each.header for each in self.columns))
        raise PorchlightError(
            f"{self.file_name} has no column '{name}', which the layout names. {hint}"
        )

    def keep(self, row_numbers: pl.Series) -> None:
        is_kept = self.rows["row_number"].is_in(row_numbers.implode())
        if not is_kept.all():
            self.rows = self.rows.filter(is_kept)
            for cells in self.columns:
                cells.places = cells.places[is_kept.to_numpy()]

    def fingerprints(self) -> Integers:
        """A hash of each row, whatever the order of the columns."""
        total = np.zeros(len(self.rows), dtype=np.uint64)
        for cells in self.columns:
            answers = (f"{cells.header}={code}" if code else "" for code in cells.codes)
            hashes = np.array([zlib.crc32(each.encode()) for each in answers], dtype=np.uint64)
            total += (hashes * hashes)[cells.places]
        return total

    @cached_property
    def _by_code(self) -> dict[str, Cells]:
        return {code_of(cells.header): cells for cells in self.columns}

    @cached_property
    def _by_key(self) -> dict[str, list[Cells]]:
        alike = defaultdict(list)
        for cells in self.columns:
            alike[header_key(cells.header)].append(cells)
        return alike


def read_sheet(
    path: Path, known_headers: Sequence[str], *, sheet: str | None, only: Collection[str] = ()
) -> Sheet:
    """Columns without a header are skipped, and with `only`, so are all that it does not name."""
    wanted = set(map(header_key, only))
    pieces: dict[tuple[str, int], dict[int, Piece]] = defaultdict(dict)
    rows: list[pl.DataFrame] = []
    for number, block in enumerate(read_blocks(path, known_headers, sheet)):
        rows.append(block.rows)
        positions = [
            at
            for at, header in enumerate(block.headers)
            if header and (not wanted or header_key(header) in wanted)
        ]
        check_cells(path.name, sum(map(len, rows)) * len(positions), most=MAX_CELLS_IN_BLOCKS)
        seen: Counter[str] = Counter()
        for at, values in zip(positions, block.cells(positions), strict=True):
            seen[header := block.headers[at]] += 1
            pieces[header, seen[header]][number] = _distinct(values)
        labels, value_labels = block.labels, block.value_labels

    headers = [header for header, _ in pieces]
    joined = [_join(pieces.pop(key), rows) for key in list(pieces)]
    columns = [
        Cells(
            header,
            texts,
            numbers,
            places,
            labels.get(header) or "",
            {code_of(code): text for code, text in value_labels.get(header, {}).items()},
        )
        for header, (_, places), (texts, numbers) in zip(
            headers, joined, _parse([texts for texts, _ in joined]), strict=True
        )
    ]
    return Sheet(path.name, pl.concat(rows), _without_repeats(path.name, columns))


def _distinct(values: pl.Series) -> Piece:
    values = values.cast(pl.String) if values.dtype == pl.Null else values
    encoded = values.to_arrow().dictionary_encode(null_encoding="encode")
    places = encoded.indices.to_numpy().astype(np.min_scalar_type(len(encoded.dictionary)))
    texts = pl.Series(encoded.dictionary).cast(pl.String)
    return texts.str.strip_suffix(".0") if values.dtype.is_float() else texts, places


def _join(pieces: dict[int, Piece], rows: list[pl.DataFrame]) -> Piece:
    """A column is empty in the blocks that lack it, as when exports were joined."""
    nothing = pl.Series(pa.nulls(1, pa.string()))
    parts = [
        pieces.get(number) or (nothing, np.zeros(len(block), np.uint8))
        for number, block in enumerate(rows)
    ]
    if len(parts) == 1:
        return parts[0]
    texts, moved = _distinct(pl.concat([texts for texts, _ in parts]))
    starts = np.cumsum([0, *(len(texts) for texts, _ in parts)])
    return texts, np.concatenate(
        [moved[start:][places] for start, (_, places) in zip(starts, parts, strict=False)]
    )


def _parse(columns: list[pl.Series]) -> list[tuple[list[str | None], Floats]]:
    """Every column's distinct values at once, as clean text and as numbers."""
    if not columns:
        return []
    sizes, text = [len(each) for each in columns], pl.col("text")
    owners = np.repeat(np.arange(len(columns)), sizes)
    has_decimal_comma = text.str.contains(r"^-?(\d+,(\d{1,2}|\d{4,})|0,\d+)$")
    has_decimal_point = text.str.contains(r"^-?(\d+\.(\d{1,2}|\d{4,})|0\.\d+)$")
    points_group = has_decimal_comma.any() & ~has_decimal_point.any()
    number = (
        pl.when(points_group & text.str.contains(r"^-?\d{1,3}(\.\d{3})+(,\d+)?$"))
        .then(parse_decimal(text.str.replace_all(".", "", literal=True)))
        .when(has_decimal_comma.any().over("owner") & ~text.str.contains(".", literal=True))
        .then(parse_decimal(text))
        # Spaces would join ticked boxes, such as "1 3", into one number.
        .when(~text.str.contains(r"^\d{1,2}( \d{1,2})+$"))
        .then(parse_amount(text))
    )
    values = (
        pl.DataFrame({"text": pl.concat(columns), "owner": owners})
        .with_columns(clean_text(text))
        .with_columns(pl.when(~text.str.contains(_NO_NUMBER)).then(text))
        .with_columns(number=number)
    )
    parts = map(values.slice, np.cumsum([0, *sizes]), sizes)
    return [(part["text"].to_list(), part["number"].to_numpy()) for part in parts]


def _without_repeats(file_name: str, columns: list[Cells]) -> list[Cells]:
    firsts: dict[str, Cells] = {}
    for cells in columns:
        first = firsts.setdefault(code_of(cells.header), cells)
        is_same = first is cells or (
            first.texts == cells.texts and np.array_equal(first.places, cells.places)
        )
        if not is_same:
            raise PorchlightError(
                f"{file_name} has different columns named '{cells.header}'. "
                "Rename or remove all but one."
            )
    return list(firsts.values())
