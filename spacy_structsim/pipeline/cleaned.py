"""A user's Doc, read as the jobs would read its text.

A second space or a curly quote changes the parse. So where cleaning changes a Doc's text, the
cleaned text is parsed too, and the methods read that copy. The Doc itself stays as it is.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import Any
from weakref import WeakKeyDictionary

from spacy.attrs import DEP, HEAD, IDX, LEMMA, TAG
from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_structsim.documents.cleaning import Cleaned, clean
from spacy_structsim.pipeline.parsing import parse_for_reading
from spacy_structsim.pipeline.storage import Analysis, read_record

__all__ = ["parse_cleaned", "remember"]

_PARSE = [DEP, HEAD, LEMMA, TAG]
_Batch = dict[Analysis, tuple[Doc, Cleaned]]
_PIPELINES: "WeakKeyDictionary[Language, None]" = WeakKeyDictionary()  # oldest first


def remember(nlp: Language) -> None:
    """Let this pipeline, for as long as it lives, parse for the Docs that share its vocab."""
    _PIPELINES[nlp] = None


def parse_cleaned(docs: Iterable[tuple[Doc, Analysis]], nlp: Language | None = None) -> None:
    """Give each analysis the parse of its Doc's cleaned text, if it needs one and has none.

    Args:
        docs: Each Doc, with its analysis.
        nlp: The pipeline to parse with. By default, one of ours that has the Doc's vocab.
    """
    waiting: dict[Language, _Batch] = {}
    for doc, analysis in docs:
        if analysis.is_clean or analysis.get_cleaned(doc):
            continue
        text = _cleaned_text(doc, analysis)
        if text is None:
            analysis.is_clean = True
        elif (parser := nlp or _pipeline_of(doc.vocab)) and len(text) <= parser.max_length:
            waiting.setdefault(parser, {})[analysis] = doc, text
    for parser, batch in waiting.items():
        for analysis in _hand_made(parser, batch):
            analysis.is_clean = True
            del batch[analysis]
        copies = parse_for_reading(parser, (text for _, text in batch.values()))
        for (analysis, (doc, text)), copy in zip(batch.items(), copies, strict=True):
            if copy.has_annotation("DEP"):
                analysis.set_cleaned(_copy_data(doc, text, copy), copy.user_data)


def _pipeline_of(vocab: Vocab) -> Language | None:
    live = (reference() for reference in _PIPELINES.keyrefs())
    return next((nlp for nlp in live if getattr(nlp, "vocab", None) is vocab), None)


def _cleaned_text(doc: Doc, analysis: Analysis) -> Cleaned | None:
    """None if cleaning changes nothing, or if the Doc was built from words alone."""
    if doc.has_unknown_spaces or read_record(doc).get("is_clean"):
        return None
    text = clean(analysis.get_parse(doc).text(0, len(doc)))
    return None if text.text == text.original else text


def _hand_made(nlp: Language, batch: _Batch) -> list[Analysis]:
    """Docs built by hand often end in a space. The pipeline would have parsed them otherwise."""
    docs = {key: doc for key, (doc, text) in batch.items() if text.original == text.text + " "}
    again = parse_for_reading(nlp, (Cleaned(doc.text, doc.text) for doc in docs.values()))
    return [
        analysis
        for (analysis, doc), other in zip(docs.items(), again, strict=True)
        if doc.to_array(_PARSE).tolist() != other.to_array(_PARSE).tolist()
    ]


def _copy_data(doc: Doc, text: Cleaned, copy: Doc) -> dict[str, Any]:
    """See `Copy.from_data`. A full stop that cleaning added belongs to the token before it."""
    offsets, tokens = doc.to_array(IDX).tolist(), list(copy)
    places = [text.locate(x.idx, x.idx + len(x)) for x in tokens]
    return {
        "words": [x.text for x in tokens],
        "spaces": [bool(x.whitespace_) for x in tokens],
        "lemmas": [x.lemma_ for x in tokens],
        "tags": [x.tag_ for x in tokens],
        "pos": [x.pos_ for x in tokens],
        "deps": [x.dep_ for x in tokens],
        "heads": [x.head.i for x in tokens],
        "firsts": [bisect_right(offsets, max(0, min(start, end - 1))) - 1 for start, end in places],
        "ends": [max(1, bisect_left(offsets, end)) for _, end in places],
    }
