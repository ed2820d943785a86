import json

import numpy as np
import polars as pl
import pytest
from sklearn import metrics
from sklearn.tree import DecisionTreeRegressor

from inducta import InputError, compare, evaluate, learn_rules, learn_tree
from tests.support.baskets import subsets
from tests.support.tables import random_table


def quantities(seed, rows=300):
    random = np.random.default_rng(seed)
    x = np.column_stack([random.integers(9, size=rows), random.integers(10**6, size=(rows, 2)) / 8])
    y = np.sin(x[:, 0]) + x[:, 1] / 1e5 + random.normal(size=rows) / 3
    return x, y, pl.DataFrame(x, list("abc")).with_columns(y=y, w=random.uniform(0.5, 2, rows))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("limit", [{"max_depth": 5}, {"max_leaves": 12}])
def test_cart_grows_the_tree_of_scikit_learn(either_mode, seed, limit):
    x, y, table = quantities(seed)
    weights, options = (table["w"], {"weight": "w"}) if seed % 2 else (None, {"ignore": "w"})
    ours = learn_tree(table, "y", algorithm="cart", prune="none", **limit, **options)
    theirs = DecisionTreeRegressor(
        max_depth=limit.get("max_depth"), max_leaf_nodes=limit.get("max_leaves")
    )
    assert ours.predict(table) == pytest.approx(theirs.fit(x, y, weights).predict(x))


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("column", ["few", "many", "kind"])
def test_a_split_is_the_best_of_all_with_blanks_on_either_side(either_mode, seed, column):
    table = random_table(seed, rows=[12, 40, 400][seed % 3]).select(column)
    y, cells = np.random.default_rng(seed).normal(size=len(table)), table[column]
    values, blank = cells.drop_nulls().unique().sort().to_list(), cells.is_null().to_numpy()
    lefts = subsets(values) if column == "kind" else (values[:n] for n in range(1, len(values) + 1))
    sides = [
        cells.is_in(list(own)).fill_null(False).to_numpy() | (blank & side)
        for own in lefts
        for side in (True, False)
    ]
    best = min(
        sum(y[part].var() * part.sum() for part in (own, ~own) if part.any()) for own in sides
    )
    tree = learn_tree(
        table.with_columns(y=y), "y", algorithm="cart", prune="none", max_depth=1, use=column
    )
    assert ((tree.predict(table) - y) ** 2).sum() == pytest.approx(best)


@pytest.mark.parametrize(("scale", "shift"), [(2.0**-60, 0), (2.0**60, 0), (1, 2.0**30)])
def test_the_targets_units_do_not_matter(compiled, scale, shift):
    table = quantities(0)[2].drop("w")
    plain, scaled = (
        learn_tree(own, "y") for own in (table, table.with_columns(pl.col("y") * scale + shift))
    )
    assert plain.n_leaves > 3
    assert plain.outcomes(table).tolist() == scaled.outcomes(table).tolist()


def test_scores_are_those_of_scikit_learn(compiled):
    table = quantities(1, 600)[2]
    tree, new = learn_tree(table[:300], "y", weight="w", validation=quantities(2)[2]), table[300:]
    scores, pair = evaluate(tree, new), (new["y"], tree.predict(new))
    judges = metrics.root_mean_squared_error, metrics.mean_absolute_error, metrics.r2_score
    assert [scores.rmse, scores.mae, scores.r2] == pytest.approx(
        [own(*pair, sample_weight=new["w"]) for own in judges]
    )
    assert scores.r2 > 0.6
    assert compare(table.drop("w"), "y")["learner"][-1] == "baseline"


@pytest.mark.parametrize(
    ("values", "task"),
    [
        (np.arange(260) % 26, "classification"),
        (np.arange(260) % 5 / 2, "classification"),
        (np.arange(260) % 26 * 1.5, "regression"),
        (np.random.default_rng(0).poisson(15, 2000), "regression"),
        (np.arange(10) * 1000, "regression"),
    ],
)
def test_the_task_follows_the_values_unless_it_is_given(compiled, values, task):
    table = pl.DataFrame({"x": values, "y": values})
    assert learn_tree(table, "y").task == task
    for given in ("classification", "regression"):
        assert learn_tree(table, "y", task=given).task == given


def test_what_is_only_for_classes_says_so(compiled):
    table = quantities(0)[2]
    tree = learn_tree(table, "y")
    for request in (
        lambda: learn_tree(table, "y", algorithm="c45"),
        lambda: learn_rules(table, "y"),
    ):
        with pytest.raises(InputError, match="--task classification"):
            request()
    for request in (
        lambda: tree.predict_proba(table),
        lambda: tree.to_sql("duckdb", "probability"),
    ):
        with pytest.raises(InputError, match="predicts a quantity"):
            request()
    with pytest.raises(InputError, match="infinite"):
        learn_tree(table.with_columns(y=pl.col("y") / pl.col("a")), "y")


def test_the_command(compiled, cli, data, tmp_path):
    file, model = data / "tables/cpu.with.vendor.arff", tmp_path / "model.json"
    record = json.loads(cli("tree", file, "--json", "--save", model).out)
    assert (record["task"], record["accuracy"]) == ("regression", None)
    assert record["rmse"] < record["baseline"] / 1.5
    out = cli("tree", file, "--steps", "--max-depth", 2).out
    assert all(part in out for part in ("(regression)", "Variance = ", "RMSE", "R2", "spread"))
    assert "spread" in cli("predict", model, file, "--why").out
    assert "mean " in cli("export", model, "--to", "svg").out
