"""What a method asks of its models. Any object with these members will do."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

__all__ = ["CONTRADICTION", "ENTAILMENT", "NEUTRAL", "Encoder", "Judge", "Judgments", "TunedJudge"]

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


class Judgments(NamedTuple):
    """All that a judge says of some pairs. A judge with no adapter gives only the first."""

    probabilities: NDArray[np.float32]  # as from `Judge.judge`
    same: NDArray[np.float32] | None = None  # the probability that the two mean the same
    likeness: NDArray[np.float32] | None = None  # from 0 to 1, as people would rate it
    unsupported: list[NDArray[np.float32]] | None = None  # for each word of `hypothesis.split()`


@runtime_checkable
class TunedJudge(Judge, Protocol):
    """A judge that may have been trained to say more."""

    @property
    def is_tuned(self) -> bool:
        """Whether it has been."""

    def judgments(self, premises: Sequence[str], hypotheses: Sequence[str]) -> Judgments:
        """`judge`, and whatever else the model can say of each pair.

        Args:
            premises: The texts that are taken as true.
            hypotheses: For each premise, the text that may follow from it.
        """
