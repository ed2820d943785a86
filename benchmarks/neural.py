"""Perceptrons and networks: their accuracy, and their speed at equal layers, batches and epochs.

Every tool starts from the same pandas frame, so the peers' times include scaling and encoding it.
"""

import logging
import warnings
from collections.abc import Callable
from functools import partial
from statistics import fmean
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Perceptron
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import inducta
from benchmarks.quality.defaults import packaged_tables, reference_table
from benchmarks.quality.reference import FIGURES
from benchmarks.timing import Process, best_time, header, memory, milliseconds, row, summary

# Rows, columns of numbers, columns of 10 categories, and classes.
TABLES = [
    (1_000, 20, 0, 2),
    (1_000, 300, 0, 10),
    (30_000, 10, 10, 2),
    (30_000, 300, 0, 2),
    (1_000_000, 20, 0, 10),
    (1_000_000, 100, 0, 2),
]
# Hidden layers, their activation, and the batch size.
NETWORKS = [((100,), "relu", 200), ((32,), "tanh", 32), ((256, 128), "relu", 256)]


def make_table(rows: int, numbers: int, categories: int, classes: int) -> pd.DataFrame:
    """Columns on various scales, and a noisy class in `y`."""
    random = np.random.default_rng(0)
    values = random.normal(size=(rows, numbers))
    sums = values[:, :10] @ random.normal(size=(10, classes)) + random.normal(size=(rows, classes))
    table = pd.DataFrame(values * random.uniform(1, 100, numbers)).add_prefix("x")
    for at in range(categories):
        table[f"c{at}"] = pd.Categorical.from_codes(
            random.integers(10, size=rows), list("abcdefghij")
        )
    return table.assign(y=sums.argmax(axis=1))


def encoder(table: pd.DataFrame) -> Any:
    """Scaling and one-hot coding, with no step that the table does not need."""
    numbers = list(table.select_dtypes("number"))
    blanks = [SimpleImputer()] * bool(table[numbers].isna().any(axis=None))
    scale = make_pipeline(*blanks, StandardScaler())
    if len(numbers) == table.shape[1]:
        return scale
    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    return make_column_transformer((scale, numbers), remainder=one_hot)


def run_accuracy() -> None:
    """Percent right over five folds, where row i is in fold i mod 5."""
    _quiet()
    header("Percent right", ["Table", "network", "MLPClassifier", "perceptron", "Perceptron"])
    groups = {"reference": ((name, reference_table(name)) for name in FIGURES)}
    for group, tables in (groups | {"other": packaged_tables()}).items():
        figures = []
        for name, table in tables:
            figures.append([_over_folds(fit, table) for fit in _DEFAULTS])
            row([name, *(f"{own:.2f}" for own in figures[-1])])
        row(
            [
                f"Mean of the {group} tables",
                *(f"{fmean(own):.2f}" for own in zip(*figures, strict=True)),
            ]
        )


def run_speed() -> None:
    """Milliseconds to train and to predict, each tool in a process of its own."""
    ratios: dict[str, list[float]] = {}
    header(
        "Train / predict, in milliseconds", ["Table", "Model", "inducta", "scikit-learn", "PyTorch"]
    )
    with Process() as ours, Process() as sklearn, Process() as torch:
        for shape in TABLES:
            for network in (None, *NETWORKS):
                tools = [(ours, _inducta), (sklearn, _sklearn), *[(torch, _torch)] * bool(network)]
                times = [process.run(_timed, tool, shape, network) for process, tool in tools]
                row(
                    [
                        shape,
                        network or "perceptron",
                        *(" / ".join(map(milliseconds, own)) for own in times),
                    ]
                )
                for peer, own in zip(("scikit-learn", "PyTorch"), times[1:], strict=False):
                    for job, theirs, mine in zip(("Train", "Predict"), own, times[0], strict=True):
                        name = f"{job}: {'network' if network else 'perceptron'}, {peer}"
                        ratios.setdefault(name, []).append(theirs / mine)
    summary(dict(sorted(ratios.items())))
    header("Memory to train on 200,000 rows", ["Categories in a column", "MB"])
    for count in (10, 1_000, 20_000):
        with Process() as process:
            row([f"{count:,}", round(process.run(_peak, count) / 1e6)])


