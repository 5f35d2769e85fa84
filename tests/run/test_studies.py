def study(space, **settings):
    space.set_task("alert_found", studies={"mine": {"folds": 2, **settings}})
    printed = space.score("study", "alert_found", "mine")
    return printed, space.frame("from scored.studies where fold = 'all' and slice = 'all'")


def test_a_study_flags_at_its_threshold_and_leaves_the_backtest_alone(scored):
    before = scored.frame("from scored.metrics order by all")
    balanced = {
        "algorithm": "logistic",
        "name": "balanced",
        "settings": {"class_weight": "balanced"},
    }
    printed, rows = study(scored, candidates=["logistic", balanced], threshold=0.5)
    recall = dict(rows.filter(metric="recall")["algorithm", "value"].rows())
    assert recall["balanced"] > recall["logistic"]
    assert f"{100 * recall['balanced']:.1f} [" in printed
    assert scored.frame("from scored.metrics order by all").equals(before)


def test_hindsight_changes_the_figures_and_says_so(built):
    _, honest = study(built, candidates=["logistic"])
    printed, rows = study(built, candidates=["logistic"], hindsight=True)
    assert "not yet known" in printed
    assert len(rows) == len(honest)
    assert not rows.equals(honest)


def test_a_sweep_rebuilds_with_each_value(built):
    _, rows = study(
        built, candidates=["decision_tree"], vars={"alert_smoothing_referrals": [1, 500]}
    )
    auc = rows.filter(metric="auc", algorithm="baseline")
    assert auc["variant"].to_list() == [
        "alert_smoothing_referrals=1",
        "alert_smoothing_referrals=500",
    ]
    assert auc["value"].n_unique() == 2


def test_unknown_studies_and_variables_are_named(built):
    built.set_task("alert_found", studies={"mine": {"vars": {"alert_radi_m": [1]}}})
    assert "Did you mean 'mine'" in built.score("study", "alert_found", "min", code=1)
    assert "Did you mean 'alert_radii_m'" in built.score("study", "alert_found", "mine", code=1)
