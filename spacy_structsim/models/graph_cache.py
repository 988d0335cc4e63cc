"""Where a built graph is kept: in its model's folder, or else in the user's cache."""

import hashlib
import json
import shutil
from pathlib import Path

from filelock import FileLock
from huggingface_hub import cached_assets_path

from spacy_structsim.atomic import atomic_folder, remove_drafts
from spacy_structsim.errors import InputError, StructSimError
from spacy_structsim.models.deberta import VERSION, write_graph
from spacy_structsim.models.files import CHECKPOINT, ModelFiles, sha256
from spacy_structsim.models.graph import GRAPH, WEIGHTS

__all__ = ["built_graph"]

_CHECKSUM = "sha256"


def built_graph(files: ModelFiles) -> Path:
    """The ONNX file for a checkpoint. It is built if it is missing or damaged."""
    config = files.settings("config.json")
    source = json.dumps([files.adapted_digest, config], sort_keys=True).encode()
    name = f"graph-v{VERSION}-{hashlib.sha256(source).hexdigest()[:16]}"
    if _is_whole(files.folder / name):
        return files.folder / name / GRAPH
    try:
        folder = cached_assets_path("spacy-structsim", "graphs", "deberta") / name
        if not _is_whole(folder):  # reading takes no lock, as the cache may be read-only
            with FileLock(folder.with_suffix(".lock")):
                if not _is_whole(folder):
                    _build(files, folder)
    except StructSimError:
        raise
    except (OSError, ValueError) as error:  # the latter if a file is in the cache's way
        raise InputError(
            f"Cannot keep the graph of {files.name}: {error}. Set HF_ASSETS_CACHE to a folder "
            "that you can write to, with room for the model."
        ) from error
    return folder / GRAPH


def _build(files: ModelFiles, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    remove_drafts(folder)
    with atomic_folder(folder) as draft:
        config, adapter = files.settings("config.json"), files.read_adapter()
        with files.reading(CHECKPOINT, but=OSError):  # a full disk is not the checkpoint's fault
            write_graph(files.folder / CHECKPOINT, config, draft, adapter)
        (draft / _CHECKSUM).write_bytes(_checksum(draft))


def _is_whole(folder: Path) -> bool:
    try:
        return (folder / _CHECKSUM).read_bytes() == _checksum(folder)
    except OSError:
        return False


def _checksum(folder: Path) -> bytes:
    return sha256(folder / GRAPH, folder / WEIGHTS).encode()
