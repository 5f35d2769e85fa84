"""Anchors: short if-then rules under which the model's decision hardly ever changes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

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
_SEARCHES_AT_ONCE = 32
_TRIALS_PER_CALL = 8000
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
    usual = mixer.output(mixer.matrix)

    def anchor(conditions: list[Condition], side: bool, precision: float, covers: float) -> Anchor:
        return Anchor(conditions, side, precision, covers, precision >= settings.precision)

    def unconditional(side: bool) -> Anchor:
        return anchor([], side, cutoff.agreement(usual, flagged=side), 1.0)

    if math.isinf(cutoff.output) or not mixer.rule_variables():
        return [unconditional(side) for side in flagged]

    rng = np.random.default_rng(model.seed)
    guide = Guide(mixer, rng)
    space = guide.space
    fresh = [Trials.draw(space, count, rng) for count in (FRESH_TRIALS, _FEW_FRESH_TRIALS)]
    spread = float(usual.std()) or 1.0
    goal = Goal(cutoff, settings.precision, settings.max_conditions, spread, guide.trials, *fresh)

    def search(keys: Floats, side: bool) -> Steps[Anchor]:
        if (options := guide.options(keys)) is None:
            return unconditional(side)
        spans, precision = yield from Search(goal, options, flagged=side).run()
        conditions = [each for span in spans if (each := space.condition(span))]
        return anchor(conditions, side, precision, space.coverage(spans))

    keys = np.column_stack([each.keys(rows) for each in space.variables])
    tester, anchors = _Tester(space, shared=[guide.trials, *fresh]), []
    starts = range(0, len(rows), _SEARCHES_AT_ONCE)
    for start in track(starts, "Finding anchors", total=len(starts)):
        batch = slice(start, start + _SEARCHES_AT_ONCE)
        anchors += tester.finish(list(map(search, keys[batch], flagged[batch])))
    return anchors


class _Tester:
    """Runs searches side by side. Rows often try the same rule, which is then tested once."""

    def __init__(self, space: Space, *, shared: list[Trials]) -> None:
        self._space = space
        self._shared = {id(trials) for trials in shared}
        self._known: dict[tuple[Spans, int], Floats] = {}

    def finish(self, searches: list[Steps[Anchor]]) -> list[Anchor]:
        found: dict[int, Anchor] = {}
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
        calls: dict[int, list[tuple[Spans, int]]] = {}
        total = 0
        for key, (_, trials) in new.items():
            total += len(trials.rows)
            calls.setdefault(total // _TRIALS_PER_CALL, []).append(key)
        outputs: dict[tuple[Spans, int], Floats] = {}
        for call in calls.values():
            outputs |= dict(zip(call, self._space.outputs([new[key] for key in call]), strict=True))
        self._known |= {key: outputs[key] for key in outputs if key[1] in self._shared}
        return iter([outputs[key] if key in outputs else self._known[key] for key in keys])
