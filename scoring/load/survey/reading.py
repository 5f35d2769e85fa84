"""Read a questionnaire's file into a sheet, block by block."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa

from scoring.arrays import Floats, Integers
from scoring.errors import PorchlightError
from scoring.load.fields import clean_text, parse_amount, parse_decimal
from scoring.load.limits import MAX_CELLS_IN_BLOCKS, check_cells
from scoring.load.survey.blocks import read_blocks
from scoring.load.survey.sheet import Cells, Sheet, code_of
from scoring.load.table import header_key

# Statistics packages write a missing number as a dot, or as one of the largest doubles.
_NO_NUMBER = r"(?i)^(\.[a-z]?|[+-]?inf(inity)?|#null!|[+-]?\d[.,]?\d*e\+?30[78])$"

Piece = tuple[pl.Series, Integers]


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
