"""Small fitted models over awkward rows, made without a warehouse."""

from functools import cache

import numpy as np
import polars as pl

from scoring.store.task_data import ENTITY
from scoring.store.warehouse import quote
from scoring.train.candidates import Candidate
from scoring.train.encoding import Encoder
from scoring.train.features import Feature
from scoring.train.model import Learned, Model, Rule

AREA, RATE = 'area "code"', "select * rate"
FEATURES = [
    Feature("nights", "number", "stays", "Nights", "stayed {} of the last 30 nights"),
    Feature(RATE, "number", "stays", "A rate"),
    Feature("age", "number", "person", "Age"),
    Feature("is_new", "boolean", "person", "Is new"),
    Feature(AREA, "category", "person", "Area"),
    Feature("needs", "list", "person", "Needs"),
]
CANDIDATES = {
    "xgboost": {"settings": {"n_estimators": 30, "learning_rate": 0.3, "colsample_bytree": 1}},
    "random_forest": {"settings": {"n_estimators": 10, "max_depth": 5}},
    "logistic": {"settings": {"C": 1}},
    "vote": {
        "members": [Candidate(name=name, algorithm=name) for name in ("decision_tree", "logistic")]
    },
}
RULE = (
    f"nights + 20 * list_contains(needs, 'o''clock')::int + 9 * ({quote(AREA)} = 'St John''s')::int"
)


def make_rows(count, seed):
    rng = np.random.default_rng(seed)

    def some(values):
        return [values[at] for at in rng.integers(len(values), size=count)]

    rates = np.where(rng.random(count) < 0.2, some([np.nan, np.inf]), rng.random(count))
    return pl.DataFrame(
        {
            ENTITY: [f"{seed}-{index}" for index in range(count)],
            "nights": rng.integers(0, 31, count),
            RATE: pl.Series(rates, dtype=pl.Float32),
            "age": pl.Series(some([None] * 20 + list(range(18, 70))), dtype=pl.Int32),
            "is_new": some([True, False, None]),
            AREA: some(["St John's", "x'); drop table t; --", "", "{}", None]),
            "needs": some([["o'clock"], ["a, b", "o'clock"], ["o'clock", "a, b"], ["c"], [], None]),
        }
    )


@cache
def fitted(algorithm):
    rows = make_rows(1500, seed=0)
    if algorithm == "rule":
        features = [each for each in FEATURES if each.name in {"nights", "needs", AREA}]
        candidate = Candidate(name="baseline", algorithm="rule", rule=RULE)
        return _model(candidate, features, Rule(RULE, typical=10), rows)
    risk = (
        (rows["nights"].to_numpy() - 20) / 4
        + 2 * rows["age"].is_null().to_numpy()
        + 1.5 * rows[AREA].eq_missing("St John's").to_numpy()
        + 2 * rows["needs"].list.contains("o'clock").fill_null(False).to_numpy()
        - 2 * np.nan_to_num(rows[RATE].to_numpy(), nan=1, posinf=1)
    )
    labels = risk + np.random.default_rng(1).logistic(size=len(rows)) > 0
    encoder = Encoder.fit(rows, FEATURES)
    candidate = Candidate(name=algorithm, algorithm=algorithm, **CANDIDATES[algorithm])
    estimator = candidate.estimator(seed=0, slots=encoder.slots)
    estimator.fit(encoder.encode(rows), labels.astype(float))
    return _model(candidate, FEATURES, Learned(encoder, estimator), rows)


def _model(candidate, features, predictor, rows):
    return Model(candidate, 0, features, [], predictor, None, pl.DataFrame(), rows.drop(ENTITY))
