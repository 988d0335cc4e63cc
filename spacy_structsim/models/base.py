"""What a method asks of its models. Any object with these members will do."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

__all__ = ["CONTRADICTION", "ENTAILMENT", "NEUTRAL", "Encoder", "Judge"]

ENTAILMENT, NEUTRAL, CONTRADICTION = range(3)  # the columns of a judge's result


@runtime_checkable
class Encoder(Protocol):
    """Turns texts into vectors, whose dot product says how alike they are."""

    name: str

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One row of length 1 for each text.

        Args:
            texts: Texts of any length.
        """


@runtime_checkable
class Judge(Protocol):
    """Says whether one text follows from another."""

    name: str

    def judge(self, premises: Sequence[str], hypotheses: Sequence[str]) -> NDArray[np.float32]:
        """For each pair, the probabilities of entailment, neutral and contradiction.

        Args:
            premises: The texts that are taken as true.
            hypotheses: For each premise, the text that may follow from it.
        """
