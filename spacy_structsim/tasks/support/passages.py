"""Long texts as sentences, and the few of them that may bear on a claim."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from spacy_structsim.methods.aligned import Aligned
from spacy_structsim.methods.aligned.alignment import vectors_of
from spacy_structsim.methods.aligned.method import Prepared
from spacy_structsim.methods.reading.text import Kind, Text
from spacy_structsim.parallel import Workers, chunked
from spacy_structsim.pipeline.passage import passages
from spacy_structsim.tasks.places import Place, place_of
from spacy_structsim.tasks.texts import Cleaned, parse

__all__ = ["Passage", "Shelf", "read_sentences"]

_BLOCK = 5_000  # characters parsed as one Doc: too few for a sentence over the limit
_BLOCKS = 4  # to a worker at once
_BY_WORDS, _BY_VECTOR = 8, 4  # candidates
_SUMMED = 64  # sentences whose vectors are made at once
_TIE_BREAK = 0.1  # what a cosine of 1 adds to the weight of the shared words
_SENTENCE_END = re.compile(r"""(?<=[a-z0-9)]{2})[.!?]["')]? (?=[A-Z"])""")


class Passage(NamedTuple):
    """A sentence or two of text number `owner`, in a Doc that starts at `offset` of that text."""

    owner: int
    cleaned: Cleaned
    offset: int
    doc: Doc
    prepared: Prepared
    text: Text

    def place(self, start: int, end: int) -> Place:
        """Where these tokens of the Doc are in the user's text."""
        span = self.doc[start:end]
        return place_of(self.cleaned, self.offset + span.start_char, self.offset + span.end_char)


def read_sentences(
    nlp: Language,
    method: Aligned,
    texts: Sequence[Cleaned],
    pool: Workers,
    progress: Callable[[str], None],
) -> Iterator[Passage]:
    """Each sentence that has a letter or a digit. A very long one comes in pieces."""
    size = min(_BLOCK, nlp.max_length)
    blocks = [(k, *block) for k, text in enumerate(texts) for block in _blocks(text, size)]
    parsed = pool.map(_parse, chunked((block for *_, block in blocks), _BLOCKS))
    docs = (doc for data in parsed for doc in DocBin().from_bytes(data).get_docs(nlp.vocab))
    for count, ((owner, offset, _), doc) in enumerate(zip(blocks, docs, strict=True), 1):
        progress(f"Reading part {count:,} of {len(blocks):,}")
        for passage in passages(x for x in doc.sents if any(map(str.isalnum, x.text))):
            whole = method.prepare(passage)
            pieces = [whole]
            if not whole.whole:
                spans = [passage.doc[slice(*text.bounds)] for text in whole.sentences]
                pieces = [method.prepare(piece) for piece in passages(spans)]
            for piece in pieces:
                if piece.whole and piece.whole.keys:
                    yield Passage(owner, texts[owner], offset, passage.doc, piece, piece.whole)


def _blocks(text: Cleaned, size: int) -> Iterator[tuple[int, Cleaned]]:
    """Parts and their offsets. They end with a paragraph, or else a sentence, or else a word."""
    start, whole, breaks = 0, text.text, text.breaks
    while start < len(whole):
        end = start + size
        if end < len(whole):
            ends = breaks[bisect_right(breaks, start + size // 4) : bisect_right(breaks, end)]
            ends = ends or tuple(found.end() for found in _SENTENCE_END.finditer(whole, start, end))
            end = ends[-1] if ends else whole.rfind(" ", start, end) + 1 or end
        inside = breaks[bisect_right(breaks, start) : bisect_left(breaks, end)]
        part = whole[start:end]
        yield start, Cleaned(part, part, tuple(at - start for at in inside))
        start = end


def _parse(nlp: Language, blocks: list[Cleaned]) -> bytes:
    return DocBin(store_user_data=True, docs=parse(nlp, blocks)).to_bytes()


class Shelf:
    """The sentences of the sources, indexed by their words and their vectors."""

    def __init__(self, method: Aligned, sentences: list[Passage]) -> None:
        self._method, self.sentences = method, sentences
        self._vectors = np.concatenate(
            [vectors_of([x.text for x in part]) for part in chunked(sentences, _SUMMED)]
        )
        holders: dict[str, list[int]] = {}
        self.names: set[tuple[str, str]] = set()
        seen: set[tuple[str, str]] = set()
        self._repeats = np.zeros(len(sentences), bool)
        for k, (*_, text) in enumerate(sentences):
            self._repeats[k] = text.wording in seen
            seen.add(text.wording)
            for key in _keys(text):
                holders.setdefault(key, []).append(k)
            self.names.update(
                (text.keys[arc.head], text.keys[arc.dependent])
                for arc in text.arcs
                if arc.family == "name"
            )
        self._holders = {key: np.array(found) for key, found in holders.items()}

    def candidates(self, claim: Text) -> list[int]:
        """The sentences with most of the claim's rare words, then those nearest by vector."""
        cosines = self._vectors @ claim.vector / (float(claim.vector @ claim.vector) or 1.0)
        shared = _TIE_BREAK * cosines.astype(float)
        for key in sorted(_keys(claim) & self._holders.keys()):
            shared[self._holders[key]] += math.log(1 + len(shared) / len(self._holders[key]))
        shared[self._repeats] = cosines[self._repeats] = -np.inf  # they would crowd out the rest
        chosen = [*_highest(shared, _BY_WORDS), *_highest(cosines, _BY_VECTOR)]
        return list(dict.fromkeys(chosen))

    def with_neighbours(self, chosen: Sequence[int]) -> list[Passage]:
        """Each of these sentences with the one before it, and with the one after it."""
        found = []
        for k in dict.fromkeys(first for j in chosen for first in (j - 1, j)):
            if 0 <= k < len(self.sentences) - 1:
                first, second = self.sentences[k : k + 2]
                if first.doc is second.doc:
                    span = first.doc[first.text.bounds[0] : second.text.bounds[1]]
                    both = self._method.prepare(passages([span])[0])
                    if both.whole:
                        found.append(first._replace(prepared=both, text=both.whole))
        return found


def _keys(text: Text) -> set[str]:
    pairs = zip(text.keys, text.kinds, strict=True)
    return {key for key, kind in pairs if kind < Kind.LINKER}


def _highest(values: np.ndarray, count: int) -> list[int]:
    top = np.argpartition(-values, count)[:count] if len(values) > count else range(len(values))
    return sorted(map(int, top), key=lambda k: (-values[k], k))
