"""Anchors: short if-then rules under which the model's decision hardly ever changes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import polars as pl

from scoring.arrays import Floats
from scoring.console import track
from scoring.explain.anchor_guide import Guide
from scoring.explain.anchor_search import Search
from scoring.explain.anchor_tester import Steps, Tester
from scoring.explain.decision import Cutoff
from scoring.explain.perturbation import Space, Spans, Trials
from scoring.explain.variables import Mixer
from scoring.explain.wording import Condition, rule_in_sql, rule_in_words
from scoring.settings.tasks import Explain
from scoring.train.model import Model

# The first few settle most of the rules that miss.
_FRESH_TRIALS = (400, 2000)
_CLEAR_MISS = 0.04
_SEARCHES_AT_ONCE = 32
_DEFAULTS = Explain()


@dataclass(frozen=True)
class Anchor:
    conditions: Sequence[Condition]
    flagged: bool
    # The share of fresh samples that meet the rule and get the same decision.
    precision: float
    # The share of training rows that meet the rule.
    coverage: float
    is_met: bool

    @property
    def status(self) -> str:
        return "met" if self.is_met else "not_met"

    @property
    def rule(self) -> str:
        return rule_in_words(self.conditions)

    @property
    def rule_sql(self) -> str:
        return rule_in_sql(self.conditions)

    @property
    def features(self) -> list[str]:
        return list(dict.fromkeys(each.feature.name for each in self.conditions))

    def as_row(self) -> dict[str, Any]:
        """Its columns of scored.anchors."""
        names = ("flagged", "rule", "rule_sql", "precision", "coverage", "status")
        return {name: getattr(self, name) for name in names} | {"conditions": len(self.conditions)}


def find_anchors(
    model: Model,
    rows: pl.DataFrame,
    cutoff: Cutoff | float,
    *,
    flagged: Sequence[bool] | None = None,
    settings: Explain = _DEFAULTS,
) -> list[Anchor]:
    """An anchor for each prepared row. A plain `cutoff` is the lowest output that is flagged.

    Each explains its row's side of the cut-off, unless `flagged` says how ties fell.
    """
    cutoff = cutoff if isinstance(cutoff, Cutoff) else Cutoff(cutoff)
    if flagged is None:
        flagged = (model.output(rows) >= cutoff.output).tolist()
    if rows.is_empty():
        return []
    mixer = Mixer(model)
    if math.isinf(cutoff.output) or not mixer.rule_variables():
        judge = _Judge(Space(mixer, []), cutoff, settings.precision)
        return judge.tester.finish([judge.anchor((), side) for side in flagged])
    if settings.anchors == "package":
        from scoring.explain.packages import PackageAnchors

        package = PackageAnchors(mixer, cutoff, settings)
        judge = _Judge(package.space, cutoff, settings.precision)
        rules = track(package.rules(rows, flagged), "Running anchor-exp", total=len(rows))
        return judge.tester.finish(list(map(judge.anchor, rules, flagged)))
    return _search(mixer, rows, flagged, cutoff, settings)


def _search(
    mixer: Mixer, rows: pl.DataFrame, flagged: Sequence[bool], cutoff: Cutoff, settings: Explain
) -> list[Anchor]:
    guide = Guide(mixer, cutoff.output, np.random.default_rng(mixer.model.seed))
    judge = _Judge(guide.space, cutoff, settings.precision, [guide.trials, guide.quick_trials])

    def explain(keys: Floats, side: bool) -> Steps[Anchor]:
        search = Search(guide, cutoff, settings, keys, flagged=side)
        for rule in (yield from search.holding_rules()):
            if (anchor := (yield from judge.anchor(rule, side))).is_met:
                return anchor
        return (yield from judge.anchor((yield from search.near_miss()), side))

    keys = np.column_stack([each.keys(rows) for each in guide.space.variables])
    starts, anchors = range(0, len(rows), _SEARCHES_AT_ONCE), []
    for start in track(starts, "Finding anchors", total=len(starts)):
        batch = slice(start, start + _SEARCHES_AT_ONCE)
        anchors += judge.tester.finish(list(map(explain, keys[batch], flagged[batch])))
    return anchors


class _Judge:
    """Measures rules on samples that played no part in finding them."""

    def __init__(
        self, space: Space, cutoff: Cutoff, target: float, searched: Sequence[Trials] = ()
    ) -> None:
        self._space, self._cutoff, self._target = space, cutoff, target
        rng = np.random.default_rng([space.mixer.model.seed, 1])
        self._fresh = [Trials.draw(space, count, rng) for count in _FRESH_TRIALS]
        self._condition = cache(space.condition)
        self.tester = Tester(space, shared=[*searched, *self._fresh])

    def anchor(self, rule: Spans, flagged: bool) -> Steps[Anchor]:
        for trials in self._fresh:
            [outputs] = yield [(rule, trials)]
            precision = self._cutoff.agreement(outputs, flagged=flagged)
            if precision < self._target - _CLEAR_MISS:
                break
        return Anchor(
            conditions=[each for span in rule if (each := self._condition(span))],
            flagged=flagged,
            precision=precision,
            coverage=self._space.coverage(rule),
            is_met=precision >= self._target,
        )
