"""Choose the candidate to use: the baseline rule, unless a model reliably beats it."""

from dataclasses import dataclass, field
from datetime import date

import numpy as np

from scoring.arrays import Floats
from scoring.evaluate.backtest import Backtest
from scoring.evaluate.metrics import LOWER_IS_BETTER
from scoring.evaluate.resampling import mean_where_defined
from scoring.settings.candidates import BASELINE
from scoring.train.candidates import Candidate
from scoring.train.model import Model

_HALF_LIFE_FOLDS = 4


@dataclass(frozen=True)
class Choice:
    candidate: Candidate
    reason: str
    # The backtest's fits of it, by fold, where they were kept.
    fits: dict[str, Model] = field(default_factory=dict, compare=False)


@dataclass(frozen=True)
class Gain:
    """A candidate's lead over the baseline."""

    mean: float
    standard_error: float

    @property
    def assured(self) -> float:
        return self.mean - self.standard_error


def choose(backtest: Backtest, *, before: str | None = None) -> Choice:
    """Choose on all folds, or as one could have on the eve of the fold `before`."""
    metric = backtest.task.select_by
    folds = backtest.folds[: backtest.folds.index(before)] if before else backtest.folds
    known_by = backtest.known_by[before] if before else None
    by_name = {each.name: each for each in backtest.candidates}
    gains = {
        name: weigh(_leads(backtest, name, folds, known_by), is_timed=bool(backtest.task.keys.time))
        for name, candidate in by_name.items()
        if name != BASELINE and candidate.algorithm != "dummy"
    }
    winners = {name: gain for name, gain in gains.items() if gain and gain.assured > 0}
    is_chance = backtest.eligible_rows(BASELINE)["output"].n_unique() == 1
    rival = "chance" if is_chance else "the baseline rule"
    if not winners:
        return Choice(by_name[BASELINE], f"no model reliably beat {rival} on {metric}")
    name = max(winners, key=lambda each: winners[each].assured)
    lead = f"{winners[name].mean:.3f} (standard error {winners[name].standard_error:.3f})"
    reason = f"it beat {rival} on {metric} by {lead}"
    return Choice(by_name[name], reason, backtest.fits[name])


def weigh(leads: list[Floats], *, is_timed: bool) -> Gain | None:
    """Average the folds' leads, recent ones counting most. Unsteady leads are less certain."""
    if not leads:
        return None
    ages = np.arange(len(leads))[::-1] * is_timed
    weights = 0.5 ** (ages / _HALF_LIFE_FOLDS)
    weights /= weights.sum()
    mean = mean_where_defined(leads, weights)

    variance = float(np.nanvar(mean[1:]))
    if len(leads) > 1:
        concentration = (weights**2).sum()
        scatter = weights @ (np.array([lead[0] for lead in leads]) - mean[0]) ** 2
        variance = max(variance, scatter * concentration / (1 - concentration))
    return Gain(float(mean[0]), variance**0.5)


def _leads(backtest: Backtest, name: str, folds: list[str], known_by: date | None) -> list[Floats]:
    metric = backtest.task.select_by
    sign = -1 if metric in LOWER_IS_BETTER else 1
    leads: list[Floats] = []
    for fold in folds:
        own, rule = (
            backtest.figures(each, fold, "eligible", known_by=known_by) for each in (name, BASELINE)
        )
        if own and np.isfinite((lead := sign * (own[metric] - rule[metric]))[0]):
            leads.append(lead)
    return leads
