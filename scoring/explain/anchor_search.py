"""The search for one row's anchor: grow a rule until it holds, widen it, then check it.

The guide only proposes. Every step is tested on the model itself. A search yields the tests
that it needs and is sent their outputs, so that many searches can share each call of the model.
"""

from collections.abc import Generator
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

import numpy as np

from scoring.arrays import Floats
from scoring.explain.anchor_guide import Guide, Options
from scoring.explain.anchor_moves import Attempt, Chosen, Moves
from scoring.explain.decision import Cutoff
from scoring.explain.perturbation import Spans, Trials

Result = TypeVar("Result")
Test = tuple[Spans, Trials]
Steps = Generator[list[Test], list[Floats], Result]

_SCREENING_TRIALS = 32
_SPARE_STEPS = 6
_WIDENINGS = 4
# A full rule that misses this often is not worth more calls of the model.
_HOPELESS = 0.5
# As a share of the spread of the model's output.
_FORESEEN = 0.4
# A rule that cannot hold gives up this much precision to be wider.
_SLACK = 0.02


@dataclass(frozen=True)
class Goal:
    cutoff: Cutoff
    precision: float
    max_conditions: int
    guide: Guide
    # Further trials, which choose among a search's last few rules.
    check: Trials


class Search:
    def __init__(self, goal: Goal, options: Options, *, flagged: bool) -> None:
        self.goal, self.flagged = goal, flagged
        self.scale = (1 if flagged else -1) / goal.guide.spread
        tie_misses = 1 - goal.cutoff.agreement(np.array([goal.cutoff.output]), flagged=flagged)
        self.moves = Moves(options, scale=self.scale, tie_misses=tie_misses)

    def run(self) -> Steps[Spans]:
        """The widest rule found that holds, or else the closest."""
        goal, moves, allowed = self.goal, self.moves, 1 - self.goal.precision
        rule: Chosen = ()
        [margins] = yield from self._margins([rule], goal.guide.trials)
        # The search aims above the target, since it flatters its own trials.
        limits = (0.6 * allowed, 0.1 * allowed)
        if goal.guide.is_faithful:
            sketch, expected = moves.sketch(margins, limits[0], most=goal.max_conditions)
            [outcome] = yield from self._margins([sketch], goal.guide.trials)
            # Where the guide foresaw the outcome, growing on the model would find much the same.
            was_foreseen = np.abs(outcome - expected).mean() < _FORESEEN
            if (misses := float(moves.misses(outcome))) > _HOPELESS:
                return self._spans(sketch)
            if misses > 3 * allowed and (was_foreseen or (yield from self._is_beyond_help(sketch))):
                return self._spans((yield from self._closest(sketch, outcome)))
            if was_foreseen or misses <= 1.5 * allowed:
                rule, margins = sketch, outcome
        for limit in limits:
            rule, margins = yield from self._grow(rule, margins, limit)
            if (misses := float(moves.misses(margins))) > 1.5 * allowed:
                return self._spans((yield from self._closest(rule, margins)))
            widest = yield from self._widen(rule, margins, max(limit, misses))
            for each in dict.fromkeys([*widest[:2], rule]):
                [checked] = yield from self._margins([each], goal.check)
                # A rule that only scrapes through could well fail on other samples.
                if moves.misses(checked) <= 0.8 * allowed:
                    return self._spans(each)
        return self._spans(rule)

    def _is_beyond_help(self, rule: Chosen) -> Steps[bool]:
        """Whether it would hardly hold even with a condition on every variable."""
        [margins] = yield from self._margins([self.moves.strictest(rule)], self.goal.guide.trials)
        return bool(self.moves.misses(margins) > 1 - self.goal.precision)

    def _grow(self, rule: Chosen, margins: Floats, limit: float) -> Steps[Attempt]:
        goal, moves = self.goal, self.moves
        is_untried = np.ones(len(moves.variables), dtype=bool)
        setbacks = 0
        for step in range(goal.max_conditions + _SPARE_STEPS):
            misses = moves.misses(margins)
            is_full = len(rule) >= goal.max_conditions
            if misses <= limit or setbacks > 2 or (is_full and misses > _HOPELESS):
                break
            # A full rule takes turns to swap its weakest condition, and to tighten one.
            base, expected, is_open = rule, margins, is_untried
            if is_full and step % 2:
                is_open = is_open & np.isin(moves.variables, moves.variables[list(rule)])
            elif is_full:
                base, expected = moves.without_weakest(rule, margins)
            if not (proposed := moves.proposals(base, expected, is_open)):
                break
            rules = [moves.adding(base, option) for option in proposed]
            best = yield from self._screen(rules, margins)
            is_untried[proposed[best]] = False
            [grown] = yield from self._margins([rules[best]], goal.guide.trials)
            if moves.loss(grown) < moves.loss(margins):
                rule, margins = rules[best], grown
            else:
                setbacks += 1
        return rule, margins

    def _screen(self, rules: list[Chosen], margins: Floats) -> Steps[int]:
        """The rule that does best on a few of the trials that miss now."""
        moves = self.moves
        missed = np.flatnonzero(margins <= 0 if moves.tie_misses else margins < 0)
        few = self.goal.guide.trials.part(missed[:_SCREENING_TRIALS])
        loss = moves.loss(np.array((yield from self._margins(rules, few))))
        coverage = np.array([moves.log_coverage(each, None) for each in rules])
        return int(moves.cost(loss * len(missed) / len(margins), coverage).argmin())

    def _closest(self, rule: Chosen, margins: Floats) -> Steps[Chosen]:
        """A rule that cannot hold, without the tightness that hardly helps it."""
        moves = self.moves
        limit = float(moves.misses(margins)) + _SLACK
        steps = moves.widenings(rule, margins, limit, np.ones(len(moves.variables), dtype=bool))
        wider = [rule, *(each for each, _ in islice(steps, len(rule)))][-1]
        [outcome] = yield from self._margins([wider], self.goal.guide.trials)
        return wider if moves.misses(outcome) <= limit + _SLACK else rule

    def _widen(self, rule: Chosen, margins: Floats, limit: float) -> Steps[list[Chosen]]:
        """Rules that miss no more than `limit` of the search trials, from the widest."""
        moves, holding = self.moves, {rule: margins}
        is_trusted = np.ones(len(moves.variables), dtype=bool)
        for _ in range(_WIDENINGS):
            start = moves.strengthened(rule, margins, most=self.goal.max_conditions)
            if not (path := [each for each, _ in moves.widenings(*start, limit, is_trusted)]):
                break
            stops = list(dict.fromkeys([path[(len(path) - 1) // 2], path[-1]]))
            tested = yield from self._margins(stops, self.goal.guide.trials)
            for stop, outcome in zip(stops, tested, strict=True):
                if moves.misses(outcome) > limit:
                    is_trusted[list(set(stop) - set(rule))] = False
                    break
                rule, margins = stop, holding.setdefault(stop, outcome)
        ranked = sorted(holding, key=lambda each: (-moves.log_coverage(each, None), len(each)))
        return [(yield from self._shorten(ranked[0], holding[ranked[0]], limit)), *ranked[1:]]

    def _shorten(self, rule: Chosen, margins: Floats, limit: float) -> Steps[Chosen]:
        while rule:
            shorter, _ = self.moves.without_weakest(rule, margins)
            [margins] = yield from self._margins([shorter], self.goal.guide.trials)
            if self.moves.misses(margins) > limit:
                break
            rule = shorter
        return rule

    def _margins(self, rules: list[Chosen], trials: Trials) -> Steps[list[Floats]]:
        """How far each trial's output is on the row's side of the cut-off."""
        outputs = yield [(self._spans(rule), trials) for rule in rules]
        cutoff = self.goal.cutoff.output
        return [((each - cutoff) * self.scale).astype(np.float32) for each in outputs]

    def _spans(self, rule: Chosen) -> Spans:
        return tuple(sorted(self.moves.options.spans[each] for each in rule))
