"""Random baskets, and brute force as their judge."""

import gzip
from collections import Counter
from fractions import Fraction
from itertools import combinations

import numpy as np


def random_baskets(seed):
    """Dense or sparse, with repeated baskets, and with items that always go together."""
    random = np.random.default_rng(seed)
    n_items, size = [(6, 4), (9, 6), (40, 4), (300, 3)][seed % 4]
    popularity = random.dirichlet(np.full(n_items, 0.8))
    baskets = []
    for _ in range(random.integers(1, 30 if seed % 3 else 250)):
        basket = set(random.choice(n_items, random.integers(size + 2), p=popularity).tolist())
        basket |= {n_items} if 1 in basket else set()
        basket |= {n_items + 1} if seed % 5 == 0 else set()
        baskets += [sorted(basket)] * int(random.choice([1, 1, 1, 2, 7, 70]))
    return [*baskets, [0, 1]]


def subsets(items, least=1):
    sizes = range(least, len(items) + 1)
    return (frozenset(own) for size in sizes for own in combinations(items, size))


def brute_counts(baskets):
    counts = Counter()
    for basket, times in Counter(map(frozenset, baskets)).items():
        for subset in subsets(basket, 0):
            counts[subset] += times
    return counts


def brute_itemsets(baskets, min_count, kind="all", max_length=None):
    found = {own: count for own, count in brute_counts(baskets).items() if count >= min_count}
    covered = {
        own - {item}
        for own, count in found.items()
        for item in own
        if kind == "maximal" or (kind == "closed" and found[own - {item}] == count)
    }
    longest = max_length or float("inf")
    return {own: n for own, n in found.items() if 0 < len(own) <= longest and own not in covered}


def brute_rules(baskets, min_count, min_confidence):
    """Each rule's count, its antecedent's and its consequent's."""
    counts = brute_counts(baskets)
    return {
        (left, whole - left): (count, counts[left], counts[whole - left])
        for whole, count in counts.items()
        if count >= min_count
        for left in subsets(whole)
        if left != whole and Fraction(count, counts[left]) >= min_confidence
    }


def itemsets_of(found):
    rows = found.to_frame().select("items", "count").rows()
    assert all(items == sorted(items) for items, _ in rows)
    as_dict = {frozenset(items): count for items, count in rows}
    assert len(as_dict) == len(rows) == len(found)
    return as_dict


def sides_of(rules):
    rows = rules.to_frame().select("antecedent", "consequent").rows()
    return [(frozenset(left), frozenset(right)) for left, right in rows]


def groceries(data):
    text = gzip.decompress((data / "baskets/groceries.csv.gz").read_bytes()).decode()
    return [[item.strip() for item in line.split(",")] for line in text.splitlines()]


def shuffled(baskets, seed):
    """The same sizes and item counts, with nothing else left: the curveball algorithm."""
    random, sets = np.random.default_rng(seed), [set(basket) for basket in baskets]
    for _ in range(12):
        order = random.permutation(len(sets)).tolist()
        for i, j in zip(order[::2], order[1::2], strict=False):
            shared, traded = sets[i] & sets[j], sorted(sets[i] ^ sets[j])
            random.shuffle(traded)
            cut = len(sets[i]) - len(shared)
            sets[i], sets[j] = shared.union(traded[:cut]), shared.union(traded[cut:])
    return sets
