"""LIME for many rows at once.

Tabular LIME draws its samples from the training distribution, not around the row, so one set
of samples and one pass of the model serve every row. The kernel is a product over features, so
the features stay independent under it, and the ridge regression has a closed form: a weight is
the weighted mean output in the row's bin, less that outside it. An additive model, fitted once,
gives most of each difference without the other features' noise. Its residuals give the rest.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numba import njit
from scipy.special import ndtr, ndtri

from scoring.arrays import Floats, Integers
from scoring.explain.draws import draw, fit_additive
from scoring.explain.variables import MAX_BINS, Bins

_KERNEL_WIDTH = 0.75
_RIDGE = 1.0
# The residuals can lift a feature into the strongest, but not from far below them.
_SHORTLIST_FACTOR = 3
# This many samples' bins stay in the processor's cache while a batch's rows pass over them.
_BLOCK = 2048


@dataclass(frozen=True)
class Surrogates:
    """One linear model per row. Features outside it have a weight of zero."""

    # Both are [row, feature].
    bins: Integers
    weights: Floats
    intercepts: Floats
    # The weighted R squared of each.
    fits: Floats


class Lime:
    def __init__(self, bins: Bins, *, samples: int) -> None:
        self.bins, mixer = bins, bins.mixer
        rng = np.random.default_rng(mixer.model.seed)
        donors, outputs = draw(
            _smoothed(bins), mixer.variables, mixer.output, count=samples, rng=rng
        )
        self._sampled = np.array(list(map(np.take, bins.of_sample, donors)))
        effects, counts, residuals = fit_additive(self._sampled, outputs)

        totals = (effects * counts).sum(axis=1, keepdims=True)
        elsewhere = (totals - effects * counts) / np.maximum(samples - counts, 1)
        self._contrasts = np.zeros((len(effects), MAX_BINS))
        self._contrasts[:, : counts.shape[1]] = np.where(counts > 0, effects - elsewhere, 0)
        self._mean, self._spread = outputs.mean(), outputs.std() or 1.0
        self._outputs = ((outputs - self._mean) / self._spread).astype(np.float32)
        self._residuals = (residuals / self._spread).astype(np.float32)
        # By the number of features that match the row. The rest are the squared distance.
        distances = len(effects) - np.arange(len(effects) + 1)
        self._kernel = np.exp(-distances / (2 * _KERNEL_WIDTH**2 * len(effects)), dtype=np.float32)

    def explain(self, rows: pl.DataFrame, *, most: int) -> Surrogates:
        """Surrogates on each prepared row's `most` strongest features."""
        bins = self.bins.of(rows)
        contrasts = self._contrasts[np.arange(bins.shape[1]), bins]
        shortlist = strongest(contrasts, _SHORTLIST_FACTOR * most)
        whole, inside = _weighted_sums(
            self._sampled, bins, shortlist, self._kernel, self._outputs, self._residuals
        )
        total, output, squared, residual = whole.T[:, :, None]
        within, residual_within = inside.transpose(2, 0, 1)
        outside = np.maximum(total - within, 0)
        local = residual_within / np.maximum(within, 1e-9)
        local -= (residual - residual_within) / np.maximum(outside, 1e-9)
        # A bin that holds no sample, or all of them, has no variance and so gets no weight.
        variance = np.where(outside > 0.1, within * outside / total, 0)
        weights = np.take_along_axis(contrasts, shortlist, axis=1) + local * self._spread
        np.put_along_axis(weights, strongest(weights * (variance > 0), None)[:, most:], 0, axis=1)
        weights *= variance / (variance + _RIDGE)

        explained = ((weights / self._spread) ** 2 * (variance + 2 * _RIDGE)).sum(axis=1)
        to_explain = (squared - output**2 / total)[:, 0]
        mean = self._mean + self._spread * (output / total)[:, 0]
        by_feature = np.zeros(bins.shape)
        np.put_along_axis(by_feature, shortlist, weights, axis=1)
        return Surrogates(
            bins,
            by_feature,
            intercepts=mean - (weights * within / total).sum(axis=1),
            fits=np.minimum(explained / np.maximum(to_explain, 1e-9), 1),
        )


def strongest(weights: Floats, count: int | None) -> Integers:
    """The places of each row's largest weights, for or against, from the largest."""
    return np.ascontiguousarray(np.argsort(-np.abs(weights), axis=1, kind="stable")[:, :count])


def _smoothed(bins: Bins) -> Floats:
    """The sample, with each bin's numbers spread as `lime` draws them: on a truncated normal."""
    pool = bins.mixer.matrix.copy()
    for variable, keys, edges, places in zip(
        bins.variables, bins.keys, bins.edges, bins.of_sample, strict=True
    ):
        if not variable.is_number or np.isnan(keys).all():
            continue
        limits = [np.nanmin(keys), *edges, np.nanmax(keys)]
        for place in range(len(edges) + 1):
            members = np.flatnonzero(places == place)
            values = keys[members]
            if len(values) and (spread := values.std()) > 0:
                mean = values.mean()
                low, high = ndtr((np.array(limits[place : place + 2]) - mean) / spread)
                shares = low + (high - low) * (np.arange(len(values)) + 0.5) / len(values)
                pool[members, variable.columns.start] = mean + spread * ndtri(shares)
    return pool


@njit(cache=True, nogil=True, fastmath=True)
def _weighted_sums(
    sampled: np.ndarray,
    rows: np.ndarray,
    shortlist: np.ndarray,
    kernel: np.ndarray,
    outputs: np.ndarray,
    residuals: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Kernel-weighted sums, each row's worked out alone so that its batch cannot change them.

    Over all samples: 1, output, output squared and residual. Over those in the row's bin of
    each shortlisted feature: 1 and residual.
    """
    whole = np.zeros((len(rows), 4))
    inside = np.zeros((len(rows), shortlist.shape[1], 2))
    zero = np.float32(0)
    for start in range(0, len(outputs), _BLOCK):
        block = np.ascontiguousarray(sampled[:, start : start + _BLOCK])
        output, residual = outputs[start : start + _BLOCK], residuals[start : start + _BLOCK]
        size = len(output)
        matches, weights = np.empty(size, np.uint16), np.empty(size, np.float32)
        for row in range(len(rows)):
            matches[:] = 0
            for feature in range(len(block)):
                own, bins = rows[row, feature], block[feature]
                for at in range(size):
                    matches[at] += bins[at] == own
            total = first = second = unexplained = zero
            for at in range(size):
                weights[at] = kernel[matches[at]]
            for at in range(size):
                total += weights[at]
                first += weights[at] * output[at]
                second += weights[at] * output[at] * output[at]
                unexplained += weights[at] * residual[at]
            for place, value in enumerate((total, first, second, unexplained)):
                whole[row, place] += value
            for place, feature in enumerate(shortlist[row]):
                own, bins = rows[row, feature], block[feature]
                total = unexplained = zero
                for at in range(size):
                    weight = weights[at] * np.float32(bins[at] == own)
                    total += weight
                    unexplained += weight * residual[at]
                inside[row, place, 0] += total
                inside[row, place, 1] += unexplained
    return whole, inside
