"""A worker process's state, and the two tasks that it is sent."""

import os
import signal
import traceback
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from spacy_structsim.errors import InputError, MissingDependencyError, SettingsError
from spacy_structsim.serve.replies import Reply, json_reply
from spacy_structsim.startup import loading_for_good

__all__ = ["Outcome", "Task", "Worker"]

Task = tuple[str, dict[str, Any]]  # a method of `Service`, and its arguments


class Outcome(NamedTuple):
    """A reply, a fault for the log, and whether the process should be replaced."""

    reply: Reply
    fault: str = ""
    is_spent: bool = False


@dataclass
class Worker:
    """`load` and `index` are `Service`'s arguments."""

    load: Callable[[str | None], Any]
    index: str | None = None

    def start(self, threads: str) -> str:
        """Load everything, and give the method's name."""
        signal.signal(signal.SIGTERM, signal.SIG_IGN)  # systemd signals the whole group
        os.environ["OMP_NUM_THREADS"] = threads  # for the models: BLAS keeps its one
        with loading_for_good():
            from spacy_structsim.serve.service import Service

            self._service = Service(self.load, self.index)
        return self._service.method

    def answer(self, task: Task) -> Outcome:
        """Any warning or exception may quote the user's text, so none leaves the process."""
        name, arguments = task
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                result = getattr(self._service, name)(**arguments)
        except (InputError, SettingsError) as error:
            reply = json_reply({"message": str(error)}, 422)
        except MissingDependencyError as error:
            reply = json_reply({"message": str(error)}, 500)
        except BaseException as error:  # a Rust library's panic is no `Exception`
            kind, where = type(error).__name__, "".join(traceback.format_tb(error.__traceback__))
            message = f"Unexpected {kind}. The server's log says where."
            reply = json_reply({"message": message}, 500)
            return Outcome(reply, f"{kind} in {name}:\n{where}", isinstance(error, MemoryError))
        else:
            is_page = isinstance(result, str)
            reply = Reply(result.encode(), 200, "text/html") if is_page else json_reply(result)
        return Outcome(reply, is_spent=self._service.is_spent)
