"""Exact rules: a changed flag, operator, symbol or unit. Nothing here is fitted."""

from collections.abc import Iterator
from difflib import SequenceMatcher

from spacy_structsim.compare.aligned.conflicts.pairing import Pairing, View
from spacy_structsim.compare.reading.relations import LexicalRelation
from spacy_structsim.compare.reading.signs import Sign, signs_of
from spacy_structsim.compare.results import Extent
from spacy_structsim.lexicon.spelling import telling_cases
from spacy_structsim.lexicon.wordlists import word_set

__all__ = ["EXACT_RULES", "sign_changes", "symbol_conflicts"]

EXACT_RULES = frozenset({"other sign", "turned operands", "letter case", "points"})
_COMMUTATIVE = word_set("signs", "commutative")
_UNLIKE = {"percent", "points"}
_POINTS = word_set("quantities", "points")


def symbol_conflicts(pairing: Pairing) -> None:
    """Report what the other rules cannot see, since it is no word, or the same word."""
    a, b = pairing.a, pairing.b
    for ours, theirs in sign_changes(a, b):
        if ours and theirs and (rule := _rule_for(pairing, ours, theirs)):
            here, there = ours.extent, theirs.extent
            if rule == "turned operands":
                here, there = _with_operands(a, here), _with_operands(b, there)
            pairing.report("symbol", rule, a, here, there, plain=True)
    (start, end), (first, last) = a.text.bounds, b.text.bounds
    for i, j in telling_cases(a.text.cased[start:end], b.text.cased[first:last]):
        here, there = (start + i, start + i + 1), (first + j, first + j + 1)
        word = a.text.word_at(start + i)
        seen = (
            word >= 0
            and a.word_relations[word] == LexicalRelation.OTHER_VALUE
            and b.text.word_at(first + j) == a.partners[word]
        )
        if a.text.tokens[start + i][0] != "-" and not seen:
            pairing.report("symbol", "letter case", a, here, there, plain=True)
    for i, value in a.text.values.items():
        j = a.partners[i]
        is_equal = value.kind == "percent" and a.word_relations[i] == LexicalRelation.SAME
        if is_equal and {_percent_or_points(a, i), _percent_or_points(b, j)} == _UNLIKE:
            pairing.report("number", "points", a, a.extent(i), b.extent(j), plain=True)


def sign_changes(a: View, b: View) -> Iterator[tuple[Sign | None, Sign | None]]:
    """Each sign that the other text lacks, has another in place of, or has turned round."""
    ours, theirs = signs_of(a.text), signs_of(b.text)
    if not ours and not theirs:
        return
    names = [sign.name for sign in ours], [sign.name for sign in theirs]
    for tag, i, k, j, m in SequenceMatcher(None, *names, autojunk=False).get_opcodes():
        for x, y in zip(ours[i:k], theirs[j:m], strict=False):
            if tag != "equal" or _is_turned(x, y):
                yield x, y
        yield from ((x, None) for x in ours[i + m - j : k])
        yield from ((None, y) for y in theirs[j + k - i : m])


def _is_turned(x: Sign, y: Sign) -> bool:
    """ "17 mod 5" against "5 mod 17"."""
    return x.name not in _COMMUTATIVE and x.left == y.right != x.right == y.left


def _rule_for(pairing: Pairing, x: Sign, y: Sign) -> str:
    """ "--soft" against "--hard", or "x + y" against "x - y": another sign in the same place."""
    for found in pairing.conflicts:
        covers = found.a and found.a[0] <= x.extent[0] < found.a[1]
        if covers and found.kind != "attachment" and found.rule not in ("replacement", "swap"):
            return ""  # a rule for words has seen it
    if x.name == y.name:
        return "turned operands"
    is_mirrored = {x.name, y.name} in ({"<", ">"}, {"≤", "≥"}, {"→", "←"}) and x.left != y.left
    in_place = x.left == y.left or (x.right == y.right != "")
    return "other sign" if in_place and not is_mirrored and x.name not in ("(", ")") else ""


def _with_operands(view: View, sign: Extent) -> Extent:
    start, end = view.text.bounds
    return max(start, sign[0] - 1), min(end, sign[1] + 1)


def _percent_or_points(view: View, word: int) -> str:
    """A rise of "4%" is not one of "4 percentage points". Basis points are said for both."""
    spoken = view.text.spoken(word)
    if not _POINTS.isdisjoint(spoken):
        return "points"
    return "" if any(token.endswith(("basis", "bp", "bps")) for token in spoken) else "percent"
