"""The changes to a rule that the guide expects most from. None of them calls the model."""

from collections.abc import Iterator

import numpy as np

from scoring.arrays import Booleans, Floats, Integers
from scoring.explain.anchor_guide import Options

# Places in a row's options, at most one per variable.
Chosen = tuple[int, ...]
# A rule, and how far it puts each trial on the row's side of the cut-off.
Attempt = tuple[Chosen, Floats]

_LOOSE_PROPOSALS = 4
_TIGHT_PROPOSALS = 4
# What growing gives up in log loss to keep one unit of log coverage. Widening does the rest.
_COVERAGE_WEIGHT = 0.01
# Related features cover the same rows, so loosening one gains nothing until the others follow.
_LOOSENESS_WEIGHT = 0.1


class Moves:
    def __init__(self, options: Options, *, scale: float, tie_misses: float) -> None:
        self.options, self.variables, self.tie_misses = options, options.variables, tie_misses
        self.shifts = options.shifts * np.float32(scale)
        self._looseness = self.log_coverage((), slice(None))

    def proposals(self, rule: Chosen, margins: Floats, is_open: Booleans) -> list[int]:
        """The options that promise most, to add or to replace their variable's condition."""
        options = np.flatnonzero(is_open)
        loss = self.loss(self._expected(rule, margins, options))
        order = np.argsort(self.cost(loss, self.log_coverage(rule, options)), kind="stable")
        firsts = np.sort(np.unique(self.variables[options][order], return_index=True)[1])
        loose = options[order[firsts[:_LOOSE_PROPOSALS]]]
        # Where features interact the guide is blind, and the row's own values are the best bet.
        rest = options[order]
        rest = rest[self.options.is_tight[rest] & ~np.isin(rest, loose)]
        return [*loose.tolist(), *rest[:_TIGHT_PROPOSALS].tolist()]

    def without_weakest(self, rule: Chosen, margins: Floats) -> Attempt:
        without = margins - self.shifts[list(rule)]
        weakest = int(self.loss(without).argmin())
        return rule[:weakest] + rule[weakest + 1 :], without[weakest]

    def strengthened(self, rule: Chosen, margins: Floats, *, most: int) -> Attempt:
        """With conditions that its rows meet anyway, which make room to loosen the others."""
        coverage = self.log_coverage(rule, None)
        options = np.flatnonzero(self.log_coverage(rule, slice(None)) >= coverage)
        for _ in range(most - len(rule)):
            options = options[~np.isin(self.variables[options], self.variables[list(rule)])]
            expected = self.shifts[options] + margins
            closeness = _closeness(expected)
            if not len(options) or closeness.min() > 0.9 * _closeness(margins):
                break
            rule, margins = (*rule, int(options[closeness.argmin()])), expected[closeness.argmin()]
        return rule, margins

    def widenings(
        self, rule: Chosen, margins: Floats, limit: float, is_trusted: Booleans
    ) -> Iterator[Attempt]:
        """Each replaces the condition that frees the most coverage for each new miss."""
        for _ in range(3 * len(rule)):
            coverage, misses = self.log_coverage(rule, None), self.misses(margins)
            best, move = 0.0, None
            for held in rule:
                others = tuple(each for each in rule if each != held)
                is_free = np.ones(self.variables.max() + 1, dtype=bool)
                is_free[self.variables[list(others)]] = False
                options = np.flatnonzero(is_free[self.variables] & is_trusted)
                gains = self.log_coverage(others, options) - coverage
                looser = _LOOSENESS_WEIGHT * (self._looseness[options] - self._looseness[held])
                is_wider = (gains >= 0) & (gains + looser > 1e-9)
                options, gains = options[is_wider], (gains + looser)[is_wider]
                expected = self.shifts[options] + (margins - self.shifts[held])
                missed = self.misses(expected)
                worth = (missed <= limit) * gains / (np.maximum(missed - misses, 0) + limit / 4)
                if len(worth) and worth[at := worth.argmax()] > best:
                    best, move = worth[at], ((*others, int(options[at])), expected[at])
            if move is None:
                return
            rule, margins = move
            yield move

    def adding(self, rule: Chosen, option: int) -> Chosen:
        return (*(each for each in rule if self.variables[each] != self.variables[option]), option)

    def misses(self, margins: Floats) -> Floats:
        misses: Floats | Integers = _count(margins < 0)
        if self.tie_misses:
            misses = misses + self.tie_misses * _count(margins == 0)
        return np.asarray(misses / margins.shape[-1])

    def loss(self, margins: Floats) -> Floats:
        """Misses, and how far they miss by, which shows progress even while all trials miss."""
        return np.asarray(self.misses(margins) - np.minimum(margins, 0).mean(axis=-1))

    def cost(self, loss: Floats, log_coverage: Floats) -> Floats:
        return np.asarray(np.log(loss + 0.025) - _COVERAGE_WEIGHT * log_coverage)

    def log_coverage(self, rule: Chosen, options: Integers | slice | None) -> Floats:
        """Of the rule, or of the rule with each of the options."""
        members = self.options.members
        covered = np.bitwise_and.reduce(members[list(rule)], axis=0)
        if options is not None:
            covered = covered & members[options]
        return np.asarray(np.log(np.bitwise_count(covered).sum(axis=-1) + 1.0))

    def _expected(self, rule: Chosen, margins: Floats, options: Integers) -> Floats:
        expected = self.shifts[options] + margins
        for held in rule:
            expected[self.variables[options] == self.variables[held]] -= self.shifts[held]
        return np.asarray(expected)


def _closeness(margins: Floats) -> Floats:
    """Like the misses, but trials that only just hold count too."""
    return np.asarray(np.maximum(0.5 - margins, 0).mean(axis=-1))


def _count(truths: Booleans) -> Integers:
    return np.asarray(np.bitwise_count(np.packbits(truths, axis=-1)).sum(axis=-1))
