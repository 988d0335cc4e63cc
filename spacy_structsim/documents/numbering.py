"""The numbers of clauses and headings, which are no part of what they say."""

import re
from collections.abc import Sequence
from itertools import groupby
from string import ascii_lowercase

from spacy.lang.en.stop_words import STOP_WORDS

from spacy_structsim.documents.words import any_of
from spacy_structsim.lexicon.quantities.units import UNITS

__all__ = ["REFERENCE", "closes_bracket", "is_sibling", "numberings", "run_in"]

_PART = rf"(?i:{any_of('parts of a document')})"
_NUMBER = r"\d{1,3}(?:\.\d{1,3}){0,5}"
_NAMED = re.compile(
    rf"(?:{_PART} |§ ?)(?P<number>{_NUMBER}|[IVXL]{{1,6}}|[A-Z])"
    r"""(?:(?:[.:)]| [-–—])? (?=["(]?[A-Z])|(?=[.:]?$))"""
)
_BARE = re.compile(
    rf"""(?P<number>{_NUMBER}|[IVX]{{1,5}}(?=\.)|[A-Z](?=\. [A-Z][a-z]))(?P<mark>[.)])? """
    r"""(?=["(]?(?P<word>[A-Za-z]+))"""
)
REFERENCE = re.compile(rf"(?:\b{_PART}s? |§ ?)({_NUMBER}|[IVXL]{{1,6}})\b(?!\.\d)")
_ENUMERATOR = re.compile(r"(?<!\S)\(?(\d{1,2}|[A-Za-z]|[ivx]{2,4})\)(?!\S)")
_SERIES = (
    [str(k) for k in range(1, 100)],
    list(ascii_lowercase),
    ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"],
)


def run_in(lines: Sequence[str]) -> set[int]:
    """The lines that start with one of a series of marks that also stands within lines.

    >>> run_in(["You may (a) copy it, or", "(b) sell it."]), run_in(["(a) copy", "(b) sell"])
    ({1}, set())
    """
    found = [(k, x) for k, line in enumerate(lines) for x in _ENUMERATOR.finditer(line)]
    opening = {k: x[1].lower() for k, x in found if not x.start()}
    every, inner = {x[1].lower() for _, x in found}, set[str]()
    only_within = every - set(opening.values())
    for series in _SERIES if opening and only_within else ():
        for _, members in groupby(series, every.__contains__):
            run = set(members)
            inner |= run if run & only_within else set()
    return {k for k, mark in opening.items() if mark in inner}


def closes_bracket(above: str, line: str) -> bool:
    """Whether the line starts as the second of "(see section\\n1) to" does, and so with no item."""
    return bool(re.match(r"\w{1,4}\)", line)) and above.rfind("(") > above.rfind(")")


def is_sibling(number: str, other: str) -> bool:
    """Whether both number parts of one clause, as 2.1 and 2.3 do."""
    parent, dot, _ = number.rpartition(".")
    return bool(dot) and parent == other.rpartition(".")[0]


def numberings(texts: Sequence[str], are_headings: Sequence[bool]) -> list[tuple[str, int]]:
    """The number that each paragraph or heading starts with, if any, and where its words start.

    A figure may look like one, so a bare number needs a neighbour or a sentence's opening.

    >>> numberings(["2 Fees", "2.1 Rent is due.", "30 Day Returns", "1.5 GB"], [1, 0, 1, 0])
    [('2', 2), ('2.1', 4), ('', 0), ('', 0)]
    """
    bare = [_BARE.match(text) for text in texts]
    family = {found["number"] for found in bare if found}
    parents = {number.rpartition(".")[0] for number in family}
    result = []
    for text, found, is_heading in zip(texts, bare, are_headings, strict=True):
        if (named := _NAMED.match(text)) and (is_heading or not _is_subject(named)):
            result.append((named["number"], named.end()))
        elif found and _is_numbering(found, is_heading, family, parents):
            result.append((found["number"], found.end()))
        else:
            result.append(("", 0))
    return result


def _is_subject(named: re.Match[str]) -> bool:
    """In "Schedule 2 Drugs are banned.", the number is one of the sentence's words."""
    rest = named.string[named.end() :]
    if not rest.endswith(".") or named.string[named.end("number") : named.end()] != " ":
        return False
    return rest.split()[0].lower() not in STOP_WORDS and not rest.istitle()


def _is_numbering(
    found: re.Match[str], is_heading: bool, family: set[str], parents: set[str]
) -> bool:
    number, word = found["number"], found["word"]
    parent, _, last = number.rpartition(".")
    if not last.isdigit():
        return is_heading or len(last) > 1
    if found["mark"] or (parent and word.istitle() and word.lower() in STOP_WORDS):
        return True
    if not (parent or is_heading) or word in UNITS or word.lower() in UNITS:
        return False
    siblings = {f"{parent}.{int(last) + step}".lstrip(".") for step in (-1, 1)}
    has_kin = bool(siblings & family) or number in parents or parent in family
    return has_kin and (word[0].isupper() or number.count(".") > 1)
