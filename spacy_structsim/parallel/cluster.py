"""The Dask side of `Workers`.

The pipeline travels as a worker plugin, which the scheduler keeps and also hands to workers that
join later. So a worker that dies takes only its chunks with it, and Dask runs those again.
Should the caller be killed, the scheduler takes the plugin away itself.
"""

import pickle
import warnings
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import Any
from uuid import uuid4

from distributed import Client, KilledWorker, SchedulerPlugin, WorkerPlugin, get_worker

from spacy_structsim.errors import SettingsError, StructSimWarning
from spacy_structsim.parallel.shipping import WorkerCopy

__all__ = ["Cluster"]

_RECOUNT = 5.0  # seconds between counts of the workers


class _Plugin(WorkerPlugin):
    def __init__(self, data: bytes) -> None:
        self.data = data

    def setup(self, worker: Any) -> None:
        self.copy = WorkerCopy(self.data)


class _Sweeper(SchedulerPlugin):
    """Removes the worker plugin of its name, and itself, when their client is gone."""

    def __init__(self, name: str, client: str) -> None:
        self.name, self.client = name, client

    def remove_client(self, scheduler: Any, client: str) -> None:
        if client == self.client:
            scheduler.loop.add_callback(self._sweep, scheduler)

    async def _sweep(self, scheduler: Any) -> None:
        scheduler.remove_plugin(self.name)
        if self.name in scheduler.worker_plugins:
            await scheduler.unregister_worker_plugin(None, self.name)


def _call(name: str, task: bytes) -> Any:
    plugin: Any = get_worker().plugins[name]
    return plugin.copy.run(*pickle.loads(task))


class Cluster:
    """A connection to a scheduler, whose workers hold the pickled pipeline until `close`."""

    def __init__(self, address: str, pipeline: bytes) -> None:
        self._address, self._name = address, f"structsim-{uuid4().hex}"
        try:
            self._client = Client(address, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise SettingsError(
                f"Cannot reach a Dask scheduler at {address!r} ({error}). Start one with "
                "`dask scheduler`, and give the address that it prints."
            ) from error
        try:
            self._client.register_plugin(_Sweeper(self._name, self._client.id))
            self._client.register_plugin(_Plugin(pipeline), name=self._name)
        except Exception as error:
            self.close()
            raise SettingsError(
                f"The cluster at {address} cannot take the pipeline ({error}). Install the same "
                "version of spacy-structsim on the scheduler and on every worker."
            ) from error
        self._count, self._counted = len(self._client.nthreads()), monotonic()
        if not self._count:
            warnings.warn(
                f"The cluster has no worker yet. Waiting for one: dask worker {address}",
                StructSimWarning,
                stacklevel=2,
            )

    def ahead(self) -> int:
        """How many chunks keep the workers busy."""
        if monotonic() - self._counted > _RECOUNT:
            with suppress(OSError):  # the next result reports a lost scheduler
                self._count, self._counted = len(self._client.nthreads()), monotonic()
        return 2 * max(self._count, 1)

    def submit(self, work: Callable[[Any, Any], Any], chunk: Any) -> Callable[[], Any]:
        """Send a chunk, and return the function that waits for its result."""
        if self._client.status != "running":
            raise self._lost()
        # As bytes, since Dask would look into lists and tuples for tasks and keys of its own.
        task = pickle.dumps((work, chunk))
        return partial(self._result, self._client.submit(_call, self._name, task, pure=False))

    def _result(self, future: Any) -> Any:
        try:
            return future.result()
        except KilledWorker as error:
            raise SettingsError(
                "Several Dask workers died on the same chunk. Give the workers more memory."
            ) from error
        except CancelledError as error:
            raise self._lost() from error

    def _lost(self) -> SettingsError:
        return SettingsError(
            f"The Dask scheduler at {self._address} went away. Start it, and run the job again."
        )

    def close(self) -> None:
        """Take the pipeline off the workers, and leave the cluster running."""
        if self._client.status == "running":
            with suppress(OSError, ValueError, CancelledError):
                self._client.unregister_worker_plugin(self._name)
        self._client.close()
