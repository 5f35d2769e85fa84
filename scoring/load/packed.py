"""Hold more rows than would fit in memory, as compressed blocks.

Never on disk: until a load has run its course, they include people who may not be stored.
"""

import io
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import polars as pl

from scoring.load.layout import Layout
from scoring.load.records import Records, SetAside
from scoring.load.summary import Note
from scoring.load.table import Table


class PackedRows:
    def __init__(self) -> None:
        self._blocks: list[bytes] = []
        self.height = 0

    def append(self, rows: pl.DataFrame) -> None:
        if not rows.is_empty():
            rows.write_parquet(packed := io.BytesIO(), compression="lz4", statistics=False)
            self._blocks.append(packed.getvalue())
            self.height += rows.height

    def frames(self, *columns: str) -> Iterator[pl.DataFrame]:
        """Each block, with these columns or else all."""
        return (pl.read_parquet(block, columns=[*columns] or None) for block in self._blocks)

    def drain(self) -> Iterator[pl.DataFrame]:
        while self._blocks:
            rows = pl.read_parquet(self._blocks.pop(0))
            self.height -= rows.height
            yield rows


class PackedRecords(Records):
    """Records of any number. A step sees one block as `rows`, and what it leaves is packed."""

    def __init__(self, table: Table, layout: Layout, later_blocks: Iterator[Table]) -> None:
        self.packed, self._unpassed = PackedRows(), PackedRows()
        self._later_blocks, self._next_block = later_blocks, next(later_blocks, None)
        super().__init__(table, layout)

    @property
    def count(self) -> int:
        return self._unpassed.height + self.rows.height + self.packed.height

    def read(self, step: Callable[[Records], None]) -> None:
        """The first pass, which reads the rest of the file."""
        self._pack_after(step)
        while table := self._next_block:
            self._next_block = next(self._later_blocks, None)
            self._take(table)
            self._pack_after(step)

    def revise(self, step: Callable[[Records], None]) -> None:
        self._unpassed, self.packed = self.packed, PackedRows()
        for self.rows in self._unpassed.drain():  # noqa: B020
            self._pack_after(step)

    def _is_used_up(self) -> bool:
        return self._next_block is None and self.count == 0

    def _pack_after(self, step: Callable[[Records], None]) -> None:
        step(self)
        self.packed.append(self.rows)
        self.rows = self.rows.clear()
        self.notes, self.rows_set_aside = _merged(self.notes), _joined(self.rows_set_aside)


class Seen:
    """Finds repeats across blocks, by keeping two independent hashes of each row."""

    def __init__(self) -> None:
        # Each run is sorted, and over twice as long as the next, so that there are few to search.
        self._runs: list[pl.DataFrame] = []

    def again(self, rows: pl.DataFrame) -> pl.Series:
        """Which of the rows have come before, in this block or an earlier one."""
        keys = pl.DataFrame({"first": rows.hash_rows(1), "second": rows.hash_rows(2)})
        keys = keys.with_row_index("at").sort("first", maintain_order=True)
        firsts, seconds = keys["first"].to_numpy(), keys["second"].to_numpy()
        is_repeat = np.zeros(len(rows), dtype=bool)
        is_repeat[1:] = (firsts[1:] == firsts[:-1]) & (seconds[1:] == seconds[:-1])
        for run in self._runs:
            near = run[np.searchsorted(run["first"].to_numpy(), firsts).clip(max=len(run) - 1)]
            is_repeat |= ((near["first"] == firsts) & (near["second"] == seconds)).to_numpy()
        new = keys.filter(~is_repeat).drop("at")
        while self._runs and len(self._runs[-1]) <= 2 * len(new):
            new = self._runs.pop().merge_sorted(new, "first").rechunk()
        if len(new):
            self._runs.append(new)
        return pl.Series(is_repeat[np.argsort(keys["at"].to_numpy())])


def _merged(notes: list[Note]) -> list[Note]:
    by_text: dict[str, Note] = {}
    for note in notes:
        by_text[note.text] = by_text[note.text] + note if note.text in by_text else note
    return list(by_text.values())


def _joined(groups: list[SetAside]) -> list[SetAside]:
    alike: dict[tuple[str, str | None], list[SetAside]] = {}
    for group in groups:
        alike.setdefault((group.reason, group.column), []).append(group)
    return [
        replace(each[0], row_numbers=pl.concat(group.row_numbers for group in each))
        for each in alike.values()
    ]
