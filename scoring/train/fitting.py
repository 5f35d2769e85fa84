"""Fit candidates to one set of training rows."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import polars as pl

from scoring.arrays import Booleans, Floats
from scoring.errors import NotReadyError
from scoring.store.catalog import Column
from scoring.store.expressions import evaluate
from scoring.store.task_data import DAY, ELIGIBLE, KNOWN_ON, LABEL, TaskData
from scoring.train.algorithms import Network
from scoring.train.calibration import Calibration
from scoring.train.candidates import BASELINE, Candidate
from scoring.train.encoding import Encoder
from scoring.train.features import Feature
from scoring.train.model import Learned, Model, Rule, with_topics
from scoring.train.topics import Topics

_HELD_OUT_SHARE = 0.2
_MIN_PER_CLASS = 5
_SAMPLE_ROWS = 2000


def needed_columns(data: TaskData, candidates: Sequence[Candidate]) -> list[str]:
    """The columns to read, so that these candidates can be fitted and audited."""
    for column in data.inputs:
        if Feature.of(column).kind == "other":
            raise data.mistake(
                "features",
                f"the input {column.name} is a {column.data_type}. Models take numbers, booleans, "
                "text and lists of text: convert it in SQL, or give it another role.",
            )
    for name in data.task.topics:
        column = data.column(name, "topics")
        if column.role is None or column.name != name or Feature.of(column).kind != "list":
            raise data.mistake("topics", f"{name} must be a list of words, with a role.")
    rule_inputs = [each for candidate in candidates for each in _rule_inputs(data, candidate)]
    names = [column.name for column in (*data.inputs, *data.audit, *rule_inputs)]
    return list(dict.fromkeys([*names, *data.task.topics]))


def has_enough_labels(labels: pl.Series, at_least: int) -> bool:
    return min((labels == 0).sum(), (labels == 1).sum()) >= at_least


def label_shortage(data: TaskData, labels: pl.Series) -> str | None:
    """Why these labels are too few to train on, or None if they are enough."""
    if has_enough_labels(labels, data.task.min_labels):
        return None
    return (
        f"too few labels are known by {data.as_of}: {(labels == 1).sum()} of 1 and "
        f"{(labels == 0).sum()} of 0, and it needs {data.task.min_labels} of each"
    )


def uncalibrated_rule(data: TaskData, candidate: Candidate, rows: pl.DataFrame) -> Model:
    """A rule needs no labels to rank rows, but without them it can give no probabilities."""
    features, rule = _fit_rule(data, candidate, rows)
    held_out = pl.DataFrame(schema={"score": float, "label": float, "eligible": bool})
    return Model(
        candidate, data.task.seed, features, [], rule, None, held_out, _sample(data, rows, features)
    )


class Fitter:
    """Fits encoders and topics once, and shares them among the candidates."""

    def __init__(self, data: TaskData, rows: pl.DataFrame) -> None:
        self.data = data
        self.rows = rows
        self.labels = rows[LABEL].to_numpy()
        self.earlier, self.later = split_for_calibration(rows, seed=data.task.seed)

    def fit(self, candidate: Candidate) -> Model:
        """Calibrate on later rows that a first fit has not seen, then fit on all rows."""
        predictor: Rule | Learned
        if candidate.rule:
            features, predictor = _fit_rule(self.data, candidate, self.rows)
            later_output = predictor.output(
                self.rows[[each.name for each in features]].filter(self.later)
            )
            topics, rows = [], self.rows
        else:
            predictor, later_output = self._fit_estimator(candidate)
            used = {slot.feature for slot in predictor.encoder.slots}
            features = [feature for feature in self._features if feature.name in used]
            topics, rows = (
                [each for each in self._topics if used & {topic.name for topic in each.features}],
                self._prepared,
            )

        labels = self.labels[self.later]
        calibration = Calibration.fit(later_output, labels, predictor.units)
        held_out = pl.DataFrame(
            {
                "score": calibration(later_output),
                "label": labels,
                "eligible": self.rows[ELIGIBLE].filter(self.later),
            }
        )
        seed, sample = self.data.task.seed, _sample(self.data, rows, features)
        return Model(candidate, seed, features, topics, predictor, calibration, held_out, sample)

    def _fit_estimator(self, candidate: Candidate) -> tuple[Learned, Floats]:
        allowed = {each.name for each in self._features if candidate.uses(each)}
        is_kept = [slot.feature in allowed for slot in self._encoder.slots]
        slots = [slot for slot in self._encoder.slots if slot.feature in allowed]
        if not slots:
            raise NotReadyError(f"no input of {candidate.name} varies in the training rows")
        matrix = self._matrix if all(is_kept) else self._matrix[:, is_kept]

        estimator = candidate.estimator(seed=self.data.task.seed, slots=slots)
        try:
            if isinstance(estimator, Network):
                # Two fits of a network differ too much for one to calibrate the other.
                estimator.fit(matrix, self.labels, held_out=self.later)
                later_output = estimator.output(matrix[self.later])
            else:
                estimator.fit(matrix[self.earlier], self.labels[self.earlier])
                later_output = estimator.output(matrix[self.later])
                estimator.fit(matrix, self.labels)
        except (ValueError, TypeError) as error:
            problem = f"{candidate.name} cannot be fitted. {str(error).splitlines()[0]}"
            raise self.data.mistake("candidates", problem) from None
        return Learned(Encoder(slots), estimator), later_output

    @cached_property
    def _topics(self) -> list[Topics]:
        task = self.data.task
        fitted = (
            Topics.fit(self.rows[name], count=count, seed=task.seed)
            for name, count in task.topics.items()
        )
        return [topics for topics in fitted if topics]

    @cached_property
    def _features(self) -> list[Feature]:
        learned = [feature for topics in self._topics for feature in topics.features]
        return [*map(Feature.of, self.data.inputs), *learned]

    @cached_property
    def _prepared(self) -> pl.DataFrame:
        return with_topics(self.rows, self._topics)

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder.fit(self._prepared, self._features)

    @cached_property
    def _matrix(self) -> Floats:
        return self._encoder.encode(self._prepared)


def split_for_calibration(rows: pl.DataFrame, *, seed: int) -> tuple[Booleans, Booleans]:
    """Rows for a first fit, and the later ones that are held out from it."""
    labels = rows[LABEL]
    if is_timed := not rows[DAY].has_nulls():
        first_day = rows[DAY][int(len(rows) * (1 - _HELD_OUT_SHARE))]
        later = rows[DAY] >= first_day
        # As in real use, the first fit should know no label from the held-out days.
        for earlier in (~later & (rows[KNOWN_ON] <= first_day), ~later):
            has_both = all(
                has_enough_labels(labels.filter(part), _MIN_PER_CLASS) for part in (earlier, later)
            )
            if has_both and earlier.sum() >= later.sum():
                return earlier.to_numpy(), later.to_numpy()

    # Without usable days, hold out the same share of each class.
    order = np.arange(len(rows)) if is_timed else np.random.default_rng(seed).permutation(len(rows))
    is_held_out = np.zeros(len(rows), dtype=bool)
    for label in (0, 1):
        members = order[labels.to_numpy()[order] == label]
        is_held_out[members[int(len(members) * (1 - _HELD_OUT_SHARE)) :]] = True
    return ~is_held_out, is_held_out


def _fit_rule(
    data: TaskData, candidate: Candidate, rows: pl.DataFrame
) -> tuple[list[Feature], Rule]:
    features, sql = [*map(Feature.of, _rule_inputs(data, candidate))], str(candidate.rule)
    values = evaluate(sql, rows[[feature.name for feature in features]]).to_numpy()
    known = values[np.isfinite(values)]
    return features, Rule(sql, typical=float(np.median(known)) if len(known) else 0.0)


def _sample(data: TaskData, rows: pl.DataFrame, features: list[Feature]) -> pl.DataFrame:
    names = dict.fromkeys([*(each.name for each in data.inputs), *(each.name for each in features)])
    return rows[list(names)].sample(min(len(rows), _SAMPLE_ROWS), seed=data.task.seed, shuffle=True)


def _rule_inputs(data: TaskData, candidate: Candidate) -> list[Column]:
    if not candidate.rule:
        return []
    setting = "baseline" if candidate.name == BASELINE else "candidates"
    columns = data.columns_in(candidate.rule, setting)
    if not columns:
        raise data.mistake(setting, f"the rule reads no column of {data.features}.")
    for column in columns:
        if not may_read(data, column, by_rule=True):
            role = column.role or "no role"
            raise data.mistake(setting, f"a rule cannot read {column.name} ({role}).")
    return columns


def may_read(data: TaskData, column: Column, *, by_rule: bool) -> bool:
    return column in data.inputs or (by_rule and column.role in {"key", "context"})
