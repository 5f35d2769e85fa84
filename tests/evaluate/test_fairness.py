import json

import numpy as np
import polars as pl
import pytest

from scoring.evaluate.fairness import fairness_table
from scoring.evaluate.resampling import Resamples
from scoring.store.catalog import Column
from scoring.store.task_data import ENTITY, LABEL


def audit(options=(), **attributes):
    random = np.random.default_rng(0)
    scores = random.random(400)
    labels = (random.random(400) < scores).astype(float)
    rows = pl.DataFrame(
        {
            ENTITY: np.arange(400).astype(str),
            LABEL: labels,
            "score": scores,
            "flagged": scores + random.normal(0, 0.5, 400) > 0.6,
        }
    )
    rows = rows.with_columns(**{name: pl.Series(values) for name, values in attributes.items()})
    columns = [
        Column(name, "", "audit", "", name, None, options_json=json.dumps(options))
        for name in attributes
        if name not in {ENTITY, LABEL, "flagged"}
    ]
    return rows, fairness_table(rows, columns, Resamples(rows[ENTITY], seed=0))


def test_rates_equal_a_count_by_hand_and_lie_in_their_intervals():
    rows, table = audit(gender=["f", "m"] * 200, age=["old"] * 100 + ["young"] * 300)
    group = rows.filter(gender="f", age="young")
    expected = {
        "selection_rate": group["flagged"].mean(),
        "false_negative_rate": 1 - group.filter(pl.col(LABEL) == 1)["flagged"].mean(),
        "false_omission_rate": group.filter(flagged=False)[LABEL].mean(),
        "observed_rate": group[LABEL].mean(),
        "mean_score": group["score"].mean(),
        "calibration_gap": (group["score"] - group[LABEL]).mean(),
    }
    found = table.filter(attribute="gender & age", group_name="f & young", people=150)
    assert dict(found["metric", "value"].rows()) == pytest.approx(expected)
    assert ((table["low"] < table["value"]) & (table["value"] < table["high"])).all()


def test_a_small_group_is_pooled_so_that_totals_do_not_give_it_away():
    _, table = audit(gender=["rare"] * 3 + [None] * 20 + ["f"] * 177 + ["m"] * 200)
    groups = dict(table.filter(attribute="gender")["group_name", "people"].rows())
    assert groups == {"(smaller groups)": 23, "f": 177, "m": 200}


def test_groups_are_sized_in_people_not_rows():
    people = ["one", "two"] * 20 + [str(number) for number in range(360)]
    _, table = audit(**{ENTITY: people}, gender=["rare"] * 40 + ["f"] * 60 + ["m"] * 300)
    assert set(table["group_name"]) == {"all", "(smaller groups)", "m"}


def test_a_number_is_audited_in_quarters():
    _, table = audit(age=np.arange(400) % 80)
    assert table.filter(attribute="age", metric="selection_rate")["people"].to_list() == [100] * 4


def test_coded_groups_take_their_labels_however_many_they_are():
    options = [{"value": str(n), "label": f"Nation {n}", "always_flags": False} for n in range(12)]
    _, table = audit(options, nation=np.arange(400.0) % 12)
    assert set(table["group_name"]) == {"all", *(each["label"] for each in options)}


def with_counts(**groups):
    """Each group's hits, misses, false alarms and true negatives. Returns its metrics shown."""
    kinds = [(1.0, True), (1.0, False), (0.0, True), (0.0, False)]
    people = [
        (name, *kind)
        for name, counts in groups.items()
        for kind, count in zip(kinds, counts, strict=True)
        for _ in range(count)
    ]
    gender, labels, flagged = zip(*people, strict=True)
    _, table = audit(gender=gender, age=["old", "young"] * 200, flagged=flagged, **{LABEL: labels})
    return {name: set(own["metric"]) for (name,), own in table.group_by("group_name")}


@pytest.mark.parametrize("few", [(1, 2, 20, 37), (0, 0, 20, 40), (30, 28, 1, 1)])
def test_a_few_outcomes_follow_from_no_rate_and_no_subtraction(few):
    shown = with_counts(a=few, b=(20, 20, 30, 30), c=(60, 60, 60, 60))
    told = {name for name in shown if shown[name] > {"selection_rate", "mean_score"}}
    assert told == {"all", "c", "old", "young"}


def test_a_few_misses_hide_the_error_rates_alone():
    shown = with_counts(a=(20, 2, 20, 18), b=(20, 20, 30, 30), c=(60, 60, 60, 60))
    assert shown["c"] - shown["a"] == {"false_negative_rate", "false_omission_rate"}
    assert shown["a"] == shown["b"] == shown["c & old"]


def test_a_group_of_whom_nobody_is_flagged_shows_that_all_were_missed():
    shown = with_counts(a=(0, 20, 0, 40), b=(20, 20, 30, 30), c=(60, 60, 60, 60))
    assert "false_negative_rate" in shown["a"]
