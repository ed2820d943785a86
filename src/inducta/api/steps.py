"""A learner's working."""

from collections.abc import Iterator
from dataclasses import dataclass

from inducta.core.errors import counted
from inducta.export.blocks import plain_text
from inducta.export.steps import working_blocks
from inducta.model.steps import Step, Working


@dataclass(frozen=True, repr=False)
class Steps:
    """The steps in order. `print` shows them as a worked solution; each is also a record."""

    working: Working

    def __len__(self) -> int:
        return len(self.working.steps)

    def __iter__(self) -> Iterator[Step]:
        return iter(self.working.steps)

    def __getitem__(self, index: int) -> Step:
        return self.working.steps[index]

    def __str__(self) -> str:
        return plain_text(working_blocks(self.working))

    def __repr__(self) -> str:
        return f"<Steps: {counted(len(self), 'step')}>"
