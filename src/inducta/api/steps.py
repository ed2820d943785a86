"""A learner's working."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from inducta.core.errors import counted
from inducta.export.blocks import Block
from inducta.export.render.plain import plain_text

TITLE = "Worked solution"


@dataclass(frozen=True, repr=False)
class Steps:
    """The steps in order. `print` shows them as a worked solution; each is also a record."""

    records: Sequence[Any]
    blocks: Callable[[], Iterable[Block]]

    def to_markdown(self, title: str = TITLE) -> str:
        """The worked solution as Markdown, with its pictures in Mermaid."""
        from inducta.export.render.markdown import markdown_text

        return markdown_text(title, self.blocks())

    def to_latex(self, title: str = TITLE) -> str:
        """The worked solution as a whole LaTeX document."""
        from inducta.export.render.latex import latex_text

        return latex_text(title, self.blocks())

    def _repr_html_(self) -> str:
        from inducta.export.render.html import html_fragment

        return html_fragment(self.blocks())

    def __len__(self) -> int:
        return len(self.records)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.records)

    def __getitem__(self, index: int) -> Any:
        return self.records[index]

    def __str__(self) -> str:
        return plain_text(self.blocks())

    def __repr__(self) -> str:
        return f"<Steps: {counted(len(self), 'step')}>"
