"""A parsed text as a few hundred bytes, from which a method can prepare it without a Doc.

A record is compressed JSON: the parse's six lists, the rules' version, the structure, the links.
"""

import json
import zlib
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from spacy_structsim.drs.structure import RULES_VERSION, Structure
from spacy_structsim.links.model import Linkage, LinkArc
from spacy_structsim.parse import Parse
from spacy_structsim.pipeline.components import StructLinks
from spacy_structsim.pipeline.passage import Bounds, DocPassage

__all__ = ["Stored", "pack", "spelling"]

_ENCODE = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def pack(passage: DocPassage, *, links: bool) -> bytes:
    """The record of a whole Doc."""
    parse = passage.parse
    lists = parse.words, parse.spaces, parse.lemmas, parse.tags, parse.deps, parse.heads
    data = lists, RULES_VERSION, passage.structure, passage.linkage if links else []
    return zlib.compress(_ENCODE(data).encode(), 1)


def spelling(parse: Parse) -> str:
    """The text that was parsed, as the rule that the same text scores 1 sees it."""
    return "".join(map(str.__add__, parse.words, map(" ".__mul__, parse.spaces))).strip()


class Stored:
    """A record as a passage. Of its Span it has only the bounds, which is all `prepare` reads."""

    def __init__(self, record: bytes) -> None:
        lists, rules, structure, links = json.loads(zlib.decompress(record))
        self.parse = Parse(*lists)
        # If so, the record's links were read off Universal Dependencies labels as they stood.
        self.was_universal = self.parse.deps != lists[4]
        self.span: Any = Bounds(0, len(self.parse))
        self.linkage: Linkage = list(map(LinkArc._make, links))
        if rules == RULES_VERSION:
            self.structure = Structure.from_data(structure)
        else:
            from spacy_structsim.drs.build import build_structure

            self.structure = build_structure(self.parse)

    def to_doc(self, nlp: Language) -> Doc:
        """A Doc with this parse. The parser does not run."""
        parse = self.parse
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
