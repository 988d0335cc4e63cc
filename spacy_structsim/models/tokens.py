"""Texts as rows of token ids: framed by special tokens, cut into windows and put in batches."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from spacy_structsim.errors import ArgumentTypeError
from spacy_structsim.forks import delaying_forks
from spacy_structsim.models.files import ModelFiles

__all__ = ["Subwords", "TokenBatch", "TokenRow", "batches", "check_texts", "split_evenly"]

_SURROGATE = re.compile("[\ud800-\udfff]")
_BATCH_TOKENS = 512  # larger batches are no faster on a CPU
_BATCH_PADDING = 24  # tokens that cost about as much as starting another batch


class TokenRow(NamedTuple):
    """One input of a model. `types` says which text of a pair each token is of."""

    ids: list[int]
    types: list[int]


class TokenBatch(NamedTuple):
    """Rows padded to one length. `places` are their indices among all rows."""

    places: list[int]
    ids: NDArray[np.int64]
    types: NDArray[np.int64]
    mask: NDArray[np.int64]


class Subwords:
    """A model's tokenizer, which never pads or truncates, for rows of one text or of two."""

    def __init__(self, files: ModelFiles, texts_per_row: int) -> None:
        with delaying_forks(), files.reading("tokenizer.json"):
            from tokenizers import Tokenizer

            tokenizer: Any = Tokenizer.from_file(str(files.folder / "tokenizer.json"))
            samples = ("a", "b")[:texts_per_row]
            if hasattr(tokenizer, "compile"):  # tokenizers 1.0
                tokenizer.padding = tokenizer.truncation = None
                tokenizer = tokenizer.compile()
                framed = tokenizer.encode(samples if texts_per_row == 2 else samples[0])
            else:
                tokenizer.no_padding()
                tokenizer.no_truncation()
                framed = tokenizer.encode(*samples)
            self._tokenizer = tokenizer
            self._sample = TokenRow(list(framed.ids), list(framed.type_ids))
            self._slots: list[tuple[int, int]] = []
            end = 0
            for ids in map(self.ids, samples):
                start = self._sample.ids.index(ids[0], end)
                end = start + len(ids)
                self._slots.append((start, end))
        self.special_count = len(self._sample.ids) - sum(b - a for a, b in self._slots)

    def ids(self, text: str) -> list[int]:
        """The text's own tokens, however many."""
        text = _SURROGATE.sub("\ufffd", text)
        with delaying_forks():
            return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def by_word(self, text: str) -> list[list[int]]:
        """The tokens of each word of `text.split()`."""
        return list(map(self.ids, text.split()))

    def row(self, *texts: list[int]) -> TokenRow:
        """The tokens of the texts between the special ones, as in [CLS] A [SEP] B [SEP]."""
        ids, types = list(self._sample.ids), list(self._sample.types)
        for (start, end), text in reversed(list(zip(self._slots, texts, strict=True))):
            ids[start:end] = text
            types[start:end] = [types[start]] * len(text)
        return TokenRow(ids, types)


def check_texts(texts: Sequence[str], what: str) -> list[str]:
    """`texts` as a list, if they are strings."""
    if isinstance(texts, str) or not hasattr(texts, "__iter__"):
        raise ArgumentTypeError(f"Pass {what} as a list of strings, not a {type(texts).__name__}.")
    listed = list(texts)
    for text in listed:
        if not isinstance(text, str):
            raise ArgumentTypeError(f"Pass {what} as strings: one is a {type(text).__name__}.")
    return listed


def split_evenly(ids: list[int], longest: int) -> list[list[int]]:
    """The fewest windows of about one size, so that none is a scrap.

    >>> split_evenly([1, 2, 3, 4, 5], 4), split_evenly([], 4)
    ([[1, 2], [3, 4, 5]], [[]])
    """
    count = max(1, -(-len(ids) // longest))
    return [ids[a:b] for a, b in pairwise(len(ids) * i // count for i in range(count + 1))]


def batches(rows: Sequence[TokenRow], padding_id: int) -> Iterator[TokenBatch]:
    """Rows of like length together, with few tokens in all and little padding."""
    places: list[int] = []
    tokens = 0
    for place in sorted(range(len(rows)), key=lambda i: len(rows[i].ids)):
        length = len(rows[place].ids)
        padded = length * len(places)
        if places and (padded + length > _BATCH_TOKENS or padded - tokens > _BATCH_PADDING):
            yield _pad(rows, places, padding_id)
            places, tokens = [], 0
        places.append(place)
        tokens += length
    if places:
        yield _pad(rows, places, padding_id)


def _pad(rows: Sequence[TokenRow], places: list[int], padding_id: int) -> TokenBatch:
    shape = (len(places), len(rows[places[-1]].ids))
    ids = np.full(shape, padding_id, np.int64)
    types, mask = np.zeros(shape, np.int64), np.zeros(shape, np.int64)
    for i, place in enumerate(places):
        row = rows[place]
        ids[i, : len(row.ids)] = row.ids
        types[i, : len(row.ids)] = row.types
        mask[i, : len(row.ids)] = 1
    return TokenBatch(places, ids, types, mask)
