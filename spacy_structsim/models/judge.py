"""An entailment judge on ONNX Runtime.

A pair too long for the model is judged in windows. Each window of the hypothesis meets the few
windows of the premise that share most with it, so the work grows with the hypothesis alone. One
window of the premise is enough to entail; every window of the hypothesis must be entailed.
"""

import os
from collections import defaultdict
from collections.abc import Sequence
from heapq import nlargest
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from spacy_structsim.errors import InputError, SettingsError
from spacy_structsim.models.base import CONTRADICTION, ENTAILMENT, NEUTRAL
from spacy_structsim.models.files import ModelFiles
from spacy_structsim.models.onnx_model import OnnxModel
from spacy_structsim.models.tokens import TokenRow, check_texts, split_evenly

if TYPE_CHECKING:
    from spacy_structsim.models.network import Network

__all__ = ["DEFAULT_JUDGE", "OnnxJudge"]

DEFAULT_JUDGE = "cross-encoder/nli-deberta-v3-xsmall"
_LONGEST = 512  # tokens: attention's memory grows with the square
_PREMISE_WINDOWS = 3  # for each window of a hypothesis
_RELEVANT = 0.5  # of what the best window shares: a model can find entailment in an unrelated one
_PAIRS_AT_ONCE = 2048
_COLUMNS = {
    "entailment": ENTAILMENT,
    "neutral": NEUTRAL,
    "not_entailment": NEUTRAL,
    "non_entailment": NEUTRAL,
    "contradiction": CONTRADICTION,
}


class _LoadedJudge(NamedTuple):
    network: "Network"
    columns: list[int]  # ours, for each of the model's labels
    room: int  # for the tokens of both texts


class OnnxJudge(OnnxModel[_LoadedJudge]):
    """A DeBERTa-v3 NLI model, or any BERT-like one that has an ONNX file.

    With a model of two labels, what is not entailed is neutral.

    Args:
        model: A name on the Hugging Face Hub, or a folder.
        revision: A branch, tag or commit on the Hub. The default model has a pinned one.
        providers: ONNX Runtime's execution providers. The default is the CPU.
        threads: How many threads run it. The default is `OMP_NUM_THREADS`, or else every core.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] = DEFAULT_JUDGE,
        *,
        revision: str | None = None,
        providers: Sequence[Any] | None = None,
        threads: int | None = None,
    ) -> None:
        super().__init__(model, revision, providers, threads)

    def judge(self, premises: Sequence[str], hypotheses: Sequence[str]) -> NDArray[np.float32]:
        """For each pair, the probabilities of entailment, neutral and contradiction.

        Args:
            premises: The texts that are taken as true.
            hypotheses: For each premise, the text that may follow from it.
        """
        premises = check_texts(premises, "premises")
        hypotheses = check_texts(hypotheses, "hypotheses")
        if len(premises) != len(hypotheses):
            raise InputError(
                f"There are {len(premises)} premises and {len(hypotheses)} hypotheses. "
                "Pass one premise for each hypothesis."
            )
        pairs = list(zip(premises, hypotheses, strict=True))
        results = np.zeros((len(pairs), 3), np.float32)
        for start in range(0, len(pairs), _PAIRS_AT_ONCE):
            part = slice(start, start + _PAIRS_AT_ONCE)
            results[part] = _judge(self._ready(), pairs[part])
        return results

    def _open(self, files: ModelFiles) -> _LoadedJudge:
        with files.reading("config.json"):
            named = files.settings("config.json").get("id2label") or {}
            labels = [named[key] for key in sorted(named, key=int)]
            columns = [_COLUMNS.get(label.lower().replace("-", "_"), -1) for label in labels]
        if ENTAILMENT not in columns or -1 in columns or not 2 <= len(set(columns)) == len(columns):
            raise SettingsError(
                f"The model {self.name} has the labels {labels}. Name an NLI model, such as "
                f"{DEFAULT_JUDGE}, or set id2label in its config.json to entailment, neutral and "
                "contradiction, or entailment and not_entailment, in the model's order."
            )
        network = self._network(files, texts_per_row=2)
        _, sample = next(network.run([network.subwords.row([], [])]))
        if sample.shape != (1, len(columns)):
            raise SettingsError(
                f"The model {self.name} does not give one score for each of its {len(columns)} "
                "labels. Export it for text classification, or name another."
            )
        room = min(network.longest, _LONGEST) - network.subwords.special_count
        return _LoadedJudge(network, columns, room)


def _judge(loaded: _LoadedJudge, pairs: list[tuple[str, str]]) -> list[NDArray[np.float32]]:
    subwords = loaded.network.subwords
    ids = {text: subwords.ids(text) for text in {text for pair in pairs for text in pair}}
    rows: list[TokenRow] = []
    parts: dict[tuple[str, str], list[slice]] = {pair: [] for pair in pairs}
    for (premise, hypothesis), slices in parts.items():
        for windows, claim in _windows(ids[premise], ids[hypothesis], loaded.room):
            slices.append(slice(len(rows), len(rows) + len(windows)))
            rows.extend(subwords.row(window, claim) for window in windows)
    probabilities = np.zeros((len(rows), 3), np.float32)
    for batch, logits in loaded.network.run(rows):
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        probabilities[np.ix_(batch.places, loaded.columns)] = odds / odds.sum(axis=1, keepdims=True)
    return [_all_of([_any_of(probabilities[part]) for part in parts[pair]]) for pair in pairs]


def _windows(
    premise: list[int], hypothesis: list[int], room: int
) -> list[tuple[list[list[int]], list[int]]]:
    """Each window of the hypothesis, after the windows of the premise that it is judged by."""
    if len(premise) + len(hypothesis) <= room:
        return [([premise], hypothesis)]
    # With half of each premise window in the next, a copy of a claim lies whole in one of them.
    claims = split_evenly(hypothesis, max(room // 3, room - len(premise)))
    size = room - max(map(len, claims))
    last = max(0, len(premise) - size)
    windows = [premise[start : start + size] for start in (*range(0, last, size // 2 or 1), last)]
    holders = defaultdict(list)
    for number, window in enumerate(windows):
        for term in _terms(window):
            holders[term].append(number)
    chosen = []
    for claim in claims:
        shared: dict[int, float] = defaultdict(float)
        for term in _terms(claim):
            for number in holders[term]:
                shared[number] += 1 / len(holders[term])  # a rare term says more
        best = nlargest(_PREMISE_WINDOWS, range(len(windows)), key=shared.__getitem__)
        least = _RELEVANT * shared[best[0]]
        chosen.append(([windows[number] for number in best if shared[number] >= least], claim))
    return chosen


def _terms(ids: list[int]) -> set[tuple[int, ...]]:
    """Tokens and pairs of neighbours."""
    return {tuple(ids[i : i + length]) for i in range(len(ids)) for length in (1, 2)}


def _any_of(probabilities: NDArray[np.float32]) -> NDArray[np.float32]:
    """The window of the premise that entails, or else the one that has most to say."""
    if probabilities[:, ENTAILMENT].max() > 0.5:
        return probabilities[probabilities[:, ENTAILMENT].argmax()]
    return probabilities[probabilities[:, NEUTRAL].argmin()]


def _all_of(parts: list[NDArray[np.float32]]) -> NDArray[np.float32]:
    """A hypothesis is as entailed as its weakest part, and as contradicted as its worst."""
    if len(parts) == 1:
        return parts[0]
    entailment = min(part[ENTAILMENT] for part in parts)
    contradiction = max(part[CONTRADICTION] for part in parts)
    return np.array([entailment, max(0, 1 - entailment - contradiction), contradiction], np.float32)
