"""Fill missing numbers from what the training rows hold."""

import io
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from scoring.arrays import Floats
from scoring.settings.candidates import Imputation

_MOST_NEIGHBOURS_KEPT = 2000


@dataclass(frozen=True)
class Imputer:
    mean: Floats
    scale: Floats
    # Standardised training rows, among which KNN seeks neighbours. Without any, the mean fills.
    donors: Floats

    @classmethod
    def fit(cls, matrix: Floats, method: Imputation, *, seed: int) -> Self:
        present = np.ma.masked_invalid(matrix)
        mean = present.mean(axis=0, dtype=float).filled(0)
        scale = np.ma.masked_equal(present.std(axis=0, dtype=float), 0).filled(1)
        count = _MOST_NEIGHBOURS_KEPT if method == "knn" else 0
        donors = matrix[np.random.default_rng(seed).permutation(len(matrix))[:count]]
        return cls(mean, scale, (donors - mean) / scale)

    def fill(self, matrix: Floats) -> Floats:
        is_missing = np.isnan(matrix)
        guesses = self.mean
        if len(self.donors) and is_missing.any():
            guesses = self._knn.transform(self.standardise(matrix)) * self.scale + self.mean
        return np.where(is_missing, guesses.astype(matrix.dtype), matrix)

    def standardise(self, matrix: Floats) -> Floats:
        return (matrix - self.mean) / self.scale

    @cached_property
    def _knn(self) -> Any:
        from sklearn.impute import KNNImputer

        return KNNImputer(keep_empty_features=True).fit(self.donors)

    def dump(self) -> bytes:
        np.savez(buffer := io.BytesIO(), mean=self.mean, scale=self.scale, donors=self.donors)
        return buffer.getvalue()

    @classmethod
    def restore(cls, stored: bytes) -> Self:
        return cls(**np.load(io.BytesIO(stored), allow_pickle=False))
