"""The one interface, and the choice of where its work runs."""

import multiprocessing
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from importlib.util import find_spec
from itertools import chain, islice
from numbers import Integral
from typing import Any, Protocol, TypeVar

from spacy_structsim.errors import MissingDependencyError, SettingsError, StructSimWarning
from spacy_structsim.forks import ProcessBound
from spacy_structsim.parallel.shipping import ShippingError, pack

__all__ = ["Workers", "map_chunks", "process_count"]

State = TypeVar("State")
Chunk = TypeVar("Chunk")
Result = TypeVar("Result")


class _Backend(Protocol):
    def ahead(self) -> int: ...
    def submit(self, work: Callable[[Any, Any], Any], chunk: Any) -> Callable[[], Any]: ...
    def close(self) -> None: ...


class Workers:
    """Workers that each get a copy of `state`. They start on first use, and end with the block.

    `state` is most often a pipeline. `workers` counts local processes (-1: one for each core);
    `scheduler` is a Dask address. A forked child leaves its parent's workers alone.
    """

    def __init__(self, state: Any, *, workers: int = 1, scheduler: str | None = None) -> None:
        self._state, self._count, self._scheduler = state, process_count(workers), scheduler
        if scheduler is not None:
            _check_scheduler(scheduler, workers)
        self._backend: ProcessBound[_Backend] | None = None

    def __enter__(self) -> "Workers":
        return self

    def __exit__(self, *error: object) -> None:
        backend, self._backend = self._backend, None
        if backend and not backend.is_inherited:
            backend.value.close()

    def map(
        self, work: Callable[[Any, Chunk], Result], chunks: Iterable[Chunk]
    ) -> Iterator[Result]:
        """`work(state, chunk)` for each chunk, in order.

        `work` is a module-level function or a `partial` of one, and may be run twice on a chunk.
        Chunks and results are plain data. A single chunk is not worth starting a process for.
        """
        chunks = iter(chunks)
        if self._backend and self._backend.is_inherited:
            self._backend = None
        if self._backend is None and self._scheduler is not None:
            from spacy_structsim.parallel.cluster import Cluster

            self._backend = ProcessBound(Cluster(self._scheduler, pack(self._state)))
        elif self._backend is None and self._count > 1:
            first = list(islice(chunks, 2))
            chunks = chain(first, chunks)
            if len(first) == 2:
                self._start_processes()
        if self._backend is None:
            yield from (work(self._state, chunk) for chunk in chunks)
            return
        backend = self._backend
        waiting: deque[tuple[Chunk, Callable[[], Result] | None]] = deque()

        def draw() -> Result:  # a child that goes on with its parent's stream does the work itself
            chunk, wait = waiting.popleft()
            return wait() if wait and not backend.is_inherited else work(self._state, chunk)

        for chunk in chunks:
            waiting.append(
                (chunk, None if backend.is_inherited else backend.value.submit(work, chunk))
            )
            while waiting and (backend.is_inherited or len(waiting) > backend.value.ahead()):
                yield draw()
        while waiting:
            yield draw()

    def _start_processes(self) -> None:
        from spacy_structsim.parallel.processes import Processes

        try:
            self._backend = ProcessBound(Processes(self._count, pack(self._state)))
        except ShippingError as error:
            self._count = 1
            warnings.warn(f"{error} One process does the work.", StructSimWarning, stacklevel=2)


def map_chunks(
    work: Callable[[State, Chunk], Result],
    state: State,
    chunks: Iterable[Chunk],
    *,
    workers: int = 1,
    scheduler: str | None = None,
) -> Iterator[Result]:
    """`Workers.map` for a job of one pass. The workers end when the iterator ends or is closed."""
    pool = Workers(state, workers=workers, scheduler=scheduler)

    def results() -> Iterator[Result]:
        with pool:
            yield from pool.map(work, chunks)

    return results()


def process_count(workers: object) -> int:
    """How many processes a caller's `workers` gets: at most one for each core, and -1 is all."""
    count = int(workers) if isinstance(workers, Integral) else 0
    if isinstance(workers, bool) or (count < 1 and count != -1):
        raise SettingsError(
            f"workers must be a whole number from 1 up, or -1 for every core, not {workers!r}."
        )
    if count == 1 or multiprocessing.current_process().daemon:  # which may have no children
        return 1
    from loky import cpu_count

    return cpu_count() if count == -1 else min(count, cpu_count())


def _check_scheduler(scheduler: object, workers: int) -> None:
    if not isinstance(scheduler, str) or not scheduler.strip():
        raise SettingsError(
            f"scheduler must be an address, such as 'tcp://127.0.0.1:8786', not {scheduler!r}."
        )
    if workers != 1:
        raise SettingsError("Give workers or scheduler, not both: a cluster has its own workers.")
    if find_spec("distributed") is None:
        raise MissingDependencyError("A scheduler needs Dask: pip install 'dask[distributed]'")
