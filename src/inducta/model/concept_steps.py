"""Records of candidate elimination."""

from dataclasses import dataclass

from inducta.model.hypotheses import Hypotheses
from inducta.model.version_space import Hypothesis

_LISTED, _SHOWN_IN_G = 32, 100


@dataclass(frozen=True)
class Boundaries:
    """S and G. None stands for the hypothesis that covers nothing, or for what is too large."""

    specific: Hypothesis | None
    general: tuple[Hypothesis, ...] | None
    size: int | None
    # All of the version space, while it is small.
    members: tuple[Hypothesis, ...] | None


def boundaries_of(held: Hypotheses) -> Boundaries:
    """As much of a version space as is worth showing."""
    listed = held.general is not None and len(held.general) <= _SHOWN_IN_G
    members = tuple(held.members()) if held.size is not None and held.size <= _LISTED else None
    return Boundaries(
        held.space.specific, tuple(held.general or ()) if listed else None, held.size, members
    )


@dataclass(frozen=True)
class RowStep:
    """One row, and the boundaries before and after it."""

    name: str
    codes: tuple[int, ...]
    positive: bool
    before: Boundaries
    after: Boundaries
