"""An index on disk. The files are described in docs/search.md."""

import io
import json
import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from filelock import FileLock, Timeout
from numpy.typing import NDArray
from spacy.language import Language
from thinc.api import Model, to_numpy

from spacy_structsim.atomic import PathLike, check_target, write_folder, writing
from spacy_structsim.errors import ArgumentTypeError, InputError, SettingsError, StructSimWarning
from spacy_structsim.pipeline.components import StructLinks
from spacy_structsim.pipeline.settings import METHODS
from spacy_structsim.tasks.corpus.neighbours import extend, load_graph, new_graph
from spacy_structsim.tasks.corpus.reading import Id
from spacy_structsim.tasks.index.shortlist import Shortlist
from spacy_structsim.tasks.texts import component_of

__all__ = ["FORMAT", "MANIFEST", "Contents", "check_free", "locked", "manifest_of", "read", "write"]

FORMAT = 1
MANIFEST = "structsim-index.json"

_TEXTS, _RECORDS, _GRAPH = "texts.json", "records.bin", "graph.usearch"
_ARRAYS = {f"{name}.npy": name for name in Shortlist.ARRAYS}
_FILES = {MANIFEST, _TEXTS, _RECORDS, _GRAPH, *_ARRAYS}
_PARSING = {"doc.tensor", "token.tag", "token.dep"}


class Contents(NamedTuple):
    """`rows` has the row of each id. The rest go by row."""

    ids: list[Id]
    rows: list[int]
    texts: list[str]
    records: list[bytes]
    shortlist: Shortlist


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
def locked(path: PathLike, on_wait: Callable[[], None]) -> Iterator[None]:
    """Keep others who lock this index waiting. `on_wait` is called if one of them came first.

    The lock's file stands beside the folder, since writing replaces the folder.
    """
    check_target(path)
    target = _path(path).resolve()
    lock = FileLock(target.parent / f".{target.name[:40]}.lock")
    with writing(path):
        try:
            lock.acquire(blocking=False)
        except Timeout:
            on_wait()
            lock.acquire()
    try:
        yield
    finally:
        lock.release()


def write(path: PathLike, nlp: Language, contents: Contents) -> None:
    """Write all files, or none."""
    check_free(path)
    ids, rows, texts, records, shortlist = contents
    entries = {"ids": ids, "rows": rows, "texts": texts, "sizes": list(map(len, records))}
    files = {_TEXTS: json.dumps(entries).encode(), _RECORDS: b"".join(records)}
    for file, name in _ARRAYS.items():
        np.save(buffer := io.BytesIO(), getattr(shortlist, name), allow_pickle=False)
        files[file] = buffer.getvalue()
    if shortlist.graph is not None:
        files[_GRAPH] = shortlist.graph.save()
    manifest = {
        "format": FORMAT,
        "pipeline": _pipeline(nlp),
        "settings": _settings(nlp),
        "files": {file: sha256(data).hexdigest() for file, data in files.items()},
    }
    files[MANIFEST] = json.dumps({**manifest, "checksum": _checksum(manifest)}, indent=1).encode()
    write_folder(path, files)


def manifest_of(path: PathLike) -> dict[str, Any]:
    """The manifest, if it is sound and in our format."""
    file = _path(path) / MANIFEST
    if not file.is_file():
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
    if version != FORMAT:
        raise InputError(
            f"The index {path} is in format {version!r}, and this version reads format {FORMAT}. "
            "Upgrade spacy-structsim, or build the index again."
        )
    if not is_sound:
        raise _damaged(path, MANIFEST)
    return manifest


def read(path: PathLike, nlp: Language) -> Contents:
    """The contents, if every file is as it was written, and by a pipeline like `nlp`."""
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
    graph = (
        _graph(path, content(_GRAPH), arrays["vectors"]) if _GRAPH in manifest["files"] else None
    )
    shortlist = Shortlist(arrays, graph)
    return Contents(entries["ids"], entries["rows"], entries["texts"], records, shortlist)


def _graph(path: PathLike, data: bytes, vectors: NDArray[np.int8]) -> Any:
    """The file's format is USearch's to change, so it is only a cache of the vectors."""
    graph = load_graph(data, vectors)
    if graph is None:
        warnings.warn(
            f"This version of USearch cannot read the graph of the index {path}, so it is built "
            "again. Save the index to keep the new one.",
            StructSimWarning,
            stacklevel=4,
        )
        extend(graph := new_graph(vectors.shape[1]), vectors)
    return graph


def _check_origin(path: PathLike, manifest: dict[str, Any], nlp: Language) -> None:
    then, now = manifest["pipeline"], _pipeline(nlp)
    if then["weights"] != now["weights"]:
        other = now["name"] if now["name"] != then["name"] else "one with other weights"
        raise SettingsError(
            f"The index {path} was parsed by the spaCy pipeline {then['name']}, and this is "
            f"{other}. Load that pipeline, or build the index again."
        )
    then, now = manifest["settings"], _settings(nlp)
    changed = [name for name in {**then, **now} if then.get(name) != now.get(name)]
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
