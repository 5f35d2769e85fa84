"""LDA by batch variational Bayes. scikit-learn's gives the same, but loops over texts in Python."""

import math

import numpy as np
from numba import njit
from scipy.sparse import csr_array
from scipy.special import digamma

from scoring.arrays import Floats

# Texts of a few words settle in a few steps, so more only cost time.
_PASSES, _FITTING_STEPS, _FITTING_TOLERANCE = 8, 15, 0.01
_INFERENCE_STEPS, _INFERENCE_TOLERANCE = 50, 1e-6


def fit_weights(counts: csr_array, topics: int, *, seed: int) -> Floats:
    """As [topic, word]: each word's pseudo-count."""
    random = np.random.RandomState(seed)
    weights: Floats = random.gamma(100, 0.01, (topics, counts.shape[1]))
    for _ in range(_PASSES):
        shares = random.gamma(100, 0.01, (counts.shape[0], topics))
        weights = 1 / topics + _settle(counts, weights, shares, _FITTING_STEPS, _FITTING_TOLERANCE)
    return weights


def infer_shares(counts: csr_array, weights: Floats) -> Floats:
    """As [text, topic]."""
    shares = np.ones((counts.shape[0], len(weights)))
    _settle(counts, weights, shares, _INFERENCE_STEPS, _INFERENCE_TOLERANCE)
    return np.asarray(shares / shares.sum(axis=1, keepdims=True))


def _settle(
    counts: csr_array, weights: Floats, shares: Floats, steps: int, tolerance: float
) -> Floats:
    """Update each text's `shares` in place. Returns the words that each topic then accounts for."""
    by_word = np.exp(digamma(weights) - digamma(weights.sum(axis=1, keepdims=True))).T.copy()
    found = np.zeros_like(by_word)
    texts = counts.indptr.astype(int), counts.indices.astype(int), counts.data.astype(float)
    _settle_each(*texts, by_word, shares, found, steps, tolerance)
    return np.asarray(found.T)


@njit(cache=True, error_model="numpy")
def _settle_each(
    starts: np.ndarray,
    words: np.ndarray,
    counts: np.ndarray,
    by_word: np.ndarray,
    shares: np.ndarray,
    found: np.ndarray,
    steps: int,
    tolerance: float,
) -> None:
    topics = shares.shape[1]
    by_text, fresh = np.empty(topics), np.empty(topics)
    for text in range(len(shares)):
        change = np.inf
        for step in range(steps + 1):
            is_settled = step == steps or change < tolerance
            for topic in range(topics):
                by_text[topic], fresh[topic] = _exp_digamma(shares[text, topic]), 1 / topics
            for at in range(starts[text], starts[text + 1]):
                total = 1e-100
                for topic in range(topics):
                    total += by_text[topic] * by_word[words[at], topic]
                ratio = counts[at] / total
                for topic in range(topics):
                    part = ratio * by_text[topic] * by_word[words[at], topic]
                    fresh[topic] += part
                    found[words[at], topic] += part * is_settled
            if is_settled:
                break
            change = 0.0
            for topic in range(topics):
                change += abs(fresh[topic] - shares[text, topic]) / topics
                shares[text, topic] = fresh[topic]


@njit(cache=True, error_model="numpy")
def _exp_digamma(x: float) -> float:
    """By its series at x + 6, and six steps of its recurrence, taken in pairs."""
    pairs, y = x * (x + 5), x + 5.5
    steps = (2 * x + 5) * (1 / pairs + 1 / (pairs + 4) + 1 / (pairs + 6))
    z = 1 / (y * y)
    return y * (1 + z * (1 / 24 - z * (37 / 5760 - z * 10313 / 2903040))) * math.exp(-steps)
