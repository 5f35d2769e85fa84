"""LDA topics over a column that lists each row's words."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from scoring.train.encoding import common_values
from scoring.train.features import Feature
from scoring.train.lda import fit_weights, infer_shares

TOPIC_GROUP = "lda_topics"
_MAX_FIT_ROWS = 2000
_MIN_FIT_ROWS = 50
_NAME_WORDS = 3


@dataclass(frozen=True)
class Topics:
    column: str
    words: list[str]
    # One row per topic: LDA's pseudo-count of each word.
    weights: list[list[float]]

    @classmethod
    def fit(cls, texts: pl.Series, *, count: int, seed: int) -> Self | None:
        """None where there are too few texts or words to find this many topics."""
        texts = texts.filter(texts.list.len() > 0)
        words = common_values(texts, most=1000)
        if len(texts) < _MIN_FIT_ROWS or len(words) < count:
            return None
        sample = texts.sample(min(len(texts), _MAX_FIT_ROWS), seed=seed)
        weights = fit_weights(_word_counts(sample, words), count, seed=seed)
        return cls(texts.name, words, weights.tolist())

    @property
    def features(self) -> list[Feature]:
        return [
            Feature(
                name=f"{self.column}_topic_{number}",
                kind="number",
                group=TOPIC_GROUP,
                description=f"Share of the text on the topic '{self._top_words(weights)}'",
            )
            for number, weights in enumerate(self.weights, start=1)
        ]

    def shares(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Each row's share of each topic, null where it has none of the words."""
        counts = _word_counts(rows[self.column], self.words)
        shares = infer_shares(counts, np.array(self.weights))
        shares[counts.sum(axis=1) == 0] = np.nan
        names = [feature.name for feature in self.features]
        return pl.DataFrame(shares.round(6), schema=names, orient="row").fill_nan(None)

    def _top_words(self, weights: list[float]) -> str:
        return ", ".join(self.words[index] for index in np.argsort(weights)[::-1][:_NAME_WORDS])


def _word_counts(texts: pl.Series, words: list[str]) -> csr_array:
    pairs = (
        pl.DataFrame({"word": texts})
        .with_row_index("text")
        .explode("word")
        .join(pl.DataFrame({"word": words}).with_row_index("index"), on="word")
    )
    cells = (pairs["text"].to_numpy(), pairs["index"].to_numpy())
    return csr_array((np.ones(len(pairs)), cells), shape=(len(texts), len(words)))
