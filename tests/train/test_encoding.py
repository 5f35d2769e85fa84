import numpy as np
import polars as pl
from scipy.sparse import csr_array
from sklearn.decomposition import LatentDirichletAllocation

from scoring.train.encoding import Encoder, Slot
from scoring.train.features import Feature
from scoring.train.lda import fit_weights, infer_shares
from scoring.train.topics import Topics


def test_only_common_values_and_varying_numbers_get_slots():
    rows = pl.DataFrame(
        {
            "count": range(12),
            "constant": [1] * 12,
            "sometimes": [1.0] * 6 + [None] * 6,
            'area "x"': ["north"] * 6 + ["o'south"] * 5 + ["rare"],
            "needs": [["food", "food"]] * 3 + [["bed"]] * 5 + [None] * 4,
        }
    )
    kinds = ["number", "number", "number", "category", "list"]
    encoder = Encoder.fit(
        rows, [Feature(*each, "", "") for each in zip(rows.columns, kinds, strict=True)]
    )
    assert encoder.slots == [
        Slot("count"),
        Slot("sometimes"),
        Slot('area "x"', "north"),
        Slot('area "x"', "o'south"),
        Slot("needs", "bed"),
    ]
    new = pl.DataFrame(
        {
            "count": [3, 4],
            "sometimes": [np.inf, 2],
            'area "x"': ["new", "north"],
            "needs": [["bed"], None],
        }
    )
    np.testing.assert_array_equal(encoder.encode(new), [[3, np.nan, 0, 0, 1], [4, 2, 1, 0, 0]])


def test_topics_agree_with_scikit_learn():
    counts = csr_array(np.random.default_rng(0).poisson(0.15, (200, 30)).astype(float))
    lda = LatentDirichletAllocation(
        4, max_iter=8, max_doc_update_iter=15, mean_change_tol=0.01, random_state=3
    )
    np.testing.assert_allclose(
        fit_weights(counts, 4, seed=3), lda.fit(counts).components_, atol=1e-4
    )


def test_topic_shares_agree_with_scikit_learn():
    counts = np.random.default_rng(0).poisson(0.15, (200, 30)).astype(float)
    lda = LatentDirichletAllocation(4, random_state=0).fit(counts)
    lda.set_params(max_doc_update_iter=50, mean_change_tol=0)
    np.testing.assert_allclose(
        infer_shares(csr_array(counts), lda.components_), lda.transform(counts), atol=1e-4
    )


def test_topics_are_named_by_their_top_words_and_missing_without_words():
    texts = pl.Series(
        "words", [["bench", "park", "tree"], ["bus", "shop", "station"]] * 50 + [[], None]
    )
    topics = Topics.fit(texts, count=2, seed=0)
    names = [set(each.description.split("'")[1].split(", ")) for each in topics.features]
    park = names.index({"bench", "park", "tree"})
    assert names[1 - park] == {"bus", "shop", "station"}
    shares = topics.shares(texts.to_frame()).to_series(park)
    assert shares[0] > 0.8 > 0.2 > shares[1]
    assert shares[-2:].to_list() == [None, None]


def test_a_source_without_text_has_no_topics():
    assert (
        Topics.fit(pl.Series("words", [[]] * 100, dtype=pl.List(pl.String)), count=2, seed=0)
        is None
    )
