"""Tonight's rows, whose features need not all be in memory at once."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
import polars as pl

from scoring.store.task_data import ENTITY, TaskData

BATCH_ROWS = 100_000


class Cohort:
    """`keys` has every row, without its features. Those of a large cohort are read as needed."""

    def __init__(
        self,
        data: TaskData,
        columns: Iterable[str],
        prepare: Callable[[pl.DataFrame], pl.DataFrame] = lambda rows: rows,
    ) -> None:
        self._data, self._columns, self._prepare = data, list(columns), prepare
        self.keys = data.cohort([])
        self._whole = prepare(data.cohort(self._columns)) if len(self) <= BATCH_ROWS else None

    def __len__(self) -> int:
        return len(self.keys)

    def rows(self, places: pl.Series) -> pl.DataFrame:
        """The prepared rows at these places in `keys`, which must ascend."""
        if self._whole is not None:
            return self._whole[places]
        return self._prepare(self._data.cohort(self._columns, among=self.keys[ENTITY][places]))

    def batches(self, places: pl.Series) -> Iterator[tuple[pl.Series, pl.DataFrame]]:
        for start in range(0, len(places), BATCH_ROWS):
            yield (some := places.slice(start, BATCH_ROWS)), self.rows(some)

    def sample(self, where: pl.Series | None = None) -> pl.DataFrame:
        """These rows, or all, or a random batch of them if there are more."""
        places = self.places if where is None else where.arg_true()
        if len(places) > BATCH_ROWS:
            random = np.random.default_rng(self._data.task.seed)
            places = places[random.permutation(len(places))[:BATCH_ROWS]].sort()
        return self.rows(places)

    @property
    def places(self) -> pl.Series:
        return pl.int_range(len(self), dtype=pl.UInt32, eager=True)
