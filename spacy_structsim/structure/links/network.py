"""The network that says how likely Link Grammar is to link two words, and by which label.

    word   the sum of its features' vectors; then, in each layer, plus what its neighbours give
    pair   the sum of its five words' projections and its own features' vectors; then one layer
    again  each word sums its likely links to either side, and a pair is rated anew beside those,
           since a word's links exclude or need one another

`scripts/fit_links.py` fits it by running this same code on tensors.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from spacy_structsim.lexicon.wordlists import DATA
from spacy_structsim.structure.links.features import Inputs

__all__ = ["WEIGHTS_PATH", "Network", "load_network"]

WEIGHTS_PATH = DATA / "links.npz"


class Network:
    """Weights by name, with the features and the labels that their rows and columns stand for."""

    def __init__(
        self, weights: Mapping[str, Any], features: Sequence[str], labels: Sequence[str]
    ) -> None:
        self.weights = weights
        self.vocabulary = {name: row for row, name in enumerate(features)}
        self.labels = labels

    def pair_vectors(self, inputs: Inputs) -> Any:
        """A vector for each candidate."""
        return self.second_vectors(inputs, self.first_vectors(inputs))

    def first_vectors(self, inputs: Inputs) -> Any:
        """A vector for each candidate, which knows nothing of the others."""
        weights = self.weights
        words = self.summed(weights["words"], inputs.words)
        for layer, bias in zip(weights["layers"], weights["layer_biases"], strict=True):
            around = self.taken(self.thinned(words), inputs.neighbours).reshape(len(words), -1)
            words = words + (around @ layer + bias).clip(0)
        roles = inputs.pairs.shape[1]
        projected = (self.thinned(words) @ weights["roles"]).reshape(len(words) * roles, -1)
        pairs = self.summed(projected, inputs.pairs * roles + self.numbers(roles))
        pairs = (pairs + self.summed(weights["between"], inputs.between)).clip(0)
        return (pairs @ weights["pair"] + weights["pair_bias"]).clip(0)

    def second_vectors(self, inputs: Inputs, first: Any) -> Any:
        """A vector for each candidate, given the other links that its two words may have."""
        weights, size = self.weights, len(inputs.words)
        likely = first * self.sigmoid(self.link_logits(first))[:, None]
        ends = inputs.pairs[:, :2] * 2 + self.numbers(2)
        links = self.spread(likely, ends, size * 2).reshape(size, -1)
        beside = self.summed((links @ weights["ends"]).reshape(size * 2, -1), ends)
        return (first @ weights["again"] + beside + weights["again_bias"]).clip(0) + first

    def link_logits(self, vectors: Any) -> Any:
        """The log odds that each pair is linked."""
        return vectors @ self.weights["link"] + self.weights["link_bias"]

    def label_logits(self, vectors: Any) -> Any:
        """For each pair, a score for each label that it may have if it is linked."""
        return vectors @ self.weights["label"] + self.weights["label_bias"]

    def taken(self, table: Any, rows: Any) -> Any:
        """The table's vector for each index."""
        return table.take(rows, axis=0)

    def summed(self, table: Any, rows: Any) -> Any:
        """The sum of the table's vectors for each row of indices."""
        return table.take(rows.T, axis=0).sum(axis=0)

    def spread(self, vectors: Any, rows: Any, size: int) -> Any:
        """The reverse of `summed`: a table to which each vector is added in each of its rows."""
        owners = np.zeros((size, len(vectors)), vectors.dtype)
        owners[rows.T, np.arange(len(vectors))] = 1
        return owners @ vectors

    def sigmoid(self, logits: Any) -> Any:
        """Probabilities from log odds."""
        return (1 + np.tanh(logits / 2)) / 2

    def numbers(self, count: int) -> Any:
        """0, 1, 2 and so on."""
        return np.arange(count)

    def thinned(self, vectors: Any) -> Any:
        """Where fitting applies dropout."""
        return vectors


@cache
def load_network() -> Network:
    """The shipped network, read once."""
    with np.load(WEIGHTS_PATH, allow_pickle=False) as file:
        arrays = dict(file)
    features, labels = (
        arrays.pop(name).tobytes().decode().split("\n") for name in ("features", "labels")
    )
    return Network({name: x.astype(np.float32) for name, x in arrays.items()}, features, labels)
