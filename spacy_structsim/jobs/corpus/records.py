"""A parsed text as a few hundred bytes, from which a method can prepare it without a Doc.

A record is compressed JSON: the parse's six lists, the rules' version, the structure, the links.
"""

import json
import zlib

from spacy.language import Language
from spacy.tokens import Doc

from spacy_structsim.pipeline.components import StructLinks
from spacy_structsim.pipeline.passage import Bounds, DetachedPassage, DocPassage
from spacy_structsim.structure.drs import build
from spacy_structsim.structure.drs.structure import RULES_VERSION, Structure
from spacy_structsim.structure.links.model import LinkArc
from spacy_structsim.structure.parse import Parse

__all__ = ["doc_of", "pack", "unpack"]

_ENCODE = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def pack(passage: DocPassage, *, links: bool) -> bytes:
    """The record of a whole Doc."""
    parse = passage.parse
    lists = parse.words, parse.spaces, parse.lemmas, parse.tags, parse.deps, parse.heads
    data = lists, RULES_VERSION, passage.structure, passage.linkage if links else []
    return zlib.compress(_ENCODE(data).encode(), 1)


def unpack(record: bytes) -> DetachedPassage:
    """A record as a passage."""
    lists, rules, data, links = json.loads(zlib.decompress(record))
    parse = Parse(*lists)
    structure = (
        Structure.from_data(data) if rules == RULES_VERSION else build.build_structure(parse)
    )
    # Links by other rules, or read off Universal Dependencies labels as they stood, are no good.
    is_good = parse.deps == lists[4] and (rules == RULES_VERSION or not links)
    linkage = list(map(LinkArc._make, links)) if is_good else None
    text = parse.text(0, len(parse)).strip()
    return DetachedPassage(parse, Bounds(0, len(parse)), structure, linkage, text)


def doc_of(parse: Parse, nlp: Language) -> Doc:
    """A Doc with this parse. The parser does not run."""
    doc = Doc(
        nlp.vocab,
        words=parse.words,
        spaces=list(map(bool, parse.spaces)),
        lemmas=parse.lemmas,
        tags=parse.tags,
        deps=parse.deps,
        heads=parse.heads,
    )
    for _, component in nlp.pipeline:
        if isinstance(component, StructLinks):
            component(doc)
    return doc
