"""Doing the same to every batch of a table's rows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

from inducta.core.events import Tally, announce, progress, tallying
from inducta.core.parts import Crew, Job
from inducta.read.pieces import Piece, is_dask

# Gives a piece's batches, in any form.
type Reader[Batch] = Callable[[Piece], Iterable[Batch]]


def batch_jobs[Batch, Result](
    crew: Crew,
    pieces: Sequence[Piece],
    read: Reader[Batch],
    work: Callable[[Batch], Result],
) -> tuple[Callable[..., tuple[list[Result], Tally]], Iterator[Job]]:
    """A task and its jobs. Each gives the results of some batches, and the notices about them.

    Here a job is one batch, so that a long file is never held whole. On a cluster it is a piece.
    """
    sliced = (own for piece in pieces for own in piece.slices())
    if crew.remote:
        return partial(_on_piece, read, work), (_sent(crew, piece) for piece in sliced)
    return partial(_on_batches, work), _read_here(crew, list(sliced), read)


def each_batch[Batch, Result](
    crew: Crew, pieces: Sequence[Piece], read: Reader[Batch], work: Callable[[Batch], Result]
) -> Iterator[Result]:
    """Every batch's result, in order. The notices come at the end, added up."""
    notices = Tally()
    for results, said in crew.run(*batch_jobs(crew, pieces, read, work)):
        notices.update(said)
        yield from results
    announce(notices)


def _read_here(crew: Crew, pieces: Sequence[Piece], read: Reader[Any]) -> Iterator[Job]:
    with progress("Reading", len(pieces)) as done:
        for piece in pieces:
            batches = iter(read(piece))
            while True:
                with tallying() as said:
                    batch = list(islice(batches, 1))
                if batch or said:
                    yield (crew.given((batch, said)),)
                if not batch:
                    break
            done(1)


def _sent(crew: Any, piece: Piece) -> Job:
    if is_dask(piece.origin):
        return crew.given(replace(piece, origin=None)), crew.client.compute(piece.origin)
    return (crew.given(piece),)


def _on_piece(
    read: Reader[Any], work: Callable[[Any], Any], piece: Piece, partition: Any = None
) -> tuple[list[Any], Tally]:
    piece = piece if partition is None else replace(piece, origin=partition)
    with tallying() as said:
        return [work(batch) for batch in read(piece)], said


def _on_batches(
    work: Callable[[Any], Any], read: tuple[list[Any], Tally]
) -> tuple[list[Any], Tally]:
    with tallying() as said:
        return list(map(work, read[0])), read[1] + said
