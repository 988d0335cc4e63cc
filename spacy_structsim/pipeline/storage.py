"""What is kept for a Doc: a record that travels with it, and a cache that stays in this process.

The record is plain data under one `user_data` key:

    format        the version of this layout
    settings      the settings of `struct_sim`, as JSON text
    links_parser  the parser of `struct_links`
    is_clean      whether the Doc was made from cleaned text, which is never cleaned twice
    fingerprint   of the parse from which the last three entries were derived
    rules         the version of the rules that derived them
    checksum      of those three entries, so that damage is never read as a meaning
    structure     see `Structure.to_data`
    links         (label, left, right) for every link
    cleaned       the parse of the cleaned text, if that text differs; see `Copy.from_data`

Derived entries are only a cache: they are derived again if the fingerprint or the rules differ.
"""

import json
import zlib
from collections.abc import Collection, MutableMapping, Sequence
from hashlib import blake2b
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from spacy.attrs import DEP, HEAD, LEMMA, ORTH, POS, SENT_START, SPACY, TAG
from spacy.tokens import Doc

from spacy_structsim.errors import InputError
from spacy_structsim.pipeline.copies import Copy
from spacy_structsim.structure.drs.model import antecedents_in
from spacy_structsim.structure.drs.structure import RULES_VERSION, Structure
from spacy_structsim.structure.links.model import Linkage, LinkArc
from spacy_structsim.structure.parse import Parse

__all__ = [
    "FORMAT",
    "KEY",
    "LINK_PARSERS",
    "MAX_SENTENCE",
    "MAX_TOKENS",
    "Analysis",
    "analysis_of",
    "mark_clean",
    "read_record",
    "store",
]

KEY = "spacy_structsim"
FORMAT = 1
LINK_PARSERS = ("spacy", "link_grammar")
MAX_TOKENS = 200_000
MAX_SENTENCE = 5_000

_KINDS = {"settings": str, "links_parser": str, "fingerprint": str, "rules": int}
_DERIVED = ("structure", "links", "cleaned")
# Alike for tuples and lists.
_ENCODE = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_PARSE_COLUMNS = [DEP, HEAD, ORTH, SPACY, LEMMA, TAG, POS]


