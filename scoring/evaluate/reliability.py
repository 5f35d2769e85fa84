"""Whether scores mean what they say: the observed rate in each band of a backtest's scores."""

import numpy as np
import polars as pl

from scoring.evaluate.disclosure import MIN_PEOPLE
from scoring.store.task_data import ENTITY, LABEL

# Narrow at the low end, where a rare outcome puts most rows.
_EDGES = [0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]
# Fewer would be noise, as well as too small a group to show.
_MIN_PEOPLE = 20


def reliability_table(rows: pl.DataFrame) -> pl.DataFrame:
    """One row per band, for scored.calibration. A thin band joins the one below it.

    A band is thin too if its rate would count under five people with or without the outcome.
    """
    rows = rows.drop_nulls(LABEL)
    bands = np.searchsorted(_EDGES, rows["score"].to_numpy())

    def is_thin(band: int) -> bool:
        inside = rows.filter(bands == band)
        fewest = min(inside.filter(pl.col(LABEL) == each)[ENTITY].n_unique() for each in (0, 1))
        return inside[ENTITY].n_unique() < _MIN_PEOPLE or fewest < MIN_PEOPLE

    for band in range(len(_EDGES), 0, -1):
        if is_thin(band):
            bands[bands == band] -= 1
    if is_thin(0):
        bands[bands == 0] = min(bands[bands > 0], default=0)
    if is_thin(int(bands.min(initial=len(_EDGES)))):
        return pl.DataFrame()
    return (
        rows.group_by(pl.Series("band", bands))
        .agg(
            people=pl.col(ENTITY).n_unique(),
            mean_score=pl.col("score").mean(),
            observed_rate=pl.col(LABEL).mean(),
        )
        .sort("band")
        .drop("band")
    )
