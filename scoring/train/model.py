"""A fitted model: all that was learned from training rows, from topics to calibration."""

import io
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Self

import numpy as np
import polars as pl

from scoring.arrays import Booleans, Floats
from scoring.store.expressions import evaluate
from scoring.train import ranking
from scoring.train.algorithms import Estimator
from scoring.train.algorithms.base import Units
from scoring.train.calibration import Calibration
from scoring.train.candidates import Candidate
from scoring.train.encoding import Encoder, Slot
from scoring.train.features import Feature
from scoring.train.imputing import Imputer
from scoring.train.topics import Topics


@dataclass(frozen=True)
class Rule:
    """A SQL expression. Where it has no value, it takes its typical one."""

    sql: str
    typical: float
    units: Units = "value"

    def output(self, rows: pl.DataFrame) -> Floats:
        values = evaluate(self.sql, rows).to_numpy()
        return np.where(np.isfinite(values), values, self.typical)


@dataclass(frozen=True)
class Learned:
    encoder: Encoder
    estimator: Estimator

    @property
    def units(self) -> Units:
        return self.estimator.units

    def output(self, rows: pl.DataFrame) -> Floats:
        return self.estimator.output(self.encoder.encode(rows)) if len(rows) else np.empty(0)


@dataclass(frozen=True)
class Pick:
    """An input that the selection step chose, and the evidence."""

    feature: str
    shap_weight: float
    rules_using: int | None = None
    rule_share: float | None = None


@dataclass(frozen=True)
class Model:
    candidate: Candidate
    seed: int
    features: list[Feature]
    topics: list[Topics]
    predictor: Rule | Learned
    # None for a rule that had too few labels: it ranks, but gives no scores.
    calibration: Calibration | None
    # Score, label and eligibility of the later rows that calibrated it.
    held_out: pl.DataFrame
    # Training rows, with topics, that explanations and drift checks compare against.
    sample: pl.DataFrame
    # The short form in its order, where the candidate selects one.
    picks: list[Pick] = field(default_factory=list)
    # Inputs kept out because they give the label away, and how they do.
    leaks: dict[str, str] = field(default_factory=dict)
    # The inputs that its rules may not name.
    unquotable: list[str] = field(default_factory=list)

    @property
    def columns(self) -> list[str]:
        """The columns of the feature table that it reads."""
        derived = {feature.name for topics in self.topics for feature in topics.features}
        stored = [feature.name for feature in self.features if feature.name not in derived]
        return stored + [topics.column for topics in self.topics]

    @property
    def base_rate(self) -> float | None:
        return float(self.held_out["label"].to_numpy().mean()) if self.calibration else None

    def prepare(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Add the features that are learned, as `output` needs them."""
        return with_topics(rows, self.topics)

    def output(self, prepared: pl.DataFrame) -> Floats:
        return self.predictor.output(prepared.select(pl.selectors.by_name(self.feature_names)))

    def scores(self, output: Floats) -> Floats:
        return self.calibration(output) if self.calibration else np.full(len(output), np.nan)

    @property
    def feature_names(self) -> list[str]:
        return [feature.name for feature in self.features]

    def is_incomplete(self, prepared: pl.DataFrame, min_answered: float | None) -> Booleans:
        """Which rows lack too many of its inputs, or the first on its short form.

        Inputs that most training rows lack, such as follow-up questions, do not count.
        """
        names = [each.feature for each in self.picks] or self.feature_names
        usual = [
            name for name in names if self.sample[name].is_null().sum() <= len(self.sample) / 2
        ]
        if not min_answered or not usual:
            return np.zeros(len(prepared), dtype=bool)
        is_answered = np.array([prepared[name].is_not_null() for name in usual])
        lacks_first = ~is_answered[0] & bool(self.picks)
        return np.asarray((is_answered.mean(axis=0) < min_answered) | lacks_first)

    def recall_cutoff(self, recall: float | None) -> float:
        return ranking.recall_cutoff(*self._eligible_held_out(), recall) if recall else np.inf

    def precision_cutoff(self, precision: float | None) -> float:
        return (
            ranking.precision_cutoff(*self._eligible_held_out(), precision) if precision else np.inf
        )

    def _eligible_held_out(self) -> tuple[Floats, Floats]:
        if self.held_out.is_empty():
            return np.empty(0), np.empty(0)
        rows = self.held_out.filter("eligible")
        return rows["score"].to_numpy(), rows["label"].to_numpy()

    def to_files(self) -> dict[str, bytes]:
        files = {"held_out": _parquet(self.held_out), "sample": _parquet(self.sample)}
        parts = {
            "candidate": self.candidate.model_dump(),
            "seed": self.seed,
            "features": [asdict(feature) for feature in self.features],
            "topics": [asdict(topics) for topics in self.topics],
            "calibration": self.calibration and asdict(self.calibration),
            "picks": [asdict(pick) for pick in self.picks],
            "leaks": self.leaks,
            "unquotable": self.unquotable,
        }
        if isinstance(self.predictor, Rule):
            parts["rule"] = asdict(self.predictor)
        else:
            parts["slots"] = [asdict(slot) for slot in self.predictor.encoder.slots]
            files["estimator"] = self.predictor.estimator.dump()
            if imputer := self.predictor.encoder.imputer:
                files["imputer"] = imputer.dump()
        return files | {"parts": json.dumps(parts).encode()}

    @classmethod
    def from_files(cls, files: dict[str, bytes]) -> Self:
        parts = json.loads(files["parts"])
        candidate = Candidate(**parts["candidate"])
        predictor: Rule | Learned
        if "rule" in parts:
            predictor = Rule(**parts["rule"])
        else:
            slots = [Slot(**slot) for slot in parts["slots"]]
            imputer = Imputer.restore(files["imputer"]) if "imputer" in files else None
            predictor = Learned(
                Encoder(slots, imputer), candidate.estimator(seed=parts["seed"], slots=slots)
            )
            predictor.estimator.restore(files["estimator"])
        return cls(
            candidate=candidate,
            seed=parts["seed"],
            features=[Feature(**feature) for feature in parts["features"]],
            topics=[Topics(**topics) for topics in parts["topics"]],
            predictor=predictor,
            calibration=Calibration(**parts["calibration"]) if parts["calibration"] else None,
            held_out=pl.read_parquet(files["held_out"]),
            sample=pl.read_parquet(files["sample"]),
            picks=[Pick(**pick) for pick in parts["picks"]],
            leaks=parts["leaks"],
            unquotable=parts.get("unquotable", []),
        )


def with_topics(rows: pl.DataFrame, topics: Sequence[Topics]) -> pl.DataFrame:
    return rows.with_columns(column for each in topics for column in each.shares(rows))


def _parquet(frame: pl.DataFrame) -> bytes:
    frame.write_parquet(buffer := io.BytesIO())
    return buffer.getvalue()
