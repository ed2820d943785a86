"""Perceptrons and networks in words: the formula or the layers, how training went, and reasons."""

from collections.abc import Iterator, Mapping

import numpy as np
import polars as pl

from inducta.core.arrays import Array
from inducta.core.errors import counted
from inducta.data.dataset import Column
from inducta.data.schema import BLANK_CODE, Kind
from inducta.export.blocks import Block, Code, Grid, Lines
from inducta.export.wording import printable, value_text
from inducta.model.neural.inputs import Inputs
from inducta.model.neural.network import Network

_MOST_TERMS, _MOST_UNITS, _MOST_WEIGHTS = 300, 30, 100
_COLUMNS_IN_A_REASON = 3
_COUNTED_IN = {Kind.DATE: " (days since 1970)", Kind.DATETIME: " (microseconds since 1970)"}


def input_names(inputs: Inputs) -> list[str]:
    """Each input, in the order of the table. One in brackets is 1 where it holds, or else 0."""
    ordered = [inputs.attributes[at] for at in inputs.ordered]
    names = [printable(own.name) + _COUNTED_IN.get(own.kind, "") for own in ordered]
    names += [f"[{printable(ordered[at].name)} is blank]" for at in inputs.flagged]
    for at, codes in zip(inputs.categorical, inputs.levels, strict=True):
        own = inputs.attributes[at]
        tests = ("is blank" if k == BLANK_CODE else f"= {value_text(own.value(k))}" for k in codes)
        names += [f"[{printable(own.name)} {test}]" for test in tests]
    return [names[at - 1] for at in inputs.as_in_table[1:]]


def output_names(model: Network) -> list[str]:
    """What each output unit stands for."""
    if model.regression:
        return [printable(model.target.name)]
    classes = [value_text(value) for value in model.target.categories]
    return classes if model.units[-1] > 1 else [[*classes, f"not {classes[0]}"][model.positive]]


def figure(number: float, digits: int = 12) -> str:
    """A weight, without the last digits that only rounding errors fill."""
    return f"{number + 0.0:.{digits}g}"


def neural_blocks(model: Network) -> Iterator[Block]:
    """A perceptron's formula, or a network's layers; and how its training ended."""
    yield from _formula(model) if model.is_perceptron else _layers(model)
    yield Lines([ending_text(model)])


def ending_text(model: Network) -> str:
    """How training ended."""
    training = model.training
    epochs, last = counted(len(training.losses), "epoch"), training.losses[-1]
    if not model.is_perceptron:
        at = (training.best_epoch or len(training.losses)) - 1
        held = "".join(f", and {own:.4g} on rows held out" for own in training.held_losses[at:][:1])
        why = ", until the loss stopped falling" if training.ending == "stalled" else ""
        kept = f"Kept epoch {at + 1:,}, whose" if training.best_epoch else "The last one's"
        return f"Trained for {epochs}{why}. {kept} mean loss was {training.losses[at]:.4g}{held}."
    if training.ending == "converged":
        return f"Converged: epoch {len(training.losses):,} made no mistake."
    if training.cycle:
        first, again = training.cycle
        earlier = f"after epoch {first:,}" if first else "at the start"
        return (
            f"Did not converge, and never will: the weights cycle. After epoch {again:,} they are "
            f"as they were {earlier}, so no straight boundary parts the classes."
        )
    if model.algorithm == "classic":
        return f"Did not converge in {epochs}: the last made {counted(int(last), 'mistake')}."
    return (
        f"Did not converge in {epochs}: the last had {counted(int(last), 'row')} wrong or near the "
        "boundary. The weights are averaged over the whole run."
    )


def _formula(model: Network) -> Iterator[Block]:
    inputs, weights, outputs = model.inputs, model.layers[0], output_names(model)
    names, shown = ["", *input_names(inputs)], weights[:_MOST_UNITS, : _MOST_TERMS + 1]
    if len(outputs) == 1:
        terms = [f"score = {figure(shown[0, 0])}"] + [
            f"      {'-' if weight < 0 else '+'} {figure(abs(weight))} * {name}"
            for weight, name in zip(shown[0, 1:].tolist(), names[1:], strict=False)
        ]
        yield Code("\n".join(terms))
        others = [value_text(own) for own in model.target.categories]
        others = [own for at, own in enumerate(others) if at != model.positive]
        otherwise = "".join(f", or else {own}" for own in others)
        notes = [f"The answer is {outputs[0]} where score > 0{otherwise}."]
        if len(model.target.categories) == 1:
            notes = [f"The answer is always {value_text(model.target.categories[0])}."]
        elif model.output == "softmax":
            notes.append(f"The score is the log of the odds of {outputs[0]}.")
    else:
        pairs = zip(names, shown.T.tolist(), strict=False)
        rows = [[name or "(bias)", *map(figure, own)] for name, own in pairs]
        yield Grid(["input", *outputs[:_MOST_UNITS]], rows)
        notes = ["A class's score is its bias plus each weight times its input. The highest wins."]
    if left := weights.size - shown.size:
        notes.append(f"{left:,} more weights are left out. A saved model has them all.")
    if len(inputs) > len(inputs.means):
        notes.append("A test in [brackets] counts as 1 where it holds, and as 0 elsewhere.")
    if len(inputs.means) and model.algorithm != "classic":
        means = ", ".join(
            f"{printable(inputs.attributes[inputs.ordered[at]].name)} {figure(inputs.means[at], 6)}"
            for at in inputs.flagged[:_MOST_TERMS]
        )
        notes.append(f"A blank number counts as its mean in training{means and ': '}{means}.")
    yield Lines(notes)


