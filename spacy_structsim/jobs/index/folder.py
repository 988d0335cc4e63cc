"""An index on disk. The files are described in docs/search.md."""

import io
import json
import os
import shutil
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout
from numpy.typing import NDArray
from spacy.language import Language
from thinc.api import Model, to_numpy

from spacy_structsim.atomic import (
    PathLike,
    check_target,
    remove_drafts,
    set_aside,
    write_folder,
    writing,
)
from spacy_structsim.errors import ArgumentTypeError, InputError, SettingsError, StructSimWarning
from spacy_structsim.forks import ForkSafeLock
from spacy_structsim.jobs.corpus.neighbours import load_graph
from spacy_structsim.jobs.index.entries import Entries, Stored
from spacy_structsim.jobs.index.graph import VectorGraph
from spacy_structsim.jobs.index.shortlist import Shortlist
from spacy_structsim.jobs.texts import component_of
from spacy_structsim.pipeline.components import StructLinks
from spacy_structsim.pipeline.settings import METHODS, defaults_of

__all__ = [
    "FORMAT",
    "MANIFEST",
    "check_free",
    "checksum_of",
    "locked",
    "manifest_of",
    "place_of",
    "read",
    "write",
]

FORMAT = 2  # format 1, which still opens, has no groups, data or removals
MANIFEST = "structsim-index.json"

_TEXTS, _RECORDS, _GRAPH = "texts.json", "records.bin", "graph.usearch"
_ARRAYS = {f"{name}.npy": name for name in Shortlist.ARRAYS}
_FILES = {MANIFEST, _TEXTS, _RECORDS, _GRAPH, *_ARRAYS}
_PARSING = {"doc.tensor", "token.tag", "token.dep"}


def check_free(path: PathLike) -> None:
    """Raise unless an index can be written at `path` without losing anything but an index."""
    target = _path(path)
    check_target(target)
    if target.is_file():
        raise InputError(f"{path} is a file, and an index is a folder. Choose another name.")
    names = {item.name for item in target.iterdir()} if target.is_dir() else set()
    if others := sorted(names - _FILES - {".DS_Store"} if MANIFEST in names else names):
        raise InputError(
            f"{path} holds {others[0]}, which is no part of an index. Choose another folder."
        )


