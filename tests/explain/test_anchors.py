from dataclasses import replace
from itertools import pairwise, product

import duckdb
import numpy as np
import polars as pl
import pytest

from benchmarks.anchor_check import independent_precision
from scoring.explain.anchor_guide import Guide
from scoring.explain.anchors import find_anchors
from scoring.explain.decision import Cutoff
from scoring.explain.perturbation import Space, Span, Trials
from scoring.explain.variables import Mixer
from scoring.settings.tasks import Explain
from scoring.train.calibration import Calibration
from scoring.train.model import Rule
from scoring.train.topics import Topics
from tests.explain.models import FEATURES, fitted, make_rows

ROWS = make_rows(40, seed=5)


def top_quarter(model):
    return Cutoff(float(np.quantile(model.output(model.sample), 0.75)))


def selected(sql, rows):
    numbered = rows.with_row_index()  # noqa: F841
    return duckdb.sql(f"select index from numbered where {sql}").pl()["index"].sort().to_list()


@pytest.mark.parametrize("algorithm", ["xgboost", "random_forest", "logistic", "vote", "rule"])
def test_rules_cover_their_own_row_and_hold_on_independent_samples(algorithm):
    model = fitted(algorithm)
    cutoff = top_quarter(model)
    anchors = find_anchors(model, ROWS, cutoff)
    assert [each.flagged for each in anchors] == list(model.output(ROWS) >= cutoff.output)
    assert np.mean([each.is_met for each in anchors]) > 0.8
    for index, anchor in enumerate(anchors):
        assert index in selected(anchor.rule_sql, ROWS)
        covered = len(selected(anchor.rule_sql, model.sample))
        assert covered == round(anchor.coverage * len(model.sample))
    for anchor in {each.rule: each for each in anchors[:15]}.values():
        precision = independent_precision(model, anchor, cutoff)
        assert precision == pytest.approx(anchor.precision, abs=0.03 if anchor.is_met else 0.08)
        assert precision >= 0.93 or not anchor.is_met


@pytest.mark.parametrize("algorithm", ["xgboost", "rule"])
def test_every_condition_selects_exactly_its_rows_in_sql(algorithm):
    mixer = Mixer(fitted(algorithm))
    space, rng = Space(mixer, mixer.rule_variables()), np.random.default_rng(0)
    for place, (variable, ordered) in enumerate(zip(space.variables, space.ordered, strict=True)):
        limits = [*np.unique(ordered, return_index=True)[1].tolist(), space.size]
        spans = list(pairwise(limits))[-6:]
        if variable.is_number:
            spans += [sorted(rng.choice(limits, 2, replace=False)) for _ in range(10)]
            spans += [(0, limits[-2]), (0, limits[3]), (limits[3], space.size)]
        for start, stop in spans:
            span = Span(place, start, stop)
            sql = space.condition(span).sql
            assert selected(sql, mixer.sample) == np.flatnonzero(space.meets(span)).tolist(), sql


def test_a_threshold_is_found_and_worded():
    model = replace(fitted("rule"), features=FEATURES[:1], predictor=Rule("nights", 0))
    rows = pl.DataFrame({"nights": [29, 3]})
    high, low = find_anchors(model, rows, 27.0, settings=Explain(precision=0.99))
    assert (high.rule, high.features) == ("stayed at least 27 of the last 30 nights", ["nights"])
    assert (low.rule, low.flagged) == ("stayed at most 26 of the last 30 nights", False)


def test_no_rule_names_a_topic_even_where_the_model_leans_on_it():
    topics = Topics("private_words", ["tent", "bench"], [[9.0, 1.0], [1.0, 9.0]])
    model, topic = fitted("rule"), topics.features[0]
    shares = {topic.name: np.linspace(0, 1, len(model.sample))}
    model = replace(
        model,
        features=[FEATURES[0], topic],
        topics=[topics],
        predictor=Rule(f"nights + 30 * {topic.name}", 0),
        sample=model.sample.with_columns(**shares),
    )
    for explainer in ("batch", "package"):
        rows = pl.DataFrame({"nights": [20], topic.name: [1.0]})
        [anchor] = find_anchors(model, rows, 40.0, settings=Explain(anchors=explainer))
        assert (anchor.features, anchor.status) == (["nights"], "not_met")


def test_a_rule_that_is_too_short_to_hold_is_not_met():
    model = fitted("logistic")
    cutoff = top_quarter(model)
    anchors = find_anchors(model, ROWS, cutoff, settings=Explain(max_conditions=1))
    assert max(len(each.conditions) for each in anchors) == 1
    assert {each.status for each in anchors if each.precision < 0.95} == {"not_met"}


def test_a_near_miss_is_never_widened_until_it_is_mostly_wrong():
    model = fitted("logistic")
    output = model.output(ROWS)
    cutoff = Cutoff(float(np.quantile(output, 0.9)))
    settings = Explain(max_conditions=2, precision=0.999, near_miss_coverage=0.6)
    anchors = find_anchors(model, ROWS.filter(output >= cutoff.output), cutoff, settings=settings)
    missed = [each for each in anchors if not each.is_met]
    assert missed and all(each.conditions and each.coverage < 0.6 for each in missed)
    assert np.mean([each.precision for each in missed]) > 0.5


