"""What a load tells its user."""

from dataclasses import dataclass
from datetime import date
from typing import Self

import polars as pl


@dataclass(frozen=True)
class Note:
    """Something that is true of a number of rows."""

    count: int
    text: str
    first_rows: tuple[int, ...]

    @classmethod
    def about(cls, row_numbers: pl.Series, text: str) -> Self:
        return cls(len(row_numbers), text, tuple(row_numbers.sort().head(3)))

    def __add__(self, other: "Note") -> "Note":
        first_rows = sorted(self.first_rows + other.first_rows)[:3]
        return Note(self.count + other.count, self.text, tuple(first_rows))

    def __str__(self) -> str:
        rows = ", ".join(map(str, self.first_rows))
        more = ", ..." if self.count > len(self.first_rows) else ""
        return (
            f"{self.count:>7,}  {self.text} ({'row' if self.count == 1 else 'rows'} {rows}{more})"
        )


@dataclass(frozen=True)
class LoadSummary:
    source: str
    file_name: str
    layout: str
    timezone: str
    from_on: date
    through_on: date
    rows_taken: int
    rows_new: int | None  # None for a snapshot
    set_aside: list[Note]
    notes: list[Note]
    unmapped: list[Note]
    remarks: list[str]
    is_demo: bool

    @property
    def rows_set_aside(self) -> int:
        return sum(note.count for note in self.set_aside)

    def __str__(self) -> str:
        new = "a snapshot" if self.rows_new is None else f"{self.rows_new:,} new"
        lines = [
            f"Loaded {'demo ' if self.is_demo else ''}{self.source} from {self.file_name} "
            f"(layout: {self.layout}).",
            f"Rows taken: {self.rows_taken:,} ({new}). Set aside: {self.rows_set_aside:,}.",
            f"Span: {self.from_on} through {self.through_on}, in {self.timezone}.",
            *self.remarks,
        ]
        for title, notes in [
            ("Set aside:", self.set_aside),
            ("Notes:", self.notes),
            ("Unmapped outcomes give no label. Add them to `values` in a layout:", self.unmapped),
        ]:
            if notes:
                lines += [title, *map(str, notes)]
        return "\n".join(lines)
