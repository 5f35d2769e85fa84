"""A model's short form, and the inputs that it was denied, as rows of the scored tables."""

from dataclasses import asdict
from itertools import product

import numpy as np
import polars as pl

from scoring.arrays import Floats
from scoring.evaluate.disclosure import MIN_PEOPLE
from scoring.store.task_data import TaskData
from scoring.train import registry
from scoring.train.encoding import Encoder
from scoring.train.model import Model


def form_tables(data: TaskData, model_id: str, model: Model) -> dict[str, pl.DataFrame]:
    columns, picks = data.features.columns, {each.feature: each for each in model.picks}
    descriptions = {name: column.description for name, column in columns.items()}
    descriptions |= {each.name: each.description for each in model.features}
    options = {name: column.options for name, column in columns.items()}
    # Nobody can be flagged for an answer to a question that the form does not ask.
    flagging = [name for name, own in options.items() if any(each.always_flags for each in own)]
    names = list(dict.fromkeys([*picks, *flagging])) if picks else []
    tables: dict[str, list[dict[str, object]]] = {
        "scored.short_form": [
            {"position": at, "feature": name, "description": descriptions[name]}
            | {"is_scored": name in picks}
            | (asdict(picks[name]) if name in picks else {})
            for at, name in enumerate(names, start=1)
        ],
        "scored.short_form_options": [
            {"feature": name, "position": at} | asdict(option)
            for name in names
            for at, option in enumerate(options.get(name, []), start=1)
        ],
        "scored.short_form_correlations": _correlations(model),
        "scored.leaks": [
            {"feature": name, "description": descriptions.get(name), "reason": reason}
            for name, reason in model.leaks.items()
        ],
    }
    return {name: pl.DataFrame(rows, infer_schema_length=None) for name, rows in tables.items()} | {
        "scored.short_form_performance": registry.performance(data.warehouse, model_id)
    }


def _correlations(model: Model) -> list[dict[str, object]]:
    """A text answer counts as whether it is the question's commonest."""
    features, numbers = {each.name: each for each in model.features}, {}
    for pick in model.picks:
        encoder = Encoder.fit(model.sample, [features[pick.feature]])
        numbers[pick.feature] = encoder.encode(model.sample)[:, 0] if encoder.slots else None
    return [
        {"feature": name, "other_feature": other, "correlation": _pearson(one, another)}
        for (name, one), (other, another) in product(numbers.items(), repeat=2)
    ]


def _pearson(one: Floats | None, other: Floats | None) -> float | None:
    if one is None or other is None:
        return None
    pairs = np.array([one, other], dtype=float)[:, np.isfinite(one) & np.isfinite(other)]
    if pairs.shape[1] < MIN_PEOPLE or not np.ptp(pairs, axis=1).all():
        return None
    return float(np.corrcoef(pairs)[0, 1])
