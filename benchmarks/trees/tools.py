"""Each tool, set to grow one unpruned tree, by entropy or squared error, on all rows and columns.

A tool is a function from a pandas frame to two others: one that fits, and one that predicts. What
it does before it returns them is not timed.
"""

import warnings
from collections.abc import Callable
from typing import Any

import pandas as pd

Calls = tuple[Callable[[], Any], Callable[[Any], Any]]


def inducta_tree(frame: pd.DataFrame, depth: int | None, threads: int) -> Calls:
    """CART's two-way splits, with subsets of categories."""
    import inducta

    options = {"algorithm": "cart", "prune": "none"}
    options |= {"task": "regression"} if _numeric(frame) else {"criterion": "entropy"}
    return (
        lambda: inducta.learn_tree(frame, "y", max_depth=depth, threads=threads, **options),
        lambda tree: tree.predict(frame, threads=threads),
    )


def sklearn_tree(frame: pd.DataFrame, depth: int | None, threads: int) -> Calls:
    """One thread, which is all that it can use. Categories are given as their codes, for free."""
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    inputs = frame.drop(columns="y").apply(lambda c: c.cat.codes if c.dtype == "category" else c)
    learner = (
        DecisionTreeRegressor() if _numeric(frame) else DecisionTreeClassifier(criterion="entropy")
    )
    learner.set_params(max_depth=depth, random_state=0)
    return lambda: learner.fit(inputs, frame["y"]), lambda tree: tree.predict(inputs)


def ydf_tree(frame: pd.DataFrame, depth: int | None, threads: int) -> Calls:
    """Its CART learner, with no rows held back. It counts the root as a level."""
    import ydf

    ydf.verbose(0)
    learner = ydf.CartLearner(
        label="y",
        task=ydf.Task.REGRESSION if _numeric(frame) else ydf.Task.CLASSIFICATION,
        max_depth=-1 if depth is None else depth + 1,
        min_examples=1,
        min_vocab_frequency=1,
        validation_ratio=0.0,
        num_threads=threads,
    )
    return lambda: learner.train(frame), lambda tree: tree.predict(frame, num_threads=threads)


def lightgbm_tree(frame: pd.DataFrame, depth: int | None, threads: int) -> Calls:
    """A single tree, on 255 bins.

    It would need a tree for each of 26 classes. It is timed on just one, which fits the class's
    number: far less work than a classifier, and so the harder comparison for us.
    """
    import lightgbm

    warnings.filterwarnings("ignore", module="lightgbm")
    inputs, labels = frame.drop(columns="y"), frame["y"].to_numpy()
    options = {
        "objective": "binary" if labels.max() == 1 else "regression",
        "num_leaves": min(len(frame), 131_072) if depth is None else 2**depth,  # its own limit
        "max_depth": -1 if depth is None else depth,
        "min_data_in_leaf": 1,
        "min_sum_hessian_in_leaf": 0,
        "num_threads": threads,
        "verbose": -1,
    }
    return (
        lambda: lightgbm.train(options, lightgbm.Dataset(inputs, labels), num_boost_round=1),
        lambda tree: tree.predict(inputs, num_threads=threads),
    )


def _numeric(frame: pd.DataFrame) -> bool:
    return frame["y"].dtype == float


TOOLS = {
    "inducta": inducta_tree,
    "scikit-learn": sklearn_tree,
    "YDF": ydf_tree,
    "LightGBM": lightgbm_tree,
}
