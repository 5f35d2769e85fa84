"""A questionnaire in memory. Answers repeat, so a column is its distinct values and their places.

That takes about a byte for each cell, and each value is parsed only once.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import polars as pl

from scoring.arrays import Booleans, Floats, Integers
from scoring.errors import PorchlightError, suggest
from scoring.load.table import header_key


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
