"""Wordings of any length as parsed sentences, each with the way back to the user's own text."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, DocBin, Span

from spacy_structsim.documents.mapped import Range
from spacy_structsim.documents.sentence_ends import after_abbreviations, is_terminated
from spacy_structsim.documents.wordings import Wording
from spacy_structsim.documents.words import looks_like_clause, looks_like_headline
from spacy_structsim.jobs.arguments import Progress
from spacy_structsim.jobs.texts import Cleaned, parse
from spacy_structsim.parallel import Workers, chunked
from spacy_structsim.pipeline.passage import DocPassage, passages

__all__ = ["Sentence", "is_clause", "read_sentences"]

_BATCH = 5_000  # characters parsed as one Doc: too few for a sentence over the limit
_BATCHES = 4  # to a worker at once
_LONGEST, _PIECE = 160, 100  # tokens; a longer sentence comes in pieces
_OPENING = 300  # characters that show whether a text is a clause


class Sentence(NamedTuple):
    """A sentence of text number `owner`, and the wording that it comes from."""

    owner: int
    wording: Wording
    passage: DocPassage
    parts: Sequence[tuple[int, Wording]]  # all the wordings of that Doc, by their offsets

    def extent(self, start: int, end: int, *, whole: bool = False) -> Range:
        """Where these tokens of the Doc are in the user's text.

        A statement that we made is found, as a `whole`, in all that it was made from.
        """
        span, found = self.passage.doc[start:end], []
        first = max(0, bisect_left(self.parts, span.start_char + 1, key=lambda x: x[0]) - 1)
        last = bisect_left(self.parts, span.end_char, key=lambda x: x[0])
        for offset, wording in self.parts[first : max(last, first + 1)]:
            words = wording.text[max(0, span.start_char - offset) : span.end_char - offset]
            own = words.extent_within(wording.block.extent) or words.extent
            found.append((whole and wording.extent) or own or wording.block.extent)
        return min(start for start, _ in found), max(end for _, end in found)


def read_sentences(
    nlp: Language,
    texts: Sequence[Sequence[Wording]],
    pool: Workers,
    progress: Progress,
) -> Iterator[Sentence]:
    """Each sentence that has a letter or a digit."""
    size = min(_BATCH, nlp.max_length)
    batches = [(k, batch) for k, text in enumerate(texts) for batch in _batches(text, size)]
    cleaned = [_cleaned(batch) for _, batch in batches]
    parsed = pool.map(_parse, chunked(cleaned, _BATCHES))
    docs = (doc for data in parsed for doc in DocBin().from_bytes(data).get_docs(nlp.vocab))
    for count, ((owner, batch), text, doc) in enumerate(
        zip(batches, cleaned, docs, strict=True), 1
    ):
        progress(f"Reading part {count:,} of {len(batches):,}")
        parts = list(zip((0, *text.breaks), batch, strict=True))
        found = list(_spans(doc, parts))
        for (k, _), passage in zip(found, passages(span for _, span in found), strict=True):
            yield Sentence(owner, parts[k][1], passage, parts)


def is_clause(nlp: Language, text: str) -> bool:
    """Whether it says something, as "Sales Rise In May" does, and "Opening Hours" does not."""
    whole, text = text, text[: min(_OPENING, nlp.max_length - 1)].rstrip(" .:")
    words = text.split()
    if len(words) < 2:
        return False
    if looks_like_clause(whole):
        return True
    is_title = all(not word.islower() for word in words if len(word) > 3)
    if is_title and looks_like_headline(text):
        return True
    readings = [text, text.capitalize()] if is_title else [text]
    readings += [f"The {text.lower()}"] * (is_title and len(words) == 2)  # a headline drops it
    for doc in parse(nlp, (Cleaned(x + ".", x + ".") for x in readings)):
        for root in (sentence.root for sentence in doc.sents):
            roles = {child.dep_.partition(":")[0] for child in root.children}
            has_subject = not roles.isdisjoint(("nsubj", "nsubjpass", "expl", "csubj"))
            is_order = root.tag_ == "VB" and not is_title and len(words) > 2
            is_verb = root.tag_[:2] in ("VB", "MD") or "cop" in roles
            if is_verb and (has_subject or is_order) and not doc[0].tag_.startswith("W"):
                return True
    return False


def _spans(doc: Doc, parts: list[tuple[int, Wording]]) -> Iterator[tuple[int, Span]]:
    """The sentences, each with the number of its wording. No statement or "!=" is cut in two."""
    offsets = [offset for offset, _ in parts]
    bounds: list[tuple[int, int, int]] = []
    for sentence in doc.sents:
        k = bisect_left(offsets, sentence.start_char + 1) - 1
        is_joined = not (doc[sentence.start - 1].whitespace_ or sentence[0].text[0].isalnum())
        if bounds and bounds[-1][0] == k and (parts[k][1].extent or is_joined):
            bounds[-1] = k, bounds[-1][1], sentence.end
        else:
            bounds.append((k, sentence.start, sentence.end))
    for k, start, end in bounds:
        step = _PIECE if end - start > _LONGEST else _LONGEST
        pieces = (doc[i : min(i + step, end)] for i in range(start, end, step))
        yield from ((k, piece) for piece in pieces if any(map(str.isalnum, piece.text)))


def _batches(wordings: Sequence[Wording], size: int) -> Iterator[list[Wording]]:
    """Wordings to parse together. A record stands alone, so that no other is its neighbour."""
    batch: list[Wording] = []
    length = 0
    for wording in (piece for whole in wordings for piece in _cut(whole, size - 2)):
        last = batch[-1].block if batch else wording.block
        is_apart = last.group != wording.block.group and "field" in (last.kind, wording.block.kind)
        is_late = last.group != wording.block.group and length > size * 3 // 4
        if batch and (is_apart or is_late or length + len(wording.text) + 2 > size):
            yield batch
            batch, length = [], 0
        batch.append(wording)
        length += len(wording.text) + 2
    if batch:
        yield batch


def _cut(wording: Wording, size: int) -> Iterator[Wording]:
    """A wording in parts that fit, each ending with a word."""
    start, text = 0, wording.text
    while start < len(text):
        end = start + max(1, size)
        if end < len(text):
            end = text.text.rfind(" ", start, end) + 1 or end
        if part := text[start:end].strip():
            yield wording._replace(text=part)
        start = end


def _cleaned(batch: list[Wording]) -> Cleaned:
    texts = [x.text.text + "." * (not is_terminated(x.text.text)) for x in batch]
    text = " ".join(texts)
    return Cleaned(
        text,
        text,
        tuple(accumulate(len(x) + 1 for x in texts[:-1])),
        _unbroken=after_abbreviations(text),
    )


def _parse(nlp: Language, texts: list[Cleaned]) -> bytes:
    return DocBin(store_user_data=True, docs=parse(nlp, texts)).to_bytes()
