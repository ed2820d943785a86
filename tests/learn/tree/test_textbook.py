import polars as pl
import pytest

from inducta import InputError, learn_tree
from inducta.model.steps import NodeStep, Outcome
from tests.support.outside import TENNIS, TEXTBOOK

GAINS = [
    ("play-tennis", (), 0.9403, [0.2467, 0.0292, 0.1518, 0.0481], "Outlook"),
    ("play-tennis", ("Sunny",), 0.9710, [0.5710, 0.9710, 0.0200], "Humidity"),
    ("play-tennis", ("Rain",), 0.9710, [0.0200, 0.0200, 0.9710], "Wind"),
    ("buys-computer", (), 0.9403, [0.2467, 0.0292, 0.1518, 0.0481], "age"),
    ("buys-computer", ("<=30",), 0.9710, [0.5710, 0.9710, 0.0200], "student"),
    ("buys-computer", (">40",), 0.9710, [0.0200, 0.0200, 0.9710], "credit_rating"),
    ("appearance", (), 0.9544, [0.0032, 0.4544, 0.3476], "hair"),
    ("appearance", ("blond",), 1.0, [0.0, 1.0], "eyes"),
]


def values(path):
    return tuple(test.attribute.categories[test.codes[0]] for test in path)


def nodes(name, **options):
    tree = learn_tree(TEXTBOOK / f"{name}.csv", algorithm="id3", steps=True, **options)
    return {values(step.path): step for step in tree.steps if isinstance(step, NodeStep)}


def paths(tree):
    """Each leaf's class, by the values on the way to it."""
    model, path, found = tree.model, [], {}
    for node, depth, condition in model.walk():
        path[depth - 1 :] = [condition]
        if not model.splits.nodes[node]["n_children"]:
            found[values(path)] = tree.classes[model.labels[model.leaf_numbers[node]]]
    return found


def day(*cells):
    return pl.DataFrame([cells], ["Outlook", "Temperature", "Humidity", "Wind"], orient="row")


@pytest.mark.parametrize(("name", "path", "entropy", "gains", "chosen"), GAINS)
def test_gains(either_mode, name, path, entropy, gains, chosen):
    step = nodes(name)[path]
    assert round(step.impurity, 4) == entropy
    assert [round(candidate.gain, 4) for candidate in step.candidates] == gains
    assert step.chosen.name == chosen


def test_the_table_behind_a_gain():
    outlook, temperature, *_ = nodes("play-tennis")[()].candidates
    table = {values([b.condition]): (b.counts, round(b.impurity, 4)) for b in temperature.branches}
    assert table == {
        ("Hot",): ((2, 2), 1),
        ("Mild",): ((2, 4), 0.9183),
        ("Cool",): ((1, 3), 0.8113),
    }
    height = nodes("appearance")[()].candidates[0]
    sums = [round(candidate.remainder, 4) for candidate in (temperature, outlook, height)]
    assert sums == [0.9111, 0.6935, 0.9512]


def test_steps_print_the_fractions_and_name_the_rows(notices):
    text = str(learn_tree(TENNIS, algorithm="id3", steps=True).steps)
    assert "Entropy = −5/14 log₂ 5/14 − 9/14 log₂ 9/14 = 0.9403" in text
    assert "Gain(Outlook) = 0.9403 − 0.6935 = 0.2467" in text
    assert "Rows: D1, D2, D8, D9, D11" in text
    assert any("Set aside 'Day'" in notice for notice in notices)


@pytest.mark.parametrize(
    ("name", "leaves"), [("play-tennis", 5), ("buys-computer", 5), ("appearance", 4)]
)
def test_id3_sizes(name, leaves):
    assert learn_tree(TEXTBOOK / f"{name}.csv", algorithm="id3").n_leaves == leaves


def test_id3_predicts():
    tree = learn_tree(TENNIS, algorithm="id3")
    assert tree.predict(day("Sunny", "Hot", "High", "Weak")).tolist() == ["No"]


def test_an_empty_branch_and_a_node_without_attributes_take_the_majority():
    table = pl.DataFrame({"a": list("pppppqqqq"), "b": list("xxxyyxyzz"), "y": list("BBAAAAAAA")})
    table = pl.concat([table, pl.DataFrame({"a": ["p"] * 2, "b": ["x"] * 2, "y": ["B"] * 2})])
    tree = learn_tree(table, algorithm="id3", split="a", steps=True)
    assert paths(tree) == {("p", "x"): "B", ("p", "y"): "A", ("p", "z"): "B", ("q",): "A"}
    outcomes = {values(step.path): step.outcome for step in tree.steps}
    assert (outcomes["p", "x"], outcomes["p", "z"]) == (Outcome.NO_SPLIT, Outcome.EMPTY)


def test_cls_follows_its_order_and_drops_empty_branches():
    file = TEXTBOOK / "appearance.csv"
    assert paths(learn_tree(file, algorithm="cls", order=["height", "hair", "eyes"])) == {
        ("short", "blond", "blue"): "+",
        ("short", "blond", "brown"): "-",
        ("short", "dark"): "-",
        ("tall", "blond", "blue"): "+",
        ("tall", "blond", "brown"): "-",
        ("tall", "dark"): "-",
        ("tall", "red"): "+",
    }
    assert str(learn_tree(file, algorithm="cls", order="eyes")).startswith("eyes = blue")


def test_a_tree_built_by_hand():
    splits = ["Humidity", "High/Wind", "High/*/Outlook", "Normal/Outlook", "Normal/Rain/Wind"]
    tree = learn_tree(TENNIS, algorithm="id3", split=splits)
    assert tree.n_leaves == 10
    assert tree.predict(day("Sunny", "Hot", "Normal", "Weak")).tolist() == ["Yes"]
    assert {path for path, label in paths(tree).items() if label == "Yes"} == {
        ("High", "Strong", "Overcast"),
        ("High", "Weak", "Overcast"),
        ("High", "Weak", "Rain"),
        ("Normal", "Sunny"),
        ("Normal", "Overcast"),
        ("Normal", "Rain", "Weak"),
    }


@pytest.mark.parametrize("algorithm", ["auto", "id3", "cls", "c45", "cart"])
def test_a_split_fixed_by_hand_survives_pruning(algorithm):
    tree = learn_tree(TENNIS, algorithm=algorithm, split=["Wind", "Strong/Temperature"])
    assert str(tree).startswith("Wind = Strong  (6 rows)\n|  Temperature ")


def test_a_misspelt_split_names_the_near_match():
    with pytest.raises(InputError, match="Did you mean 'Strong'"):
        learn_tree(TENNIS, split=["Wind", "Strng/Outlook"])
    with pytest.raises(InputError, match="Did you mean 'Wind'"):
        learn_tree(TENNIS, split="Wnd")


def test_a_split_that_cannot_be_made_is_reported(notices):
    learn_tree(TENNIS, algorithm="id3", split=["Outlook", "Overcast/Wind"])
    assert "'Overcast/Wind' was not made" in notices[-1]
