"""An entailment judge on ONNX Runtime: a stock model, with or without an adapter.

A pair too long for the model is judged in windows. Each window of the hypothesis meets the few
windows of the premise that share most with it, so the work grows with the hypothesis alone. One
window of the premise is enough to entail; every window of the hypothesis must be entailed.
"""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from heapq import nlargest
from itertools import accumulate, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from spacy_structsim.errors import InputError, SettingsError
from spacy_structsim.models.adapter import ADAPTER
from spacy_structsim.models.base import CONTRADICTION, ENTAILMENT, NEUTRAL, Judgments
from spacy_structsim.models.cuts import TUNING, Cuts
from spacy_structsim.models.files import CHECKPOINT, ModelFiles, tuned_files
from spacy_structsim.models.onnx_model import OnnxModel, no_such_model
from spacy_structsim.models.tokens import TokenRow, check_texts, split_evenly

if TYPE_CHECKING:
    from spacy_structsim.models.network import Network

__all__ = ["DEFAULT_JUDGE", "LARGER_JUDGE", "STOCK_JUDGE", "OnnxJudge", "label_columns"]

DEFAULT_JUDGE = "structsim-judge"  # the stock judge, under the adapter in this package
LARGER_JUDGE = "structsim-judge-base"  # DeBERTa-v3-base, under another
STOCK_JUDGE = "cross-encoder/nli-deberta-v3-xsmall"
_SHIPPED = {DEFAULT_JUDGE: Path(__file__).parent, LARGER_JUDGE: Path(__file__).with_name("larger")}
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


_Array = NDArray[np.float32]


class _LoadedJudge(NamedTuple):
    network: "Network"
    columns: list[int]  # ours, for each of the model's labels
    room: int  # for the tokens of both texts
    is_tuned: bool


class OnnxJudge(OnnxModel[_LoadedJudge]):
    """Our judge, another DeBERTa-v3 NLI model, or any BERT-like one that has an ONNX file.

    With a model of two labels, what is not entailed is neutral.

    Args:
        model: One of our two judges, a name on the Hugging Face Hub, or a folder with a model
            or with an adapter.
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
        if model in _SHIPPED:
            self._folder = None  # even if there is one of that name
        # A folder with no model of its own is read now, and its content goes wherever this does.
        self.carried: Mapping[str, bytes] | None = None
        if self._folder and not (self._folder / "config.json").exists():
            self.carried = tuned_files(self._folder) or None

    def carrying(self, name: str, carried: Mapping[str, bytes]) -> "OnnxJudge":
        """A judge that runs as this one does, for a folder that need not exist any more.

        Args:
            name: The folder's name.
            carried: The `carried` of a judge that read it.
        """
        judge = OnnxJudge(providers=self.providers, threads=self.threads)
        judge.name, judge._folder = name, Path(name)
        judge.carried = {file: carried[file] for file in (ADAPTER, TUNING) if file in carried}
        return judge

    @property
    def cuts(self) -> Cuts:
        """Those that `tune` chose for it."""
        return self.files.cuts

    @property
    def is_tuned(self) -> bool:
        """Whether the model has an adapter."""
        return self.files.adapter is not None

    @property
    def stock(self) -> tuple[str, str | None]:
        """The name and the revision of the model, less any adapter."""
        adapter = self.files.read_adapter()
        if adapter:
            return adapter.base, adapter.revision
        return (str(self._folder), None) if self._folder else (self.name, self.files.folder.name)

    def judge(self, premises: Sequence[str], hypotheses: Sequence[str]) -> NDArray[np.float32]:
        """For each pair, the probabilities of entailment, neutral and contradiction.

        Args:
            premises: The texts that are taken as true.
            hypotheses: For each premise, the text that may follow from it.
        """
        return self.judgments(premises, hypotheses).probabilities

    def judgments(self, premises: Sequence[str], hypotheses: Sequence[str]) -> Judgments:
        """`judge`; and with an adapter, also sameness, likeness and the unsupported words.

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
        parts = (pairs[k : k + _PAIRS_AT_ONCE] for k in range(0, len(pairs), _PAIRS_AT_ONCE))
        found = [result for part in parts for result in _judge(self._ready(), part)]
        rows = np.array([row for row, _ in found], np.float32).reshape(-1, 5)
        if not (found and self.is_tuned):
            return Judgments(rows[:, :3])
        return Judgments(rows[:, :3], rows[:, 3], rows[:, 4], [words for _, words in found])

    def _find(self, force: bool) -> ModelFiles:
        """An adapter that stands alone names its stock model."""
        if self.carried is None and (self._folder or self.name not in _SHIPPED):
            return super()._find(force)
        path = (self._folder or _SHIPPED[self.name]) / ADAPTER
        if self.carried == {}:
            raise no_such_model(self.name)
        if self.carried and ADAPTER not in self.carried:
            raise InputError(f"{path} is missing. Copy the whole folder, or tune again.")
        alone = ModelFiles(self.name, path.parent, CHECKPOINT, False, path, self.carried)
        adapter, _ = alone.read_adapter(), alone.cuts  # damage shows before any work is done
        assert adapter is not None
        stock = OnnxJudge(adapter.base, revision=self.revision or adapter.revision)
        return replace(OnnxModel._find(stock, force), adapter=path, carried=alone.tuned)

    def _open(self, files: ModelFiles) -> _LoadedJudge:
        columns, network = label_columns(files), self._network(files, texts_per_row=2)
        _, sample = next(network.run([network.subwords.row([], [])]))
        if not files.adapter and sample.shape != (1, len(columns)):
            raise SettingsError(
                f"The model {self.name} does not give one score for each of its {len(columns)} "
                "labels. Export it for text classification, or name another."
            )
        room = min(network.longest, _LONGEST) - network.subwords.special_count
        return _LoadedJudge(network, columns, room, files.adapter is not None)


