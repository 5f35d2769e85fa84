from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.evaluate.disclosure import cells_to_hide, groups_to_pool


@pytest.mark.parametrize(
    ("people", "pooled"),
    [
        ({"a": 50, "b": 5}, ""),
        ({"a": 50, "b": 9, "c": 2}, "bc"),
        ({"a": 50, "b": 9, "c": 2, "d": 3, "e": 4}, "cde"),
        ({"a": 50, "b": 1}, "ab"),
        ({"a": 50, "b": 9, "c": 0}, "bc"),
    ],
)
def test_small_groups_pool_until_they_are_five(people, pooled):
    assert groups_to_pool(people) == set(pooled)


@settings(max_examples=150)
@given(st.lists(st.sampled_from([0, 1, 2, 4, 5, 9, 40]), min_size=9, max_size=9))
def test_no_sum_of_under_five_people_follows_from_what_is_shown(counts):
    """Checked by linear algebra: a sum can be worked out if it lies in the span of those shown."""
    cells = list(product("abc", "xyz"))
    people = dict(zip(cells, counts, strict=True))
    totals = [[name in cell for cell in cells] for name in "abcxyz"]
    hidden = cells_to_hide(people)
    if (np.array(totals) @ counts).min() < 5:
        assert hidden == set(cells)
        return
    shown = np.array(
        totals + [[cell == each for cell in cells] for each in cells if each not in hidden],
        dtype=int,
    )
    rank = np.linalg.matrix_rank(shown)
    for subset in product([0, 1], repeat=9):
        if any(subset) and np.dot(subset, counts) < 5:
            assert np.linalg.matrix_rank(np.vstack([shown, subset])) > rank


def test_a_table_without_small_cells_is_shown_whole():
    assert cells_to_hide(dict.fromkeys(product("ab", "xy"), 5)) == set()


def test_one_small_cell_costs_a_rectangle_and_no_more():
    people = dict.fromkeys(product("abc", "xyz"), 30) | {("a", "x"): 1}
    assert len(cells_to_hide(people)) == 4
