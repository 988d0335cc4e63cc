"""Settings that name a JSON file, such as fitted weights, or a model.

A component reads the file once, and saves its content with the pipeline. Docs carry only a
digest of that content, so nothing ever opens a path that was found in a Doc. Likewise they
carry only a model's name, and the saved pipeline only its digest, unless it is `carried`.
"""

import json
from collections.abc import Iterator, Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any

from spacy_structsim.errors import InputError, SettingsError
from spacy_structsim.pipeline.settings import METHODS, Settings

__all__ = [
    "Contents",
    "digests_in",
    "file_settings",
    "model_settings",
    "pack",
    "pin_files",
    "unpack",
]

FORMAT = 1

# The data of files, by path or by digest.
Contents = dict[str, Any]


def file_settings(settings: Settings) -> Iterator[tuple[str, str, str]]:
    """The method, name and value of each setting that stands for a file."""
    for method, block in settings.blocks.items():
        for name, built_in in METHODS[method].files.items():
            value = block.get(name)
            if isinstance(value, str) and value not in built_in:
                yield method, name, value


def model_settings(blocks: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """The full name and the value of each setting that is given a model."""
    for method, block in blocks.items():
        yield from ((f"{method}.{x}", block[x]) for x in METHODS[method].models if x in block)


def pin_files(settings: Settings, by_path: Contents) -> tuple[Settings, Contents]:
    """Settings with digests for paths, and the data by digest. Reads what `by_path` lacks."""
    blocks = {method: dict(block) for method, block in settings.blocks.items()}
    by_digest = {}
    for method, name, path in file_settings(settings):
        if path not in by_path:
            try:
                by_path[path] = json.loads(Path(path).expanduser().read_bytes())
            except (OSError, ValueError, RecursionError) as error:
                names = "".join(f"{known!r} or " for known in METHODS[method].files[name])
                raise SettingsError(
                    f"Cannot read {path!r}: {error}. Set {method}.{name} to {names}a JSON file."
                ) from error
        text = json.dumps(by_path[path], sort_keys=True)
        digest = blocks[method][name] = f"sha256:{sha256(text.encode()).hexdigest()[:16]}"
        by_digest[digest] = by_path[path]
    return Settings(settings.method, settings.vectors, blocks), by_digest


def pack(
    by_path: Contents,
    digests: Mapping[str, str] | None = None,
    carried: Mapping[str, Any] | None = None,
) -> bytes:
    """What a component saves: the files' data; and by setting, what it keeps of each model."""
    models = {key: x for key, x in (("models", digests), ("carried", carried)) if x}
    return json.dumps({"format": FORMAT, "files": by_path, **models}).encode()


def digests_in(data: bytes) -> dict[str, str]:
    """The models' digests in what `unpack` has accepted."""
    models = json.loads(data).get("models")
    return models if isinstance(models, dict) else {}


def unpack(data: bytes) -> Contents:
    """The inverse of `pack`."""
    try:
        saved = json.loads(data)
        if saved["format"] == FORMAT:
            return dict(saved["files"])
    except (ValueError, KeyError, TypeError, RecursionError):
        pass
    raise InputError(
        f"The saved struct_sim component is damaged, or not in format {FORMAT}. "
        "Upgrade spacy-structsim, or save the pipeline again."
    )
