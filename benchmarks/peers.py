"""The systems that we measure against, with their scores kept on disk."""

import sys
from collections.abc import Callable, Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path

import numpy as np
import spacy
from numpy.typing import NDArray

from benchmarks.datasets import Pairs
from benchmarks.metrics import Values
from spacy_structsim.atomic import atomic_file
from spacy_structsim.lexicon.vectors import WordLlamaVectors

__all__ = ["PEERS", "peer_scores"]

Encoder = Callable[[Sequence[str]], NDArray[np.float32]]


@cache
def _spacy_lg() -> Encoder:
    """`Doc.similarity` is the cosine of two `Doc.vector`s, which need only the tokenizer."""
    if not spacy.util.is_package("en_core_web_lg"):
        raise SystemExit(
            "error: en_core_web_lg is missing. Run: scripts/setup --dev en_core_web_lg"
        )
    nlp = spacy.load("en_core_web_lg")
    return lambda texts: np.array([nlp.make_doc(text).vector for text in texts])


# Given a whole text, our reader of WordLlama's table pools its pieces just as WordLlama does.
PEERS: dict[str, Callable[[], Encoder]] = {
    "Doc.similarity": _spacy_lg,
    "WordLlama": WordLlamaVectors,
}


def peer_scores(peer: str, pairs: Pairs, folder: Path) -> Values:
    """The cosine of each pair under one of `PEERS`."""
    digest = sha256("\0".join([*pairs.a, *pairs.b]).encode()).hexdigest()[:12]
    path = folder / f"{pairs.name}-{peer}-{digest}.npy"
    if not path.is_file():
        print(f"Encoding {pairs.name} with {peer}", file=sys.stderr)
        rows = {text: i for i, text in enumerate(dict.fromkeys([*pairs.a, *pairs.b]))}
        vectors = PEERS[peer]()(list(rows)).astype(np.float64)
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
        a, b = (vectors[[rows[text] for text in side]] for side in (pairs.a, pairs.b))
        folder.mkdir(parents=True, exist_ok=True)
        with atomic_file(path) as file:
            np.save(file, (a * b).sum(axis=1).round(6))  # so that equal bags of words tie
    return np.load(path)
