"""Ctrl-C, SIGTERM and SIGHUP end a command in order: drafts are removed, and workers stopped."""

import os
import signal
import sys
import threading
from contextlib import suppress
from time import monotonic
from typing import Any

from spacy_structsim.cli.messages import say

__all__ = ["Interrupts"]

_NAMES = ("SIGINT", "SIGTERM", "SIGHUP")
_DEFAULTS = (signal.SIG_DFL, signal.default_int_handler)  # `nohup`, say, has chosen otherwise
_ECHO = 1.0  # seconds; `timeout` signals both the process and its group


class Interrupts:
    """A signal in the block ends the process with the shell's status for it, 128 plus its number.

    It does so at once until `unwind` is set: an exception in the midst of an import is not safe.
    """

    def __init__(self) -> None:
        self.unwind = False
        self.received = 0
        self._when = -_ECHO
        self._before: dict[int, Any] = {}

    def __enter__(self) -> "Interrupts":
        if threading.current_thread() is threading.main_thread():
            for number in (getattr(signal, name) for name in _NAMES if hasattr(signal, name)):
                if signal.getsignal(number) in _DEFAULTS:
                    self._before[number] = signal.signal(number, self._stop)
        return self

    def __exit__(self, *error: object) -> None:
        for number, handler in self._before.items():
            signal.signal(number, handler)
        if self.received:
            sys.exit(self._report())

    def _stop(self, number: int, frame: Any) -> None:
        if monotonic() - self._when < _ECHO:
            return
        self.received, self._when = number, monotonic()
        if not self.unwind:
            os._exit(self._report())
        raise KeyboardInterrupt

    def _report(self) -> int:
        with suppress(OSError):  # after SIGHUP there is no terminal
            say(f"Stopped by {signal.Signals(self.received).name}.")
        return 128 + self.received
