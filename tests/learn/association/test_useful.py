from itertools import product

import numpy as np
import polars as pl
import pytest
from scipy.stats import hypergeom

from inducta import association_rules, read_baskets
from inducta.learn.association.stratified import tail_of_sum
from inducta.model.measures import log_factorials
from tests.support.baskets import groceries, shuffled, sides_of


@pytest.fixture(scope="module")
def noise(data):
    real = groceries(data)
    return [shuffled(real, seed) for seed in range(20)]


def test_shuffled_groceries_give_no_rules(compiled, noise):
    assert sum(len(association_rules(baskets)) == 0 for baskets in noise) >= 18


@pytest.mark.parametrize("seed", range(5))
def test_planted_rules_are_found(compiled, noise, seed):
    """Ten pairs of items that are each in 4% of the baskets, and meet in 0.5%: a lift of 3."""
    random, baskets = np.random.default_rng(seed), [set(basket) for basket in noise[seed]]
    for pair in range(10):
        chosen = random.permutation(len(baskets))
        for item, own in ((f"x{pair}", chosen[:400]), (f"y{pair}", chosen[351:751])):
            for at in own:
                baskets[at].add(item)
    found = {left | right for left, right in sides_of(association_rules(baskets))}
    planted = {frozenset({f"x{pair}", f"y{pair}"}) for pair in range(10)}
    assert len(found & planted) >= 9
    assert len(found - planted) <= 1


def test_real_baskets_give_rules(compiled, data):
    assert len(association_rules(groceries(data))) >= 15
    columns = {"basket": "InvoiceNo", "item": "Description", "quantity": "Quantity"}
    assert len(association_rules(data / "baskets/online-retail.csv.gz", **columns)) == 30


def test_an_item_bought_once_gives_no_rule(compiled, data):
    assert not len(
        association_rules(groceries(data), given="baby food", min_count=1, top=30, max_length=4)
    )
    assert not len(association_rules(groceries(data), then="baby food"))


@pytest.mark.parametrize("others", [["D"], ["D", "E"], list("DEFGH")])
def test_a_longer_rule_that_is_no_better_and_a_mirror_image_are_left_out(either_mode, others):
    baskets = [list("ABC"), list("AC")] * 40 + [list("AB"), list("A")] * 10 + [others] * 100
    found = sides_of(association_rules(baskets, then="C"))
    assert ({"A"}, {"C"}) in found
    assert ({"A", "B"}, {"C"}) not in found
    wholes = [left | right for left, right in sides_of(association_rules(baskets))]
    assert len(set(wholes)) == len(wholes) > 0


def test_a_rule_that_needs_two_conditions_is_found_in_a_table_with_blanks(compiled):
    random = np.random.default_rng(0)
    bits = random.integers(2, size=(2000, 6))
    bits[:, 2] = bits[:, 0] ^ bits[:, 1]
    table = pl.DataFrame(np.array(["no", "yes"])[bits], schema=list("abcdef"))
    table[0, "f"] = None
    wholes = [left | right for left, right in sides_of(association_rules(table))]
    assert [sorted(item[0] for item in whole) for whole in wholes] == [list("abc")] * 4


@pytest.mark.parametrize("measure", ["leverage", "support", "lift"])
def test_stopping_early_loses_none_of_the_best(compiled, data, measure):
    baskets = read_baskets(data / "baskets/groceries.csv.gz")
    every = association_rules(baskets, top=10**6, sort_by=measure).to_frame()
    assert association_rules(baskets, top=8, sort_by=measure).to_frame().equals(every.head(8))


def test_a_search_that_was_narrowed_says_so(compiled, data, notices):
    rules = association_rules(data / "baskets/chess.dat.gz")
    assert len(rules) == 30
    assert "best rules of up to" in notices[0]


def test_the_stratified_tail_is_exact():
    strata = np.array([[20, 9, 14], [6, 3, 13], [8, 5, 4], [0, 0, 0]])
    chances = [hypergeom(*own[:3]).pmf(np.arange(15)) for own in strata.T]
    for seen in (5, 9, 13):
        overlaps = (own for own in product(range(7), repeat=3) if sum(own) >= seen)
        exact = sum(chances[0][i] * chances[1][j] * chances[2][k] for i, j, k in overlaps)
        tail = tail_of_sum(strata, 3, seen, 1e-30, log_factorials(43), np.empty((2, 44)))
        assert tail == pytest.approx(exact)
