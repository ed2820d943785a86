from fractions import Fraction

import numpy as np
import polars as pl
import pytest

from inducta import learn_rules, learn_tree
from inducta.learn.rules import post_pruning
from tests.support.outside import TENNIS


def test_the_textbook_example(either_mode):
    rows = [
        ("Sunny", "High", "No"),
        ("Sunny", "High", "Yes"),
        *[("Rain", "High", "No")] * 2,
        ("Sunny", "Normal", "Yes"),
    ]
    held = pl.DataFrame(rows, ["Outlook", "Humidity", "PlayTennis"], orient="row")
    held = held.with_columns(Temperature=pl.lit("Hot"), Wind=pl.lit("Weak"))
    rules = learn_rules(TENNIS, algorithm="post-prune", validation=held, steps=True)
    (step,) = (own for own in rules.steps[:-1] if own.number == 4)
    scores = [[(own.right, own.matched) for own in (r.score, *r.without)] for r in step.rounds]
    assert scores == [[(1, 2), (3, 4), (1, 3)], [(3, 4), (3, 5)]]
    assert "if Humidity = High* -> No" in str(rules)
    assert "3/4 = 0.7500" in str(rules.steps)
    assert "Drop Outlook = Sunny." in str(rules.steps)


def naive_rules(tree, held):
    """The method as the textbook words it, on rows of categories that are all known."""

    def score(tests, label):
        met = [row for row in held.to_dicts() if all(row[name] == value for name, value in tests)]
        right, matched = (
            sum(row["w"] for row in met if row["y"] == label),
            sum(row["w"] for row in met),
        )
        return (Fraction(right, matched), matched) if met else (-1, 0)

    rules = []
    for leaf, path in tree.model.paths():
        label = tree.classes[tree.model.labels[leaf]]
        tests = [(own.attribute.name, own.attribute.value(own.codes[0])) for own in path]
        while tests and score(tests, label)[1]:
            shorter = max(
                (tests[:at] + tests[at + 1 :] for at in range(len(tests))),
                key=lambda own: score(own, label),
            )
            if score(shorter, label)[0] <= score(tests, label)[0]:
                break
            tests = shorter
        rules.append((frozenset(tests), label))
    return list(dict.fromkeys(sorted(rules, key=lambda own: score(*own), reverse=True)))


@pytest.mark.parametrize("seed", range(12))
def test_pruning_is_that_of_a_naive_version(either_mode, monkeypatch, seed):
    monkeypatch.setattr(post_pruning, "_WORDS_AT_A_TIME", 40)
    random = np.random.default_rng(seed)
    codes = random.integers(3, size=(230, 4))
    labels = (codes[:, 0] * codes[:, 1] + (random.random(230) < 0.2)) % (2 + seed % 3)
    table = pl.DataFrame(np.array(list("pqr"))[codes], schema=list("abcd"))
    table = table.with_columns(y=labels, w=random.integers(1, 1 + 1 + 3 * (seed % 2), 230))
    taught, held, options = (
        table[:100],
        table[100:],
        {"weight": "w"} if seed % 2 else {"ignore": "w"},
    )
    expected = naive_rules(learn_tree(taught, "y", algorithm="id3", **options), held)
    rules = learn_rules(
        taught, "y", algorithm="post-prune", validation=held, steps=seed < 4, **options
    )
    found = [
        (
            frozenset((own.attribute.name, own.attribute.value(own.codes[0])) for own in rule),
            rules.classes[verdict],
        )
        for rule, verdict in zip(rules.model.rules, rules.model.verdicts, strict=True)
    ]
    assert found[:-1] == expected[: len(rules)]
    assert len(rules) == len(expected) or found[-1] == expected[len(rules)]
    first = [
        next(label for tests, label in found if tests <= set(row.items()))
        for row in held.to_dicts()
    ]
    assert rules.predict(held).tolist() == first


def test_the_default_is_the_majority_of_the_rows_that_are_left():
    rules = learn_rules(TENNIS, algorithm="post-prune", validation=TENNIS, max_rules=2)
    assert len(rules) == 2
    assert "otherwise -> No  (7 rows, 71.4% right)" in str(rules)


@pytest.mark.parametrize("labels", [["a"], ["a", "a", "a"], ["a", "b"]])
def test_too_little_to_learn_from(labels):
    rules = learn_rules(pl.DataFrame({"x": [1] * len(labels), "y": labels}), "y")
    assert len(rules) == 0
    assert len(set(rules.predict(pl.DataFrame({"x": [1, 2]})))) == 1
