"""Texts that are one but for idle letter case. Only the first of them is parsed and compared.

VPN is down, vpn is down, VPN IS DOWN    one row
It stores 5 mWh, It stores 5 MWh         two rows
"""

import re
from collections.abc import Hashable, Sequence
from itertools import combinations

from spacy_structsim.lexicon.spelling import telling_cases

__all__ = ["rows_of"]

# spaCy's tokens will not do, since they depend on the case: "did n't", but "DIDN'T".
_TOKEN = re.compile(r"(?<!\w)-[A-Za-z]+|\d+|[^\W\d_]+")


def rows_of(texts: Sequence[str]) -> list[int]:
    """For each text, a number that its copies share. They count from 0, in order."""
    spellings: dict[tuple[str, int], list[str]] = {}
    for text in dict.fromkeys(texts):
        spellings.setdefault((text.lower(), len(text)), []).append(text)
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
    places, before = [], ""
    for place, column in enumerate(zip(*tokens, strict=False)):
        pairs = combinations(set(column), 2)
        if any(any(telling_cases([before, x], [before, y])) for x, y in pairs):
            places.append(place)
        before = column[0]
    return [tuple(own[place] for place in places) for own in tokens]