def label_columns(files: ModelFiles) -> list[int]:
    """Our column for each of the model's labels.

    Args:
        files: A classifier's files.
    """
    with files.reading("config.json"):
        named = files.settings("config.json").get("id2label") or {}
        labels = [named[key] for key in sorted(named, key=int)]
        columns = [_COLUMNS.get(label.lower().replace("-", "_"), -1) for label in labels]
    if ENTAILMENT not in columns or -1 in columns or not 2 <= len(set(columns)) == len(columns):
        raise SettingsError(
            f"The model {files.name} has the labels {labels}. Name an NLI model, such as "
            f"{STOCK_JUDGE}, or set id2label in its config.json to entailment, neutral and "
            "contradiction, or entailment and not_entailment, in the model's order."
        )
    return columns


def _judge(loaded: _LoadedJudge, pairs: list[tuple[str, str]]) -> list[tuple[_Array, _Array]]:
    """For each pair, its three probabilities with sameness and likeness; and those of its words."""
    subwords, labels = loaded.network.subwords, len(loaded.columns)
    ids = {text: subwords.ids(text) for text in {text for pair in pairs for text in pair}}
    words = {text: subwords.by_word(text) for _, text in pairs} if loaded.is_tuned else {}
    claims = ids | {text: [i for word in found for i in word] for text, found in words.items()}
    rows: list[TokenRow] = []
    sizes: list[int] = []  # of each row's hypothesis
    parts: dict[tuple[str, str], list[slice]] = {pair: [] for pair in pairs}
    for (premise, hypothesis), slices in parts.items():
        for windows, claim in _windows(ids[premise], claims[hypothesis], loaded.room):
            slices.append(slice(len(rows), len(rows) + len(windows)))
            rows.extend(subwords.row(window, claim) for window in windows)
            sizes += [len(claim)] * len(windows)
    found, of_tokens = np.zeros((len(rows), 5), np.float32), [np.zeros(0, np.float32)] * len(rows)
    for batch, logits in loaded.network.run(rows):
        odds = np.exp(logits[:, :labels] - logits[:, :labels].max(axis=1, keepdims=True))
        found[np.ix_(batch.places, loaded.columns)] = odds / odds.sum(axis=1, keepdims=True)
        if loaded.is_tuned:
            for place, rest in zip(
                batch.places, 0.5 + 0.5 * np.tanh(logits[:, labels:] / 2), strict=True
            ):
                end = 2 + len(rows[place].ids) - 1  # the hypothesis ends before the last token
                found[place, 3:], of_tokens[place] = rest[:2], rest[end - sizes[place] : end]
    results = []
    for pair in pairs:
        chosen = [part.start + _any_of(found[part]) for part in parts[pair]]
        tokens = np.concatenate([of_tokens[k] for k in chosen])
        bounds = pairwise([0, *accumulate(map(len, words.get(pair[1], ())))])
        of_words = [tokens[start:end].sum() / max(1, end - start) for start, end in bounds]
        results.append((_all_of(found[chosen]), np.array(of_words, np.float32)))
    return results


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


def _any_of(rows: _Array) -> int:
    """The window of the premise that entails, or else the one that has most to say."""
    if rows[:, ENTAILMENT].max() > 0.5:
        return int(rows[:, ENTAILMENT].argmax())
    return int(rows[:, NEUTRAL].argmin())


def _all_of(parts: _Array) -> _Array:
    """A hypothesis is as entailed as its weakest part, and as contradicted as its worst."""
    if len(parts) == 1:
        return parts[0]
    row = parts.min(axis=0)
    row[CONTRADICTION] = parts[:, CONTRADICTION].max()
    row[NEUTRAL] = max(0, 1 - row[ENTAILMENT] - row[CONTRADICTION])
    return row
