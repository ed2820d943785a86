import json
import random
from datetime import date, datetime

import polars as pl
import pytest

from inducta import InputError, learn_tree, load
from tests.support.tables import random_table


@pytest.fixture
def file(tmp_path):
    learn_tree(random_table(1, rows=200), "y", algorithm="c45", max_depth=3).save(
        tmp_path / "model.json"
    )
    return tmp_path / "model.json"


@pytest.mark.parametrize("algorithm", ["auto", "id3", "cls", "c45", "cart"])
@pytest.mark.parametrize("seed", range(5))
def test_a_loaded_tree_is_the_saved_one(compiled, tmp_path, algorithm, seed):
    tree = learn_tree(random_table(seed, rows=200), "y", algorithm=algorithm, balance=seed == 1)
    tree.save(tmp_path / "model.json")
    loaded, new = load(tmp_path / "model.json"), random_table(9, rows=300, categories=8)
    assert str(loaded) == str(tree)
    assert (loaded.predict_proba(new) == tree.predict_proba(new)).all()


@pytest.mark.parametrize(
    "values",
    [
        [date(1900, 1, 1), date(2020, 1, 1)],
        [datetime(2020, 1, 1, 1), datetime(2020, 1, 1, 1, 0, 0, 1)],
        [2**60, 2**60 + 1],
        [float("-inf"), float("inf")],
        [False, True],
        [1.5, 2.0],
        ["007", "7"],
    ],
)
def test_every_type_survives_as_a_column_and_as_the_target(tmp_path, values):
    table = pl.DataFrame({"x": values * 4, "y": values * 4})
    tree = learn_tree(table, "y")
    tree.save(tmp_path / "model.json")
    predicted = load(tmp_path / "model.json").predict(table).tolist()
    assert predicted == tree.classes.tolist() * 4
    if not isinstance(values[0], date) and float("inf") not in values:  # which become text
        assert (predicted[:2], type(predicted[0])) == (values, type(values[0]))


def test_a_file_cut_short(file):
    file.write_bytes(file.read_bytes()[:-40])
    with pytest.raises(InputError, match="not a whole inducta model"):
        load(file)


def test_a_cycle(file):
    model = json.loads(file.read_text())
    model["nodes"][0]["children"] = [0, 1]
    file.write_text(json.dumps(model))
    with pytest.raises(InputError, match="do not form a tree"):
        load(file)


def test_a_newer_format(file):
    file.write_text(json.dumps(json.loads(file.read_text()) | {"version": 99}))
    with pytest.raises(InputError, match="Upgrade inducta"):
        load(file)


def test_any_edit_gives_an_error_or_a_model_that_works(file, monkeypatch):
    from inducta.core import kernel

    monkeypatch.setattr(kernel._Process, "budget", float("inf"))  # where bounds are checked
    original, table, chance = file.read_text(), random_table(1, rows=20), random.Random(0)
    outcomes = set()
    for _ in range(600):
        model = holder = json.loads(original)
        while True:
            key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if not (holder[key] and isinstance(holder[key], dict | list)) or chance.random() < 0.1:
                break
            holder = holder[key]
        holder[key] = chance.choice([-1, 0, 1, 2, 7, 2**40, 1e308, "", "category", None, [], [0]])
        file.write_text(json.dumps(model))
        try:
            tree = load(file)
            outcomes.add(bool(str(tree)) and len(tree.predict(table)))
        except InputError:
            outcomes.add("refused")
    assert outcomes == {"refused", 20}


@pytest.mark.filterwarnings("error")
def test_an_edited_list_of_rules_is_refused_or_safe(plain, tmp_path):
    path, table, chooser = tmp_path / "rules.json", random_table(1, rows=60), random.Random(0)
    learn_tree(table, "y", algorithm="cart", prune="none", max_depth=3).to_rules().save(path)
    text, refused = path.read_text(), 0
    for _ in range(200):
        model = json.loads(text)
        rule = chooser.choice(model["rules"][:-1])
        edited = chooser.choice([rule, *rule["conditions"] * 3])
        field = chooser.choice(list(edited) + ["above", "all_but", "values"] * (edited is not rule))
        edited[field] = chooser.choice([0, 1, 3, 99, -1, 1e308, None, False, [], [0], [0, 0], [99]])
        path.write_text(json.dumps(model))
        try:
            rules = load(path)
        except InputError:
            refused += 1
        else:
            assert rules.explain(table).height == len(table)
            assert str(rules) and rules.to_sql("duckdb") and rules.to_python()
    assert 0 < refused < 200
