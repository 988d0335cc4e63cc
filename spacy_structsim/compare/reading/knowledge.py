"""A user's own synonyms, antonyms and term weights, checked and in one spelling."""

import math
from collections.abc import Mapping, Sequence
from typing import Any
from unicodedata import normalize

from spacy_structsim.errors import SettingsError
from spacy_structsim.lexicon.morphology import lemma_of

__all__ = ["Knowledge"]

_HEAVIEST = 1000.0


class Knowledge:
    """`canonical` leads from each form of each term to the one key that stands for its synonyms."""

    def __init__(self, synonyms: Any = (), antonyms: Any = (), weights: Any = None) -> None:
        self.canonical: dict[str, str] = {}
        for group in _groups("synonyms", synonyms, '[["laptop", "notebook"]]'):
            keys = [self._key(term) for term in group]
            for form, key in self.canonical.items():
                if key in keys:
                    self.canonical[form] = keys[0]
        self.opposites: dict[str, set[str]] = {}
        for pair in _groups("antonyms", antonyms, '[["inbound", "outbound"]]'):
            first, second, *more = map(self._key, pair)
            if more or first == second:
                raise SettingsError(
                    f"aligned.antonyms takes pairs of terms that are not synonyms, not {pair!r}."
                )
            self.opposites.setdefault(first, set()).add(second)
            self.opposites.setdefault(second, set()).add(first)
        self.weights: dict[str, float] = {}
        if not isinstance(weights, Mapping | None):
            raise SettingsError('aligned.term_weights is a dict, as in {"urgent": 3, "please": 0}.')
        for term, weight in (weights or {}).items():
            number = isinstance(weight, int | float) and not isinstance(weight, bool)
            if not (
                _is_term(term) and number and math.isfinite(weight) and 0 <= weight <= _HEAVIEST
            ):
                raise SettingsError(
                    f"aligned.term_weights gives terms a factor from 0 to {_HEAVIEST:g}, as in "
                    f'{{"urgent": 3, "please": 0}}. Got {term!r}: {weight!r}.'
                )
            self.weights[self._key(term)] = float(weight)

    def _key(self, term: str) -> str:
        """Register a term as written, and with its last word as a singular noun or a plain verb."""
        *words, last = normalize("NFC", term).lower().split()
        singular = last if term.isupper() else lemma_of(last, "NNS")  # "AIDS" is no plural
        forms = [" ".join([*words, form]) for form in (singular, last)]
        key = next((self.canonical[form] for form in forms if form in self.canonical), forms[0])
        self.canonical.update(dict.fromkeys(forms, key))
        return key


def _is_term(term: Any) -> bool:
    return isinstance(term, str) and bool(term.strip(" \t\n#"))


def _groups(name: str, groups: Any, example: str) -> list[Sequence[str]]:
    for group in groups if isinstance(groups, list | tuple) else [groups]:
        if not isinstance(group, list | tuple) or len(group) < 2 or not all(map(_is_term, group)):
            raise SettingsError(
                f"aligned.{name} is a list of lists of two or more terms, as in {example}. "
                f"Got {group!r}."
            )
    return list(groups)
