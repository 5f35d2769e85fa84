"""Turn a model's output into a probability, without changing the order."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from scoring.arrays import Floats
from scoring.train.algorithms.base import Units

# Held-out rows may show no signal, or a reversed one. The curve must still rise.
_MIN_SLOPE = 0.01
# Keeps probabilities of exactly 0 and 1 finite as log odds.
_MARGIN = 0.001


@dataclass(frozen=True)
class Calibration:
    """Platt scaling: a logistic curve, which is strictly increasing."""

    units: Units
    centre: float
    spread: float
    slope: float = 1.0
    intercept: float = 0.0

    @classmethod
    def fit(cls, output: Floats, labels: Floats, units: Units) -> Self:
        linked = _link(output, units)
        centre, spread = float(linked.mean()), float(linked.std())
        spread = spread if spread > 1e-12 else 1.0
        position = cls(units, centre, spread)._position(output)
        # Platt's softened labels keep the curve finite where the classes separate perfectly.
        positives = labels.sum()
        negatives = len(labels) - positives
        targets = np.where(labels == 1, (positives + 1) / (positives + 2), 1 / (negatives + 2))

        def loss(curve: Floats) -> tuple[float, list[float]]:
            log_odds = curve[0] * position + curve[1]
            errors = expit(log_odds) - targets
            value = np.mean(np.logaddexp(0, log_odds) - targets * log_odds)
            return value, [np.mean(errors * position), np.mean(errors)]

        bounds = [(_MIN_SLOPE, None), (None, None)]
        best = minimize(loss, [1.0, logit(targets.mean())], jac=True, bounds=bounds, tol=1e-12)
        return cls(units, centre, spread, float(best.x[0]), float(best.x[1]))

    def __call__(self, output: Floats) -> Floats:
        return np.asarray(expit(self.slope * self._position(output) + self.intercept))

    def _position(self, output: Floats) -> Floats:
        standard = (_link(output, self.units) - self.centre) / self.spread
        # A rule's values may have any tail, which must not saturate the curve.
        return np.arcsinh(standard) if self.units == "value" else standard


def _link(output: Floats, units: Units) -> Floats:
    return logit(_MARGIN + output * (1 - 2 * _MARGIN)) if units == "probability" else output
