"""The decision that an anchor explains: flagged or not, by the model's output."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from scoring.arrays import Booleans, Floats
from scoring.train.model import Model


@dataclass(frozen=True)
class Cutoff:
    """Outputs above `output` are flagged, and so is `tie_share` of those equal to it."""

    output: float
    tie_share: float = 1.0

    @classmethod
    def of_list(cls, output: Floats, flagged: Booleans) -> Self:
        """Where a capacity or share cut a list's eligible rows."""
        if not flagged.any():
            return cls(math.inf)
        lowest = float(output[flagged].min())
        return cls(lowest, float(flagged[output == lowest].mean()))

    @classmethod
    def at_score(cls, model: Model, score: float) -> Self:
        """The lowest output with this calibrated score. Without scores, all rows are flagged."""
        if model.calibration is None or score <= 0:
            return cls(-math.inf)
        low, high = (0.0, 1.0) if model.predictor.units == "probability" else (-1e18, 1e18)
        for _ in range(200):
            middle = (low + high) / 2
            reaches = model.scores(np.array([middle]))[0] >= score
            low, high = (low, middle) if reaches else (middle, high)
        return cls(high)

    def agreement(self, output: Floats, *, flagged: bool) -> float:
        """The share of these outputs that get the given decision."""
        share = np.mean(output > self.output) + self.tie_share * np.mean(output == self.output)
        return float(share if flagged else 1 - share)
