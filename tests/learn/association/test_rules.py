import re
from fractions import Fraction

import pytest
from scipy.stats import fisher_exact

from inducta import InputError, LimitError, association_rules, frequent_itemsets, read_baskets
from tests.support.baskets import brute_rules, random_baskets, sides_of


@pytest.mark.parametrize("algorithm", ["auto", "apriori"])
@pytest.mark.parametrize("seed", range(20))
def test_classical_rules_are_those_of_brute_force(compiled, seed, algorithm):
    baskets, confidence = random_baskets(seed), Fraction(seed % 5, 4)
    rules = association_rules(baskets, min_count=2, min_confidence=confidence, algorithm=algorithm)
    expected = brute_rules(baskets, 2, confidence)
    assert len(rules) == len(expected)
    counts = dict(zip(sides_of(rules), rules.to_frame()["count"], strict=True))
    assert counts == {sides: own[0] for sides, own in expected.items()}


@pytest.mark.filterwarnings("error")
def test_every_measure_follows_its_definition(either_mode):
    baskets = random_baskets(4)
    n, expected = len(baskets), brute_rules(baskets, 1, 0)
    rules = association_rules(baskets, min_count=1, min_confidence=0)
    for sides, row in zip(sides_of(rules), rules.to_frame().rows(), strict=True):
        both, left, right = expected[sides]
        conviction = (1 - right / n) / (1 - both / left) if both < left else float("inf")
        cells = [[both, left - both], [right - both, n - left - right + both]]
        leverage = both / n - left * right / n**2
        simple = both, both / n, both / left, both * n / left / right, leverage, conviction
        assert row[2:-1] == pytest.approx(simple)
        assert row[-1] == pytest.approx(fisher_exact(cells, "greater").pvalue, rel=1e-8, abs=1e-300)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize(
    ("options", "test"),
    [
        ({"then": 0}, lambda left, right: 0 in right),
        ({"then": [0, 1], "not_given": 0}, lambda left, right: right & {0, 1} and 0 not in left),
        ({"given": 1, "then": 0}, lambda left, right: 1 in left and 0 in right),
        ({"given": "0", "not_then": [1]}, lambda left, right: 0 in left and 1 not in right),
        ({"max_length": 3}, lambda left, right: len(left | right) <= 3),
        ({"max_consequent": 2}, lambda left, right: len(right) <= 2),
    ],
)
def test_limits_on_the_sides_only_filter(compiled, seed, options, test):
    baskets = random_baskets(seed)
    every = association_rules(baskets, min_count=1, min_confidence=0.3)
    expected = every.to_frame().filter([bool(test(*sides)) for sides in sides_of(every)])
    found = association_rules(baskets, min_count=1, min_confidence=0.3, **options).to_frame()
    assert found.equals(expected)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(
    "measure", ["leverage", "lift", "confidence", "support", "conviction", "p_value"]
)
def test_the_top_rules_are_the_first_of_all(compiled, seed, measure):
    baskets = random_baskets(seed)
    every = association_rules(baskets, min_count=1, sort_by=measure).to_frame()
    assert every[measure].is_sorted(descending=measure != "p_value")
    top = association_rules(baskets, top=7, keep="all", sort_by=measure).to_frame()
    assert top.equals(every.head(7))


def test_confidence_and_lift_are_compared_exactly():
    baskets = [["a", "b"]] * 3 + [["a"], ["b"], ["b"]] + [["c"]] * 2
    rules = association_rules(baskets, min_confidence=0.75, min_lift=1.2)
    assert sides_of(rules) == [({"a"}, {"b"})]
    assert not len(association_rules(baskets, min_confidence=0.7501))
    assert not len(association_rules(baskets, min_confidence=0.75, min_lift=1.2001))


def test_the_published_counts(compiled, data):
    baskets = read_baskets(data / "baskets/groceries.csv.gz")
    assert len(frequent_itemsets(baskets, min_count=10)) == 13_492
    assert len(association_rules(baskets, min_count=10)) == 5_829
    assert len(association_rules(baskets, min_count=10, max_consequent=1)) == 5_668


def test_then_narrows_the_search_itself(compiled):
    baskets = [list(range(60))] * 5 + [[0, 1, "rare"]] * 2
    assert len(association_rules(baskets, min_count=2, then="rare", min_confidence=0.1)) == 5
    with pytest.raises(LimitError, match=r"--min-count \d gives 2 rules"):
        association_rules(baskets, min_count=2)


def test_too_many_rules_from_few_itemsets(compiled):
    with pytest.raises(LimitError, match="max-consequent"):
        association_rules([range(18)] * 2, min_count=2)


@pytest.mark.parametrize(
    "options",
    [
        {"min_count": 9},
        {"min_count": 3, "min_confidence": 0.9},
        {"min_count": 9, "min_confidence": 1},
        {"min_count": 2, "min_lift": 9},
        {},
    ],
)
def test_every_threshold_that_an_empty_result_suggests_gives_rules(notices, options):
    baskets = [["a", "b"]] * 3 + [["a"], ["b"], ["b"], ["c"]]
    frame = association_rules(baskets, **options).to_frame()
    assert frame.is_empty()
    assert frame.schema == association_rules(baskets, min_count=1).to_frame().schema
    for tip in notices[0][notices[0].index("--min-" if options else "--keep") :].split(", or "):
        pairs = re.findall(r"--([\w-]+) (\S+)", tip)
        kinds = {"min-count": int, "min-lift": float}
        changes = {key.replace("-", "_"): kinds.get(key, str)(value) for key, value in pairs}
        assert len(association_rules(baskets, **options | changes))


def test_contradictory_and_unknown_options():
    with pytest.raises(InputError, match="both asked for and ruled out"):
        association_rules([["a", "b"]], then="a", exclude="a")
    with pytest.raises(TypeError, match="Did you mean 'min_confidence'"):
        association_rules([["a", "b"]], min_confidense=0.5)
