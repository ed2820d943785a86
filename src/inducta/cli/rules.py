"""`inducta rules`."""

from inducta.api.rules import learn_rules
from inducta.api.trees import learn_tree
from inducta.cli.help import options_of
from inducta.cli.learning import Lesson, RunOptions, TableOptions
from inducta.learn.rules.settings import Algorithm


@options_of(learn_tree, learn_rules)
def rules(
    file: str,
    /,
    *,
    table: TableOptions | None = None,
    algorithm: Algorithm = "auto",
    max_rules: int | None = None,
    validation: str | None = None,
    max_depth: int | None = None,
    min_leaf: int | None = None,
    balance: bool = False,
    run: RunOptions | None = None,
) -> None:
    """Learn an ordered list of if-then rules.

    Args:
        file: CSV, Parquet, Excel, ARFF or C4.5; a folder or a pattern; or - for standard input.
    """
    limits = {"max_rules": max_rules, "max_depth": max_depth, "min_leaf": min_leaf}
    options = {"algorithm": algorithm, "balance": balance, **limits}
    Lesson(file, table, run, validation).teach(learn_rules, options, ("rules", "rule", "rules"))
