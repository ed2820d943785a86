import itertools

import numpy as np
import polars as pl
import pytest
from sklearn.tree import DecisionTreeClassifier

from inducta import cross_validate, evaluate, learn_rules, learn_tree, read_table
from inducta.learn.tree import lookahead
from tests.support.tables import random_table

LEARNERS = [learn_tree, learn_rules]


@pytest.mark.parametrize("learn", LEARNERS)
@pytest.mark.parametrize("as_categories", [False, True])
@pytest.mark.parametrize(("problem", "least"), [(1, 0.99), (3, 0.97)])
def test_the_monks_problems(compiled, data, learn, as_categories, problem, least):
    train, test = (data / f"tables/monks-{problem}-{part}.csv" for part in ("train", "test"))
    model = learn(train, "class", categorical=[f"a{at}" for at in range(1, 7)] * as_categories)
    assert evaluate(model, test).accuracy >= least


@pytest.mark.parametrize(("rows", "classes"), [(300, 2), (1000, 2), (1000, 4), (2000, 10)])
@pytest.mark.parametrize("seed", range(2))
def test_noise_gives_a_leaf_and_the_baseline(compiled, rows, classes, seed):
    random = np.random.default_rng(seed)
    cells = (
        random.normal(size=(rows, 10)) if seed else random.integers(4, size=(rows, 10)).astype(str)
    )
    table = pl.DataFrame(cells).with_columns(y=random.integers(classes, size=rows))
    assert learn_tree(table, "y").n_leaves <= 3
    assert len(learn_rules(table, "y")) <= 4
    assert cross_validate(learn_tree, table, "y").accuracy == pytest.approx(1 / classes, abs=0.07)


@pytest.mark.parametrize("learn", LEARNERS)
def test_a_rare_class_and_its_exact_threshold_are_found(compiled, learn):
    x = np.random.default_rng(0).random((20_000, 3))
    table = pl.DataFrame(x).with_columns(y=x[:, 1] > 0.9971)
    assert evaluate(learn(table, "y"), table).accuracy == 1


@pytest.mark.parametrize("learn", LEARNERS)
def test_plain_python_and_any_threads_give_the_same_model(monkeypatch, compiled, learn):
    small, large = random_table(1, rows=35), random_table(2, rows=12_000)
    assert str(learn(large, "y", threads=1)) == str(learn(large, "y", threads=3))
    expected = str(learn(small, "y"))
    monkeypatch.setattr("inducta.core.kernel._Process.budget", float("inf"))
    assert str(learn(small, "y", steps=True)) == expected


@pytest.mark.parametrize("leaves", [1, 2, 5, 8, 20])
def test_a_tree_of_a_given_size_fits_better_than_one_cut_short(compiled, data, leaves):
    table = read_table(data / "tables/segment-challenge.arff")
    tree = learn_tree(table, "class", max_leaves=leaves)
    x, y = table.drop("class").to_numpy(), table["class"].to_list()
    greedy = (
        DecisionTreeClassifier(max_leaf_nodes=leaves).fit(x, y).score(x, y) if leaves > 1 else 0
    )
    assert tree.n_leaves == leaves
    assert evaluate(tree, table).accuracy >= greedy + 0.005 * (leaves > 5) - 1e-9


def fewest_errors(x, y, depth):
    least = len(y) - np.bincount(y).max() if len(y) else 0
    for column, cut in itertools.product(range(x.shape[1]) if depth and least else (), range(4)):
        sides = x[:, column] <= cut, x[:, column] > cut
        least = min(least, sum(fewest_errors(x[own], y[own], depth - 1) for own in sides))
    return least


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("depth", [1, 2, 3])
def test_a_shallow_tree_is_the_best_that_brute_force_finds(compiled, seed, depth):
    random = np.random.default_rng(seed)
    x = random.integers(5, size=(120, 3))
    y = (x[:, 0] * x[:, 1] + (random.random(120) < 0.3)) % 3
    table = pl.DataFrame(x).with_columns(y=y)
    tree = learn_tree(table, "y", max_depth=depth, prune="none")
    assert (tree.predict(table) != y).sum() == fewest_errors(x, y, depth)


