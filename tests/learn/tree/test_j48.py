"""Weka 3.6.14's J48, at its defaults, on the tables without blanks: leaves, nodes, rows right."""

import pytest

from inducta import evaluate, learn_tree

J48 = {
    "car.arff": (131, 182, 1664),
    "c45/car.data": (131, 182, 1664),
    "contact-lenses.arff": (4, 7, 22),
    "credit-g.arff": (103, 140, 855),
    "diabetes.arff": (20, 39, 646),
    "glass.arff": (30, 59, 206),
    "ionosphere.arff": (18, 35, 350),
    "iris.arff": (5, 9, 147),
    "kr-vs-kp.arff.gz": (31, 59, 3185),
    "letter.arff.gz": (1226, 2451, 19269),
    "nursery.arff.gz": (359, 511, 12718),
    "segment-challenge.arff": (34, 67, 1485),
    "tic-tac-toe.arff": (95, 142, 898),
    "weather.nominal.arff": (5, 8, 14),
    "weather.numeric.arff": (5, 8, 14),
}


@pytest.mark.parametrize("name", J48)
def test_c45_gives_the_tree_of_j48(data, compiled, name):
    file = data / "tables" / name
    tree = learn_tree(file, algorithm="c45")
    assert (tree.n_leaves, tree.n_nodes, evaluate(tree, file).confusion.trace()) == J48[name]
