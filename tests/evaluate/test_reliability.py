import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.evaluate.reliability import reliability_table


@given(st.lists(st.tuples(st.floats(0, 1), st.integers(1, 30), st.booleans()), min_size=1))
def test_bands_are_large_ordered_and_hold_everyone(groups):
    cells = [(score, float(label)) for score, size, label in groups for _ in range(size)]
    rows = pl.DataFrame(cells, ["score", "_label"], orient="row").with_row_index("_entity")
    bands = reliability_table(rows)
    assert bands["people"].sum() == (len(rows) if len(rows) >= 20 else 0)
    assert (bands["people"] >= 20).all()
    assert bands["mean_score"].is_sorted()
    if len(bands):
        ones = (bands["people"] * bands["observed_rate"]).sum()
        assert ones == pytest.approx(rows["_label"].sum())


def test_one_persons_many_rows_make_no_band():
    rows = pl.DataFrame({"_entity": "a", "score": [0.5] * 100, "_label": 1.0})
    assert reliability_table(rows).is_empty()
