"""A transformer in an ONNX Runtime session: its own ONNX file, or the graph built for it."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spacy_structsim.errors import SettingsError
from spacy_structsim.models.deberta import DebertaInputs
from spacy_structsim.models.files import CHECKPOINT, ModelFiles
from spacy_structsim.models.graph_cache import built_graph
from spacy_structsim.models.session import Session
from spacy_structsim.models.tokens import Subwords, TokenBatch, TokenRow, batches

__all__ = ["Network"]

_INPUTS = {"input_ids": "ids", "attention_mask": "mask", "token_type_ids": "types"}
_INTEGERS = {"tensor(int64)": np.int64, "tensor(int32)": np.int32}
_OUTPUTS = ("sentence_embedding", "logits", "last_hidden_state", "token_embeddings")
_USUAL_LENGTH = 512


class Network:
    """`longest` is the most tokens that a row may have, special ones included."""

    def __init__(
        self, files: ModelFiles, texts_per_row: int, providers: Sequence[Any], threads: int
    ) -> None:
        self._files = files
        self.digest = files.digest  # taken now, it finds damage and is of the weights that run
        self.subwords = Subwords(files, texts_per_row)
        with files.reading("tokenizer_config.json"):
            stated = int(files.settings("tokenizer_config.json").get("model_max_length") or 1e9)
        with files.reading("config.json"):
            config = files.settings("config.json")
            self._padding_id = int(config.get("pad_token_id") or 0)
            positions = config.get("max_position_embeddings", _USUAL_LENGTH)
            self.longest: int = min(stated, positions - positions % 8)  # RoBERTa's 514 holds 512

        built = files.weights == CHECKPOINT
        path = built_graph(files) if built else files.folder / files.weights
        with files.reading(files.weights):
            self._deberta = DebertaInputs(files.folder / CHECKPOINT, config) if built else None
            self._session = Session(path, providers, threads)
        self._inputs = self._session.inputs
        if not built and not {"input_ids", "attention_mask"} <= set(self._inputs) <= set(_INPUTS):
            raise SettingsError(
                f"The model {files.name} takes {', '.join(self._inputs)}. Name a BERT-like one, "
                "which takes input_ids, attention_mask and perhaps token_type_ids."
            )
        outputs = self._session.outputs
        self.output: str = next((name for name in _OUTPUTS if name in outputs), outputs[0])

    def run(self, rows: Sequence[TokenRow]) -> Iterator[tuple[TokenBatch, NDArray[np.float32]]]:
        """Each batch of the rows, and the model's output for it."""
        for batch in batches(rows, self._padding_id):
            with self._files.reading(self._files.weights):
                output = self._session.run(self.output, self._feed(batch))
                if not np.isfinite(output).all():
                    raise ValueError("its output is not a number")
            yield batch, output.astype(np.float32, copy=False)

    def _feed(self, batch: TokenBatch) -> dict[str, Any]:
        if self._deberta:
            return self._deberta(batch.ids, batch.mask)
        return {
            name: getattr(batch, _INPUTS[name]).astype(_INTEGERS.get(kind, np.float32), copy=False)
            for name, kind in self._inputs.items()
        }
