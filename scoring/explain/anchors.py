"""Anchors: short if-then rules under which the model's decision hardly ever changes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from scoring.arrays import Floats
from scoring.console import track
from scoring.explain.anchor_guide import Guide
from scoring.explain.anchor_search import Goal, Search, Steps, Test
from scoring.explain.decision import Cutoff
from scoring.explain.perturbation import Space, Spans, Trials
from scoring.explain.variables import Mixer
from scoring.explain.wording import Condition, rule_in_sql, rule_in_words
from scoring.settings.tasks import Explain
from scoring.train.model import Model

FRESH_TRIALS = 2000
_FEW_FRESH_TRIALS = 400
_CLEAR_MISS = 0.08
_CHECK_TRIALS = 1000
_SEARCHES_AT_ONCE = 32
_MAX_REMEMBERED = 4000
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
        space, rules = Space(mixer, []), [Spans()] * len(rows)
    elif settings.anchors == "package":
        from scoring.explain.packages import PackageAnchors

        package = PackageAnchors(mixer, cutoff, settings)
        space, found = package.space, package.rules(rows, flagged)
        rules = list(track(found, "Running anchor-exp", total=len(rows)))
    else:
        space, rules = _search(mixer, rows, flagged, cutoff, settings)
    return _confirm(space, list(zip(rules, flagged, strict=True)), cutoff, settings.precision)


def _search(
    mixer: Mixer, rows: pl.DataFrame, flagged: Sequence[bool], cutoff: Cutoff, settings: Explain
) -> tuple[Space, list[Spans]]:
    rng = np.random.default_rng(mixer.model.seed)
    guide = Guide(mixer, rng)
    space, check = guide.space, Trials.draw(guide.space, _CHECK_TRIALS, rng)
    goal = Goal(cutoff, settings.precision, settings.max_conditions, guide, check)

    def search(keys: Floats, side: bool) -> Steps[Spans]:
        options = guide.options(keys)
        return () if options is None else (yield from Search(goal, options, flagged=side).run())

    keys = np.column_stack([each.keys(rows) for each in space.variables])
    tester, rules = _Tester(space, shared=[guide.trials, check]), []
    starts = range(0, len(rows), _SEARCHES_AT_ONCE)
    for start in track(starts, "Finding anchors", total=len(starts)):
        batch = slice(start, start + _SEARCHES_AT_ONCE)
        rules += tester.finish(list(map(search, keys[batch], flagged[batch])))
    return space, rules


def _confirm(
    space: Space, claims: list[tuple[Spans, bool]], cutoff: Cutoff, target: float
) -> list[Anchor]:
    """Measure each rule on samples that played no part in finding or choosing it."""
    rng = np.random.default_rng([space.mixer.model.seed, 1])
    precision: dict[tuple[Spans, bool], float] = {}
    doubtful = list(dict.fromkeys(claims))
    # A few samples settle most of the rules that miss.
    for count in (_FEW_FRESH_TRIALS, FRESH_TRIALS):
        trials = Trials.draw(space, count, rng)
        outputs = space.outputs([(rule, trials) for rule, _ in doubtful])
        for (rule, side), output in zip(doubtful, outputs, strict=True):
            precision[rule, side] = cutoff.agreement(output, flagged=side)
        doubtful = [claim for claim in doubtful if precision[claim] >= target - _CLEAR_MISS]
    return [
        Anchor(
            conditions=[each for span in rule if (each := space.condition(span))],
            flagged=side,
            precision=precision[rule, side],
            coverage=space.coverage(rule),
            is_met=precision[rule, side] >= target,
        )
        for rule, side in claims
    ]


class _Tester:
    """Runs searches side by side. Rows often try the same rule, which is then tested once."""

    def __init__(self, space: Space, *, shared: list[Trials]) -> None:
        self._space = space
        self._shared = {id(trials) for trials in shared}
        self._known: dict[tuple[Spans, int], Floats] = {}

    def finish(self, searches: list[Steps[Spans]]) -> list[Spans]:
        found: dict[int, Spans] = {}
        answers: dict[int, list[Floats] | None] = dict.fromkeys(range(len(searches)))
        while answers:
            asked = {}
            for index, answer in answers.items():
                try:
                    search = searches[index]
                    asked[index] = next(search) if answer is None else search.send(answer)
                except StopIteration as done:
                    found[index] = done.value
            outputs = self._outputs([test for tests in asked.values() for test in tests])
            answers = {index: [next(outputs) for _ in tests] for index, tests in asked.items()}
        return [found[index] for index in range(len(searches))]

    def _outputs(self, tests: list[Test]) -> Iterator[Floats]:
        if len(self._known) > _MAX_REMEMBERED:
            self._known.clear()
        keys = [(rule, id(trials)) for rule, trials in tests]
        new = {key: test for key, test in zip(keys, tests, strict=True) if key not in self._known}
        outputs = dict(zip(new, self._space.outputs(list(new.values())), strict=True))
        self._known |= {key: outputs[key] for key in outputs if key[1] in self._shared}
        return iter([outputs[key] if key in outputs else self._known[key] for key in keys])
