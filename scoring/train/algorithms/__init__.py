"""The one registry of algorithms. Besides these, a candidate can be a rule written in SQL."""

from scoring.train.algorithms import boosting, scikit
from scoring.train.algorithms.base import Estimator
from scoring.train.algorithms.network import Network
from scoring.train.algorithms.vote import Vote

ALGORITHMS: dict[str, type[Estimator]] = {
    "random_forest": scikit.RandomForest,
    "extra_trees": scikit.ExtraTrees,
    "decision_tree": scikit.DecisionTree,
    "adaboost": scikit.AdaBoost,
    "logistic": scikit.Logistic,
    "linear": scikit.Linear,
    "dummy": scikit.Dummy,
    "xgboost": boosting.XGBoost,
    "catboost": boosting.CatBoost,
    "rnn_mlp": Network,
    "vote": Vote,
}

__all__ = ["ALGORITHMS", "Estimator", "Network", "Vote"]
