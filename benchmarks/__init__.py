"""Measurements on public data sets. Each module is a command: `python -m benchmarks.NAME`."""

import os

# For the libraries that are compared with ours, too.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
