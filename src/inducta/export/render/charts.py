"""Charts, drawn by Matplotlib as SVG that takes its colours from the page."""

import io
import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from inducta.core.arrays import Array
from inducta.export.wording import COLOURS

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.colors import Colormap

# It stands for the colour of the page's text, whether that is light or dark.
INK = "#010203"
_MOST_POINTS = 1_500
_STYLE: dict[Any, Any] = {
    **dict.fromkeys(["text.color", "axes.labelcolor", "axes.edgecolor", "grid.color"], INK),
    **dict.fromkeys(["xtick.color", "ytick.color"], INK),
    **dict.fromkeys(["axes.spines.top", "axes.spines.right", "legend.frameon"], False),
    **{"axes.grid": True, "grid.alpha": 0.12, "axes.axisbelow": True, "text.parse_math": False},
    **{"svg.fonttype": "none", "svg.hashsalt": "inducta"},
}


@dataclass(frozen=True)
class Chart:
    """A caption, and what draws the chart. Parts with the id `frame-N` are shown one at a time."""

    caption: str
    draw: Callable[[Axes], None]
    frames: Sequence[str] = ()

    def svg(self) -> str:
        """The drawing, to go inside a page."""
        from matplotlib import style
        from matplotlib.figure import Figure

        file = io.StringIO()
        with style.context(["default", _STYLE]), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph")  # the browser's fonts draw the text
            figure = Figure((4.8, 3.4), layout="constrained")
            self.draw(figure.subplots())
            unsigned = dict.fromkeys(["Creator", "Date", "Format", "Type"])
            figure.savefig(file, format="svg", dpi=200, transparent=True, metadata=unsigned)
        # Its style sheet would apply to the whole page.
        svg = re.sub(r"<style.*?</style>", "", file.getvalue(), flags=re.DOTALL)
        return svg[svg.index("<svg") :].replace(f": {INK}", ": currentColor")


def gradient() -> Colormap:
    """From blue to orange. Every colour in it shows on both a light and a dark page."""
    from matplotlib.colors import LinearSegmentedColormap

    return LinearSegmentedColormap.from_list("inducta", ["#2B8CD6", "#B765A8", "#F08A1D"])


def line_chart(
    caption: str,
    labels: tuple[str, str],
    x: Sequence[float] | Array,
    lines: Mapping[str, Sequence[float] | Array],
    marked: tuple[str, float] | None = None,
) -> Chart:
    """Lines over whole numbers, with a name at one of those."""

    def draw(axes: Axes) -> None:
        shown = np.unique(np.linspace(0, len(x) - 1, min(len(x), _MOST_POINTS)).astype(np.int64))
        marker = "o" if len(shown) <= 30 else ""
        for (name, y), colour in zip(lines.items(), COLOURS[4:], strict=False):
            points = (np.asarray(own, np.float64)[shown] for own in (x, y))
            axes.plot(*points, label=name, color=colour, marker=marker, markersize=4)
        if marked:
            axes.axvline(marked[1], label=marked[0], color=INK, linestyle=":", linewidth=1)
        axes.locator_params(axis="x", integer=True, nbins=6, min_n_ticks=1)
        axes.set(xlabel=labels[0], ylabel=labels[1])
        if len(lines) > 1 or marked:
            axes.legend()

    return Chart(caption, draw)


def scatter_chart(
    caption: str, labels: tuple[str, str], x: Array, y: Array, tint: tuple[str, Array] | None = None
) -> Chart:
    """Points, which a third figure may colour. Thousands of them become one image."""

    def draw(axes: Axes) -> None:
        many = len(x) > 300
        colours: dict[str, Any] = {"c": tint[1]} if tint else {"color": COLOURS[4]}
        dots = axes.scatter(x, y, 8 if many else 24, **colours, linewidths=0, rasterized=many)
        axes.set(xlabel=labels[0], ylabel=labels[1])
        axes.locator_params(nbins=6)
        if tint:
            dots.set_cmap(gradient())
            axes.figure.colorbar(dots, label=tint[0])

    return Chart(caption, draw)
