import pytest

TASK = ("--task", "alert_found")


def current(space):
    return space.value(
        "select model_id from scored.models where is_current and task = 'alert_found'"
    )


def advance(space, days):
    """Move the data on in time, as if each day had brought a new export."""
    space.execute(
        f"update raw.loads set through_on = through_on + {days};"
        f"update features.alerts set opened_on = opened_on + {days}"
    )


def test_retraining_follows_the_datas_days(scored):
    first = current(scored)
    advance(scored, 29)
    assert "trained" not in scored.score("run", *TASK)
    advance(scored, 1)
    assert "trained" in scored.score("run", *TASK)
    assert current(scored) != first
    assert scored.value("select count(distinct as_of) from scored.scores") == 3


@pytest.mark.parametrize(
    ("settings", "retrains"), [({"candidates": []}, True), ({"flag": {"recall": 0.9}}, False)]
)
def test_only_settings_that_shape_learning_retrain(scored, settings, retrains):
    scored.set_task("alert_found", **settings)
    assert ("trained" in scored.score("run", *TASK)) == retrains


def test_promote_and_roll_back(scored):
    first = current(scored)
    assert "no earlier model" in scored.score("models", "rollback", "alert_found", code=1)
    scored.score("train", *TASK, "--algorithm", "decision_tree", "--no-promote")
    tree = scored.value("select model_id from scored.models where algorithm = 'decision_tree'")
    assert current(scored) == first
    assert tree in scored.score("models")

    # A choice made by hand holds for a whole period, however old its model is.
    advance(scored, 40)
    scored.score("models", "promote", tree)
    assert "with decision_tree" in scored.score("run", *TASK)
    scored.score("models", "rollback", "alert_found")
    scored.score("run", *TASK)
    assert (
        scored.value("select distinct model_id from scored.latest where task = 'alert_found'")
        == first
    )
    assert "Did you mean" in scored.score("models", "promote", tree[:-1], code=1)


def test_training_again_registers_no_duplicate(scored):
    scored.score("train", *TASK)
    assert scored.value("select count(*) from scored.models where task = 'alert_found'") == 1


def test_a_model_cannot_come_back_once_its_inputs_are_withdrawn(scored):
    scored.set_task("alert_found", use_audit=["gender"])
    scored.score("train", *TASK, "--algorithm", "logistic")
    with_gender = current(scored)
    scored.set_task("alert_found", use_audit=[])
    assert "trained" in scored.score("run", *TASK)
    assert "reads gender" in scored.score("models", "promote", with_gender, code=1)


def test_a_model_from_another_scikit_learn_is_refitted_from_its_settings(scored):
    scored.score("train", *TASK, "--algorithm", "decision_tree")
    model = current(scored)
    scored.execute(
        f"""
        update scored.models set model_id = 'old', versions = '{{"scikit-learn": "0.1"}}'
        where model_id = '{model}';
        update meta.promotions set model_id = 'old' where model_id = '{model}'
        """
    )
    scored.execute(f"delete from meta.model_files where model_id = '{model}'")
    assert "another version of scikit-learn" in scored.score("run", *TASK)
    assert current(scored) == model


def test_a_longer_export_retrains_though_it_ends_on_the_same_day(scored):
    scored.execute("update raw.loads set from_on = from_on - 30")
    assert "trained" in scored.score("run", *TASK)


def test_until_there_are_labels_the_rule_ranks_without_scores(built):
    built.set_task("alert_found", until_trained="baseline", history_years=3)
    built.execute("update labels.alert_found set known_on = known_on + 1000")
    assert "Export at least 3 years" in built.score("run", *TASK)
    rows = built.frame(
        "from scored.latest join features.alerts on entity_id = alert_id order by rank"
    )
    assert rows["score"].is_null().all()
    assert rows["flagged"].any()
    assert rows["provider_smoothed_found_rate_360d"].is_sorted(descending=True)

    built.execute("update labels.alert_found set known_on = known_on - 1000")
    built.score("run", *TASK)
    assert built.frame("from scored.latest")["score"].is_not_null().all()


def test_a_task_that_had_a_list_fails_when_it_cannot_retrain(scored):
    advance(scored, 30)
    scored.execute("delete from labels.alert_found")
    assert "needs a new model, but too few labels" in scored.score("run", *TASK, code=3)
