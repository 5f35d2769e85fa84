import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from scoring.evaluate.reliability import reliability_table


@given(st.lists(st.tuples(st.floats(0, 1), st.integers(1, 30), st.booleans()), min_size=1))
def test_bands_are_large_ordered_and_hold_everyone(groups):
    cells = [(score, float(label)) for score, size, label in groups for _ in range(size)]
    rows = pl.DataFrame(cells, ["score", "_label"], orient="row").with_row_index("_entity")
    bands = reliability_table(rows)
    if len(rows) < 20 or not 5 <= rows["_label"].sum() <= len(rows) - 5:
        assert bands.is_empty()
        return
    ones = (bands["people"] * bands["observed_rate"]).round()
    assert (bands["people"].sum(), ones.sum()) == (len(rows), rows["_label"].sum())
    assert ((bands["people"] >= 20) & (ones >= 5) & (bands["people"] - ones >= 5)).all()
    assert bands["mean_score"].is_sorted()


def test_one_persons_many_rows_make_no_band():
    rows = pl.DataFrame({"_entity": "a", "score": [0.5] * 100, "_label": [0.0, 1.0] * 50})
    assert reliability_table(rows).is_empty()
