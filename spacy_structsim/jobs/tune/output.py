"""The folder that `tune` writes, and the one beside it in which a stopped run waits."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from spacy_structsim.atomic import check_target, writing
from spacy_structsim.errors import ArgumentTypeError, InputError
from spacy_structsim.models.adapter import ADAPTER
from spacy_structsim.models.cuts import TUNING

__all__ = ["checked_output", "workspace"]

_MARKER = "structsim-tune.txt"


def checked_output(output: Any) -> Path:
    """The folder, if it is new, empty, or holds only what `tune` wrote."""
    if not isinstance(output, str | os.PathLike):
        raise ArgumentTypeError(f"output must name a folder, not {type(output).__name__}.")
    if output in ("", "-"):
        raise InputError("The output is a folder. Give it a name, such as my-judge.")
    check_target(output)
    folder = Path(output).expanduser().resolve()
    if folder.exists() and not (folder.is_dir() and _names(folder) in (set(), {ADAPTER, TUNING})):
        raise InputError(
            f"{output} exists, and holds what `tune` did not write. Choose another name."
        )
    return folder


@contextmanager
def workspace(folder: Path) -> Iterator[Path]:
    """Where one run at a time trains for `folder`. It is kept only if it has work to resume."""
    place = folder.with_name(f"{folder.name}.unfinished")
    if place.exists() and not (place.is_dir() and (_MARKER in _names(place) or not _names(place))):
        raise InputError(f"{place} is in the way. Move it, or choose another name for the output.")
    with writing(folder):
        place.mkdir(exist_ok=True)
        (place / _MARKER).write_text("Run the same command to go on, or delete this.\n", "utf-8")
    lock = FileLock(place / "lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise InputError(
            f"Another run is tuning {folder}. Wait for it, or choose another name."
        ) from None
    is_done = False
    try:
        yield place
        is_done = True
    finally:
        lock.release()
        if is_done or not (place / ADAPTER).exists():
            shutil.rmtree(place, ignore_errors=True)


def _names(folder: Path) -> set[str]:
    return {x.name for x in folder.iterdir() if x.name != ".DS_Store"}
