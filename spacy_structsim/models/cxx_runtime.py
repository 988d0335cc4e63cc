"""Keep ONNX Runtime from crashing in a process that loads USearch first.

USearch's Linux wheel (2.26) has a copy of libstdc++ inside, and exports some of its symbols. ONNX
Runtime (1.32) then mixes the two copies, and its import ends in a segmentation fault. If the
system's copy is global before USearch is loaded, both use that one.
"""

import ctypes
import sys
from contextlib import suppress

__all__ = ["share_cxx_runtime"]


def share_cxx_runtime() -> None:
    """Call this before USearch is imported."""
    if sys.platform == "linux":
        with suppress(OSError):
            ctypes.CDLL("libstdc++.so.6", ctypes.RTLD_GLOBAL)
