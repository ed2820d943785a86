"""Every form of a model gives the same answer on every row."""

import csv
from functools import partial

import numpy as np
import polars as pl
import pytest
import sqlglot

from inducta import InputError, learn_tree, load
from inducta.export import cases
from inducta.export.dialects import dialect_named
from tests.support import databases
from tests.support.hostile import LEARNERS, at_thresholds, hostile_tables
from tests.support.outside import TENNIS
from tests.support.tables import chain, random_table


def compiled_python(model, *arguments, **options):
    scope = {}
    exec(model.to_python(*arguments, **options), scope)
    return scope["predict"]


@pytest.fixture(scope="module")
def postgres():
    with databases.postgres_server() as connection:
        yield partial(databases.in_postgres, connection)


@pytest.fixture(params=["sqlite", "duckdb", "postgres"])
def database(request):
    runners = {"sqlite": databases.in_sqlite, "duckdb": databases.in_duckdb}
    return request.param, runners.get(request.param) or request.getfixturevalue("postgres")


@pytest.fixture(
    scope="module", params=[(name, seed) for name in LEARNERS for seed in range(12)], ids=str
)
def case(request):
    """A model, rows, and each row's label, probability of the first class, and reason."""
    name, seed = request.param
    taught, new, options = hostile_tables(seed + 12 * list(LEARNERS).index(name))
    model = LEARNERS[name](taught, "y", **options)
    rows = at_thresholds(model, pl.concat([taught.drop("y"), new]))
    answers = (
        model.predict(rows).tolist(),
        model.predict_proba(rows)[:, 0],
        model.explain(rows)["reason"],
    )
    return model, rows, list(zip(*answers, strict=True))


def test_explain_the_reloaded_model_and_python_agree(case, tmp_path):
    model, rows, expected = case
    model.save(tmp_path / "model.json")
    loaded = load(tmp_path / "model.json")
    explained = loaded.explain(rows.select(pl.nth(range(rows.width)[::-1]), extra=1))
    assert explained.select("prediction", "reason").rows() == [own[::2] for own in expected]
    assert (str(loaded), loaded.to_sql("duckdb")) == (str(model), model.to_sql("duckdb"))
    assert (model.classes[model.predict_proba(rows).argmax(axis=1)] == model.predict(rows)).all()

    first = {"positive": model.classes.tolist()[0]}
    forms = (
        compiled_python(model),
        compiled_python(model, "probability", **first),
        compiled_python(model, "reason"),
    )
    assert [tuple(form(row) for form in forms) for row in rows.to_dicts()] == expected


def test_sql_agrees(case, database):
    (model, rows, expected), (dialect, run) = case, database
    share = model.to_sql(dialect, "probability", positive=model.classes.tolist()[0])
    found = run(rows, [model.to_sql(dialect), share, model.to_sql(dialect, output="reason")])
    assert [(label, float(share), reason) for label, share, reason in found] == expected


@pytest.mark.parametrize("seed", range(8))
def test_regression_agrees(database, tmp_path, seed):
    (dialect, run), (taught, new, options) = database, hostile_tables(seed)
    noise = np.random.default_rng(seed).normal(size=len(taught)) / 9
    tree = learn_tree(taught.with_columns(pl.col("y").rank("dense") + noise), "y", **options)
    tree.to_rules().save(tmp_path / "rules.json")
    tree.save(tmp_path / "tree.json")
    expected = tree.predict(new).tolist()
    for model in (tree, load(tmp_path / "tree.json"), load(tmp_path / "rules.json")):
        assert model.explain(new)["prediction"].to_list() == expected
        assert [float(own) for (own,) in run(new, [model.to_sql(dialect)])] == expected
        assert list(map(compiled_python(model), new.to_dicts())) == expected


def test_the_other_dialects_parse_and_keep_the_names(case):
    model = case[0]
    for dialect in ("mysql", "bigquery", "snowflake", "SQL Server"):
        parsed = sqlglot.parse_one(f"SELECT {model.to_sql(dialect)}", dialect_named(dialect).name)
        assert {column.name for column in parsed.find_all(sqlglot.exp.Column)} == set(model.columns)


