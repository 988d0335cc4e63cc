"""The words of a passage that say, or gainsay, each word of a claim. The test is one-way:

"poodle" says "dog", and "3 May 2024" says "2024", but not the reverse.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from spacy.tokens import Doc

from spacy_structsim.lexicon.morphology import CACHE_SIZE
from spacy_structsim.lexicon.wordlists import word_set
from spacy_structsim.lexicon.wordnet import load_wordnet
from spacy_structsim.methods.reading.text import Kind, Text
from spacy_structsim.methods.reading.ties import Tie

__all__ = [
    "ASSERTING",
    "PLACEHOLDERS",
    "ROUGH",
    "VERBS",
    "Option",
    "is_nominal",
    "options_for",
    "spoken",
]

ASSERTING = word_set("support", "asserting")
VERBS = (Kind.VERB, Kind.MAIN_VERB)
_DOCUMENTS = word_set("support", "documents")
_CONNECTIVES = word_set("support", "connectives")
ROUGH = word_set("support", "rough")
PLACEHOLDERS = word_set("support", "placeholders")
_SPEAKERS = frozenset({"i", "we", "you", "he", "she"})

_SYNONYMS = (Tie.SYNONYM, Tie.DERIVED, Tie.LISTED)
_OPPOSITES = (Tie.ANTONYM, Tie.USER_ANTONYM)
# The least cosine at which words with each tie say the same. Chosen on SICK train and trial.
_LEAST_COSINE = {Tie.NONE: 0.5, Tie.KIND: 0.5, Tie.LOOSE: 0.2}
_SENSES = 2


class Option(NamedTuple):
    """A word of the passage. `how` is "same", "like", "converse", or the kind of a conflict."""

    word: int
    how: str

    @property
    def gainsays(self) -> bool:
        """Whether the word says something else in the place of the claim's."""
        return self.how not in ("same", "like", "converse")


def is_nominal(text: Text, word: int) -> bool:
    """Whether the word is a noun, a name or a pronoun."""
    return text.kinds[word] <= Kind.NAME or text.kinds[word] in (Kind.PRONOUN, Kind.RESOLVED)


def spoken(text: Text, word: int) -> list[str]:
    """The word's tokens, in lower case."""
    return text.tokens[slice(*text.extents[word])]


def options_for(claim: Text, doc: Doc, passage: Text) -> dict[int, list[Option]]:
    """The options of each word that needs support. `doc` is the claim's."""
    denied = {j for op in passage.operators if op.kind == "not" for j in op.reach}
    options = {}
    for i in _needing_support(claim):
        token = doc[claim.extents[i][1] - 1]
        exact = claim.kinds[i] == Kind.NAME or not (token.is_lower or token.is_sent_start)
        exact = exact and claim.kinds[i] not in (Kind.PRONOUN, Kind.RESOLVED)
        found = (
            (j, _relation(claim, i, passage, j, exact, j in denied))
            for j, kind in enumerate(passage.kinds)
            if kind != Kind.LINKER or passage.keys[j] == claim.keys[i]
        )
        # A word that the claim has elsewhere is no rival: the two have changed places.
        options[i] = [
            option
            for j, how in found
            if how and not ((option := Option(j, how)).gainsays and passage.keys[j] in claim.keys)
        ]
    return options


def _needing_support(claim: Text) -> Iterator[int]:
    keys = claim.keys
    frame = set()
    for arc in claim.arcs:
        if keys[arc.dependent] in _DOCUMENTS and keys[arc.head] in ASSERTING:
            if any(other.family == "content" and other.head == arc.head for other in claim.arcs):
                frame |= {arc.head, arc.dependent}
        elif keys[arc.dependent] in _DOCUMENTS and arc.family.startswith("accord"):
            frame.add(arc.dependent)
    for i, kind in enumerate(claim.kinds):
        rough = keys[i] in ROUGH and Kind.VALUE in claim.kinds[i + 1 : i + 2]
        empty = (
            kind >= Kind.LINKER or keys[i] in _CONNECTIVES or keys[i] == "-" or rough or i in frame
        )
        if not empty or kind == Kind.NAME:
            yield i


