"""The rows that measure memory: the process's resident size, or the peak of one call."""

import gc
import random
import string
import time
import tracemalloc
from argparse import Namespace
from collections.abc import Callable, Iterator
from itertools import cycle, islice
from typing import Any

import psutil

import spacy_structsim
from benchmarks.speed.common import METHODS, MODEL, Rows, Texts, bare_pipeline, seconds

__all__ = ["documents", "footprint", "matrix_memory", "stream"]

_ZONE = 250  # pairs
_FOOTPRINT_ZONES = 4
_SIDE = 1000


def _resident() -> float:
    gc.collect()
    return psutil.Process().memory_info().rss / 1e6


def _peak(work: Callable[..., Any], *arguments: Any) -> float:
    """The most that Python and NumPy allocate during a call, in MB."""
    tracemalloc.start()
    try:
        work(*arguments)
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def footprint(options: Namespace) -> Rows:
    """One process parses some texts, and then parses and scores the same under every method."""
    texts, nlp = Texts(options.data), bare_pipeline()
    batches = [texts.take(_ZONE) for _ in range(_FOOTPRINT_ZONES)]
    for a, b in batches:
        docs = list(nlp.pipe(a + b))
    bare = _resident()
    sim: Any = nlp.add_pipe("struct_sim")
    for a, b in batches:
        docs = list(nlp.pipe(a + b))
        for method in METHODS:
            sim.paired(docs[:_ZONE], docs[_ZONE:], method)
    ours = _resident()
    yield (
        f"memory after {2 * _ZONE * _FOOTPRINT_ZONES:,} sentences under all three methods",
        f"{ours:.0f} MB",
        f"bare pipeline: {bare:.0f} MB",
        f"{ours - bare:.0f} MB more",
    )


def matrix_memory(options: Namespace) -> Rows:
    """The peak of `matrix`, once the Docs have been prepared by an earlier call."""
    nlp = spacy_structsim.load(MODEL)
    sim: Any = nlp.get_pipe("struct_sim")
    a, b = (list(nlp.pipe(side)) for side in Texts(options.data).take(_SIDE))
    for method in METHODS:
        side = min(options.aligned_size, _SIDE) if method == "aligned" else _SIDE
        sim.paired(a[:side], b[:side], method)
        peak, result = _peak(sim.matrix, a[:side], b[:side], method), side * side * 8 / 1e6
        yield (
            f"peak memory of a {side:,} × {side:,} `matrix`, `{method}`",
            f"{peak:.1f} MB",
            f"its result: {result:.1f} MB",
            f"{peak - result:.0f} MB more",
        )


def _endless(texts: Texts) -> Iterator[tuple[str, str]]:
    """Each text names someone new, so that the vocabulary never stops growing."""
    rng = random.Random(0)
    for pair in cycle(texts.all):
        names = ("".join(rng.choices(string.ascii_lowercase, k=8)).title() for _ in pair)
        a, b = (f"{name} said: {text}" for name, text in zip(names, pair, strict=True))
        yield a, b


def stream(options: Namespace) -> Rows:
    """The resident size after each fifth of a stream that is scored inside memory zones."""
    nlp = spacy_structsim.load(MODEL)
    sim: Any = nlp.get_pipe("struct_sim")
    pairs, sizes = _endless(Texts(options.data)), []
    zones = max(1, options.stream_texts // (5 * 2 * _ZONE))
    for _ in range(5):
        for _ in range(zones):
            with nlp.memory_zone():
                sim.paired(*map(nlp.pipe, zip(*islice(pairs, _ZONE), strict=True)))
        sizes.append(_resident())
    yield (
        f"memory over {5 * zones * 2 * _ZONE:,} texts in `nlp.memory_zone`, after each fifth",
        ", ".join(f"{size:.0f}" for size in sizes) + " MB",
        "",
        f"{sizes[-1] - sizes[2]:+.0f} MB over the last two fifths",
    )


def documents(options: Namespace) -> Rows:
    """Two long texts, the second a shuffled rewording of the first, from bare parses to a score."""
    texts, nlp = Texts(options.data), bare_pipeline()
    sim: Any = nlp.create_pipe("struct_sim")
    warm = [list(nlp.pipe(side)) for side in texts.take(20)]
    for method in METHODS:
        sim.paired(*warm, method)
    for count in (10, 100, 1000):
        first, second = texts.take(count)
        random.Random(0).shuffle(second)
        start = time.process_time()
        a, b = (nlp(" ".join(s.rstrip(".") + "." for s in side)) for side in (first, second))
        parse = time.process_time() - start
        for method in METHODS:
            ours = seconds(sim.paired, [a.copy()], [b.copy()], method)
            peak = _peak(sim.paired, [a.copy()], [b.copy()], method)
            yield (
                f"two Docs of {count:,} sentences ({len(a):,} tokens), `{method}`",
                f"{ours:.3f} s, {peak:.1f} MB at the peak",
                f"parsing them: {parse:.3f} s",
                f"{ours / parse:.2f}× as long",
            )
