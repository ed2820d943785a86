"""Blocks as HTML: a page that stands alone, or a fragment for a notebook."""

import base64
import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import groupby
from typing import TYPE_CHECKING, Any

from inducta.export.blocks import Block, Heading, Picture
from inducta.export.render.charts import Chart
from inducta.export.render.layout import LINE_HEIGHT, laid_out

if TYPE_CHECKING:
    from jinja2 import Environment


@dataclass(frozen=True)
class Widget:
    """A part that the reader works with. The template and the script of its name make it."""

    name: str
    data: dict[str, Any]


Part = Block | Chart | Widget


@dataclass(frozen=True)
class Page:
    """A report: what it is, the answer in a sentence or two, and the rest."""

    title: str
    answer: str
    parts: Sequence[Part]


def html_page(page: Page, notices: Sequence[str], steps: Iterable[Block] = ()) -> str:
    """A file whose policy lets it run its own script, and load nothing."""
    working = list(steps)
    growing = [own for own in working if isinstance(own, Picture) and own.grows]
    opening, *sections = _sections(own for own in working if own not in growing)
    names = {own.name for own in page.parts if isinstance(own, Widget)}
    script = "\n".join(_asset(f"{name}.js") for name in ["page", *sorted(names)])
    return (
        _templates()
        .get_template("page.html")
        .render(
            page=page,
            notices=notices,
            opening=opening,
            sections=sections,
            growing=growing,
            style=_asset("blocks.css") + _asset("page.css"),
            script=script,
            digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )


def html_fragment(parts: Iterable[Block | Chart]) -> str:
    """Blocks with their own style, and no script."""
    template = _templates().get_template("fragment.html")
    return template.render(parts=list(parts), style=_asset("blocks.css"))


def html_drawing(svg: str) -> str:
    """A drawing that has colours of its own, for a notebook."""
    return _templates().get_template("drawing.html").render(svg=svg[svg.index("<svg") :])


def _sections(blocks: Iterable[Block]) -> list[list[Block]]:
    """What comes before any heading; then each heading, with what follows it."""
    sections: list[list[Block]] = [[]]
    for block in blocks:
        if isinstance(block, Heading):
            sections.append([])
        sections[-1].append(block)
    return sections


def _runs(parts: Iterable[Part]) -> list[tuple[bool, list[Part]]]:
    """Neighbouring figures together, so that they can stand side by side."""
    runs = groupby(parts, lambda part: isinstance(part, Picture | Chart))
    return [(drawn, list(run)) for drawn, run in runs]


def _asset(name: str) -> str:
    return files(__package__).joinpath(f"assets/{name}").read_text("utf-8")


@cache
def _templates() -> Environment:
    from jinja2 import Environment, FunctionLoader, StrictUndefined

    environment = Environment(
        loader=FunctionLoader(_asset),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(laid_out=laid_out, runs=_runs, line_height=LINE_HEIGHT)
    environment.filters["kind"] = lambda part: type(part).__name__
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment
