"""One word or quantity in the place of another."""

from fractions import Fraction

from spacy_structsim.drs.structure import Value
from spacy_structsim.lexicon.wordlists import word_table
from spacy_structsim.lexicon.wordnet import load_wordnet
from spacy_structsim.methods.aligned.conflicts.pairing import (
    OPPOSED,
    SORTS,
    Pairing,
    View,
)
from spacy_structsim.methods.aligned.text import Kind
from spacy_structsim.methods.aligned.ties import Tie

__all__ = ["word_conflicts"]

_PRONOUNS = word_table("grammar", "pronouns")
_HEDGES = frozenset(
    {"about", "around", "approximately", "roughly", "nearly", "almost", "over", "than"}
)
_QUESTION_WORDS = frozenset({"what", "which", "who", "how", "why", "when", "where"})
_MOST_LOOSE = 12  # with more words changed than this, no single one stands out


def word_conflicts(pairing: Pairing) -> None:
    """Report changed quantities, and words replaced by others that are not their synonyms."""
    a, b = pairing.a, pairing.b
    for i, tie in enumerate(a.ties):
        if tie == Tie.OTHER_VALUE:
            _report_number(pairing, i, a.partners[i])
        elif tie == Tie.SAME and a.text.kinds[i] == Kind.RESOLVED:
            _compare_pronouns(pairing, i, a.partners[i])
    ours, theirs = _replaceable(a), _replaceable(b)
    if not ours or not theirs:
        return
    if len(ours) + len(theirs) > _MOST_LOOSE:
        if len(a.text.breaks) == 1:
            return
        options = [(i, a.partners[i]) for i in ours if a.partners[i] in theirs]
    else:
        options = [(i, j) for i in ours for j in theirs]
    places = [(_shared_place(a, i, j), i, j) for i, j in options]
    used_a, used_b = set(), set()
    for place, i, j in sorted(places, key=lambda item: (-len(item[0]), item[1:])):
        if (
            (place not in ([], ["aligned"]) or _are_rivals(a, i, j, ours, theirs))
            and i not in used_a
            and j not in used_b
        ):
            used_a.add(i)
            used_b.add(j)
            _report_replacement(pairing, i, j, place)


def _are_rivals(a: View, i: int, j: int, ours: list[int], theirs: list[int]) -> bool:
    """Wherever they stand, "elbow" rules out "hip", and each text's one new name the other's."""
    if a.partners[i] == j and a.ties[i] == Tie.CONTRAST:
        return True
    return all(
        {
            view.text.heads[k] if view.text.kinds[view.text.heads[k]] == Kind.NAME else k
            for k in words
            if view.text.kinds[k] == Kind.NAME
        }
        == {word}
        for view, words, word in ((a, ours, i), (a.other, theirs, j))
    )


def _compare_pronouns(pairing: Pairing, i: int, j: int) -> None:
    """ "He" and "she" are not one person, even if both were resolved to the same name."""
    a, b = pairing.a, pairing.b
    classes = {_PRONOUNS.get(view.text.tokens[view.extent(k)[0]]) for view, k in ((a, i), (b, j))}
    if len(classes) == 2 and None not in classes:
        pairing.report("entity", "other pronoun", a, a.extent(i), b.extent(j), plain=True)


def _is_rounded(first: Value, second: Value) -> bool:
    """ "$65 billion" for "$64.7 billion". Years, dates and times are never rounded."""
    if first.kind not in ("number", "money", "measure", "percent") or first.unit != second.unit:
        return False
    short, long = sorted((Fraction(first.value), Fraction(second.value)), key=_digits)
    year = first.kind == "number" and 1000 <= short <= 2100
    converted = first.kind == "measure" and _digits(long) > 5  # "3 km" for "two miles"
    margin = abs(long) / (12 if converted else 40)
    return not year and _digits(short) < _digits(long) and abs(short - long) < margin


def _digits(number: Fraction) -> int:
    return len(f"{float(min(abs(number), Fraction(10**30))):.6e}"[:8].rstrip("0"))


