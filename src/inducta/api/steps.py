"""A learner's working."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from inducta.core.errors import counted
from inducta.export.blocks import Block, plain_text


@dataclass(frozen=True, repr=False)
class Steps:
    """The steps in order. `print` shows them as a worked solution; each is also a record."""

    records: Sequence[Any]
    blocks: Callable[[], Iterable[Block]]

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
