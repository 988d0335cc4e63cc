"""The tokens that no harmless edit explains, in runs."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from spacy_structsim.compare.results import Extent
from spacy_structsim.compare.verdict.tokens import (
    Sort,
    Token,
    Tokens,
    extent_of,
)

__all__ = ["Leftover", "leftovers_of"]

_IN_PLACE = 4  # tokens; in a longer run, two names need not stand for each other
_BINDING = ("must", "shall", "should", "may", "will", "agree", "agrees")
_KINDS = {Sort.NAME: "entity", Sort.NUMBER: "number", Sort.CODE: "symbol", Sort.SYMBOL: "symbol"}


class Leftover(NamedTuple):
    """Tokens of each text that stand in one place, or else that are equal but have `moved`.

    `protected_kind` is the kind of difference, if each side has a name or the like of its own.
    """

    a: list[Token]
    b: list[Token]
    moved: bool = False
    protected_kind: str = ""
    own: tuple[Extent, ...] = ()  # where those are, in each text

    def turned(self) -> "Leftover":
        """The same, with the texts the other way round."""
        return self._replace(a=self.b, b=self.a, own=self.own[::-1])


def leftovers_of(a: Tokens, b: Tokens) -> tuple[Leftover, ...]:
    """The runs of tokens that differ, in order, and then those that have moved."""
    steps = SequenceMatcher(None, a.keys, b.keys, autojunk=False).get_opcodes()
    runs = [(a.items[i:k], b.items[j:m]) for step, i, k, j, m in steps if step != "equal"]
    moves = _moves([x for x, _ in runs], [y for _, y in runs])
    moved = {token for move in moves for token in (*move.a, *move.b)}
    keys = set(a.keys), set(b.keys)
    found = []
    for ours, theirs in runs:
        ours, theirs = ([x for x in run if x not in moved] for run in (ours, theirs))
        own = [
            [x for x in run if x.sort >= Sort.NAME and x.key not in other and len(run) <= _IN_PLACE]
            for run, other in ((ours, keys[1]), (theirs, keys[0]))
        ]
        if shared := {x.sort for x in own[0]} & {y.sort for y in own[1]}:
            places = (extent_of(x for x in side if x.sort == max(shared)) for side in own)
            found.append(
                Leftover(ours, theirs, False, _KINDS[max(shared)], (*filter(None, places),))
            )
        elif ours or theirs:
            found.append(Leftover(ours, theirs))
    return (*found, *moves, *_changed_duties(a, b))


def _changed_duties(a: Tokens, b: Tokens) -> Iterator[Leftover]:
    """The same duty of another party, or in another case, however the sentence was parsed."""
    ours, theirs = _duties(a), _duties(b)
    for verb in sorted(ours.keys() & theirs.keys()):
        (party, modal), (other, their_modal) = ours[verb], theirs[verb]
        if party.word != other.word and all(map(_is_party, (party, other))):
            yield _protected("role_swap" if other.word in a.words else "entity", party, other)
        elif modal.word == their_modal.word and modal.key != their_modal.key:
            yield _protected("modality", modal, their_modal)


def _duties(side: Tokens) -> dict[str, tuple[Token, Token]]:
    """By its verb, each duty that a statement has once: its party and its modal."""
    found: dict[str, list[tuple[Token, Token]]] = {}
    for party, modal, *rest in zip(*(side.items[k:] for k in range(4)), strict=False):
        if modal.word in _BINDING and side.items[-1].key != "?":
            verb = rest[rest[0].word in ("to", "not")].word
            found.setdefault(verb, []).append((party, modal))
    return {verb: duties[0] for verb, duties in found.items() if len(duties) == 1}


def _is_party(token: Token) -> bool:
    return token.word in ("i", "we", "you") or token.sort == Sort.NAME


def _protected(kind: str, x: Token, y: Token) -> Leftover:
    return Leftover([x], [y], False, kind, ((x.start, x.end), (y.start, y.end)))


def _moves(ours: list[list[Token]], theirs: list[list[Token]]) -> list[Leftover]:
    """Equal runs among those that differ, the longest first. Each has a content word."""
    gap = Token("", "", " ", Sort.MARK, "", 0, 0)
    a, b = ([token for run in side for token in (*run, gap)] for side in (ours, theirs))
    keys_a, keys_b = ([x.key if x is not gap else k for x in side] for k, side in enumerate((a, b)))
    moves = []
    while {x.key for x, key in zip(a, keys_a, strict=True) if key and x.sort > 1} & set(keys_b):
        i, j, size = SequenceMatcher(None, keys_a, keys_b, autojunk=False).find_longest_match()
        if any(token.sort > Sort.FUNCTION for token in a[i : i + size]):
            moves.append(Leftover(a[i : i + size], b[j : j + size], moved=True))
        keys_a[i : i + size], keys_b[j : j + size] = [0] * size, [1] * size
    return moves
