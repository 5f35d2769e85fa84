"""A cheap additive copy of the model, which tells the anchor search what is worth testing."""

from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
from numba import njit
from scipy.special import expit

from scoring.arrays import Booleans, Floats, Integers
from scoring.explain.draws import draw, fit_additive
from scoring.explain.perturbation import Space, Span, Trials
from scoring.explain.variables import QUARTILES, Mixer, Variable, bins_of

_DRAWS = 10_000
_MAX_VARIABLES = 40
_TRIALS, _QUICK_TRIALS = 1024, 256
_MAX_UNEXPLAINED = 0.25
_LEAST_FLAGGED = 0.5
# Cuts are shared out among the variables, so a model with few gets fine ones.
_CUTS = 600
# Evenly spaced in log odds, so that a narrow condition can be made a little narrower.
_TAILS = expit(np.linspace(-7, 7, 113))
# With the cuts and tails, these must stay within the 255 bins that a variable can have.
_COMMON_VALUES = 10
# A narrower condition must promise this much more, as a share of the output's spread.
_LEAST_GAIN = 0.002


@dataclass(frozen=True)
class Options:
    """Conditions that one row meets, as their places in the guide."""

    # Each promises more than any wider one on its variable.
    promising: Integers
    # Each reaches as little past the row's own value as the cuts allow, on one side or both.
    tight: Integers


class Guide:
    """Every condition that a rule may have, and what each is expected to do."""

    def __init__(self, mixer: Mixer, cutoff: float, rng: np.random.Generator) -> None:
        outputs = mixer.output(mixer.matrix)
        self.spread = float(outputs.std()) or 1.0
        pool = _with_enough(outputs >= cutoff)
        variables, bins, effects, self.is_faithful = _additive_copy(mixer, pool, rng)
        self.space = space = Space(mixer, variables)
        self.trials = Trials.draw(space, _TRIALS, rng)
        self.quick_trials = self.trials.part(np.arange(_QUICK_TRIALS))
        bins = np.take_along_axis(bins, space.order, axis=1)
        effects = (np.take_along_axis(effects, bins, axis=1) / self.spread).astype(np.float32)

        self.spans = [span for at, each in enumerate(bins) for span in _spans(space, at, each)]
        self.variables, starts, stops = np.fromiter(chain(*self.spans), int).reshape(-1, 3).T.copy()
        # Each condition's expected change to each trial's output, in spreads.
        self.shifts = np.empty((len(self.spans), _TRIALS), np.float32)
        ranks = space.ranks.take(self.trials.rows, axis=1)
        _fill_shifts(self.shifts, self.variables, starts, stops, effects, ranks, self.trials.shares)
        self.members = _members(space, self.variables, starts, stops)
        self.looseness = np.log((stops - starts) / space.size)
        self.gains = self.shifts.mean(axis=1, dtype=float)

        is_number = np.array([each.is_number for each in variables])[self.variables]
        present = (~np.isnan(space.ordered)).sum(axis=1)[self.variables]
        is_open_below = is_number & (starts == 0) & (present > 0)
        is_open_above = is_number & (stops >= present)
        self._lows = np.where(is_open_below, -np.inf, space.ordered[self.variables, starts])
        self._highs = np.where(is_open_above, np.inf, space.ordered[self.variables, stops - 1])
        self._takes_missing = stops > present
        # Conditions of one shape have the same variable, and limits on the same sides.
        self.shapes = 4 * self.variables + 2 * is_open_below + is_open_above

    def options(self, keys: Floats, *, sign: int) -> Options:
        """For a row with these values of the space's variables, whose output should move so."""
        values = keys[self.variables]
        is_within: Booleans = (self._lows <= values) & (values <= self._highs)
        met = np.flatnonzero(is_within | (np.isnan(values) & self._takes_missing))
        # The offset restarts the running best at each variable, whose conditions get narrower.
        floors = 1e6 * self.variables[met]
        gains = np.floor(sign * self.gains[met] / _LEAST_GAIN) + floors
        best = np.maximum(np.append(-1, np.maximum.accumulate(gains)[:-1]), floors)
        lasts = np.unique(self.shapes[met[::-1]], return_index=True)[1]
        return Options(met[gains > best], met[::-1][lasts])


def _with_enough(is_flagged: Booleans) -> Integers:
    """Every row, with flagged ones repeated, so that a short list's far tail is learned too."""
    flagged = np.flatnonzero(is_flagged)
    missing = max(int(_LEAST_FLAGGED * len(is_flagged)) - len(flagged), 0) if len(flagged) else 0
    return np.append(np.arange(len(is_flagged)), np.resize(flagged, missing))


