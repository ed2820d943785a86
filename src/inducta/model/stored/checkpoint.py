"""The stored form of a search by evolution."""

import math
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct

from inducta.core.arrays import Array
from inducta.core.limits import MAX_GENES
from inducta.model.evolution import Progress, Scored, State
from inducta.model.stored.parts import FORMAT, VERSION, Header, require

Count = Annotated[int, Meta(ge=0, lt=2**62)]


class StoredProgress(Struct):
    """The fields of `Progress`."""

    generation: Annotated[int, Meta(ge=-1, lt=2**62)]
    evaluations: Count
    unscored: Count
    improved: Count
    advanced: Count
    starts: Annotated[tuple[Count, ...], Meta(min_length=1)]
    spares: Annotated[int, Meta(ge=0, le=2 * MAX_GENES)]


class CheckpointFile(Header):
    """Arrays are little-endian bytes, which JSON holds in base 64, so that none is rounded."""

    search: dict[str, str]
    progress: StoredProgress
    population: tuple[bytes, bytes, bytes, bytes]
    best: tuple[bytes, bytes, bytes, bytes]
    history: bytes
    remembered: bytes


def stored_checkpoint(
    search: dict[str, str], state: State, history: Any, remembered: list[int]
) -> CheckpointFile:
    """A search, ready to write."""
    population, best = (tuple(map(_bytes, own)) for own in (state.population, state.best))
    return CheckpointFile(
        *(FORMAT, VERSION, "checkpoint", search),
        progress=StoredProgress(*state.progress),
        population=population,  # type: ignore[arg-type]
        best=best,  # type: ignore[arg-type]
        history=_bytes(np.array(history, np.float64)),
        remembered=_bytes(np.array(remembered, np.uint64)),
    )


def loaded_checkpoint(file: CheckpointFile, nobody: Scored) -> tuple[State, Array, list[int]]:
    """A file's state, history and memory, checked against the shapes of an empty population."""
    progress = Progress(*(getattr(file.progress, name) for name in Progress._fields))
    population, best = (_scored(own, nobody) for own in (file.population, file.best))
    history = _rows(file.history, np.empty((0, 2 + 2 * nobody.costs.shape[1])))
    remembered: list[int] = _rows(file.remembered, np.empty(0, np.uint64)).tolist()
    for own in (population, best):
        sizes = set(map(len, own))
        require(
            len(sizes) == 1 and (0 in sizes) == (progress.generation < 0), "candidates are missing"
        )
        require((own.spreads >= 0).all() and (own.misses >= 0).all(), "a figure is negative")
    require(
        len(history) == progress.generation + 1 >= progress.starts[-1], "generations are missing"
    )
    return State(population, best, progress, len(remembered)), history, remembered


def _scored(parts: tuple[bytes, ...], nobody: Scored) -> Scored:
    scored = Scored(*map(_rows, parts, nobody))
    return scored if nobody.spreads.shape[1] else scored._replace(spreads=scored.costs[:, :0])


def _bytes(array: Array) -> bytes:
    return array.astype(array.dtype.newbyteorder("<")).tobytes()


def _rows(data: bytes, like: Array) -> Array:
    """The array in some bytes, whose rows are like another's."""
    width = math.prod(like.shape[1:])
    require(not len(data) % max(width * like.itemsize, 1), "an array is cut short")
    values = np.frombuffer(data, like.dtype.newbyteorder("<")).astype(like.dtype)
    return values.reshape(-1, *like.shape[1:]) if width else like