class Analysis:
    """All that has been derived from one state of one Doc. It must never refer to the Doc."""

    def __init__(self, fingerprint: str) -> None:
        self.fingerprint = fingerprint
        self.parse: Parse | None = None
        self.structure: Structure | None = None
        self.antecedents: dict[int, list[int]] | None = None
        self.linkages: dict[str, Linkage] = {}
        self.prepared: dict[tuple[Any, ...], Any] = {}
        self.scorer: Any = None  # keeps the vectors alive for as long as the Doc is
        self.text: str | None = None
        self.is_clean = False  # whether the Doc is known to need no cleaned copy
        self.cleaned: dict[str, Any] | None = None  # empty if the record has none
        self._user_data: Any = {}  # of that copy: spacy-wordnet's senses are there
        self._copy: tuple[Any, Any] | None = None

    def get_cleaned(self, doc: Doc) -> dict[str, Any]:
        """The parse of the Doc's cleaned text, as plain data. It is empty if there is none."""
        if self.cleaned is None:
            record = read_record(doc)
            self.cleaned = self.current(record).get("cleaned", {}) if "cleaned" in record else {}
        return self.cleaned

    def set_cleaned(self, data: dict[str, Any], user_data: Any) -> None:
        """Have the methods read this parse, with what other components stored beside it."""
        self.cleaned, self._user_data, self._copy = data, user_data, None

    def get_copy(self, doc: Doc) -> tuple[Any, Any]:
        """The `Copy` that the methods read and its analysis, or two Nones if they read the Doc."""
        if self._copy is None:
            data = self.get_cleaned(doc)
            copy = Copy.from_data(doc.vocab, data) if data else None
            if copy:
                copy.doc.user_data.update(self._user_data)
            read, analysis = (copy.doc, analysis_of(copy.doc)) if copy else (doc, self)
            parse = analysis.get_parse(read)
            if " " in "".join(map(str.strip, parse.words)):
                from spacy_structsim.pipeline.merged import unmerge

                if apart := unmerge(read, parse):
                    copy = copy.then(apart) if copy else apart
            self._copy = copy, copy and analysis_of(copy.doc)
        return self._copy

    def get_parse(self, doc: Doc) -> Parse:
        """The Doc's parse."""
        if self.parse is None:
            self.parse = Parse.from_doc(doc)
        return self.parse

    def get_structure(self, doc: Doc) -> Structure:
        """The stored structure if it is still good, or else a new one."""
        if self.structure is None:
            data = self.current(read_record(doc)).get("structure")
            self.structure = (
                _derive_structures([self.get_parse(doc)])[0]
                if data is None
                else Structure.from_data(data)
            )
        return self.structure

    def get_antecedents(self, doc: Doc) -> dict[int, list[int]]:
        """The tokens that each pronoun or apposition stands for."""
        if self.antecedents is None:
            self.antecedents = antecedents_in(self.get_structure(doc))
        return self.antecedents

    def get_linkage(self, doc: Doc, parser: str) -> Linkage:
        """The stored links if they are still good and by this parser, or else new ones."""
        if parser not in self.linkages:
            record = self.current(read_record(doc))
            if "links" in record and record.get("links_parser", "spacy") == parser:
                self.linkages[parser] = list(map(LinkArc._make, record["links"]))
            else:
                self.linkages[parser] = _derive_linkage(self.get_parse(doc), parser)
        return self.linkages[parser]

    def current(self, record: dict[str, Any]) -> dict[str, Any]:
        """The record, if its derived entries belong to this parse and these rules."""
        if record.get("fingerprint") != self.fingerprint or record.get("rules") != RULES_VERSION:
            return {}
        checksum = record.get("checksum")
        if type(checksum) is not int or checksum != _checksum(record):
            raise _damaged("what was derived from its parse has changed since it was stored")
        return record


_ANALYSES: "WeakKeyDictionary[Doc, Analysis]" = WeakKeyDictionary()


def analysis_of(doc: Doc) -> Analysis:
    """The Doc's analysis: a new one if its tokens or its parse have changed."""
    table = doc.to_array(_PARSE_COLUMNS)
    fingerprint = blake2b(table.tobytes(), digest_size=12).hexdigest()
    analysis = _ANALYSES.get(doc)
    if analysis is not None and analysis.fingerprint == fingerprint:
        return analysis
    if doc.lang_ not in ("en", "", None):  # a bare Vocab has no language
        raise InputError(
            f"spacy-structsim reads English only, and this Doc's language is {doc.lang_!r}. "
            "Make it with an English pipeline, such as en_core_web_sm."
        )
    if not table[:, 0].any() and doc.text.strip():
        raise InputError(
            "This Doc has no dependency parse. Use a pipeline with a parser, such as "
            "spacy.load('en_core_web_sm'), keep the parser enabled, and add the struct_* "
            "components after it."
        )
    _check_length(doc)
    previous, analysis = analysis, Analysis(fingerprint)
    analysis.scorer = previous and previous.scorer
    _ANALYSES[doc] = analysis
    return analysis


def _check_length(doc: Doc) -> None:
    if len(doc) > MAX_TOKENS:
        raise InputError(
            f"This Doc has {len(doc):,} tokens, and the limit is {MAX_TOKENS:,}. "
            "Split the text into sections, and make a Doc of each."
        )
    if len(doc) > MAX_SENTENCE:
        starts = np.union1d([0], np.flatnonzero(doc.to_array(SENT_START) == 1))
        lengths = np.diff(starts, append=len(doc))
        if lengths.max() > MAX_SENTENCE:
            raise InputError(
                f"The sentence at token {starts[lengths.argmax()]:,} has {lengths.max():,} tokens, "
                f"and the limit is {MAX_SENTENCE:,}. Split the text there, or set sentence "
                "boundaries with a component before the parser."
            )


