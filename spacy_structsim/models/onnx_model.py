"""What the encoder and the judge share: their arguments, and loading on first use."""

import os
import re
import shutil
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from spacy_structsim.atomic import atomic_folder
from spacy_structsim.errors import InputError, MissingFolderError, SettingsError
from spacy_structsim.forks import ForkSafeLock, delaying_forks
from spacy_structsim.models.cxx_runtime import share_cxx_runtime
from spacy_structsim.models.files import CHECKPOINT, ModelFiles, in_folder

if TYPE_CHECKING:
    from spacy_structsim.models.network import Network

__all__ = ["OnnxModel", "no_such_model"]

_HUB_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)
_COPY_MARKER = "structsim-model.txt"

Loaded = TypeVar("Loaded")
Model = TypeVar("Model", bound="OnnxModel[Any]")


class OnnxModel(ABC, Generic[Loaded]):
    """A model from the Hugging Face Hub or a folder. It is thread-safe, and pickles as its name."""

    _files: ModelFiles | None
    _loaded: Loaded | None

    def __init__(
        self,
        model: str | os.PathLike[str],
        revision: str | None,
        providers: Sequence[Any] | None,
        threads: int | None,
    ) -> None:
        self._folder = _local_folder(model)
        if revision is not None and (self._folder or not isinstance(revision, str) or not revision):
            raise SettingsError(
                f"revision is {revision!r}. Name a branch, tag or commit of a model on the Hub, "
                "and none for a folder."
            )
        if threads is not None and (type(threads) is not int or threads < 1):
            raise SettingsError(f"threads is {threads!r}. Give a whole number from 1 up, or none.")
        self.name = os.fspath(model)
        self.revision = revision
        self.providers = None if providers is None else _checked_providers(providers)
        self.threads = threads
        self._forget()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name!r})"

    def __getstate__(self) -> dict[str, Any]:
        return {k: v for k, v in vars(self).items() if k not in ("_lock", "_files", "_loaded")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._forget()

    @property
    def files(self) -> ModelFiles:
        """Where the model's files are. They are fetched if need be."""
        with self._lock:
            if self._files is None:
                self._files = self._find(force=False)
            return self._files

    @property
    def digest(self) -> str:
        """The SHA-256 of the weights, less any adapter. They are fetched if need be."""
        return self.files.digest

    def load(self: Model, *, force_download: bool = False) -> Model:
        """Fetch, build and start the model now, rather than on first use.

        Args:
            force_download: Whether to fetch files again that are in the cache.
        """
        if force_download:
            with self._lock:
                self._files = self._find(force=True)
                self._loaded = None
        self._ready()
        return self

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write a copy that needs no network and no cache, to be named as `model`.

        Args:
            folder: Where to write it.
        """
        from spacy_structsim.models.graph_cache import built_graph

        target = Path(folder).expanduser()
        is_taken = target.exists() and (not target.is_dir() or any(target.iterdir()))
        if is_taken and not (target / _COPY_MARKER).is_file():
            raise InputError(f"{folder} exists and is no copy of a model. Choose another name.")
        files = self.load().files
        with atomic_folder(folder) as draft:
            for name in files.names:
                (draft / name).parent.mkdir(exist_ok=True)
                shutil.copyfile(files.folder / name, draft / name)
            for name, data in files.tuned.items():
                (draft / name).write_bytes(data)
            if files.weights == CHECKPOINT:
                graph = built_graph(files).parent
                (draft / graph.name).mkdir()
                for file in graph.iterdir():
                    shutil.copyfile(file, draft / graph.name / file.name)
            (draft / _COPY_MARKER).write_text(f"{self.name}\n{self.digest}\n", encoding="utf-8")

    @abstractmethod
    def _open(self, files: ModelFiles) -> Loaded:
        """All that the model needs to run."""

    def _network(self, files: ModelFiles, texts_per_row: int) -> "Network":
        with delaying_forks():  # a child would wait for the import to end
            from spacy_structsim.models.network import Network

        providers = _checked_providers(self.providers or ["CPUExecutionProvider"])
        limit = os.environ.get("OMP_NUM_THREADS", "")  # ONNX Runtime itself ignores it
        threads = self.threads or (int(limit) if limit.isdecimal() else 0)
        return Network(files, texts_per_row, providers, threads)

    def _forget(self) -> None:
        share_cxx_runtime()  # a large index may be opened before the first use
        self._lock = ForkSafeLock()
        self._files = self._loaded = None

    def _find(self, force: bool) -> ModelFiles:
        if self._folder is not None:
            return in_folder(self.name, self._folder)
        with delaying_forks():
            from spacy_structsim.models.hub import from_hub
        return from_hub(self.name, self.revision, force)

    def _ready(self) -> Loaded:
        with self._lock:
            if self._loaded is None:
                self._loaded = self._open(self.files)
            return self._loaded


def _local_folder(model: str | os.PathLike[str]) -> Path | None:
    """None for a name on the Hub."""
    name = os.fspath(model) if isinstance(model, os.PathLike) else model
    if isinstance(name, str) and name:
        if os.path.isdir(path := os.path.expanduser(name)):
            return Path(path).resolve()
        if isinstance(model, str) and _HUB_NAME.fullmatch(name) and not os.path.exists(name):
            return None
    raise no_such_model(name)


def no_such_model(name: object) -> MissingFolderError:
    """The error for a name that leads nowhere."""
    return MissingFolderError(
        f"The model {name!r} is neither a folder nor a name on the Hugging Face Hub. Name the "
        "folder that holds config.json or that `structsim tune` wrote, or a model as 'owner/name'."
    )


def _checked_providers(providers: Sequence[Any]) -> list[Any]:
    """Each is a name, or a name and its options. ONNX Runtime would pass over one that it lacks."""
    from onnxruntime import get_available_providers

    available = get_available_providers()
    given = providers if isinstance(providers, list | tuple) else []
    checked = [tuple(entry) if isinstance(entry, list) else entry for entry in given]

    def is_known(entry: Any) -> bool:
        if isinstance(entry, tuple):
            return len(entry) == 2 and entry[0] in available and isinstance(entry[1], dict)
        return entry in available

    if not checked or not all(map(is_known, checked)):
        raise SettingsError(
            f"providers is {providers!r}. Give a list from {available}, or install a build of "
            "ONNX Runtime that has yours, such as onnxruntime-gpu."
        )
    return checked