def _additive_copy(
    mixer: Mixer, pool: Integers, rng: np.random.Generator
) -> tuple[list[Variable], Integers, Floats, bool]:
    """The strongest variables, each sampled row's bins, their effects, and whether those fit."""
    variables = mixer.rule_variables()
    keys = [each.keys(mixer.sample) for each in variables]
    donors, outputs = draw(mixer.matrix[pool], variables, mixer.output, count=_DRAWS, rng=rng)
    donors = pool[donors]

    def effects_at(edges: list[Floats]) -> tuple[Integers, Floats, Floats, Floats]:
        bins = np.array(list(map(bins_of, keys, edges)))
        return bins, *fit_additive(np.array(list(map(np.take, bins, donors))), outputs)

    edges = [each.edges(own, [*QUARTILES, 0.95]) for each, own in zip(variables, keys, strict=True)]
    kept = np.arange(len(variables))
    if len(kept) > _MAX_VARIABLES:
        _, effects, counts, _ = effects_at(edges)
        # A strong effect on few rows counts for more here than in the variance.
        strength = (np.abs(effects) * counts**0.3).max(axis=1)
        kept = np.argsort(-strength, kind="stable")[:_MAX_VARIABLES]
    fine = np.linspace(0, 1, min(_CUTS // len(kept), 100) + 1)[1:-1]
    for index in kept:
        edges[index] = variables[index].edges(keys[index], np.concatenate([fine, _TAILS]))
        if variables[index].is_number:
            edges[index] = _with_common_values_apart(edges[index], keys[index])
    bins, effects, _, residuals = effects_at(edges)
    is_faithful = bool(residuals.var() < _MAX_UNEXPLAINED * outputs.var())
    return [variables[index] for index in kept], bins[kept], effects[kept], is_faithful


def _with_common_values_apart(edges: Floats, keys: Floats) -> Floats:
    """An edge closes a bin, so "all 7 of 7 nights" needs one at the value before it too."""
    values, counts = np.unique(keys[~np.isnan(keys)], return_counts=True)
    return np.union1d(edges, values[:-1][np.argsort(-counts[1:], kind="stable")[:_COMMON_VALUES]])


def _spans(space: Space, variable: int, ordered_bins: Integers) -> list[Span]:
    """The conditions on one variable, from the widest."""
    limits = [0, *(np.flatnonzero(np.diff(ordered_bins)) + 1).tolist(), space.size]
    pairs = set(pairwise(limits))
    if space.variables[variable].is_number:
        present = int((~np.isnan(space.ordered[variable])).sum())
        limits = [each for each in limits if each <= present]
        pairs |= {(0, each) for each in limits}
        pairs |= {(each, stop) for each in limits for stop in (present, space.size)}
        for half in (1, 2, 4, 8, 16, 32):
            pairs |= set(zip(limits[::half], limits[2 * half :: half], strict=False))
    spans = [Span(variable, *pair) for pair in pairs if 0 < pair[1] - pair[0] < space.size]
    if not space.variables[variable].is_number:
        spans = list(filter(space.condition, spans))
    return sorted(spans, key=lambda span: (span.start - span.stop, span.start))


def _members(space: Space, variables: Integers, starts: Integers, stops: Integers) -> Integers:
    """The training rows that meet each condition, as bits."""
    members = np.empty((len(variables), -(-space.size // 64)), np.uint64)
    for variable, rows in enumerate(space.order):
        below = np.zeros((space.size + 1, members.shape[1]), np.uint64)
        below[np.arange(space.size) + 1, rows // 64] = np.uint64(1) << (rows % 64).astype(np.uint64)
        below, own = below.cumsum(axis=0), variables == variable
        members[own] = below[stops[own]] - below[starts[own]]
    return members


@njit(cache=True)
def _fill_shifts(
    shifts: np.ndarray,
    variables: Integers,
    starts: Integers,
    stops: Integers,
    effects: np.ndarray,
    ranks: Integers,
    shares: Floats,
) -> None:
    for at in range(len(shifts)):
        variable, start, stop = variables[at], starts[at], stops[at]
        for trial in range(shifts.shape[1]):
            rank, drawn = ranks[variable, trial], int(shares[variable, trial] * (stop - start))
            change = effects[variable, start + drawn] - effects[variable, rank]
            shifts[at, trial] = change * ((rank < start) | (stop <= rank))