def read_record(doc: Doc) -> dict[str, Any]:
    """The Doc's record, which is empty if no component has seen it. Never change it in place."""
    if not isinstance(doc.user_data, MutableMapping):
        raise InputError("doc.user_data must be a dict. Set it to {}, and use the Doc again.")
    record = doc.user_data.get(KEY)
    if record is None:
        return {}
    if not isinstance(record, dict) or type(record.get("format")) is not int:
        raise _damaged("it is not a dict with a format number")
    if record["format"] != FORMAT:
        raise InputError(
            f"doc.user_data[{KEY!r}] is not in format {FORMAT}: another version of spacy-structsim "
            "may have written it. Upgrade the package, or delete that entry and run the Doc "
            "through the pipeline again."
        )
    for name, kind in _KINDS.items():
        if name in record and not isinstance(record[name], kind):
            raise _damaged(f"its {name!r} is of type {type(record[name]).__name__}")
    if record.get("links_parser", "spacy") not in LINK_PARSERS:
        raise _damaged("it names an unknown parser of links")
    return record


def mark_clean(doc: Doc) -> None:
    """Note that the Doc was made from cleaned text."""
    doc.user_data[KEY] = {"format": FORMAT, "is_clean": True}


def store(
    docs: Sequence[Doc], analyses: Sequence[Analysis], parts: Collection[str], **choices: str
) -> None:
    """Derive `parts` ("structure", "links") and record them, with the component's `choices`."""
    if "structure" in parts:
        fresh = [
            (analysis, analysis.get_parse(doc))
            for doc, analysis in zip(docs, analyses, strict=True)
            if analysis.structure is None and "structure" not in read_record(doc)
        ]
        structures = _derive_structures([parse for _, parse in fresh])
        for (analysis, _), structure in zip(fresh, structures, strict=True):
            analysis.structure = structure
    for doc, analysis in zip(docs, analyses, strict=True):
        _record(doc, analysis, parts, choices)


def _record(doc: Doc, analysis: Analysis, parts: Collection[str], choices: dict[str, str]) -> None:
    old = read_record(doc)
    record = {**old, **choices}  # a copy, since Docs can share a record
    parser = record.get("links_parser", "spacy")
    if not analysis.current(old):
        record = {name: value for name, value in record.items() if name not in _DERIVED}
    elif parser != old.get("links_parser", "spacy"):
        record.pop("links", None)
    if "structure" in parts and "structure" not in record:
        record["structure"] = analysis.get_structure(doc).to_data()
    if "links" in parts and "links" not in record:
        record["links"] = list(map(tuple, analysis.get_linkage(doc, parser)))
    if analysis.cleaned:
        record["cleaned"] = analysis.cleaned
    record.update(format=FORMAT, fingerprint=analysis.fingerprint, rules=RULES_VERSION)
    record["checksum"] = _checksum(record)
    doc.user_data[KEY] = record


def _checksum(record: dict[str, Any]) -> int | None:
    derived = {name: record[name] for name in _DERIVED if name in record}
    try:
        return zlib.crc32(_ENCODE(derived).encode())
    except (TypeError, ValueError, RecursionError):  # it is not plain data
        return None


def _damaged(fault: str) -> InputError:
    return InputError(
        f"doc.user_data[{KEY!r}] is damaged: {fault}. Delete that entry, and run the Doc through "
        "the pipeline again."
    )


def _derive_structures(parses: list[Parse]) -> list[Structure]:
    from spacy_structsim.structure.drs.build import build_structures

    return build_structures(parses)


def _derive_linkage(parse: Parse, parser: str) -> Linkage:
    if parser == "link_grammar":
        from spacy_structsim.structure.links.link_grammar import links_from_link_grammar

        return links_from_link_grammar(parse)
    from spacy_structsim.structure.links.from_parse import links_from_parse

    return links_from_parse(parse)
