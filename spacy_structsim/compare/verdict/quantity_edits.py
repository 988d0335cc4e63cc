"""Harmless edits of a figure: one quantity in two spellings."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from spacy_structsim.compare.reading.text import Text
from spacy_structsim.compare.verdict.tokens import (
    Sort,
    Token,
    Tokens,
    keys_of,
    lemmas_of,
)
from spacy_structsim.lexicon.quantities.units import UNITS
from spacy_structsim.lexicon.spelling import telling_cases
from spacy_structsim.lexicon.wordlists import word_set

__all__ = ["age", "are_two_labels", "quantity"]

_POINTS = word_set("quantities", "points") | {"basis", "bp", "bps"}
_YEARS = r"(?:years (?:old |of age )?)"
_LEAST_AGE = re.compile(
    rf"(?<!\S)(?:at least (?:age )?(\d+) (?:years (?:old|of age) |(?=[.,?]|to ))"
    rf"|(?:aged? )?(\d+) {_YEARS}?(?:or|and) (?:older|over|above) )"
)
_LABEL = re.compile(r"\d+\.\d+|0\d+")  # "3.10" and "007" may name things


def quantity(a: Tokens, b: Tokens) -> None:
    """One value with one bound. With no unit, "3.10" is not "3.1", nor "0042" "42"."""
    ours, theirs = list(_quantities(a)), list(_quantities(b))
    for value, tokens in ours:
        for k, (other, their_tokens) in enumerate(theirs):
            spelt = [x.text for x in tokens], [y.text for y in their_tokens]
            is_asked = _is_unit_asked(a, tokens, b) or _is_unit_asked(b, their_tokens, a)
            if value == other and _are_one_quantity(*spelt) and not is_asked:
                del theirs[k]
                if keys_of(tokens) != keys_of(their_tokens):
                    for side, old in ((a, tokens), (b, their_tokens)):
                        whole = replace(old[0].read_as(value, Sort.NUMBER), end=old[-1].end)
                        side.replace(old, [whole])
                break
    for side, other_side in ((a, b), (b, a)) if ours else ():
        for token in side.items:
            if token.key == "-" and token.is_joined and "to" in other_side.words:
                ends = side.beside(token, -1), side.beside(token, 1)
                if all(x.sort == Sort.NUMBER for x in ends) and "-" not in other_side.words:
                    token.key = "to"


def age(a: Tokens, b: Tokens) -> None:
    """A least age in its usual forms: "age 13 or older", "at least 13 years old"."""
    if {"old", "older", "age", "aged"}.isdisjoint(a.words | b.words):
        return
    found = [_LEAST_AGE.search(" ".join(side.keys) + " ") for side in (a, b)]
    for side, match in zip((a, b), found, strict=True) if all(found) else ():
        if match:
            first = match.string.count(" ", 0, match.start())
            old = side.items[first : first + match[0].count(" ")]
            whole = old[0].read_as(f"age:{match[1] or match[2]}", Sort.NUMBER)
            side.replace(old, [replace(whole, end=old[-1].end)])


def are_two_labels(first: str, second: str) -> bool:
    """Two spellings of one value that may name two things, as versions do."""
    return first != second and all(map(_LABEL.fullmatch, (first, second)))


def _is_unit_asked(side: Tokens, tokens: list[Token], other: Tokens) -> bool:
    """As in "how many cm in 100 cm", which is not the question "how many cm in 1 m"."""
    unit = tokens[-1].word
    is_bare = any(x.word == unit and x.sort != Sort.NUMBER for x in side.items)
    return is_bare and unit in UNITS and side.keys.count(unit) != other.keys.count(unit)


def _quantities(side: Tokens) -> Iterator[tuple[str, list[Token]]]:
    done = -1
    for text in side.texts:
        for word, value in sorted(text.values.items()):
            bound = text.bound(word)
            start, end = max(done, min(value.start, bound.start)), max(value.end, bound.end)
            tokens = [x for x in side.within(start, end) if x.word not in (".", "?")]
            is_code = value.kind == "code" and any(map(str.isalpha, value.value))
            if tokens and not is_code and not _has_raised(text, start, end):
                done = end
                points = " points" * (not _POINTS.isdisjoint(text.spoken(word)))
                within = "within " * (tokens[0].word == "within")
                name = f"{within}{bound.sign}{value.kind} {value.value} {value.unit}{points}"
                yield name, tokens


def _has_raised(text: Text, start: int, end: int) -> bool:
    spelt = "".join(text.tokens[start:end])
    return any(x.isdigit() and not x.isdecimal() and y.isdecimal() for y, x in pairwise(spelt))


def _are_one_quantity(ours: list[str], theirs: list[str]) -> bool:
    if len(ours) == len(theirs) == 1 and ours != theirs:
        is_padded = any(x[0][0] == "0" and x[0].isdigit() and x[0][1:] for x in (ours, theirs))
        if is_padded or are_two_labels(ours[0], theirs[0]):
            return False
    if Counter(x for x in ours if x in "()") != Counter(x for x in theirs if x in "()"):
        is_repeated = any("(" in x[1:] and x[0].isalpha() for x in (ours, theirs))  # "five (5)"
        return is_repeated or any(x[0] == "-" for x in (*ours, *theirs))  # an accountant's minus
    if [x for x in ours if x != "-"] == [x for x in theirs if x != "-"]:
        return ours == theirs  # a hyphen has its own edit
    # "5 year" for "5 years" is left to the tokens, like any other change of form.
    changed = [(x, y) for x, y in zip(ours, theirs, strict=False) if x.lower() != y.lower()]
    if len(ours) == len(theirs) and len(changed) == 1:
        x, y = (word.lower() for word in changed[0])
        if min(len(x), len(y)) > 2 and not lemmas_of(x).isdisjoint(lemmas_of(y)):
            return False
    return not any(telling_cases(ours, theirs))
