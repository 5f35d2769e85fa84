"""Every algorithm, through the real commands: trained, stored, loaded again and explained."""

import pytest

from scoring.train.algorithms import ALGORITHMS

SETTINGS = {
    "random_forest": {"settings": {"n_estimators": 10}},
    "extra_trees": {"settings": {"n_estimators": 10}},
    "adaboost": {"settings": {"n_estimators": 10}},
    "xgboost": {"settings": {"n_estimators": 20}},
    "catboost": {"settings": {"iterations": 5}},
    "rnn_mlp": {
        "settings": {"max_epochs": 2, "dense_layers": 1},
        "without": ["spatial_aggregates"],
    },
    "vote": {
        "members": [
            {"algorithm": "xgboost", "settings": {"n_estimators": 9}},
            "decision_tree",
            "linear",
        ]
    },
    "rule": {"rule": "sleep_word_count * (channel = 'phone')::integer + found_250m_360d"},
}


@pytest.mark.parametrize("algorithm", sorted({*ALGORITHMS, "rule"} - {"dummy"}))
def test_reasons_add_up_and_name_source_features(built, algorithm):
    if algorithm == "catboost":
        pytest.importorskip("catboost")
    entry = {"algorithm": algorithm, "name": "tried", **SETTINGS.get(algorithm, {})}
    built.set_task("alert_found", candidates=[entry], reasons=1000)
    built.score("train", "--task", "alert_found", "--algorithm", "tried")
    assert "with tried" in built.score("run", "--task", "alert_found")

    sums = built.frame(
        """
        select base_value + sum(weight) - output as gap, output, score
        from scored.explanations
        inner join scored.explanation_fits using (entity_id, method)
        inner join scored.latest using (entity_id)
        where method = 'shap'
        group by entity_id, base_value, output, score
        order by output
        """
    )
    assert len(sums) == built.value(
        "select count(*) from features.alerts where is_recent or is_open"
    )
    assert sums["gap"].abs().max() < 1e-5
    assert sums["score"].is_sorted()
    assert sums["score"].n_unique() == sums["output"].n_unique() > 3
    inputs = (
        "select column_name from features.catalog where table_name = 'alerts' and role = 'input'"
    )
    assert built.frame(f"from scored.explanations where feature not in ({inputs})").is_empty()


def test_the_dummy_makes_no_list(built):
    assert "only guesses" in built.score("train", "--algorithm", "dummy", code=3)


def test_a_bad_setting_is_named(built):
    built.set_task("alert_found", candidates=[{"algorithm": "logistic", "settings": {"C": -1}}])
    assert "'C' parameter" in built.score("train", "--task", "alert_found", code=3)


def test_topics_are_fitted_stored_and_explained(built):
    built.set_task("alert_found", topics={"location_words": 10, "activity_words": 10}, reasons=1000)
    built.score("train", "--task", "alert_found", "--algorithm", "logistic")
    built.score("run", "--task", "alert_found")
    topics = built.frame(
        "from scored.global_explanations where method = 'shap' and feature like '%words_topic%'"
    )
    assert len(topics) == 20
    assert topics["description"].str.contains(r"topic '.+, .+, .+'").all()
    assert (topics["weight"] > 0).all()
