"""A Dask cluster as a crew. Dask schedules the tasks, moves the data and redoes what is lost."""

import operator
import uuid
import warnings
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

from inducta.core.errors import Expected, InputError
from inducta.core.events import status
from inducta.core.parts import Crew, Job, Task

_SECONDS_TO_ANSWER = 10


class Cluster(Crew):
    """Its handles are Dask's futures."""

    remote = True

    def __init__(self, client: Any) -> None:
        super().__init__()
        if not (hasattr(client, "submit") and hasattr(client, "nthreads")):
            raise InputError(f"client must be a dask.distributed.Client, not {client!r:.60}.")
        self.client = client
        with self._failures():
            self._threads = sum(client.nthreads().values())
        if not self._threads:
            status("The cluster has no workers yet. Waiting for one.")

    @property
    def width(self) -> int:
        """The threads of all the workers."""
        return max(self._threads, 1)

    def threads_each(self, n_tasks: int, threads: int | None) -> int | None:
        """One, since Dask gives each core a task; but a lone task may have them all."""
        return threads if n_tasks == 1 else 1

    def given(self, value: Any) -> Any:
        """A task that gives the value. Scattered data would be lost with its worker."""
        return self._submit("given", partial(_same, value))

    def run[Result](self, task: Task[Result], jobs: Iterable[Job]) -> Iterator[Result]:
        """The results, in order. Only a few wait at a time."""
        pending = deque[Any]()
        for future in self._started(task, jobs):
            pending.append(future)
            if len(pending) > 3 * self.width:
                yield self._result(pending.popleft())
        while pending:
            yield self._result(pending.popleft())

    def hold(self, task: Task[Any], jobs: Iterable[Job]) -> list[Any]:
        """The futures of the results."""
        return list(self._started(task, jobs))

    def deal(self, task: Task[Sequence[Any]], jobs: Iterable[Job], n_hands: int) -> list[Any]:
        """For each hand, the futures of its values."""
        dealt = self.hold(task, jobs)
        # Dask knows tasks of this name to be quick, and so leaves them where their data is.
        return [
            [self._submit("split-shuffle", _attempt, operator.itemgetter(at), own) for own in dealt]
            for at in range(n_hands)
        ]

    def _started(self, task: Task[Any], jobs: Iterable[Job]) -> Iterator[Any]:
        # What the tasks share travels once.
        shared, name = self.given(partial(_if_alike, task, _versions())), _name_of(task)
        return (self._submit(name, _attempt, shared, *job) for job in jobs)

    def _submit(self, name: str, function: Task[Any], *arguments: Any) -> Any:
        """Dask learns how long tasks take by their names, and moves data accordingly."""
        with self._failures(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self.client.submit(function, *arguments, key=f"{name}-{uuid.uuid4().hex}")

    def _result(self, future: Any) -> Any:
        with self._failures():
            result = future.result()
        if isinstance(result, Expected):
            raise result
        return result

    @contextmanager
    def _failures(self) -> Iterator[None]:
        from distributed import KilledWorker

        try:
            yield
        except KilledWorker:
            raise InputError(
                "Workers keep dying on one task, most likely for lack of memory. Give each more, "
                "or make the parts smaller."
            ) from None
        except ImportError as error:
            raise InputError(f"The workers need the same packages as here: {error}") from None
        except Exception as error:
            if self.client.status == "running" and not isinstance(error, CancelledError):
                raise
            raise InputError("The connection to the Dask scheduler is closed or lost.") from None


@contextmanager
def connected(address: str | None) -> Iterator[Any]:
    """A client of the scheduler at this address; or None, if there is no address."""
    if address is None:
        yield None
        return
    import asyncio

    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "A cluster needs Dask. In the project's folder: pip install '.[dask]'"
        ) from None
    try:
        asyncio.run(asyncio.wait_for(_greet(address), _SECONDS_TO_ANSWER))
        client = Client(address, timeout=_SECONDS_TO_ANSWER)
    except (OSError, ValueError, KeyError) as error:
        cause = str(error) or f"nothing came in {_SECONDS_TO_ANSWER} seconds"
        raise InputError(f"No Dask scheduler answers at {address!r}: {cause}.") from None
    with client:
        yield client


def crew_for(client: Any, threads: int | None = None, room: float = float("inf")) -> Crew:
    """The cluster, if there is a client, or else this machine."""
    return Crew(room, threads) if client is None else Cluster(client)


async def _greet(address: str) -> None:
    """A client's own time limit does not cover a server that connects and then says nothing."""
    from distributed.core import rpc

    async with rpc(address) as scheduler:
        await scheduler.identity()


def _attempt(task: Any, *arguments: Any) -> Any:
    """An expected error travels as a result, or each worker would log it as a crash."""
    for given in (task, *arguments):
        for own in given if isinstance(given, list) else [given]:
            if isinstance(own, Expected):
                return own
    try:
        return task(*arguments)
    except Expected as error:
        return error.with_traceback(None)


def _if_alike(task: Task[Any], wanted: str, *arguments: Any) -> Any:
    """Another polars might hash a basket's name differently, and so tear the basket apart."""
    if (own := _versions()) != wanted:
        raise InputError(f"A worker has {own}, and needs {wanted}, as here.")
    return task(*arguments)


@cache
def _versions() -> str:
    from importlib.metadata import version

    return " and ".join(f"{name} {version(name)}" for name in ("inducta", "polars"))


def _name_of(task: Any) -> str:
    while isinstance(task, partial):
        task = next(filter(callable, task.args), task.func)
    return str(getattr(task, "__name__", "task")).strip("_<>")


def _same(value: Any) -> Any:
    return value
