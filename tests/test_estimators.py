import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import check_estimator

from inducta import learn_tree
from inducta.estimators import (
    NetworkClassifier,
    NetworkRegressor,
    PerceptronClassifier,
    RuleClassifier,
    TreeClassifier,
    TreeRegressor,
)
from tests.support.tables import random_table


@pytest.mark.parametrize(
    "estimator",
    [
        TreeClassifier,
        TreeRegressor,
        RuleClassifier,
        PerceptronClassifier,
        NetworkClassifier,
        NetworkRegressor,
    ],
)
def test_scikit_learn_accepts_the_estimators(compiled, estimator):
    results = check_estimator(estimator(), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 45


def test_the_estimator_learns_the_tree_of_the_function():
    table = random_table(0, rows=300)
    for frame in (table.drop("y"), table.drop("y").to_pandas()):
        fitted = TreeClassifier("c45").fit(frame, table["y"])
        assert str(fitted.model_) == str(learn_tree(table, "y", algorithm="c45"))


def test_no_column_is_set_aside():
    frame, y = pd.DataFrame({"id": range(40)}), np.arange(40) > 19
    assert TreeClassifier().fit(frame, y).score(frame, y) == 1


def test_a_grid_search(compiled):
    table = random_table(0, rows=600, classes=4).to_pandas()
    search = GridSearchCV(TreeClassifier(), {"max_depth": [0, 6]})
    assert search.fit(table.drop(columns="y"), table["y"]).best_params_ == {"max_depth": 6}
