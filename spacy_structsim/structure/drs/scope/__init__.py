"""Boxes: which operators a text has, and which words are in their reach.

Each operator is hung on a *host* word, usually the head of its clause. A walk down the tree then
opens a host's boxes, outermost first, and hands each dependent the box that it belongs in.
"""

from spacy_structsim.structure.drs.draft import Draft
from spacy_structsim.structure.drs.scope import embedding, force, negation
from spacy_structsim.structure.drs.scope.boxes import Scopes, open_boxes
from spacy_structsim.structure.drs.scope.operators import Operators

__all__ = ["Scopes", "find_scopes"]

_RULES = force.RULES | negation.RULES | embedding.RULES


def find_scopes(draft: Draft) -> Scopes:
    """Open a box for each negation, modal, quantifier, conditional, report, "or" and mood."""
    parse = draft.parse
    found = Operators(draft)
    for i, (word, dep) in enumerate(zip(parse.lower, parse.deps, strict=True)):
        if word in _RULES:
            _RULES[word](found, i)
        if dep in ("ccomp", "xcomp", "pcomp"):
            embedding.add_complement(found, i)
    for start, end in draft.sentences:
        force.add_mood(found, start, end)
    return open_boxes(found)
