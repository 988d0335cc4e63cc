"""One quantity in the place of another."""

import re
from fractions import Fraction

from spacy_structsim.compare.aligned.conflicts.pairing import SORTS, Pairing, View
from spacy_structsim.compare.aligned.conflicts.surface import shared_place
from spacy_structsim.compare.reading.relations import LexicalRelation
from spacy_structsim.structure.drs.structure import Value

__all__ = ["is_part_of_date", "number_conflicts"]

_DECIMAL = re.compile(r"\d+\.\d+")


def number_conflicts(pairing: Pairing) -> None:
    """Report each quantity that is aligned with another value, or stands against "a"."""
    for i, relation in enumerate(pairing.a.word_relations):
        if relation == LexicalRelation.OTHER_VALUE:
            _report_number(pairing, i, pairing.a.partners[i])
    for i in pairing.a.text.values:
        if pairing.a.word_relations[i] == LexicalRelation.SAME:
            _compare_labels(pairing, i, pairing.a.partners[i])
    for view in (pairing.a, pairing.b):
        for i, value in view.text.values.items():
            if (
                view.matched[i] < 0
                and view.word_relations[i] != LexicalRelation.OTHER_VALUE
                and value.kind == "number"
            ):
                _report_article(pairing, view, i)


def _compare_labels(pairing: Pairing, i: int, j: int) -> None:
    """After a noun, as in "Python 3.1" and "Python 3.10", equal decimals name different things."""
    a, b = pairing.a, pairing.b
    ours, theirs = (
        " ".join(view.text.tokens[slice(*view.extent(k))]) for view, k in ((a, i), (b, j))
    )
    are_decimals = _DECIMAL.fullmatch(ours) and _DECIMAL.fullmatch(theirs)
    if are_decimals and ours != theirs and _follows_noun(a, i):
        pairing.report("number", "label", a, a.extent(i), b.extent(j), plain=True)


def _follows_noun(view: View, i: int) -> bool:
    return i > 0 and view.touches(i - 1) and SORTS[view.text.kinds[i - 1]] in ("noun", "name")


def _report_article(pairing: Pairing, view: View, i: int) -> None:
    """ "Take *two* tablets" against "take *a* tablet"."""
    text, other = view.text, view.other
    noun = text.heads[i]
    j = view.matched[noun]
    if noun <= i or j < 0 or text.values[i].value == "1" or Fraction(text.values[i].value) >= 1000:
        return
    first = j
    while first and other.text.heads[first - 1] >= first and other.touches(first - 1):
        if SORTS[other.text.kinds[first - 1]] in ("verb", "linker"):
            break
        first -= 1
    start, end = other.extent(first, j)
    if other.text.token(start - 1) in ("a", "an") and not other.text.token(end - 1).endswith("s"):
        pairing.report(
            "number", "article", view, view.extent(i, noun), (start - 1, end), plain=True
        )


def is_part_of_date(part: Value | None, whole: Value | None) -> bool:
    """ "3 May" and "2024" are parts of "3 May 2024"."""
    if not (part and whole and whole.kind == "date"):
        return False
    if part.kind == "number":
        return part.value == whole.value.partition("-")[0]
    digits = zip(part.value, whole.value, strict=False)
    return part.kind == "date" and all(x in ("?", y) for x, y in digits)


def _report_number(pairing: Pairing, i: int, j: int) -> None:
    a, b = pairing.a, pairing.b
    ours, theirs = a.text.values.get(i), b.text.values.get(j)
    if ours is None or theirs is None:
        return
    spoken = [view.text.tokens[slice(*view.extent(k))] for view, k in ((a, i), (b, j))]
    features = shared_place(a, i, j)
    if ours.kind == theirs.kind:
        if ours.kind == "date" and all(
            x == y or "?" in (x, y) for x, y in zip(ours.value, theirs.value, strict=False)
        ):
            return  # "3 May" and "May 2024"
        features.append(ours.kind)
    elif ours.value == theirs.value or any(set(x) <= set(y) for x, y in (spoken, spoken[::-1])):
        features.append("same figure")  # "5" and "5 percent", "2007" and "May 2007"
    else:
        features.append("other kind")
    kind = "entity" if ours.kind == "code" and ours.value[0].isalpha() else "number"
    pairing.report(kind, "number", a, a.extent(i), b.extent(j), features, plain=True)
