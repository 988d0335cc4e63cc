"""A model's files, in a folder of the user's or of the Hub's cache."""

import hashlib
import json
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from spacy_structsim.errors import InputError, SettingsError, StructSimError
from spacy_structsim.forks import delaying_forks
from spacy_structsim.models.adapter import ADAPTER, Adapter
from spacy_structsim.models.cuts import TUNING, Cuts

__all__ = [
    "CHECKPOINT",
    "ModelFiles",
    "choose_weights",
    "first_line",
    "in_folder",
    "sha256",
    "tuned_files",
    "wanted_files",
]

CHECKPOINT = "model.safetensors"
_REQUIRED = ("config.json", "tokenizer.json")
_OPTIONAL = (
    "tokenizer_config.json",
    "modules.json",
    "sentence_bert_config.json",
    "1_Pooling/config.json",
    "README.md",  # the model card, which states the licence
)
_EXTERNAL_DATA = ("_data", ".data")  # what exporters append to the name of a large ONNX file


@dataclass(frozen=True)
class ModelFiles:
    """A folder that holds a whole model. `weights` names its ONNX file or its checkpoint."""

    name: str
    folder: Path
    weights: str
    from_hub: bool
    adapter: Path | None = None  # what is merged into the checkpoint
    carried: Mapping[str, bytes] | None = field(default=None, repr=False)  # `tuned`, if read before

    @cached_property
    def tuned(self) -> Mapping[str, bytes]:
        """The content of any adapter, and of the cuts beside it, by the file's name."""
        return self.carried or (tuned_files(self.adapter.parent) if self.adapter else {})

    @cached_property
    def cuts(self) -> Cuts:
        """Those that `tune` chose, if any."""
        if self.adapter is None or TUNING not in self.tuned:
            return Cuts()
        with replace(self, folder=self.adapter.parent, from_hub=False).reading(TUNING):
            return Cuts.from_json(self.tuned[TUNING])

    def read_adapter(self) -> Adapter | None:
        """The adapter, if there is one."""
        if self.adapter is None:
            return None
        with replace(self, folder=self.adapter.parent, from_hub=False).reading(self.adapter.name):
            return Adapter.read(self.adapter, self.tuned[ADAPTER])

    def settings(self, file: str) -> Any:
        """The contents of a JSON file, or an empty dict if the model has no such file."""
        with self.reading(file):
            path = self.folder / file
            return json.loads(path.read_bytes()) if path.is_file() else {}

    @property
    def names(self) -> list[str]:
        """The files that a copy needs."""
        return [name for name in wanted_files(self.weights) if (self.folder / name).is_file()]

    @cached_property
    def digest(self) -> str:
        """The SHA-256 of the weights, less any adapter."""
        paths = [self.folder / name for name in self.names if name.startswith(self.weights)]
        with self.reading(self.weights):
            digest = sha256(*paths)
            # The Hub's cache links a large file to a blob that is named for its SHA-256.
            if self.from_hub and len(paths) == 1 and paths[0].is_symlink():
                blob = paths[0].readlink().name
                if len(blob) == len(digest) and blob != digest:
                    raise ValueError("its checksum is not the Hub's")
        return digest

    @cached_property
    def adapted_digest(self) -> str:
        """That of the weights and any adapter together."""
        if self.adapter is None:
            return self.digest
        with self.reading(ADAPTER):
            return hashlib.sha256(self.digest.encode() + self.tuned[ADAPTER]).hexdigest()

    @contextmanager
    def reading(self, file: str, but: type[Exception] = MemoryError) -> Iterator[None]:
        """Blame `file` for a failure. The libraries that read models raise bare Exceptions."""
        try:
            yield
        except (StructSimError, MemoryError, but):
            raise
        except Exception as error:
            fix = "Copy or export the model again."
            if self.from_hub:
                fix = f"Fetch {self.name} again: structsim download --force"
            path, why = self.folder / file, first_line(error)
            raise InputError(f"Cannot use {path}, which may be damaged: {why}. {fix}") from error


def sha256(*paths: Path) -> str:
    """The digest of some files, end to end."""
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            while block := file.read(1 << 20):
                digest.update(block)
    return digest.hexdigest()


def tuned_files(folder: Path) -> dict[str, bytes]:
    """What training and tuning put into a folder."""
    paths = (folder / name for name in (ADAPTER, TUNING))
    try:
        return {path.name: path.read_bytes() for path in paths if path.is_file()}
    except OSError as error:
        raise InputError(
            f"Cannot read {error.filename}: {error.strerror}. Check its permissions."
        ) from error


def in_folder(name: str, folder: Path, from_hub: bool = False) -> ModelFiles:
    """The model that the files in `folder` make up."""
    known = (*_REQUIRED, CHECKPOINT, "model.onnx", "onnx/model.onnx")
    present = [file for file in known if (folder / file).is_file()]
    weights, adapter = choose_weights(name, folder, present, from_hub), folder / ADAPTER
    is_adapted = weights == CHECKPOINT and adapter.is_file()
    return ModelFiles(name, folder, weights, from_hub, adapter if is_adapted else None)


def choose_weights(name: str, folder: Path, present: Collection[str], from_hub: bool) -> str:
    """Our graph of a DeBERTa-v3 is faster than the export that many repositories keep in onnx/."""
    with delaying_forks():  # a child would wait for the import to end
        from spacy_structsim.models.deberta import is_supported

    for file in _REQUIRED:
        if file not in present:
            raise SettingsError(
                f"The model {name} has no {file}. Name a model with config.json, tokenizer.json "
                "and its weights, such as a folder that `structsim download --output` wrote."
            )
    if "model.onnx" in present:
        return "model.onnx"
    files = ModelFiles(name, folder, CHECKPOINT, from_hub)
    with files.reading("config.json"):
        if CHECKPOINT in present and is_supported(files.settings("config.json")):
            return CHECKPOINT
    if "onnx/model.onnx" in present:
        return "onnx/model.onnx"
    raise SettingsError(
        f"The model {name} has no model.onnx or onnx/model.onnx, and is no DeBERTa-v3 classifier "
        f"with a {CHECKPOINT}. Name another, or export it and name that folder: "
        f"optimum-cli export onnx --model {name} FOLDER"
    )


def wanted_files(weights: str) -> list[str]:
    """All that is used of a model, if it has them. The weights come last."""
    return [*_REQUIRED, *_OPTIONAL, weights, *(weights + suffix for suffix in _EXTERNAL_DATA)]


def first_line(error: Exception) -> str:
    """As much of a library's error as fits in one of ours."""
    return re.split(r"[\r\n]", str(error).strip())[0][:300].rstrip(".") or type(error).__name__
