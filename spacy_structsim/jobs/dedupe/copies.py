"""Texts that are one but for spaces and idle letter case. Only the first is parsed and compared.

VPN is down, vpn is down, VPN IS DOWN    one row
It stores 5 mWh, It stores 5 MWh         two rows
"""

import re
from collections.abc import Hashable, Sequence
from itertools import combinations
from string import capwords

from spacy_structsim.lexicon.spelling import telling_cases

__all__ = ["rows_of"]

# spaCy's tokens will not do, since they depend on the case: "did n't", but "DIDN'T".
_TOKEN = re.compile(r"(?<!\w)-[A-Za-z]+|\d+|[^\W\d_]+")
_INITIAL = re.compile(r"(?<!\S)(?<!\d\s)[^\W\d_]")  # of a word that is no unit
_SPACES = re.compile(r"[ \t]+")


def rows_of(texts: Sequence[str]) -> list[int]:
    """For each text, a number that its copies share. They count from 0, in order."""
    spellings: dict[str, list[str]] = {}
    for text in dict.fromkeys(texts):
        spellings.setdefault(_SPACES.sub(" ", text).strip().lower(), []).append(text)
    keys: dict[str, Hashable] = {}
    for key, alike in spellings.items():
        if len(alike) > 1:
            keys.update((x, (key, y)) for x, y in zip(alike, _telling(alike), strict=True))
    rows: dict[Hashable, int] = {}
    return [rows.setdefault(keys.get(text, text), len(rows)) for text in texts]


def _telling(spellings: list[str]) -> list[tuple[str, ...]]:
    """Each spelling's tokens at the places where case sets any two of them apart.

    >>> _telling(["Use 5 mWh", "use 5 MWh", "USE 5 MWh"])
    [('mWh',), ('MWh',), ('MWh',)]
    """
    tokens = list(map(_TOKEN.findall, spellings))
    titles = _made_titles(spellings)
    places, before = [], ""
    for place, column in enumerate(zip(*tokens, strict=False)):
        forms = {x for k, x in enumerate(column) if k not in titles or x[0] == "-"}
        if any(any(telling_cases([before, x], [before, y])) for x, y in combinations(forms, 2)):
            places.append(place)
        before = column[0]
    return [tuple(own[place] for place in places) for own in tokens]


def _made_titles(spellings: list[str]) -> set[int]:
    """Which were put in title case by rote, unless one in that case keeps capitals of its own.

    >>> _made_titles(["PC is slow", "Pc Is Slow"]), _made_titles(["CO Leak", "Co Leak"])
    ({1}, set())
    """
    titled = {
        k: " ".join(text.split())
        for k, text in enumerate(spellings)
        if len(firsts := _INITIAL.findall(text)) > 1
        and "".join(firsts).isupper()
        and not text.isupper()
    }
    return set(titled) if all(x in (x.title(), capwords(x)) for x in titled.values()) else set()
