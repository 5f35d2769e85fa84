"""The `lime` and `anchor-exp` packages themselves, run on a model's source features.

They take only a table of numbers with none missing, so rows are coded as one and decoded again.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import polars as pl
from anchor.anchor_base import AnchorBaseBeam
from anchor.anchor_tabular import AnchorTabularExplainer
from lime.discretize import BaseDiscretizer
from lime.lime_tabular import LimeTabularExplainer

from scoring.arrays import Booleans, Floats, Integers
from scoring.explain.decision import Cutoff
from scoring.explain.lime_values import Surrogates
from scoring.explain.perturbation import Space, Span, Spans
from scoring.explain.variables import Bins, Mixer, Variable
from scoring.settings.tasks import Explain

_TESTS = {"leq": np.less_equal, "geq": np.greater, "eq": np.equal}


class _Coding:
    """Each variable counts up from zero, and missing lies above all its values."""

    def __init__(self, mixer: Mixer, variables: Sequence[Variable]) -> None:
        self.space = space = Space(mixer, variables)
        self.names = [str(place) for place in range(len(variables))]
        self.categories = [at for at, each in enumerate(variables) if not each.is_number]
        # `lime` draws 0 for a lowest bin that holds one value, so that value must be coded as 0.
        self.lowest = np.nan_to_num(space.ordered[:, 0])
        self.lowest[self.categories] = 0
        self.highest = np.nan_to_num(np.fmax.reduce(space.ordered, axis=1)) - self.lowest
        self.missing = 2 * self.highest + 2
        self.sample = self.of(mixer.sample)
        self._ordered = np.sort(self.sample.T, axis=1)
        # Categories, and numbers that the model imputes, take a sampled row's encoded value.
        self._borrowed = [
            at
            for at, each in enumerate(variables)
            if not each.is_number
            or np.isfinite(mixer.matrix[self.sample[:, at] == self.missing[at], each.columns]).any()
        ]
        self.restart()

    def of(self, rows: pl.DataFrame) -> Floats:
        keys = np.column_stack([each.keys(rows) for each in self.space.variables]) - self.lowest
        limits = self.highest + np.isin(range(len(self.names)), self.categories)
        return np.asarray(np.where(np.isnan(keys), self.missing, np.clip(keys, 0, limits)))

    def restart(self) -> None:
        """Seeded afresh for each row, so that its batch cannot change its explanation."""
        self.rng = np.random.default_rng(self.space.mixer.model.seed)

    def output(self, codes: Floats) -> Floats:
        space, pool = self.space, self.space.mixer.matrix
        numbers = np.where(codes > self.highest + 1, np.nan, codes + self.lowest)
        widths = [each.columns.stop - each.columns.start for each in space.variables]
        matrix = np.repeat(numbers.astype(pool.dtype), widths, axis=1)
        for at in self._borrowed:
            start, stop = self._ordered[at].searchsorted([codes[:, at], codes[:, at] + 0.5])
            ranks = start + (self.rng.random(len(codes)) * (stop - start)).astype(int)
            columns = space.variables[at].columns
            drawn = pool[space.order[at].take(ranks, mode="clip"), columns]
            is_kept = space.variables[at].is_number & ~np.isnan(numbers[:, [at]])
            matrix[:, columns] = np.where(is_kept, matrix[:, columns], drawn)
        return space.mixer.output(matrix)


class PackageLime:
    def __init__(self, bins: Bins, *, samples: int, seed: int | None = None) -> None:
        self._bins, self._samples = bins, samples
        self._seed = bins.mixer.model.seed if seed is None else seed
        self._coding = coding = _Coding(bins.mixer, bins.variables)
        self._random = np.random.RandomState()

        class Quartiles(BaseDiscretizer):  # type: ignore[misc]
            """Those of the values that are present, and a further bin for the missing."""

            def bins(self, data: Floats, labels: None) -> list[Floats]:
                return [
                    np.append(bins.edges[at] - coding.lowest[at], coding.highest[at])
                    for at in self.to_discretize
                ]

        self._explainer = LimeTabularExplainer(
            coding.sample,
            mode="regression",
            categorical_features=coding.categories,
            discretizer=Quartiles(
                coding.sample, coding.categories, coding.names, random_state=self._random
            ),
            feature_selection="highest_weights",
            random_state=self._random,
        )

    def explain(self, rows: pl.DataFrame, *, most: int) -> Surrogates:
        codes = self._coding.of(rows)
        weights, intercepts, fits = np.zeros(codes.shape), [], []
        for row, own in zip(codes, weights, strict=True):
            self._random.seed(self._seed)
            self._coding.restart()
            found = self._explainer.explain_instance(
                row, self._coding.output, num_features=most, num_samples=self._samples
            )
            for feature, weight in found.local_exp[1]:
                own[feature] = weight
            intercepts.append(found.intercept[1])
            fits.append(found.score)
        return Surrogates(self._bins.of(rows), weights, np.array(intercepts), np.array(fits))


class PackageAnchors:
    def __init__(self, mixer: Mixer, cutoff: Cutoff, settings: Explain) -> None:
        named = mixer.rule_variables()
        stored = {each.feature.name for each in named}
        unnamed = [each for each in mixer.variables if each.feature.name not in stored]
        variables = sorted([*named, *unnamed], key=lambda each: each.columns.start)
        self._cutoff, self._settings = cutoff, settings
        self._coding = coding = _Coding(mixer, variables)
        self.space = coding.space
        levels = {at: [""] * int(coding.missing[at] + 1) for at in coding.categories}
        self._explainer = AnchorTabularExplainer([0, 1], coding.names, coding.sample, levels)
        # The package takes its conditions from this list. Topics still vary with the samples.
        self._explainer.categorical_features = [
            at for at, each in enumerate(variables) if each.feature.name in stored
        ]

    def rules(self, rows: pl.DataFrame, flagged: Sequence[bool]) -> Iterator[Spans]:
        keys = np.column_stack([each.keys(rows) for each in self.space.variables])
        return map(self._rule, self._coding.of(rows), keys, flagged)

    def _rule(self, row: Floats, keys: Floats, flagged: bool) -> Spans:
        """`explain_instance` without its last step, which rounds the limits into text."""
        np.random.seed(self.space.mixer.model.seed)
        self._coding.restart()
        sampler, conditions = self._explainer.get_sample_fn(row, self._decisions, int(flagged))

        def lean_sampler(*arguments: Any, **options: Any) -> tuple[Floats, Booleans, Integers]:
            # It makes room for a million of each: over 10 GB for the alerts, unless they are small.
            examples, meets, labels = sampler(*arguments, **options)
            return examples[:, :0], meets.astype(bool), labels

        found = AnchorBaseBeam.anchor_beam(
            lean_sampler,
            delta=0.1,
            epsilon=0.15,
            batch_size=100,
            desired_confidence=self._settings.precision,
            max_anchor_size=self._settings.max_conditions,
        )
        meets: dict[int, Booleans] = {}
        for variable, test, limit in (conditions[index] for index in found["feature"]):
            bins = self._explainer.d_train[self.space.order[variable], variable]
            meets[variable] = meets.get(variable, True) & _TESTS[test](bins, limit)
        spans = []
        for variable, is_inside in meets.items():
            # A value that is uncommon in training cannot be quoted, so its condition is left out.
            if own := self.space.around(variable, keys[variable]):
                places = [own.start, own.stop - 1, *np.flatnonzero(is_inside).tolist()]
                spans.append(Span(variable, min(places), max(places) + 1))
        return tuple(spans)

    def _decisions(self, codes: Floats) -> Integers:
        output, cutoff = self._coding.output(codes), self._cutoff
        wins_tie = self._coding.rng.random(len(codes)) < cutoff.tie_share
        is_flagged = (output > cutoff.output) | (output == cutoff.output) & wins_tie
        return np.asarray(is_flagged, dtype=int)
