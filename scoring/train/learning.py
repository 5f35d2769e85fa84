"""Fit one estimator to an encoded matrix: impute, balance the classes, learn."""

import warnings
from collections.abc import Sequence

import numpy as np

from scoring.arrays import Booleans, Floats
from scoring.settings.candidates import Resampling
from scoring.train.algorithms import Network
from scoring.train.candidates import Candidate
from scoring.train.encoding import Encoder, Slot
from scoring.train.imputing import Imputer
from scoring.train.model import Learned


def learn(
    candidate: Candidate,
    slots: Sequence[Slot],
    matrix: Floats,
    labels: Floats,
    *,
    held_out: Booleans,
    seed: int,
) -> Learned:
    """A network stops early on the held-out rows. Nothing else sees them."""
    rows, own_labels = (
        (matrix[~held_out], labels[~held_out]) if held_out.any() else (matrix, labels)
    )
    method = candidate.impute or ("mean" if candidate.resample else None)
    imputer = Imputer.fit(rows, method, seed=seed) if method else None
    if imputer:
        rows = imputer.fill(rows)
    if imputer and candidate.resample:
        # Neighbours are sought among standardised rows, or large numbers would decide alone.
        balanced, own_labels = _resample(
            candidate.resample, imputer.standardise(rows), own_labels, seed
        )
        rows = (balanced * imputer.scale + imputer.mean).round(9).astype(matrix.dtype)

    estimator = candidate.estimator(seed=seed, slots=slots)
    if isinstance(estimator, Network):
        later = imputer.fill(matrix[held_out]) if imputer else matrix[held_out]
        is_later = np.arange(len(rows) + len(later)) >= len(rows)
        estimator.fit(np.vstack([rows, later]), np.append(own_labels, labels[held_out]), is_later)
    else:
        estimator.fit(rows, own_labels)
    return Learned(Encoder(list(slots), imputer), estimator)


def _resample(method: Resampling, rows: Floats, labels: Floats, seed: int) -> tuple[Floats, Floats]:
    from imblearn import over_sampling, under_sampling

    oversamplers = {
        "smote": over_sampling.SMOTE,
        "borderline_smote": over_sampling.BorderlineSMOTE,
        "svm_smote": over_sampling.SVMSMOTE,
        "adasyn": over_sampling.ADASYN,
    }
    if method in oversamplers:
        sampler = oversamplers[method](random_state=seed)
    else:
        sampler = under_sampling.NearMiss(version=int(method[-1]))
    with warnings.catch_warnings():
        # NearMiss 3 may keep fewer rows than an even balance needs, which is how it works.
        warnings.filterwarnings("ignore", "The number of the samples to be selected")
        balanced, balanced_labels = sampler.fit_resample(rows, labels)
    return balanced, balanced_labels
