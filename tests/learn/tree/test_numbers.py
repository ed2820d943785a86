"""Thresholds and discretisation."""

import math
import sys
from datetime import date, datetime

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inducta import InputError, learn_tree
from inducta.model.steps import Discretised
from tests.support import naive_tree as naive
from tests.support.tables import random_table


def threshold(low, high, algorithm="cart"):
    table = pl.DataFrame({"x": [low] * 4 + [high] * 4, "y": list("aaaabbbb")})
    tree = learn_tree(table, "y", algorithm=algorithm, prune="none")
    assert tree.predict(table).tolist() == table["y"].to_list()
    return str(tree).removeprefix("x <= ").partition(" ->")[0]


def cuts(table, **options):
    tree = learn_tree(table, "y", algorithm="id3", steps=True, **options)
    return {s.attribute.name: list(s.cuts) for s in tree.steps if isinstance(s, Discretised)}


@pytest.mark.parametrize(
    ("low", "high", "text"),
    [
        (16_777_216, 16_777_217, "16777216"),
        (2**60, 2**60 + 1, str(2**60)),
        (0.1, 0.100000000001, "0.1000000000005"),
        (1.9, 3.0, "2"),
        (0.1, 0.3, "0.2"),
        (-0.5, 0.75, "0"),
        (75, 130, "100"),
        (date(2020, 1, 1), date(2020, 1, 11), "2020-01-06"),
        (datetime(2020, 1, 1, 9, 10), datetime(2020, 1, 1, 10, 20), "2020-01-01 10:00:00"),
    ],
)
def test_a_threshold_is_the_shortest_that_parts_its_neighbours(either_mode, low, high, text):
    assert threshold(low, high) == text


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.floats(allow_nan=False), st.floats(allow_nan=False), st.booleans())
def test_the_printed_threshold_parts_any_two_floats(one, other, adjacent):
    low, high = sorted([one, math.nextafter(one, math.inf) if adjacent else other])
    # Thresholds are finite, and none lies below the lowest finite float.
    if low < high and high > -sys.float_info.max:
        for algorithm in ("cart", "c45"):
            assert low <= float(threshold(low, high, algorithm)) < high


def test_close_numbers_in_a_long_column_keep_their_order(compiled):
    x = 1 + np.random.default_rng(0).permutation(5000) * 2.0**-52
    table = pl.DataFrame({"x": x, "y": x > 1 + 1234 * 2.0**-52})
    tree = learn_tree(table, "y")
    assert tree.n_leaves == 2
    assert (tree.predict(table) == table["y"].to_numpy()).all()


def test_c45_takes_the_largest_training_value_not_above_the_midpoint():
    table = pl.DataFrame(
        {
            "k": list("p" * 8 + "q" * 8),
            "x": [1] * 4 + [9] * 4 + [4, 6] * 4,
            "y": list("aaaabbbb" + "c" * 8),
        }
    )
    assert "x <= 4 -> a" in str(learn_tree(table, "y", algorithm="c45"))


@pytest.mark.parametrize("seed", range(5))
def test_entropy_cuts_are_those_of_fayyad_and_irani(compiled, seed):
    random = np.random.default_rng(seed)
    x = random.normal(size=250).round(1)
    table = pl.DataFrame({"x": x, "y": np.floor(x + random.normal(size=250) / 3).astype(int) % 3})
    below = [x[x <= cut].max() for cut in cuts(table)["x"]]
    assert below and below == naive.fayyad_irani(table.to_dicts(), "x")


def test_equal_width_equal_frequency_and_given_cuts():
    table = pl.DataFrame({"x": [0, 1, 2, 3, 4, 5, 6, 7, 90], "y": list("aaabbbccc")})
    assert cuts(table, discretise="width", bins=3) == {"x": [30, 60]}
    assert cuts(table, discretise="frequency", bins=3) == {"x": [2, 5]}
    tree = learn_tree(table, "y", algorithm="id3", cuts={"x": [5.5, 2]})
    assert str(tree).splitlines()[1].startswith("2 < x <= 5.5 -> b")


@pytest.mark.parametrize("algorithm", ["id3", "cls"])
@pytest.mark.parametrize("method", ["width", "frequency"])
@pytest.mark.parametrize("seed", range(6))
def test_rows_reach_the_intervals_that_they_were_counted_in(algorithm, method, seed):
    table = random_table(seed)
    tree = learn_tree(table, "y", algorithm=algorithm, discretise=method)
    reached = np.bincount(tree.outcomes(table), minlength=tree.n_leaves)
    assert reached.tolist() == tree.model.rows.tolist()


def test_cuts_need_a_column_of_numbers():
    with pytest.raises(InputError, match="'kind' has categories"):
        cuts(random_table(0), cuts={"kind": [1]})
