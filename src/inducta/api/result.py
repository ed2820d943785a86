"""What every model and result has: notices, any working, a report and a look in notebooks."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import wraps
from typing import TYPE_CHECKING

from inducta.api.steps import Steps
from inducta.core.errors import InputError
from inducta.core.events import keeping_notices
from inducta.export.blocks import Block
from inducta.export.files import write_whole
from inducta.export.render.plain import plain_text
from inducta.model.evaluation import Estimate

if TYPE_CHECKING:
    from inducta.api.scoring import Evaluation
    from inducta.export.render.charts import Chart
    from inducta.export.render.html import Page


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Result(ABC):
    """Something learned or found. `print` shows it."""

    # `_blocks` and `_page` are hidden from users, but the commands call them too.

    # The working, if it was asked for.
    steps: Steps | None = None
    # What was said about the data while it was made.
    notices: tuple[str, ...] = ()

    def report(self, path: str | os.PathLike[str], evaluation: Evaluation | None = None) -> None:
        """Write one HTML file that works offline. It holds training rows only if there are steps.

        Args:
            evaluation: For a model, what `evaluate` or `cross_validate` gave.
        """
        from inducta.export.render.html import html_page

        if evaluation is not None and not hasattr(evaluation, "estimate"):
            raise InputError("evaluation must be what `evaluate` or `cross_validate` gave.")
        page = self._page(evaluation.estimate if evaluation else None)
        working = () if self.steps is None else self.steps.blocks()
        write_whole(path, html_page(page, self.notices, working).encode())

    @abstractmethod
    def _blocks(self) -> Iterable[Block]:
        """What is printed."""

    @abstractmethod
    def _page(self, estimate: Estimate | None = None) -> Page:
        """What is reported."""

    def _figures(self) -> Iterable[Block | Chart]:
        """What a notebook adds to the printed form."""
        return ()

    def _repr_html_(self) -> str:
        from inducta.export.render.html import html_fragment

        return html_fragment([*self._blocks(), *self._figures()])

    def __str__(self) -> str:
        return plain_text(self._blocks())


def with_notices[**Options, Made: Result](
    make: Callable[Options, Made],
) -> Callable[Options, Made]:
    """Let a function's result keep the notices that it gave."""

    @wraps(make)
    def making(*arguments: Options.args, **keywords: Options.kwargs) -> Made:
        with keeping_notices() as kept:
            made = make(*arguments, **keywords)
        return replace(made, notices=tuple(kept)) if kept else made

    return making
