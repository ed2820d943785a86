import re
import tracemalloc

import numpy as np
import polars as pl
import pytest

from inducta import InputError, LimitError, frequent_itemsets, read_baskets
from inducta.learn.association import extensions
from tests.support.baskets import brute_itemsets, itemsets_of, random_baskets

KINDS = ["all", "closed", "maximal"]
ALGORITHMS = ["auto", "apriori"]
PUBLISHED = {
    "chess": (1600, 1_261_227, 366_529, 11_209),
    "mushroom": (813, 574_431, 4_885, 547),
    "connect": (57_424, 142_127, 8_252, 454),
    "retail": (18, 67_186, 65_301, 25_580),
    "T10I4D100K": (50, 53_385, 46_993, 12_062),
    "accidents-part": (3000, 133_799, 104_269, 2_494),
    "kosarak-part": (74, 14_762, 9_481, 1_885),
    "pumsb-part": (3468, 110_079, 27_197, 2_845),
}


def check_against_brute_force(seed, algorithm):
    baskets = random_baskets(seed)
    for min_count, max_length in [(1, None), (2, 3), (len(baskets) // 8 + 1, None), (3, 1)]:
        for kind in KINDS:
            limits = {"min_count": min_count, "kind": kind, "max_length": max_length}
            found = frequent_itemsets(baskets, algorithm=algorithm, **limits)
            assert itemsets_of(found) == brute_itemsets(baskets, **limits)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("seed", range(40))
def test_itemsets_are_those_of_brute_force(compiled, seed, algorithm):
    check_against_brute_force(seed, algorithm)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("words_per_item", [0, 10**6], ids=["lists", "bitsets"])
def test_plain_python_agrees_on_lists_and_on_bitsets(
    plain, monkeypatch, seed, algorithm, words_per_item
):
    monkeypatch.setattr(extensions, "_WORDS_PER_ITEM", words_per_item)
    check_against_brute_force(seed, algorithm)


@pytest.mark.parametrize("name", PUBLISHED)
def test_the_published_counts(compiled, data, name):
    baskets, (min_count, *sizes) = read_baskets(data / f"baskets/{name}.dat.gz"), PUBLISHED[name]
    assert [len(frequent_itemsets(baskets, min_count=min_count, kind=k)) for k in KINDS] == sizes
    frames = [
        frequent_itemsets(baskets, min_count=min_count, **options).to_frame()
        for options in ({"threads": 1}, {"threads": 3}, {"algorithm": "apriori"})
    ]
    assert frames[0].equals(frames[1])
    assert frames[0].equals(frames[2])


@pytest.mark.parametrize(
    ("holding", "of", "support"),
    [(7, 100, 0.07), (7, 100, "7%"), (5, 6, 5 / 6), (2, 3, "2/3"), (2, 3, "66%"), (3, 3, 1)],
)
def test_support_is_compared_exactly(holding, of, support):
    baskets = [["a", "b"]] * (holding - 1) + [["a"]] + [[]] * (of - holding)
    assert itemsets_of(frequent_itemsets(baskets, min_support=support)) == {frozenset("a"): holding}


def test_memory_follows_the_purchases(compiled):
    random = np.random.default_rng(0)
    lines = pl.DataFrame({"b": np.arange(800_000) // 4, "i": random.integers(50_000, size=800_000)})
    frequent_itemsets(lines[:9999], basket="b", item="i", min_count=1)
    tracemalloc.start()
    found = frequent_itemsets(lines, basket="b", item="i", min_count=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(found) > 50_000
    assert peak < 100 * len(lines)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_two_long_equal_baskets_are_refused_with_the_kind_that_fits(algorithm):
    with pytest.raises(LimitError, match=r"closed gives 1 itemset.*maximal"):
        frequent_itemsets([range(60)] * 2, min_count=2, algorithm=algorithm)


@pytest.mark.parametrize("kind", KINDS[1:])
@pytest.mark.parametrize("length", [60, 3000])
def test_two_long_equal_baskets_hold_one_closed_itemset(kind, length):
    found = frequent_itemsets([range(length)] * 2, min_count=2, kind=kind)
    assert itemsets_of(found) == {frozenset(range(length)): 2}


@pytest.mark.parametrize("kind", KINDS)
def test_the_limit_is_exact_and_the_suggested_threshold_fits(compiled, kind):
    baskets = random_baskets(6)
    size = len(frequent_itemsets(baskets, min_count=1, kind=kind))
    assert len(frequent_itemsets(baskets, min_count=1, kind=kind, max_results=size)) == size
    with pytest.raises(LimitError) as refusal:
        frequent_itemsets(baskets, min_count=1, kind=kind, max_results=size - 1)
    count, promised = map(
        int, re.search(r"--min-count (\d+) gives (\d+)", str(refusal.value)).groups()
    )
    assert len(frequent_itemsets(baskets, min_count=count, kind=kind)) == promised < size


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_threshold_that_nothing_meets(notices, algorithm):
    frame = frequent_itemsets([["a", "b"], ["a"]], min_count=3, algorithm=algorithm).to_frame()
    assert frame.is_empty()
    assert frame.schema == frequent_itemsets([["a"]], min_count=1).to_frame().schema
    assert "--min-count 2" in notices[0]


def test_without_a_threshold_the_lowest_that_gives_a_readable_number(compiled, data, notices):
    baskets = read_baskets(data / "baskets/chess.dat.gz")
    found = frequent_itemsets(baskets)
    count = found.model.min_count
    assert len(found) <= 1000 < len(frequent_itemsets(baskets, min_count=count - 1))
    assert f"{count:,}" in notices[0]


def test_excluded_items_are_as_if_never_bought():
    baskets = random_baskets(1)
    without = [[item for item in basket if item != 1] for basket in baskets]
    found = frequent_itemsets(baskets, min_count=2, kind="closed", exclude=1)
    assert itemsets_of(found) == brute_itemsets(without, 2, "closed")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_support": 5}, "For a count, use min_count"),
        ({"min_support": "many"}, "share from 0 to 1"),
        ({"min_support": float("nan")}, "share from 0 to 1"),
        ({"min_count": 0.5}, "whole number"),
        ({"min_count": 1, "min_support": 0.5}, "not both"),
        ({"kind": "close"}, "Did you mean 'closed'"),
        ({"exclude": "bred"}, "Did you mean 'bread'"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        frequent_itemsets([["bread"]], **options)
