"""The few kinds of block that documents are made of. `render` has each way to show them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Heading:
    """The start of a section. In the working, a picture that grows is drawn up to its `stage`."""

    text: str
    stage: int | None = None


@dataclass(frozen=True)
class Lines:
    """Sentences, each on a line of its own."""

    lines: Sequence[str]


@dataclass(frozen=True)
class Code:
    """Lines whose spacing matters."""

    text: str


@dataclass(frozen=True)
class Formulas:
    """Names, each with what it equals. Only a name may hold a user's words."""

    pairs: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Grid:
    """A table of figures, but for words in its first `labels` and last `remarks` columns."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1
    remarks: int = 0
    # The rows whose first cell is struck out.
    struck: Collection[int] = ()
    # For each row, how deeply its first figures are tinted, from 0 to 1.
    shades: Sequence[Sequence[float]] = ()

    def is_figure(self, column: int) -> bool:
        """Whether a column is set to the right."""
        return self.labels <= column < len(self.header) - self.remarks


@dataclass(frozen=True)
class Box:
    """A node of a picture. With no lines, it is a dot."""

    lines: Sequence[str]
    tone: Literal["plain", "first", "second", "faint"] = "plain"
    # The stages at which its place appears, it is filled in, and it is cut off.
    stages: tuple[int, int, int | None] | None = None


@dataclass(frozen=True)
class Link:
    """A line between two boxes, given by their positions."""

    start: int
    end: int
    label: str = ""
    # From -1 to 1: its colour and thickness.
    strength: float | None = None


@dataclass(frozen=True)
class Picture:
    """Boxes and links, from the top down or from the left. A terminal leaves it out."""

    caption: str
    boxes: Sequence[Box]
    links: Sequence[Link]
    sideways: bool = False
    arrows: bool = False

    @property
    def grows(self) -> bool:
        """Whether it is drawn stage by stage."""
        return any(box.stages for box in self.boxes)


Block = Heading | Lines | Code | Formulas | Grid | Picture
