"""A DeBERTa-v3 classifier as an ONNX graph, built from its checkpoint.

Attention is Equation 4 of He et al. (2021), "DeBERTa". With r the bucket of the distance i - j:

    score(i, j) = (q[i]·k[j] + q[i]·K[r] + k[j]·Q[r]) / sqrt(3 d)

The graph gives the logits of `transformers`, with less work:

- K and Q, the projections of the position table, are constants.
- A call multiplies by the 2n rows of them that its n tokens can use.
- The last layer is computed for the first token alone, as the classifier reads no other.
- The word table, most of a small model, stays in the checkpoint, which is memory-mapped.

An adapter is merged into the weights. Each row of the output then goes on, after the labels, with
the adapter's two ratings and a logit for each token, which is read from below the last layer.
"""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from spacy_structsim.models.adapter import Adapter
from spacy_structsim.models.graph import WEIGHTS, GraphWriter

__all__ = ["VERSION", "DebertaInputs", "is_supported", "write_graph"]

VERSION = 1  # of the graph: raise it with any change, so that cached ones are built again
_MASKED = -1e30
# Each setting's value in DeBERTa-v3, and the one that transformers assumes where it is left out.
_V3 = {
    "model_type": ("deberta-v2", None),
    "relative_attention": (True, False),
    "share_att_key": (True, False),
    "position_biased_input": (False, True),
    "norm_rel_ebd": ("layer_norm", "none"),
    "type_vocab_size": (0, 0),
    "conv_kernel_size": (0, 0),
    "hidden_act": ("gelu", "gelu"),
    "pooler_hidden_act": ("gelu", "gelu"),
}


def is_supported(config: Mapping[str, Any]) -> bool:
    """Whether config.json describes a classifier that `write_graph` can build."""
    terms = config.get("pos_att_type") or []
    return (
        all(config.get(key, default) == value for key, (value, default) in _V3.items())
        and sorted(terms.split("|") if isinstance(terms, str) else terms) == ["c2p", "p2c"]
        and config.get("position_buckets", -1) > 0
        and config.get("embedding_size", config["hidden_size"]) == config["hidden_size"]
        and "DebertaV2ForSequenceClassification" in (config.get("architectures") or [])
    )


class DebertaInputs:
    """Turns token ids into what the graph is fed."""

    def __init__(self, checkpoint: Path, config: Mapping[str, Any]) -> None:
        self._checkpoint = checkpoint
        self._middle = config["position_buckets"] // 2
        farthest = config.get("max_relative_positions", -1)
        self._farthest = farthest if farthest > 0 else config["max_position_embeddings"]

    def __call__(self, ids: NDArray[np.int64], mask: NDArray[np.int64]) -> dict[str, Any]:
        with safe_open(self._checkpoint, "np") as tensors:  # left open, its pages would pile up
            words = tensors.get_slice("deberta.embeddings.word_embeddings.weight")
            rows = [words[i : i + 1] for i in ids.ravel().tolist()]
        return {"words": np.concatenate(rows, dtype=np.float32), **self.of_positions(mask)}

    def of_positions(self, mask: NDArray[np.int64]) -> dict[str, Any]:
        """The inputs that depend on the rows' lengths alone."""
        distances = mask.shape[1] - 1 - np.arange(2 * mask.shape[1])
        return {
            "padding": ((1 - mask[:, None, :]) * _MASKED).astype(np.float32),
            "falling": self._buckets(distances),
            "rising": self._buckets(-distances),
        }

    def _buckets(self, distances: NDArray[Any]) -> NDArray[np.int64]:
        """Rows of the position table: one for each near distance, then on a log scale."""
        middle, size = self._middle, np.abs(distances)
        scale = np.log(np.maximum(size, middle) / middle) / math.log((self._farthest - 1) / middle)
        buckets = np.where(size <= middle, size, np.ceil(scale * (middle - 1)) + middle)
        return (np.sign(distances) * buckets + 2 * middle).clip(0, 4 * middle - 1).astype(np.int64)


def write_graph(
    checkpoint: Path, config: Mapping[str, Any], folder: Path, adapter: Adapter | None = None
) -> None:
    """Write the graph and its weights into `folder`."""
    with safe_open(checkpoint, "np") as tensors, (folder / WEIGHTS).open("wb") as weights:
        graph = GraphWriter(weights)
        graph.save(folder, _Deberta(graph, tensors, config, adapter).logits())


