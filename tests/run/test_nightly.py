import polars as pl
import pytest

SCORES = "select * exclude (run_id) from scored.scores order by task, entity_id"
REASONS = "select * exclude (run_id) from scored.explanations order by all"


def test_the_last_week_and_the_open_alerts_are_ranked_by_score(scored_city):
    latest = scored_city.published("from scored.latest where task = 'alert_found' order by rank")
    cohort = scored_city.frame(
        "select alert_id from raw.alerts where (closed_at is null and outcome is null) "
        "or opened_at::date > (select max(opened_at)::date - 7 from raw.alerts)"
    )
    assert set(latest["entity_id"]) == set(cohort["alert_id"])
    assert latest["rank"].to_list() == list(range(1, len(cohort) + 1))
    assert latest["score"].is_sorted(descending=True)
    flagged = latest.filter("flagged")
    assert flagged["rank"].to_list() == list(range(1, -(-len(cohort) // 5) + 1))
    assert (
        scored_city.value("select cutoff from scored.runs where task = 'alert_found'")
        == flagged["score"].min()
    )


def test_running_twice_changes_nothing_and_trains_nothing(scored):
    scores, reasons, drift = (
        scored.frame(SCORES),
        scored.frame(REASONS),
        scored.frame("from scored.drift"),
    )
    assert "trained" not in scored.score("run")
    assert scored.frame(SCORES).equals(scores)
    assert scored.frame(REASONS).equals(reasons)
    assert len(scored.frame("from scored.drift")) == len(drift)
    assert len(scored.frame("from scored.forecasts")) == 2 * len(
        scored.frame("from marts.alert_queue")
    )


def test_explanations_that_are_reused_equal_those_worked_out_afresh(scored, tmp_path, monkeypatch):
    from scoring.explain.lime_values import Lime

    lowest = "select entity_id from scored.latest where task = 'alert_found' order by rank desc"
    scored.execute(
        "update features.alerts set channel = 'other', found_250m_360d = 99 "
        f"where alert_id in ({lowest} limit 3)"
    )
    afresh = scored.copy(tmp_path / "afresh")
    afresh.execute("delete from meta.explained")
    afresh.score("run", "--task", "alert_found")
    sizes, explain = [], Lime.explain
    monkeypatch.setattr(
        Lime,
        "explain",
        lambda it, rows, most: sizes.append(len(rows)) or explain(it, rows, most=most),
    )
    scored.score("run", "--task", "alert_found")
    assert sizes == [3]
    for table in ("explanations", "explanation_fits", "anchors", "global_explanations"):
        sql = f"select columns(lambda name: name <> 'run_id') from scored.{table} order by all"
        assert len(scored.frame(sql))
        assert scored.frame(sql).equals(afresh.frame(sql))


def test_another_process_and_build_give_the_same_models_and_scores(built, scored_city):
    printed = built.command("score", "run", "--build")
    assert built.frame(SCORES).equals(scored_city.frame(SCORES))
    assert "\x1b" not in printed
    assert len([line for line in printed.splitlines() if line.startswith("alert_")]) == 4


def test_only_eligible_rows_are_ranked_but_all_are_scored_and_explained(built):
    built.set_task("alert_found", eligible="channel = 'web'", flag={"capacity": 3}, candidates=[])
    built.score("run", "--task", "alert_found")
    rows = built.frame("from scored.latest inner join features.alerts on entity_id = alert_id")
    assert rows["rank"].is_not_null().equals(rows["channel"] == "web")
    assert rows["flagged"].sum() == 3
    assert set(built.frame(REASONS)["entity_id"]) == set(rows["entity_id"])
    ties = rows.drop_nulls("rank").sort(-pl.col("score"), "opened_on", "entity_id")
    assert ties["score"].is_duplicated().any()
    assert ties["rank"].is_sorted()


def test_a_task_with_too_few_labels_is_skipped_and_the_other_runs(built):
    built.execute("delete from labels.alert_found where label = 1")
    assert "alert_found: skipped, because too few labels" in built.score("run")
    assert dict(
        built.published("select task, status from scored.runs where task ^@ 'alert'").rows()
    ) == {
        "alert_found": "skipped",
        "alert_referral": "succeeded",
    }
    queue = built.published("from marts.alert_queue where urgent_words is null order by rank")
    assert queue["referral_score"].is_sorted(descending=True)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"cohort": "is_recnt"}, "tasks.alert_found.cohort"),
        ({"features": "alert"}, "Did you mean 'alerts'"),
        ({"keys": {"entity": "alertid"}}, "Did you mean 'alert_id'"),
        ({"baseline": "length(concerns_text)"}, "cannot read concerns_text (private)"),
        ({"baseline": "(gender = 'male')::integer"}, "cannot read gender (audit)"),
        ({"use_audit": ["latitude"]}, "not an audit column"),
        ({"select_by": "aucc"}, "Did you mean 'auc'"),
    ],
)
def test_a_mistake_in_one_task_fails_it_alone(scored, settings, message):
    scored.set_task("alert_found", **settings)
    printed = scored.score("run", code=3)
    assert message in printed
    assert "alert_referral: scored" in printed


def test_audit_columns_reach_a_model_only_when_the_task_opts_in(scored):
    def features():
        scored.score("train", "--task", "alert_found", "--algorithm", "logistic")
        scored.score("run", "--task", "alert_found")
        return set(scored.frame("from scored.global_explanations")["feature"])

    assert not features() & {"gender", "age_group", "latitude", "is_open"}
    scored.set_task("alert_found", use_audit=["age_group"])
    assert features() & {"gender", "age_group"} == {"age_group"}


def test_output_that_fails_its_own_check_is_not_kept(scored, monkeypatch):
    before = scored.frame("from scored.scores order by all")
    monkeypatch.setattr(
        "scoring.train.ranking._places", lambda order, eligible: eligible.astype(int)
    )
    assert "ranks without repeats" in scored.score("run", code=3)
    assert scored.frame("from scored.scores order by all").equals(before)


def test_the_queue_holds_open_alerts_with_urgent_ones_first(scored):
    last = scored.value("select arg_max(alert_id, rank) from marts.alert_queue")
    scored.execute(
        f"update features.alerts set urgent_words = 'unconscious' where alert_id = '{last}'"
    )
    queue = scored.frame("from marts.alert_queue order by rank")
    assert set(queue["alert_id"]) == set(
        scored.frame("from features.alerts where is_open")["alert_id"]
    )
    is_urgent = queue["urgent_words"].is_not_null()
    assert is_urgent.is_sorted(descending=True)
    assert last in queue.filter(is_urgent & queue["flagged"])["alert_id"]
    assert queue.filter(~is_urgent)["found_score"].is_sorted(descending=True)
    assert queue["hours_waiting"].min() >= 0
    rates = dict(scored.frame("select task, base_rate from scored.runs").rows())
    overlooked = (queue["found_score"] > rates["alert_found"]) & (
        queue["referral_score"] <= rates["alert_referral"]
    )
    assert (queue["quadrant"] == "likely to be found, unlikely to be referred").equals(overlooked)


def test_automatic_referral_follows_the_set_precision(scored):
    def suggested(precision):
        scored.set_task("alert_found", confident_precision=precision)
        scored.score("run", "--task", "alert_found")
        return scored.frame("from marts.alert_queue where suggest_auto_refer")

    assert suggested(1).is_empty()
    assert len(suggested(0.05)) == len(
        scored.frame("from marts.alert_queue where possible_duplicate_of is null")
    )
