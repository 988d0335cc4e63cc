"""Worker processes, each with one request at a time. One that dies or overruns is replaced."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from math import ceil
from time import monotonic
from typing import TypeVar

from loky import cpu_count

from spacy_structsim.errors import StructSimError
from spacy_structsim.parallel.processes import Processes
from spacy_structsim.parallel.shipping import pack
from spacy_structsim.serve.replies import RefusalError, Reply
from spacy_structsim.serve.worker import Outcome, Task, Worker

__all__ = ["Pool"]

Result = TypeVar("Result")

_RETRY = 5  # seconds before a worker that cannot start is tried again


class _Slot:
    """One worker's place."""

    def __init__(self, state: bytes, threads: str) -> None:
        self._state, self._threads = state, threads
        self._process: Processes | None = None
        self.is_down = False

    def start(self) -> str:
        self.stop()
        self._process = Processes(1, self._state)
        return self._process.submit(Worker.start, self._threads)()

    def submit(self, task: Task) -> Callable[[], Outcome]:
        """Only the function that this gives blocks."""
        assert self._process
        return self._process.submit(Worker.answer, task)

    def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            process.close()


class Pool:
    """`count` workers, which share the cores. Requests take them in the order of their coming."""

    def __init__(
        self, worker: Worker, count: int, timeout: float, log: Callable[[str], None]
    ) -> None:
        threads = os.environ.get("OMP_NUM_THREADS") or str(max(1, cpu_count(True) // count))
        self._slots = [_Slot(pack(worker), threads) for _ in range(count)]
        self._timeout, self._log = timeout, log
        self._threads = ThreadPoolExecutor(2 * count)  # one waits, and another may have to kill
        self._idle: asyncio.Queue[_Slot] = asyncio.Queue()
        self._tasks: set[asyncio.Task[None]] = set()
        self._seconds = 0.0  # of a request, lately
        self.count, self.method, self.has_index = count, "", worker.index is not None

    def __enter__(self) -> "Pool":
        """The first worker starts alone, since it may have to fetch and build the models."""
        try:
            self.method = self._slots[0].start()
            list(self._threads.map(_Slot.start, self._slots[1:]))
        except BaseException:
            self.__exit__()
            raise
        for slot in self._slots:
            self._idle.put_nowait(slot)
        return self

    def __exit__(self, *error: object) -> None:
        for slot in self._slots:
            slot.stop()
        self._threads.shutdown()
        for slot in self._slots:  # one may have been starting
            slot.stop()

    @property
    def is_down(self) -> bool:
        """Whether no worker could be started again."""
        return all(slot.is_down for slot in self._slots)

    def seconds_for(self, requests: int) -> int:
        """About how long so many requests take."""
        return max(1, ceil(requests * self._seconds / self.count))

    async def answer(self, task: Task, is_abandoned: Callable[[], Awaitable[bool]]) -> Reply:
        """The reply of the next free worker, unless the client has left by then."""
        while True:
            slot = await self._free_slot()
            if await is_abandoned():
                self._idle.put_nowait(slot)
                raise RefusalError(408, "The client has left.")
            try:
                wait = slot.submit(task)
            except StructSimError:  # which is not this request's doing
                self._replace(slot, "A worker ended while it was idle.")
            else:
                return await self._reply(slot, wait)

    async def _free_slot(self) -> _Slot:
        message = "No worker can start. The server's log says why."
        if not self.is_down:
            with suppress(asyncio.TimeoutError):
                return await asyncio.wait_for(self._idle.get(), self._timeout)
            message = (
                "No worker came free in time. Try again, or start the server with more --workers."
            )
        raise RefusalError(503, message, {"Retry-After": str(_RETRY)})

    async def _reply(self, slot: _Slot, wait: Callable[[], Outcome]) -> Reply:
        start = monotonic()
        try:
            reply, fault, is_spent = await asyncio.wait_for(self._in_thread(wait), self._timeout)
        except asyncio.TimeoutError:
            self._replace(slot, f"A request took over {self._timeout:g} s.")
            raise RefusalError(
                504,
                f"The request took over {self._timeout:g} seconds. Send less text, or start the "
                "server with a higher --timeout.",
            ) from None
        except Exception:
            self._replace(slot, "A worker ended in a request. Memory may have run out.")
            raise RefusalError(
                500, "The worker ended, and may have run out of memory. Try again with less text."
            ) from None
        self._seconds += (monotonic() - start - self._seconds) / 10
        if fault:
            self._log(f"error: {fault}")
        if is_spent:
            self._replace(slot, "A worker holds too much memory.")
        else:
            self._idle.put_nowait(slot)
        return reply

    def _replace(self, slot: _Slot, reason: str) -> None:
        self._log(f"warning: {reason} Starting another worker.")
        task = asyncio.create_task(self._restart(slot))
        self._tasks.add(task)  # the loop itself holds no task
        task.add_done_callback(self._tasks.discard)

    async def _restart(self, slot: _Slot) -> None:
        while True:
            try:
                await self._in_thread(slot.start)
            except Exception as error:
                slot.is_down = True
                self._log(f"error: A worker cannot start: {error}")
                await asyncio.sleep(_RETRY)
            else:
                slot.is_down = False
                return self._idle.put_nowait(slot)

    def _in_thread(self, work: Callable[[], Result]) -> Awaitable[Result]:
        return asyncio.get_running_loop().run_in_executor(self._threads, work)
