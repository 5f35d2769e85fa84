"""What the last run worked out for each row, so that a row which has not changed costs nothing.

The same row, model and settings always give the same explanation, so no result depends on this.
"""

import json
from collections.abc import Callable, Iterable, Sequence
from importlib.metadata import version
from typing import Any, Self

import numpy as np
import polars as pl

from scoring.arrays import Floats
from scoring.store.task_data import ENTITY, TaskData

TABLE = "meta.explained"
# A longer list would cost more to store than a night saves.
_MOST_ROWS = 50_000
_KEYS = pl.Schema({"entity_id": pl.String, "method": pl.String, "fingerprint": pl.UInt64})
_NOTHING = pl.DataFrame(schema={**_KEYS, "content": pl.Binary})

Record = dict[str, Any]


class Memory:
    """One that is given no earlier rows neither recalls nor keeps anything."""

    def __init__(
        self, earlier: pl.DataFrame | None = None, inputs: Sequence[str] = (), context: str = ""
    ) -> None:
        self._earlier, self._inputs, self._context = earlier, inputs, context
        self._kept = [_NOTHING]

    @classmethod
    def of(cls, data: TaskData, model_id: str, inputs: Sequence[str], *, rows: int) -> Self:
        # Without a time, an unchanged row is not explained again at all.
        if rows > _MOST_ROWS or data.task.keys.time is None:
            return cls()
        earlier = data.warehouse.frame(
            f"select * exclude (task) from {TABLE} where task = $task", task=data.name
        )
        settings = data.task.model_dump(include={"reasons", "explain"})
        libraries = [version(name) for name in ("porchlight", "shap", "numpy")]
        return cls(earlier, inputs, json.dumps([model_id, settings, libraries]))

    @property
    def table(self) -> pl.DataFrame:
        return pl.concat(self._kept)

    def numbers(
        self, method: str, rows: pl.DataFrame, work_out: Callable[[pl.DataFrame], Floats]
    ) -> Floats:
        """As `work_out(rows)`, which gives a row of numbers for each."""
        if self._earlier is None:
            return work_out(rows)
        cells = self._recall(method, rows, lambda new: map(bytes, work_out(new).astype(float)))
        return np.array(list(map(np.frombuffer, cells)))

    def records(
        self, method: str, rows: pl.DataFrame, work_out: Callable[[pl.DataFrame], list[Record]]
    ) -> list[Record]:
        if self._earlier is None:
            return work_out(rows)
        cells = self._recall(
            method, rows, lambda new: (json.dumps(each).encode() for each in work_out(new))
        )
        return list(map(json.loads, cells))

    def _recall(
        self, method: str, rows: pl.DataFrame, work_out: Callable[[pl.DataFrame], Iterable[bytes]]
    ) -> list[bytes]:
        assert self._earlier is not None
        hashed = rows[list(self._inputs)].with_columns(_context=pl.lit(self._context))
        keys = rows.select(entity_id=ENTITY, method=pl.lit(method), fingerprint=hashed.hash_rows())
        known = keys.join(self._earlier, on=_KEYS.names(), how="left", maintain_order="left")
        cells: list[bytes] = known["content"].to_list()
        if len(missing := known["content"].is_null().arg_true()):
            for place, cell in zip(missing, work_out(rows[missing]), strict=True):
                cells[place] = cell
        self._kept.append(keys.with_columns(content=pl.Series(cells, dtype=pl.Binary)))
        return cells
