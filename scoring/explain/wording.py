"""Values and conditions, in plain words and in SQL."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from scoring.arrays import Integers
from scoring.store.warehouse import literal, quote
from scoring.train.features import Feature


def as_text(values: pl.Series) -> pl.Series:
    """Values as a reader would write them."""
    if values.dtype == pl.List:
        return values.cast(pl.List(pl.String)).list.join(", ")
    if values.dtype.is_float():
        return (
            values.cast(pl.Float64).fill_nan(None).round(4).cast(pl.String).str.strip_suffix(".0")
        )
    return values.cast(pl.String)


def values_in_words(features: Sequence[Feature], which: Integers, values: pl.Series) -> pl.Series:
    """`in_words` for many values, each of the feature at its place in `which`."""
    pairs = pl.DataFrame({"feature": which, "value": values})
    distinct = pairs.unique()
    words = [in_words(features[index], value) for index, value in distinct.iter_rows()]
    worded = distinct.with_columns(words=pl.Series(words, dtype=pl.String))
    return pairs.join(worded, on=pairs.columns, nulls_equal=True, maintain_order="left")["words"]


def in_words(feature: Feature, value: str | None) -> str:
    """Such as "stayed 27 of the last 30 nights", or else the description and the value."""
    if feature.kind == "boolean" and value:
        return f"{_subject(feature)}: {'yes' if value == 'true' else 'no'}"
    value = feature.answers.get(value or "", value)
    if feature.phrase and value:
        return feature.phrase.replace("{}", value)
    return f"{_subject(feature)}: {'missing' if value is None else value or 'none'}"


def uncommon(feature: Feature) -> str:
    return f"{_subject(feature)}: an uncommon value"


@dataclass(frozen=True)
class Between:
    """A number within limits, which count as inside."""

    feature: Feature
    low: float = -math.inf
    high: float = math.inf
    or_missing: bool = False

    @property
    def words(self) -> str:
        low, high = _number(self.low), _number(self.high)
        if (self.low, self.high) == (-math.inf, math.inf):
            return f"{_subject(self.feature)}: {'any' if self.or_missing else 'not missing'}"
        if answers := self._answers():
            amount = " or ".join(answers) if len(answers) < 3 else f"{answers[0]} to {answers[-1]}"
        elif self.low == -math.inf:
            amount = f"at most {high}"
        elif self.high == math.inf:
            amount = f"at least {low}"
        else:
            amount = low if low == high else f"{low} to {high}"
        words = in_words(replace(self.feature, answers={}), amount)
        return words + (", or missing" if self.or_missing else "")

    def _answers(self) -> list[str]:
        answers = self.feature.answers.items()
        return [label for value, label in answers if self.low <= float(value) <= self.high]

    @property
    def sql(self) -> str:
        name = quote(self.feature.name)
        tests = [f"{name} >= {_number(self.low)}"] if self.low > -math.inf else []
        # Models take NaN and infinity as missing. SQL takes them as the largest numbers.
        tests += [f"{name} <= {_number(self.high)}"] if self.high < math.inf else []
        within = " and ".join(tests if len(tests) == 2 else [*tests, f"isfinite({name})"])
        return f"({within} or {Is(self.feature, None).sql})" if self.or_missing else within


@dataclass(frozen=True)
class Is:
    """One value, as text. None is a missing one."""

    feature: Feature
    value: str | None

    @property
    def words(self) -> str:
        return in_words(self.feature, self.value)

    @property
    def sql(self) -> str:
        name, kind = quote(self.feature.name), self.feature.kind
        if self.value is None:
            return f"isfinite({name}) is not true" if kind == "number" else f"{name} is null"
        if kind == "boolean":
            return f"{name} is {self.value}"
        if kind == "list":
            name = f"array_to_string(list_sort(list_distinct({name})), ', ')"
        return f"{name} = {literal(self.value)}"


@dataclass(frozen=True)
class Includes:
    """Whether a list holds one item."""

    feature: Feature
    item: str
    holds: bool

    @property
    def words(self) -> str:
        verb = "includes" if self.holds else "does not include"
        return f"{_subject(self.feature)}: {verb} {self.item}"

    @property
    def sql(self) -> str:
        test = f"list_contains({quote(self.feature.name)}, {literal(self.item)})"
        return test if self.holds else f"{test} is not true"


Condition = Between | Is | Includes


def rule_in_words(conditions: Sequence[Condition]) -> str:
    return " AND ".join(condition.words for condition in conditions) or "any row"


def rule_in_sql(conditions: Sequence[Condition]) -> str:
    return " and ".join(condition.sql for condition in conditions) or "true"


def roundest(value: float, *, short_of: float) -> float:
    """The nearest number with few digits, from `value` up to but not including `short_of`."""
    if value == round(value):
        return value
    step = math.ceil if short_of > value else math.floor
    for digits in range(16):
        for rounded in (round(value, digits), step(value * 10**digits) / 10**digits):
            # Some room is left, because SQL may compare the two as 32-bit floats.
            if 0 <= (rounded - value) / (short_of - value) < 0.9:
                return float(rounded)
    return value


def _subject(feature: Feature) -> str:
    return feature.description.strip().rstrip(".:")


def _number(value: float) -> str:
    return np.format_float_positional(value + 0.0, trim="-")