def _quiet() -> None:
    logging.disable()
    warnings.simplefilter("ignore")


def _over_folds(fit: Callable[[pl.DataFrame], Any], table: pl.DataFrame) -> float:
    folds, right = np.arange(len(table)) % 5, 0
    for held in (folds == fold for fold in range(5)):
        rows = table.filter(held)
        right += (fit(table.filter(~held))(rows) == rows[:, -1].to_numpy()).sum()
    return 100 * right / len(table)


def _peer_default(model: Any, table: pl.DataFrame) -> Callable[[pl.DataFrame], Any]:
    def inputs(rows: pl.DataFrame) -> pd.DataFrame:
        return rows[:, :-1].with_columns(pl.selectors.enum().cast(pl.String)).to_pandas()

    fitted = make_pipeline(encoder(inputs(table)), model).fit(
        inputs(table), table[:, -1].to_numpy()
    )
    return lambda rows: fitted.predict(inputs(rows))


_DEFAULTS = (
    lambda table: inducta.learn_network(table, task="classification").predict,
    partial(_peer_default, MLPClassifier(random_state=0)),
    lambda table: inducta.learn_perceptron(table, task="classification").predict,
    partial(_peer_default, Perceptron()),
)


def _timed(tool: Any, shape: tuple[int, ...], network: Any) -> tuple[float, float]:
    _quiet()
    table, epochs = make_table(*shape), 10 if shape[0] < 100_000 or not network else 2
    inputs = table.drop(columns="y")
    tool(inputs[:1000], table["y"][:1000], network, 2)(inputs[:20_000])
    training, predict = best_time(partial(tool, inputs, table["y"], network, epochs))
    return training, best_time(partial(predict, inputs), 0.5)[0]


def _inducta(inputs: pd.DataFrame, labels: Any, network: Any, epochs: int) -> Any:
    table = inputs.assign(y=labels)
    if not network:
        return inducta.learn_perceptron(table, "y", epochs=epochs).predict
    options = dict(zip(("hidden", "activation", "batch_size"), network, strict=True))
    return inducta.learn_network(table, "y", epochs=epochs, early_stopping=False, **options).predict


def _sklearn(inputs: pd.DataFrame, labels: Any, network: Any, epochs: int) -> Any:
    model = Perceptron(max_iter=epochs, tol=None)
    if network:
        model = MLPClassifier(
            *network[:2], batch_size=network[2], max_iter=epochs, n_iter_no_change=epochs
        )
    return make_pipeline(encoder(inputs), model).fit(inputs, labels).predict


def _torch(inputs: pd.DataFrame, labels: Any, network: Any, epochs: int) -> Any:
    """At its quickest: single precision, no DataLoader, and the fused Adam."""
    import torch
    from torch import nn

    (hidden, activation, batch), encode = network, encoder(inputs)
    x, y = (
        torch.from_numpy(np.ascontiguousarray(encode.fit_transform(inputs), np.float32)),
        torch.tensor(labels.values),
    )
    sizes, layers = (x.shape[1], *hidden), []
    for fan_in, units in zip(sizes, hidden, strict=False):
        layers += [nn.Linear(fan_in, units), nn.ReLU() if activation == "relu" else nn.Tanh()]
    net = nn.Sequential(*layers, nn.Linear(sizes[-1], int(y.max()) + 1))
    adam = torch.optim.Adam(net.parameters(), fused=True)
    for _ in range(epochs):
        for rows in torch.randperm(len(x)).split(batch):
            adam.zero_grad()
            nn.functional.cross_entropy(net(x[rows]), y[rows]).backward()
            adam.step()

    @torch.inference_mode()
    def predict(table: pd.DataFrame) -> Any:
        rows = torch.from_numpy(encode.transform(table)).float()
        return torch.cat([net(own).argmax(1) for own in rows.split(8192)])

    return predict


def _peak(categories: int) -> int:
    _quiet()
    table = make_table(200_000, 10, 0, 2).assign(
        c=lambda own: pd.Categorical(own.index % categories)
    )
    inducta.learn_network(table[:5000], "y", epochs=1)
    before = memory("VmRSS")
    inducta.learn_network(table, "y", epochs=2)
    return memory("VmHWM") - before
