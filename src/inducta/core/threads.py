"""The thread pool on which kernels run."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import copy_context
from functools import cache
from typing import Any, Self

from inducta.core.errors import check_range

# Below this many cells, handing work to another thread takes longer than doing it.
WORTH_SHARING = 40_000
# In seconds. Once polars is loaded, Ctrl-C cannot break a wait that has no limit.
_LONGEST_WAIT = 0.1


def available_cores() -> int:
    """The cores that this process may run on."""
    return os.process_cpu_count() or 1


def result_of[Result](future: Future[Result]) -> Result:
    """Wait for a result, and for Ctrl-C."""
    while not future.done():
        wait([future], _LONGEST_WAIT)
    return future.result()


class _Blas:
    """The jobs that need BLAS held to one thread, and how to undo that after the last."""

    jobs = 0
    limit: Any = None
    lock = threading.Lock()


@cache
def _blas_libraries() -> Any:
    import scipy.linalg.cython_blas  # noqa: F401  (the BLAS that compiled kernels call)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


@contextmanager
def single_blas(work: float) -> Iterator[None]:
    """Keep each matrix product on its caller's thread, or its rounding would follow the cores."""
    with _Blas.lock:
        if not _Blas.limit and work >= WORTH_SHARING:
            _Blas.limit = _blas_libraries().limit(limits=1)
        _Blas.jobs += 1
    try:
        yield
    finally:
        with _Blas.lock:
            _Blas.jobs -= 1
            if _Blas.limit and not _Blas.jobs:
                _Blas.limit.restore_original_limits()
                _Blas.limit = None


class Workers:
    """Threads for one job of about `cells` cells. None outlives it, so forking stays safe.

    A long task checks `stopping` between kernel calls, so that an error or Ctrl-C ends it soon.
    """

    def __init__(self, threads: int | None, cells: int) -> None:
        check_range("threads", threads, 1, whole=True)
        self.count = (threads or available_cores()) if cells >= WORTH_SHARING else 1
        self.stopping = False
        self._pool = ThreadPoolExecutor(self.count, "inducta") if self.count > 1 else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        self.stopping = True
        if self._pool:
            self._pool.shutdown(wait=error is None, cancel_futures=True)

    def stream[Item, Result](
        self, task: Callable[[Item], Result], items: Iterable[Item]
    ) -> Iterator[Result]:
        """Run a task on each item in order, with only a few under way at once."""
        if self._pool is None:
            yield from map(task, items)
            return
        pending = deque[Future[Result]]()
        for item in items:
            pending.append(self._pool.submit(copy_context().run, task, item))
            if len(pending) > self.count:
                yield result_of(pending.popleft())
        yield from map(result_of, pending)

    def map[Item, Result](
        self, task: Callable[[Item], Result], items: Iterable[Item], cells: int = WORTH_SHARING
    ) -> list[Result]:
        """Run a task of about `cells` cells on each item, and give the results in order."""
        items = list(items)
        if self._pool is None or len(items) < 2 or cells < WORTH_SHARING:
            return [task(item) for item in items]
        results: list[Any] = [None] * len(items)
        pending = enumerate(items)  # each thread takes the next, so that few have to be woken

        def work() -> None:
            for at, item in pending:
                if not self.stopping:
                    results[at] = task(item)

        futures = [self._pool.submit(copy_context().run, work) for _ in items[: self.count]]
        while wait(futures, _LONGEST_WAIT, FIRST_EXCEPTION).not_done:
            for future in filter(Future.done, futures):
                future.result()
        for future in futures:
            future.result()
        return results
