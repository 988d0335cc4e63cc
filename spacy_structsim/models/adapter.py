"""A judge's adapter: what training added to a stock DeBERTa-v3, as one safetensors file.

    <layer>.down, <layer>.up      a low-rank change of that layer's weight (Hu et al. 2021, "LoRA")
    classifier.weight, .bias      the three labels, "they mean the same", and how alike they are
    tokens.weight, .bias          "this token of the hypothesis is unsupported"

Its metadata names the stock model. It is merged into that model's weights when the graph is built.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load, save

from spacy_structsim.atomic import atomic_file
from spacy_structsim.errors import SettingsError

__all__ = ["ADAPTER", "Adapter"]

ADAPTER = "adapter.safetensors"
_FORMAT = 1


@dataclass(frozen=True)
class Adapter:
    """`base` and `revision` name the stock model, on the Hugging Face Hub or as a folder."""

    base: str
    revision: str | None
    tensors: Mapping[str, NDArray[Any]]

    @classmethod
    def read(cls, path: Path, data: bytes | None = None) -> "Adapter":
        """The adapter in a file, whose `data` may have been read before."""
        data = path.read_bytes() if data is None else data
        tensors = load(data)  # which checks the header, but gives no metadata
        header = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])
        about = json.loads(header["__metadata__"]["structsim"])
        if about["format"] != _FORMAT:
            raise SettingsError(
                f"{path} is in format {about['format']!r}, and this version reads format "
                f"{_FORMAT}. Upgrade spacy-structsim."
            )
        return cls(about["base"], about["revision"], tensors)

    def write(self, path: Path) -> None:
        """Save it, whole or not at all."""
        about = {"format": _FORMAT, "base": self.base, "revision": self.revision}
        with atomic_file(path) as file:
            file.write(save(dict(self.tensors), {"structsim": json.dumps(about)}))

    def merged(self, name: str, stock: Any) -> NDArray[np.float32]:
        """The adapted model's tensor of this name. `stock` is its checkpoint, open."""
        if name in self.tensors:
            return np.asarray(self.tensors[name], np.float32)
        tensor, layer = np.asarray(stock.get_tensor(name), np.float32), name.removesuffix(".weight")
        if f"{layer}.up" not in self.tensors:
            return tensor
        up, down = (np.asarray(self.tensors[f"{layer}.{x}"], np.float32) for x in ("up", "down"))
        return tensor + up @ down
