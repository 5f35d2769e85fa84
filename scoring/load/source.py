"""What a source's module provides, and the ways in which it can store its rows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

import polars as pl

from scoring.errors import PorchlightError
from scoring.load.packed import PackedRows
from scoring.load.records import Records
from scoring.load.summary import Note
from scoring.settings.workspace import Workspace
from scoring.store.ledger import Ledger
from scoring.store.warehouse import Warehouse


@dataclass(frozen=True)
class Request:
    source: str
    path: Path
    layout: str | None
    options: Mapping[str, str]  # layout keys that were given on the command line
    workspace: Workspace
    is_demo: bool
    force: bool

    @property
    def timezone(self) -> str:
        return self.workspace.settings.timezone

    def forgotten_among(self, ids: pl.Series) -> set[str]:
        return Ledger.of(self.workspace).among(self.source, ids.unique())

    def leave_out_forgotten(self, records: Records, field: str) -> None:
        """Without a note: row numbers would point at the people."""
        if not Ledger.of(self.workspace).has_any(self.source):
            return
        if records.rows[field].is_null().all():
            raise PorchlightError(
                f"{records.file_name} has no ids, so the people who were forgotten cannot be "
                "left out of it. Export it with its ids."
            )
        is_forgotten = pl.col(field).is_in(self.forgotten_among(records.rows[field]))
        records.rows = records.rows.remove(is_forgotten)
        if records.rows.is_empty():
            raise PorchlightError(f"{records.file_name} has only people who were forgotten.")


@dataclass(frozen=True)
class Span:
    from_on: date
    through_on: date

    @classmethod
    def of(cls, days: pl.Series) -> "Span":
        return cls(*days.cast(pl.Date).sort().gather([0, -1]))

    def __or__(self, other: "Span") -> "Span":
        return Span(min(self.from_on, other.from_on), max(self.through_on, other.through_on))


@dataclass(frozen=True)
class Batch:
    """All that a load will write."""

    layout: str
    files: list[Records]
    tables: dict[str, pl.DataFrame]  # by raw table
    span: Span
    unmapped: list[Note] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    withheld: set[str] = field(default_factory=set)  # ids of people who may not be stored
    packed: dict[str, PackedRows] = field(default_factory=dict)  # more tables of a snapshot
    # Stores what is too large for `tables`. Where it merges rows, it returns how many are new.
    write: Callable[[], int | None] | None = None


@dataclass(frozen=True)
class Source:
    """`read` may look at the warehouse, but writes nothing."""

    read: Callable[[Request, Warehouse], Batch]
    # Rows replace stored ones with the same key. Without one, the source is a snapshot.
    key: tuple[str, ...] = ()
    # A snapshot's table with one row per person. Whoever leaves it is forgotten everywhere.
    people: str | None = None
    # Sources that fill the same input tables, and so cannot share a workspace with this one.
    rivals: tuple[str, ...] = ()
    # The pattern of the ids that it makes for rows without one. Such a row cannot be forgotten.
    made_ids: str | None = None
