"""Work on each part, then combine: what streaming and a cluster have in common."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Any

from inducta.core.spool import Spool
from inducta.core.threads import WORTH_SHARING, Workers, available_cores

type Task[Result] = Callable[..., Result]
# A task's arguments, each as the handle by which a crew finds it.
type Job = tuple[Any, ...]

# One part can be on the disk or in serial code while the other has the cores.
AT_ONCE = 2


class Crew:
    """Does tasks on this machine. Of each set of results, `room` bytes stay in memory."""

    remote = False

    def __init__(self, room: float = math.inf, threads: int | None = None) -> None:
        self.room, self.threads = room, threads

    @property
    def width(self) -> int:
        """How many tasks run at once."""
        return min(self.threads or available_cores(), AT_ONCE)

    def threads_each(self, n_tasks: int, threads: int | None) -> int | None:
        """The threads for each of so many tasks, out of those that the user allows."""
        return max((threads or available_cores()) // self.width, 1) if n_tasks > 1 else threads

    def given(self, value: Any) -> Any:
        """The handle of a value that is here."""
        return lambda: value

    def run[Result](self, task: Task[Result], jobs: Iterable[Job]) -> Iterator[Result]:
        """The results, in order. Only a few wait at a time."""
        first = list(islice(jobs := iter(jobs), 2))
        with Workers(self.width, WORTH_SHARING * (len(first) - 1)) as workers:
            yield from workers.stream(
                lambda job: task(*(fetch() for fetch in job)), chain(first, jobs)
            )

    def hold(self, task: Task[Any], jobs: Iterable[Job]) -> list[Any]:
        """The handles of the results, which stay where they were made."""
        return list(map(Spool(self.room).put, self.run(task, jobs)))

    def deal(self, task: Task[Sequence[Any]], jobs: Iterable[Job], n_hands: int) -> list[Any]:
        """Each result is a value for each hand. Gives the handles of the hands' lists."""
        spool = Spool(self.room)
        dealt = [list(map(spool.put, values)) for values in self.run(task, jobs)]
        return [partial(_fetch_all, [own[at] for own in dealt]) for at in range(n_hands)]


@dataclass(frozen=True, eq=False)
class Parts[Part]:
    """Values that a crew holds. A task gets one, and then the arguments that all tasks share."""

    crew: Crew
    jobs: Sequence[Job]

    def __len__(self) -> int:
        return len(self.jobs)

    def __iter__(self) -> Iterator[Part]:
        return self.each(lambda part: part)

    def each[Result](self, task: Task[Result], *shared: Any) -> Iterator[Result]:
        """Each part's result."""
        return self.crew.run(partial(_call, task, shared), self.jobs)

    def total[Result](self, task: Task[Result], *shared: Any) -> Result:
        """The sum of those."""
        results: Iterator[Any] = self.each(task, *shared)
        total: Result = sum(results, next(results))
        return total

    def keep[Result](self, task: Task[Result], *shared: Any) -> Parts[Result]:
        """The results, as new parts."""
        return held(self.crew, self.crew.hold(partial(_call, task, shared), self.jobs))

    def regrouped[Value](
        self, n_groups: int, task: Task[Sequence[Value]], *shared: Any
    ) -> Parts[list[Value]]:
        """A task gives a value for each group, and each group's values become a part."""
        return held(self.crew, self.crew.deal(partial(_call, task, shared), self.jobs, n_groups))

    def beside(self, other: Parts[Any]) -> Parts[Any]:
        """The same, where a task also gets the matching one of other parts."""
        return Parts(self.crew, [a + b for a, b in zip(self.jobs, other.jobs, strict=True)])

    def threads_each(self, threads: int | None) -> int | None:
        """The threads that a task may use."""
        return self.crew.threads_each(len(self), threads)


HERE = Crew()


def held(crew: Crew, handles: Iterable[Any]) -> Parts[Any]:
    """The parts with these handles."""
    return Parts(crew, [(handle,) for handle in handles])


def one_part[Part](value: Part, crew: Crew = HERE) -> Parts[Part]:
    """A value that is here, as the only part."""
    return held(crew, [crew.given(value)])


def _call[Result](task: Task[Result], shared: tuple[Any, ...], *parts: Any) -> Result:
    return task(*parts, *shared)


def _fetch_all(handles: Iterable[Callable[[], Any]]) -> list[Any]:
    return [fetch() for fetch in handles]
