from itertools import pairwise

import polars as pl
import pytest
from scipy.optimize import brentq
from scipy.stats import norm

from inducta import InputError, learn_tree
from inducta.model.steps import AlphaStep, PruneStep, Verdict
from tests.support import naive_tree as naive
from tests.support.tables import random_table, with_weights

FULL = {"algorithm": "cart", "prune": "none"}


def upper_errors(n, errors, confidence):
    """Solves for the error rate under which so few errors are just that unlikely."""
    if not errors:
        return n * (1 - confidence ** (1 / n))

    def chance(rate):
        return norm.cdf(errors + 0.5, n * rate, (n * rate * (1 - rate)) ** 0.5) - confidence

    return n * brentq(chance, 1e-9, 1 - 1e-12)


@pytest.mark.parametrize("seed", range(8))
def test_pruning_by_error_estimate(either_mode, seed):
    table = random_table(seed, rows=120)
    full = naive.unfold(learn_tree(table, "y", **FULL), table)
    _, leaves = naive.pruned_size(
        full, lambda node: upper_errors(len(node.rows), naive.errors(node.rows), 0.15), slack=0.1
    )
    assert learn_tree(table, "y", algorithm="cart", confidence=0.15).n_leaves == leaves


@pytest.mark.parametrize("seed", range(8))
def test_each_tree_of_the_cost_complexity_sequence_is_the_best_at_its_price(either_mode, seed):
    table = with_weights(random_table(seed, rows=70), seed, whole=True)
    options = {"algorithm": "cart", "weight": "w"}
    full = naive.unfold(learn_tree(table, "y", prune="none", **options), table)
    tree = learn_tree(table, "y", steps=True, **options)
    (choice,) = (step for step in tree.steps if isinstance(step, AlphaStep))
    for alpha, leaves, _ in choice.table:
        price = alpha * naive.weight(full.rows)
        assert leaves == naive.pruned_size(full, lambda n, p=price: naive.errors(n.rows) + p)[1]
        assert learn_tree(table, "y", alpha=alpha, **options).n_leaves == leaves
    assert all(larger[1] > smaller[1] for larger, smaller in pairwise(choice.table))
    allowed = min(rate for *_, rate in choice.table) + choice.standard_error
    assert tree.n_leaves == min(leaves for _, leaves, rate in choice.table if rate <= allowed)


@pytest.mark.parametrize("seed", range(8))
def test_pruning_on_validation_rows(either_mode, seed):
    table = random_table(seed, rows=200, classes=2)
    taught, held = table[:120], table[120:]
    full = learn_tree(taught, "y", **FULL)
    root, met = naive.unfold(full, taught), naive.unfold(full, held)
    others = {id(a): b.rows for a, b in zip(root.all(), met.all(), strict=True)}

    def cost(node):
        counts = naive.class_weights(node.rows)
        label = max(sorted(counts), key=counts.get)
        return sum(row["y"] != label for row in others[id(node)])

    tree = learn_tree(taught, "y", algorithm="cart", validation=held)
    wrong = (tree.predict(held) != held["y"].to_numpy()).sum()
    assert (wrong, tree.n_leaves) == naive.pruned_size(root, cost)


def test_without_validation_rows_a_third_is_held_back(notices):
    tree = learn_tree(random_table(0, rows=300), "y", prune="validation")
    assert tree.model.rows.sum() == 200
    assert notices == ["Held back 100 rows to prune on, and grew on 200."]


@pytest.mark.parametrize("algorithm", ["auto", "id3", "cls", "c45", "cart"])
@pytest.mark.parametrize("seed", range(12))
def test_each_leaf_counts_the_rows_that_reach_it(compiled, algorithm, seed):
    table = random_table(seed, rows=60 * (seed + 1))
    tree = learn_tree(table, "y", algorithm=algorithm)
    for node in naive.unfold(tree, table).leaves():
        assert tree.model.rows[node.leaf] == len(node.rows)
        if node.rows:
            counts = naive.class_weights(node.rows)
            assert tree.model.counts[node.leaf].tolist() == [counts[k] for k in tree.classes]


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("options", [{}, {"balance": True}, {"prune": "none"}, {"max_depth": 2}])
def test_auto_leaves_no_two_siblings_of_one_class(compiled, seed, options):
    table = random_table(seed, rows=400)
    tree = learn_tree(table, "y", **options)
    for node in naive.unfold(tree, table).all():
        if node.children and not any(child.children for child in node.children):
            assert len({tree.model.labels[child.leaf] for child in node.children}) == 2


def test_steps_show_every_kind_of_decision(data):
    tree = learn_tree(data / "tables" / "credit-g.arff", algorithm="c45", steps=True)
    verdicts = {step.verdict for step in tree.steps if isinstance(step, PruneStep)}
    assert verdicts == {Verdict.KEEP, Verdict.PRUNE, Verdict.RAISE}
    assert "more steps were left out" in str(tree.steps)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"algorithm": "c4.5"}, "Did you mean 'c45'"),
        ({"alpha": 0.1, "prune": "error"}, "alpha goes with"),
        ({"max_depth": -1}, "max_depth must be a whole number"),
        ({"bins": 256}, "bins must be"),
        ({"order": ["x"]}, "order is for"),
    ],
)
def test_options_that_make_no_sense_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        learn_tree(pl.DataFrame({"x": [1, 2], "y": ["a", "b"]}), **options)
