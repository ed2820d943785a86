"""The stored form of a perceptron or a network."""

from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct

from inducta.data.schema import BLANK_CODE, Kind
from inducta.model.neural.inputs import Inputs
from inducta.model.neural.network import Network, joined_layers
from inducta.model.neural.training import Training
from inducta.model.stored.columns import StoredColumn, loaded_column, stored_column
from inducta.model.stored.parts import FORMAT, VERSION, Header, require

Code = Annotated[int, Meta(ge=BLANK_CODE, lt=2**31)]


class StoredInputs(Struct, omit_defaults=True):
    """The inputs that one column gives."""

    mean: float = 0.0
    spread: float = 0.0
    blank: bool = False
    categories: list[Code] = []


class NetworkFile(Header):
    """Columns, and a list of weights for each unit of each layer."""

    algorithm: str
    target: StoredColumn
    columns: list[StoredColumn]
    weight: str | None
    inputs: list[StoredInputs]
    activation: Literal["relu", "tanh", "sigmoid"]
    output: Literal["softmax", "sigmoid", "linear", "threshold"]
    positive: Literal[0, 1]
    bias: bool
    tie: float
    layers: list[list[list[float]]]
    training: Training


def stored_network(model: Network) -> NetworkFile:
    """A model, ready to write."""
    inputs, by_column = model.inputs, {}
    for place, at in enumerate(inputs.ordered):
        figures = float(inputs.means[place]), float(inputs.spreads[place])
        by_column[at] = StoredInputs(*figures, place in inputs.flagged)
    for at, codes in zip(inputs.categorical, inputs.levels, strict=True):
        by_column[at] = StoredInputs(categories=codes.tolist())
    return NetworkFile(
        *(FORMAT, VERSION, "perceptron" if model.is_perceptron else "network", model.algorithm),
        target=stored_column(model.target),
        columns=list(map(stored_column, model.attributes)),
        weight=model.weight_name,
        inputs=[by_column[at] for at in model.used_columns],
        activation=model.activation,  # type: ignore[arg-type]
        output=model.output,  # type: ignore[arg-type]
        positive=model.positive,  # type: ignore[arg-type]
        bias=model.biased,
        tie=model.tie,
        layers=[layer.tolist() for layer in model.layers],
        training=model.training,
    )


def loaded_network(file: NetworkFile) -> Network:
    """A file's model, checked."""
    target, inputs = loaded_column(file.target), _loaded_inputs(file)
    units, is_perceptron = tuple(map(len, file.layers)), file.model == "perceptron"
    fitting = all(
        len(weights) == fan_in + file.bias
        for layer, fan_in in zip(file.layers, (len(inputs), *units), strict=False)
        for weights in layer
    )
    require(fitting and units and all(units), "the weights do not fit the inputs")
    n_classes = len(target.categories)
    if target.kind is Kind.NUMBER:
        sound = not is_perceptron and units[-1] == 1 and file.output in ("linear", "sigmoid")
    else:
        wanted = n_classes if n_classes > 2 else 1
        sound = bool(n_classes) and units[-1] == wanted and file.output != "linear"
        sound &= not target.ordered
    require(sound, "the outputs do not fit the target")
    require(not is_perceptron or (len(units) == 1 and file.bias), "it is not a perceptron")
    epochs, training = len(file.training.losses), file.training
    require(epochs and 0 <= (training.best_epoch or 0) <= epochs, "its epochs do not add up")
    return Network(
        inputs=inputs,
        target=target,
        units=units,
        weights=joined_layers([np.array(own) for own in file.layers], inputs, file.bias),
        activation=file.activation,
        output=file.output,
        positive=file.positive,
        biased=file.bias,
        tie=file.tie,
        is_perceptron=is_perceptron,
        algorithm=file.algorithm,
        training=training,
        weight_name=file.weight,
    )


def _loaded_inputs(file: NetworkFile) -> Inputs:
    attributes = tuple(map(loaded_column, file.columns))
    distinct = len({own.name for own in attributes}) == len(attributes) == len(file.inputs) > 0
    require(distinct, "the inputs do not fit the columns")
    pairs = list(zip(attributes, file.inputs, strict=True))
    numbers = [own for attribute, own in pairs if attribute.ordered]
    levels = [(attribute, own.categories) for attribute, own in pairs if not attribute.ordered]
    known = all(code < len(own.categories) for own, codes in levels for code in codes)
    require(known, "an input is for a category that is not there")
    return Inputs(
        attributes,
        np.array([own.mean for own in numbers], np.float64),
        np.array([own.spread for own in numbers], np.float64),
        np.flatnonzero([own.blank for own in numbers]),
        tuple(np.array(codes, np.int64) for _, codes in levels),
    )
