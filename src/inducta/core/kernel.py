"""Kernels: hot loops that start as plain Python, and are compiled once there is enough work.

A kernel allocates nothing, and is always called with the same types, so it compiles once.
"""

import hashlib
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import copy_context
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np

from inducta.core.events import status
from inducta.core.memory import without_collection
from inducta.core.threads import result_of

# In units of about a microsecond of plain Python: roughly what it takes to load Numba.
PLAIN_BUDGET = 600_000

_AT_ONCE = 30_000

# Without reference counts, passing an array to a helper is free, and compiling is much quicker.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}

# Sums may be regrouped, and so done many at a time. NaN and infinity keep their meaning.
_REGROUPING = {"fastmath": {"reassoc", "contract", "nsz", "arcp"}}


class _Process:
    """What all kernels in this process share."""

    budget: float = PLAIN_BUDGET
    announced = False
    lock = threading.Lock()


_helpers: set[Callable[..., Any]] = set()
_inlined: set[Callable[..., Any]] = set()
_instructions: dict[Callable[..., Any], str] = {}
_registered: set[Callable[..., Any]] = set()


def helper[Function: Callable[..., Any]](function: Function) -> Function:
    """Mark a plain function as one that kernels may call."""
    _helpers.add(function)
    return function


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """Mark a helper that does so little that calling it would take longer."""
    _inlined.add(function)
    return helper(function)


def instruction[Function: Callable[..., Any]](name: str) -> Callable[[Function], Function]:
    """Mark a helper from one word to an integer, which compiles to LLVM's operation `name`."""

    def mark(function: Function) -> Function:
        _instructions[function] = name
        return helper(function)

    return mark


@helper
def multiply(left: Any, right: Any, out: Any) -> None:
    """A matrix product, by BLAS. Each of the three must be contiguous."""
    np.dot(left, right, out)


class Kernel[**Arguments, Result]:
    """A loop with two ways to run. `loop.sized(work)(...)` calls whichever suits the work."""

    def __init__(self, source: Callable[Arguments, Result], regroup: bool = False) -> None:
        self.source = source
        self.options = _OPTIONS | _REGROUPING if regroup else _OPTIONS
        self.compiled: Any = None
        self.__doc__ = source.__doc__

    def sized(self, work: float) -> Callable[Arguments, Result]:
        """The function to call for work that plain Python would do in `work` microseconds."""
        _Process.budget -= work
        if _Process.budget >= 0:
            return self.source
        return self.compiled or self._compile_and_run

    def steady(self, work: float) -> Callable[Arguments, Result]:
        """The same, where the two ways round differently: a job then always runs the same way."""
        if work < _AT_ONCE:
            return self.source
        _Process.budget -= PLAIN_BUDGET + 1
        return self.compiled or self._compile_and_run

    def _compile_and_run(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        # LLVM does not return to Python for seconds at a time. On a thread of its own, it
        # leaves the caller free to answer Ctrl-C.
        done: Future[None] = Future()

        def compile_once() -> None:
            try:
                with _Process.lock:
                    self.compiled = self.compiled or _compile(self.source, args, self.options)
                done.set_result(None)
            except BaseException as error:
                done.set_exception(error)

        threading.Thread(target=copy_context().run, args=(compile_once,), daemon=True).start()
        result_of(done)
        result: Result = self.compiled(*args, **kwargs)
        return result


def expect(work: float) -> None:
    """Say what a whole job will take. If that is past the budget, none is spent on starting it."""
    if work > _Process.budget:
        _Process.budget = -1


def kernel[**Arguments, Result](source: Callable[Arguments, Result]) -> Kernel[Arguments, Result]:
    """Make a function a kernel."""
    return Kernel(source)


def _compile(source: Any, args: tuple[Any, ...], options: dict[str, Any]) -> Any:
    """Load a kernel from Numba's cache, or else compile it, for these arguments' types."""
    import numba
    from numba.core import event

    class Announcer(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            if not _Process.announced:
                _Process.announced = True
                status("Compiling the fast routines. This happens once, and takes some seconds.")

        def on_end(self, _: object) -> None:
            pass

    helpers, fingerprint = _dependencies(source)
    for function in helpers - _registered:
        _register(function)
        _registered.add(function)

    # Numba's cache notices a change only in the kernel's own file, but it is filed by name.
    named = FunctionType(source.__code__, source.__globals__)
    named.__qualname__ = f"{source.__qualname__}_{len(options)}{fingerprint}"
    signature = tuple(numba.typeof(argument) for argument in args)
    with event.install_listener("numba:compile", Announcer()), without_collection():
        try:
            return numba.njit([signature], cache=True, **options)(named)
        except RuntimeError, OSError:  # there is no folder, or no room, for the cache
            return numba.njit([signature], **options)(named)


def _register(function: Callable[..., Any]) -> None:
    from numba import extending, types

    if function not in _instructions:
        # Numba's own product cannot be compiled without reference counts.
        own = {"_nrt": function is multiply, "forceinline": function in _inlined}
        extending.register_jitable(**_OPTIONS | own)(function)
        return
    extending.type_callable(function)(lambda _: lambda word: types.int64)
    extending.lower_builtin(function, types.uint64)(
        lambda _, builder, __, words: getattr(builder, _instructions[function])(*words)
    )


def _dependencies(source: Any) -> tuple[set[Any], str]:
    """The helpers that a kernel reaches, and a digest of their files and constants."""
    helpers, constants, pending = set(), {repr(_OPTIONS)}, [source]
    while pending:
        function = pending.pop()
        for name in function.__code__.co_names:
            value = function.__globals__.get(name)
            if isinstance(value, int | float):
                constants.add(f"{name}={value}")
            elif isinstance(value, FunctionType) and value in _helpers and value not in helpers:
                helpers.add(value)
                pending.append(value)
    digest = hashlib.sha256(repr(sorted(constants)).encode())
    for path in sorted({function.__code__.co_filename for function in helpers}):
        digest.update(Path(path).read_bytes())
    return helpers, digest.hexdigest()[:12]
