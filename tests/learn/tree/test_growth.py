import math

import numpy as np
import polars as pl
import pytest
from scipy.stats import chi2_contingency

from inducta import InputError, learn_tree
from tests.support import naive_tree as naive
from tests.support.tables import random_table, with_weights

COLUMNS = ["few", "many", "kind", "flag"]
FULL = {"algorithm": "cart", "prune": "none"}


def parts_of(node):
    return [child.rows for child in node.children]


def check_greedy(root, offers, criterion="entropy"):
    """Each split has the highest gain on offer, and each leaf is pure or was offered none."""
    for node in root.all():
        gains = [naive.gain(parts, criterion) for parts in offers(node.rows)]
        if node.children:
            assert naive.gain(parts_of(node), criterion) == pytest.approx(max(gains), abs=1e-8)
        else:
            assert not gains or len(naive.class_weights(node.rows)) == 1


def two_way(rows, least=0):
    splits = (parts for column in COLUMNS for parts in naive.two_way_splits(rows, column))
    return [parts for parts in splits if min(map(naive.weight, parts)) >= least]


@pytest.mark.parametrize("seed", range(24))
def test_cart_makes_the_best_split_at_every_node(either_mode, seed):
    table, criterion = random_table(seed), ("gini", "entropy")[seed % 2]
    options = {"criterion": criterion}
    if seed % 3:
        table, options["weight"] = with_weights(table, seed, whole=seed % 3 == 1), "w"
    check_greedy(naive.unfold(learn_tree(table, "y", **FULL, **options), table), two_way, criterion)


@pytest.mark.parametrize("seed", range(6))
def test_sorted_columns_and_leaps_lose_no_split(compiled, seed):
    table = random_table(seed, rows=450)
    tree = learn_tree(table, "y", **FULL, criterion="entropy", max_depth=3)
    for node in naive.unfold(tree, table).all():
        if node.children:
            best = max(map(naive.gain, two_way(node.rows)))
            assert naive.gain(parts_of(node)) == pytest.approx(best, abs=1e-8)


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("classes", [2, 7])
def test_large_numeric_trees_are_those_of_scikit_learn(compiled, criterion, classes):
    from sklearn.tree import DecisionTreeClassifier

    random = np.random.default_rng(classes)
    x = random.integers(2**20, size=(60_000, 6))  # which float32 holds exactly
    y = (x[:, :3].sum(axis=1) + random.integers(2**19, size=len(x))) // 2**18 % classes
    table = pl.DataFrame(x).with_columns(y=y)
    tree = learn_tree(table, "y", **FULL, criterion=criterion, max_depth=4)
    peer = DecisionTreeClassifier(criterion=criterion, max_depth=4, random_state=0).fit(x, y)
    assert tree.predict_proba(table) == pytest.approx(peer.predict_proba(x))


@pytest.mark.parametrize("categories", [14, 400])
def test_subsets_of_many_categories_are_exact_for_two_classes(compiled, categories):
    random = np.random.default_rng(0)
    codes = random.integers(categories, size=3000)
    y = random.random(3000) < random.random(categories)[codes]
    table = pl.DataFrame({"kind": [f"k{code}" for code in codes], "y": y})
    root = naive.unfold(learn_tree(table, "y", **FULL, criterion="entropy", max_depth=1), table)
    shares = dict(table.group_by("kind").mean().iter_rows())
    by_share = [row | {"kind": shares[row["kind"]]} for row in root.rows]
    best = max(map(naive.gain, naive.two_way_splits(by_share, "kind")))
    assert naive.gain(parts_of(root)) == pytest.approx(best)


@pytest.mark.parametrize("seed", range(12))
def test_id3_makes_the_best_split_at_every_node(either_mode, seed):
    table = random_table(seed).drop("many").cast({"few": pl.String})

    def offers(rows):
        return [p for name in ("few", "kind", "flag") for p in naive.splits_by_value(rows, name)]

    check_greedy(naive.unfold(learn_tree(table, "y", algorithm="id3"), table), offers)


@pytest.mark.parametrize("seed", range(10))
def test_gain_ratio_chooses_among_the_gains_that_are_at_least_average(seed):
    table = random_table(seed, rows=150, blanks=False)
    options = {"algorithm": "cart", "criterion": "gain-ratio", "prune": "none", "max_depth": 1}
    root = naive.unfold(learn_tree(table, "y", **options), table)
    best = {name: max(naive.two_way_splits(root.rows, name), key=naive.gain) for name in COLUMNS}
    average = sum(map(naive.gain, best.values())) / len(best)
    ratios = {
        name: naive.gain(parts) / naive.split_information(parts)
        for name, parts in best.items()
        if naive.gain(parts) >= average - 1e-3
    }
    assert root.column == max(ratios, key=ratios.get)


