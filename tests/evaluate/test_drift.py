import pytest

LIST = "select entity_id, score, run_id from scored.latest order by all"


def drift(space, where):
    return space.frame(f"from scored.drift where task = 'alert_found' and {where}")


def blank(space, where):
    names = space.frame(
        f"select column_name from features.catalog where table_name = 'alerts' and {where}"
    ).to_series()
    cells = ", ".join(f"{name} = null" for name in names)
    space.execute(f"update features.alerts set {cells} where is_recent or is_open")


def test_the_season_shows_as_change_but_breaks_nothing(scored_city):
    assert (
        drift(scored_city, "feature = 'day_of_year_cos' and metric = 'psi'")["status"].item()
        == "changed"
    )
    assert drift(scored_city, "feature = 'channel' and metric = 'psi'")["status"].item() == "ok"
    assert drift(scored_city, "kind = 'score' and metric = 'psi'")["value"].item() >= 0
    assert drift(scored_city, "status = 'broken'").is_empty()


def test_a_few_missing_inputs_are_reported_and_the_run_goes_on(scored):
    blank(scored, "feature_group = 'weather'")
    scored.score("run")
    missing = drift(scored, "feature = 'temperature_max_c' and kind = 'missingness'")
    assert missing["value", "status"].row(0) == (1, "changed")


def test_a_feed_without_places_fails_before_training_or_publishing(scored):
    before = scored.published(LIST)
    blank(scored, "role = 'input' and regexp_matches(column_name, '_\\d+m')")
    scored.set_task("alert_found", seed=5)
    printed = scored.score("run", code=3)
    assert "A feed looks broken" in printed
    assert "trained" not in printed
    assert "Published" not in printed
    assert scored.frame(LIST).equals(before)
    assert drift(scored, "status = 'broken'")["metric"].item() == "blank_input_share"
    scored.score("run", "--force", "--task", "alert_referral")


def test_losing_the_one_input_that_ranks_is_breakage(scored):
    scored.score("train", "--task", "alert_found", "--algorithm", "baseline")
    blank(scored, "column_name = 'provider_smoothed_found_rate_360d'")
    assert "provider_smoothed_found_rate_360d" in scored.score(
        "run", "--task", "alert_found", code=3
    )


def test_a_list_that_vanished_fails_until_it_is_accepted(scored):
    scored.execute("update features.alerts set is_recent = false, is_open = false")
    assert "there are 0 rows to score" in scored.score("run", code=3)
    scored.score("run", "--force")
    scored.score("run")
    assert scored.published("from scored.latest").is_empty()


def test_a_week_without_rows_fails_though_old_ones_are_still_open(scored):
    scored.execute("update raw.loads set through_on = through_on + 7")
    assert "there are 0 rows in the last week" in scored.score("run", code=3)


@pytest.mark.parametrize(("source", "is_stale"), [("alerts", True), ("nothing", False)])
def test_a_stopped_feed_makes_the_list_stale(scored, source, is_stale):
    scored.execute(
        f"update raw.loads set loaded_at = loaded_at - interval 3 day where source = '{source}'"
    )
    assert ("stale" in scored.score("run", code=4 if is_stale else 0)) == is_stale
    assert set(scored.published("from marts.alert_queue")["is_stale"]) == {is_stale}


def test_live_performance_counts_only_scores_made_before_the_outcome(scored):
    made_while_open = scored.frame(
        "select entity_id, score from scored.latest inner join features.alerts "
        "on entity_id = alert_id where is_open and task = 'alert_found'"
    )
    # Every alert closes the same day and is scored again, and two weeks later its label is known.
    scored.execute("update features.alerts set is_recent = is_recent or is_open, is_open = false")
    scored.score("train", "--task", "alert_found", "--algorithm", "decision_tree")
    scored.score("run", "--task", "alert_found")
    scored.execute(
        """
        delete from labels.alert_found where alert_id in (select entity_id from scored.latest);
        insert into labels.alert_found by name
        select entity_id as alert_id, hash(entity_id) % 2 as label, as_of + 7 as known_on
        from scored.latest where task = 'alert_found';
        update raw.loads set through_on = through_on + 14
        """
    )
    scored.score("run", "--task", "alert_found", "--force")

    tonight = drift(scored, "as_of = (select max(as_of) from scored.runs)")
    live = dict(tonight.filter(kind="live")["metric", "value"].rows())
    outcomes = made_while_open.join(
        scored.frame("from labels.alert_found"), left_on="entity_id", right_on="alert_id"
    )
    assert live["labelled_rows"] == len(outcomes) >= 10
    assert live["brier"] == pytest.approx(((outcomes["score"] - outcomes["label"]) ** 2).mean())
    assert tonight.filter(metric="flagged_jaccard")["value"].item() == 1
