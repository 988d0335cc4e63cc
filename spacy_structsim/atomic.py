"""Write a file or a folder so that it appears whole, or not at all.

The work goes to a hidden name beside the target, which it replaces at the end. Any exception, such
as Ctrl-C, removes the draft and keeps what was there. Only a killed process leaves its draft.
A draft has its target's owner and permissions before anything is written to it.
"""

import os
import re
import shutil
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from spacy_structsim.errors import InputError

__all__ = [
    "atomic_file",
    "atomic_folder",
    "check_target",
    "is_among",
    "remove_drafts",
    "set_aside",
    "write_folder",
    "writing",
]

PathLike = str | os.PathLike[str]

_ACLS = ("system.posix_acl_access", "system.posix_acl_default")


def check_target(path: PathLike, inputs: Iterable[PathLike | int] = ()) -> None:
    """Raise if `path` is one of `inputs` (paths or descriptors), or has no folder."""
    target = Path(path).expanduser().resolve()
    if not target.parent.is_dir():
        raise InputError(f"Cannot write {path}: there is no folder {target.parent}. Create it.")
    if target.is_file() and is_among(target, inputs):
        raise InputError(f"Writing {path} would overwrite the input. Choose another name.")


def is_among(file: PathLike | int, others: Iterable[PathLike | int]) -> bool:
    """Whether a path or a descriptor is the same file as one of the others."""
    for other in others:
        with suppress(OSError):
            if os.path.samestat(os.stat(file), os.stat(other)):
                return True
    return False


@contextmanager
def atomic_file(path: PathLike, inputs: Iterable[PathLike | int] = ()) -> Iterator[BinaryIO]:
    """A binary file that becomes `path` when the block ends well. It never replaces an input."""
    given = Path(path).expanduser()
    if given.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder. Name a file.")
    check_target(path, inputs)
    # A pipe or a device must not be replaced, nor the file that the shell opened with ">>".
    is_stream = given.parent in (Path("/dev"), Path("/dev/fd"))
    file: BinaryIO
    if given.exists() and (is_stream or not given.is_file()):
        with given.open("ab") as file:
            yield file
        return
    target = given.resolve()
    with _draft(target) as draft:
        with writing(path):
            file = _created(draft, target)
        try:
            yield file
            with writing(path):
                file.flush()
                os.fsync(file.fileno())
        finally:
            with suppress(OSError):  # a full disk has been reported already
                file.close()
        with writing(path):
            draft.replace(target)


def write_folder(path: PathLike, files: Mapping[str, bytes]) -> None:
    """Replace the folder `path`, and all that it holds, by one with these files.

    Each has the permissions of the file that it replaces, or else of the most private one there.
    """
    target = Path(path).expanduser()
    with atomic_folder(path) as draft:
        earlier = {name: target / name for name in files if (target / name).is_file()}
        private = min(earlier.values(), key=lambda x: x.stat().st_mode & 0o77, default=None)
        for name, data in files.items():
            with _created(draft / name, earlier.get(name, private)) as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())


@contextmanager
def atomic_folder(path: PathLike) -> Iterator[Path]:
    """An empty folder that replaces `path`, and all that it holds, when the block ends well."""
    target = Path(path).expanduser().resolve()
    with _draft(target) as draft, writing(path):
        draft.mkdir(0o700 if target.exists() else 0o777)
        if target.exists():  # first, since files take their group and ACL from their folder
            _copy_access(target, draft, stat.S_IRWXU)
        yield draft
        earlier = draft.with_suffix(".old")
        try:
            if target.exists():
                _copy_access(target, draft)
                target.rename(earlier)
            draft.rename(target)
        finally:
            if earlier.exists() and not target.exists():
                earlier.rename(target)
            with suppress(OSError):  # a read-only folder cannot be emptied
                earlier.chmod(stat.S_IRWXU)
            shutil.rmtree(earlier, ignore_errors=True)


def _created(draft: Path, model: Path | None) -> BinaryIO:
    """A new file, open for writing, that those may read who may read `model`, if that exists."""
    if model is None or not model.exists():
        return draft.open("xb")
    file = open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600))  # noqa: SIM115
    try:
        _copy_access(model, draft)
    except BaseException:
        file.close()
        raise
    return file


def _copy_access(model: Path, draft: Path, more: int = 0) -> None:
    """Give `draft` the owner, group, ACLs and mode of `model`, as far as this process may."""
    status = model.stat()
    mode = stat.S_IMODE(status.st_mode) | more
    if hasattr(os, "chown"):
        for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
            with suppress(OSError):
                os.chown(draft, owner, group)
    if hasattr(os, "getxattr"):
        for name in _ACLS:
            with suppress(OSError):  # one that it took from its folder
                os.removexattr(draft, name)
            with suppress(OSError):
                os.setxattr(draft, name, os.getxattr(model, name))
    if draft.stat().st_gid != status.st_gid:  # another group gets no more than everyone has
        mode &= ~stat.S_IRWXG | (mode & stat.S_IRWXO) << 3
    draft.chmod(mode)


def set_aside(path: PathLike) -> list[Path]:
    """What the folder `path` was, if a process was killed in the instant of replacing it."""
    return _left_beside(path, "old")


def remove_drafts(path: PathLike) -> None:
    """Remove what killed processes wrote for the folder `path`. Hold its writers' lock."""
    for draft in _left_beside(path, "part"):
        shutil.rmtree(draft, ignore_errors=True)


def _left_beside(path: PathLike, suffix: str) -> list[Path]:
    target = Path(path).expanduser().resolve()
    name = re.compile(rf"\.{re.escape(target.name[:40])}\.[0-9a-f]+\.{suffix}")
    return sorted(x for x in target.parent.glob(f".*.{suffix}") if name.fullmatch(x.name))


@contextmanager
def writing(path: PathLike) -> Iterator[None]:
    """Report the system's errors in the block as a failure to write `path`."""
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
