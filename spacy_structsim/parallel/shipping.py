"""A job's state on its way to a worker, which never runs the user's script.

cloudpickle sends what the script defines by value. The extensions that the program has set, and the
functions that the script has registered, go along, as a component may look them up by name.
"""

import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

import catalogue

from spacy_structsim.errors import SettingsError
from spacy_structsim.forks import ForkSafeLock
from spacy_structsim.parallel.ownership import owning_pipelines

__all__ = ["ShippingError", "WorkerCopy", "pack"]


class ShippingError(SettingsError):
    """The state cannot be pickled here, or unpickled in a worker."""


def pack(state: Any) -> bytes:
    """The data for a `WorkerCopy`."""
    import cloudpickle

    entries = []
    for entry in _registered() if "spacy" in sys.modules else ():
        with suppress(Exception):  # one that cannot go may well be another pipeline's
            cloudpickle.dumps(entry)
            entries.append(entry)
    try:
        return cloudpickle.dumps((state, entries))
    except MemoryError:
        raise
    except Exception as error:
        raise ShippingError(
            f"The pipeline cannot be sent to a worker ({error}). Leave what cannot be pickled out "
            "of your component's or vectors' `__getstate__`, and open it on first use."
        ) from error


def _tables() -> tuple[dict[Any, Any], ...]:
    from spacy.tokens.underscore import Underscore

    return catalogue.REGISTRY, *Underscore.get_state()


def _registered() -> Iterator[tuple[int, Any, Any]]:
    """Each entry that a worker may lack, after the number of its table."""
    for number, table in enumerate(_tables()):
        for key, value in table.copy().items():
            if table is not catalogue.REGISTRY or getattr(value, "__module__", "") == "__main__":
                yield number, key, value


class WorkerCopy:
    """A worker's own copy of the state. Its threads take turns, so the one at work owns it."""

    def __init__(self, data: bytes) -> None:
        self._data, self._lock = data, ForkSafeLock()

    @cached_property
    def state(self) -> Any:
        """Unpickled on first use, so that a failure is a task's, and reaches the caller."""
        try:
            state, entries = pickle.loads(self._data)
        except MemoryError:
            raise
        except Exception as error:
            raise ShippingError(
                f"A worker cannot load the pipeline ({error}). Define your components and vectors "
                "in the script, or in a module that workers can import."
            ) from error
        self._data = b""
        for number, key, value in entries:
            _tables()[number][key] = value
        return state

    def run(self, work: Callable[[Any, Any], Any], chunk: Any) -> Any:
        """`work(state, chunk)`."""
        with self._lock, owning_pipelines():
            return work(self.state, chunk)