class _Deberta:
    """States are (rows × tokens, width), and inside attention (heads, rows, tokens, size)."""

    def __init__(
        self, graph: GraphWriter, tensors: Any, config: Mapping[str, Any], adapter: Adapter | None
    ) -> None:
        self.op, self.weight, self.tensors, self.adapter = graph.op, graph.weight, tensors, adapter
        self.layers: int = config["num_hidden_layers"]
        self.width: int = config["hidden_size"]
        self.heads: int = config["num_attention_heads"]
        self.size = self.width // self.heads
        self.epsilon = float(config.get("layer_norm_eps", 1e-7))

        self.words = graph.input("words", np.float32, ["all", self.width])
        self.padding = graph.input("padding", np.float32, ["rows", 1, "tokens"])
        self.falling = graph.input("falling", np.int64, ["distances"])  # n - 1, ..., -n
        self.rising = graph.input("rising", np.int64, ["distances"])  # 1 - n, ..., n

        op = self.op
        self.rows = op("Shape", self.padding, end=1)
        self.tokens = n = op("Shape", self.padding, start=2)
        self.by_head = op("Concat", [self.heads], self.rows, [-1, self.size], axis=0)
        self.by_row = op("Concat", self.rows, [-1, self.width], axis=0)
        self.flat = op("Concat", [self.heads], self.rows, [-1], axis=0)
        self.skewed = op("Concat", [self.heads], self.rows, n, [-1], axis=0)
        self.last = op("Sub", n, [1])

        table = self.tensor("deberta.encoder.rel_embeddings.weight")
        table = table - table.mean(axis=1, keepdims=True)
        table /= np.sqrt(table.var(axis=1, keepdims=True) + self.epsilon)
        gain, bias = self.parameters("deberta.encoder.LayerNorm")
        self.positions = table * gain + bias

    def logits(self) -> str:
        states = self.norm(self.words, "deberta.embeddings.LayerNorm")
        for number in range(self.layers):
            name, below = f"deberta.encoder.layer.{number}", states
            states = self.layer(states, name, number + 1 == self.layers)
        logits = self.dense(self.dense_gelu(states, "pooler.dense"), "classifier")
        if self.adapter is None:
            return logits
        by_row = self.op("Concat", self.rows, [-1], axis=0)
        of_tokens = self.op("Reshape", self.dense(below, "tokens"), by_row)
        return self.op("Concat", logits, of_tokens, axis=1)

    def layer(self, states: str, name: str, first_only: bool) -> str:
        op, asking = self.op, states
        if first_only:
            asking = op("Slice", op("Reshape", states, self.by_row), [0], [1], [1])
            asking = op("Reshape", asking, [-1, self.width])
        attended = self.attention(asking, states, f"{name}.attention.self", first_only)
        states = self.add_and_norm(attended, asking, f"{name}.attention.output")
        inner = self.dense_gelu(states, f"{name}.intermediate.dense")
        return self.add_and_norm(inner, states, f"{name}.output")

    def attention(self, asking: str, states: str, name: str, first_only: bool) -> str:
        op, scale = self.op, 1 / math.sqrt(3 * self.size)
        queries = self.split_heads(self.dense(asking, f"{name}.query_proj", scale))
        keys = self.split_heads(self.dense(states, f"{name}.key_proj"))
        values = self.split_heads(self.dense(states, f"{name}.value_proj"))
        query_table = self.position_table(f"{name}.query_proj", scale)
        key_table = self.position_table(f"{name}.key_proj")
        q, k, v = (op("Reshape", part, self.by_head) for part in (queries, keys, values))

        if first_only:
            behind = op("Slice", self.falling, self.last, [-1])  # 0, ..., 1 - n
            to_position = op(
                "FusedMatMul", queries, op("Gather", key_table, behind, axis=1), transB=1
            )
            to_position = op("Unsqueeze", to_position, [2])
            places = op("Unsqueeze", op("Gather", query_table, behind, axis=1), [1])
            to_content = op(
                "Unsqueeze", op("ReduceSum", op("Mul", k, places), [3], keepdims=0), [2]
            )
        else:
            to_position = self.by_distance(queries, key_table, self.falling)
            to_content = self.by_distance(keys, query_table, self.rising)
            to_content = op("Transpose", to_content, perm=[0, 1, 3, 2])
        scores = op("Add", op("FusedMatMul", q, k, transB=1), op("Add", to_position, to_content))
        shares = op("Softmax", op("Add", scores, self.padding), axis=-1)
        mixed = op("Reshape", op("MatMul", shares, v), [self.heads, -1, self.size])
        return op("Reshape", op("Transpose", mixed, perm=[1, 0, 2]), [-1, self.width])

    def by_distance(self, vectors: str, table: str, buckets: str) -> str:
        """Entry (i, j) is token i times the table's row `buckets[n - 1 - i + j]`.

        Read with rows one shorter, an (n, 2n) array has each row shifted by one more place. That
        is the skewing of Huang et al. (2018), "Music Transformer", and it saves a gather.
        """
        op = self.op
        products = op("FusedMatMul", vectors, op("Gather", table, buckets, axis=1), transB=1)
        shifted = op("Slice", op("Reshape", products, self.flat), self.last, [-1], [2])
        return op("Slice", op("Reshape", shifted, self.skewed), [0], self.tokens, [3])

    def split_heads(self, states: str) -> str:
        split = self.op("Reshape", states, [-1, self.heads, self.size])
        return self.op("Transpose", split, perm=[1, 0, 2])

    def position_table(self, name: str, scale: float = 1) -> str:
        weight, bias = self.parameters(name)
        table = (self.positions @ weight.T + bias) * scale
        return self.weight(table.reshape(-1, self.heads, self.size).transpose(1, 0, 2))

    def dense(self, states: str, name: str, scale: float = 1) -> str:
        weight, bias = self.parameters(name)
        return self.op("Gemm", states, self.weight(weight.T * scale), self.weight(bias * scale))

    def dense_gelu(self, states: str, name: str) -> str:
        weight, bias = self.parameters(name)
        product = self.op("MatMul", states, self.weight(weight.T))
        return self.op("BiasGelu", product, self.weight(bias))

    def add_and_norm(self, states: str, residual: str, name: str) -> str:
        added = self.op("Add", self.dense(states, f"{name}.dense"), residual)
        return self.norm(added, f"{name}.LayerNorm")

    def norm(self, states: str, name: str) -> str:
        gain, bias = map(self.weight, self.parameters(name))
        return self.op("LayerNormalization", states, gain, bias, epsilon=self.epsilon)

    def parameters(self, name: str) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        return self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")

    def tensor(self, name: str) -> NDArray[np.float32]:
        if self.adapter:
            return self.adapter.merged(name, self.tensors)
        return np.asarray(self.tensors.get_tensor(name), np.float32)
