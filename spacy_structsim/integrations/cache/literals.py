"""Where two requests can mean the same, and still need different answers.

"Big" and "large" are one to a method, but not to "What rhymes with big?". Each rule gives the part
of each request that had to be equal, and is not.
"""

import re
from collections.abc import Callable, Iterator
from itertools import zip_longest

from spacy_structsim.lexicon.wordlists import word_set
from spacy_structsim.quoting import clipped

__all__ = ["is_editing", "literal_reasons"]

_Fault = tuple[str, str] | None

_QUOTED = re.compile(r"""`+([^`]+)`|"([^"]+)"|“([^”]+)”|(?<!\w)['‘](.+?)['’](?!\w)""")
_DATA = re.compile(r"\{.*\}|\[.*,.*\]|<[/!]?\w[^<>]*>|&#?\w+;")
_NAME = re.compile(r"\w_|_\w|[/\\@]\w\w.*[./\\]|^[/\\~$.]+[^\W\d]|\w\(|[a-z]{2}[A-Z]|\w\w\.[a-z]")
_SIGNS = re.compile(r"[{}=]|\w[(\[]| --?[a-zA-Z]")
_MARKS = ".,;:!?\"'“”‘’()`"
_ASKING = word_set("prompts", "asking")
_FIGURE = re.compile(r"\d+(?:[.,/]\d+| \d{3}\b)*")
_SENTENCE = re.compile(r"[^.!?]+[.!?]*")


def _any_of(*sections: str) -> re.Pattern[str]:
    words = sorted(word for name in sections for word in word_set("prompts", name))
    return re.compile(rf"\b(?:{'|'.join(words)})\b|\bmany \w'?s\b", re.I)


_EDITING, _WORDING = _any_of("editing"), _any_of("editing", "wording")


def is_editing(instruction: str) -> bool:
    """Whether it asks for work on the words of a text: "Translate what the user says."."""
    return bool(_EDITING.search(instruction))


def literal_reasons(a: str, b: str) -> Iterator[str]:
    """What stands against answering one request as the other, whatever they mean.

    >>> list(literal_reasons("Open /tmp/big.txt", "Open /tmp/large.txt"))
    ['identifier: "/tmp/big.txt" vs "/tmp/large.txt"']
    """
    for kind, rule in _RULES.items():
        if fault := rule(a, b):
            here, there = (f'"{clipped(x)}"' if x else "nothing" for x in fault)
            yield f"{kind}: {here} vs {there}"


def _quotation(a: str, b: str) -> _Fault:
    """Find "big" in the file; find "large" in the file."""
    x, y = ([found[found.lastindex or 0] for found in _QUOTED.finditer(text)] for text in (a, b))
    if not (x and y):  # one may have the words without their marks
        x, y = [part for part in x if part not in b], [part for part in y if part not in a]
    return _first_unequal(x, y)


def _data(a: str, b: str) -> _Fault:
    """What does <b> do; what does <i> do. So too with lists and JSON."""
    return _first_unequal(_DATA.findall(a), _DATA.findall(b))


def _identifier(a: str, b: str) -> _Fault:
    """What does getUser do; what does getuser do."""
    x, y = ({word for word in _words(text) if _NAME.search(word)} for text in (a, b))
    return _first_unequal(sorted(x - y), sorted(y - x))


def _case(a: str, b: str) -> _Fault:
    """My code is Xk42; my code is xk42. Any word counts in code, or if the rest is cased alike."""
    is_meant = _SIGNS.search(a) or _SIGNS.search(b) or _is_cased_alike(a, b)
    x, y = (_words(_uncapitalized(text)) for text in (a, b))
    others = {word.lower(): word for word in y if word not in x}
    for word in x:
        if word not in y and word.lower() in others and (is_meant or re.search(r"\d", word)):
            return word, others[word.lower()]
    return None


def _figure(a: str, b: str) -> _Fault:
    """How many pounds are 1 kg; how many pounds are 1000 g."""
    x, y = ({re.sub("[., ]", "", z): z for z in _FIGURE.findall(text)} for text in (a, b))
    here, there = [x[k] for k in x if k not in y], [y[k] for k in y if k not in x]
    return (here[0], there[0]) if here and there else None


def _wording(a: str, b: str) -> _Fault:
    """Spell big; spell large. What follows a colon, or is quoted, is the text to work on."""
    if not (_WORDING.search(a) or _WORDING.search(b)):
        return None
    (_, colon_a, x), (_, colon_b, y) = a.partition(": "), b.partition(": ")
    if colon_a and colon_b:
        return None if x == y else (x, y)
    if _QUOTED.search(a) and _QUOTED.search(b):
        return None
    return _first_unequal(_operands(a), _operands(b))


def _order(a: str, b: str) -> _Fault:
    """Boil it. Salt it; salt it. Boil it."""
    x, y = ([part.strip().lower() for part in _SENTENCE.findall(text)] for text in (a, b))
    x, y = ([part.rstrip(".!") for part in parts if part[-1:] != "?"] for parts in (x, y))
    x, y = list(dict.fromkeys(x)), list(dict.fromkeys(y))
    return _first_unequal([part for part in x if part in y], [part for part in y if part in x])


_RULES: dict[str, Callable[[str, str], _Fault]] = {
    "quotation": _quotation,
    "data": _data,
    "identifier": _identifier,
    "case": _case,
    "figure": _figure,
    "exact wording": _wording,
    "order": _order,
}


def _words(text: str) -> list[str]:
    words = (word.rstrip(_MARKS).lstrip(_MARKS[1:]) for word in text.split())
    return [word for word in words if word]


def _is_cased_alike(a: str, b: str) -> bool:
    """Whether a word or two differ, and no habit of typing explains it: "about Turkey"."""
    pairs = enumerate(zip_longest(_words(a), _words(b)))
    changed = {k: x for k, (x, y) in pairs if x != y}
    return len(changed) <= 2 and 0 not in changed and {"i", "I"}.isdisjoint(changed.values())


def _uncapitalized(text: str) -> str:
    return text[0].lower() + text[1:] if re.match(r"[A-Z][a-z]+\b", text) else text


def _operands(text: str) -> list[str]:
    """The words as they are written, but for those that ask, at either end or before a language."""
    words = _uncapitalized(text).rstrip(".!? ").split(" ")
    while words and words[0].lower().rstrip(",") in _ASKING:
        del words[0]
    if words and words[-1].lower() == "please":
        words = " ".join(words[:-1]).rstrip(",").split(" ")
    if len(words) > 2 and words[-2] == "into":
        words[-2] = "to"
    return words


def _first_unequal(a: list[str], b: list[str]) -> _Fault:
    return next(((x, y) for x, y in zip_longest(a, b, fillvalue="") if x != y), None)
