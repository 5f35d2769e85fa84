"""The search for one row's anchor: grow a rule until it holds, then widen it.

The guide only proposes. Every step is tested on the model itself.
"""

import math
from itertools import combinations

import numpy as np

from scoring.arrays import Floats
from scoring.explain.anchor_guide import Guide
from scoring.explain.anchor_moves import Attempt, Chosen, Moves
from scoring.explain.anchor_sweep import TIE, losses
from scoring.explain.anchor_tester import Steps
from scoring.explain.decision import Cutoff
from scoring.explain.perturbation import Spans, Trials
from scoring.settings.tasks import Explain

# Trials that choose a condition to add, and one to drop.
_ADDING_TRIALS, _DROPPING_TRIALS = 32, 96
_SPARE_STEPS = 6
_SETBACKS = 2
_WIDENINGS = 7
# A full rule that misses this often is not worth more calls of the model.
_HOPELESS = 0.6
_MISLEADING = 0.5
# In spreads of the output.
_FORESEEN = 0.2
# As shares of the misses allowed. The search aims under them, since it flatters its own trials.
_GROWN, _AIMED, _HOLDING = 0.5, 0.75, 0.85
_WORTH_JUDGING, _REPAIRABLE, _MISJUDGED = 1.2, 2.0, 8.0


