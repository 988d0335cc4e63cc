"""What the rows share: texts that never repeat, the bare pipeline, and the clock."""

import random
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any

import spacy
from spacy.language import Language

from benchmarks.datasets import read_stsb

__all__ = ["METHODS", "MODEL", "Rows", "Texts", "bare_pipeline", "seconds", "spread"]

MODEL = "en_core_web_sm"
METHODS = ("aligned", "relation_coverage", "grammar_matrix")  # benchmarks.models times contextual

# Each row has the work, our figure, the peer's, and the result.
Rows = Iterator[tuple[str, str, str, str]]


class Texts:
    """The pairs of STS-B train and dev, in a fixed random order. No sentence is given twice."""

    def __init__(self, data: Path) -> None:
        splits = [read_stsb(data, split) for split in ("train", "dev")]
        pairs = [pair for split in splits for pair in zip(split.a, split.b, strict=True)]
        random.Random(0).shuffle(pairs)
        seen: set[str] = set()
        self.all: list[tuple[str, str]] = []
        for a, b in pairs:
            if a != b and seen.isdisjoint((a, b)):
                seen.update((a, b))
                self.all.append((a, b))
        self._unused = iter(self.all)

    def take(self, count: int) -> tuple[list[str], list[str]]:
        """Both sides of the next `count` pairs."""
        pairs = list(islice(self._unused, count))
        if len(pairs) < count:
            raise SystemExit(f"error: there are only {len(self.all):,} pairs. Ask for fewer.")
        return [a for a, _ in pairs], [b for _, b in pairs]


def bare_pipeline() -> Language:
    """spaCy's pipeline as it comes, less NER."""
    return spacy.load(MODEL, exclude=["ner", "senter"])


def seconds(work: Callable[..., Any], *arguments: Any) -> float:
    """The processor time of a call. An iterator that it returns is run to its end."""
    start = time.process_time()
    result = work(*arguments)
    if isinstance(result, Iterator):
        result = list(result)
    return time.process_time() - start


def spread(values: Iterable[float], form: str = "{:.2f}×") -> str:
    """The median, and the range over the rounds."""
    found = sorted(values)
    middle, low, high = map(form.format, (median(found), found[0], found[-1]))
    return f"{middle} ({low} to {high})" if len(found) > 1 else middle
