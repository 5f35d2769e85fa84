"""An anchor's precision, measured from its SQL on source rows, with none of the search's code."""

import numpy as np
import polars as pl

from scoring.explain.wording import Includes
from scoring.store.expressions import evaluate


def independent_precision(model, anchor, cutoff, *, samples=10_000, seed=12345):
    rng, pool = np.random.default_rng(seed), model.sample[model.feature_names]
    drawn = rng.integers(len(pool), size=samples)
    rows = pool[drawn]
    for condition in anchor.conditions:
        name = condition.feature.name
        meets = evaluate(condition.sql, pool.select(pool[name])).to_numpy() == 1
        if isinstance(condition, Includes):
            lists, item = pl.lit(rows[name]).fill_null([]), pl.lit([condition.item])
            values = (lists.list.set_union if condition.holds else lists.list.set_difference)(item)
        else:
            donors = rng.choice(np.flatnonzero(meets), samples)
            values = pl.lit(pool[name].gather(np.where(meets[drawn], drawn, donors)))
        rows = rows.with_columns(values.alias(name))
    return cutoff.agreement(model.output(rows), flagged=anchor.flagged)
