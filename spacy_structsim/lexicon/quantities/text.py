"""The tokens as one string, because the tokenizer splits "500mg" and leaves "50mcg" whole."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

__all__ = ["JoinedTokens", "Mention"]

_UNUSUAL = re.compile(r"[^ -~]")
_PLAIN = {"’": "'", "−": "-", "–": "-", "‑": "-", "‐": "-", "⁄": "/", "º": "°", "％": "%"}


class Mention(NamedTuple):
    """A quantity from character `start` to `end`."""

    start: int
    end: int
    kind: str
    value: str
    unit: str = ""


def _plain(match: re.Match[str]) -> str:
    char = match[0]
    if char.isdecimal():
        return str(int(char))
    return " " if char.isspace() else _PLAIN.get(char, char)


class JoinedTokens:
    """`cased` and `lower` have ASCII digits, dashes and spaces, at the original offsets."""

    __slots__ = ("cased", "lower", "starts", "tags", "words")

    def __init__(self, words: Sequence[str], spaces: Sequence[int], tags: Sequence[str]) -> None:
        pieces = [word + " " if space else word for word, space in zip(words, spaces, strict=True)]
        self.words, self.tags = words, tags
        self.starts = list(accumulate(map(len, pieces), initial=0))
        whole = "".join(pieces)
        plain = whole.isascii() and whole.isprintable()
        self.cased = whole if plain else _UNUSUAL.sub(_plain, whole)
        # The dotted capital I is the one letter that grows when lowered.
        self.lower = self.cased.replace("İ", "I").lower()

    def token(self, at: int) -> int:
        """The token that holds this character, or the space after it."""
        return bisect_right(self.starts, at) - 1

    def token_end(self, token: int) -> int:
        """The offset after a token's last character."""
        return self.starts[token] + len(self.words[token])

    def ends_token(self, end: int) -> bool:
        """Whether a token ends here, give or take a full stop that stuck to it."""
        last = self.token_end(self.token(end - 1))
        return end == last or (end + 1 == last and self.lower[end] == ".")

    def word(self, token: int) -> tuple[str, str]:
        """A token's lower-cased word and its tag; empty beyond either end of the text."""
        if 0 <= token < len(self.words):
            return self.words[token].lower(), self.tags[token]
        return "", ""

    def before(self, start: int) -> tuple[str, str]:
        """The word and tag before the token that starts here."""
        return self.word(self.token(start) - 1)

    def after(self, end: int) -> tuple[str, str]:
        """The word and tag after the token that ends here."""
        return self.word(self.token(end - 1) + 1)
