"""The fitted numbers of the aligned method, and their file: JSON, with a format version."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spacy_structsim.compare.aligned.conflicts import EXACT_RULES, ConflictCandidate
from spacy_structsim.compare.aligned.graded import TRAITS
from spacy_structsim.compare.logistic import sigmoid
from spacy_structsim.compare.reading.relations import LexicalRelation
from spacy_structsim.compare.reading.terms import fields
from spacy_structsim.compare.reading.text import Kind
from spacy_structsim.compare.results import CONFLICT_KINDS
from spacy_structsim.errors import SettingsError
from spacy_structsim.lexicon.wordlists import DATA

__all__ = [
    "FLOOR",
    "FORMAT",
    "LATEST",
    "SCALES",
    "Weights",
    "graded_names",
    "scale_of",
    "shipped_weights",
]

FORMAT = 1
LATEST = "v1"
FLOOR = 0.35  # the lowest that any kind of conflict has
# Each has a depth and a floor. A name has its own, since the graded score pays most for one.
SCALES = (*(kind for kind in CONFLICT_KINDS if kind != "symbol"), "other name")

_KINDS = [kind.name.lower() for kind in Kind]
_DISTANCES = ["wider gap", "narrower gap", "gap", "gap if short", "angle"]
_VERDICT = ("different_below", "conflict_from")
_LARGEST = 30.0
_SURE = 0.95  # the probability in an exact rule


def graded_names() -> dict[str, list[str]]:
    """The entries of each array of the graded score, as the file names them."""
    return {
        "size": ["power"],
        "kind": _KINDS,
        "leeway": _KINDS,
        "absence": _KINDS,
        "field": list(fields()),
        "field leeway": list(fields()),
        "trait": TRAITS,
        "trait leeway": TRAITS,
        "tie": [relation.name.lower() for relation in LexicalRelation],
        "likeness": ["cosine", "best", "repeated"],
        "scale": _DISTANCES,
        "power": _DISTANCES,
    }


@dataclass(frozen=True, eq=False)
class Weights:
    """`rules[rule][feature]` are log odds, the rule's own under "". The next two go by scale."""

    vectors: str
    graded: Mapping[str, NDArray[np.float64]] = field(repr=False)
    words: Mapping[str, int] = field(repr=False)  # each common word's place in `graded["word"]`
    rules: Mapping[str, Mapping[str, float]] = field(repr=False)
    depths: Mapping[str, float] = field(repr=False)
    floors: Mapping[str, float] = field(repr=False)
    verdict: Mapping[str, float] = field(repr=False)
    fitted_on: str = ""

    def probability(self, conflict: ConflictCandidate) -> float:
        """How likely it is that a proposed conflict changes the meaning."""
        if conflict.rule in EXACT_RULES:
            return _SURE
        odds = self.rules.get(conflict.rule, {"": -_LARGEST})
        total = odds[""] + sum([odds.get(feature, 0.0) for feature in conflict.features])
        return sigmoid(total, math)

    def to_dict(self) -> dict[str, Any]:
        """The content of a weights file."""
        graded = {
            name: zip(keys, self.graded[name], strict=True) for name, keys in graded_names().items()
        }
        return {
            "format": FORMAT,
            "vectors": self.vectors,
            "fitted_on": self.fitted_on,
            "verdict": _rounded(self.verdict),
            "depths": _rounded(self.depths),
            "floors": _rounded(self.floors),
            "graded": {name: _rounded(dict(items)) for name, items in graded.items()},
            "rules": {rule: _rounded(odds) for rule, odds in self.rules.items()},
            "words": _rounded({word: self.graded["word"][i] for word, i in self.words.items()}),
        }

    def to_json(self) -> str:
        """The text of a weights file."""
        return json.dumps(self.to_dict(), indent=1) + "\n"

    @classmethod
    def from_dict(cls, data: Any) -> "Weights":
        """Read and check the content of a weights file."""
        try:
            if data["format"] != FORMAT:
                raise SettingsError(
                    f"These weights are in format {data['format']!r}, and this version reads "
                    f"format {FORMAT}. Upgrade spacy-structsim, or run `structsim fit` again."
                )
            words = _numbers(data["words"])
            graded = {
                name: np.array([_number(data["graded"][name][key]) for key in keys])
                for name, keys in graded_names().items()
            }
            return cls(
                str(data["vectors"]),
                {**graded, "word": np.array([0.0, *words.values()])},
                {word: i for i, word in enumerate(words, 1)},
                {rule: {"": 0.0, **_numbers(odds)} for rule, odds in data["rules"].items()},
                _by_scale(data["depths"], 0.0),
                _by_scale(data["floors"], FLOOR),
                {name: _number(data["verdict"][name]) for name in _VERDICT},
                str(data.get("fitted_on", "")),
            )
        except SettingsError:
            raise
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise SettingsError(
                f"This is no sound weights file ({type(error).__name__}: {error}). Set "
                f"aligned.weights to {LATEST!r}, or to a file that `structsim fit` wrote."
            ) from error


def scale_of(conflict: ConflictCandidate) -> str:
    """The name of the conflict's depth and floor."""
    if conflict.rule in EXACT_RULES:
        return "number"
    return conflict.rule if conflict.rule == "other name" else conflict.kind


@cache
def shipped_weights(version: str = LATEST) -> Weights:
    """A version that comes with the package."""
    return Weights.from_dict(json.loads((DATA / f"aligned-{version}.json").read_bytes()))


def _rounded(numbers: Mapping[str, Any]) -> dict[str, float]:
    return {key: round(float(x), 3) for key, x in numbers.items()}


def _by_scale(numbers: Mapping[str, Any], lowest: float) -> dict[str, float]:
    return {kind: min(1.0, max(lowest, _number(numbers[kind]))) for kind in SCALES}


def _numbers(numbers: Mapping[str, Any]) -> dict[str, float]:
    return {key: _number(x) for key, x in numbers.items()}


def _number(value: Any) -> float:
    if not abs(value) <= _LARGEST:
        raise ValueError(f"{value} is out of range")
    return float(value)
