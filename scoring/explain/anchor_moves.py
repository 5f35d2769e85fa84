"""The changes to a rule that the guide expects most from. None of them calls the model."""

import math
from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.explain.anchor_guide import Guide
from scoring.explain.anchor_sweep import TIE, losses, sweep

# Places among the guide's conditions, at most one per variable.
Chosen = tuple[int, ...]

_PROPOSALS = 4
# A price is the log loss that a rule will accept for one unit of log coverage.
_LOW_PRICE = 0.01
# Bargaining's first price, its step and its rounds. A later one goes on from the last price.
_FIRST_TERMS, _LATER_TERMS = (0.2, 3.0, 7), (2.0, 5)


class Attempt(NamedTuple):
    rule: Chosen
    # How far it puts each trial on the row's side of the cut-off, in spreads of the output.
    margins: Floats


class Moves:
    def __init__(
        self, guide: Guide, keys: Floats, *, sign: int, tie_misses: float, most: int
    ) -> None:
        self._guide, self._options = guide, guide.options(keys, sign=sign)
        self._sign, self._tie_misses, self._most = np.float32(sign), tie_misses, most
        self._terms = _FIRST_TERMS

    def most_precise(self, start: Attempt, limit: float, *, price: float = _LOW_PRICE) -> Attempt:
        """It stops adding conditions once it expects to miss no more than `limit`."""
        return self._swept(start, price, enough=limit)[0]

    def widest(self, start: Attempt, limit: float, *, kept: Collection[int]) -> Attempt:
        """That is expected to miss no more than `limit`, or else comes closest."""
        tried = self._bargain(start, lambda misses, _: misses <= limit, kept)
        best, misses, _ = max(tried, key=lambda each: (-max(each[1], limit), each[2]))
        if misses > limit:
            return best
        return self._swept(best, 100.0, most_misses=limit, kept=kept)[0]

    def most_precise_covering(self, start: Attempt, rows: int) -> Attempt:
        self._terms = _FIRST_TERMS
        tried = self._bargain(start, lambda _, covered: covered < rows, ())
        if not (wide := [each for each in tried if each[2] >= rows]):
            wide = [(self._swept(start, 100.0)[0], 0.0, rows)]
        best = min(wide, key=lambda each: each[1])[0]
        return self._swept(best, _LOW_PRICE, least_rows=rows)[0]

    def proposals(self, start: Attempt, tried: Collection[int]) -> list[int]:
        """The options that promise most, to add or to replace their variable's condition."""
        variables, tight = self._guide.variables, self._options.tight
        options = np.setdiff1d(np.union1d(self._options.promising, tight), [*tried, *start.rule])
        expected = self._shifts(options, start) + start.margins
        for held in start.rule:
            expected[variables[options] == variables[held]] -= self._shifts(held, start)
        costs = np.log(losses(expected)) - _LOW_PRICE * self._guide.looseness[options]
        options = options[np.argsort(costs, kind="stable")]
        # Where features interact the guide is blind, and the row's own values are the best bet.
        count = _PROPOSALS * (3 if len(start.rule) >= self._most else 1)
        proposed: list[int] = []
        for kind in (options, options[np.isin(options, tight)]):
            kind = kind[~np.isin(kind, proposed)]
            firsts = np.sort(np.unique(variables[kind], return_index=True)[1])
            proposed += kind[firsts[:count]].tolist()
        return proposed

    def tightened(self, rule: Chosen) -> Chosen:
        """The rule, with each limit moved up to the row's own value."""
        shapes, tight = self._guide.shapes, self._options.tight
        return tuple(tight[np.searchsorted(shapes[tight], shapes[list(rule)])].tolist())

    def strictest(self, rule: Chosen) -> Chosen:
        """The rule, with the most helpful tight condition on every other variable."""
        variables, tight = self._guide.variables, self._options.tight
        gains = self._sign * self._guide.gains
        helpful = sorted(tight[gains[tight] > 0].tolist(), key=gains.__getitem__)
        return tuple({variables[each]: each for each in (*rule, *helpful)}.values())

    def without_weakest(self, start: Attempt) -> Attempt:
        without = start.margins - self._shifts(np.array(start.rule), start)
        weakest = int(losses(without).argmin())
        return Attempt(start.rule[:weakest] + start.rule[weakest + 1 :], without[weakest])

    def adding(self, rule: Chosen, option: int) -> Chosen:
        variables = self._guide.variables
        return (*(each for each in rule if variables[each] != variables[option]), option)

    def misses(self, margins: Floats) -> float:
        ties = self._tie_misses and self._tie_misses * np.count_nonzero(abs(margins) <= TIE)
        return float(np.count_nonzero(margins < -TIE) + ties) / len(margins)

    def covered(self, rule: Chosen) -> int:
        shared = np.bitwise_and.reduce(self._guide.members[list(rule)], axis=0)
        return min(int(np.bitwise_count(shared).sum()), self._guide.space.size)

    def _bargain(
        self, start: Attempt, wants_wider: Callable[[float, int], bool], kept: Collection[int]
    ) -> list[tuple[Attempt, float, int]]:
        """Move the price of coverage up and down, closing in on where the wish changes."""
        tried, was_rising, (price, step, rounds) = [], None, self._terms
        for _ in range(rounds):
            tried.append(self._swept(start, price, kept=kept))
            start, misses, covered = tried[-1]
            is_rising = wants_wider(misses, covered)
            step = step if was_rising in (None, is_rising) else math.sqrt(step)
            price, was_rising = price * step if is_rising else price / step, is_rising
        self._terms = (price, *_LATER_TERMS)
        return tried

    def _swept(
        self,
        start: Attempt,
        price: float,
        *,
        enough: float = -1.0,
        most_misses: float = 1.0,
        least_rows: int = 0,
        kept: Collection[int] = (),
    ) -> tuple[Attempt, float, int]:
        """With its expected misses, and the training rows that it covers."""
        guide, margins = self._guide, start.margins.copy()
        slots = np.array([*start.rule, *[-1] * (self._most - len(start.rule))])
        covered = sweep(
            slots,
            margins,
            np.array([each not in kept for each in slots]),
            self._options.promising,
            (guide.variables, guide.shifts, guide.members, guide.looseness),
            (self._sign, self._tie_misses, guide.space.size),
            (price, enough, most_misses, least_rows),
        )
        rule = tuple(sorted(slots[slots >= 0].tolist()))
        return Attempt(rule, margins), self.misses(margins), covered

    def _shifts(self, options: Integers | int, like: Attempt) -> Floats:
        return np.asarray(self._sign * self._guide.shifts[options, : len(like.margins)])
