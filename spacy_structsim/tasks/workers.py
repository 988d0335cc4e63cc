"""Run a function over a stream of chunks: here, in local processes, or on a Dask cluster.

    with Workers(nlp, workers=4) as pool:
        for result in pool.map(work, chunked(texts, 256)):  # work(nlp, chunk)
            ...

Results come in order, and chunks are drawn only a little ahead, so a stream may be of any length.
Chunks must not depend on the number of workers: the parser's rounding can depend on its batch.
"""

import multiprocessing
import os
import pickle
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack
from functools import partial
from importlib.util import find_spec
from itertools import chain, islice
from numbers import Integral
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Protocol, TypeVar

from spacy.language import Language

from spacy_structsim.errors import MissingDependencyError, SettingsError
from spacy_structsim.pipeline.workers import available_workers

__all__ = ["Workers", "chunked", "map_chunks"]

Chunk = TypeVar("Chunk")
Result = TypeVar("Result")

_CHARACTERS = 100_000  # to a chunk, so that long texts take no more memory


def chunked(
    items: Iterable[Chunk], size: int, characters: Callable[[Chunk], int] | None = None
) -> Iterator[list[Chunk]]:
    """Lists of `size` items, and then the rest. Items of many `characters` make shorter lists.

    >>> list(chunked("abc", 2))
    [['a', 'b'], ['c']]
    >>> list(chunked([150_000, 5, 5], 3, characters=int))
    [[150000], [5, 5]]
    """
    chunk, length = [], 0
    for item in items:
        chunk.append(item)
        length += characters(item) if characters else 0
        if len(chunk) == size or length > _CHARACTERS:
            yield chunk
            chunk, length = [], 0
    if chunk:
        yield chunk


def map_chunks(
    work: Callable[[Language, Chunk], Result],
    nlp: Language,
    chunks: Iterable[Chunk],
    *,
    workers: int = 1,
    scheduler: str | None = None,
) -> Iterator[Result]:
    """`Workers.map` for a job of one pass. The workers end when the iterator ends or is closed."""
    pool = Workers(nlp, workers=workers, scheduler=scheduler)

    def results() -> Iterator[Result]:
        with pool:
            yield from pool.map(work, chunks)

    return results()


class _Backend(Protocol):
    def ahead(self) -> int: ...
    def submit(self, work: Callable[[Language, Any], Any], chunk: Any) -> Callable[[], Any]: ...
    def close(self) -> None: ...


class Workers:
    """Workers that each get the pipeline once. They start on first use, and end with the block.

    `workers` counts local processes (-1: one for each core); `scheduler` is a Dask address.
    """

    def __init__(self, nlp: Language, *, workers: int = 1, scheduler: str | None = None) -> None:
        count = int(workers) if isinstance(workers, Integral) else 0
        if isinstance(workers, bool) or (count < 1 and count != -1):
            raise SettingsError(
                f"workers must be a whole number from 1 up, or -1 for every core, not {workers!r}."
            )
        if scheduler is not None:
            _check_scheduler(scheduler, count)
        self._nlp, self._count, self._scheduler = nlp, available_workers(count), scheduler
        self._backend: _Backend | None = None

    def __enter__(self) -> "Workers":
        return self

    def __exit__(self, *error: object) -> None:
        backend, self._backend = self._backend, None
        if backend:
            backend.close()

    def map(
        self, work: Callable[[Language, Chunk], Result], chunks: Iterable[Chunk]
    ) -> Iterator[Result]:
        """`work(nlp, chunk)` for each chunk, in order.

        `work` is a module-level function or a `partial` of one, and may be run twice on a chunk.
        Chunks and results are plain data. A single chunk is not worth starting a process for.
        """
        chunks = iter(chunks)
        if self._backend is None and self._scheduler is not None:
            from spacy_structsim.tasks.cluster import Cluster

            self._backend = Cluster(self._scheduler, _pickled(self._nlp))
        elif self._backend is None and self._count > 1:
            first = list(islice(chunks, 2))
            chunks = chain(first, chunks)
            if len(first) == 2:
                self._backend = _Processes(self._nlp, self._count)
        if self._backend is None:
            yield from (work(self._nlp, chunk) for chunk in chunks)
            return
        waiting: deque[Callable[[], Result]] = deque()
        try:
            for chunk in chunks:
                waiting.append(self._backend.submit(work, chunk))
                while len(waiting) > self._backend.ahead():
                    yield waiting.popleft()()
            while waiting:
                yield waiting.popleft()()
        except BrokenProcessPool as error:
            raise SettingsError(
                "A worker process ended early. Put the script's work under "
                "`if __name__ == '__main__':`, check that memory did not run out, or use one "
                "worker."
            ) from error


def _check_scheduler(scheduler: object, count: int) -> None:
    if not isinstance(scheduler, str) or not scheduler.strip():
        raise SettingsError(
            f"scheduler must be an address, such as 'tcp://127.0.0.1:8786', not {scheduler!r}."
        )
    if count != 1:
        raise SettingsError("Give workers or scheduler, not both: a cluster has its own workers.")
    if find_spec("distributed") is None:
        raise MissingDependencyError("A scheduler needs Dask: pip install 'dask[distributed]'")


def _pickled(nlp: Language) -> bytes:
    try:
        return pickle.dumps(nlp)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise SettingsError(
            f"The pipeline cannot be sent to a worker ({error}). Define its components and "
            "vectors at module level, or use one worker."
        ) from error


class _Processes:
    """Local processes, started as `multiprocessing` is set to start them."""

    nlp: Language  # in a worker

    def __init__(self, nlp: Language, count: int) -> None:
        # Read so as not to fix the start method, which the program may yet want to set.
        method = multiprocessing.get_start_method(allow_none=True)
        method = method or multiprocessing.get_all_start_methods()[0]
        self._count = count
        with ExitStack() as stack:
            state: Language | Path = nlp
            if method != "fork":
                # By file: a large argument would block forever on a worker that fails to start.
                state = Path(stack.enter_context(TemporaryDirectory()), "pipeline")
                state.write_bytes(_pickled(nlp))
            context = multiprocessing.get_context(method)
            self._pool = ProcessPoolExecutor(count, context, _start, (state,))
            stack.callback(self._pool.shutdown, cancel_futures=True)
            self._stack = stack.pop_all()

    def ahead(self) -> int:
        return 2 * self._count

    def submit(self, work: Callable[[Language, Any], Any], chunk: Any) -> Callable[[], Any]:
        return self._pool.submit(partial(_call, work), chunk).result

    def close(self) -> None:
        self._stack.close()


def _start(state: Language | Path) -> None:
    from threadpoolctl import threadpool_limits

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_end_with_parent, daemon=True).start()
    threadpool_limits(1)  # each worker has one core
    _Processes.nlp = pickle.loads(state.read_bytes()) if isinstance(state, Path) else state


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _call(work: Callable[[Language, Any], Any], chunk: Any) -> Any:
    return work(_Processes.nlp, chunk)
