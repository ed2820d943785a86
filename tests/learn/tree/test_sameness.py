"""What must not change a tree."""

import pytest

from inducta import learn_tree
from inducta.core import kernel
from tests.support.tables import random_table

ALGORITHMS = ["auto", "id3", "cls", "c45", "cart"]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("seed", range(3))
def test_plain_and_compiled_kernels_agree(monkeypatch, algorithm, seed):
    table, texts = random_table(seed, rows=70 if algorithm == "auto" else 300), []
    monkeypatch.setattr("inducta.learn.tree.build.expect", id)  # so that one run changes midway
    for budget in (float("inf"), 5_000, -1):
        monkeypatch.setattr(kernel._Process, "budget", budget)
        texts.append(str(learn_tree(table, "y", algorithm=algorithm)))
    assert len(set(texts)) == 1


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_threads_and_row_order_change_nothing(compiled, algorithm):
    table = random_table(4, rows=60_000, classes=3, categories=30)
    expected = str(learn_tree(table, "y", algorithm=algorithm, threads=1))
    assert str(learn_tree(table, "y", algorithm=algorithm, threads=3)) == expected
    shuffled = table.sample(fraction=1, shuffle=True, seed=1)
    assert str(learn_tree(shuffled, "y", algorithm=algorithm, threads=2)) == expected


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("seed", range(4))
def test_keeping_the_steps_changes_nothing(compiled, algorithm, seed):
    table = random_table(seed, rows=40 * 3**seed)
    shown = learn_tree(table, "y", algorithm=algorithm, steps=True)
    assert str(shown) == str(learn_tree(table, "y", algorithm=algorithm))
    assert str(shown.steps).count("At the root") == 1
