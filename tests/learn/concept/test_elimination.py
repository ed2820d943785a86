import io
import json
from itertools import product

import numpy as np
import polars as pl
import pytest

from inducta import InputError, LimitError, cross_validate, learn_concept, load
from tests.support.outside import EXAMPLES, TENNIS, TEXTBOOK

SPORT = TEXTBOOK / "enjoy-sport.csv"


def test_the_textbook_examples():
    circles = learn_concept(TEXTBOOK / "circles.csv", steps=True)
    assert [step.after.size for step in circles.steps] == [4, 3, 1]
    assert "All of them: (small, circle), (small, ?), (?, circle)" in str(circles.steps)
    assert "(small, ?) leaves G, since it does not cover the row" in str(circles.steps)
    assert circles.specific == circles.general == [{"shape": "circle"}]
    assert circles.converged and circles.next_question() is None

    sport = learn_concept(SPORT, steps=True)
    assert [step.after.size for step in sport.steps] == [64, 32, 28, 6]
    assert sport.specific == [{"Sky": "Sunny", "AirTemp": "Warm", "Wind": "Strong"}]
    assert sport.general == [{"Sky": "Sunny"}, {"AirTemp": "Warm"}]
    assert sport.predict_proba(pl.DataFrame([sport.next_question()])).tolist() == [[0.5, 0.5]]


def covers(hypothesis, row):
    return all(row[name] == value for name, value in hypothesis.items())


@pytest.mark.parametrize("seed", range(80))
def test_the_space_is_that_of_an_enumeration(seed, tmp_path):
    random, names, other = np.random.default_rng(seed), "abcd", "any other value"
    cells = random.choice(
        ["p", "p", "p", "q", "r", None][: 5 + seed % 2], (random.integers(1, 9), 4)
    )
    table = pl.DataFrame(cells.tolist(), dict.fromkeys(names, pl.String), orient="row")
    table = pl.concat([table, pl.DataFrame(dict.fromkeys(names, "q"))])
    wanted = dict.fromkeys(random.choice(list(names), seed % 4).tolist(), "p")
    labels = [covers(wanted, row) != (random.random() < 0.05) for row in table.to_dicts()]
    table = table.with_columns(y=pl.Series(["yes" if own else "no" for own in labels]))

    domains = [[*table[name].drop_nulls().unique(), other] for name in names]
    every = [
        {name: value for name, value in zip(names, values, strict=True) if value}
        for values in product(*([None, *own] for own in domains))
    ]
    fitting = [own for own in every if [covers(own, row) for row in table.to_dicts()] == labels]
    size = len(fitting) + (not any(labels))
    model = learn_concept(table, "y", positive="yes", use=list(names), steps=True)
    model.save(tmp_path / "model.json")
    turned = learn_concept(table.reverse(), "y", positive="yes", use=list(names))
    assert model.size == turned.size == model.steps[-1].after.size == size
    assert model.converged == (size == 1)
    if not size:
        rows = [int(name.removeprefix("row ")) - 1 for name in model.model.conflict]
        named = [(table.row(at, named=True), labels[at]) for at in rows]
        assert not any(all(covers(own, row) == label for row, label in named) for own in every)
        with pytest.raises(InputError, match="inducta rules"):
            model.predict(table)
        return

    least = [own for own in fitting if not any(h.items() < own.items() for h in fitting)]
    assert sorted(map(str, model.general)) == sorted(map(str, least))
    assert (model.general, model.specific) == (turned.general, turned.specific)
    assert model.specific == ([max(fitting, key=len)] if any(labels) else [])
    new = pl.DataFrame(list(product(*domains)), list(names), orient="row")
    votes = np.array([sum(covers(own, row) for own in fitting) for row in new.to_dicts()])
    negative = "no" if not all(labels) else "not yes"
    for own in (model, load(tmp_path / "model.json")):
        assert own.predict_proba(new)[:, 1] == pytest.approx(votes / size)
        assert own.predict(new).tolist() == [{0: negative, size: "yes"}.get(n) for n in votes]
        assert own.explain(new)["prediction"].to_list() == own.predict(new).tolist()
    if size > 1:
        asked = sum(covers(own, model.next_question()) for own in fitting)
        assert 0 < asked < size
        assert abs(2 * asked - size) == abs(2 * votes[votes > 0] - size).min()


def pairs_table(pairs, random=None):
    """One positive row, and negative rows that each differ from it in two columns."""
    rows = np.zeros((pairs + 1, 60), int)
    for at in range(pairs):
        rows[at + 1, random.choice(60, 2, replace=False) if random else [2 * at, 2 * at + 1]] = 1
    return pl.DataFrame(rows).with_columns(y=pl.int_range(pairs + 1) == 0)


def test_an_exponential_boundary_is_not_listed():
    model = learn_concept(pairs_table(30), "y")
    assert model.size == 3**30
    with pytest.raises(LimitError):
        _ = model.general

    table = pairs_table(250, np.random.default_rng(0))
    model = learn_concept(table, "y")
    assert model.size is None
    assert model.predict(table).tolist() == table["y"].to_list()
    assert model.predict(pl.DataFrame([model.next_question()])).tolist() == [None]
    assert "too many" in str(model)
    with pytest.raises(LimitError):
        model.predict_proba(table)


def test_numbers_are_cut_into_intervals(compiled):
    table = pl.DataFrame(
        {"age": range(200), "noise": np.arange(200) * 7 % 13, "flag": np.arange(200) % 2}
    )
    table = table.with_columns(y=pl.col("age").is_between(50, 149) & (pl.col("flag") == 1))
    model = learn_concept(table, "y", cuts={"age": [49, 149]})
    assert model.specific == [{"age": "49 < age <= 149", "flag": 1}]
    assert cross_validate(learn_concept, table, "y", cuts={"age": [49, 149]}).accuracy == 1
    open_ended = learn_concept(
        table.filter(pl.col("y") | (pl.col("flag") == 0)), "y", cuts={"age": [49]}
    )
    assert open_ended.predict(pl.DataFrame([open_ended.next_question()])).tolist() == [None]


def test_conflicting_rows_are_named(cli):
    out = cli("concept", TENNIS).out
    assert "also covers the negative D1" in out
    assert "inducta rules" in out


def test_asking_converges(cli, monkeypatch, tmp_path):
    model, answers = learn_concept(EXAMPLES / "builds.csv", positive="fails"), ["what?"]
    while question := model.next_question():
        fails = question["compiler"] == "clang" and question["linking"] == "static"
        model = model.with_example(question, fails)
        answers.append("y" if fails else "n")
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(answers)))
    arguments = "--positive", "fails", "--ask", "--json", "--save", tmp_path / "m.json"
    record = json.loads(cli("concept", EXAMPLES / "builds.csv", *arguments).out)
    assert (record["size"], record["specific"]) == (1, [{"compiler": "clang", "linking": "static"}])
    assert (
        "every hypothesis says yes"
        in cli("predict", tmp_path / "m.json", EXAMPLES / "builds.csv", "--why", "--proba").out
    )
    assert "100%" in cli("evaluate", tmp_path / "m.json", EXAMPLES / "builds.csv").out
