"""The report on a perceptron or a network."""

from dataclasses import replace
from itertools import pairwise, product
from typing import TYPE_CHECKING

import numpy as np

from inducta.core.arrays import Array
from inducta.core.errors import counted
from inducta.data.dataset import Column
from inducta.data.schema import Kind
from inducta.export.blocks import Box, Heading, Link, Picture
from inducta.export.neural import ending_text, figure, input_names, neural_blocks, output_names
from inducta.export.render.charts import INK, Chart, gradient, line_chart
from inducta.export.render.html import Page, Part
from inducta.export.reports.scores import score_parts, score_sentence
from inducta.export.wording import COLOURS, printable, value_text
from inducta.model.evaluation import Estimate
from inducta.model.neural.network import Network
from inducta.model.neural.training import Plane

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_UNITS_DRAWN, _LINKS_LABELLED, _MESH, _TEXTBOOK_ROWS = 8, 16, 160, 20


def neural_page(model: Network, plane: Plane, estimate: Estimate | None) -> Page:
    """The weights, the course of training, and how the model did."""
    name, target = "Perceptron" if model.is_perceptron else "Network", printable(model.target.name)
    answer = f"A {name.lower()} of {counted(model.size, 'weight')} predicts {target}. "
    # A textbook's few rows are all needed, so accuracy on those held out is no headline.
    measured = estimate and (model.algorithm != "classic" or estimate.scores.rows > _TEXTBOOK_ROWS)
    answer += score_sentence(estimate.scores) if estimate and measured else ending_text(model)
    *weights, ending = neural_blocks(model)
    parts: list[Part] = [Heading(f"The {name.lower()}"), network_picture(model), *weights]
    parts += [Heading("Training"), ending, loss_chart(model)]
    if [own.kind for own in model.attributes] == [Kind.NUMBER] * 2:
        parts.append(_boundary(model, plane))
    parts += score_parts(estimate.scores) if estimate else ()
    return Page(f"{name} for {target}", answer, parts)


def loss_chart(model: Network) -> Chart:
    """Mistakes or loss, by epoch."""
    training, label = model.training, "mistakes" if model.is_perceptron else "mean loss"
    lines = {"training rows": training.losses}
    lines |= {"rows held out": training.held_losses} if training.held_losses else {}
    kept = ("kept", training.best_epoch) if training.best_epoch else None
    epochs = np.arange(len(training.losses)) + 1
    return line_chart(f"The {label} in each epoch.", ("epoch", label), epochs, lines, kept)


def network_picture(model: Network) -> Picture:
    """Units and weights. Of a wide layer, the units with the strongest weights."""
    inputs, biased = model.inputs, int(model.biased)
    strengths = [layer[:, biased:] for layer in model.layers]
    scales = np.append(inputs.spreads, np.full(len(inputs) - len(inputs.spreads), 0.5))
    strengths[0] = strengths[0] * scales[inputs.as_in_table[1:] - 1]
    pulls = [*(np.abs(own).sum(axis=0) for own in strengths), np.abs(strengths[-1]).sum(axis=1)]
    drawn = [np.sort(np.argsort(-own, kind="stable")[:_UNITS_DRAWN]).tolist() for own in pulls]

    names, outputs = input_names(inputs), output_names(model)
    subject = "" if model.regression else f"{printable(model.target.name)} = "
    boxes, number = [Box([names[at]]) for at in drawn[0]], len(inputs)
    for layer, units in zip(model.layers, drawn[1:], strict=True):
        last = layer is model.layers[-1]
        for at in units:
            bias = [f"bias {figure(layer[at, 0], 3)}"] if biased else []
            title = f"{subject}{outputs[at]}" if last else f"unit {number + at + 1}"
            boxes.append(Box([title, *bias], "first" if last else "plain"))
        number += len(layer)

    labelled = sum(len(a) * len(b) for a, b in pairwise(drawn)) <= _LINKS_LABELLED
    firsts, links = np.cumsum([0, *map(len, drawn)]).tolist(), []
    for at, (sources, units) in enumerate(pairwise(drawn)):
        shares = strengths[at] / (np.abs(strengths[at]).max() or 1)
        for (start, i), (end, j) in product(enumerate(sources), enumerate(units)):
            label = figure(model.layers[at][j, biased + i], 3) if labelled else ""
            links.append(Link(firsts[at] + start, firsts[at + 1] + end, label, float(shares[j, i])))
    caption = "Blue weights are positive and orange ones negative. A thicker one has more effect."
    if any(len(own) > _UNITS_DRAWN for own in pulls):
        caption += f" Of a wider layer, the {_UNITS_DRAWN} strongest units are drawn."
    return Picture(caption, boxes, links, sideways=True)


def _boundary(model: Network, plane: Plane) -> Chart:
    """The answer at each point of a mesh over the two inputs, after some epochs and at the end."""
    reach = 2.5 * np.where(model.inputs.spreads > 0, model.inputs.spreads, 1)
    ends = np.array([model.inputs.means - reach, model.inputs.means + reach])
    x, y = np.meshgrid(*np.linspace(ends[0], ends[1], _MESH).T)
    mesh = {at: Column(model.attributes[at], own.ravel()) for at, own in enumerate((x, y))}
    frames = {f"after epoch {epoch:,}": own for epoch, own in plane.weights.items()}
    frames["the final weights"] = model.weights
    classes = model.target.categories

    def draw(axes: Axes) -> None:
        from matplotlib.colors import ListedColormap
        from matplotlib.patches import Patch

        palette = ListedColormap([COLOURS[at % len(COLOURS)] for at in range(len(classes) or 1)])
        tints = gradient() if model.regression else palette
        final = model.predictions(mesh, x.size)
        low, high = (
            (final.min(), final.max() + 1e-9) if model.regression else (-0.5, len(classes) - 0.5)
        )
        axes.figure.suppressComposite = True
        for at, weights in enumerate(frames.values()):
            answers: Array = replace(model, weights=weights).predictions(mesh, x.size)
            image = axes.imshow(
                answers.reshape(x.shape),
                tints,
                vmin=low,
                vmax=high,
                alpha=0.4,
                origin="lower",
                extent=tuple(ends.T.ravel()),
                aspect="auto",
                interpolation="none",
                gid=f"frame-{at}",
            )
        if plane.rows is not None:
            across, up, known = plane.rows.T
            axes.scatter(
                across,
                up,
                40 if len(known) < 50 else 14,
                known,
                cmap=tints,
                vmin=low,
                vmax=high,
                edgecolors=INK,
                linewidths=0.5,
            )
        names = [printable(own.name)[:40] for own in model.attributes]
        axes.set(xlabel=names[0], ylabel=names[1], xlim=ends[:, 0], ylim=ends[:, 1])
        if model.regression:
            axes.figure.colorbar(image, label=printable(model.target.name)[:40])
        elif len(classes) <= len(COLOURS):
            patches = [Patch(color=COLOURS[at]) for at in range(len(classes))]
            labels = [value_text(own)[:16] for own in classes]
            axes.figure.legend(patches, labels, loc="outside upper center", ncols=3)

    return Chart("The answer for each pair of inputs.", draw, list(frames))
