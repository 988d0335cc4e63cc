"""An ONNX Runtime session that reports to no one, and that a forked child can use."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import onnxruntime

from spacy_structsim.forks import ForkSafeLock, ProcessBound, delaying_forks

__all__ = ["Session"]

_FATAL = 4  # ONNX Runtime's log level: it raises its errors too


class Session:
    """`inputs` has each input's type by its name, and `outputs` the outputs' names.

    A child shares its parent's session only if that has no threads of its own. Any other would
    wait for them for ever when it is destroyed, so the child leaves it, and starts another.
    """

    def __init__(self, path: Path, providers: Sequence[Any], threads: int) -> None:
        self._path, self._providers, self._threads = path, list(providers), threads
        self._is_threadless = threads == 1 and self._providers == ["CPUExecutionProvider"]
        self._lock = ForkSafeLock()
        self._started = self._start()
        self.inputs = {value.name: value.type for value in self._started.value.get_inputs()}
        self.outputs = [value.name for value in self._started.value.get_outputs()]

    def run(self, output: str, feed: dict[str, Any]) -> Any:
        """The array that the graph gives as `output`."""
        with delaying_forks():
            with self._lock:
                if self._started.is_inherited and not self._is_threadless:
                    self._started = self._start()
            return self._started.value.run([output], feed)[0]

    def _start(self) -> ProcessBound[Any]:
        if os.environ.get("ORT_DISABLE_TELEMETRY") == "1":
            onnxruntime.disable_telemetry_events()  # the host may have imported it before us
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = self._threads
        options.log_severity_level = _FATAL
        options.enable_mem_pattern = False  # it would keep a plan for each shape of batch
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        with delaying_forks():
            return ProcessBound(onnxruntime.InferenceSession(self._path, options, self._providers))
