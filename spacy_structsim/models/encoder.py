"""A sentence encoder on ONNX Runtime."""

import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from spacy_structsim.errors import SettingsError
from spacy_structsim.models.files import ModelFiles
from spacy_structsim.models.onnx_model import OnnxModel
from spacy_structsim.models.tokens import check_texts, split_evenly

if TYPE_CHECKING:
    from spacy_structsim.models.network import Network

__all__ = ["DEFAULT_ENCODER", "OnnxEncoder"]

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
_WINDOW = 256  # tokens, if the model states none: all-MiniLM-L6-v2's in sentence-transformers
_TEXTS_AT_ONCE = 2048

# From states (rows, tokens, width) and a mask (rows, tokens, 1) to a vector for each row. The
# names are those of sentence-transformers. A sum is a mean once it is scaled to length 1.
Pooling = Callable[[NDArray[Any], NDArray[Any]], NDArray[Any]]
_POOLINGS: dict[str, Pooling] = {
    "cls": lambda states, mask: states[:, 0],
    "max": lambda states, mask: np.where(mask, states, -np.inf).max(axis=1),
    "mean": lambda states, mask: (states * mask).sum(axis=1),
    "mean_sqrt_len": lambda states, mask: (states * mask).sum(axis=1),
    "weightedmean": lambda states, mask: (states * mask * mask.cumsum(axis=1)).sum(axis=1),
    "lasttoken": lambda states, mask: states[np.arange(len(mask)), mask.sum(axis=(1, 2)) - 1],
}


class _LoadedEncoder(NamedTuple):
    network: "Network"
    pooling: Pooling
    window: int
    lower_case: bool
    width: int


class OnnxEncoder(OnnxModel[_LoadedEncoder]):
    """Any BERT-like sentence encoder that has an ONNX file, pooled as its own settings say.

    A text too long for the model gets the mean of its windows, weighted by their lengths.

    Args:
        model: A name on the Hugging Face Hub, or a folder.
        revision: A branch, tag or commit on the Hub. The default model has a pinned one.
        providers: ONNX Runtime's execution providers. The default is the CPU.
        threads: How many threads run it. The default is `OMP_NUM_THREADS`, or else every core.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] = DEFAULT_ENCODER,
        *,
        revision: str | None = None,
        providers: Sequence[Any] | None = None,
        threads: int | None = None,
    ) -> None:
        super().__init__(model, revision, providers, threads)

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One row of length 1 for each text.

        Args:
            texts: Texts of any length.
        """
        texts = check_texts(texts, "texts")
        loaded = self._ready()
        vectors = np.zeros((len(texts), loaded.width), np.float32)
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            part = slice(start, start + _TEXTS_AT_ONCE)
            vectors[part] = _encode(loaded, texts[part])
        return vectors

    def _open(self, files: ModelFiles) -> _LoadedEncoder:
        network = self._network(files, texts_per_row=1)
        _, sample = next(network.run([network.subwords.row([])]))
        if not (sample.ndim == 3 or network.output == "sentence_embedding") or (
            network.output == "logits"
        ):
            raise SettingsError(
                f"The model {self.name} gives no sentence vectors. Name an encoder, such as "
                f"{DEFAULT_ENCODER}."
            )
        pooling = _pooling(files) if sample.ndim == 3 else lambda vectors, mask: vectors
        with files.reading("sentence_bert_config.json"):
            settings = files.settings("sentence_bert_config.json")
            longest = min(settings.get("max_seq_length") or _WINDOW, network.longest)
        window = longest - network.subwords.special_count
        lower_case = bool(settings.get("do_lower_case"))
        return _LoadedEncoder(network, pooling, window, lower_case, sample.shape[-1])


def _encode(loaded: _LoadedEncoder, texts: list[str]) -> NDArray[np.float32]:
    subwords = loaded.network.subwords
    numbers = {text: number for number, text in enumerate(dict.fromkeys(texts))}
    rows, owners = [], []
    for text, number in numbers.items():
        ids = subwords.ids(text.lower() if loaded.lower_case else text)
        for window in split_evenly(ids, loaded.window):
            rows.append(subwords.row(window))
            owners.append(number)
    sums = np.zeros((len(numbers), loaded.width), np.float32)
    for batch, states in loaded.network.run(rows):
        vectors = _unit(loaded.pooling(states, batch.mask[:, :, None].astype(bool)))
        lengths = batch.mask.sum(axis=1, keepdims=True, dtype=np.float32)
        np.add.at(sums, [owners[place] for place in batch.places], vectors * lengths)
    return _unit(sums)[[numbers[text] for text in texts]]


def _unit(vectors: NDArray[Any]) -> NDArray[np.float32]:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)


def _pooling(files: ModelFiles) -> Pooling:
    """The mean, unless the model says otherwise."""
    with files.reading("modules.json"):
        steps = {module["type"].rpartition(".")[2] for module in files.settings("modules.json")}
    with files.reading("1_Pooling/config.json"):
        settings = files.settings("1_Pooling/config.json")
        if "Pooling" in steps and not settings:
            raise ValueError("modules.json names it, but it is missing")
        stated = settings.get("pooling_mode") or [
            key.removeprefix("pooling_mode_")
            for key, value in settings.items()
            if key.startswith("pooling_mode_") and value
        ]
        listed = [stated] if isinstance(stated, str) else stated or ["mean"]
        modes = [mode.removesuffix("_tokens").removesuffix("_token") for mode in listed]
    others = sorted(steps - {"Transformer", "Pooling", "Normalize"})
    if others or len(modes) > 1 or modes[0] not in _POOLINGS:
        raise SettingsError(
            f"The model {files.name} ends in {' and '.join([*modes, *others])}, which its ONNX "
            "file leaves out. Export it with an output named sentence_embedding, or name another."
        )
    return _POOLINGS[modes[0]]
