import pytest

from scoring.errors import PorchlightError
from scoring.run.tasks import open_built
from scoring.settings.workspace import Workspace
from scoring.train.candidates import task_candidates


def expand(space, *entries):
    space.set_task("alert_found", candidates=list(entries))
    with open_built(Workspace.at(space.root)) as built:
        return task_candidates(built.task("alert_found"))[1:]


def test_a_grid_tries_every_combination_on_top_of_its_preset(built):
    grid = {"n_estimators": [10, 20], "max_features": ["sqrt", None]}
    found = expand(built, {"algorithm": "found_forest", "name": "forest", "grid": grid})
    assert found[0].name == "forest(max_features=sqrt, n_estimators=10)"
    assert len({each.name for each in found}) == 4
    assert {(each.algorithm, each.settings["max_depth"]) for each in found} == {
        ("random_forest", 5)
    }


def test_random_search_is_seeded_and_stays_in_range(built):
    grid = {
        "learning_rate": {"low": 0.01, "high": 0.3, "log": True},
        "max_depth": {"low": 2, "high": 6},
    }
    first, second = (
        expand(built, {"algorithm": "xgboost", "grid": grid, "sample": 6}) for _ in range(2)
    )
    assert first == second
    assert len(first) == 6
    assert all(0.01 <= each.settings["learning_rate"] <= 0.3 for each in first)
    assert {each.settings["max_depth"] for each in first} <= {2, 3, 4, 5, 6}


def test_each_feature_group_is_left_out_once(built):
    whole, *others = expand(built, {"algorithm": "logistic", "leave_out_each_group": True})
    groups = built.frame(
        "select distinct feature_group from features.catalog "
        "where table_name = 'alerts' and role = 'input' order by all"
    ).to_series()
    assert whole.without == []
    assert [each.without for each in others] == [[group] for group in groups]


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        (["xgbost"], "Did you mean 'xgboost'"),
        ([{"algorithm": "xgboost", "settings": {"max_dept": 2}}], "Did you mean 'max_depth'"),
        ([{"algorithm": "logistic", "without": ["wether"]}], "Did you mean 'weather'"),
        (["logistic", "logistic"], "'logistic' is taken"),
        ([{"algorithm": "logistic", "name": "baseline"}], "'baseline' is taken"),
        ([{"algorithm": "logistic", "only": ["chanel"]}], "Did you mean 'channel'"),
        (["vote"], "needs `members`"),
        ([{"algorithm": "xgboost", "grid": {"max_depth": list(range(501))}}], "at most 500"),
    ],
)
def test_mistakes_name_the_setting_and_the_cure(built, entries, message):
    with pytest.raises(PorchlightError, match=f"tasks.alert_found.candidates: .*{message}"):
        expand(built, *entries)


def test_a_model_sees_only_the_inputs_that_its_candidate_allows(built):
    only = ["found_250m_*d", "temperature_*"]
    built.set_task(
        "alert_found", candidates=[{"algorithm": "logistic", "only": only, "without": ["weather"]}]
    )
    built.score("train", "--task", "alert_found", "--algorithm", "logistic")
    built.score("run", "--task", "alert_found")
    used = built.frame("from scored.global_explanations")["feature"].drop_nulls()
    assert set(used) == {f"found_250m_{days}d" for days in (28, 360)}
