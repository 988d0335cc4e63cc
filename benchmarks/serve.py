"""`structsim serve` under many clients, beside the library on the same requests and cores.

python -m benchmarks.serve --data DIR [--requests N] [--clients N] [--method NAME] [--judge MODEL]

The requests come in rounds, and the server and the library take turns. Each has one thread for
arithmetic. The pairs are STS-B's short ones, each time with a new code, so no text comes twice.
"""

import argparse
import json
import os
import random
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import local
from typing import Any

from threadpoolctl import threadpool_limits

import spacy_structsim
from benchmarks.serving import Server
from benchmarks.speed.common import Texts
from spacy_structsim.cli.options import Pipeline

__all__ = ["main"]

Request = tuple[str, dict[str, Any]]

_ROUNDS = 10
_WARM_UP = 50  # requests
_LONGEST = 45  # characters of a sentence


def _requests(data: Path, count: int) -> Iterator[Request]:
    """Eight in ten compare a pair of STS-B, one checks it, and one diffs it."""
    pairs = [x for x in Texts(data).all if max(map(len, x)) <= _LONGEST and "".join(x).isascii()]
    rng = random.Random(0)
    for k in range(count):
        code = f"{''.join(rng.choices('BCDFGHJKLMNPQRSTVWXZ', k=4))}{k}"
        a, b = (f"{' '.join(x.split()).rstrip('.')} at {code}." for x in pairs[k % len(pairs)])
        if k % 10 == 0:
            yield "/check", {"answer": a, "sources": [b]}
        elif k % 10 == 5:
            yield "/diff", {"old": a, "new": b}
        else:
            yield "/compare", {"a": a, "b": b}


def _by_library(nlp: Any, path: str, body: dict[str, Any]) -> Any:
    first, second = body.values()
    if path == "/compare":
        a, b = nlp.pipe([first, second])
        return a._.struct_compare(b).to_dict()
    return getattr(spacy_structsim, path[1:])(nlp, first, second).to_dict()


def _processor_time(server: Server) -> float:
    return sum(sum(x.cpu_times()[:2]) for x in server.processes())


def _row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def _run(options: argparse.Namespace, server: Server, nlp: Any) -> int:
    requests, own = list(_requests(options.data, _WARM_UP + options.requests)), local()

    def ask(request: Request) -> Any:
        own.connection = getattr(own, "connection", None) or server.connect()
        return server.ask(*request, own.connection)

    for request in requests[:_WARM_UP]:
        server.ask(*request), _by_library(nlp, *request)
    _row("requests", "failed", "unequal", "memory", "server", "library", "by clock", "by processor")
    _row(*["---"] * 8)
    size, done, failed, unequal = max(1, options.requests // _ROUNDS), 0, 0, 0
    wall, used = [0.0, 0.0], [0.0, 0.0]
    for start in range(_WARM_UP, len(requests), size):
        some = requests[start : start + size]
        began, before = time.perf_counter(), _processor_time(server)
        with ThreadPoolExecutor(options.clients) as clients:
            replies = list(clients.map(ask, some))
        wall[0] += time.perf_counter() - began
        used[0] += _processor_time(server) - before
        began, before = time.perf_counter(), time.process_time()
        expected = [_by_library(nlp, *request) for request in some]
        wall[1] += time.perf_counter() - began
        used[1] += time.process_time() - before
        done += len(some)
        failed += sum(reply.status != 200 for reply in replies)
        pairs = zip(replies, expected, strict=True)
        unequal += sum(x.data != json.loads(json.dumps(y)) for x, y in pairs)
        memory = sum(x.memory_info().rss for x in server.processes())
        rates = (f"{done / seconds:.1f}/s" for seconds in wall)
        shares = (f"{library / served:.0%}" for served, library in (wall, used))
        _row(f"{done:,}", str(failed), str(unequal), f"{memory / 1e6:.0f} MB", *rates, *shares)
    return int(bool(failed or unequal))


def main() -> int:
    """Print the totals after each round. The status is 1 if a request failed or differed."""
    parser = argparse.ArgumentParser(prog="benchmarks.serve", description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True, help="the folder with stsb/")
    parser.add_argument("--requests", type=int, default=10_000)
    parser.add_argument("--clients", type=int, default=16)
    parser.add_argument("--method", default="contextual")
    parser.add_argument("--judge")
    options = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"
    given = ["--method", options.method, *["--judge", options.judge] * bool(options.judge)]
    with threadpool_limits(1), Server(*given, env=os.environ) as server:
        return _run(options, server, Pipeline(judge=options.judge).load(options.method))


if __name__ == "__main__":
    sys.exit(main())
