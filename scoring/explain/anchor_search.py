"""The search for one row's anchor: grow a rule until it holds, widen it, then confirm it.

The guide only proposes. Every step is tested on the model itself. A search yields the tests
that it needs and is sent their outputs, so that many searches can share each call of the model.
"""

from collections.abc import Generator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from scoring.arrays import Booleans, Floats, Integers
from scoring.explain.anchor_guide import Options
from scoring.explain.decision import Cutoff
from scoring.explain.perturbation import Spans, Trials

Result = TypeVar("Result")
Test = tuple[Spans, Trials]
Steps = Generator[list[Test], list[Floats], Result]
# Places in a row's options, at most one per variable.
Chosen = tuple[int, ...]

# What growing gives up in log loss to keep one unit of log coverage.
_COVERAGE_WEIGHT = 0.2
_LOOSE_PROPOSALS = 4
_TIGHT_PROPOSALS = 6
_SCREENING_TRIALS = 32
_SPARE_STEPS = 3
_WIDENINGS = 3


@dataclass(frozen=True)
class Goal:
    cutoff: Cutoff
    precision: float
    max_conditions: int
    # The spread of the model's output, which says how far a miss is.
    spread: float
    trials: Trials
    # No search has seen these.
    fresh: Trials
    few_fresh: Trials


