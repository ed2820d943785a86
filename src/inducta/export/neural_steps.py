"""The training of a perceptron or a network, as a worked solution."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from inducta.core.arrays import Array
from inducta.core.errors import counted
from inducta.export.blocks import Block, Formulas, Grid, Heading, Lines
from inducta.export.neural import ending_text, figure, input_names, output_names
from inducta.export.wording import printable
from inducta.model.neural.network import Network
from inducta.model.neural.training import EpochEnd, RowUpdate, Rule

_SLOPES = {"sigmoid": "{0} × (1 − {0})", "tanh": "(1 − {0} × {0})", "relu": "[{0} > 0]"}


def training_blocks(
    model: Network, records: Sequence[RowUpdate | EpochEnd], n_rows: int, rule: Rule
) -> Iterator[Block]:
    """Each of the first rows' updates, and then each epoch's result."""
    updates = [own for own in records if isinstance(own, RowUpdate)]
    yield Lines(list(_introduction(model, rule)))
    if model.is_perceptron:
        for epoch, own in groupby(updates, lambda update: update.epoch):
            yield Heading(f"Epoch {epoch}")
            yield _perceptron_grid(model, list(own))
    else:
        for update in updates:
            yield from _network_row(model, update, rule)
    epochs = len(model.training.losses)
    if model.algorithm == "classic" and (left := epochs * n_rows - len(updates)):
        why = "" if updates else ": there are too many weights to list"
        yield Lines([f"{counted(left, 'row update was', 'row updates were')} left out{why}."])

    ends = [own for own in records if isinstance(own, EpochEnd)]
    yield Heading("By epoch")
    header = ["epoch", "mistakes" if model.is_perceptron else "mean loss"]
    header += ["on rows held out"] * (ends[0].held_loss is not None)
    header += ["weights after it, bias first"] * (ends[0].weights is not None)
    rows = [
        [
            f"{own.epoch:,}",
            *(_six(loss) for loss in (own.loss, own.held_loss) if loss is not None),
            *([] if own.weights is None else [" ".join(map(_vector, own.weights))]),
        ]
        for own in ends
    ]
    yield Grid(header, rows, labels=0, remarks=int(ends[0].weights is not None))
    left_out = [f"{counted(epochs - len(ends), 'more epoch was', 'more epochs were')} left out."]
    yield Lines([*left_out * (epochs > len(ends)), ending_text(model)])


def _introduction(model: Network, rule: Rule) -> Iterator[str]:
    names, outputs = input_names(model.inputs), ", ".join(output_names(model))
    if model.algorithm != "classic":
        yield "Numbers are scaled to mean 0 and spread 1, and the rows are shuffled in each epoch."
        if not model.is_perceptron:
            yield f"Adam takes a step of rate {figure(rule.rate)} for each {rule.batch:,} rows."
    elif model.is_perceptron:
        yield f"x = (1, {', '.join(names)}). A unit gives o = +1 where w·x > 0, and −1 otherwise."
        whose = "its own class" if model.units[0] > 1 else outputs
        yield f"Its target t is +1 for {whose}. Δw = η (t − o) x, with η = {figure(rule.rate)}."
    else:
        yield f"Inputs: {', '.join(f'{at} is {name}' for at, name in enumerate(names, 1))}."
        yield "The units are numbered on from there, and wij leads from i to j."
        if model.biased:
            yield "w0j is the bias, whose input is 1."
        carried = f" + {figure(rule.momentum)} × its last change" if rule.momentum else ""
        yield f"Δwij = η δj xi{carried}, with η = {figure(rule.rate)}."
        yield f"{'The outputs are' if model.units[-1] > 1 else 'The output is'} for {outputs}."


def _perceptron_grid(model: Network, updates: list[RowUpdate]) -> Grid:
    several, units = model.units[0] > 1, output_names(model)
    rows = [
        [
            printable(own.row),
            *[name] * several,
            _vector(np.append(1, own.inputs)),
            *(_six(values[at]) for values in (own.sums[0], own.outputs[0], own.targets)),
            _six(own.deltas[0][at]),
            _vector(own.after[0][at] - own.before[0][at]),
            _vector(own.after[0][at]),
        ]
        for own in updates
        for at, name in enumerate(units)
    ]
    header = ["row", *["unit"] * several, "x", "w·x", "o", "t", "t − o", "Δw", "new w"]
    return Grid(header, rows, labels=2 + several, remarks=2)


def _network_row(model: Network, step: RowUpdate, rule: Rule) -> Iterator[Block]:
    firsts = np.cumsum([1, len(step.inputs), *model.units]).tolist()
    comma, ones = "," * (firsts[-1] > 10), [1.0] * model.biased
    last, forward, backward, changes = len(model.units) - 1, [], list[tuple[str, str]](), []
    for layer, (before, after) in enumerate(zip(step.before, step.after, strict=True)):
        fed = [*ones, *(step.outputs[layer - 1] if layer else step.inputs)]
        sources = [0] * model.biased + list(range(firsts[layer], firsts[layer + 1]))
        function, deltas = "sigmoid" if layer == last else model.activation, []
        for at, unit in enumerate(range(firsts[layer + 1], firsts[layer + 2])):
            total, output = _six(step.sums[layer][at]), step.outputs[layer][at]
            forward.append((f"net{unit}", f"{_products(before[at], fed)} = {total}"))
            forward.append((f"o{unit}", f"{function}({total}) = {_six(output)}"))
            if layer == last:
                blame = f"{_six(step.targets[at])} − {_six(output)}"
            else:
                blame = _products(
                    step.before[layer + 1][:, model.biased + at], step.deltas[layer + 1]
                )
            delta = step.deltas[layer][at]
            weighted = f"{_six(step.weight)} × " if step.weight != 1 and layer == last else ""
            slope = _SLOPES[function].format(_factor(output))
            deltas.append((f"δ{unit}", f"{weighted}{slope} × ({blame}) = {_six(delta)}"))
            for source, value, old, new in zip(sources, fed, before[at], after[at], strict=True):
                pull = " × ".join(map(_factor, (rule.rate, delta, value)))
                carried = [_six(new - old - rule.rate * delta * value)] * bool(rule.momentum)
                changes.append(
                    [
                        f"w{source}{comma}{unit}",
                        _six(old),
                        pull,
                        *carried,
                        _six(new - old),
                        _six(new),
                    ]
                )
        backward[:0] = deltas
    where = f"Epoch {step.epoch}, {printable(step.row)}"
    yield Heading(f"{where}: x = {_vector(step.inputs)}, t = {_vector(step.targets)}")
    yield Formulas(forward)
    yield Formulas(backward)
    yield Grid(
        ["weight", "old", "η δ x", *["momentum"] * bool(rule.momentum), "change", "new"], changes
    )


def _six(number: float) -> str:
    """To six decimals, with a true minus sign."""
    text = f"{round(float(number), 6) + 0.0:.6f}".rstrip("0").removesuffix(".")
    return text.replace("-", "−")


def _factor(number: float) -> str:
    return f"({_six(number)})" if _six(number).startswith("−") else _six(number)


def _products(weights: Array, values: Sequence[float] | Array) -> str:
    return " + ".join(f"{_factor(a)} × {_factor(b)}" for a, b in zip(weights, values, strict=True))


def _vector(values: Array) -> str:
    return _six(values[0]) if len(values) == 1 else f"({', '.join(map(_six, values))})"
