"""The `structsim` command: however it ends, it says so in one line and has a documented status.

This module imports next to nothing, so that it is in charge before spaCy loads.
"""

import os
import sys
import traceback
from collections.abc import Sequence
from contextlib import suppress

from spacy_structsim.cli.interrupts import Interrupts
from spacy_structsim.cli.messages import say
from spacy_structsim.errors import StructSimError
from spacy_structsim.startup import loading_for_good

__all__ = ["main"]

_ERROR = 2
_TRACEBACK = "STRUCTSIM_TRACEBACK"


def main(args: Sequence[str] | None = None) -> None:
    """Run a command. Results go to stdout; an error is one line on stderr, with status 2."""
    with Interrupts() as interrupts:
        try:
            from spacy_structsim.cli.commands import app_with, named_in, run

            args = sys.argv[1:] if args is None else args
            with loading_for_good():
                app = app_with(named_in(args))
            interrupts.unwind = True
            run(app, args)
        except SystemExit:
            raise
        except BaseException as error:  # a Rust library's panic is no `Exception`
            if interrupts.received:  # a library may have turned the interrupt into its own error
                raise
            if os.environ.get(_TRACEBACK):
                traceback.print_exc()
            message = _describe(error)
        else:
            return
        with suppress(OSError):  # standard error may be the very thing that failed
            say(f"error: {message}")  # only now, when the failed work has let go of its memory
    sys.exit(_ERROR)


def _describe(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "Out of memory. Split the input, use fewer workers, or allow more memory."
    if isinstance(error, StructSimError | OSError):  # such as a full disk
        return str(error)
    reason = " ".join(str(error).split())
    return f"Unexpected {type(error).__name__}: {reason:.300} (set {_TRACEBACK}=1 to see where)"
