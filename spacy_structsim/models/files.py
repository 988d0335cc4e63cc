"""A model's files, from a local folder or from the Hugging Face Hub."""

import hashlib
import json
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from spacy_structsim.errors import InputError, SettingsError, StructSimError

__all__ = ["CHECKPOINT", "ModelFiles", "find_files", "sha256"]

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

    def settings(self, file: str) -> Any:
        """The contents of a JSON file, or an empty dict if the model has no such file."""
        with self.reading(file):
            path = self.folder / file
            return json.loads(path.read_bytes()) if path.is_file() else {}

    @property
    def names(self) -> list[str]:
        """The files that a copy needs."""
        wanted = (*_REQUIRED, *_OPTIONAL, *_with_data(self.weights))
        return [name for name in wanted if (self.folder / name).is_file()]

    @cached_property
    def digest(self) -> str:
        """The SHA-256 of the weights."""
        paths = [self.folder / name for name in self.names if name.startswith(self.weights)]
        with self.reading(self.weights):
            digest = sha256(*paths)
            # The Hub's cache links a large file to a blob that is named for its SHA-256.
            if self.from_hub and len(paths) == 1 and paths[0].is_symlink():
                blob = paths[0].readlink().name
                if len(blob) == len(digest) and blob != digest:
                    raise ValueError("its checksum is not the Hub's")
        return digest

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
            path, why = self.folder / file, _first_line(error)
            raise InputError(f"Cannot use {path}, which may be damaged: {why}. {fix}") from error


def sha256(*paths: Path) -> str:
    """The digest of some files, end to end."""
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            while block := file.read(1 << 20):
                digest.update(block)
    return digest.hexdigest()


def find_files(name: str, folder: Path | None, revision: str | None, force: bool) -> ModelFiles:
    """The model in `folder`, or else the Hub's: from the cache if it is all there."""
    if folder is not None:
        return _in_folder(name, folder, from_hub=False)
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(name, "config.json", revision=revision)
    if isinstance(config, str) and not force:
        with suppress(SettingsError):  # a download that was cut short
            return _in_folder(name, Path(config).parent, from_hub=True)
    return _in_folder(name, _download(name, revision, force), from_hub=True)


def _in_folder(name: str, folder: Path, from_hub: bool) -> ModelFiles:
    known = (*_REQUIRED, CHECKPOINT, "model.onnx", "onnx/model.onnx")
    present = [file for file in known if (folder / file).is_file()]
    return ModelFiles(name, folder, _choose_weights(name, folder, present, from_hub), from_hub)


def _choose_weights(name: str, folder: Path, present: Collection[str], from_hub: bool) -> str:
    """Our graph of a DeBERTa-v3 is faster than the export that many repositories keep in onnx/."""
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


def _download(name: str, revision: str | None, force: bool) -> Path:
    """The weights come last, so a cached model that has them has the rest too."""
    from huggingface_hub import hf_hub_download, list_repo_files

    with _reaching_hub(name, revision):
        present = list_repo_files(name, revision=revision)
        config = hf_hub_download(name, "config.json", revision=revision, force_download=force)
        folder = Path(config).parent  # named for its commit
        weights = _choose_weights(name, folder, present, from_hub=True)
        for file in ("tokenizer.json", *_OPTIONAL, *reversed(_with_data(weights))):
            if file in present:
                hf_hub_download(name, file, revision=folder.name, force_download=force)
    return folder


@contextmanager
def _reaching_hub(name: str, revision: str | None) -> Iterator[None]:
    try:
        yield
    except (StructSimError, MemoryError):
        raise
    except Exception as error:  # the HTTP library, and so its errors, vary with huggingface_hub
        model = name if revision is None else f"{name} at revision {revision}"
        if getattr(getattr(error, "response", None), "status_code", None) in (401, 403, 404):
            raise SettingsError(
                f"{model} is no folder here, and no model that the Hugging Face Hub lets you "
                "read. Check the name; for a private model, set HF_TOKEN."
            ) from error
        raise InputError(
            f"Cannot download {model}: {_first_line(error)}. Check the network and the disk, and "
            "that HF_HUB_OFFLINE is not set; or run `structsim download --output FOLDER` on "
            "another host, and name the copy."
        ) from error


def _with_data(weights: str) -> list[str]:
    return [weights, *(weights + suffix for suffix in _EXTERNAL_DATA)]


def _first_line(error: Exception) -> str:
    return re.split(r"[\r\n]", str(error).strip())[0][:300].rstrip(".") or type(error).__name__
