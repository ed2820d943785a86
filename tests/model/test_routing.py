import pickle

import numpy as np
import polars as pl
import pytest

from inducta import learn_tree, load
from tests.support import naive_tree as naive
from tests.support.tables import chain, random_table


def check_routes(tree, table):
    expected = np.full(len(table), -1)
    for node in naive.unfold(tree, table).leaves():
        rows = [row["row"] for row in node.rows]
        assert (expected[rows] == -1).all()
        expected[rows] = node.leaf
    assert tree.outcomes(table).tolist() == expected.tolist()


@pytest.mark.parametrize("algorithm", ["id3", "cls", "c45", "cart"])
@pytest.mark.parametrize("seed", range(6))
def test_a_row_ends_in_the_one_leaf_whose_conditions_it_meets(either_mode, algorithm, seed):
    options = {"discretise": "frequency"} if algorithm in ("id3", "cls") else {"prune": "none"}
    tree = learn_tree(random_table(seed, blanks=seed % 2), "y", algorithm=algorithm, **options)
    check_routes(tree, random_table(seed + 100, rows=600, categories=9))


def test_more_categories_than_are_looked_up(compiled):
    table = random_table(0, rows=6000, categories=1500)
    tree = learn_tree(table, "y", algorithm="cart", prune="none", max_depth=5)
    check_routes(tree, random_table(1, rows=2000, categories=1800))


def test_threads_share_out_the_rows(compiled):
    table = random_table(0, rows=300_001)
    tree = learn_tree(table[:500], "y")
    assert (tree.outcomes(table, threads=3) == tree.outcomes(table, threads=1)).all()
    assert (tree.outcomes(table)[-700:] == tree.outcomes(table[-700:])).all()


def test_blanks_go_where_training_sent_them_or_else_to_the_largest_branch():
    x, y = [1.0] * 5 + [9.0] * 8, ["a"] * 5 + ["b"] * 8
    blanks = pl.DataFrame({"x": [None, float("nan")]})
    untaught = learn_tree(pl.DataFrame({"x": x, "y": y}), "y")
    assert untaught.predict(blanks).tolist() == ["b", "b"]
    taught = learn_tree(pl.DataFrame({"x": [*x, None], "y": [*y, "a"]}), "y")
    assert taught.predict(blanks).tolist() == ["a", "a"]
    assert str(taught).startswith("x <= 5 or blank -> a")


def test_a_chain_of_3000_leaves_prints_saves_loads_and_predicts(compiled, tmp_path):
    table = chain(3000)
    tree = learn_tree(table, "y", algorithm="cart", prune="none")
    assert max(depth for _, depth, _ in tree.model.walk()) == 2999
    tree.save(tmp_path / "chain.json")
    for copy in (load(tmp_path / "chain.json"), pickle.loads(pickle.dumps(tree))):
        assert str(copy) == str(tree)
        assert copy.predict(table).tolist() == table["y"].to_list()
