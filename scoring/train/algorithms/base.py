"""What every algorithm offers to the rest of the engine."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import Any, ClassVar, Literal

import numpy as np
from scipy.special import expit

from scoring.arrays import Floats
from scoring.train.encoding import Slot

# `value` is a number on no fixed scale, such as a rule's.
Units = Literal["probability", "log_odds", "value"]

_LEAST_CELLS_FOR_THREADS = 100_000


def fitting_threads(matrix: Floats) -> int:
    """All cores, as -1, unless the fit is so small that threads would mostly wait on each other."""
    return -1 if matrix.size >= _LEAST_CELLS_FOR_THREADS else 1


class Estimator(ABC):
    """Learns from an encoded matrix. It is stored without pickle."""

    units: ClassVar[Units]
    defaults: ClassVar[dict[str, Any]] = {}
    # Packages whose version the stored form depends on.
    libraries: ClassVar[tuple[str, ...]] = ("scikit-learn",)

    def __init__(self, settings: dict[str, Any], *, seed: int, slots: Sequence[Slot]) -> None:
        self.settings = self.defaults | settings
        self.seed = seed
        self.slots = slots

    @classmethod
    @abstractmethod
    def setting_names(cls) -> Collection[str]: ...

    @abstractmethod
    def fit(self, matrix: Floats, labels: Floats) -> None: ...

    @abstractmethod
    def output(self, matrix: Floats) -> Floats:
        """The uncalibrated prediction for each row, in `units`."""

    @abstractmethod
    def dump(self) -> bytes: ...

    @abstractmethod
    def restore(self, stored: bytes) -> None: ...

    @property
    def losses(self) -> Floats:
        """The training and validation loss of each epoch, where it learns in epochs."""
        return np.empty((0, 2))

    def as_probability(self, output: Floats) -> Floats:
        return np.asarray(expit(output) if self.units == "log_odds" else np.clip(output, 0, 1))
