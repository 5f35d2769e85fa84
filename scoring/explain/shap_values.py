"""SHAP values by source feature, for every kind of model."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from math import comb
from typing import Any

import numpy as np
import polars as pl
from joblib import Parallel, delayed

from scoring.arrays import Floats
from scoring.errors import PorchlightError
from scoring.explain.cores import CORES
from scoring.train.algorithms import Estimator, Network, Vote
from scoring.train.algorithms.scikit import AdaBoost, Linear, ScikitEstimator
from scoring.train.model import Learned, Model, Rule

_MAX_RULE_INPUTS = 10
_BACKGROUND_ROWS = 20
# About five seconds' work, which repays starting one.
_NODE_VISITS_PER_PROCESS = 30_000_000


@dataclass(frozen=True)
class Shap:
    """`base_value` and a row of `weights(rows)` add up to that row's output."""

    base_value: float
    weights: Callable[[Any], Floats]
    variant: str
    background: str = "training rows"


def shap_explainer(model: Model) -> Shap:
    """An explainer of prepared rows, with one weight per feature of the model."""
    predictor = model.predictor
    if isinstance(predictor, Rule):
        return _of_rule(predictor, model.sample[model.feature_names])
    return _by_source_feature(predictor, model)


def _by_source_feature(predictor: Learned, model: Model) -> Shap:
    encoder = predictor.encoder
    by_slot = _of_estimator(predictor.estimator, encoder.encode(model.sample))
    # A feature's slots lie side by side, in the order of the features.
    owners = [slot.feature for slot in encoder.slots]
    starts = [owners.index(name) for name in model.feature_names]

    def weights(rows: pl.DataFrame) -> Floats:
        slot_weights = np.asarray(by_slot.weights(encoder.encode(rows)), dtype=float)
        return np.add.reduceat(slot_weights, starts, axis=1)

    return replace(by_slot, weights=weights)


def _of_estimator(estimator: Any, background: Floats) -> Shap:
    import shap

    match estimator:
        case Vote():
            return _of_vote(estimator, background)
        case Network():
            return _sampled(estimator, background[:_BACKGROUND_ROWS])
        case Linear():
            coefficients = (estimator.model.coef_.ravel(), np.ravel(estimator.model.intercept_)[0])
            # Inputs are centred, so the mean training row is all zeros.
            linear = shap.LinearExplainer(coefficients, np.zeros((1, background.shape[1])))
            return Shap(
                float(linear.expected_value),
                lambda matrix: linear.shap_values(estimator.prepared(matrix)),
                "linear",
            )
        case _:
            trees = (
                _weighted_trees(estimator) if isinstance(estimator, AdaBoost) else estimator.model
            )
            explainer = shap.TreeExplainer(trees, feature_perturbation="tree_path_dependent")

            def weights(matrix: Floats) -> Floats:
                if isinstance(estimator, ScikitEstimator):
                    matrix = estimator.prepared(matrix)
                values = _tree_values(explainer, matrix)
                return values[..., -1] if values.ndim == 3 else values

            # shap learns a boosted model's base value only when it explains a row.
            weights(background[:1])
            return Shap(float(np.ravel(explainer.expected_value)[-1]), weights, "tree")


def _tree_values(explainer: Any, matrix: Floats) -> Floats:
    """shap's own code for trees keeps to one thread, so a long job is split among processes."""
    values = partial(explainer.shap_values, check_additivity=False)
    is_long = (
        explainer.model.model_type == "internal"
        and len(matrix) * explainer.model.num_nodes.sum() > _NODE_VISITS_PER_PROCESS
    )
    parts = np.array_split(matrix, min(CORES, len(matrix)) if is_long else 1)
    return np.concatenate(Parallel(len(parts), max_nbytes=None)(map(delayed(values), parts)))


def _sampled(network: Network, background: Floats) -> Shap:
    """One order of the features per background row, forwards and back, which always adds up."""
    from scoring.explain.network_shap import sampled_weights

    return Shap(
        float(network.output(background).mean()),
        lambda matrix: sampled_weights(network, matrix, background),
        "permutation",
        f"{len(background)} training rows",
    )


def _weighted_trees(estimator: AdaBoost) -> dict[str, Any]:
    """AdaBoost in shap's own tree format: each leaf votes with its tree's weight."""
    model = estimator.model
    shares = 2 * model.estimator_weights_ / model.estimator_weights_.sum()
    trees = [
        {
            "children_left": tree.children_left,
            "children_right": tree.children_right,
            "children_default": tree.children_left,
            "features": tree.feature,
            "thresholds": tree.threshold,
            "values": share * (2.0 * tree.value.argmax(axis=2) - 1),
            "node_sample_weight": tree.weighted_n_node_samples,
        }
        for tree, share in zip((each.tree_ for each in model.estimators_), shares, strict=False)
    ]
    return {"trees": trees, "input_dtype": np.float32}


def _of_vote(vote: Vote, background: Floats) -> Shap:
    members = [
        _in_probability(member, _of_estimator(member, background)) for member in vote.members
    ]
    return Shap(
        float(np.mean([member.base_value for member in members])),
        lambda matrix: np.mean([member.weights(matrix) for member in members], axis=0),
        f"mean of {', '.join(member.variant for member in members)}",
    )


def _in_probability(estimator: Estimator, own: Shap) -> Shap:
    """Stretch each row's weights, so that they add up to a change in probability."""
    if estimator.units == "probability":
        return own
    base = estimator.as_probability(np.array(own.base_value))

    def weights(matrix: Floats) -> Floats:
        values = np.asarray(own.weights(matrix), dtype=float)
        change = values.sum(axis=1)
        change[np.abs(change) < 1e-9] = 1e-9
        stretch = (estimator.as_probability(own.base_value + change) - base) / change
        return np.asarray(values * stretch[:, None])

    return Shap(float(base), weights, f"rescaled {own.variant}")


def _of_rule(rule: Rule, sample: pl.DataFrame) -> Shap:
    """Exact Shapley values. A rule has few inputs, so every subset of them is tried."""
    names, count = sample.columns, sample.width
    if count > _MAX_RULE_INPUTS:
        raise PorchlightError(f"A rule can be explained by at most {_MAX_RULE_INPUTS} columns.")
    background = sample if count == 1 else sample.head(_BACKGROUND_ROWS)
    base_value = float(rule.output(background).mean())

    def mean_output(rows: pl.DataFrame, known: list[str]) -> Floats:
        if not known:
            return np.full(len(rows), base_value)
        if len(known) == count:
            return rule.output(rows[names])
        others = background[[name for name in names if name not in known]]
        mixed = rows[known].join(others, how="cross", maintain_order="left_right")
        return np.asarray(rule.output(mixed).reshape(len(rows), -1).mean(axis=1))

    def weights(rows: pl.DataFrame) -> Floats:
        values = np.zeros((len(rows), count))
        for subset in range(2**count):
            known = [name for bit, name in enumerate(names) if subset >> bit & 1]
            output = mean_output(rows, known)
            for bit, name in enumerate(names):
                is_known = name in known
                share = 1 / (count * comb(count - 1, len(known) - is_known))
                values[:, bit] += output * (share if is_known else -share)
        return values

    return Shap(base_value, weights, "exact", f"{len(background)} training rows")
