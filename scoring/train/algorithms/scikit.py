"""The algorithms that scikit-learn provides."""

from collections.abc import Collection
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import AdaBoostClassifier, ExtraTreesClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from scoring.arrays import Floats
from scoring.train.algorithms.base import Estimator, Units, fitting_threads

if TYPE_CHECKING:
    from scoring.train.algorithms.flat_forest import FlatForest

# All that a stored model may hold beyond what skops itself trusts.
_TRUSTED = ["numpy.dtype", "sklearn.tree._tree.Tree"]
# A shallow tree gains little from more, and the forest as a whole still sees every row.
_MAX_ROWS_PER_TREE = 20_000


class ScikitEstimator(Estimator):
    units: ClassVar[Units] = "probability"
    model_class: ClassVar[Any]
    pipeline: Any

    @classmethod
    def setting_names(cls) -> Collection[str]:
        return set(cls.model_class().get_params()) - {"random_state", "n_jobs"}

    def preparation(self) -> list[Any]:
        return []

    @property
    def model(self) -> Any:
        return self.pipeline[-1]

    def prepared(self, matrix: Floats) -> Floats:
        """The matrix as the model itself sees it."""
        return self.pipeline[:-1].transform(matrix) if len(self.pipeline) > 1 else matrix

    def fit(self, matrix: Floats, labels: Floats) -> None:
        self._fit(matrix, labels, self.settings)

    def _fit(self, matrix: Floats, labels: Floats, settings: dict[str, Any]) -> None:
        model = self.model_class(**settings)
        if "random_state" in model.get_params():
            model.set_params(random_state=self.seed)
        self.pipeline = make_pipeline(*self.preparation(), model).fit(matrix, labels)

    def output(self, matrix: Floats) -> Floats:
        return np.asarray(self.pipeline.predict_proba(matrix)[:, 1], dtype=float)

    def dump(self) -> bytes:
        import skops.io

        return bytes(skops.io.dumps(self.pipeline))

    def restore(self, stored: bytes) -> None:
        import skops.io

        self.pipeline = skops.io.loads(stored, trusted=_TRUSTED)


class DecisionTree(ScikitEstimator):
    model_class = DecisionTreeClassifier
    defaults: ClassVar = {"max_depth": 5}


class RandomForest(ScikitEstimator):
    model_class = RandomForestClassifier
    # Depth and leaf size are bounded so that exact SHAP stays quick.
    defaults: ClassVar = {"n_estimators": 300, "max_depth": 8, "min_samples_leaf": 5}

    def fit(self, matrix: Floats, labels: Floats) -> None:
        settings = self._for_size(len(labels)) | self.settings
        self._fit(matrix, labels, settings | {"n_jobs": fitting_threads(matrix)})
        # Threads would add up the trees in any order, and the last digits would vary.
        self.model.set_params(n_jobs=1)

    def output(self, matrix: Floats) -> Floats:
        return _flattened(self.model).output(matrix)

    def _for_size(self, rows: int) -> dict[str, Any]:
        is_bounded = rows > _MAX_ROWS_PER_TREE and self.settings.get("bootstrap", True)
        return {"bootstrap": True, "max_samples": _MAX_ROWS_PER_TREE} if is_bounded else {}


@lru_cache(maxsize=4)
def _flattened(forest: Any) -> "FlatForest":
    from scoring.train.algorithms.flat_forest import FlatForest

    return FlatForest([each.tree_ for each in forest.estimators_])


class ExtraTrees(RandomForest):
    model_class = ExtraTreesClassifier


class AdaBoost(ScikitEstimator):
    units = "log_odds"
    model_class = AdaBoostClassifier
    defaults: ClassVar = {"n_estimators": 100, "learning_rate": 0.5}

    def preparation(self) -> list[Any]:
        return [SimpleImputer(strategy="median", keep_empty_features=True)]

    def output(self, matrix: Floats) -> Floats:
        return np.asarray(self.pipeline.decision_function(matrix), dtype=float)


class Linear(ScikitEstimator):
    units: ClassVar[Units] = "value"
    model_class = LinearRegression

    def preparation(self) -> list[Any]:
        return [
            # Counts have long tails, in which one extreme row would outweigh all else.
            FunctionTransformer(np.arcsinh),
            SimpleImputer(keep_empty_features=True, copy=False),
            StandardScaler(copy=False),
        ]

    def fit(self, matrix: Floats, labels: Floats) -> None:
        preparation = make_pipeline(*self.preparation())
        filled = preparation[:-1].fit_transform(matrix.astype(float))
        scaler = preparation[-1].fit(filled)
        # At unit variance a rare category would escape the penalty, so all are scaled as if even.
        scaler.scale_[[slot.value is not None for slot in self.slots]] = np.arcsinh(1) / 2
        model = self.model_class(**self.settings).fit(scaler.transform(filled), labels)
        self.pipeline = make_pipeline(preparation, model)

    def prepared(self, matrix: Floats) -> Floats:
        return np.ascontiguousarray(self.pipeline[0].transform(matrix.astype(float)))

    def output(self, matrix: Floats) -> Floats:
        # Summed row by row: a matrix product's last digits depend on the row's place in the batch.
        terms = self.prepared(matrix) * self.model.coef_.ravel()
        return np.asarray(terms.sum(axis=1) + self.model.intercept_)


class Logistic(Linear):
    units = "log_odds"
    model_class = LogisticRegression
    defaults: ClassVar = {"C": 0.003, "max_iter": 1000}


class Dummy(ScikitEstimator):
    """Guesses at the training rate. It is a yardstick, and is never selected."""

    model_class = DummyClassifier
    defaults: ClassVar = {"strategy": "stratified"}
