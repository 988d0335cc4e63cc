"""Differences of form between words that are read as one, and in signs."""

import re

from spacy_structsim.compare.aligned.conflicts.pairing import SORTS
from spacy_structsim.compare.reading.signs import Sign
from spacy_structsim.compare.reading.text import Kind, Text, family_of
from spacy_structsim.lexicon.wordlists import word_groups, word_set

__all__ = [
    "is_more_numerous",
    "is_other_aspect",
    "is_other_label",
    "is_other_person",
    "is_spoken",
    "unsaid_linkers",
]

_SPOKEN = {
    line[0].removesuffix(":"): frozenset(line[1:]) for line in word_groups("signs", "spoken")
}
_REFLEXIVES = word_set("meaning", "reflexives")
_DEFINITE = word_set("grammar", "definite determiners")
_GENERAL = ("question", "not", "quantifier")  # operators under which "a dog" is any dog
_WEAK_LINKERS = word_set("meaning", "weak linkers")
_DECIMAL = re.compile(r"\d+\.\d+")


def unsaid_linkers(text: Text, other: Text) -> list[int]:
    """ "Because", "until", "behind" and their like say something in themselves."""
    theirs = {arc.family for arc in other.arcs} | set(
        map(family_of, other.tokens[slice(*other.bounds)])
    )
    theirs = {family.lstrip("~") for family in theirs}
    found = []
    for i, (key, kind) in enumerate(zip(text.keys, text.kinds, strict=True)):
        if kind == Kind.LINKER and key not in _WEAK_LINKERS:
            families = {family_of(key)} | {
                arc.family
                for arc in text.arcs
                if arc.dependent == text.heads[i] or key in arc.name.split("_")  # due_to
            }
            if theirs.isdisjoint(family.lstrip("~") for family in families):
                found.append(i)
    return found


def is_spoken(sign: Sign | None, other: Text) -> bool:
    """Whether the other text has a word for the sign: "and" for "&"."""
    tokens = other.tokens[slice(*other.bounds)]
    return sign is None or not _SPOKEN.get(sign.name, frozenset()).isdisjoint(tokens)


def is_other_label(a: Text, i: int, b: Text, j: int) -> bool:
    """With no unit, "3.10" and "3.1" may be two versions."""
    ours, theirs = " ".join(a.spoken(i)), " ".join(b.spoken(j))
    return ours != theirs and all(map(_DECIMAL.fullmatch, (ours, theirs)))


def is_other_person(a: Text, i: int, b: Text, j: int) -> bool:
    """ "He hurt him" is not "he hurt himself"."""
    objects = all(text.tags[text.extents[k][0]] == "PRP" for text, k in ((a, i), (b, j)))
    return objects and (a.spoken(i)[0] in _REFLEXIVES) != (b.spoken(j)[0] in _REFLEXIVES)


def is_other_aspect(a: Text, i: int, b: Text, j: int) -> bool:
    """What "is being packed" has not "been packed", and who "used to smoke" no longer does."""
    aspects = {_aspect(a, i), _aspect(b, j)}
    return aspects == {"ongoing", "done"} or ("former" in aspects and len(aspects) == 2)


def _aspect(text: Text, word: int) -> str:
    token = text.extents[word][0]
    if SORTS[text.kinds[word]] != "verb":
        return ""
    if text.before(word, 2) == {"used", "to"} and text.tags[token - 2] == "VBD":
        return "former"
    tense = text.tenses.get(word)
    if text.tags[token] == "VBG" or "being" in text.before(word, 2):
        return "ongoing" * (tense == "present")
    return "done" * (tense in ("past", "perfect"))


def is_more_numerous(a: Text, i: int, b: Text, j: int) -> bool:
    """ "The replies" are more than "the reply", though "foxes eat" is "a fox eats"."""
    numbers = _number(a, i), _number(b, j)
    return numbers in (("the many", "one"), ("many", "one"), ("the many", "any one"))


def _number(text: Text, word: int) -> str:
    token, kind = text.extents[word][0], text.kinds[word]
    if SORTS[kind] != "noun" or kind == Kind.NOUN_MODIFIER or text.tags[token] not in ("NN", "NNS"):
        return ""
    start = token
    while start > text.bounds[0] and text.tags[start - 1].startswith(("JJ", "NN", "HYPH")):
        start -= 1
    determiner = text.token(start - 1)
    is_definite = determiner in _DEFINITE or (start and text.tags[start - 1] in ("PRP$", "POS"))
    if text.tags[token] == "NNS":
        return "the many" if is_definite else "many"
    if determiner in ("a", "an", "one"):
        is_general = kind == Kind.SUBJECT or any(op.kind in _GENERAL for op in text.operators)
        return "any one" if is_general else "one"
    return "one" if is_definite else ""
