"""A cheap additive copy of the model, which tells the anchor search what is worth testing."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from scoring.arrays import Booleans, Floats, Integers
from scoring.explain.draws import draw, fit_additive
from scoring.explain.perturbation import Space, Span, Trials
from scoring.explain.variables import QUARTILES, Mixer, Variable, bins_of

_DRAWS = 10_000
_MAX_VARIABLES = 40
_SEARCH_TRIALS = 400
_MAX_UNEXPLAINED = 0.25
# Cuts are shared out among the variables, so a model with few gets fine ones.
_CUTS = 600
_TAILS = np.array([0.005, 0.015, 0.985, 0.995])


@dataclass(frozen=True)
class Options:
    """The conditions that one row meets."""

    spans: list[Span]
    variables: Integers
    # The change that each is expected to make to each search trial's output.
    shifts: Floats
    # The training rows that meet each, as bits.
    members: Integers
    # True for those that reach no further than the row's own value.
    is_tight: Booleans


class Guide:
    def __init__(self, mixer: Mixer, rng: np.random.Generator) -> None:
        variables = mixer.rule_variables()
        keys = [each.keys(mixer.sample) for each in variables]
        donors, outputs = draw(mixer.matrix, variables, mixer.output, count=_DRAWS, rng=rng)
        self.spread = float(outputs.std()) or 1.0

        def effects_at(quantiles: list[Floats]) -> tuple[Integers, Floats, Floats, Floats]:
            bins = np.array(
                list(map(bins_of, keys, map(Variable.edges, variables, keys, quantiles)))
            )
            return bins, *fit_additive(np.array(list(map(np.take, bins, donors))), outputs)

        quantiles: list[Floats] = [np.array([*QUARTILES, 0.95])] * len(variables)
        kept = np.arange(len(variables))
        if len(kept) > _MAX_VARIABLES:
            _, effects, counts, _ = effects_at(quantiles)
            # A strong effect on few rows counts for more here than in the variance.
            strength = (np.abs(effects) * counts**0.3).max(axis=1)
            kept = np.argsort(-strength, kind="stable")[:_MAX_VARIABLES]
        fine = np.linspace(0, 1, min(_CUTS // len(kept), 200) + 1)[1:-1]
        for index in kept:
            quantiles[index] = np.concatenate([fine, _TAILS])
        bins, effects, _, residuals = effects_at(quantiles)
        self.is_faithful = residuals.var() < _MAX_UNEXPLAINED * outputs.var()

        self.space = Space(mixer, [variables[index] for index in kept])
        self.trials = Trials.draw(self.space, _SEARCH_TRIALS, rng)
        bins = np.take_along_axis(bins[kept], self.space.order, axis=1)
        self._effects = np.take_along_axis(effects[kept], bins, axis=1).astype(np.float32)
        self._cuts = [np.flatnonzero(np.diff(each)) + 1 for each in bins]
        self._present = (~np.isnan(self.space.ordered)).sum(axis=1)
        self._describe = lru_cache(maxsize=20_000)(self._shift_and_members)

    def options(self, keys: Floats) -> Options | None:
        """For a row with these values of the space's variables."""
        is_tight: dict[Span, bool] = {}
        for variable, key in enumerate(keys):
            tight, loose = self._spans(variable, key)
            is_tight |= dict.fromkeys(loose, False) | dict.fromkeys(tight, True)
        spans = [span for span in is_tight if 0 < span.stop - span.start < self.space.size]
        if not spans:
            return None
        shifts, members = zip(*map(self._describe, spans), strict=True)
        return Options(
            spans,
            np.array([span.variable for span in spans]),
            np.array(shifts),
            np.array(members),
            np.array([is_tight[span] for span in spans]),
        )

    def _spans(self, variable: int, key: float) -> tuple[list[Span], list[Span]]:
        if (own := self.space.around(variable, key)) is None:
            return [], []
        if np.isnan(key) or not self.space.variables[variable].is_number:
            return [own], []
        first, last, present = own.start, own.stop, int(self._present[variable])
        cuts = self._cuts[variable].tolist()
        starts = [first, *(cut for cut in reversed(cuts) if cut < first)]
        stops = [last, *(cut for cut in cuts if last < cut < present)]
        above = [Span(variable, start, present) for start in starts]
        below = [Span(variable, 0, stop) for stop in stops]
        around = [
            Span(variable, starts[step], stops[step])
            for step in (0, 1, 2, 4, 8, 16, 32)
            if step < min(len(starts), len(stops))
        ]
        return [above[0], below[0], around[0]], [*above[1:], *below[1:], *around[1:]]

    def _shift_and_members(self, span: Span) -> tuple[Floats, Integers]:
        space, effects = self.space, self._effects[span.variable]
        before = effects[space.ranks[span.variable, self.trials.rows]]
        bits = np.packbits(space.meets(span))
        words = np.concatenate([bits, np.zeros(-len(bits) % 8, np.uint8)]).view(np.uint64)
        return effects[space.ranks_within(span, self.trials)] - before, words
