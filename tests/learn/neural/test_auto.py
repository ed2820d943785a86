import json
import re
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

import inducta
from inducta import InputError, learn_network, learn_perceptron
from tests.support.tables import random_table

BOTH = pytest.mark.parametrize("learn", [learn_perceptron, learn_network])
GATES = {"and": [0, 0, 0, 1], "or": [0, 1, 1, 1], "nand": [1, 1, 1, 0], "xor": [0, 1, 1, 0]}


def gate(name):
    return pl.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "y": GATES[name]})


def flat(model):
    return np.concatenate([own.ravel() for own in model.weights])


@pytest.mark.parametrize("name", GATES)
def test_gates_for_twenty_seeds(name):
    learn = learn_network if name == "xor" else learn_perceptron
    for seed in range(20):
        assert learn(gate(name), seed=seed).predict(gate(name)).tolist() == GATES[name]


def test_a_perceptron_cannot_learn_xor():
    assert "Did not converge" in str(learn_perceptron(gate("xor")))


@BOTH
def test_columns_on_any_scale(learn):
    a, b = np.random.default_rng(0).normal(size=(2, 600))
    days = [date(2020, 1, 1) + timedelta(int(own)) for own in 100 * (a - b)]
    table = pl.DataFrame({"a": 1e9 + a * 1e6, "b": b / 1e3, "c": 0.1, "d": days, "y": a + b > 0})
    model = learn(table[:400])
    assert inducta.evaluate(model, table[400:]).accuracy > 0.95
    assert np.array_equal(model.predict(table.with_columns(c=7)), model.predict(table))
    assert model.explain(table)["reason"].str.contains(r"d = 20\d\d-").any()


@BOTH
@pytest.mark.parametrize("algorithm", ["auto", "classic"])
def test_overflow_is_an_error(learn, algorithm):
    table = random_table(0, rows=300, blanks=False)
    with pytest.raises(InputError, match="overflowed"):
        learn(table, algorithm=algorithm, rate=1e300)


@BOTH
def test_infinity_is_refused(learn):
    table = random_table(0, rows=50)
    infinite = table.with_columns(many=np.inf)
    for job in (learn, learn(table).predict):
        with pytest.raises(InputError, match="'many' is infinite"):
            job(infinite)


@BOTH
def test_the_seed_alone_decides_the_weights(learn):
    table = pl.DataFrame(np.random.default_rng(0).normal(size=(3000, 500)))
    table = table.with_columns(y=table[:, 0] > 0)
    first, again, other = (
        flat(learn(table, epochs=2, seed=seed, threads=threads))
        for seed, threads in ((0, 1), (0, 2), (1, 2))
    )
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_the_printed_formula_is_the_model():
    table = random_table(3, rows=400, classes=2).drop_nulls()
    model = learn_perceptron(table)
    formula = " ".join(str(model).split("\n\n")[0].split()).removeprefix("score = ")
    formula = re.sub(r"\[(\w+) = (\w+)\]", r"(str(\1).lower() == '\2')", formula)
    rows = table.vstack(table[:5].with_columns(kind=pl.lit("new")))
    scores = np.array([eval(formula, {}, row) for row in rows.to_dicts()])
    assert model.predict_proba(rows)[:, 1] == pytest.approx(1 / (1 + np.exp(-scores)))


@BOTH
@pytest.mark.parametrize("seed", range(6))
def test_every_form_agrees(learn, seed, tmp_path):
    table = random_table(seed, rows=[40, 700][seed % 2])
    model = learn(table)
    model.save(tmp_path / "model.json")
    loaded, rows = inducta.load(tmp_path / "model.json"), random_table(seed + 9, 3000, categories=8)
    shares = model.predict_proba(rows)
    assert type(loaded) is type(model)
    assert str(loaded) == str(model)
    assert loaded.predict_proba(rows.to_pandas()) == pytest.approx(shares, abs=1e-9)
    assert shares.sum(axis=1) == pytest.approx(1)
    assert model.predict(rows).tolist() == model.classes[shares.argmax(axis=1)].tolist()
    assert model.explain(rows)["prediction"].to_list() == model.predict(rows).tolist()
    assert len(model.explain(rows[:0])) == len(model.predict(rows[:0])) == 0


def test_contributions_add_up_to_the_change_from_a_typical_row():
    a, b, c = np.random.default_rng(0).normal(size=(3, 1500))
    table = pl.DataFrame({"a": a, "b": b, "c": c, "y": 500 + 90 * a + 10 * b * b})
    model = learn_network(table, hidden=(30, 10), activation="tanh")
    assert inducta.evaluate(model, table).r2 > 0.99
    change = model.predict(table) - model.predict(table.mean())
    assert model.contributions(table).sum_horizontal().to_numpy() == pytest.approx(change, abs=1)
    assert model.explain(table.filter(abs(a) > 1))["reason"].str.starts_with("a = ").all()


def test_early_stopping_keeps_the_best_weights():
    table, held = (
        random_table(1, rows=900, classes=2)[part] for part in (slice(300), slice(300, None))
    )
    model = learn_network(table, validation=held, rate=0.02)
    chances = model.predict_proba(held)[np.arange(600), (held["y"] == "c1").cast(int)]
    assert model.training.best_epoch < len(model.training.losses)
    assert -np.log(chances).mean() == pytest.approx(min(model.training.held_losses), rel=1e-4)


@BOTH
def test_balance_finds_a_rare_class(learn):
    x, noise = np.random.default_rng(0).normal(size=(2, 4000))
    table = pl.DataFrame({"x": x, "y": x + noise > 2.9})
    recall = [
        inducta.evaluate(learn(table, balance=own), table).recall[True] for own in (False, True)
    ]
    assert recall[0] < 0.5 < recall[1]


@pytest.mark.parametrize(
    "damage",
    [
        lambda file: file["layers"][0][0].pop(),
        lambda file: file["layers"].pop(),
        lambda file: file["inputs"].pop(),
        lambda file: file["inputs"][2]["categories"].__setitem__(0, 99),
        lambda file: file["training"].update(losses=[]),
        lambda file: file.update(output="linear"),
    ],
)
def test_a_damaged_file_is_refused(damage, tmp_path):
    path = tmp_path / "model.json"
    learn_network(random_table(0), epochs=1).save(path)
    file = json.loads(path.read_text())
    damage(file)
    path.write_text(json.dumps(file))
    with pytest.raises(InputError, match="not a whole"):
        inducta.load(path)


@pytest.mark.parametrize("command", ["perceptron", "network"])
def test_the_commands(cli, command, data, tmp_path):
    table, model = data / "tables/vote.arff", tmp_path / "model.json"
    result = json.loads(cli(command, table, "--save", model, "--json", "--steps").out)
    assert result["accuracy"] > 0.92
    assert result["size"] == flat(inducta.load(model)).size
    assert "physician-fee-freeze = y (+" in cli("predict", model, table, "--why", "--proba").out
    assert json.loads(cli("evaluate", model, table, "--json").out)["accuracy"] > 0.95


@pytest.mark.parametrize("balance", [False, True])
def test_the_scale_of_the_weights_does_not_matter(compiled, balance):
    random = np.random.default_rng(0)
    x = random.normal(size=(400, 3))
    table = pl.DataFrame(x).with_columns(y=x[:, 0] + x[:, 1] > 1, w=random.random(400) + 0.5)
    small, large = (
        learn_perceptron(table.with_columns(pl.col("w") * own), "y", weight="w", balance=balance)
        for own in (1, 2**20)
    )
    assert small.weights.tolist() == large.weights.tolist()
