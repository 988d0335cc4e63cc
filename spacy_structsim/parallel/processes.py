"""The local side of `Workers`, on loky.

Each worker is a new interpreter, never a fork: a fork would inherit the locks of torch's or ONNX
Runtime's threads without the threads. Nor does it import the script, which so needs no guard.
"""

import multiprocessing.process
import os
import shutil
import signal
import sys
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from multiprocessing import Pipe, resource_tracker
from pathlib import Path
from tempfile import mkdtemp
from threading import Thread
from typing import Any
from weakref import WeakSet

from loky import ProcessPoolExecutor, process_executor
from loky.backend import get_context

from spacy_structsim.errors import SettingsError
from spacy_structsim.parallel.shipping import WorkerCopy

__all__ = ["Processes"]

_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",  # each worker has one core
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15",  # loky would take a long text for a leak, and warn
    "PYTHONFAULTHANDLER": os.environ.get("PYTHONFAULTHANDLER", ""),  # loky would turn it on
}

_Warning = tuple[str, type[Warning], str, int]  # the arguments of `warn_explicit`


class Processes:
    """Local workers, which hold the packed state until `close`."""

    def __init__(self, count: int, data: bytes) -> None:
        self._count, self._unanswered = count, 0
        self._warned: set[_Warning] = set()
        with ExitStack() as stack:
            # By file: a large argument would make each worker wait for the one before it to start.
            path = Path(mkdtemp(prefix="structsim-"), "state")  # a child's exit must not remove it
            stack.callback(shutil.rmtree, path.parent, ignore_errors=True)
            path.write_bytes(data)
            lifeline, self._holding = map(stack.enter_context, Pipe(duplex=False))
            self._pool = ProcessPoolExecutor(
                count,
                context=get_context("loky"),
                initializer=_start,
                initargs=(path, lifeline),
                env=_ENVIRONMENT,
            )
            _POOLS.add(self)
            stack.callback(lambda: self._pool.shutdown(kill_workers=self._unanswered > 0))
            with _ctrl_c_deferred():
                loaded = self.submit(_nothing, None)  # the first task starts every worker
            loaded()
            self._stack = stack.pop_all()

    def ahead(self) -> int:
        """How many chunks keep the workers busy."""
        return 2 * self._count

    def submit(self, work: Callable[[Any, Any], Any], chunk: Any) -> Callable[[], Any]:
        """Send a chunk, and return the function that waits for its result."""
        self._unanswered += 1
        with _reporting_deaths():
            return partial(self._result, self._pool.submit(_run, work, chunk))

    def _result(self, future: Future[tuple[Any, list[_Warning]]]) -> Any:
        with _reporting_deaths():
            result, given = future.result()
        self._unanswered -= 1
        for warning in given:
            if warning not in self._warned:
                self._warned.add(warning)
                warnings.warn_explicit(*warning)
        return result

    def close(self) -> None:
        """End the workers, without waiting for results that no one will draw."""
        self._stack.close()
        _POOLS.discard(self)

    def _disown(self) -> None:
        """In a child, whose exit would wait for these workers. Only private names can stop that."""
        self._holding.close()
        vars(multiprocessing.process)["_children"] -= set(self._pool._processes.values())
        process_executor._threads_wakeups.clear()


def _disown_pools() -> None:
    while _POOLS:
        _POOLS.pop()._disown()


_POOLS: WeakSet[Processes] = WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_pools)


@contextmanager
def _reporting_deaths() -> Iterator[None]:
    try:
        yield
    except BrokenExecutor as error:
        raise SettingsError(
            "A worker process ended early. Check that memory did not run out, or use one worker."
        ) from error


@contextmanager
def _ctrl_c_deferred() -> Iterator[None]:
    """Workers inherit this thread's signal mask, so Ctrl-C cannot catch them importing spaCy."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # its start would clear the mask
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


# The rest runs in a worker.

_copy: WorkerCopy


def _start(path: Path, lifeline: Any) -> None:
    global _copy
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    Thread(target=_end_with_parent, args=(lifeline,), daemon=True).start()
    _copy = WorkerCopy(path.read_bytes())


def _end_with_parent(lifeline: Any) -> None:
    with suppress(EOFError, OSError):
        lifeline.recv()  # nothing is ever sent
    os._exit(1)


def _nothing(state: Any, chunk: None) -> None:
    """A task that fails only if the state cannot be loaded."""


def _run(work: Callable[[Any, Any], Any], chunk: Any) -> tuple[Any, list[_Warning]]:
    """The result, and the warnings, which are for the caller's filters to judge."""
    with warnings.catch_warnings(record=True) as given:
        result = _copy.run(work, chunk)
    return result, [(str(x.message), x.category, x.filename, x.lineno) for x in given]