class Search:
    # The most precise rule that `holding_rules` came to.
    closest: Attempt

    def __init__(
        self, guide: Guide, cutoff: Cutoff, settings: Explain, keys: Floats, *, flagged: bool
    ) -> None:
        self.guide, self.cutoff, self.sign = guide, cutoff, 1 if flagged else -1
        self.allowed, self.most = 1 - settings.precision, settings.max_conditions
        self.near_miss_rows = math.ceil(settings.near_miss_coverage * guide.space.size)
        self.tie_misses = 1 - cutoff.agreement(np.array([cutoff.output]), flagged=flagged)
        self.moves = Moves(guide, keys, sign=self.sign, tie_misses=self.tie_misses, most=self.most)

    def holding_rules(self) -> Steps[list[Spans]]:
        """The widest rule found that seems to hold, and then safer ones. There may be none."""
        moves, quick = self.moves, self.guide.quick_trials
        empty = yield from self._tested((), quick)
        sketch = self.closest = moves.most_precise(empty, _GROWN * self.allowed)
        if self.guide.is_faithful and moves.misses(sketch.margins) > _HOPELESS:
            return []
        first = self.closest = yield from self._tested(sketch.rule, quick)
        if (yield from self._is_beyond_help(first, sketch)):
            return []
        grown = self.closest = yield from self._grow(first, quick)
        if moves.misses(grown.margins) > _REPAIRABLE * self.allowed:
            return []
        grown = yield from self._tested(grown.rule, self.guide.trials)
        if not self._holds(grown):
            grown = self.closest = yield from self._grow(grown, self.guide.trials)
        tested = yield from self._widen(grown)
        safest = min(tested, key=lambda each: moves.misses(each.margins))
        if moves.misses(safest.margins) > _WORTH_JUDGING * self.allowed:
            return []
        ranked = self._from_widest(tested) or [safest]
        widest = yield from self._shorten(ranked[0])
        safer = [
            each for each in ranked if moves.misses(each.margins) < moves.misses(widest.margins)
        ]
        return list(dict.fromkeys(self._spans(each.rule) for each in [widest, *safer[:1], safest]))

    def near_miss(self) -> Steps[Spans]:
        """A rule about a group if one is right more often than not, or else the most precise."""
        moves, quick = self.moves, self.guide.quick_trials
        if moves.misses(self.closest.margins) < _MISLEADING:
            empty = yield from self._tested((), quick)
            rule = moves.most_precise_covering(empty, self.near_miss_rows).rule
            if moves.misses((yield from self._tested(rule, quick)).margins) < _MISLEADING:
                return self._spans(rule)
        return self._spans(self.closest.rule or moves.most_precise(self.closest, 0, price=0).rule)

    def _is_beyond_help(self, first: Attempt, expected: Attempt) -> Steps[bool]:
        """Whether growing it on the model itself would be a waste."""
        moves = self.moves
        if moves.misses(first.margins) <= _REPAIRABLE * self.allowed:
            return False
        was_foreseen = np.abs(first.margins - expected.margins).mean() < _FORESEEN
        if was_foreseen and len(first.rule) == self.most:
            corrected = moves.most_precise(first, 0)
            return moves.misses(corrected.margins) > _REPAIRABLE * self.allowed
        strictest = yield from self._tested(moves.strictest(first.rule), self.guide.quick_trials)
        return moves.misses(strictest.margins) > _REPAIRABLE * self.allowed

    def _grow(self, best: Attempt, trials: Trials) -> Steps[Attempt]:
        """Add the condition that helps most. A full rule then drops the one that helps least."""
        moves, setbacks = self.moves, 0
        tried: list[int] = []
        for _ in range(self.most - len(best.rule) + _SPARE_STEPS):
            misses, is_full = moves.misses(best.margins), len(best.rule) >= self.most
            is_stuck = setbacks >= _SETBACKS or (is_full and misses > _HOPELESS)
            if misses <= _GROWN * self.allowed or is_stuck:
                break
            if not (proposed := moves.proposals(best, tried)):
                break
            tried.append((yield from self._most_helpful(proposed, best)))
            grown = yield from self._tested(moves.adding(best.rule, tried[-1]), trials)
            if len(grown.rule) > self.most:
                rules = list(combinations(grown.rule, self.most))
                shorter = rules[(yield from self._best(rules, grown, _DROPPING_TRIALS))]
                grown = yield from self._tested(shorter, trials)
            if losses(np.array([best.margins, grown.margins])).argmin():
                best = grown
            else:
                setbacks += 1
        if _GROWN * self.allowed < moves.misses(best.margins) <= _HOPELESS:
            # Narrowings that are each too slight to be chosen can add up.
            tight = yield from self._tested(moves.tightened(best.rule), trials)
            return min(best, tight, key=lambda each: moves.misses(each.margins))
        return best

    def _widen(self, latest: Attempt) -> Steps[list[Attempt]]:
        """Every rule tested. Each test corrects the guide for the next."""
        moves, tested = self.moves, {latest.rule: latest}
        kept: list[int] = []
        limit = aim = _AIMED * self.allowed
        for _ in range(_WIDENINGS):
            start, rule = latest, moves.widest(latest, limit, kept=kept).rule
            if rule in tested:
                break
            latest = tested[rule] = yield from self._tested(rule, self.guide.trials)
            # Where the guide proves too hopeful, the next rule aims further under the target.
            misses = moves.misses(latest.margins)
            limit = min(aim, limit * float(np.clip(aim / (misses + 1e-9), 0.7, 1.3)))
            lost = [each for each in start.rule if each not in rule]
            if lost and misses > _MISJUDGED * self.allowed:
                # One of these matters more than the guide can see.
                kept.append((yield from self._most_helpful(lost, latest)))
                latest = start
        return list(tested.values())

    def _from_widest(self, tested: list[Attempt]) -> list[Attempt]:
        holding = filter(self._holds, tested)
        return sorted(holding, key=lambda each: (-self.moves.covered(each.rule), len(each.rule)))

    def _holds(self, attempt: Attempt) -> bool:
        return self.moves.misses(attempt.margins) <= _HOLDING * self.allowed

    def _shorten(self, best: Attempt) -> Steps[Attempt]:
        while best.rule:
            shorter = yield from self._tested(
                self.moves.without_weakest(best).rule, self.guide.trials
            )
            if not self._holds(shorter):
                break
            best = shorter
        return best

    def _most_helpful(self, options: list[int], start: Attempt) -> Steps[int]:
        rules = [self.moves.adding(start.rule, each) for each in options]
        count = int(np.count_nonzero(start.margins <= TIE))
        return options[(yield from self._best(rules, start, min(count, _ADDING_TRIALS)))]

    def _best(self, rules: list[Chosen], like: Attempt, count: int) -> Steps[int]:
        """Which does best on a few of the trials that a similar rule misses, or nearly misses."""
        few = self.guide.trials.part(np.argsort(np.maximum(like.margins, 0), kind="stable")[:count])
        outputs = yield [(self._spans(rule), few) for rule in rules]
        return int(losses(self._margins(np.array(outputs))).argmin())

    def _tested(self, rule: Chosen, trials: Trials) -> Steps[Attempt]:
        [outputs] = yield [(self._spans(rule), trials)]
        return Attempt(tuple(sorted(rule)), self._margins(outputs))

    def _margins(self, outputs: Floats) -> Floats:
        scale = self.sign / self.guide.spread
        return ((outputs - self.cutoff.output) * scale).astype(np.float32)

    def _spans(self, rule: Chosen) -> Spans:
        return tuple(sorted(self.guide.spans[each] for each in rule))
