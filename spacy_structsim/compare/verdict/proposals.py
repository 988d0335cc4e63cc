"""What the edits of order share.

The parse only proposes an edit. It counts if the tokens then come closer to the other text's, so a
wrong parse costs a proof, and seldom gives one.
"""

from collections.abc import Callable, Iterable
from difflib import SequenceMatcher
from functools import wraps

from spacy_structsim.compare.verdict.tokens import Token, Tokens, keys_of
from spacy_structsim.lexicon.wordlists import word_set

__all__ = ["NOMINATIVE", "Order", "edited", "if_closer", "is_scoped", "nominative", "token_at"]

Order = list[Token]
_Proposals = Callable[[Tokens, Tokens], Iterable[tuple[Order, Order]]]
_SCOPED = word_set("harmless", "scoped")
NOMINATIVE = {"me": "i", "us": "we", "him": "he", "her": "she", "them": "they", "whom": "who"}
_MOST_TRIES = 24


def if_closer(propose: _Proposals) -> Callable[[Tokens, Tokens], None]:
    """An edit that takes the best proposal, from either side, while one brings the texts closer."""

    @wraps(propose)
    def edit(a: Tokens, b: Tokens) -> None:
        for _ in range(4):
            found = [*propose(a, b), *((x, y) for y, x in propose(b, a))][:_MOST_TRIES]
            best = min([(a.items, b.items), *found], key=_distance) if found else None
            if best is None or (best[0] is a.items and best[1] is b.items):
                return
            a.items, b.items = best
            if a.keys == b.keys:
                return

    return edit


def _distance(pair: tuple[Order, Order]) -> int:
    a, b = map(keys_of, pair)
    if a == b:
        return 0
    blocks = SequenceMatcher(None, a, b, autojunk=False).get_matching_blocks()
    return len(a) + len(b) - 2 * sum(block.size for block in blocks)


def edited(items: Order, changes: dict[Token, Order], gone: Iterable[Token] = ()) -> Order:
    """The order in which each of `changes` gives way to its tokens, and those `gone` to none."""
    changes = {**{token: [] for token in gone}, **changes}
    return [new for token in items for new in changes.get(token, (token,))]


def is_scoped(tokens: Iterable[Token]) -> bool:
    """Whether one of them reaches over its clause: "not", "only", "every"."""
    return any(token.word in _SCOPED for token in tokens)


def token_at(side: Tokens, i: int) -> Token | None:
    """The token that starts at one of spaCy's, unless an edit has taken it."""
    return next((token for token in side.items if token.start == i), None)


def nominative(phrase: Order) -> Order:
    """A pronoun as a subject has it. Any other phrase stays as it is."""
    is_pronoun = len(phrase) == 1 and phrase[0].key in NOMINATIVE
    return [phrase[0].read_as(NOMINATIVE[phrase[0].key])] if is_pronoun else phrase
