"""`inducta perceptron` and `inducta network`."""

from typing import Annotated

from cyclopts import Parameter

from inducta.api.neural import learn_network, learn_perceptron
from inducta.api.trees import learn_tree
from inducta.cli.help import options_of
from inducta.cli.learning import Lesson, RunOptions, TableOptions
from inducta.learn.neural.settings import Activation, Algorithm

Weights = Annotated[str | None, Parameter(allow_leading_hyphen=True)]


@options_of(learn_tree, learn_perceptron)
def perceptron(
    file: str,
    /,
    *,
    table: TableOptions | None = None,
    algorithm: Algorithm = "auto",
    rate: float | None = None,
    epochs: int | None = None,
    start: Weights = None,
    positive: str | None = None,
    balance: bool = False,
    run: RunOptions | None = None,
) -> None:
    """Train a perceptron.

    Args:
        file: CSV, Parquet, Excel, ARFF or C4.5; a folder or a pattern; or - for standard input.
    """
    options = _own(locals())
    Lesson(file, table, run).teach(learn_perceptron, options, ("perceptron", "weight", "weights"))


@options_of(learn_tree, learn_perceptron, learn_network)
def network(
    file: str,
    /,
    *,
    table: TableOptions | None = None,
    algorithm: Algorithm = "auto",
    hidden: str | None = None,
    activation: Activation | None = None,
    rate: float | None = None,
    epochs: int | None = None,
    batch_size: int | None = None,
    weight_decay: float | None = None,
    early_stopping: Annotated[bool, Parameter(negative="--no-early-stopping")] = True,
    patience: int | None = None,
    validation: str | None = None,
    momentum: float | None = None,
    bias: Annotated[bool, Parameter(negative="--no-bias")] = True,
    start: Weights = None,
    positive: str | None = None,
    balance: bool = False,
    run: RunOptions | None = None,
) -> None:
    """Train a multi-layer network.

    Args:
        file: CSV, Parquet, Excel, ARFF or C4.5; a folder or a pattern; or - for standard input.
    """
    options = _own(locals())
    lesson = Lesson(file, table, run, validation)
    lesson.teach(learn_network, options, ("network", "weight", "weights"))


def _own(given: dict[str, object]) -> dict[str, object]:
    return {name: given[name] for name in given.keys() - {"file", "table", "run"}}