def _relation(claim: Text, i: int, passage: Text, j: int, exact: bool, denied: bool) -> str:
    kind, theirs = claim.kinds[i], passage.kinds[j]
    ours, other = claim.keys[i], passage.keys[j]
    tie = claim.terms[i].tie_with(passage.terms[j])
    if Kind.VALUE in (kind, theirs):
        return _value_relation(claim, i, passage, j) if tie != Tie.SAME else "same"
    if tie == Tie.SAME or (spoken(claim, i) == spoken(passage, j) and kind != Kind.RESOLVED):
        return "same"
    if kind == Kind.RESOLVED and theirs == Kind.PRONOUN:
        return "like" * (spoken(claim, i) == spoken(passage, j))
    if kind == Kind.PRONOUN or ours in PLACEHOLDERS:
        others = theirs == Kind.PRONOUN and bool({ours, other} & _SPEAKERS)
        narrower = denied and ours in PLACEHOLDERS  # "no dog barks" is not "nothing barks"
        return "like" * (is_nominal(passage, j) and not others and not narrower)
    if exact or theirs == Kind.NAME:
        named = theirs == Kind.NAME or (theirs == Kind.RESOLVED and not _is_listed(other))
        return "entity" * (exact and (named or tie == Tie.CONTRAST))
    if tie == Tie.CONTRAST:
        return "entity" * (kind not in VERBS)  # who sits may also run
    if tie in _OPPOSITES or (tie == Tie.CONVERSE and kind not in VERBS):
        return "antonym"
    if tie == Tie.CONVERSE:
        return "converse"
    if tie in _SYNONYMS:
        return "like"
    pos = "n" if is_nominal(claim, i) else "v" if kind in VERBS else ""
    general, specific = (other, ours) if denied else (ours, other)
    if pos and _is_kind_of(specific, general, pos):
        return "like"
    if pos and _is_kind_of(general, specific, pos):
        return ""
    cosine = claim.terms[i].cosine_with(passage.terms[j])
    alike = cosine >= _LEAST_COSINE.get(tie, 2.0) and _is_listed(ours) and _is_listed(other)
    return "like" * alike


def _value_relation(claim: Text, i: int, passage: Text, j: int) -> str:
    ours, theirs = claim.values.get(i), passage.values.get(j)
    if ours is None or theirs is None:
        return "same" * (spoken(claim, i) == spoken(passage, j))
    if theirs.kind == "date" and ours.kind == "number":  # a year
        year = theirs.value.partition("-")[0]
        return (
            "like" if ours.value == year else "number" * (year.isdigit() and len(ours.value) == 4)
        )
    if ours.kind == theirs.kind == "date":
        parts = list(zip(ours.value, theirs.value, strict=False))
        if all(x in ("?", y) for x, y in parts):
            return "like"
        return "" if all(x == y or "?" in (x, y) for x, y in parts) else "number"
    return "number" * (ours.kind == theirs.kind)


@lru_cache(CACHE_SIZE)
def _is_listed(word: str) -> bool:
    """Two words that no dictionary has, such as two drugs, may have like vectors by spelling."""
    return any(load_wordnet().senses(word, pos) for pos in "nvar")


def _is_kind_of(specific: str, general: str, pos: str) -> bool:
    return not _classes(specific, pos).isdisjoint(load_wordnet().senses(general, pos)[:_SENSES])


@lru_cache(CACHE_SIZE)
def _classes(word: str, pos: str) -> frozenset[int]:
    wordnet = load_wordnet()
    found: set[int] = set()
    level = set(wordnet.senses(word, pos)[:_SENSES])
    while level := {parent for sense in level for parent in wordnet.hypernyms(sense)} - found:
        found |= level
    return frozenset(found)
