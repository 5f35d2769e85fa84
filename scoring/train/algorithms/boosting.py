"""Gradient boosting, from XGBoost and CatBoost."""

import inspect
from collections.abc import Collection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, ClassVar

import numpy as np

from scoring.arrays import Floats
from scoring.errors import PorchlightError
from scoring.train.algorithms.base import Estimator, fitting_threads


class XGBoost(Estimator):
    units = "log_odds"
    libraries = ()
    defaults: ClassVar = {
        "n_estimators": 150,
        "learning_rate": 0.04,
        "max_depth": 3,
        "min_child_weight": 5,
        "subsample": 0.8,
        "colsample_bytree": 0.3,
        "max_bin": 64,
    }
    model: Any

    @classmethod
    def setting_names(cls) -> Collection[str]:
        from xgboost import XGBClassifier

        return set(XGBClassifier().get_params()) - {"random_state", "objective", "booster"}

    def fit(self, matrix: Floats, labels: Floats) -> None:
        from xgboost import XGBClassifier

        settings = {"n_jobs": fitting_threads(matrix)} | self.settings
        classifier = XGBClassifier(**settings, random_state=self.seed)
        self.model = classifier.fit(matrix, labels).get_booster()
        # Explanations score many rows, however few it was fitted on.
        self.model.set_param("nthread", self.settings.get("n_jobs") or 0)

    def output(self, matrix: Floats) -> Floats:
        return np.asarray(self.model.inplace_predict(matrix, predict_type="margin"), dtype=float)

    def dump(self) -> bytes:
        return bytes(self.model.save_raw("ubj"))

    def restore(self, stored: bytes) -> None:
        from xgboost import Booster

        self.model = Booster(model_file=bytearray(stored))


class CatBoost(Estimator):
    units = "log_odds"
    libraries = ()
    defaults: ClassVar = {"iterations": 100, "learning_rate": 0.1, "depth": 5}
    model: Any

    @classmethod
    def setting_names(cls) -> Collection[str]:
        return set(inspect.signature(_catboost()).parameters) - {"random_seed", "random_state"}

    def fit(self, matrix: Floats, labels: Floats) -> None:
        quiet = {"random_seed": self.seed, "verbose": False, "allow_writing_files": False}
        self.model = _catboost()(**self.settings | quiet).fit(matrix, labels)

    def output(self, matrix: Floats) -> Floats:
        return np.asarray(self.model.predict(matrix, prediction_type="RawFormulaVal"), dtype=float)

    def dump(self) -> bytes:
        with TemporaryDirectory() as folder:
            path = Path(folder) / "model.cbm"
            self.model.save_model(str(path))
            return path.read_bytes()

    def restore(self, stored: bytes) -> None:
        self.model = _catboost()().load_model(blob=stored)


def _catboost() -> Any:
    try:
        from catboost import CatBoostClassifier
    except ImportError:
        raise PorchlightError(
            "CatBoost is optional. Install Porchlight with its `catboost` extra."
        ) from None
    return CatBoostClassifier
