"""Whether the package is being imported to run its command.

Importing spaCy takes a second, in which Ctrl-C or a lack of memory would end in a traceback. Python
runs the package's `__init__` before any of the command's code, so that has to know when to wait.
"""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

__all__ = ["is_command", "loading_for_good"]


def is_command() -> bool:
    """True under `structsim ...` and `python -m spacy_structsim ...`."""
    program = sys.argv[0] if sys.argv else ""
    if program == "-m":  # Python is still looking for the module
        return sys.orig_argv[-len(sys.argv) :][:1] == ["spacy_structsim"]
    is_module = program.endswith(os.path.join("spacy_structsim", "__main__.py"))
    return is_module or os.path.basename(program) in ("structsim", "structsim.exe")


@contextmanager
def loading_for_good() -> Iterator[None]:
    """The command keeps what it loads in the block, so the garbage collector need never visit it.

    Any other program's collector is left alone.
    """
    if not (is_command() and gc.isenabled()):
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
