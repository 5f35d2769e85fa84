"""Select a few inputs: the strongest by SHAP, then those of them that anchors use."""

from collections import Counter
from collections.abc import Callable, Collection

import numpy as np
import polars as pl
from scipy.special import logit

from scoring.explain.anchors import find_anchors
from scoring.explain.shap_values import shap_explainer
from scoring.train.candidates import Selector
from scoring.train.model import Model, Pick


def pick_inputs(
    selector: Selector, names: Collection[str], fit: Callable[[Collection[str]], Model], rate: float
) -> list[Pick]:
    """Inputs from the most used down. `fit` sees training rows alone, `rate` of them 1s."""
    whole = fit(names)
    weights = np.abs(shap_explainer(whole).weights(whole.sample)).mean(axis=0)
    order = np.argsort(-weights, kind="stable")[: selector.shap_top]
    strongest = [Pick(whole.feature_names[at], float(weights[at])) for at in order]
    strongest = [each for each in strongest if each.shap_weight > 0] or strongest
    if not selector.anchored_rows:
        return strongest

    reduced = fit([each.feature for each in strongest])
    # At a half, a rare label's 0s would need no condition to stay below the cut-off.
    cutoff = float(logit(rate)) if reduced.predictor.units == "log_odds" else rate
    anchors = find_anchors(reduced, _both_sides(reduced, cutoff, selector.anchored_rows), cutoff)
    uses = Counter(name for anchor in anchors for name in anchor.features)
    used = [
        Pick(each.feature, each.shap_weight, uses[each.feature], uses[each.feature] / len(anchors))
        for each in strongest
        if uses[each.feature]
    ]
    return sorted(used, key=lambda each: -uses[each.feature]) or strongest


def _both_sides(model: Model, cutoff: float, count: int) -> pl.DataFrame:
    """As many rows above the cut-off as below it. The sample is already in random order."""
    is_above = pl.Series(model.output(model.sample) >= cutoff)
    sides = (model.sample.filter(side).head(-(-count // 2)) for side in (is_above, ~is_above))
    return pl.concat(sides)
