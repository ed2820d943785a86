"""Reasons, rule post-pruning and exports, each beside the work that it should keep up with."""

from functools import partial

import polars as pl

import inducta
from benchmarks.timing import best_time, header, milliseconds, row
from benchmarks.trees.tables import Shape, make_table
from inducta.api.tables import training_rows as encoded
from inducta.api.tables import validation_rows
from inducta.data.options import USUAL
from inducta.learn.rules.post_pruning import post_prune


def _time(call: object) -> float:
    call()
    return best_time(call)[0]


def _prune(tree: inducta.DecisionTree, held: pl.DataFrame, data: object) -> object:
    return post_prune(tree.model, validation_rows(held, data, USUAL), None, None)


def run() -> None:
    """Time each job and its yardstick."""
    header(
        "Beside a yardstick, in milliseconds",
        ["Table", "Job", "Time", "Yardstick", "Time", "Ratio"],
    )
    for kind in (("numeric", "many", 2), ("mixed", "few", 26)):
        shape = Shape(*kind, 1_000_000)
        table = pl.from_pandas(make_table(shape))
        taught, held = table[:100_000], table[100_000:200_000]
        full = partial(inducta.learn_tree, taught, "y", algorithm="cart", prune="none")
        tree, data = full(max_leaves=1000), encoded(taught, "y")
        # A limit on depth gives about as many leaves sooner than a limit on leaves does.
        growing = min(
            _time(partial(full, **limit)) for limit in ({"max_leaves": 1000}, {"max_depth": 10})
        )
        pruning = _time(partial(_prune, tree, held, data))
        reasons, predicting = (_time(partial(job, table)) for job in (tree.explain, tree.predict))
        for job, ours, yardstick, theirs in (
            ("Reasons for every row", reasons, "Predicting them", predicting),
            ("Post-pruning 1,000 leaves on 100,000 rows", pruning, "Growing the tree", growing),
        ):
            row(
                [
                    shape,
                    job,
                    milliseconds(ours),
                    yardstick,
                    milliseconds(theirs),
                    f"{ours / theirs:.2f}",
                ]
            )

    header(
        "Exports, in nanoseconds a character", ["Leaves", "text", "logic", "SQL", "Python", "DOT"]
    )
    for leaves in (300, 3000, 30_000):
        tree = full(max_leaves=leaves)
        forms = (
            tree.__str__,
            tree.to_logic,
            partial(tree.to_sql, "duckdb"),
            tree.to_python,
            partial(tree.to_dot, 99),
        )
        timed = [best_time(form) for form in forms]
        row(
            [f"{tree.n_leaves:,}", *(f"{1e9 * seconds / len(text):.0f}" for seconds, text in timed)]
        )
