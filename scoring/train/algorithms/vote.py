"""A soft vote: the mean probability of several estimators."""

import base64
import json
from collections.abc import Collection

import numpy as np

from scoring.arrays import Floats
from scoring.train.algorithms.base import Estimator


class Vote(Estimator):
    units = "probability"
    members: list[Estimator]

    @classmethod
    def setting_names(cls) -> Collection[str]:
        return ()

    def fit(self, matrix: Floats, labels: Floats) -> None:
        for member in self.members:
            member.fit(matrix, labels)

    def output(self, matrix: Floats) -> Floats:
        votes = [member.as_probability(member.output(matrix)) for member in self.members]
        return np.asarray(np.mean(votes, axis=0))

    def dump(self) -> bytes:
        return json.dumps(
            [base64.b64encode(each.dump()).decode() for each in self.members]
        ).encode()

    def restore(self, stored: bytes) -> None:
        for member, part in zip(self.members, json.loads(stored), strict=True):
            member.restore(base64.b64decode(part))
