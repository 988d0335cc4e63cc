"""Neural models that take plain strings: a sentence encoder and an entailment judge."""

import os

# ONNX Runtime reads this once, as it is imported. Only this package's modules import it.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
