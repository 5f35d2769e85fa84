import numpy as np
import polars as pl
import pytest

from scoring.evaluate.fairness import fairness_table
from scoring.evaluate.resampling import Resamples
from scoring.store.task_data import ENTITY, LABEL


def audit(**attributes):
    random = np.random.default_rng(0)
    scores = random.random(400)
    labels = (random.random(400) < scores).astype(float)
    rows = pl.DataFrame(
        {
            ENTITY: np.arange(400).astype(str),
            LABEL: labels,
            "score": scores,
            "flagged": scores > 0.7,
        }
    )
    rows = rows.with_columns(**{name: pl.Series(values) for name, values in attributes.items()})
    names = [name for name in attributes if name != ENTITY]
    return rows, fairness_table(rows, names, Resamples(rows[ENTITY], seed=0))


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
