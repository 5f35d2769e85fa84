"""Fit candidates to one set of training rows."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import compress

import numpy as np
import polars as pl

from scoring.arrays import Booleans, Floats
from scoring.errors import NotReadyError
from scoring.store.catalog import Column
from scoring.store.expressions import evaluate
from scoring.store.task_data import ELIGIBLE, LABEL, TaskData
from scoring.train.algorithms import ALGORITHMS, Network
from scoring.train.calibration import Calibration
from scoring.train.candidates import Candidate, Selector
from scoring.train.encoding import Encoder
from scoring.train.features import Feature
from scoring.train.inputs import rule_inputs
from scoring.train.label_leaks import find_label_leaks
from scoring.train.labels import split_for_calibration
from scoring.train.learning import learn
from scoring.train.model import Model, Pick, Rule, with_topics
from scoring.train.short_form import pick_inputs
from scoring.train.topics import Topics

_SAMPLE_ROWS = 2000


def uncalibrated_rule(data: TaskData, candidate: Candidate, rows: pl.DataFrame) -> Model:
    """A rule needs no labels to rank rows, but without them it can give no probabilities."""
    features, rule = _fit_rule(data, candidate, rows)
    sample = _sample(data, rows, [*data.inputs, *features])
    return Model(candidate, data.task.seed, features, [], rule, None, pl.DataFrame(), sample)


def calibrated(model: Model, output: Floats, rows: pl.DataFrame) -> Model:
    """The model, calibrated on labelled rows and the output of fits that did not see them."""
    labels = rows[LABEL].to_numpy()
    calibration = Calibration.fit(output, labels, model.predictor.units)
    held_out = {"score": calibration(output), "label": labels, "eligible": rows[ELIGIBLE]}
    return replace(model, calibration=calibration, held_out=pl.DataFrame(held_out))


class Fitter:
    """Fits encoders, topics and selections once, and shares them among the candidates."""

    def __init__(self, data: TaskData, rows: pl.DataFrame) -> None:
        self.data = data
        self.rows = rows
        self.labels = rows[LABEL].to_numpy()
        self.earlier, self.later = split_for_calibration(rows, seed=data.task.seed)
        self._everyone = np.ones(len(rows), dtype=bool)
        self._picks: dict[object, list[Pick]] = {}

    def fit(self, candidate: Candidate) -> Model:
        """Calibrate on later rows that a first fit has not seen, then fit on all rows."""
        model = first = self.fit_uncalibrated(candidate)
        if not candidate.rule and not _stops_early(candidate):
            first = self._fit_selected(candidate, self.earlier)
        later = (self.rows if candidate.rule else self._prepared).filter(self.later)
        return calibrated(model, first.output(later), later)

    def fit_uncalibrated(self, candidate: Candidate) -> Model:
        if candidate.rule:
            return uncalibrated_rule(self.data, candidate, self.rows)
        # Two fits of a network differ too much for one to calibrate the other.
        part = self.earlier if _stops_early(candidate) else self._everyone
        return self._fit_selected(candidate, part)

    def allowed(self, candidate: Candidate) -> list[str]:
        """The inputs that a candidate may use, or select from."""
        usable = (each.name for each in self._features if candidate.uses(each))
        return [name for name in usable if name not in self._leaks]

    def fit_on(self, candidate: Candidate, names: Collection[str]) -> Model:
        """An uncalibrated fit on just these inputs, without a selection step."""
        return self._fit(
            candidate, names, self.earlier if _stops_early(candidate) else self._everyone
        )

    def _fit_selected(self, candidate: Candidate, part: Booleans) -> Model:
        names = self.allowed(candidate)
        picks = self._select(candidate.select, names, part) if candidate.select else []
        model = self._fit(candidate, [each.feature for each in picks] or names, part)
        return replace(model, picks=picks, leaks=self._leaks)

    def _select(self, selector: Selector, names: list[str], part: Booleans) -> list[Pick]:
        # With many rows a fifth more changes little, so one selection serves both fits.
        part = self.earlier if self.earlier.sum() >= _SAMPLE_ROWS else part
        key = (selector.model_dump_json(exclude={"at_most"}), *names, part is self.earlier)
        if key not in self._picks:
            self._picks[key] = pick_inputs(
                selector,
                names,
                lambda chosen: self._fit(selector.by, chosen, part),
                float(self.labels[part].mean()),
            )
        return self._picks[key][: selector.at_most]

    def _fit(self, candidate: Candidate, names: Collection[str], part: Booleans) -> Model:
        names, seed = set(names), self.data.task.seed
        is_kept = [slot.feature in names for slot in self._encoder.slots]
        slots = list(compress(self._encoder.slots, is_kept))
        if not slots:
            raise NotReadyError(f"no input of {candidate.name} varies in the training rows")
        matrix = self._matrix if all(is_kept) else self._matrix[:, is_kept]
        held_out = self.later if _stops_early(candidate) else ~part
        try:
            learned = learn(candidate, slots, matrix, self.labels, held_out=held_out, seed=seed)
        except (ValueError, TypeError, RuntimeError) as error:
            problem = f"{candidate.name} cannot be fitted. {str(error).splitlines()[0]}"
            raise self.data.mistake("candidates", problem) from None

        used = {slot.feature for slot in slots}
        features = [feature for feature in self._features if feature.name in used]
        topics = [each for each in self._topics if used & {topic.name for topic in each.features}]
        # Drift checks watch every input of the sample, and a short form's respondents lack most.
        watched = [] if candidate.select else self.data.inputs
        sample = _sample(self.data, self._prepared, [*watched, *features])
        return Model(candidate, seed, features, topics, learned, None, pl.DataFrame(), sample)

    @cached_property
    def _leaks(self) -> dict[str, str]:
        """Where rows have a time, strong predictors are normal and `score check` finds leaks."""
        task = self.data.task
        suspects = [
            Feature.of(column)
            for column in self.data.inputs
            if not task.keys.time and not any(fnmatchcase(column.name, p) for p in task.not_leaks)
        ]
        return find_label_leaks(self.rows, self.labels, suspects)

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


def _stops_early(candidate: Candidate) -> bool:
    return ALGORITHMS[candidate.algorithm] is Network


def _fit_rule(
    data: TaskData, candidate: Candidate, rows: pl.DataFrame
) -> tuple[list[Feature], Rule]:
    features, sql = [*map(Feature.of, rule_inputs(data, candidate))], str(candidate.rule)
    values = evaluate(sql, rows[[feature.name for feature in features]]).to_numpy()
    known = values[np.isfinite(values)]
    return features, Rule(sql, typical=float(np.median(known)) if len(known) else 0.0)


def _sample(data: TaskData, rows: pl.DataFrame, kept: Sequence[Column | Feature]) -> pl.DataFrame:
    names = dict.fromkeys(each.name for each in kept)
    return rows[list(names)].sample(min(len(rows), _SAMPLE_ROWS), seed=data.task.seed, shuffle=True)