@pytest.mark.parametrize("deepest", [2, 8])
def test_deep_and_long_trees(compiled, database, monkeypatch, deepest):
    monkeypatch.setattr(cases, "_DEEPEST", deepest)
    dialect, run = database
    for table in (chain(3000), random_table(0, rows=3000)):
        tree = learn_tree(table, "y", algorithm="cart", prune="none")
        assert max(depth for _, depth, _ in tree.model.walk()) > 20
        rows, predict = table.gather_every(10), compiled_python(tree)
        expected = tree.predict(rows).tolist()
        assert [label for (label,) in run(rows, [tree.to_sql(dialect)])] == expected
        assert [predict(row) for row in rows.to_dicts()] == expected
        assert tree.to_rules().predict(rows).tolist() == expected
        assert len(tree.to_sql(dialect)) < 500 * tree.n_leaves


def test_every_float_is_read_exactly(database):
    dialect, run = database
    random = np.random.default_rng(0)
    values = random.normal(size=300) * 10.0 ** random.integers(-300, 300, 300)
    values = [*values.tolist(), *random.random(300).round(9).tolist(), *random.random(300).tolist()]
    (found,) = run(pl.DataFrame({"x": [1]}), list(map(dialect_named(dialect).result, values)))
    assert list(map(float, found)) == values


def test_the_training_files_word_for_blank_is_blank_everywhere(write, database):
    dialect, run = database
    file = write("n,kind,y\n" + "1,a,p\n" * 9 + "1,b,q\n" * 3 + "1,NA,q\n" * 3 + "NA,a,p\n")
    tree, rows = learn_tree(file), pl.DataFrame({"kind": ["NA", "None"]})
    assert tree.predict(rows).tolist() == ["q", "p"]
    assert run(rows, [tree.to_sql(dialect)]) == [("q",), ("p",)]
    assert [compiled_python(tree)(row) for row in rows.to_dicts()] == ["q", "p"]


def test_python_takes_rows_of_text_and_rows_from_pandas(tmp_path):
    table = random_table(3, rows=400).with_columns(day=pl.date(2020, 1, pl.int_range(400) % 28 + 1))
    tree = learn_tree(table, "y", algorithm="cart", prune="none")
    table.write_csv(tmp_path / "rows.csv")
    with (tmp_path / "rows.csv").open() as file:
        for rows in (csv.DictReader(file), table.to_pandas().to_dict("records")):
            assert list(map(compiled_python(tree), rows)) == tree.predict(table).tolist()


def test_a_cut_off_holds_in_every_form(database):
    dialect, run = database
    table = random_table(1, rows=500, classes=3)
    tree, cut_off = (
        learn_tree(table, "y", algorithm="c45", max_depth=3),
        {"positive": "c1", "threshold": 0.2},
    )
    expected = tree.predict(table, **cut_off)
    assert ((expected == "c1") == (tree.predict_proba(table)[:, 1] >= 0.2)).all()
    assert (expected != tree.predict(table)).any()
    assert tree.explain(table, **cut_off)["prediction"].to_list() == expected.tolist()
    assert [
        label for (label,) in run(table, [tree.to_sql(dialect, **cut_off)])
    ] == expected.tolist()


def test_sqlite_refuses_a_missing_column():
    sql = learn_tree(TENNIS, algorithm="id3").to_sql("sqlite")
    with pytest.raises(Exception, match="no such column"):
        databases.in_sqlite(pl.DataFrame({"x": [1]}), [sql])


def test_bad_requests():
    tree = learn_tree(random_table(1, rows=200, classes=3), "y")
    for request, message in [
        (lambda: tree.to_sql("duck"), "Did you mean 'duckdb'"),
        (lambda: tree.to_sql("duckdb", "probability"), "--positive"),
        (lambda: tree.to_python(positive="c11"), "Did you mean 'c1'"),
        (lambda: tree.to_python(positive="c1", threshold=30), "from 0 to 1"),
    ]:
        with pytest.raises(InputError, match=message):
            request()
