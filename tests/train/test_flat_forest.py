import numpy as np
import pytest

from scoring.train.algorithms import ALGORITHMS


@pytest.mark.parametrize("algorithm", ["random_forest", "extra_trees"])
@pytest.mark.parametrize("depth", [1, 4, None])
def test_a_forests_output_is_scikit_learns_to_the_last_digit(algorithm, depth):
    rng = np.random.default_rng(0)
    matrix = rng.normal(size=(900, 6)).round(1).astype(np.float32)
    matrix[:, :3][rng.random((900, 3)) < 0.2] = np.nan
    labels = (np.isnan(matrix[:, 0]) | (matrix[:, 3] > 1)) ^ (rng.random(900) < 0.1)
    settings = {"n_estimators": 9, "max_depth": depth, "class_weight": "balanced"}
    forest = ALGORITHMS[algorithm](settings, seed=0, slots=[])
    forest.fit(matrix[:500], labels[:500].astype(float))
    # Gaps in a column that had none in training.
    matrix[::7, 3] = np.nan
    assert np.array_equal(forest.output(matrix), forest.pipeline.predict_proba(matrix)[:, 1])
