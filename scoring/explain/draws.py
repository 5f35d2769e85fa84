"""Random rows whose features are drawn independently, and each feature's effect on them."""

from collections.abc import Callable, Sequence

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.explain.variables import Variable

_BATCH_ROWS = 5000
_SWEEPS = 3


def draw(
    pool: Floats,
    variables: Sequence[Variable],
    output: Callable[[Floats], Floats],
    *,
    count: int,
    rng: np.random.Generator,
) -> tuple[Integers, Floats]:
    """The row of `pool` that each variable came from, as [variable, draw], and each output."""
    donors = rng.integers(len(pool), size=(len(variables), count), dtype=np.int16)
    by_column = np.ascontiguousarray(pool.T)
    outputs = []
    for start in range(0, count, _BATCH_ROWS):
        batch = donors[:, start : start + _BATCH_ROWS]
        # Columns outside the variables stay at one row's values, so that they add no noise.
        mixed = np.repeat(by_column[:, :1], batch.shape[1], axis=1)
        for variable, rows in zip(variables, batch, strict=True):
            mixed[variable.columns] = by_column[variable.columns].take(rows, axis=1)
        outputs.append(output(np.ascontiguousarray(mixed.T)))
    return donors, np.concatenate(outputs)


def fit_additive(bins: Integers, outputs: Floats) -> tuple[Floats, Floats, Floats]:
    """Least-squares effects and counts, as [variable, bin], and what they leave unexplained.

    The variables are independent, so fitting each in turn settles within a few sweeps.
    """
    size = int(bins.max()) + 1
    counts = np.array([np.bincount(each, minlength=size) for each in bins], dtype=float)
    effects = np.zeros_like(counts)
    residuals = outputs - outputs.mean()
    for _ in range(_SWEEPS):
        for effect, count, each in zip(effects, np.maximum(counts, 1), bins, strict=True):
            places = each.astype(np.intp)
            step = np.bincount(places, residuals, size) / count
            effect += step
            residuals -= step.take(places)
    return effects, counts, residuals
