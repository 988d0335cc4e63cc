"""The rows for long texts: what ten times the words cost, and how soon a refusal comes."""

import resource
import sys
import time
from argparse import Namespace
from concurrent.futures import ProcessPoolExecutor
from itertools import accumulate
from multiprocessing import get_context
from typing import NamedTuple

import spacy_structsim
from benchmarks.speed.common import METHODS, MODEL, Rows, Texts
from spacy_structsim.errors import InputError

__all__ = ["growth", "odd_texts"]

_WORDS = (4_000, 40_000)
_ODD = {
    '`"The cat sat down. " * 40001`': "The cat sat down. " * 40_001,
    "180 KB of runs of 450 `=`": ("=" * 450 + " ") * 400,
    "180 KB of runs of 4,000 `=`": ("=" * 4000 + " Some words. ") * 45,
    "100,000 words with no full stop": "buffalo " * 100_000,
}


class _Cost(NamedTuple):
    seconds: float
    megabytes: float
    outcome: str

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:.0f} MB more"


def _peak() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e3)


def _score(method: str, a: str, b: str) -> _Cost:
    nlp = spacy_structsim.load(MODEL, method=method)
    list(spacy_structsim.score(nlp, ["A cat sat on 3 mats."], ["A dog did not sit. " * 60]))
    start, before, outcome = time.process_time(), _peak(), "scored"
    try:
        list(spacy_structsim.score(nlp, [a], [b]))
    except InputError:
        outcome = "refused"
    return _Cost(time.process_time() - start, _peak() - before, outcome)


def _cost(method: str, a: str, b: str) -> _Cost:
    """In a new process, since a process has only one peak."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_score, method, a, b).result()


def _documents(texts: Texts, words: int) -> list[str]:
    totals = accumulate(len(a.split()) for a, _ in texts.all)
    pairs = [pair for pair, total in zip(texts.all, totals, strict=True) if total <= words]
    return [" ".join(s.rstrip(".") + "." for s in side) for side in zip(*pairs, strict=True)]


def growth(options: Namespace) -> Rows:
    """`score` on a pair of long texts, and on a pair ten times as long."""
    texts = Texts(options.data)
    for method in (*METHODS, "contextual"):
        short, long = (_cost(method, *_documents(texts, words)) for words in _WORDS)
        yield (
            f"`score` on two texts of {_WORDS[1]:,} words, `{method}`",
            str(long),
            f"{_WORDS[0]:,} words: {short}",
            f"{long.seconds / short.seconds:.1f}× the time, "
            f"{long.megabytes / short.megabytes:.1f}× the memory",
        )


def odd_texts(options: Namespace) -> Rows:
    """`score` on texts that are over a limit, or are long and no prose."""
    for name, text in _ODD.items():
        cost = _cost("aligned", text, "A cat sat down.")
        yield f"`score` on {name}", str(cost), "", cost.outcome
