"""The report on a search by evolution."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from typing import TYPE_CHECKING

from inducta.core.arrays import Array
from inducta.export.blocks import Block, Heading, Lines
from inducta.export.render.charts import Chart, line_chart, scatter_chart
from inducta.export.render.html import Page, Part

if TYPE_CHECKING:
    import polars as pl

_MOST_PAIRS = 6


def evolution_page(found: Sequence[Block], history: pl.DataFrame, front: Array) -> Page:
    """What was found, and how the search went. `front` has each leader's scores."""
    first, *_, last = (own.lines for own in found if isinstance(own, Lines))
    parts: list[Part] = [Heading("What was found"), *found[:-1]]
    if front.shape[1] > 1 and len(front):
        parts.append(Heading("The Pareto front"))
        for one, other in islice(combinations(range(front.shape[1]), 2), _MOST_PAIRS):
            labels = f"objective {one + 1}", f"objective {other + 1}"
            caption = "No candidate was found that beats one of these on every objective."
            parts.append(scatter_chart(caption, labels, front[:, one], front[:, other]))
    if history.height:
        parts += [Heading("The search"), *history_charts(history)]
    return Page("Search by evolution", " ".join([f"{first[0].rstrip(':.')}.", *last]), parts)


def history_charts(history: pl.DataFrame) -> Iterator[Chart]:
    """Fitness for each objective, and diversity, by generation."""
    x = history["generation"].to_numpy()
    for suffix in (name.removeprefix("best") for name in history.columns if "best" in name):
        lines = {
            "best so far": history[f"best{suffix}"].to_numpy(),
            "population's mean": history[f"mean{suffix}"].to_numpy(),
        }
        label = suffix.replace("_", "objective ") or "fitness"
        yield line_chart(f"Best and mean {label}.", ("generation", label), x, lines)
    caption = "Diversity, which is 0 when all the candidates are alike."
    lines = {"diversity": history["diversity"].to_numpy()}
    yield line_chart(caption, ("generation", "diversity"), x, lines)
