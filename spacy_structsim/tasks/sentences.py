"""Texts of any length as parsed sentences, each with the way back to the user's own text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, DocBin, Span

from spacy_structsim.parallel import Workers, chunked
from spacy_structsim.pipeline.passage import DocPassage, passages
from spacy_structsim.tasks.places import Place, place_of
from spacy_structsim.tasks.texts import Cleaned, parse

__all__ = ["Sentence", "read_sentences"]

_BLOCK = 5_000  # characters parsed as one Doc: too few for a sentence over the limit
_BLOCKS = 4  # to a worker at once
_LONGEST, _PIECE = 160, 100  # tokens; a longer sentence comes in pieces
_SENTENCE_END = re.compile(r"""(?<=[a-z0-9)]{2})[.!?]["')]? (?=[A-Z"])""")


class Sentence(NamedTuple):
    """A sentence of text number `owner`, in a Doc that starts at `offset` of that text."""

    owner: int
    cleaned: Cleaned
    offset: int
    passage: DocPassage

    def place(self, start: int, end: int) -> Place:
        """Where these tokens of the Doc are in the user's text."""
        span = self.passage.doc[start:end]
        return place_of(self.cleaned, self.offset + span.start_char, self.offset + span.end_char)


def read_sentences(
    nlp: Language, texts: Sequence[Cleaned], pool: Workers, progress: Callable[[str], None]
) -> Iterator[Sentence]:
    """Each sentence that has a letter or a digit."""
    size = min(_BLOCK, nlp.max_length)
    blocks = [(k, *block) for k, text in enumerate(texts) for block in _blocks(text, size)]
    parsed = pool.map(_parse, chunked((block for *_, block in blocks), _BLOCKS))
    docs = (doc for data in parsed for doc in DocBin().from_bytes(data).get_docs(nlp.vocab))
    for count, ((owner, offset, _), doc) in enumerate(zip(blocks, docs, strict=True), 1):
        progress(f"Reading part {count:,} of {len(blocks):,}")
        for passage in passages(x for x in _pieces(doc) if any(map(str.isalnum, x.text))):
            yield Sentence(owner, texts[owner], offset, passage)


def _pieces(doc: Doc) -> Iterator[Span]:
    for sentence in doc.sents:
        step = _PIECE if len(sentence) > _LONGEST else _LONGEST
        yield from (sentence[i : i + step] for i in range(0, len(sentence), step))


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
