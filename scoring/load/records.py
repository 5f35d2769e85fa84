"""A file's rows by field, and the account of those that could not be used."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from scoring.errors import PorchlightError
from scoring.load.fields import clean_text, fold, once_each
from scoring.load.layout import Layout
from scoring.load.summary import Note
from scoring.load.table import Part, Table

# A few bad rows never fail a file that is mostly good, however small it is.
_ALWAYS_TOLERATED = 3


@dataclass(frozen=True)
class SetAside:
    file_name: str
    reason: str
    row_numbers: pl.Series
    cure: str | None  # None for rows that are no sign of a faulty file
    column: str | None

    @property
    def note(self) -> Note:
        where = f" in '{self.column}'" if self.column else ""
        return Note.about(self.row_numbers, f"{self.reason}{where}")


class Records:
    """`rows` starts as text, with a column for each field. Parsers replace columns and drop rows.

    Messages name rows and columns, and never quote a cell.
    """

    def __init__(self, table: Table, layout: Layout) -> None:
        self.file_name = table.file_name
        self.layout = layout
        self.headers: dict[str, str] = {}
        self.notes: list[Note] = []
        self.rows_set_aside: list[SetAside] = []
        self._take(table)

    @property
    def count(self) -> int:
        return self.rows.height

    def _is_used_up(self) -> bool:
        return self.count == 0

    def _take(self, table: Table) -> None:
        self.rows = pl.concat(self._by_field(part) for part in table.parts)
        self.leave_out(~pl.any_horizontal("is_kept", "is_misshapen"), "left out by `keep`")
        if self._is_used_up():
            keep = self.layout.keep
            wanted = "; ".join(f"{name}: {', '.join(kept)}" for name, kept in keep.items())
            raise PorchlightError(
                f"{self.file_name}: no row passes the layout's `keep` ({wanted})."
            )
        self.set_aside(
            pl.col("is_misshapen"),
            "more or fewer cells than the header",
            cure="Put quotes around cells that hold the delimiter or a line break.",
        )
        self.rows = self.rows.drop("is_kept", "is_misshapen")

    def update(self, **columns: pl.Expr | pl.Series) -> None:
        self.rows = self.rows.with_columns(**columns)

    def note(self, where: pl.Expr | pl.Series, text: str) -> None:
        """Tell the user about these rows in the summary."""
        if len(row_numbers := self.rows.select(pl.col("row_number").filter(where)).to_series()):
            self.notes.append(Note.about(row_numbers, text))

    def parse_or_blank(self, field: str, parse: Callable[[pl.Expr], pl.Expr]) -> None:
        """Parse a field that a row can do without."""
        parsed = once_each(parse, self.rows[field])
        is_unreadable = self.rows[field].is_not_null() & parsed.is_null()
        self.note(is_unreadable, f"unreadable in '{self.headers.get(field)}', and left empty")
        self.update(**{field: parsed})

    def leave_out(self, where: pl.Expr | pl.Series, text: str) -> None:
        """Drop rows that are not this source's business."""
        self.note(where, text)
        self.rows = self.rows.filter(~where)

    def set_aside(
        self, where: pl.Expr, reason: str, *, field: str | None = None, cure: str | None = None
    ) -> None:
        """Drop rows. With a cure they are faults, and too many of those fail the load."""
        chosen = self.rows.select(where.fill_null(False)).to_series()
        if chosen.any():
            row_numbers = self.rows["row_number"].filter(chosen)
            column = self.headers.get(field) if field else None
            self.rows_set_aside.append(SetAside(self.file_name, reason, row_numbers, cure, column))
            self.rows = self.rows.filter(~chosen)
        if self._is_used_up():
            raise self._too_many(self.rows_set_aside, "No row can be used.")

    def check_faults(self) -> None:
        faults = [each for each in self.rows_set_aside if each.cure]
        count = sum(len(each.row_numbers) for each in faults)
        limit = self.layout.max_set_aside
        is_few = limit > 0 and count <= _ALWAYS_TOLERATED and count < self.count
        total = self.count + sum(len(each.row_numbers) for each in self.rows_set_aside)
        if count > limit * total and not is_few:
            raise self._too_many(
                faults,
                f"{count:,} of {total:,} rows cannot be used, which is over "
                + (
                    f"the layout's `max_set_aside` of {limit:g}."
                    if self.layout.FIELDS
                    else f"the limit of {limit:.0%}."
                ),
            )

    def error(self, field: str, where: pl.Expr | pl.Series, problem: str) -> PorchlightError:
        """An error that points at the first of these rows."""
        row_number = self.rows.filter(where)["row_number"][0]
        return PorchlightError(
            f"{self.file_name}, row {row_number}, column '{self.headers[field]}': {problem}"
        )

    def _too_many(self, groups: list[SetAside], verdict: str) -> PorchlightError:
        worst = max(groups, key=lambda each: len(each.row_numbers))
        column = f", column '{worst.column}'" if worst.column else ""
        place = f"{self.file_name}, row {worst.row_numbers.sort()[0]}{column}"
        return PorchlightError(
            " ".join(filter(None, [f"{place}: {worst.reason}.", worst.cure, verdict]))
        )

    def _by_field(self, part: Part) -> pl.DataFrame:
        def cells(name: str, field: str | None = None) -> pl.Expr:
            positions = part.find(name)
            columns = [once_each(clean_text, column) for column in part.columns(positions)]
            if not all(columns[0].equals(other) for other in columns[1:]):
                raise PorchlightError(
                    f"{self.file_name} has {len(columns)} different columns named '{name}'. "
                    "Rename or remove all but one."
                )
            if field and positions:
                self.headers.setdefault(field, part.headers[positions[0]])
            return pl.lit(columns[0]) if columns else nothing

        nothing = pl.lit(None, pl.String)
        fields = {
            field: pl.coalesce(
                *(cells(n, field) for n in self.layout.columns.get(field, [])), nothing
            )
            for field in self.layout.FIELDS or self.layout.columns
        }
        filters = [
            fold(cells(name)).is_in(pl.select(fold(pl.lit(pl.Series(kept)))).to_series().to_list())
            for name, kept in self.layout.keep.items()
        ]
        return part.rows.select(
            "row_number",
            "is_misshapen",
            is_kept=pl.all_horizontal(True, *filters).fill_null(False),
            part=pl.col("row_number").first(),
            **fields,
        )
