"""The rows on which an anchor is tested, as `anchor-exp` defines them.

Take a training row. Wherever it breaks one of the rule's conditions, give it that feature's
value from a training row that meets the condition.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress
from typing import NamedTuple, Self

import numpy as np
from numba import njit

from scoring.arrays import Booleans, Floats, Integers
from scoring.explain.variables import Mixer, Variable
from scoring.explain.wording import Condition

_TRIALS_PER_CALL = 8000


class Span(NamedTuple):
    """A condition, as a stretch of the training sample when that is sorted by one variable."""

    variable: int
    start: int
    stop: int


Spans = tuple[Span, ...]


@dataclass(frozen=True)
class Trials:
    """Random choices that are made once, so that all rules are compared on the same ones."""

    rows: Integers
    # As [variable, trial]: how far into a span the replacement lies.
    shares: Floats

    @classmethod
    def draw(cls, space: "Space", count: int, rng: np.random.Generator) -> Self:
        rows = np.resize(rng.permutation(space.size), count)
        return cls(rows, rng.random((len(space.variables), count)))

    def part(self, which: Integers) -> "Trials":
        return Trials(self.rows[which], self.shares.take(which, axis=1))


class Space:
    def __init__(self, mixer: Mixer, variables: Sequence[Variable]) -> None:
        self.mixer, self.variables, self.size = mixer, variables, len(mixer.sample)
        keys = np.array([each.keys(mixer.sample) for each in variables]).reshape(-1, self.size)
        # Each is [variable, position]. Missing values come last.
        self.order = np.argsort(keys, axis=1, kind="stable")
        self.ordered = np.take_along_axis(keys, self.order, axis=1)
        self.ranks = np.argsort(self.order, axis=1)
        limits = [(each.columns.start, each.columns.stop) for each in variables]
        self._columns = np.array(limits, dtype=int).reshape(-1, 2)

    def condition(self, span: Span) -> Condition | None:
        variable, start, stop = span
        return self.variables[variable].condition(self.ordered[variable], start, stop)

    def around(self, variable: int, key: float) -> Span | None:
        """The narrowest condition that a value meets. None where the sample gives it none."""
        ordered = self.ordered[variable]
        start, stop = int(ordered.searchsorted(key)), int(ordered.searchsorted(key, "right"))
        if start == stop and self.variables[variable].is_number and not np.isnan(key):
            # The value is between two of the sample's, so the span must take in both.
            if start:
                start = int(ordered.searchsorted(ordered[start - 1]))
            if stop < self.size and not np.isnan(ordered[stop]):
                stop = int(ordered.searchsorted(ordered[stop], "right"))
        span = Span(variable, start, stop)
        is_quotable = self.variables[variable].is_number or (start < stop and self.condition(span))
        return span if start < stop and is_quotable else None

    def meets(self, span: Span) -> Booleans:
        ranks = self.ranks[span.variable]
        return np.asarray((span.start <= ranks) & (ranks < span.stop))

    def coverage(self, rule: Spans) -> float:
        return float(np.all([self.meets(span) for span in rule], axis=0).mean())

    def outputs(self, tests: Sequence[tuple[Spans, Trials]]) -> Iterator[Floats]:
        """The model's output on each rule's trials. Many tests share each call of the model."""
        calls = np.cumsum([len(trials.rows) for _, trials in tests]) // _TRIALS_PER_CALL
        for call in np.unique(calls):
            yield from self._outputs(list(compress(tests, calls == call)))

    def _outputs(self, tests: Sequence[tuple[Spans, Trials]]) -> list[Floats]:
        pool, ends = self.mixer.matrix, np.cumsum([len(trials.rows) for _, trials in tests])[:-1]
        matrix = pool.take(np.concatenate([trials.rows for _, trials in tests]), axis=0)
        sample = (pool, self._columns, self.order, self.ranks)
        for part, (rule, trials) in zip(np.split(matrix, ends), tests, strict=True):
            spans = np.fromiter(chain(*rule), int).reshape(-1, 3)
            _impose(part, spans, trials.rows, trials.shares, sample)
        return np.split(self.mixer.output(matrix), ends)


@njit(cache=True)
def _impose(
    matrix: Floats, spans: Integers, rows: Integers, shares: Floats, sample: tuple[np.ndarray, ...]
) -> None:
    pool, columns, order, ranks = sample
    for at in range(len(spans)):
        variable, start, stop = spans[at, 0], spans[at, 1], spans[at, 2]
        for trial in range(len(rows)):
            if not start <= ranks[variable, rows[trial]] < stop:
                donor = order[variable, start + int(shares[variable, trial] * (stop - start))]
                for column in range(columns[variable, 0], columns[variable, 1]):
                    matrix[trial, column] = pool[donor, column]
