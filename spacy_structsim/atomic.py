"""Write a file or a folder so that it appears whole, or not at all.

The work goes to a hidden name beside the target, which it replaces at the end. Any exception, such
as Ctrl-C, removes the draft and keeps what was there.
"""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from spacy_structsim.errors import InputError

__all__ = ["atomic_file", "atomic_folder", "check_target"]

PathLike = str | os.PathLike[str]


def check_target(path: PathLike, inputs: Iterable[PathLike | int] = ()) -> None:
    """Raise if `path` is or holds one of `inputs` (paths or descriptors), or has no folder."""
    target = Path(path).expanduser().resolve()
    if not target.parent.is_dir():
        raise InputError(f"Cannot write {path}: there is no folder {target.parent}. Create it.")
    if not (target.is_file() or target.is_dir()):
        return
    for source in inputs:
        try:
            same = os.path.samestat(os.stat(source), target.stat())
        except OSError:
            continue
        if same or (not isinstance(source, int) and target in Path(source).resolve().parents):
            raise InputError(f"Writing {path} would overwrite the input. Choose another name.")


@contextmanager
def atomic_file(path: PathLike, inputs: Iterable[PathLike | int] = ()) -> Iterator[BinaryIO]:
    """A binary file that becomes `path` when the block ends well. It never replaces an input."""
    given = Path(path).expanduser()
    if given.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder. Name a file.")
    check_target(path, inputs)
    # A pipe or a device must not be replaced, nor the file that the shell opened with ">>".
    is_stream = given.parent in (Path("/dev"), Path("/dev/fd"))
    if given.exists() and (is_stream or not given.is_file()):
        with given.open("ab") as file:
            yield file
        return
    target = given.resolve()
    with _draft(target) as draft:
        with _writing(path):
            file = draft.open("xb")
            if target.exists():
                shutil.copymode(target, draft)
        try:
            yield file
            with _writing(path):
                file.flush()
                os.fsync(file.fileno())
        finally:
            with suppress(OSError):  # a full disk has been reported already
                file.close()
        with _writing(path):
            draft.replace(target)


@contextmanager
def atomic_folder(
    path: PathLike, marker: str, inputs: Iterable[PathLike | int] = ()
) -> Iterator[Path]:
    """An empty folder that becomes `path` when the block ends well.

    An earlier folder is replaced only if it is empty or holds the file `marker`, as ours do.
    """
    check_target(path, inputs)
    target = Path(path).expanduser().resolve()
    if target.is_file() or (
        target.exists() and any(target.iterdir()) and not (target / marker).is_file()
    ):
        raise InputError(f"{path} exists and has no {marker}, so it is kept. Choose another name.")
    with _draft(target) as draft:
        with _writing(path):
            draft.mkdir()
        yield draft
        earlier = draft.with_suffix(".old")
        with _writing(path):
            try:
                if target.exists():
                    shutil.copymode(target, draft)
                    target.rename(earlier)
                draft.rename(target)
            finally:
                if earlier.exists() and not target.exists():
                    earlier.rename(target)
                shutil.rmtree(earlier, ignore_errors=True)


@contextmanager
def _writing(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error


@contextmanager
def _draft(target: Path) -> Iterator[Path]:
    """A name that is removed at the end."""
    draft = target.with_name(f".{target.name[:40]}.{uuid4().hex[:12]}.part")
    try:
        yield draft
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        with suppress(OSError):
            draft.unlink()
