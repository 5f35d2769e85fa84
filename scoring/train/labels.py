"""Whether there are enough labels, and which rows to hold out for calibration."""

import numpy as np
import polars as pl

from scoring.arrays import Booleans
from scoring.store.task_data import DAY, KNOWN_ON, LABEL, TaskData

_HELD_OUT_SHARE = 0.2
_MIN_PER_CLASS = 5


def has_enough_labels(labels: pl.Series, at_least: int) -> bool:
    return min((labels == 0).sum(), (labels == 1).sum()) >= at_least


def label_shortage(data: TaskData, labels: pl.Series) -> str | None:
    """Why these labels are too few to train on, or None if they are enough."""
    if has_enough_labels(labels, data.task.min_labels):
        return None
    return (
        f"too few labels are known by {data.as_of}: {(labels == 1).sum()} with the outcome and "
        f"{(labels == 0).sum()} without, and it needs {data.task.min_labels} of each"
    )


def split_for_calibration(rows: pl.DataFrame, *, seed: int) -> tuple[Booleans, Booleans]:
    """Rows for a first fit, and the later ones that are held out from it."""
    labels = rows[LABEL]
    if is_timed := not rows[DAY].has_nulls():
        first_day = rows[DAY][int(len(rows) * (1 - _HELD_OUT_SHARE))]
        later = rows[DAY] >= first_day
        # As in real use, the first fit should know no label from the held-out days.
        for earlier in (~later & (rows[KNOWN_ON] <= first_day), ~later):
            has_both = all(
                has_enough_labels(labels.filter(part), _MIN_PER_CLASS) for part in (earlier, later)
            )
            if has_both and earlier.sum() >= later.sum():
                return earlier.to_numpy(), later.to_numpy()

    # Without usable days, hold out the same share of each class.
    order = np.arange(len(rows)) if is_timed else np.random.default_rng(seed).permutation(len(rows))
    is_held_out = np.zeros(len(rows), dtype=bool)
    for label in (0, 1):
        members = order[labels.to_numpy()[order] == label]
        is_held_out[members[int(len(members) * (1 - _HELD_OUT_SHARE)) :]] = True
    return ~is_held_out, is_held_out
