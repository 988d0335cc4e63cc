"""The encoder and the judge against the same models on torch: do they agree, and how fast?

    python -m benchmarks.models --data DIR --torch-python PYTHON

Both sides get one core, and take turns. A pair is two texts to encode, or one judged both ways.
The status is 1 if an output differs by more than rounding.
"""

import json
import resource
import subprocess
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from benchmarks.speed.common import Texts, spread
from spacy_structsim.models.encoder import OnnxEncoder
from spacy_structsim.models.judge import DEFAULT_JUDGE, OnnxJudge

__all__ = ["main"]

_TORCH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_TOLERANCE = 1e-4
_SINGLE_PAIRS = 10  # in each round
_LONG = 14  # sentences in a text: a pair of them reaches the far buckets of relative positions

Calls = list[tuple[list[str], list[str]]]


def _options() -> Namespace:
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("--data", type=Path, required=True, help="the folder that has stsb/")
    add("--torch-python", required=True, help="a Python that has sentence-transformers")
    add("--judge", default=DEFAULT_JUDGE, help="a judge with three labels")
    add("--pairs", type=int, default=100, help="in a batch")
    add("--rounds", type=int, default=3)
    return parser.parse_args()


def _round(role: str, calls: Calls, ours: Callable[..., Any], peer: Any) -> tuple[float, ...]:
    """Our milliseconds a pair, torch's, and the largest difference in the outputs."""
    start = time.process_time()
    outputs = np.concatenate([ours(a, b) for a, b in calls])
    seconds = time.process_time() - start
    print(json.dumps([role, calls]), file=peer.stdin, flush=True)
    if not (answer := peer.stdout.readline()):
        raise SystemExit("error: --torch-python stopped. Does it have sentence-transformers?")
    expected, peer_seconds = json.loads(answer)
    scale = 1000 / sum(len(a) for a, _ in calls)
    return seconds * scale, peer_seconds * scale, float(np.abs(outputs - expected).max())


def main() -> None:
    """Print a table in Markdown."""
    options = _options()
    texts = Texts(options.data)
    encoder, judge = OnnxEncoder(threads=1), OnnxJudge(options.judge, threads=1)
    roles = {
        "encoder": lambda a, b: encoder.encode(a + b),
        "judge": lambda a, b: judge.judge(a + b, b + a),
    }
    works: dict[str, Callable[[], Calls]] = {
        "batch": lambda: [texts.take(options.pairs)],
        "one pair": lambda: [texts.take(1) for _ in range(_SINGLE_PAIRS)],
        "long pair": lambda: [tuple([" ".join(side)[:800]] for side in texts.take(_LONG))],
    }
    script = Path(__file__).with_name("models_peer.py")
    command = [options.torch_python, "-I", script, _TORCH_ENCODER, options.judge]
    worst = 0.0
    print("| Model | Work | ms a pair | On torch | Speed | Largest difference |")
    print("| --- " * 6 + "|")
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as peer:
        for role, ours in roles.items():
            _round(role, [texts.take(4)], ours, peer)  # both sides load and warm up
            for work, calls in works.items():
                rounds = [_round(role, calls(), ours, peer) for _ in range(options.rounds)]
                here, there, differences = zip(*rounds, strict=True)
                worst = max(worst, *differences)
                print(
                    f"| {role} | {work} | {median(here):.1f} | {median(there):.1f} "
                    f"| {spread(b / a for a, b, _ in rounds)} | {max(differences):.0e} |"
                )
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    print(f"\nPeak memory of this process: {peak / 1e6:.0f} MB")
    if worst > _TOLERANCE:
        raise SystemExit(f"error: an output differs from torch's by {worst:.0e}.")


if __name__ == "__main__":
    main()
