"""Whether the package is being imported to run its command.

Importing spaCy takes a second, in which Ctrl-C or a lack of memory would end in a traceback. Python
runs the package's `__init__` before any of the command's code, so that has to know when to wait.
"""

import os
import sys

__all__ = ["is_command"]


def is_command() -> bool:
    """True under `structsim ...` and at the start of `python -m spacy_structsim ...`."""
    program = sys.argv[0] if sys.argv else ""
    if program == "-m":  # Python is still looking for the module
        return sys.orig_argv[-len(sys.argv) :][:1] == ["spacy_structsim"]
    return os.path.basename(program) in ("structsim", "structsim.exe")