class Search:
    def __init__(self, goal: Goal, options: Options, *, flagged: bool) -> None:
        self.goal, self.options, self.flagged = goal, options, flagged
        self.sign = 1 if flagged else -1
        self.shifts = options.shifts * np.float32(self.sign / goal.spread)
        self.tie_misses = 1 - goal.cutoff.agreement(np.array([goal.cutoff.output]), flagged=flagged)

    def run(self) -> Steps[tuple[Spans, float]]:
        """The widest rule found that holds, or else the closest, and its fresh precision."""
        goal, allowed = self.goal, 1 - self.goal.precision
        rule: Chosen = ()
        [margins] = yield from self._margins([rule], goal.trials)
        # The search aims above the target, since it flatters its own trials.
        for limit in (0.6 * allowed, 0.1 * allowed):
            rule, margins = yield from self._grow(rule, margins, limit)
            if self._misses(margins) > limit:
                break
            wider = yield from self._widen(rule, margins, limit)
            for each in [*wider[::-1][:2], rule]:
                precision = yield from self._precision(each, goal.fresh)
                # A rule that only scrapes through could well fail on other samples.
                if 1 - precision <= 0.8 * allowed:
                    return self._spans(each), precision
        if self._misses(margins) > 2 * allowed:
            precision = yield from self._precision(rule, goal.few_fresh)
            if precision < goal.precision:
                return self._spans(rule), precision
        return self._spans(rule), (yield from self._precision(rule, goal.fresh))

    def _grow(self, rule: Chosen, margins: Floats, limit: float) -> Steps[tuple[Chosen, Floats]]:
        variables = self.options.variables
        is_untried = np.ones(len(variables), dtype=bool)
        setbacks = 0
        for _ in range(self.goal.max_conditions + _SPARE_STEPS):
            is_open = is_untried.copy()
            if len(rule) >= self.goal.max_conditions:
                is_open &= np.isin(variables, variables[list(rule)])
            if self._misses(margins) <= limit or not is_open.any() or setbacks > 1:
                break
            proposed = self._proposals(rule, margins, np.flatnonzero(is_open))
            rules = [self._with(rule, option) for option in proposed]
            missed = np.flatnonzero(margins < 0 if self.tie_misses == 0 else margins <= 0)
            few = self.goal.trials.part(missed[:_SCREENING_TRIALS])
            screened = np.array((yield from self._margins(rules, few)))
            # Those that hold are rare among the screened trials, so their misses are scaled back.
            share = len(missed) / len(margins)
            coverage = np.array([self._log_coverage(each, None) for each in rules])
            best = np.argmin(self._cost(share * self._loss(screened), coverage))
            is_untried[proposed[best]] = False
            [grown] = yield from self._margins([rules[best]], self.goal.trials)
            if self._loss(grown) < self._loss(margins):
                rule, margins = rules[best], grown
            else:
                setbacks += 1
        return rule, margins

    def _proposals(self, rule: Chosen, margins: Floats, options: Integers) -> list[int]:
        """The options that promise most, to add or to replace their variable's condition."""
        variables = self.options.variables[options]
        expected = self.shifts[options] + margins
        coverage = self._log_coverage(rule, options)
        for held in rule:
            is_same = variables == self.options.variables[held]
            expected[is_same] -= self.shifts[held]
        loss = self._loss(expected)
        order = np.argsort(self._cost(loss, coverage), kind="stable")
        firsts = np.sort(np.unique(variables[order], return_index=True)[1])
        loose = options[order[firsts[:_LOOSE_PROPOSALS]]]
        # Where features interact the guide is blind, and the row's own values are the best bet.
        by_loss = options[np.argsort(loss, kind="stable")]
        tight = by_loss[self.options.is_tight[by_loss]][:_TIGHT_PROPOSALS]
        return list(dict.fromkeys([*loose.tolist(), *tight.tolist()]))

    def _widen(self, rule: Chosen, margins: Floats, limit: float) -> Steps[list[Chosen]]:
        """Ever wider rules that still hold on the search trials."""
        wider: list[Chosen] = []
        is_trusted = np.ones(len(self.shifts), dtype=bool)
        for _ in range(_WIDENINGS):
            path, last, expected = [], rule, margins
            while move := self._widest_move(last, expected, limit, is_trusted):
                last, expected = move
                path.append(last)
            if not path:
                break
            stops = list(dict.fromkeys([path[(len(path) - 1) // 2], path[-1]]))
            tested = yield from self._margins(stops, self.goal.trials)
            for stop, outcome in zip(stops, tested, strict=True):
                if self._misses(outcome) > limit:
                    is_trusted[list(set(stop) - set(rule))] = False
                    break
                rule, margins = stop, outcome
                wider.append(rule)
        return wider

    def _widest_move(
        self, rule: Chosen, margins: Floats, limit: float, is_trusted: Booleans
    ) -> tuple[Chosen, Floats] | None:
        """Drop or replace the condition that frees the most coverage for each new miss."""
        coverage, misses = self._log_coverage(rule, None), self._misses(margins)
        variables, best, move = self.options.variables, 0.0, None
        for held in rule:
            others = tuple(each for each in rule if each != held)
            without = margins - self.shifts[held]
            if self._misses(without) <= limit:
                return others, without
            is_free = is_trusted.copy()
            for each in others:
                is_free &= variables != variables[each]
            options = np.flatnonzero(is_free)
            gains = self._log_coverage(others, options) - coverage
            options, gains = options[gains > 1e-9], gains[gains > 1e-9]
            new_misses = self._misses(self.shifts[options] + without)
            worth = (new_misses <= limit) * gains / (np.maximum(new_misses - misses, 0) + limit / 4)
            if len(worth) and worth.max() > best:
                best, option = worth.max(), int(options[worth.argmax()])
                move = (*others, option), without + self.shifts[option]
        return move

    def _margins(self, rules: list[Chosen], trials: Trials) -> Steps[list[Floats]]:
        """How far each trial's output is on the row's side of the cut-off."""
        outputs = yield [(self._spans(rule), trials) for rule in rules]
        scale = self.sign / self.goal.spread
        return [((each - self.goal.cutoff.output) * scale).astype(np.float32) for each in outputs]

    def _precision(self, rule: Chosen, trials: Trials) -> Steps[float]:
        [output] = yield [(self._spans(rule), trials)]
        return self.goal.cutoff.agreement(output, flagged=self.flagged)

    def _misses(self, margins: Floats) -> Floats:
        misses = _count(margins < 0)
        if self.tie_misses:
            misses = misses + self.tie_misses * _count(margins == 0)
        return np.asarray(misses / margins.shape[-1])

    def _loss(self, margins: Floats) -> Floats:
        """Misses, and how far they miss by, which shows progress even while all trials miss."""
        return np.asarray(self._misses(margins) - np.minimum(margins, 0).mean(axis=-1))

    def _cost(self, loss: Floats, log_coverage: Floats) -> Floats:
        floor = (1 - self.goal.precision) / 2 + 1e-6
        return np.asarray(np.log(loss + floor) - _COVERAGE_WEIGHT * log_coverage)

    def _log_coverage(self, rule: Chosen, options: Integers | None) -> Floats:
        """Of the rule, or of the rule with each of the options."""
        members = self.options.members
        covered = np.bitwise_and.reduce(members[list(rule)], axis=0)
        if options is not None:
            covered = covered & members[options]
        return np.asarray(np.log(np.bitwise_count(covered).sum(axis=-1) + 1.0))

    def _with(self, rule: Chosen, option: int) -> Chosen:
        variables = self.options.variables
        return (*(each for each in rule if variables[each] != variables[option]), option)

    def _spans(self, rule: Chosen) -> Spans:
        return tuple(sorted(self.options.spans[each] for each in rule))


def _count(truths: Booleans) -> Integers:
    return np.asarray(np.bitwise_count(np.packbits(truths, axis=-1)).sum(axis=-1))