@contextmanager
def locked(path: PathLike, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Keep others who lock this index waiting. `on_wait` is called if one of them came first.

    The lock's file stands beside the folder, since writing replaces the folder. A thread that
    holds the lock can take it again.
    """
    target = place_of(path)
    check_target(path)
    mode = target.parent.stat().st_mode & 0o666  # whoever may replace the folder may lock it
    lock = FileLock(target.parent / f".{target.name[:40]}.lock", mode=mode, is_singleton=True)
    with writing(path):
        try:
            lock.acquire(blocking=False)
        except Timeout:
            on_wait()
            lock.acquire()
    try:
        remove_drafts(path)
        yield
    finally:
        lock.release()


def place_of(path: PathLike) -> Path:
    """The folder, however its path is written."""
    return _path(path).resolve()


def checksum_of(path: PathLike) -> str | None:
    """What tells one saved state from another; None if there is no index."""
    if (_path(path) / MANIFEST).exists() or (set_aside(path) and not _path(path).exists()):
        return _checksum(manifest_of(path))
    return None


def write(path: PathLike, nlp: Language, held: Entries) -> str:
    """Write all files, or none, and give their checksum. Hold the lock."""
    check_free(path)
    records, shortlist = held.records, held.shortlist
    rows, groups, data = ([entry[i] for entry in held.by_id.values()] for i in range(3))
    entries = {
        "ids": list(held.by_id),
        "rows": rows,
        "texts": held.texts,
        "sizes": list(map(len, records)),
        "groups": groups,
        "data": data,
        "removed": held.removed,
    }
    files = {_TEXTS: json.dumps(entries).encode(), _RECORDS: b"".join(records)}
    for file, name in _ARRAYS.items():
        np.save(buffer := io.BytesIO(), getattr(shortlist, name), allow_pickle=False)
        files[file] = buffer.getvalue()
    if shortlist.graph is not None:
        files[_GRAPH] = shortlist.graph.saved()
    manifest = {
        "format": FORMAT,
        "pipeline": _pipeline(nlp),
        "settings": _settings(nlp),
        "files": {file: sha256(data).hexdigest() for file, data in files.items()},
    }
    files[MANIFEST] = json.dumps({**manifest, "checksum": _checksum(manifest)}, indent=1).encode()
    write_folder(path, files)
    for earlier in set_aside(path):  # a killed writer's, which may hold removed texts
        shutil.rmtree(earlier, ignore_errors=True)
    return _checksum(manifest)


def manifest_of(path: PathLike) -> dict[str, Any]:
    """The manifest, if it is sound and in our format."""
    file = _path(path) / MANIFEST
    if not file.is_file():
        if earlier := set_aside(path):
            raise InputError(
                f"A process was killed while it replaced the index {path}. To get it back as it "
                f"was, rename {earlier[0]} to that."
            )
        raise InputError(
            f"There is no index at {path}: it has no {MANIFEST}. Make one with `structsim index` "
            "or Index.to_disk."
        )
    try:
        manifest = json.loads(file.read_bytes())
        version = manifest["format"]
        is_sound = manifest.pop("checksum", None) == _checksum(manifest)
    except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise _damaged(path, MANIFEST) from error
    if version not in range(1, FORMAT + 1):
        raise InputError(
            f"The index {path} is in format {version!r}, and this version reads formats up to "
            f"{FORMAT}. Upgrade spacy-structsim, or build the index again."
        )
    if not is_sound:
        raise _damaged(path, MANIFEST)
    return manifest


def read(path: PathLike, nlp: Language) -> tuple[Entries, str]:
    """The contents and their checksum, if the files are sound, and by a pipeline like `nlp`."""
    manifest = manifest_of(path)
    _check_origin(path, manifest, nlp)

    def content(file: str) -> bytes:
        try:
            data = (_path(path) / file).read_bytes()
        except OSError as error:
            raise _damaged(path, file) from error
        if sha256(data).hexdigest() != manifest["files"].get(file):
            raise _damaged(path, file)
        return data

    entries, packed = json.loads(content(_TEXTS)), content(_RECORDS)
    records = [packed[i:j] for i, j in pairwise(accumulate(entries["sizes"], initial=0))]
    arrays = {
        name: np.load(io.BytesIO(content(file)), allow_pickle=False)
        for file, name in _ARRAYS.items()
    }
    graph = None
    if _GRAPH in manifest["files"] and not entries.get("spent_keys"):  # removed texts' vectors
        graph = _graph(path, content(_GRAPH), arrays["vectors"])
    none = [None] * len(entries["ids"])
    found = map(Stored, entries["rows"], entries.get("groups", none), entries.get("data", none))
    by_id, shortlist = dict(zip(entries["ids"], found, strict=True)), Shortlist(arrays, graph)
    held = Entries(by_id, entries["texts"], records, shortlist, entries.get("removed", 0))
    return held, _checksum(manifest)


def _graph(path: PathLike, data: bytes, vectors: NDArray[np.int8]) -> VectorGraph:
    """The file's format is USearch's to change, so it is only a cache of the vectors."""
    graph = load_graph(data, vectors.shape[1])
    if graph is None or len(graph) != len(vectors):
        warnings.warn(
            f"This version of USearch cannot read the graph of the index {path}, so it is built "
            "again. Save the index to keep the new one.",
            StructSimWarning,
            stacklevel=4,
        )
        return VectorGraph.of(vectors)
    return VectorGraph(graph, len(vectors), ForkSafeLock())


def _check_origin(path: PathLike, manifest: dict[str, Any], nlp: Language) -> None:
    then, now = manifest["pipeline"], _pipeline(nlp)
    if then["weights"] != now["weights"]:
        other = now["name"] if now["name"] != then["name"] else "one with other weights"
        raise SettingsError(
            f"The index {path} was parsed by the spaCy pipeline {then['name']}, and this is "
            f"{other}. Load that pipeline, or build the index again."
        )
    then, now = manifest["settings"], _settings(nlp)
    names = [name for name in {**then, **now} if name != "contextual.judge"]  # it stores nothing
    # What the index states may have become the default, which today's settings leave out.
    defaults = {f"{now['method']}.{k}": x for k, x in defaults_of(now["method"]).items()}
    changed = [
        name
        for name in names
        if then.get(name, defaults.get(name)) != now.get(name, defaults.get(name))
    ]
    if changed:
        listed = "; ".join(
            f"{name} was {_shown(then, name)} and is {_shown(now, name)}"
            for name in (["method"] if "method" in changed else changed)
        )
        raise SettingsError(
            f"The index {path} was made with other settings: {listed}. Use those settings, or "
            "build the index again."
        )


def _shown(settings: dict[str, Any], name: str) -> str:
    return f"{settings[name]!r:.80}" if name in settings else "the default"


def _settings(nlp: Language) -> dict[str, Any]:
    """What decides a score under the pipeline's method, by the names that users write."""
    settings = json.loads(component_of(nlp).scorer.key)
    method = settings["method"]
    found = {"method": method}
    for name in (method, METHODS[method].base):
        found.update({f"{name}.{k}": x for k, x in settings["blocks"].get(name, {}).items()})
    found.update(component_of(nlp).scorer.digests())  # a model is the same under any name
    if "vectors" in METHODS[method].needs:
        found["vectors"] = settings["vectors"]
    uses_links = "links" in METHODS[method].needs
    for _, component in nlp.pipeline:
        if uses_links and isinstance(component, StructLinks) and component.parser != "spacy":
            found["struct_links.parser"] = component.parser
    return found


def _pipeline(nlp: Language) -> dict[str, str]:
    """A pipeline is known by its tagger's and parser's weights, with or without NER."""
    digests = set()
    for name, component in nlp.pipeline:
        model = getattr(component, "model", None)
        if isinstance(model, Model) and _PARSING.intersection(nlp.get_pipe_meta(name).assigns):
            digests |= {
                sha256(to_numpy(layer.get_param(key)).tobytes()).hexdigest()
                for layer in model.walk()
                for key in layer.param_names
                if layer.has_param(key)
            }
    name = f"{nlp.lang}_{nlp.meta['name']} {nlp.meta['version']}"
    return {"name": name, "weights": _checksum(sorted(digests))}


def _checksum(data: Any) -> str:
    return sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


def _path(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise ArgumentTypeError(f"path must name the index's folder, not {type(path).__name__}.")
    return Path(path).expanduser()


def _damaged(path: PathLike, file: str) -> InputError:
    return InputError(
        f"The index {path} is damaged: {file} is missing, or not as it was written. Restore the "
        "folder from a copy, or build the index again."
    )