@pytest.mark.parametrize("coverage", [0.05, 0.3])
def test_a_near_miss_is_the_most_precise_rule_that_covers_enough(coverage):
    model = fitted("logistic")
    cutoff, mixer = top_quarter(model), Mixer(model)
    rows = ROWS.filter(model.output(ROWS) >= cutoff.output)
    settings = Explain(max_conditions=1, precision=0.99, near_miss_coverage=coverage)
    space = Space(mixer, mixer.rule_variables())
    trials = Trials.draw(space, 2000, np.random.default_rng(0))
    # Nights count most, so the best single condition is a lower limit on them.
    starts = np.unique(space.ordered[0], return_index=True)[1]
    for row, anchor in enumerate(find_anchors(model, rows, cutoff, settings=settings)):
        is_allowed = space.ordered[0, starts] <= rows["nights"][row]
        start = starts[is_allowed & (starts <= (1 - coverage) * space.size)].max()
        [outputs] = space.outputs([((Span(0, start, space.size),), trials)])
        assert anchor.status == "not_met"
        assert anchor.coverage >= coverage
        assert anchor.precision > cutoff.agreement(outputs, flagged=True) - 0.06


def test_a_met_rule_is_nearly_as_wide_as_the_widest():
    model = replace(
        fitted("rule"), features=[FEATURES[0], FEATURES[2]], predictor=Rule("2 * nights + age", 0)
    )
    nights, ages = model.sample["nights"].to_numpy(), model.sample["age"].to_numpy()

    def coverage_if_met(least_nights, least_age):
        stays, is_old = nights >= least_nights, ages >= least_age
        sums = np.add.outer(2 * nights[stays], ages[is_old])
        return (stays & is_old).mean() * ((sums >= 90).mean() >= 0.96)

    widest = max(coverage_if_met(*each) for each in product(range(12, 30), range(35, 66)))
    [anchor] = find_anchors(model, pl.DataFrame({"nights": [29], "age": [65]}), 90.0)
    assert anchor.is_met
    assert anchor.coverage > 0.85 * widest


def test_the_guide_offers_a_row_only_conditions_that_it_meets():
    mixer = Mixer(fitted("xgboost"))
    guide = Guide(mixer, 0.0, np.random.default_rng(0))
    meets = np.array([guide.space.meets(span) for span in guide.spans])
    bits = np.unpackbits(guide.members.view(np.uint8), axis=1, bitorder="little")
    assert np.array_equal(bits[:, : guide.space.size], meets)
    keys = np.column_stack([each.keys(mixer.sample) for each in guide.space.variables])
    for row in range(200):
        options = guide.options(keys[row], sign=1)
        assert meets[[*options.promising, *options.tight], row].all()


@pytest.mark.parametrize("usual", [3, None])
def test_an_input_that_never_varied_gives_no_condition(usual):
    sample = pl.DataFrame({"nights": pl.Series([usual] * 70, dtype=pl.Int64)})
    model = replace(
        fitted("rule"), features=FEATURES[:1], predictor=Rule("nights", 0), sample=sample
    )
    high, low = find_anchors(model, pl.DataFrame({"nights": [20, 3]}), 10.0)
    assert (high.status, high.features, low.status, low.features) == ("not_met", [], "met", [])


def test_no_rule_holds_where_the_list_was_cut_among_ties():
    model = replace(fitted("rule"), features=FEATURES[:1], predictor=Rule("nights >= 10", 0))
    cutoff = Cutoff.of_list(np.array([1.0, 1, 1, 1, 0]), np.arange(5) < 2)
    [anchor] = find_anchors(model, pl.DataFrame({"nights": [20]}), cutoff)
    assert (anchor.status, anchor.precision) == ("not_met", pytest.approx(0.5, abs=0.05))


@pytest.mark.parametrize(("units", "output"), [("log_odds", -1.3), ("probability", 0.3)])
def test_a_cutoff_score_is_turned_back_into_its_output(units, output):
    model = fitted("xgboost" if units == "log_odds" else "random_forest")
    model = replace(model, calibration=Calibration(units, 0.2, 1.5, 0.8, -1))
    cutoff = Cutoff.at_score(model, model.scores(np.array([output]))[0])
    assert output - 1e-9 < cutoff.output <= output


def test_rules_hold_as_often_as_those_of_anchor_exp_and_cover_as_much():
    model = fitted("xgboost")
    cutoff = top_quarter(model)
    rows = ROWS.filter(model.output(ROWS) >= cutoff.output)[:6]
    ours, theirs = (
        find_anchors(model, rows, cutoff, settings=Explain(anchors=explainer))
        for explainer in ("batch", "package")
    )
    pairs = [(own, other) for own, other in zip(ours, theirs, strict=True) if other.is_met]
    assert pairs
    assert all(own.is_met for own, _ in pairs)
    assert sum(own.coverage - other.coverage for own, other in pairs) >= 0
    for index, anchor in enumerate(theirs):
        assert index in selected(anchor.rule_sql, rows)
