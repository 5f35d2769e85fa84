"""A model's features as numbers that can be sorted, binned and swapped between rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from scoring.arrays import Floats, Integers
from scoring.explain.wording import Between, Condition, Includes, Is, roundest, uncommon
from scoring.train.encoding import common_values, has_value
from scoring.train.features import Feature
from scoring.train.model import Learned, Model, Rule

QUARTILES = (0.25, 0.5, 0.75)
MAX_BINS = 256


@dataclass(frozen=True)
class Variable:
    """A source feature, or one item of a list."""

    feature: Feature
    # Its columns of the mixer's matrix, which only ever change together.
    columns: slice
    # The common values of what is not a number. All others share one more level.
    levels: Sequence[str] = ()
    item: str | None = None

    @property
    def is_number(self) -> bool:
        return self.feature.kind == "number"

    def keys(self, rows: pl.DataFrame) -> Floats:
        """Each row's number or level, and NaN where it is missing."""
        values = rows[self.feature.name]
        if self.item is not None:
            values = rows.select(has_value(values.name, values.dtype, self.item)).to_series()
        elif not self.is_number:
            texts = _as_level(values)
            places = {level: place for place, level in enumerate(self.levels)}
            others = len(places)
            return np.array([np.nan if t is None else places.get(t, others) for t in texts], float)
        numbers = values.cast(pl.Float64).to_numpy()
        return np.where(np.isfinite(numbers), numbers, np.nan)

    def edges(self, keys: Floats, quantiles: Sequence[float] | Floats = QUARTILES) -> Floats:
        """The upper limit of each bin but the last."""
        if not self.is_number:
            return np.arange(1.0 if self.item is not None else len(self.levels))
        present = keys[~np.isnan(keys)]
        return np.unique(np.quantile(present, quantiles)) if len(present) else np.zeros(1)

    def condition(self, ordered: Floats, start: int, stop: int) -> Condition | None:
        """What picks out `ordered[start:stop]` from sorted keys. None for the uncommon values."""
        low, high = float(ordered[start]), float(ordered[stop - 1])
        if np.isnan(low):
            return Is(self.feature, None)
        if self.item is not None:
            return Includes(self.feature, self.item, bool(low))
        if not self.is_number:
            return Is(self.feature, self.levels[int(low)]) if low < len(self.levels) else None
        has_higher = stop < len(ordered) and not np.isnan(ordered[stop])
        reaches_missing = np.isnan(high)
        return Between(
            self.feature,
            roundest(low, short_of=float(ordered[start - 1])) if start else -np.inf,
            roundest(high, short_of=float(ordered[stop])) if has_higher else np.inf,
            or_missing=bool(reaches_missing),
        )


def bins_of(keys: Floats, edges: Floats) -> Integers:
    """Missing is a bin of its own, after the others."""
    return np.where(np.isnan(keys), len(edges) + 1, np.searchsorted(edges, keys)).astype(np.uint8)


class Mixer:
    """Runs a model on rows that are pieced together from its training sample."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.sample = model.sample
        if isinstance(model.predictor, Learned):
            owners = [slot.feature for slot in model.predictor.encoder.slots]
        else:
            owners = model.feature_names
        self.variables = [
            Variable(
                feature,
                slice(start := owners.index(feature.name), start + owners.count(feature.name)),
                () if feature.kind == "number" else _levels(self.sample[feature.name]),
            )
            for feature in model.features
        ]
        # One row per sampled row. A number's column holds that number.
        self.matrix: Floats
        if isinstance(model.predictor, Learned):
            self.matrix = model.predictor.encoder.encode(self.sample)
        else:
            places = np.arange(len(self.sample), dtype=float)
            self.matrix = np.column_stack(
                [each.keys(self.sample) if each.is_number else places for each in self.variables]
            )

    def output(self, matrix: Floats) -> Floats:
        predictor = self.model.predictor
        if isinstance(predictor, Learned):
            return predictor.estimator.output(matrix)
        rows = pl.DataFrame(map(self._column, self.variables, matrix.T))
        # A mix that no real row has may be outside a function's domain.
        return Rule(f"try(({predictor.sql}\n))", predictor.typical).output(rows)

    def rule_variables(self) -> list[Variable]:
        """What a rule may name: columns of the feature table, and lists item by item."""
        predictor, stored = self.model.predictor, {*self.model.columns} - {*self.model.unquotable}
        variables = []
        for each in (each for each in self.variables if each.feature.name in stored):
            if each.feature.kind == "list" and isinstance(predictor, Learned):
                variables += [
                    replace(each, columns=slice(at, at + 1), item=predictor.encoder.slots[at].value)
                    for at in range(each.columns.start, each.columns.stop)
                ]
            else:
                variables.append(each)
        return variables

    def _column(self, variable: Variable, cells: Floats) -> pl.Series:
        known = self.sample[variable.feature.name]
        if not variable.is_number:
            return known.gather(cells.astype(np.int64))
        numbers = pl.Series(known.name, cells).fill_nan(None)
        return (numbers.round() if known.dtype.is_integer() else numbers).cast(known.dtype)


class Bins:
    """Each feature's quartiles, or its levels."""

    def __init__(self, mixer: Mixer) -> None:
        self.mixer, self.variables = mixer, mixer.variables
        self.keys = [each.keys(mixer.sample) for each in self.variables]
        self.edges = list(map(Variable.edges, self.variables, self.keys))
        self.of_sample = np.array(list(map(bins_of, self.keys, self.edges)))

    def of(self, rows: pl.DataFrame) -> Integers:
        """As [row, feature]."""
        keys = (each.keys(rows) for each in self.variables)
        return np.column_stack(list(map(bins_of, keys, self.edges)))

    def in_words(self, feature: int, place: int) -> str:
        variable, edges = self.variables[feature], self.edges[feature]
        if place > len(edges):
            return Is(variable.feature, None).words
        ordered = np.sort(self.keys[feature])
        start, stop = np.searchsorted(bins_of(ordered, edges), [place, place + 1]).tolist()
        condition = variable.condition(ordered, start, stop) if start < stop else None
        return condition.words if condition else uncommon(variable.feature)


def _levels(values: pl.Series) -> list[str]:
    return ["false", "true"] if values.dtype == pl.Boolean else common_values(_as_level(values))


def _as_level(values: pl.Series) -> pl.Series:
    if values.dtype == pl.List:
        # Sorting lists is slow, and few of them differ.
        lists = values.cast(pl.List(pl.String))
        joined = lists.list.join("\0")
        firsts = joined.arg_unique()
        items = lists.gather(firsts).list.drop_nulls().list.unique().list.sort()
        return joined.replace(joined.gather(firsts), items.list.join(", "))
    return values.cast(pl.String)
