"""DeBERTa-v3 in torch, frozen, under the adapter that is trained.

It is the network of `models/deberta.py`, and saves work in the same ways.
"""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from spacy_structsim.models.deberta import DebertaInputs

__all__ = ["AdaptedDeberta"]

_ADAPTED = (
    "attention.self.query_proj", "attention.self.key_proj", "attention.self.value_proj",
    "attention.output.dense", "intermediate.dense", "output.dense",
)  # fmt: skip
_WORDS = "deberta.embeddings.word_embeddings.weight"
_GAIN = 2.0  # of a low-rank change: LoRA's alpha / rank


class AdaptedDeberta:
    """The lowest `frozen` layers get no adapter. `precision` is that of the matrix products."""

    def __init__(
        self,
        checkpoint: Path,
        config: Mapping[str, Any],
        rank: int,
        frozen: int,
        device: torch.device,
        precision: torch.dtype,
    ) -> None:
        self._inputs = DebertaInputs(checkpoint, config)
        self._device, self._precision = device, precision
        self._layers: int = config["num_hidden_layers"]
        self._heads: int = config["num_attention_heads"]
        self._epsilon = float(config.get("layer_norm_eps", 1e-7))
        stock = load_file(checkpoint)
        self._stock = {k: x.to(device, precision) for k, x in stock.items() if k != _WORDS}
        self._words = stock[_WORDS].to(device)
        table = self._stock["deberta.encoder.rel_embeddings.weight"]
        self._positions = self._norm(table, "deberta.encoder.LayerNorm")

        weight, bias = stock["classifier.weight"].float(), stock["classifier.bias"].float()
        start = {
            "classifier.weight": torch.cat([weight, 0 * weight[:2]]),
            "classifier.bias": torch.cat([bias, 0 * bias[:2]]),
            "tokens.weight": 0 * weight[:1],
            "tokens.bias": 0 * bias[:1],
        }
        layers = [f"deberta.encoder.layer.{k}" for k in range(frozen, self._layers)]
        for name in ["pooler.dense", *(f"{x}.{part}" for x in layers for part in _ADAPTED)]:
            rows, columns = stock[f"{name}.weight"].shape
            start[f"{name}.down"] = torch.randn(rank, columns) / math.sqrt(3 * columns)
            start[f"{name}.up"] = torch.zeros(rows, rank)
        self.parameters = {k: x.to(device).requires_grad_() for k, x in start.items()}

    def tensors(self, kept: float = 1.0) -> dict[str, NDArray[np.float16]]:
        """What has been trained, as an `Adapter` holds it, with a share of the low-rank changes."""
        return {
            name: (x.detach() * _gain(name, kept)).to("cpu", torch.float16).numpy()
            for name, x in self.parameters.items()
        }

    @torch.no_grad()
    def start_from(self, tensors: Mapping[str, NDArray[Any]]) -> None:
        """Go on from an adapter of the same shape."""
        for name, parameter in self.parameters.items():
            parameter.copy_(torch.tensor(tensors[name]).float() / _gain(name))

    def __call__(self, ids: NDArray[np.int64], mask: NDArray[np.int64]) -> tuple[Tensor, Tensor]:
        """For each row, the logits of the labels, "same" and likeness; and each token's."""
        fed = {**self._inputs.of_positions(mask), "ids": ids}
        on = {name: torch.from_numpy(x).to(self._device) for name, x in fed.items()}
        padding = on["padding"].to(self._precision)
        positions = self._positions[on["falling"]], self._positions[on["rising"]]
        states = self._words[on["ids"]].to(self._precision)
        states = self._norm(states, "deberta.embeddings.LayerNorm")
        for number in range(self._layers):
            name, below = f"deberta.encoder.layer.{number}", states
            asking = states[:, :1] if number + 1 == self._layers else states
            attended = self._attention(asking, states, padding, positions, f"{name}.attention.self")
            states = self._add_and_norm(attended, asking, f"{name}.attention.output")
            inner = functional.gelu(self._dense(states, f"{name}.intermediate.dense"))
            states = self._add_and_norm(inner, states, f"{name}.output")
        pooled = functional.gelu(self._dense(states[:, 0], "pooler.dense"))
        return self._head(pooled, "classifier"), self._head(below, "tokens")[..., 0]

    def _attention(
        self, asking: Tensor, states: Tensor, padding: Tensor, positions: Any, name: str
    ) -> Tensor:
        scale = 1 / math.sqrt(3 * states.shape[-1] // self._heads)
        queries = self._by_head(asking, f"{name}.query_proj") * scale
        keys = self._by_head(states, f"{name}.key_proj")
        key_table = self._by_head(positions[0][None], f"{name}.key_proj")[:, 0]
        query_table = self._by_head(positions[1][None], f"{name}.query_proj")[:, 0] * scale
        count = asking.shape[1]
        scores = queries @ keys.mT + _by_distance(queries, key_table)
        scores = scores + _by_distance(keys, query_table)[..., :count].mT + padding
        mixed = scores.softmax(-1) @ self._by_head(states, f"{name}.value_proj")
        return mixed.permute(1, 2, 0, 3).flatten(2)

    def _by_head(self, states: Tensor, name: str) -> Tensor:
        """(rows, tokens, width), projected, as (heads, rows, tokens, size)."""
        split = self._dense(states, name).unflatten(-1, (self._heads, -1))
        return split.permute(2, 0, 1, 3).contiguous()

    def _dense(self, states: Tensor, name: str) -> Tensor:
        rows = states.flatten(0, -2)
        result = functional.linear(rows, self._stock[f"{name}.weight"], self._stock[f"{name}.bias"])
        if f"{name}.up" in self.parameters:
            down, up = (self.parameters[f"{name}.{x}"].to(self._precision) for x in ("down", "up"))
            result.addmm_(rows @ down.T, _GAIN * up.T)
        return result.unflatten(0, states.shape[:-1])

    def _add_and_norm(self, states: Tensor, residual: Tensor, name: str) -> Tensor:
        return self._norm(self._dense(states, f"{name}.dense") + residual, f"{name}.LayerNorm")

    def _norm(self, states: Tensor, name: str) -> Tensor:
        gain, bias = self._stock[f"{name}.weight"], self._stock[f"{name}.bias"]
        return functional.layer_norm(states, gain.shape, gain, bias, self._epsilon)

    def _head(self, states: Tensor, name: str) -> Tensor:
        weight, bias = self.parameters[f"{name}.weight"], self.parameters[f"{name}.bias"]
        return functional.linear(states.float(), weight, bias)


def _by_distance(vectors: Tensor, table: Tensor) -> Tensor:
    """Entry (i, j) is token i times row n - 1 - i + j of a table of 2n rows."""
    heads, rows, count, _ = vectors.shape
    n = table.shape[1] // 2
    products = (vectors.flatten(1, 2) @ table.mT).view(heads, rows, -1)
    shifted = products[..., n - 1 : n - 1 + count * (2 * n - 1)]
    return shifted.unflatten(-1, (count, -1))[..., :n]


def _gain(name: str, kept: float = 1.0) -> float:
    return _GAIN * kept if name.endswith(".up") else 1.0
