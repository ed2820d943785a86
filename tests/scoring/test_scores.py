import numpy as np
import polars as pl
import pytest
from sklearn import metrics

from inducta import InputError, cross_validate, evaluate, learn_tree
from tests.support.tables import random_table, with_weights


@pytest.mark.parametrize("weight", [None, "w"])
def test_scores_are_those_of_scikit_learn(weight):
    table = with_weights(random_table(0, rows=900, classes=2), 0, whole=False)
    tree = learn_tree(table[:500], "y", weight=weight, ignore=() if weight else "w")
    new = table[500:]
    scores, given = evaluate(tree, new), {"sample_weight": new["w"] if weight else None}
    pair = new["y"], tree.predict(new)
    assert scores.accuracy == pytest.approx(metrics.accuracy_score(*pair, **given))
    assert scores.confusion == pytest.approx(metrics.confusion_matrix(*pair, **given))
    recall = metrics.recall_score(*pair, average=None, **given)
    assert list(scores.recall.values()) == pytest.approx(recall)
    area = metrics.roc_auc_score(new["y"], tree.predict_proba(new)[:, 1], **given)
    assert scores.auc == pytest.approx(area)


def test_cross_validation_never_scores_a_row_that_was_learned(compiled):
    random = np.random.default_rng(0)
    noise = pl.DataFrame({"x": random.random(2000), "y": random.integers(2, size=2000)})
    options = {"algorithm": "cart", "prune": "none"}
    assert evaluate(learn_tree(noise, "y", **options), noise).accuracy == 1
    scores = cross_validate(learn_tree, noise, target="y", **options)
    assert scores.rows == 2000
    assert scores.accuracy == pytest.approx(0.5, abs=0.05)


def test_folds_follow_the_seed_and_not_the_order_of_the_rows(compiled):
    table = random_table(0, rows=400)
    first, again, other = (
        cross_validate(learn_tree, rows, "y", seed=seed).confusion.tolist()
        for rows, seed in ((table, 0), (table.reverse(), 0), (table, 1))
    )
    assert first == again != other
    turned = table.select(table.columns[::-1])
    assert cross_validate(learn_tree, turned, "y", max_depth=1).accuracy == (
        cross_validate(learn_tree, table, "y", max_depth=1).accuracy
    )


def test_a_class_that_training_never_saw_counts_as_wrong(notices):
    tree = learn_tree(pl.DataFrame({"x": [1, 9] * 4, "y": list("ab") * 4}), "y")
    assert evaluate(tree, pl.DataFrame({"x": [1, 9], "y": ["a", "c"]})).accuracy == 0.5
    assert "never saw: 'c'" in notices[0]
    with pytest.raises(InputError, match="are not the model's"):
        evaluate(tree, pl.DataFrame({"x": [1, 9], "y": ["a.", "b."]}))
