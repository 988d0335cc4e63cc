"""The encoder and the judge against the same models on torch: do they agree, and how fast?

    python -m benchmarks.models --data DIR --torch-python PYTHON

Both sides get one core, and take turns. A pair is two texts to encode, or one judged both ways.
The last rows are the whole `contextual` method, from raw text, against both models on torch.
The status is 1 if an output differs by more than rounding.
"""

import json
import resource
import subprocess
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from spacy.language import Language

import spacy_structsim
from benchmarks.datasets import read_stsb
from benchmarks.speed.common import Texts, seconds, spread
from spacy_structsim.jobs.texts import component_of
from spacy_structsim.models.judge import DEFAULT_JUDGE, STOCK_JUDGE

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
    add("--judge", default=STOCK_JUDGE, help="one with three labels, that torch can load")
    add("--pairs", type=int, default=100, help="in a batch")
    add("--method-only", action="store_true", help="leave out the rows of each model alone")
    add("--rounds", type=int, default=3)
    return parser.parse_args()


def _ask(peer: Any, role: str, calls: Calls) -> Any:
    """The outputs on torch, and its seconds."""
    print(json.dumps([role, calls]), file=peer.stdin, flush=True)
    if not (answer := peer.stdout.readline()):
        raise SystemExit("error: --torch-python stopped. Does it have sentence-transformers?")
    return json.loads(answer)


def _round(role: str, calls: Calls, ours: Callable[..., Any], peer: Any) -> tuple[float, ...]:
    """Our milliseconds a pair, torch's, and the largest difference in the outputs."""
    start = time.process_time()
    outputs = np.concatenate([ours(a, b) for a, b in calls])
    taken = time.process_time() - start
    expected, peer_seconds = _ask(peer, role, calls)
    scale = 1000 / sum(len(a) for a, _ in calls)
    return taken * scale, peer_seconds * scale, float(np.abs(outputs - expected).max())


def _method_round(nlp: Language, calls: Calls, peer: Any) -> tuple[float, float]:
    """Milliseconds a pair: ours to the score, verdict and differences, and torch's."""
    ours = sum(seconds(spacy_structsim.score, nlp, a, b) for a, b in calls)
    theirs = sum(_ask(peer, role, calls)[1] for role in ("encoder", "judge"))
    scale = 1000 / sum(len(a) for a, _ in calls)
    return ours * scale, theirs * scale


def _print_method(nlp: Language, options: Namespace, peer: Any) -> None:
    """Each round has other pairs of STS-B dev, as they come, unrelated ones too."""
    dev = read_stsb(options.data, "dev")
    order = iter(np.random.default_rng(0).permutation(len(dev)).tolist())

    def take(count: int) -> tuple[list[str], list[str]]:
        if len(chosen := list(islice(order, count))) < count:
            raise SystemExit(f"error: STS-B dev has only {len(dev):,} pairs. Ask for fewer.")
        return [dev.a[i] for i in chosen], [dev.b[i] for i in chosen]

    _method_round(nlp, [take(20)], peer)  # both sides load and warm up
    for work, size, count in (("batch", options.pairs, 1), ("one pair", 1, 3 * _SINGLE_PAIRS)):
        rounds = [
            _method_round(nlp, [take(size) for _ in range(count)], peer)
            for _ in range(options.rounds)
        ]
        here, there = map(median, zip(*rounds, strict=True))
        speed = spread(b / a for a, b in rounds)
        print(f"| contextual | {work} | {here:.1f} | {there:.1f} | {speed} | |")


def main() -> None:
    """Print a table in Markdown."""
    options = _options()
    texts = Texts(options.data)
    models = {
        "encoder": {"@misc": "structsim.OnnxEncoder.v1", "threads": 1},
        "judge": {"@misc": "structsim.OnnxJudge.v1", "model": options.judge, "threads": 1},
    }
    nlp = spacy_structsim.load(method="contextual", contextual=models)
    method: Any = component_of(nlp).scorer.method()
    encoder, judge = method.encoder, method.judge
    if options.judge == STOCK_JUDGE:  # ours is that network, with other weights
        models["judge"] = {**models["judge"], "model": DEFAULT_JUDGE}
        nlp = spacy_structsim.load(method="contextual", contextual=models)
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
        for role, ours in () if options.method_only else roles.items():
            _round(role, [texts.take(4)], ours, peer)  # both sides load and warm up
            for work, calls in works.items():
                rounds = [_round(role, calls(), ours, peer) for _ in range(options.rounds)]
                here, there, differences = zip(*rounds, strict=True)
                worst = max(worst, *differences)
                print(
                    f"| {role} | {work} | {median(here):.1f} | {median(there):.1f} "
                    f"| {spread(b / a for a, b, _ in rounds)} | {max(differences):.0e} |"
                )
        _print_method(nlp, options, peer)
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    print(f"\nPeak memory of this process: {peak / 1e6:.0f} MB")
    if worst > _TOLERANCE:
        raise SystemExit(f"error: an output differs from torch's by {worst:.0e}.")


if __name__ == "__main__":
    main()