@pytest.mark.parametrize("seed", range(8))
def test_min_leaf_rules_out_only_the_splits_that_break_it(seed):
    table = random_table(seed, classes=2).with_columns(kind=pl.lit("same"))
    table = table.with_columns(pl.col("flag").fill_null(False))
    tree = learn_tree(table, "y", **FULL, criterion="entropy", min_leaf=4)
    check_greedy(naive.unfold(tree, table), lambda rows: two_way(rows, 4))


@pytest.mark.parametrize("seed", range(6))
def test_min_gain(seed):
    table = random_table(seed, rows=80)
    tree = learn_tree(table, "y", **FULL, criterion="entropy", min_gain=0.15)
    check_greedy(
        naive.unfold(tree, table), lambda rows: [p for p in two_way(rows) if naive.gain(p) >= 0.15]
    )


@pytest.mark.parametrize("seed", range(6))
def test_max_leaves_makes_the_best_splits_first(seed):
    table = random_table(seed, rows=70)
    leaves = [naive.unfold(learn_tree(table, "y", **FULL, max_depth=0), table)]
    for size in range(2, 7):
        saved = [
            len(leaf.rows) * naive.gain(parts, "gini")
            for leaf in leaves
            for parts in two_way(leaf.rows)
        ]
        before = naive.gain([leaf.rows for leaf in leaves], "gini")
        leaves = naive.unfold(learn_tree(table, "y", **FULL, max_leaves=size), table).leaves()
        assert len(leaves) == size
        after = naive.gain([leaf.rows for leaf in leaves], "gini")
        assert (after - before) * len(table) == pytest.approx(max(saved))


@pytest.mark.parametrize("algorithm", ["auto", "id3", "cls", "c45", "cart"])
def test_no_algorithm_passes_the_limits(algorithm):
    table = random_table(1, rows=300)
    assert 1 <= learn_tree(table, "y", algorithm=algorithm, max_leaves=7).n_leaves <= 7
    shallow = learn_tree(table, "y", algorithm=algorithm, max_depth=2, prune="none")
    assert max(depth for _, depth, _ in shallow.model.walk()) == 2


def test_chi_squared_stops_where_scipy_finds_no_significance():
    table = random_table(3, rows=200, blanks=False)

    def expected(node):
        if not node.children:
            return 1
        classes = naive.class_weights(node.rows)
        counts = [[naive.class_weights(part)[k] for k in classes] for part in parts_of(node)]
        if chi2_contingency(counts, correction=False).pvalue > 0.01:
            return 1
        return sum(map(expected, node.children))

    full = learn_tree(table, "y", **FULL)
    stopped = learn_tree(table, "y", **FULL, significance=0.01, steps=True)
    assert 1 < stopped.n_leaves == expected(naive.unfold(full, table)) < full.n_leaves
    assert "That is not significant" in str(stopped.steps)


@pytest.mark.parametrize("algorithm", ["auto", "id3", "c45"])
@pytest.mark.parametrize("seed", range(5))
def test_whole_weights_are_repeated_rows(algorithm, seed):
    table = with_weights(random_table(seed, rows=120), seed, whole=True)
    repeated = table[np.repeat(np.arange(len(table)), table["w"])].drop("w")
    weighted = learn_tree(table, "y", algorithm=algorithm, weight="w")
    plain = learn_tree(repeated, "y", algorithm=algorithm)
    assert weighted.predict_proba(table) == pytest.approx(plain.predict_proba(table))


def test_the_scale_of_relative_weights_does_not_matter():
    table = with_weights(random_table(2, rows=200), 2, whole=False)
    small, large = (
        learn_tree(table.with_columns(pl.col("w") * scale), "y", weight="w")
        for scale in (1e-6, 1e6)
    )
    assert small.n_leaves > 1
    assert str(small) == str(large)


@pytest.mark.parametrize("weight", [-1, math.inf, None])
def test_bad_weights_are_refused(weight):
    table = pl.DataFrame({"x": [1, 2], "w": [1.0, weight], "y": ["a", "b"]}, strict=False)
    with pytest.raises(InputError, match="row 2 of 'w'"):
        learn_tree(table, "y", weight="w")


def test_balance_finds_a_rare_class():
    random = np.random.default_rng(0)
    x = random.random(5000)
    table = pl.DataFrame({"x": x, "y": (x > 0.9) & (random.random(5000) < 0.2)})
    rare = table.filter("y")
    assert learn_tree(table, "y").predict(rare).mean() < 0.2
    assert learn_tree(table, "y", balance=True).predict(rare).mean() > 0.9


def test_a_tie_goes_to_the_first_column_and_the_lowest_threshold():
    table = pl.DataFrame({"b": [1, 2, 3, 4], "a": [1, 2, 3, 4], "y": list("pqqp")})
    assert str(learn_tree(table, "y", **FULL)).startswith("b <= 1 -> p")