def _layers(model: Network) -> Iterator[Block]:
    output = "logistic" if model.output == "softmax" and model.units[-1] == 1 else model.output
    hidden = [counted(units, f"{model.activation} unit") for units in model.units[:-1]]
    parts = [
        counted(len(model.inputs), "input"),
        *hidden,
        counted(model.units[-1], f"{output} output"),
    ]
    yield Lines([" -> ".join(parts) + ("" if model.biased else ", with no biases")])
    if model.size > _MOST_WEIGHTS:
        return
    sources, number = input_names(model.inputs), len(model.inputs)
    for layer in model.layers:
        units = [f"unit {number + 1 + at}" for at in range(len(layer))]
        names = ["(bias)"] * model.biased + sources
        rows = [
            [name, *(figure(w, 6) for w in own)] for name, own in zip(names, layer.T, strict=True)
        ]
        yield Grid(["from \\ to", *units], rows)
        sources, number = units, number + len(layer)
    pairs = zip(sources, output_names(model), strict=True)
    yield Lines([f"The output of {', of '.join(f'{unit} is for {name}' for unit, name in pairs)}."])


def contribution_reasons(
    parts: Array, columns: Mapping[int, Column], either_way: bool
) -> pl.Series:
    """For each row, the few columns that did most for its answer, with their values and parts."""
    n_rows, rows = len(parts), np.arange(len(parts))
    ranks = np.abs(parts) if either_way else parts.copy()
    chosen: Array = np.empty((min(_COLUMNS_IN_A_REASON, len(columns)), n_rows), np.int64)
    for own in chosen:
        own[:] = ranks.argmax(axis=1)
        ranks[rows, own] = -np.inf
    amounts, chosen = parts[rows, chosen].ravel(), chosen.ravel()
    order = np.argsort(chosen.astype(np.min_scalar_type(len(columns))), kind="stable")
    groups = np.split(order % max(n_rows, 1), np.bincount(chosen, minlength=len(columns)).cumsum())
    cells = pl.concat([_cells(columns[at].take(groups[at])) for at in range(len(columns))])
    places = np.empty_like(order)
    places[order] = np.arange(len(order))

    amount = pl.col("amount")
    text = amount.round_sig_figs(3).cast(pl.String).str.strip_suffix(".0")
    term = pl.format(
        "{} ({}{})", "cell", pl.when(amount > 0).then(pl.lit("+")).otherwise(pl.lit("")), text
    )
    counts = (amount.abs() if either_way else amount) > 0
    frame = pl.DataFrame({"cell": cells.gather(places), "amount": amounts})
    terms = frame.select(pl.when(counts).then(term)).to_series()
    by_rank = pl.DataFrame(
        {
            str(at): terms.slice(at * n_rows, n_rows)
            for at in range(min(_COLUMNS_IN_A_REASON, len(columns)))
        }
    )
    joined = by_rank.select(pl.concat_str(pl.all(), separator=", ", ignore_nulls=True)).to_series()
    return joined.replace("", "no column favours it: a typical row gets this answer")


def _cells(column: Column) -> pl.Series:
    """Each cell as "name = value"."""
    attribute, name = column.attribute, printable(column.attribute.name)
    values = pl.Series(column.values)
    if not attribute.ordered:
        codes, places = np.unique(column.values, return_inverse=True)
        texts = [
            value_text(attribute.value(k)) if k >= 0 else "a new value" for k in codes.tolist()
        ]
        values = pl.Series(texts, dtype=pl.String).gather(places)
    elif attribute.kind in _COUNTED_IN:
        moments = pl.Date if attribute.kind is Kind.DATE else pl.Datetime("us")
        values = values.cast(pl.Int64, strict=False).cast(moments).cast(pl.String)
        values = values.str.strip_suffix(".000000")
    else:
        values = values.cast(pl.String).str.strip_suffix(".0")
    cells = (f"{name} = " + values).alias("cell")
    return cells.set(pl.Series(~column.known()), f"{name} is blank")
