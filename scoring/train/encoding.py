"""Turn source features into the matrix that estimators take."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from scoring.arrays import Floats
from scoring.train.features import Feature
from scoring.train.imputing import Imputer

# Rarer values teach a model nothing, and could point to a person.
_MIN_VALUE_ROWS = 5


@dataclass(frozen=True)
class Slot:
    """One column of the matrix: a feature's number, or whether the feature has one value."""

    feature: str
    value: str | None = None


@dataclass(frozen=True)
class Encoder:
    slots: list[Slot]
    imputer: Imputer | None = None

    @classmethod
    def fit(cls, rows: pl.DataFrame, features: Sequence[Feature]) -> Self:
        """Features that never vary in these rows get no slot."""
        slots = []
        for feature in features:
            values = rows[feature.name]
            if feature.is_numeric:
                is_partly_missing = 0 < values.null_count() < len(values)
                if is_partly_missing or values.min() != values.max():
                    slots.append(Slot(feature.name))
            else:
                slots += [Slot(feature.name, value) for value in common_values(values)]
        return cls(slots)

    def encode(self, rows: pl.DataFrame) -> Floats:
        """Without an imputer, missing numbers are NaN. A missing category sets no slot."""
        schema = rows.schema
        matrix = rows.select(
            _expression(slot, schema[slot.feature]).cast(pl.Float32).alias(str(index))
            for index, slot in enumerate(self.slots)
        ).to_numpy(order="c", writable=True)
        matrix[np.isinf(matrix)] = np.nan
        return self.imputer.fill(matrix) if self.imputer else matrix


def common_values(values: pl.Series, *, most: int = 100) -> list[str]:
    """The values that many rows have, but not all. The most common comes first."""
    rows = len(values)
    if values.dtype == pl.List:
        values = values.list.unique().explode()
    counts = values.cast(pl.String).drop_nulls().rename("value").value_counts()
    common = counts.filter(pl.col("count").is_between(_MIN_VALUE_ROWS, rows - 1))
    return common.sort(-pl.col("count").cast(pl.Int64), "value")["value"].head(most).to_list()


def has_value(column: str, dtype: pl.DataType, value: str) -> pl.Expr:
    cells = pl.selectors.by_name(column).as_expr()
    if dtype == pl.List:
        return cells.list.contains(pl.lit(value)).fill_null(False)
    return cells.cast(pl.String).eq_missing(pl.lit(value))


def _expression(slot: Slot, dtype: pl.DataType) -> pl.Expr:
    if slot.value is None:
        return pl.selectors.by_name(slot.feature).as_expr()
    return has_value(slot.feature, dtype, slot.value)
