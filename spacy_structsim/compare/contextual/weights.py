"""The fitted numbers of the contextual method, and their file: JSON, with a format version."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from spacy_structsim.compare.contextual.features import DISTANCES, SIGNS, Array, Features
from spacy_structsim.compare.logistic import sigmoid
from spacy_structsim.errors import SettingsError
from spacy_structsim.lexicon.wordlists import DATA

__all__ = ["SETUPS", "Combination", "ContextualWeights", "shipped_combinations"]

FORMAT = 2
SETUPS = ("with a tuned judge", "with a judge", "without a judge")
_NEW_IN_2 = ("likeness", "sameness", "close wording", "vetoed")
_LARGEST = 30.0


class Combination(NamedTuple):
    """A weight for each of `DISTANCES` and of `SIGNS`, and the log odds of "same" with no sign."""

    distances: Array
    signs: Array
    prior: float
    relief: float  # the share of the distances that texts are spared if they are surely the same

    def probabilities(self, features: Features) -> Array:
        """The probability that each pair is the same; 0 where the models have no say."""
        odds = features.signs @ self.signs + self.prior
        return sigmoid(odds) * features.related

    def scores(self, features: Features) -> Array:
        """Each pair's score. What the two texts share word for word counts as 1."""
        distance = features.distances @ self.distances
        distance = distance * (1 - self.relief * self.probabilities(features))
        return 1 - features.share * (1 - np.exp(-distance))


@dataclass(frozen=True, eq=False)
class ContextualWeights:
    """A combination for each of `SETUPS`."""

    setups: Mapping[str, Combination] = field(repr=False)
    fitted_on: str = ""

    def to_json(self) -> str:
        """The text of a weights file."""
        setups = {
            name: {
                "distances": dict(zip(DISTANCES, distances.round(3).tolist(), strict=True)),
                "signs": dict(zip(SIGNS, signs.round(3).tolist(), strict=True)),
                "prior": round(prior, 3),
                "relief": round(relief, 3),
            }
            for name, (distances, signs, prior, relief) in self.setups.items()
        }
        head = {"format": FORMAT, "method": "contextual", "fitted_on": self.fitted_on}
        return json.dumps({**head, **setups}, indent=1) + "\n"

    @classmethod
    def from_dict(cls, data: Any) -> "ContextualWeights":
        """Read and check the content of a weights file."""
        try:
            version = data["format"]
            if version in (1, FORMAT):
                setups = _from_format_1(data) if version == 1 else data
                return cls({x: _combination(setups[x]) for x in SETUPS}, str(data["fitted_on"]))
        except (KeyError, TypeError, ValueError) as error:
            raise SettingsError(
                f"This is no sound weights file ({type(error).__name__}: {error}). Set "
                "contextual.weights to 'v1', or to a file from `structsim fit --method contextual`."
            ) from error
        raise SettingsError(
            f"These weights are in format {version!r}, and this version reads 1 to {FORMAT}. "
            "Upgrade spacy-structsim, or run `structsim fit` again."
        )


def _from_format_1(data: Mapping[str, Any]) -> dict[str, Any]:
    """It knew no tuned judge, and its relief was fixed."""
    new = dict.fromkeys(_NEW_IN_2, 0.0)
    judged, unjudged = (
        {**x, "distances": new | x["distances"], "signs": new | x["signs"], "relief": 0.7}
        for x in (data[name] for name in SETUPS[1:])
    )
    return dict(zip(SETUPS, (judged, judged, unjudged), strict=True))


def _combination(data: Mapping[str, Any]) -> Combination:
    distances = np.array([data["distances"][name] for name in DISTANCES], float)
    signs, prior = np.array([data["signs"][name] for name in SIGNS], float), float(data["prior"])
    relief = float(data["relief"])
    if not all(0 <= x <= _LARGEST for x in (*distances, *signs, abs(prior), relief * _LARGEST)):
        raise ValueError("a weight is out of range")
    return Combination(distances, signs, prior, relief)


@cache
def shipped_combinations(version: str) -> ContextualWeights:
    """A version that comes with the package."""
    return ContextualWeights.from_dict(
        json.loads((DATA / f"contextual-{version}.json").read_bytes())
    )
