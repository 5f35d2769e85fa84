"""The changes to a rule that the guide expects most from. None of them calls the model."""

from collections.abc import Iterator

import numpy as np
from numba import njit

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
        self.options, self.variables, self.tie_misses = (
            options,
            options.variables,
            float(tie_misses),
        )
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

    def sketch(self, margins: Floats, limit: float, *, most: int) -> Attempt:
        """The rule that the guide would grow by itself."""
        rule: Chosen = ()
        options = np.arange(len(self.variables))
        while len(rule) < most and len(options) and self.misses(margins) > limit:
            expected = self.shifts[options] + margins
            best = self.cost(self.loss(expected), self.log_coverage(rule, options)).argmin()
            rule, margins = (*rule, int(options[best])), expected[best]
            options = options[self.variables[options] != self.variables[rule[-1]]]
        return rule, margins

    def strictest(self, rule: Chosen) -> Chosen:
        """The rule, with the most helpful tight condition on every other variable."""
        is_free = ~np.isin(self.variables, self.variables[list(rule)])
        options = np.flatnonzero(is_free & self.options.is_tight)
        options = options[np.argsort(-self.shifts[options].mean(axis=1), kind="stable")]
        return (*rule, *options[np.unique(self.variables[options], return_index=True)[1]].tolist())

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
        options = (self.variables, self.shifts, self.options.members, self._looseness, is_trusted)
        for _ in range(4 * len(rule)):
            held, option = _widest_move(np.array(rule), margins, *options, limit, self.tie_misses)
            if option < 0:
                return
            rule = (*(each for each in rule if each != held), option)
            margins = self.shifts[option] + (margins - self.shifts[held])
            yield rule, margins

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


@njit(cache=True)
def _widest_move(
    rule: np.ndarray,
    margins: np.ndarray,
    variables: np.ndarray,
    shifts: np.ndarray,
    members: np.ndarray,
    looseness: np.ndarray,
    is_trusted: np.ndarray,
    limit: float,
    tie_misses: float,
) -> tuple[int, int]:
    """The condition to replace and its replacement, or -1 for both. Most of a search is here."""
    misses = _share_missed(margins, np.zeros_like(margins), tie_misses)
    best, old, new = 0.0, -1, -1
    for held in rule:
        others = ~np.zeros_like(members[0])
        is_taken = np.zeros(variables.max() + 1, np.bool_)
        for each in rule:
            if each != held:
                others &= members[each]
                is_taken[variables[each]] = True
        covered, without = _shared_rows(others, members[held]), margins - shifts[held]
        for option in range(len(variables)):
            if is_taken[variables[option]] or not is_trusted[option]:
                continue
            covers = _shared_rows(others, members[option])
            if covers < covered:
                continue
            looser = looseness[option] - looseness[held]
            gain = np.log((covers + 1) / (covered + 1)) + _LOOSENESS_WEIGHT * looser
            if gain > max(best * limit / 4, 1e-9):
                missed = _share_missed(without, shifts[option], tie_misses)
                worth = gain / (max(missed - misses, 0.0) + limit / 4)
                if missed <= limit and worth > best:
                    best, old, new = worth, held, option
    return old, new


@njit(cache=True)
def _share_missed(margins: np.ndarray, shifts: np.ndarray, tie_misses: float) -> float:
    below = tied = 0
    for at in range(len(margins)):
        below += margins[at] + shifts[at] < 0
        tied += margins[at] + shifts[at] == 0
    return (below + tie_misses * tied) / len(margins)


@njit(cache=True)
def _shared_rows(first: np.ndarray, second: np.ndarray) -> int:
    count = 0
    for at in range(len(first)):
        # The compiler turns this loop into one instruction.
        word = first[at] & second[at]
        while word:
            word &= word - np.uint64(1)
            count += 1
    return count
