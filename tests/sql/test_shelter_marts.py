import re

import polars as pl
import pytest


def test_the_list_ranks_active_people_who_are_not_yet_chronic(scored_shelter):
    listed = scored_shelter.published("from marts.chronic_at_risk")
    today = scored_shelter.frame("from features.client_timestep where is_latest")
    active = today.filter(status="active")
    assert set(today["status"]) >= {"active", "inactive", "housed"}
    assert set(listed["client_id"]) == set(active.filter(~pl.col("is_chronic"))["client_id"])
    assert listed["rank"].to_list() == list(range(1, len(listed) + 1))
    assert listed["measure"][0].startswith("Chronic shelter use: 180")
    assert not {"shelter", "household_id"} & set(listed.columns)
    chronic = scored_shelter.published("from marts.chronic_now")
    assert set(chronic["client_id"]) == set(active.filter("is_chronic")["client_id"]) != set()


def test_changes_are_from_the_previous_list(scored_shelter):
    before = scored_shelter.frame(
        "select entity_id, score, flagged from scored.scores where as_of = '2024-11-30'"
    ).rows_by_key("entity_id", unique=True)
    listed = scored_shelter.published("from marts.chronic_at_risk")
    history = scored_shelter.published("from marts.chronic_score_history")
    changes = dict(
        history.filter(as_of=listed["as_of"][0]).select("client_id", "score_change").rows()
    )
    for row in listed.rows(named=True):
        score, was_flagged = before.get(row["client_id"], (None, False))
        assert row["score_change"] == (None if score is None else row["score"] - score)
        assert row["score_change"] == changes[row["client_id"]]
        assert row["is_newly_flagged"] == (row["flagged"] and not was_flagged)
    assert listed["is_newly_flagged"].any()


def test_the_caseload_adds_up_the_scores(scored_shelter):
    [caseload] = scored_shelter.published("from marts.chronic_caseload").rows(named=True)
    total = scored_shelter.value(
        "select sum(score) from scored.latest inner join features.client_timestep "
        "on entity_id = client_id where is_latest and client_timestep.status <> 'stale'"
    )
    assert caseload["expected"] == pytest.approx(total, abs=0.05)
    assert caseload["low"] < caseload["expected"] < caseload["high"]


def test_a_run_without_scores_still_gives_a_list(scored_shelter):
    with scored_shelter.warehouse() as warehouse, warehouse.transaction(keep=False):
        warehouse.execute("update scored.latest set score = null")
        listed = warehouse.frame("from marts.chronic_at_risk")
        caseload = warehouse.frame(
            "select expected, low, high, expected_new from marts.chronic_caseload"
        )
    assert listed["flagged"].sum() == 8
    assert caseload.rows() == [(None, None, None, None)]


def test_every_column_has_a_role_and_only_steps_are_service_steps(scored_shelter):
    columns = scored_shelter.frame(
        "from features.catalog where regexp_matches(table_name, 'client|chronic|shelter')"
    )
    assert not columns.filter(pl.any_horizontal(pl.col("role", "description").is_null())).rows()
    features = columns.filter(table_name="client_timestep")
    steps = [name for name in features["column_name"] if re.search(r"_\d$", name)]
    assert features.filter(feature_group="service_steps")["column_name"].to_list() == steps
    assert len(steps) == 60


def test_the_leak_check_passes_and_catches_a_later_exit(shelter):
    shelter.write(
        "models_sql/features/leaky.sql",
        """
        select client_id, as_of, max(ended_at::date - as_of) as days_until_exit
        from {{ ref('client_timestep') }} inner join {{ ref('client_services') }} using (client_id)
        where service = 'stay' and started_at::date <= as_of
        group by all
        """,
    )
    shelter.build()
    printed = shelter.score("check", "--task", "chronic", "--days", "1", code=1)
    assert re.findall(r"(?m)^((?:features|labels)\.\w+) +(\S+)", printed) == [
        ("features.leaky", "days_until_exit")
    ]
