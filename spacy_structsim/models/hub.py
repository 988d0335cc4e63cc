"""A model from the Hugging Face Hub, by way of its cache.

The cache fills file by file, and other programs share it. So which files a model has cannot be
told from those that are there: the Hub's listing of each commit is kept beside its snapshot.
"""

import json
import os
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from huggingface_hub import constants, hf_hub_download, list_repo_files, try_to_load_from_cache

from spacy_structsim.atomic import atomic_file
from spacy_structsim.errors import InputError, SettingsError, StructSimError, StructSimWarning
from spacy_structsim.forks import ForkSafeLock
from spacy_structsim.models.files import (
    CHECKPOINT,
    ModelFiles,
    choose_weights,
    first_line,
    in_folder,
    wanted_files,
)

__all__ = ["PINS", "from_hub"]


class Pin(NamedTuple):
    """A default model's commit, and those of its files that are used."""

    commit: str
    files: tuple[str, ...]


_COMMON = ("config.json", "tokenizer.json", "tokenizer_config.json")
PINS = {
    "Xenova/all-MiniLM-L6-v2": Pin(
        "751bff37182d3f1213fa05d7196b954e230abad9", (*_COMMON, "onnx/model.onnx")
    ),
    "cross-encoder/nli-deberta-v3-xsmall": Pin(
        "a150876415327c80daeff35ca6f68f5ed8cf5c24", (*_COMMON, CHECKPOINT)
    ),
}
_OPTING_OUT = ForkSafeLock()


def from_hub(name: str, revision: str | None, force: bool) -> ModelFiles:
    """The model at `revision`, or at its pinned commit: from the cache if it is all there."""
    wanted = PINS[name].commit if revision is None and name in PINS else revision
    folder = _snapshot(name, wanted)
    if folder and not force and (listed := _listing(name, folder)):
        files = _listed(name, folder, listed)
        if not _missing(files, listed):
            return files
    try:
        return _download(name, wanted, force)
    except InputError:
        if force or not (earlier := _unlisted(name, _snapshot(name, revision))):
            raise
    if wanted != revision:
        warnings.warn(
            f"The pinned commit of {name} cannot be fetched, so the cached {earlier.folder.name} "
            "is used, whose scores may differ. With a network, run: structsim download",
            StructSimWarning,
            stacklevel=2,
        )
    return earlier


def _snapshot(name: str, revision: str | None) -> Path | None:
    """The cache's folder for a revision, which is named for its commit."""
    config = try_to_load_from_cache(name, "config.json", revision=revision)
    return Path(config).parent if isinstance(config, str) else None


def _listing_path(snapshot: Path) -> Path:
    return snapshot.parents[1] / f".structsim-{snapshot.name}.json"


def _listing(name: str, snapshot: Path) -> Collection[str]:
    """The files of the commit, or none if they are not known."""
    with suppress(OSError, ValueError):
        return list(json.loads(_listing_path(snapshot).read_bytes()))
    return PINS[name].files if name in PINS and PINS[name].commit == snapshot.name else ()


def _listed(name: str, snapshot: Path, listed: Collection[str]) -> ModelFiles:
    return ModelFiles(name, snapshot, choose_weights(name, snapshot, listed, True), from_hub=True)


def _missing(files: ModelFiles, listed: Collection[str]) -> set[str]:
    return set(wanted_files(files.weights)).intersection(listed).difference(files.names)


def _unlisted(name: str, snapshot: Path | None) -> ModelFiles | None:
    """A download from before listings were kept, on a host that cannot ask for one.

    It took the model card after every other small file, and then the weights. Programs that fetch
    only what they need take no card, and those that fetch it all leave a file that is incomplete.
    """
    if snapshot is None or _listing(name, snapshot) or not (snapshot / "README.md").is_file():
        return None
    if not any(snapshot.parents[1].glob("blobs/*.incomplete")):
        with suppress(SettingsError):
            return in_folder(name, snapshot, from_hub=True)
    return None


def _download(name: str, revision: str | None, force: bool) -> ModelFiles:
    with _reaching_hub(name, revision), _without_telemetry():
        listed = list_repo_files(name, revision=revision)
        config = hf_hub_download(name, "config.json", revision=revision, force_download=force)
        folder = Path(config).parent
        files = _listed(name, folder, listed)
        with suppress(InputError), atomic_file(_listing_path(folder)) as record:  # if read-only
            record.write(json.dumps(listed).encode())
        for file in wanted_files(files.weights):
            if file in listed and file != "config.json":
                hf_hub_download(name, file, revision=folder.name, force_download=force)
    return files


@contextmanager
def _without_telemetry() -> Iterator[None]:
    """Opt out for the block alone, unless the user has chosen. The host's calls stay as they are.

    The client read its own variable when it was imported. hf_xet reads its own on first use.
    """
    if "HF_HUB_DISABLE_TELEMETRY" in os.environ:
        yield
        return
    xet = "HF_XET_TELEMETRY_ENABLED"
    with _OPTING_OUT:
        before, is_chosen = constants.HF_HUB_DISABLE_TELEMETRY, xet in os.environ
        constants.HF_HUB_DISABLE_TELEMETRY = True
        os.environ.setdefault(xet, "0")
        try:
            yield
        finally:
            constants.HF_HUB_DISABLE_TELEMETRY = before
            if not is_chosen:
                os.environ.pop(xet, None)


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
            f"Cannot download {model}: {first_line(error)}. Check the network and the disk, and "
            "that HF_HUB_OFFLINE is not set; or run `structsim download --output FOLDER` on "
            "another host, and name the copy."
        ) from error
