"""Cleaned text through the pipeline, in time and memory that grow no faster than the text.

spaCy holds about 15 KB for each token that it parses at once, so a long text is parsed in blocks
of whole sentences. The parser sees a margin around each block, as it would in the whole text:

    text      ... it fell. | Ann came. Bo left. | Then we ...
    parsed      < margin > | <     block      > | < margin >
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from itertools import groupby, pairwise, takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import IDX, NORM, SENT_START
from spacy.language import Language
from spacy.tokens import Doc

from spacy_structsim.documents.cleaning import Cleaned, clean
from spacy_structsim.documents.sentence_ends import sure_ends
from spacy_structsim.errors import InputError
from spacy_structsim.pipeline.storage import MAX_SENTENCE, MAX_TOKENS, mark_clean

__all__ = ["length_fault", "parse", "parse_for_reading", "tokenize", "unparsed"]

# spaCy strips a run's symbols one by one and searches the rest each time, which is quadratic.
_LONG_RUN = re.compile(r"(?<!\S)\S{501,}")
_PIECE = 50  # characters of such a run that are tokenized at once
_PART = re.compile(r".{1,20000}\S* ?", re.DOTALL)  # of a text whose tokens are being counted
_OURS = "struct_drs", "struct_links", "struct_sim"
_MARGIN = 50  # tokens
_LONG_SENTENCE = f"has a sentence of over {MAX_SENTENCE:,} tokens, which is the limit"


def parse(nlp: Language, texts: Iterable[Cleaned], disable: Collection[str] = ()) -> Iterator[Doc]:
    """A Doc for each text, in which no sentence runs over a blank line or into a list item."""
    for is_long, docs in groupby((unparsed(nlp, text) for text in texts), _needs_blocks):
        if is_long:
            yield from (_parse_in_blocks(nlp, doc, disable) for doc in docs)
        else:
            yield from nlp.pipe(docs, disable=disable)


def parse_for_reading(nlp: Language, texts: Iterable[Cleaned]) -> Iterator[Doc]:
    """`parse`, by the components that come before `struct_sim` and are not ours."""
    factories = {name: nlp.get_pipe_meta(name).factory for name in nlp.component_names}
    earlier = takewhile(lambda name: factories[name] != "struct_sim", factories)
    return parse(nlp, texts, factories.keys() - {x for x in earlier if factories[x] not in _OURS})


def tokenize(nlp: Language, text: str) -> Doc:
    """`nlp.make_doc`, but a very long run with no space is taken in pieces. The text is kept."""
    runs = _LONG_RUN.finditer(text)
    cuts = [at for run in runs for at in (*range(*run.span(), _PIECE), run.end())]
    if not cuts:
        return nlp.make_doc(text)

    @cache
    def tokens_of(piece: str) -> list[tuple[str, bool]]:
        if len(piece) == _PIECE and not any(x.isalnum() or x.isspace() for x in piece):
            return [(piece, False)]
        return [(token.text, bool(token.whitespace_)) for token in nlp.make_doc(piece)]

    cuts = [at + (text[at : at + 1] == " ") for at in cuts]  # a space belongs to the word before
    pieces = (text[start:end] for start, end in pairwise([0, *cuts, len(text)]))
    tokens = [token for piece in pieces for token in tokens_of(piece)]
    return Doc(nlp.vocab, [word for word, _ in tokens], [space for _, space in tokens])


def length_fault(nlp: Language, text: str) -> str | None:
    """The limit that the text is over, if any, as the end of a sentence about it.

    Only a stretch that may hold too long a sentence is parsed to find that out.
    """
    # Cleaning can lengthen a text: by a full stop to a line, or by 18 letters for one ligature.
    if len(text) * (2 if text.isascii() else 18) <= min(nlp.max_length, MAX_TOKENS, MAX_SENTENCE):
        return None
    if len(text) > nlp.max_length or len((cleaned := clean(text)).text) > nlp.max_length:
        return f"is over {nlp.max_length:,} characters long (nlp.max_length)"
    if len(cleaned.text) > MAX_TOKENS and _has_too_many_tokens(nlp, cleaned.text):
        return f"has over {MAX_TOKENS:,} tokens, which is the limit"
    ends = pairwise([0, *sure_ends(cleaned.text), len(cleaned.text)])
    if max(end - start for start, end in ends) <= MAX_SENTENCE:  # a token has a character
        return None
    doc = unparsed(nlp, cleaned)
    for start, end in pairwise([*_sentence_starts(doc).tolist(), len(doc)]):
        while end - start > MAX_SENTENCE:
            if not (found := _block(nlp, doc, start)):
                return _LONG_SENTENCE
            start = found[1]
    return None


def _has_too_many_tokens(nlp: Language, text: str) -> bool:
    count = 0
    for part in _PART.finditer(text):
        count += len(tokenize(nlp, part[0]))
        if count > MAX_TOKENS:
            return True
    return False


def unparsed(nlp: Language, text: Cleaned) -> Doc:
    """The tokens of a cleaned text, with the sentence starts that its layout showed."""
    doc, breaks = tokenize(nlp, text.text), list(text.breaks)
    if len(doc) > MAX_SENTENCE:  # so that `length_fault` can tell without the parser
        breaks += sure_ends(text.text)
    # Stanza and UDPipe parse as they tokenize.
    if (breaks or text._unbroken) and not doc.has_annotation("DEP"):
        # All at once, since setting `token.is_sent_start` scans the whole Doc.
        starts: Any = doc.to_array(SENT_START)
        starts.view(np.int64)[np.isin(doc.to_array(IDX), text._unbroken)] = -1
        starts[np.isin(doc.to_array(IDX), breaks)] = 1
        doc.from_array([SENT_START], starts)
    mark_clean(doc)
    return doc


def _needs_blocks(doc: Doc) -> bool:
    return len(doc) > MAX_SENTENCE and not doc.has_annotation("DEP")


def _parse_in_blocks(nlp: Language, doc: Doc, disable: Collection[str]) -> Doc:
    blocks, start = [], 0
    while start < len(doc):
        if not (found := _block(nlp, doc, start)):
            raise InputError(f"The text {_LONG_SENTENCE}. Split it.")
        block, start = found
        blocks.append(block)
    doc = Doc.from_docs(blocks, ensure_whitespace=False)
    mark_clean(doc)
    for name, component in nlp.pipeline[len(_before_ours(nlp)) :]:
        if name not in disable:
            doc = component(doc)
    return doc


def _block(nlp: Language, doc: Doc, start: int) -> tuple[Doc, int] | None:
    """The parsed sentences from `start` on that fit in a block, and where they end, if any do."""
    span = doc[max(0, start - _MARGIN) : start + MAX_SENTENCE + _MARGIN]
    window = Doc(doc.vocab, [x.text for x in span], [bool(x.whitespace_) for x in span])
    marks: Any = np.array([(x.norm, x.is_sent_start or x.i == start) for x in span], np.uint64)
    window.from_array([NORM, SENT_START], marks)
    # By character, since a component may merge tokens.
    first, sure = doc[start].idx - span.start_char, _sentence_offsets(window)
    for component in _before_ours(nlp):
        window = component(window)
    last, end = len(span.text), len(doc)
    if start + MAX_SENTENCE < len(doc):
        limit = doc[start + MAX_SENTENCE].idx - span.start_char
        ends = [x for x in sure if first < x <= limit]
        if not (ends := ends or [x for x in _sentence_offsets(window) if first < x <= limit]):
            return None
        last = ends[-1]
        end = next(x.i for x in span if x.idx - span.start_char >= last)
    begin, stop = np.searchsorted(window.to_array(IDX), [first, last]).tolist()
    return window[begin:stop].as_doc(), end


def _before_ours(nlp: Language) -> list[Callable[[Doc], Doc]]:
    names = takewhile(lambda name: nlp.get_pipe_meta(name).factory not in _OURS, nlp.pipe_names)
    return list(map(nlp.get_pipe, names))


def _sentence_starts(doc: Doc) -> NDArray[np.intp]:
    return np.flatnonzero(doc.to_array(SENT_START) == 1)


def _sentence_offsets(doc: Doc) -> list[int]:
    return doc.to_array(IDX)[_sentence_starts(doc)].tolist()
