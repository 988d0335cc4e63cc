"""Negations and opposites. Two of them cancel: "not unpaid", or "not small" beside "big"."""

from spacy_structsim.compare.aligned.conflicts.converses import is_converse
from spacy_structsim.compare.aligned.conflicts.pairing import OPPOSED, SORTS, Pairing, View
from spacy_structsim.compare.reading.relations import LexicalRelation
from spacy_structsim.compare.reading.text import Kind, TextOperator
from spacy_structsim.lexicon.negation import NEGATING_WORDS, NEGATIVE_WORDS
from spacy_structsim.lexicon.wordlists import word_set

__all__ = ["polarity_conflicts"]

_HAVING = word_set("meaning", "verbs of having")


def polarity_conflicts(pairing: Pairing) -> None:
    """Report each negation and each pair of opposites that nothing cancels."""
    a, b = pairing.a, pairing.b
    opposites = [
        i
        for i, relation in enumerate(a.word_relations)
        if relation in OPPOSED and not _are_linkers(a, i) and not is_converse(pairing, i)
    ]
    ours, theirs = a.text.negations, b.text.negations
    if ours or theirs:
        ours, theirs = _unmatched(a, ours, theirs), _unmatched(b, theirs, ours)
        ours = [n for n in ours if not _cancels_opposite(a, n, opposites, pairing)]
        theirs = [n for n in theirs if not _cancels_opposite(b, n, opposites, pairing)]
        for negation in ours[:]:
            other = _nearby(a, negation, theirs)
            if other is not None:
                ours.remove(negation)
                theirs.remove(other)
                if a.matched[negation.focus] >= 0 and b.matched[other.focus] >= 0:
                    here, there = _extent(a, negation), _extent(b, other)
                    pairing.report("negation", "moved negation", a, here, there)
        for view, negations in ((a, ours), (b, theirs)):
            for negation in negations:
                _report_negation(pairing, view, negation)
    if not any(conflict.rule == "negation" for conflict in pairing.conflicts):
        _report_negative_word(pairing)
    for i in opposites:
        j = a.partners[i]
        features = [LexicalRelation(a.word_relations[i]).name.lower()]
        if a.best[i] == 1 or b.best[j] == 1:
            features.append("also said")
        if a.partners[a.text.heads[i]] == b.text.heads[j]:
            features.append("same head")
        rule = "user antonym" if a.word_relations[i] == LexicalRelation.USER_ANTONYM else "antonym"
        pairing.report("antonym", rule, a, a.extent(i), b.extent(j), features, plain=True)


def _report_negative_word(pairing: Pairing) -> None:
    """ "It is *missing* an office", "use was *denied*": a word that negates, in one text alone."""
    found = [
        (view, i)
        for view in (pairing.a, pairing.b)
        for i, key in enumerate(view.text.keys)
        if key in NEGATING_WORDS
        and view.best[i] < 1
        and view.word_relations[i] < LexicalRelation.SPELLING
    ]
    if len(found) == 1:
        view, i = found[0]
        other, partner = view.other, view.partners[i]
        features = ["like its partner" if view.matched[i] >= 0 else "unlike"]
        features += [view.text.keys[i], SORTS[view.text.kinds[i]]]
        if any(operator.kind == "not" for operator in other.text.operators):
            features.append("other negates")
        there = other.extent(partner) if partner >= 0 else None
        pairing.report("negation", "negating word", view, view.extent(i), there, features)


def _are_linkers(view: View, word: int) -> bool:
    """ "Before" and "after" are compared as relations, which may be said from either end."""
    kinds = view.text.kinds[word], view.other.text.kinds[view.partners[word]]
    return kinds == (Kind.LINKER, Kind.LINKER) and view.text.keys[word] not in ("on", "off")


def _unmatched(
    view: View, ours: list[TextOperator], theirs: list[TextOperator]
) -> list[TextOperator]:
    foci = {negation.focus for negation in theirs}
    answered = {view.other.counterpart(focus) for focus in foci}
    return [n for n in ours if view.counterpart(n.focus) not in foci and n.focus not in answered]


def _cancels_opposite(
    view: View, negation: TextOperator, opposites: list[int], pairing: Pairing
) -> bool:
    """ "Do not unplug it" and "keep it plugged in". `opposites` are words of the first text."""
    for word in (negation.focus, *negation.reach):
        own = word if view is pairing.a else view.partners[word]
        if own in opposites and _is_denied(view, negation, word):
            opposites.remove(own)
            pairing.a.explained.add(own)
            return True
    return False


def _is_denied(view: View, negation: TextOperator, word: int) -> bool:
    """ "Is not a *cheap* hotel" denies the adjective; "did not book a *cheap* hotel" does not."""
    text, focus = view.text, negation.focus
    if word == focus or SORTS[text.kinds[focus]] != "verb" or text.keys[focus] in _HAVING:
        return True
    head = text.heads[word]
    return head <= word or head == focus or SORTS[text.kinds[head]] not in ("noun", "name")


def _nearby(view: View, negation: TextOperator, theirs: list[TextOperator]) -> TextOperator | None:
    """A negation in the other text that covers some of the same words, or words that we lack."""
    reach = {view.partners[word] for word in negation.reach}
    for other in theirs:
        if reach.intersection(other.reach):
            return other
    for other in theirs:
        if view.matched[negation.focus] < 0 or view.other.matched[other.focus] < 0:
            return other
    return None


def _extent(view: View, negation: TextOperator) -> tuple[int, int]:
    start, end = view.extent(negation.focus)
    if (
        abs(negation.token - start) > 6
        or not view.text.bounds[0] <= negation.token < view.text.bounds[1]
    ):
        return start, end
    return min(start, negation.token), max(end, negation.token + 1)


def _touches_shared(view: View, word: int) -> bool:
    """Whether the word has an object or a complement that the other text has too."""
    return any(
        arc.head == word
        and arc.family not in ("actor", "sole")
        and view.matched[arc.dependent] >= 0
        for arc in view.text.arcs
    )


def _report_negation(pairing: Pairing, view: View, negation: TextOperator) -> None:
    other, focus = view.other, negation.focus
    partner = view.counterpart(focus)
    shared = sum(view.matched[word] >= 0 for word in negation.reach) / len(negation.reach)
    related = shared or _touches_shared(view, focus)
    if not related and partner < 0 and not other.unshared:
        return  # a remark that the other text leaves out
    features = [
        "focus loose" if focus in view.unshared else "focus shared",
        "all shared" if shared == 1 else "some shared" if related else "none shared",
    ]
    if negation.label:
        features.append(negation.label)
    linkers = [
        j for j, kind in enumerate(other.text.kinds) if kind == Kind.LINKER and other.best[j] < 1
    ]
    if any(other.text.keys[j] in NEGATIVE_WORDS for j in (*other.unshared, *linkers)):
        features.append("negative word")
    if any(operator.kind == "not" for operator in other.text.operators):
        features.append("both negate")
    if any(operator.kind in ("question", "if") for operator in view.text.operators):
        features.append("unasserted")
    there = other.extent(partner) if partner >= 0 else None
    pairing.report(
        "negation", "negation", view, _extent(view, negation), there, features, plain=True
    )