def _report_number(pairing: Pairing, i: int, j: int) -> None:
    a, b = pairing.a, pairing.b
    ours, theirs = a.text.values.get(i), b.text.values.get(j)
    if ours is None or theirs is None:
        return
    spoken = [view.text.tokens[slice(*view.extent(k))] for view, k in ((a, i), (b, j))]
    clues = _shared_place(a, i, j)
    if ours.kind == theirs.kind:
        if ours.kind == "date" and all(
            "?" in pair or pair[0] == pair[1]
            for pair in zip(ours.value, theirs.value, strict=False)
        ):
            return  # "3 May" and "3 May 2024"
        clues.append("rounded" if _is_rounded(ours, theirs) else ours.kind)
        before = {view.text.tokens[max(0, view.extent(k)[0] - 1)] for view, k in ((a, i), (b, j))}
        if len(before) > 1 and before & _HEDGES:
            clues.append("hedged")
    elif ours.value == theirs.value or any(set(x) <= set(y) for x, y in (spoken, spoken[::-1])):
        clues.append("same figure")  # "5" and "5 percent", "2007" and "May 2007"
    else:
        clues.append("other kind")
    if a.best[i] == 1 or b.best[j] == 1:
        clues.append("also said")
    kind = "entity" if ours.kind == "code" and ours.value[0].isalpha() else "number"
    pairing.report(kind, "number", a, a.extent(i), b.extent(j), clues, plain=True)


def _replaceable(view: View) -> list[int]:
    return [
        i
        for i in view.loose
        if view.ties[i] not in OPPOSED
        and view.ties[i] != Tie.OTHER_VALUE
        and view.text.keys[i] not in _QUESTION_WORDS
    ] + [
        i
        for i, kind in enumerate(view.text.kinds)
        if kind == Kind.RESOLVED and view.ties[i] != Tie.SAME and i not in view.loose
    ]


def _shared_place(a: View, i: int, j: int) -> list[str]:
    """The ways in which word `i` stands where word `j` of the other text does."""
    b = a.other
    place = ["aligned"] if a.partners[i] == j else []
    if (a.partners[i - 1] == j - 1 and j) if i else not j:
        place.append("same left")
    last, their_last = len(a.firm) - 1, len(b.firm) - 1
    if a.partners[i + 1] == j + 1 if i < last else j == their_last:
        place.append("same right")
    head, their_head = a.text.heads[i], b.text.heads[j]
    if (head == i and their_head == j) or (head != i and a.partners[head] == their_head):
        place.append("same head")
    return place


def _report_replacement(pairing: Pairing, i: int, j: int, place: list[str]) -> None:
    a, b = pairing.a, pairing.b
    ours, theirs = a.text.terms[i], b.text.terms[j]
    sorts = SORTS[a.text.kinds[i]], SORTS[b.text.kinds[j]]
    spoken = {view.text.tokens[view.extent(k)[0]] for view, k in ((a, i), (b, j))}
    if len(spoken) == 1 and sorts[0] != "pronoun":
        return
    if ours.key[0] == theirs.key[0] and ours.key.endswith(".") != theirs.key.endswith("."):
        return  # "Fla." and "Florida"
    aligned = a.partners[i] == j
    cosine = a.cosines[i] if aligned else 0.0
    sort = sorts[0] if sorts[0] == sorts[1] else "mixed"
    clues = [
        sort,
        f"place {len(place) - aligned}",
        f"valence {min(3, int(abs(ours.valence - theirs.valence) * 10))}",
        f"size {min(2, int(3 * min(ours.size, theirs.size)))}",
    ]
    # In a short text the graded score has already paid for the word; in a long one it hardly has.
    clues += [f"over {step} words" for step in (10, 14, 18, 24) if len(a.firm) + len(b.firm) > step]
    if sort != "name":  # like names are no more likely to be one thing: Austria, Australia
        clues += [f"cosine over {step}" for step in (0.15, 0.3, 0.45, 0.6, 0.75) if cosine > step]
    if aligned and a.ties[i]:
        clues.append(f"tie {Tie(a.ties[i]).name.lower()}")
    if sort == "mixed" and {"name", "pronoun"} & set(sorts):
        clues.append("may be one thing")
    if len(spoken) == 1:
        clues.append("same pronoun")
    if ours.key[:4] == theirs.key[:4] or ours.key in theirs.key or theirs.key in ours.key:
        clues.append("alike in spelling")
    if sort == "noun" and not all(load_wordnet().senses(t.key, "n") for t in (ours, theirs)):
        clues.append("unlisted")
    kind = "substitution" if {"verb", "adjective", "adverb"} >= set(sorts) else "entity"
    rival = sort == "name" or (aligned and a.ties[i] == Tie.CONTRAST)
    if rival:
        clues = [c for c in clues if not c.startswith(("over", "valence"))]
    import os

    plain = rival or len(place) - aligned >= int(os.environ.get("PL", 9))
    pairing.report(
        kind, "rival" if rival else "replacement", a, a.phrase(i), b.phrase(j), clues, plain=plain
    )
