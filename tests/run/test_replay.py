from datetime import timedelta

LATEST = "from scored.latest order by all"


def test_a_replay_uses_only_the_past_and_leaves_the_current_list(scored):
    before = scored.frame(LATEST)
    day = before["as_of"].max() - timedelta(45)
    scored.score("run", "--as-of", day, "--task", "alert_found")
    assert scored.published(LATEST).equals(before)

    replayed = scored.frame(f"from scored.scores where as_of = '{day}'")
    then_open = scored.frame(
        f"""
        select alert_id from raw.alerts where opened_at::date <= '{day}'
            and (opened_at::date > date '{day}' - 7 or coalesce(closed_at::date > '{day}', true))
        """
    )
    assert set(replayed["entity_id"]) == set(then_open["alert_id"])
    [model] = scored.frame(
        f"from scored.models where model_id = '{replayed['model_id'][0]}'"
    ).to_dicts()
    known = scored.value(f"select count(*) from labels.alert_found where known_on <= '{day}'")
    assert (model["trained_for"], model["training_rows"], model["is_current"]) == (
        day,
        known,
        False,
    )
    assert scored.frame(f"from scored.forecasts where as_of = '{day}'").is_empty()


def test_a_replay_never_replaces_a_real_night(scored):
    day = scored.value("select max(as_of) from scored.scores")
    assert "must be before" in scored.score("run", "--as-of", day, code=3)
    scored.execute("update raw.loads set through_on = through_on + 1")
    assert "the list that staff saw" in scored.score("run", "--as-of", day)
