"""Explanations through `score run` and `score explain`."""

import pytest

FEW_INPUTS = {
    "algorithm": "decision_tree",
    "name": "small",
    "only": ["sleep_word_count", "channel", "found_250m_360d"],
}


@pytest.fixture(scope="module")
def small(tmp_path_factory, built_city):
    city = built_city.copy(tmp_path_factory.mktemp("explained") / "city")
    city.set_task("alert_found", candidates=[FEW_INPUTS])
    city.score("train", "--task", "alert_found", "--algorithm", "small")
    city.score("run", "--task", "alert_found")
    return city


@pytest.fixture
def city(small, tmp_path):
    return small.copy(tmp_path / "city")


def first(city, where):
    return city.value(f"select min(entity_id) from {where}")


def test_each_flagged_row_has_a_rule_that_selects_it_from_the_published_features(small):
    anchors = small.published("from scored.anchors")
    flagged = small.published("from scored.latest where flagged")
    assert sorted(anchors["entity_id"]) == sorted(flagged["entity_id"])
    assert "met" in anchors["status"]
    for (sql,), rows in anchors.group_by("rule_sql"):
        covered = small.published(f"select alert_id from features.alerts where {sql}")
        assert set(rows["entity_id"]) <= set(covered["alert_id"])


def test_a_flagged_row_shows_its_rank_reasons_and_rule(small):
    alert = first(small, "scored.anchors where status = 'met'")
    own = f"where entity_id = '{alert}'"
    printed = small.score("explain", "alert_found", alert)
    assert f"Rank {small.value(f'select rank from scored.latest {own}')} of" in printed
    for words in small.frame(f"from scored.explanations {own} and method = 'shap'")["wording"]:
        assert words in printed
    assert small.value(f"select rule_sql from scored.anchors {own}") in printed


def test_a_rule_on_request_is_the_one_that_the_run_would_store(city):
    alert = first(city, "scored.anchors where status = 'met'")
    stored = city.score("explain", "alert_found", alert)
    city.execute("delete from scored.anchors")
    assert city.score("explain", "alert_found", alert) == stored
    last = city.value("select arg_max(entity_id, rank) from scored.latest")
    assert "stays under the cut-off" in city.score("explain", "alert_found", last)


def test_a_rule_that_missed_is_not_shown(city):
    city.execute("update scored.anchors set status = 'not_met', rule = 'a hunch'")
    printed = city.score("explain", "alert_found", first(city, "scored.anchors"))
    assert "No short rule" in printed
    assert "a hunch" not in printed


def test_a_row_flagged_whatever_its_score_gets_no_rule(city):
    alert = first(city, "scored.anchors where status = 'met'")
    city.execute("update scored.scores set status = 'always_flagged'")
    for stored in ("update scored.anchors set flagged = false", "delete from scored.anchors"):
        city.execute(stored)
        printed = city.score("explain", "alert_found", alert)
        assert "Flagged whatever the score" in printed
        assert "rule" not in printed.lower()


def test_a_row_that_has_changed_gets_no_rule_for_its_old_score(city):
    city.execute("delete from scored.anchors; update scored.explanation_fits set output = 7")
    printed = city.score("explain", "alert_found", first(city, "scored.latest"))
    assert "has changed since the last `score run`" in printed


def test_the_packages_are_shown_beside_ours(small):
    printed = small.score("explain", "alert_found", first(small, "scored.anchors"), "--reference")
    [fits] = [line.split()[-2:] for line in printed.splitlines() if line.startswith("Fit")]
    assert float(fits[0]) == pytest.approx(float(fits[1]), abs=0.05)
    assert any(line.startswith("anchor-exp") for line in printed.splitlines())


def test_a_setting_makes_the_packages_the_nightly_explainers(city):
    packages = {"lime": "package", "anchors": "package", "lime_samples": 1000}
    city.set_task("alert_found", explain=packages, flag={"capacity": 2})
    city.score("run", "--task", "alert_found")
    assert city.frame("from scored.anchors")["variant"].to_list() == ["package"] * 2
    fits = city.frame("from scored.explanation_fits where method = 'lime'")
    assert fits["variant"].to_list() == ["package"] * len(city.frame("from scored.latest"))


def test_a_column_made_private_is_no_longer_quoted(city):
    alert = first(city, "scored.anchors where status = 'met' and rule_sql like '%sleep_word%'")
    city.execute(
        "create table roles as select * replace (if(column_name = 'sleep_word_count', 'private', "
        "role) as role, is_published and column_name <> 'sleep_word_count' as is_published) "
        "from features.catalog; "
        "create or replace view features.catalog as from roles"
    )
    city.score("publish")
    for table, column in (("explanations", "value"), ("global_explanations", "wording")):
        rows = city.published(f"from scored.{table} where feature = 'sleep_word_count'")
        assert set(rows[column]) == set(rows["wording"]) == {None}
    assert city.published(f"from scored.anchors where entity_id = '{alert}'")["rule"][0] is None
    assert "withheld" in city.score("explain", "alert_found", alert)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("alert_found", "' or true --"), "has never scored"),
        (("alert_fond", "1"), "Did you mean 'alert_found'"),
        (("chronic", "1"), "has no scores yet"),
    ],
)
def test_mistakes_are_named(small, arguments, message):
    assert message in small.score("explain", *arguments, code=1)


@pytest.mark.parametrize(
    ("setting", "scores", "flagged"),
    [("", [0, 6, 7, 89, 90], [0, 6, 7, 89]), ("retain_days: 30", [0, 6, 7], [0, 6, 7])],
)
def test_old_explanations_go_and_old_scores_only_when_asked(city, setting, scores, flagged):
    ages = "(values (6), (7), (89), (90)) as ages (age)"
    for table in ("runs", "scores", "explanations", "explanation_fits", "anchors"):
        day = ", as_of - age as as_of" if table in {"runs", "scores"} else ""
        city.execute(
            f"insert into scored.{table} select own.* replace (age::varchar as run_id{day}) "
            f"from scored.{table} as own, {ages}"
        )
    text = (city.root / "scoring.yml").read_text()
    city.write("scoring.yml", text.replace("retain_days: null", setting))
    city.score("run", "--task", "alert_found")

    def kept(table, where="true"):
        return city.published(
            f"select distinct (select max(as_of) from scored.runs) - runs.as_of as age "
            f"from scored.{table} as own inner join scored.runs using (run_id) "
            f"where {where} order by age"
        )["age"].to_list()

    assert kept("scores") == scores
    for table in ("explanations", "explanation_fits", "anchors"):
        assert kept(table) == flagged
    unflagged = "entity_id in (select entity_id from scored.latest where not flagged)"
    assert kept("explanations", unflagged) == kept("explanation_fits", unflagged) == [0, 6]
