"""Records of candidate elimination."""

from dataclasses import dataclass

from inducta.model.version_space import Hypothesis


@dataclass(frozen=True)
class Boundaries:
    """S and G. None stands for the hypothesis that covers nothing, or for what is too large."""

    specific: Hypothesis | None
    general: tuple[Hypothesis, ...] | None
    size: int | None
    # All of the version space, while it is small.
    members: tuple[Hypothesis, ...] | None


@dataclass(frozen=True)
class RowStep:
    """One row, and the boundaries before and after it."""

    name: str
    codes: tuple[int, ...]
    positive: bool
    before: Boundaries
    after: Boundaries
