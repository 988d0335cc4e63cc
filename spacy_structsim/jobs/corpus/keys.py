"""The cheap keys by which a text's likely matches are found, under any method.

    "Ann did not take 0.5 g."   vector     the sum of its words' vectors, in one byte per entry
                                features   ann, take, =500 mg, agent(take, ann), not, ...
                                template   its words less names and values: take
                                values     its values alone
                                reading    all its features

All but the vector are CRC-32 hashes. A collision costs a needless comparison, and no wrong score.
"""

from collections.abc import Iterable, Sequence
from itertools import accumulate, chain
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from spacy_structsim.compare.base import Passage
from spacy_structsim.lexicon.vectors import Vectors, WordLlamaVectors, checked_rows
from spacy_structsim.pipeline.passage import DocPassage
from spacy_structsim.pipeline.scorer import Scorer
from spacy_structsim.pipeline.settings import METHODS

__all__ = ["Keys", "joined", "keys_of", "unit"]

_MINOR = 0.3  # the weight of grammar words, and of a value's, whose vectors say little about it


class Keys(NamedTuple):
    """One row for each text, but for `features`, in which each text has `counts` entries."""

    vectors: NDArray[np.int8]
    templates: NDArray[np.uint32]
    values: NDArray[np.uint32]  # 0 for a text that has none
    readings: NDArray[np.uint32]
    counts: NDArray[np.uint32]
    features: NDArray[np.uint32]


def keys_of(passages: Sequence[DocPassage], scorer: Scorer) -> Keys:
    """The keys of one or more whole Docs. The vectors are the method's own, if it has any."""
    words, weights, digests, features = zip(*map(_read, passages), strict=True)
    vectors = scorer.embeddings(passages)
    if vectors is None:
        uses_vectors = "vectors" in METHODS[scorer.settings.method].needs
        vectors = _sums(words, weights, scorer.vectors if uses_vectors else WordLlamaVectors())
    peaks = np.abs(vectors).max(axis=1, keepdims=True)
    templates, values, readings = np.array(digests, np.uint32).T
    return Keys(
        np.rint(vectors * (127 / np.where(peaks > 0, peaks, 1))).astype(np.int8),
        templates,
        values,
        readings,
        np.array(list(map(len, features)), np.uint32),
        np.array(list(chain.from_iterable(features)), np.uint32),
    )


def joined(parts: Sequence[Keys]) -> Keys:
    """The keys of several runs of texts, as one."""
    return Keys(*map(np.concatenate, zip(*parts, strict=True)))


def unit(vectors: NDArray[np.int8]) -> NDArray[np.float32]:
    """The rows at length 1. A row of zeros stays as it is."""
    rows = vectors.astype(np.float32)
    rows /= np.sqrt(np.maximum(np.einsum("ij,ij->i", rows, rows), 1.0))[:, None]
    return rows


def _read(passage: Passage) -> tuple[list[str], list[float], tuple[int, int, int], list[int]]:
    parse, structure = passage.parse, passage.structure
    weights = [_MINOR * (dep != "punct") for dep in parse.deps]
    values = {value.token: f"={value.value} {value.unit}" for value in structure.values}
    names, template = {}, []
    for token, concept, sort, _, start, end, _ in structure.nodes:
        if token not in values and not concept.isalpha() and any(map(str.isdigit, concept)):
            values[token] = f"={concept}"
        names[token] = values.get(token, concept)
        if token not in values and sort != "pronoun":
            weights[start:end] = [1.0] * (end - start)
            if sort != "name":
                template.append(concept)
    features = {word for name in names.values() if name[:1] != "=" for word in name.split()}
    features.update(values.values())
    features.update(f"{e[0]}({names.get(e[1])}, {names.get(e[2])})" for e in structure.edges)
    features.update(f"[{box.kind} {box.label}]" for box in structure.boxes[1:])
    features = features or set(parse.lower)
    digests = _hash(template), _hash(values.values()), _hash(features)
    hashes = sorted({crc32(feature.encode()) for feature in features})
    return parse.lemmas or ["."], weights or [0.0], digests, hashes


def _hash(items: Iterable[str]) -> int:
    return crc32("|".join(sorted(items)).encode())


def _sums(
    words: Sequence[list[str]], weights: Sequence[list[float]], source: Vectors
) -> NDArray[np.float32]:
    from scipy.sparse import csr_array

    rows: dict[str, int] = {}
    columns = [rows.setdefault(word, len(rows)) for word in chain.from_iterable(words)]
    table = checked_rows(source, list(rows))
    starts = list(accumulate(map(len, words), initial=0))
    shares = np.array(list(chain.from_iterable(weights)), np.float32)
    return csr_array((shares, columns, starts), (len(words), len(rows))) @ table