def test_other_sizes_keep_to_their_limits_and_fit_ever_better(compiled):
    table = random_table(3, rows=800, classes=3)
    for learn in LEARNERS:
        others = learn(table, "y", other_sizes=True).other_sizes
        assert all(own.model.size <= size for size, own in others.items())
        scores = [evaluate(own, table).accuracy for own in others.values()]
        assert scores[0] < scores[-1] == max(scores)


def test_the_limits_on_rules_hold(compiled):
    x = np.random.default_rng(0).random((800, 3))
    table = pl.DataFrame(x).with_columns(y=(x @ [3, 1, 0]).astype(int))
    assert [len(learn_rules(table, "y", max_rules=most)) for most in range(3)] == [0, 1, 2]
    assert max(map(len, learn_rules(table, "y", max_depth=1).model.rules)) == 1
    assert learn_rules(table, "y", min_leaf=60).model.rows[:-1].min() >= 60


def test_the_steps_say_where_looking_ahead_decided(compiled, data):
    file = data / "tables/monks-1-train.csv"
    tree = learn_tree(file, "class", steps=True)
    assert "a trial tree below it" in str(tree.steps)
    assert str(tree) == str(learn_tree(file, "class"))
    assert "least cost for its size" in str(
        learn_tree(file, "class", max_leaves=4, steps=True).steps
    )
    assert learn_rules(file, "class", steps=True).steps[-1].errors == 0


def test_small_and_accurate_on_public_tables(compiled, data):
    """C5.0 gets 95.6% with 31 leaves on the first, and 93.1% with 39 on the second."""
    for name, accuracy, leaves in (("segment-challenge", 0.93, 25), ("tic-tac-toe", 0.9, 35)):
        table = read_table(data / f"tables/{name}.arff")
        assert learn_tree(table).n_leaves <= leaves
        assert cross_validate(learn_tree, table).accuracy > accuracy


@pytest.mark.parametrize(("rows", "categories"), [(800, 100), (4_000, 1_000)])
def test_columns_of_many_categories_do_not_crowd_out_the_others(compiled, rows, categories):
    random = np.random.default_rng(0)
    x, codes = random.gamma(2, size=(2, 2 * rows)), random.integers(categories, size=(4, 2 * rows))
    words = {f"code{at}": [f"p{code}" for code in own] for at, own in enumerate(codes)}
    signal = x[0] + np.sin(3 * x[1]) + codes[0] % 3 + random.normal(size=2 * rows) / 2
    table = pl.DataFrame({"a": x[0], "b": x[1], **words, "y": signal > np.median(signal)})
    taught, held = table.head(rows), table.tail(rows)
    plain = evaluate(learn_tree(taught, ignore=words), held).accuracy
    assert evaluate(learn_tree(taught), held).accuracy > plain - 0.05
    assert learn_tree(taught, ignore=["a", "b"]).n_leaves < 20


@pytest.mark.parametrize("options", [{}, {"max_depth": 4, "prune": "none"}, {"max_leaves": 6}])
def test_remembering_rollouts_changes_no_tree(monkeypatch, compiled, options):
    table = random_table(3, rows=600)
    remembering = learn_tree(table, "y", **options)
    monkeypatch.setattr("inducta.learn.tree.rollouts._WORTH_KEEPING", 10**9)
    assert str(learn_tree(table, "y", **options)) == str(remembering)


def test_a_long_table_still_shows_columns_that_matter_only_together(compiled):
    x = np.random.default_rng(0).integers(2, size=(8_000, 12))
    table = pl.DataFrame(x).with_columns(y=x[:, 3] ^ x[:, 7])
    assert learn_tree(table, "y").n_leaves == 4


def test_a_split_by_hand_is_not_searched_once_its_rows_are_divided(monkeypatch, compiled):
    """Its columns are then out of order, which the kernel does not check."""
    x = np.random.default_rng(0).random((600, 3))
    table = pl.DataFrame(x, ["a", "b", "c"]).with_columns(y=x.sum(axis=1) > 1.5)
    depths, search = [], lookahead.best_trials

    def watched(rollouts, rows, nodes, effort):
        depths.extend(nodes["depth"].tolist())
        return search(rollouts, rows, nodes, effort)

    monkeypatch.setattr(lookahead, "best_trials", watched)
    assert str(learn_tree(table, "y", split="c")).startswith("c ")
    assert min(depths) == 1
