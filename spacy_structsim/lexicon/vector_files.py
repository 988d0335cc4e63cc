"""Word vectors from a file, read through gensim on first use."""

import os
import re
import zlib
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from spacy_structsim.errors import InputError, SettingsError
from spacy_structsim.forks import ForkSafeLock
from spacy_structsim.lexicon.vectors import Table, spellings

__all__ = ["FORMATS", "GensimVectors", "format_by_name"]

FORMATS = ("auto", "word2vec", "word2vec_binary", "glove", "fasttext", "gensim")

_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
_PICKLE_MAGIC = b"\x80"
_GENSIM_SUFFIXES = (".kv", ".model", ".wordvectors", ".gensim")
_SAMPLE_BYTES = 1 << 16
_SAMPLE_LINES = 20
_NUMBER = re.compile(rb"[-+.\w]+")
_LOADING = ForkSafeLock()


class GensimVectors:
    """A word2vec, GloVe or fastText file; `limit` keeps only its first words.

    gensim's own format is a pickle, which can run code. It is read only with `format="gensim"`.
    """

    def __init__(
        self, path: str | os.PathLike[str], *, format: str = "auto", limit: int | None = None
    ) -> None:
        if not isinstance(path, str | os.PathLike) or not Path(path).expanduser().is_file():
            raise SettingsError(
                f"There is no vectors file at {path!r}. Set vectors.path to a word2vec, GloVe or "
                "fastText file."
            )
        if format not in FORMATS:
            raise SettingsError(f"Unknown vectors format {format!r}. Use one of: {FORMATS}.")
        if limit is not None and (type(limit) is not int or limit < 1):
            raise SettingsError(f"vectors.limit must be a number of words, not {limit!r}.")
        self._path = Path(path).expanduser().resolve()
        self._format = format
        self._limit = limit
        self._table: Any = None
        self.name = f"file/{self._path.name}/{_checksum(self._path):08x}/{limit or 'all'}"

    def __call__(self, words: Sequence[str]) -> Table:
        with _LOADING:
            if self._table is None:
                self._table = self._load()
        table = self._table
        rows = np.zeros((len(words), table.vector_size), np.float32)
        for i, word in enumerate(words):
            form = next((form for form in spellings(word) if form in table.key_to_index), word)
            if word and form in table:  # fastText also knows words that it never saw
                rows[i] = table[form]
        return rows

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_table": None}

    def _load(self) -> Any:
        from gensim.models import KeyedVectors
        from gensim.models.fasttext import load_facebook_vectors

        path, kind = str(self._path), self._format
        try:
            kind = _guess_format(path) if kind == "auto" else kind
            if kind == "gensim":
                model = KeyedVectors.load(path)
                return getattr(model, "wv", model)
            if kind == "fasttext":
                return load_facebook_vectors(path)
            if kind == "word2vec_binary":
                return KeyedVectors.load_word2vec_format(
                    path, binary=True, limit=self._limit, unicode_errors="replace"
                )
            return _read_text(path, kind == "word2vec", self._limit)
        except Exception as error:  # gensim's readers fail in many ways
            raise InputError(
                f"Cannot read {path} as {kind} vectors: {error}. "
                f"Set vectors.format to the right one of: {', '.join(FORMATS[1:])}."
            ) from error


def format_by_name(path: str) -> str:
    """ "gensim" for a pickle whose name says that it is gensim's, and otherwise "auto"."""
    file = Path(path).expanduser()
    if set(file.suffixes[-2:]).isdisjoint(_GENSIM_SUFFIXES):
        return "auto"
    try:
        return "gensim" if _start_of(str(file)).startswith(_PICKLE_MAGIC) else "auto"
    except (OSError, EOFError, ImportError):  # `GensimVectors` reports these
        return "auto"


def _read_text(path: str, has_header: bool, limit: int | None) -> Any:
    """Split each line from the right, since a token may hold spaces, as GloVe's ". . ." does."""
    from gensim.models import KeyedVectors
    from gensim.utils import open as open_compressed

    with open_compressed(path, "rb") as file:
        lines: Iterator[bytes] = filter(None, map(bytes.rstrip, file))
        if has_header:
            count, width = map(int, next(lines).split())
            count = min(count, limit or count)
        else:
            sample = list(islice(lines, _SAMPLE_LINES))
            count, width = -1, min(line.count(b" ") for line in sample)
            lines = islice(chain(sample, lines), limit)
        table = KeyedVectors(width)

        def rows() -> Iterator[list[float]]:
            for row, line in enumerate(lines):
                token, *numbers = line.rsplit(b" ", width)
                if len(numbers) != width:
                    raise ValueError(f"vector {row + 1:,} has fewer than {width} numbers")
                table.key_to_index.setdefault(token.decode(errors="replace"), row)
                yield list(map(float, numbers))

        table.vectors = np.fromiter(rows(), np.dtype((np.float32, (width,))), count)
    return table


def _checksum(path: Path) -> int:
    """Of the file's size and both of its ends, since the whole can be gigabytes."""
    size = path.stat().st_size
    with path.open("rb") as file:
        start = file.read(_SAMPLE_BYTES)
        file.seek(max(0, size - _SAMPLE_BYTES))
        return zlib.crc32(b"%d%b%b" % (size, start, file.read()))


def _start_of(path: str) -> bytes:
    from gensim.utils import open as open_compressed

    with open_compressed(path, "rb") as file:
        return file.read(_SAMPLE_BYTES)


def _guess_format(path: str) -> str:
    start = _start_of(path)
    if start.startswith(_FASTTEXT_MAGIC):
        return "fasttext"
    if start.startswith(_PICKLE_MAGIC):
        raise ValueError(
            "it is a pickle, which can run code, so it is read only as 'gensim'. If you trust it, "
            "--vectors reads it under a name that ends in .kv or .model"
        )
    header, first, *_ = (line.split() for line in (start + b"\n").split(b"\n", 2))
    if len(header) != 2 or not all(field.isdigit() for field in header):
        if len(header) < 2:
            raise ValueError("its first line is neither a header nor a word with its vector")
        return "glove"
    width = int(header[1])
    is_text = len(first) > width and all(map(_NUMBER.fullmatch, first[-width:]))
    return "word2vec" if is_text else "word2vec_binary"
