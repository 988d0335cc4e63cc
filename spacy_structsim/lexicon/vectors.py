"""Sources of word vectors. Any object with a `name` and this call can be one: see `Vectors`."""

import zlib
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from itertools import accumulate, chain
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from spacy.strings import get_string_id
from spacy.vocab import Vocab

from spacy_structsim.errors import MissingDependencyError, SettingsError
from spacy_structsim.forks import delaying_forks

__all__ = [
    "SpacyVectors",
    "Table",
    "UnitVectors",
    "Vectors",
    "WordLlamaVectors",
    "check_source",
    "checked_rows",
    "spellings",
    "unit_rows",
]

Table = NDArray[np.float32]


class Vectors(Protocol):
    """Gives one row per word, not normalised, and all zeros for a word that it does not know."""

    @property
    def name(self) -> str:
        """The same in every process for the same vectors, and different for different ones."""

    def __call__(self, words: Sequence[str]) -> Table: ...


def check_source(source: Any) -> None:
    """Raise unless `source` looks like `Vectors`."""
    if not callable(source) or not isinstance(getattr(source, "name", None), str):
        raise SettingsError(
            'vectors must name a registered source, as in {"@misc": "structsim.SpacyVectors.v1"}. '
            "A source of your own needs a `name` string, and a call that turns a list of words "
            f"into an array with one row for each. Got {source!r}."
        )


def checked_rows(source: Vectors, words: Sequence[str]) -> Table:
    """The source's rows for `words`. Raises unless there is one row of finite numbers for each."""
    rows = source(words)
    try:
        table = np.asarray(rows, np.float32)
    except (TypeError, ValueError):
        fault = "it gave something other than a table of numbers"
    else:
        if table.ndim != 2 or len(table) != len(words) or not table.shape[1]:
            fault = f"the shape was {table.shape}"
        elif not np.isfinite(table).all():
            fault = "it gave NaN or infinity"
        else:
            return table
    raise SettingsError(
        f"The vectors {source.name!r} must return one row of finite numbers for each word, "
        f"with zeros for unknown ones. For {len(words)} words {fault}."
    )


def unit_rows(rows: Table) -> Table:
    """The rows at length 1. A row of zeros stays as it is."""
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12)


def spellings(word: str) -> tuple[str, ...]:
    """The forms to try, in order, in a table that tells upper case from lower."""
    return word, word.lower(), word.capitalize(), word.upper()


class WordLlamaVectors:
    """WordLlama's table: a word is the sum of its pieces, so that no word is unknown."""

    name = "wordllama/l2_supercat_256"

    def __call__(self, words: Sequence[str]) -> Table:
        # A lone surrogate is a legal Python string, but the tokenizer takes only UTF-8.
        texts = [word.encode(errors="replace").decode() for word in words]
        with delaying_forks():
            tokenizer, table = _wordllama()
            pieces = [tokenizer.encode(text, add_special_tokens=False).ids for text in texts]
        rows = np.zeros((len(words), table.shape[1]), np.float32)
        if known := [i for i, ids in enumerate(pieces) if ids]:
            starts = list(accumulate((len(pieces[i]) for i in known[:-1]), initial=0))
            found = table[list(chain.from_iterable(pieces))].astype(np.float32)
            rows[known] = np.add.reduceat(found, starts)
        return rows


@cache
def _wordllama() -> tuple[Any, NDArray[np.float16]]:
    """Read the package's two files. Importing it would reconfigure logging."""
    spec = find_spec("wordllama")
    folder = Path(spec.origin).parent if spec and spec.origin else None
    weights = folder and folder / "weights" / "l2_supercat_256.safetensors"
    if not folder or not weights or not weights.is_file():
        raise MissingDependencyError(
            "The default vectors come with the wordllama package, which is missing or incomplete. "
            "Install it: pip install 'wordllama>=0.4,<0.5'"
        )
    from safetensors.numpy import load_file
    from tokenizers import Tokenizer

    tokenizer: Any = Tokenizer.from_file(
        str(folder / "tokenizers" / "l2_supercat_tokenizer_config.json")
    )
    if hasattr(tokenizer, "compile"):  # from tokenizers 1.0 on, only a compiled one encodes
        tokenizer = tokenizer.compile()
    return tokenizer, load_file(weights)["embedding.weight"]


class SpacyVectors:
    """The static vectors of a vocab. The component supplies its own pipeline's."""

    def __init__(self, vocab: Vocab | None = None) -> None:
        self._vocab = Vocab() if vocab is None else vocab
        self._named: tuple[Any, str] = (None, "")

    @property
    def name(self) -> str:
        """The table's shape and a checksum of a sample of its rows."""
        vectors = self._vocab.vectors
        state = (id(vectors.data), vectors.shape, vectors.n_keys)
        if self._named[0] != state:
            rows, width = vectors.shape
            sample = _on_cpu(vectors.data[:: max(1, rows // 64)])
            self._named = state, f"spacy/{rows}x{width}/{zlib.crc32(sample.tobytes()):08x}"
        return self._named[1]

    def require(self) -> None:
        """Raise if the vocab has no vectors."""
        if not self._vocab.vectors.size:
            raise SettingsError(
                "structsim.SpacyVectors.v1 needs a pipeline with word vectors, and this one has "
                "none. Use en_core_web_lg (in a config, also set [initialize] vectors), or leave "
                "out the vectors setting to get WordLlama's."
            )

    def __call__(self, words: Sequence[str]) -> Table:
        self.require()
        vectors = self._vocab.vectors
        rows = np.zeros((len(words), vectors.shape[1]), np.float32)
        if vectors.mode == "floret":
            return _on_cpu(vectors.get_batch(list(words))) if words else rows
        for i, word in enumerate(words):
            for form in spellings(word):
                row = vectors.key2row.get(get_string_id(form))
                if row is not None:
                    rows[i] = _on_cpu(vectors.data[row])
                    break
        return rows


def _on_cpu(array: Any) -> Table:
    return np.asarray(array.get() if hasattr(array, "get") else array, np.float32)


class UnitVectors:
    """A source's rows at length 1, remembered for up to `capacity` words.

    A phrase is the sum of its words. The empty string, like an unknown word, is all zeros.
    """

    def __init__(self, source: Vectors, capacity: int = 30_000) -> None:
        self._source = source
        self._capacity = capacity
        self._rows: dict[str, Table] = {}

    def __call__(self, words: Sequence[str]) -> Table:
        # Replaced when full, never cleared, so that another thread keeps the rows it has seen.
        if len(self._rows) > self._capacity:
            self._rows = {}
        rows = self._rows
        if missing := [word for word in words if word not in rows]:
            missing = list(dict.fromkeys(missing))
            rows.update(zip(missing, self._look_up(missing), strict=True))
        return np.array([rows[word] for word in words], np.float32)

    def _look_up(self, phrases: list[str]) -> Table:
        parts = [phrase.split() or ["the"] for phrase in phrases]  # any word gives the width
        words = list(chain.from_iterable(parts))
        table = checked_rows(self._source, words)
        table = np.add.reduceat(table, list(accumulate(map(len, parts[:-1]), initial=0)))
        table[[not phrase.strip() for phrase in phrases]] = 0.0
        lengths = np.linalg.norm(table, axis=1, keepdims=True)
        return np.divide(table, lengths, out=np.zeros_like(table), where=lengths > 0)
