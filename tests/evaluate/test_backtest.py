import polars as pl
import pytest


def figures(space, where):
    return space.frame(f"from scored.metrics where task = 'alert_found' and {where} order by all")


def test_manual_review_is_the_found_rate_of_the_months_own_referrals(scored_city):
    first = figures(scored_city, "algorithm = 'manual_review' and slice = 'all'").row(0, named=True)
    month = scored_city.frame(
        f"""
        select avg(finding.label) as found_rate,
            sum(finding.label) / sum(referral.label) as precision
        from features.alerts
        left join labels.alert_found as finding using (alert_id)
        left join labels.alert_referral as referral using (alert_id)
        where date_trunc('month', opened_on) = '{first["fold"]}'
            and referral.known_on <= (select max(opened_on) from features.alerts)
        """
    )
    staff = figures(
        scored_city, f"algorithm = 'manual_review' and slice = 'all' and fold = '{first['fold']}'"
    )
    for name in month.columns:
        assert staff.filter(metric=f"{name}_top_manual")["value"].item() == pytest.approx(
            month[name].item()
        )


def test_differences_are_paired(scored_city):
    auc = figures(scored_city, "metric = 'auc' and fold = 'all' and slice = 'all'")
    forest, logistic = (
        auc.filter(algorithm=name).row(0, named=True) for name in ("found_forest", "logistic")
    )
    [paired] = scored_city.frame(
        "from scored.comparisons where task = 'alert_found' and metric = 'auc' and slice = 'all' "
        "and algorithm = 'logistic' and reference = 'found_forest'"
    ).to_dicts()
    assert paired["difference"] == pytest.approx(logistic["value"] - forest["value"])
    unpaired_width = sum((each["high"] - each["low"]) ** 2 for each in (forest, logistic)) ** 0.5
    assert 0 < paired["high"] - paired["low"] < 0.9 * unpaired_width


def test_selection_in_the_first_fold_has_nothing_to_go_by_but_the_rule(scored_city):
    auc = figures(scored_city, "metric = 'auc' and slice = 'all'")
    first = auc.filter(pl.col("fold") == pl.col("fold").min())
    assert (
        first.filter(algorithm="selected")["value"].item()
        == first.filter(algorithm="baseline")["value"].item()
    )


def test_overlap_and_fairness_are_stored(scored_city):
    overlaps = scored_city.frame("from scored.overlaps where task = 'alert_found'")
    assert len(overlaps) == 6
    assert overlaps["jaccard"].is_between(0, 1, closed="none").all()
    fairness = scored_city.frame("from scored.fairness")
    assert set(fairness["attribute"]) == {"all", "gender", "age_group", "gender & age_group"}
    assert fairness["people"].min() >= 5


def test_a_fold_is_untouched_by_labels_known_after_it_began(scored):
    first = figures(scored, "true")["fold"].min()
    where = f"fold = '{first}' and algorithm not in ('selected', 'manual_review')"
    before = figures(scored, where)
    scored.execute(
        f"""
        update labels.alert_found set label = 1 - label
        where known_on >= '{first}' and alert_id not in (
            select alert_id from features.alerts where date_trunc('month', opened_on) = '{first}'
        )
        """
    )
    printed = scored.score("backtest", "--task", "alert_found")
    assert "Paired differences from baseline" in printed
    assert figures(scored, where).equals(before)


def test_the_rule_stays_when_labels_are_noise(built):
    built.execute("update labels.alert_found set label = hash(alert_id) % 2")
    built.execute(
        "update features.alerts set sleep_word_count = label from labels.alert_found "
        "where alerts.alert_id = alert_found.alert_id"
    )
    blind = {"algorithm": "logistic", "without": ["manual_topics"]}
    built.set_task("alert_found", baseline="sleep_word_count", candidates=[blind, "dummy"])
    assert "trained baseline" in built.score("train", "--task", "alert_found")
    chance = figures(
        built, "metric = 'auc' and fold = 'all' and algorithm in ('logistic', 'dummy')"
    )
    assert chance["value"].is_between(0.4, 0.6).all()


def test_a_model_that_beats_the_rule_replaces_it(built):
    built.set_task(
        "alert_found", baseline="day_of_month_sin", candidates=["logistic"], select_by="auc"
    )
    assert "trained logistic" in built.score("train", "--task", "alert_found")


def test_a_task_without_time_is_cross_validated_and_sliced(built):
    built.set_task(
        "alert_found",
        keys={"entity": "alert_id"},
        eligible="channel = 'web'",
        flag={"recall": 0.8},
        candidates=["logistic"],
        backtest={"folds": 4},
    )
    built.score("backtest", "--task", "alert_found")
    rows = figures(built, "algorithm = 'logistic' and metric = 'rows'")
    assert set(rows["fold"]) == {"1", "2", "3", "4", "all"}
    everyone, eligible = rows.filter(fold="all")["value"]
    assert everyone > eligible > 0
    recall = figures(
        built,
        "algorithm = 'logistic' and metric = 'recall' and fold = 'all' and slice = 'eligible'",
    )
    assert recall["value"].item() == pytest.approx(0.8, abs=0.12)


def test_leave_one_out_pools_its_rows(built):
    built.execute(
        "delete from labels.alert_found where alert_id not in "
        "(select alert_id from labels.alert_found order by all limit 50)"
    )
    built.set_task(
        "alert_found",
        keys={"entity": "alert_id"},
        min_labels=10,
        backtest={"folds": "leave_one_out"},
    )
    built.score("backtest", "--task", "alert_found", "--algorithm", "baseline")
    counts = dict(figures(built, "fold = '1' and slice = 'all'")["metric", "value"].rows())
    assert (counts["rows"], counts["true_positives"] + counts["false_positives"]) == (50, 10)
