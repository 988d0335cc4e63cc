"""Account for every token of two texts: equal to its partner, harmlessly edited, or left over.

a   Please delete the old    backups
b          Remove the oldest backups .
    please synonym    left over      stop
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from spacy_structsim.compare.reading.text import Text
from spacy_structsim.compare.verdict import harmless
from spacy_structsim.compare.verdict.harmless import Edit, Reach
from spacy_structsim.compare.verdict.leftovers import Leftover, leftovers_of
from spacy_structsim.compare.verdict.mentions import is_about_wording
from spacy_structsim.compare.verdict.rewording import is_rewording
from spacy_structsim.compare.verdict.tokens import Sort, Token, Tokens, lemmas_of, own_tokens
from spacy_structsim.compare.verdict.word_edits import PHRASE_WORDS
from spacy_structsim.lexicon.spelling import is_known

__all__ = ["Audit", "audit", "is_proven", "may_be_harmless"]

_LONGEST = 500  # tokens of both texts that are audited at once, which is quadratic
_SMALL = 3  # words
_MOST_REBUILT = 4  # words in one text alone; with more, no other build gives a proof
_MOST_RESPELT = 6  # words: those of an acronym, say


class Audit(NamedTuple):
    """What is left over, and whether a model may settle that."""

    leftovers: tuple[Leftover, ...] = ()
    is_open: bool = False
    edits: int = 0  # words that are left over in one text alone

    @property
    def is_proven(self) -> bool:
        """Whether harmless edits alone turn one text into the other."""
        return not self.leftovers

    def unproven(self, a: Text, b: Text) -> "Audit":
        """This one, or if it is a proof, one that leaves both texts whole to a model."""
        return Audit((Leftover(_whole([a]), _whole([b])),), True) if self.is_proven else self

    @property
    def is_protected(self) -> bool:
        """Whether a number, name, code, symbol or party stands in the place of another."""
        return any(item.protected_kind for item in self.leftovers)


def audit(a: Sequence[Text], b: Sequence[Text]) -> Audit:
    """The audit of two texts, each given whole or as its sentences. It is the same both ways."""
    return _in_stretches(a, b, is_itemised=True)


def is_proven(a: Sequence[Text], b: Sequence[Text]) -> bool:
    """The audit's `is_proven`, without the work of saying what is left over."""
    return _in_stretches(a, b, is_itemised=False).is_proven


def _in_stretches(a: Sequence[Text], b: Sequence[Text], is_itemised: bool) -> Audit:
    spelt = [[tuple(x.cased[slice(*x.bounds)]) for x in side] for side in (a, b)]
    if spelt[0] > spelt[1]:
        found = _in_stretches(b, a, is_itemised)
        return found._replace(leftovers=tuple(x.turned() for x in found.leftovers))
    parts = [_audit(x, y, is_itemised) for x, y in _stretches(a, b, spelt)]
    if a[0].inherited != b[0].inherited:  # a Span under a negation, say
        parts.append(Audit((Leftover(_whole(a[:1]), _whole(b[:1])),)))
    parts = [part for part in parts if part.leftovers]
    leftovers = tuple(item for part in parts for item in part.leftovers)
    is_open = bool(parts) and all(part.is_open for part in parts)
    return Audit(leftovers, is_open, min((x.edits for x in parts), default=0))


def may_be_harmless(words: Sequence[tuple[str, Text]]) -> bool:
    """A quick test of some words, each with the other text. If it fails, an audit seldom passes."""
    words = [(word, other) for word, other in words if word.lower() not in other.vocabulary]
    if not _SMALL < len(words) <= _MOST_RESPELT:
        return len(words) <= _SMALL
    plain = [word.lower() for word, _ in words]
    if any(word[:2].isupper() for word, _ in words) or not all(map(is_known, plain)):
        return len(words) <= 4 or any(word.isupper() for word, _ in words)
    initials = "".join(word[0] for word in plain)
    if len(words) > 1 and initials in words[0][1].vocabulary:
        return True
    return all(
        not PHRASE_WORDS.isdisjoint(lemmas_of(word)) or word in other.wording[0].replace(" ", "")
        for word, (_, other) in zip(plain, words, strict=True)
    )


def _stretches(
    a: Sequence[Text], b: Sequence[Text], spelt: list[list[tuple[str, ...]]]
) -> Iterator[tuple[Sequence[Text], Sequence[Text]]]:
    """The runs of sentences that differ; a long run one by one, if both sides have as many."""
    if len(a) == len(b) == 1:
        yield a, b
        return
    is_repetitive = len(a) > _LONGEST and max(Counter(spelt[1]).values()) > _LONGEST // 10
    for step, i, k, j, m in SequenceMatcher(None, spelt[0], spelt[1], is_repetitive).get_opcodes():
        if step == "equal":
            yield from (
                ([x], [y]) for x, y in zip(a[i:k], b[j:m], strict=True) if _is_respaced(x, y)
            )
        elif k - i == m - j and _size([*a[i:k], *b[j:m]]) > _LONGEST:
            yield from (([x], [y]) for x, y in zip(a[i:k], b[j:m], strict=True))
        else:
            yield a[i:k], b[j:m]


def _is_respaced(a: Text, b: Text) -> bool:
    return a.spaces[a.bounds[0] : a.bounds[1] - 1] != b.spaces[b.bounds[0] : b.bounds[1] - 1]


def _size(texts: Sequence[Text]) -> int:
    return sum(end - start for start, end in (text.bounds for text in texts))


def _whole(texts: Sequence[Text]) -> list[Token]:
    return [Token("", "", " ", Sort.CONTENT, "", *text.bounds) for text in texts]


def _make_equal(edits: Sequence[Edit], reach: Reach, a: Tokens, b: Tokens) -> bool:
    """Apply the edits in turn, until the texts are equal."""
    for edit in edits:
        if edit.reach <= reach:
            edit.apply(a, b)
            if len(a.items) == len(b.items) and a.keys == b.keys:
                return True
    return False


def _audit(ours: Sequence[Text], theirs: Sequence[Text], is_itemised: bool) -> Audit:
    if not ours or not theirs or _size([*ours, *theirs]) > _LONGEST:
        return Audit((Leftover(_whole(ours), _whole(theirs)),))
    a, b = Tokens(ours), Tokens(theirs)
    if a.keys == b.keys:
        return Audit()
    if not a.items or not b.items:
        return Audit((Leftover(a.items, b.items),))
    reach = Reach.ORDINARY
    if not (a.is_english and b.is_english):
        reach = Reach.ANY_LANGUAGE
    elif any(is_about_wording(text.written()) for text in (*ours, *theirs)):
        reach = Reach.ANY_REQUEST
    if _make_equal(harmless.OF_WORDS, reach, a, b):
        return Audit()
    own = sum(x.sort > Sort.FUNCTION for x in (*own_tokens(a, b), *own_tokens(b, a)))
    if own <= _MOST_REBUILT and _make_equal(harmless.OF_BUILD, reach, a, b):
        return Audit()
    if not is_itemised:
        return Audit((Leftover(a.items, b.items),))
    leftovers = leftovers_of(a, b)
    words = [{x.key for x in side.items if x.sort > Sort.MARK} for side in (a, b)]
    is_open = reach == Reach.ORDINARY or (not own and (a.is_english or b.is_english))
    is_open = is_open and is_rewording(a, b, leftovers)
    return Audit(leftovers, is_open, len((words[0] ^ words[1]) - {"a", "the", "do", "does", "did"}))
