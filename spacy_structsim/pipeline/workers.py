"""Scoring in several processes, since much of every method is Python that threads cannot share.

A worker gets plain copies of what was derived from the Docs, prepares them, and runs the method.
Workers start as `multiprocessing` is set to start them, and end with the call.
"""

import multiprocessing
import os
import pickle
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import numpy as np
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from spacy_structsim.errors import SettingsError
from spacy_structsim.methods.base import Scores
from spacy_structsim.parse import Parse
from spacy_structsim.pipeline.passage import DocPassage, Pairs
from spacy_structsim.pipeline.settings import METHODS

if TYPE_CHECKING:
    from spacy_structsim.pipeline.scorer import Scorer

__all__ = ["available_workers", "matrix_in_workers", "paired_in_workers"]

_TASKS_PER_WORKER = 2
_TASK_CELLS = 1 << 21  # 16 MB of scores


@dataclass
class _Copy:
    """A passage without its Doc. Passages of one Doc share their parts, even when pickled."""

    parse: Parse
    structure: Any
    linkage: Any
    start: int
    end: int
    span: Any = None  # made in the worker


def _copies(texts: Iterable[DocPassage], needs: Collection[str]) -> list[_Copy]:
    return [
        _Copy(
            text.parse,
            text.structure if "structure" in needs else None,
            text.linkage if "links" in needs else None,
            text.start,
            text.end,
        )
        for text in texts
    ]


class _Worker:
    """The state of one worker process."""

    current: "_Worker"

    def __init__(self, scorer: "Scorer", name: str, columns: list[_Copy]) -> None:
        self.method = scorer.method(name)
        self.vocab = Vocab()
        self.blank = Doc(self.vocab)
        self.columns = self.prepare(columns)

    def prepare(self, copies: list[_Copy]) -> list[Any]:
        """Methods that come here read only a Span's bounds, so one blank Doc serves for all."""
        for copy in copies:
            if len(self.blank) < copy.end:
                self.blank = Doc(self.vocab, words=["_"] * (2 * copy.end))
            copy.span = Span(self.blank, copy.start, copy.end)
        return [self.method.prepare(copy) for copy in copies]


def _start(state: Any) -> None:
    from threadpoolctl import threadpool_limits

    threadpool_limits(1)  # each worker has one core
    _Worker.current = _Worker(
        *(pickle.loads(state.read_bytes()) if isinstance(state, Path) else state)
    )


def _paired(a: list[_Copy], b: list[_Copy]) -> Scores:
    worker = _Worker.current
    return worker.method.paired(worker.prepare(a), worker.prepare(b)) if a else np.zeros(0)


def _rows(a: list[_Copy]) -> Scores:
    worker = _Worker.current
    return worker.method.matrix(worker.prepare(a), worker.columns)


def available_workers(workers: int) -> int:
    """How many processes to use, at most one for each core. -1 asks for every core."""
    if multiprocessing.current_process().daemon:  # which may have no children
        return 1
    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else min(os.cpu_count() or 1, 61)  # Windows' limit
    return cores if workers == -1 else min(workers, cores)


@contextmanager
def _pool(workers: int, state: Any) -> Iterator[ProcessPoolExecutor]:
    # Read so as not to fix the start method, which the program may yet want to set.
    method = multiprocessing.get_start_method(allow_none=True)
    method = method or multiprocessing.get_all_start_methods()[0]
    with ExitStack() as stack:
        if method != "fork":
            # By file: a large argument would block forever on a worker that fails to start.
            path = Path(stack.enter_context(TemporaryDirectory()), "state")
            try:
                path.write_bytes(pickle.dumps(state))
            except (pickle.PicklingError, AttributeError, TypeError) as error:
                raise SettingsError(
                    f"The vectors cannot be sent to a worker ({error}). Define their class at "
                    "module level, or pass workers=1."
                ) from error
            state = path
        pool = ProcessPoolExecutor(workers, multiprocessing.get_context(method), _start, (state,))
        stack.callback(pool.shutdown, cancel_futures=True)
        try:
            yield pool
        except BrokenProcessPool as error:
            raise SettingsError(
                "A worker process ended early. Put the script's work under "
                "`if __name__ == '__main__':`, check that memory did not run out, or pass "
                "workers=1."
            ) from error


def _run(
    workers: int, state: Any, work: Callable[..., Scores], tasks: Iterable[tuple[Any, ...]]
) -> Iterator[Scores]:
    """Results in order. Tasks are drawn only a little ahead, so they may never end."""
    with _pool(workers, state) as pool:
        waiting: deque[Future[Scores]] = deque()
        for task in tasks:
            waiting.append(pool.submit(work, *task))
            if len(waiting) > workers:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def paired_in_workers(
    scorer: "Scorer", name: str, chunks: Iterable[Pairs], workers: int
) -> Iterator[Scores]:
    """The method's own scores for each chunk of pairs."""
    needs = METHODS[name].needs
    tasks = ((_copies(a, needs), _copies(b, needs)) for a, b in chunks)
    return _run(workers, (scorer, name, []), _paired, tasks)


def matrix_in_workers(
    scorer: "Scorer", name: str, a: Sequence[DocPassage], b: Sequence[DocPassage], workers: int
) -> Scores:
    """The method's own matrix. Scores are symmetric, so the longer side is the one shared out."""
    needs, scores = METHODS[name].needs, np.empty((len(a), len(b)))
    rows, columns, view = (a, b, scores) if len(a) >= len(b) else (b, a, scores.T)
    step = -(-len(rows) // (workers * _TASKS_PER_WORKER))
    step = max(1, min(step, _TASK_CELLS // len(columns)))
    tasks = ((_copies(rows[i : i + step], needs),) for i in range(0, len(rows), step))
    for k, block in enumerate(_run(workers, (scorer, name, _copies(columns, needs)), _rows, tasks)):
        view[k * step : (k + 1) * step] = block
    return scores
