"""One fact said from either end: opposite words, with their parties turned round."""

from spacy_structsim.compare.aligned.conflicts.pairing import SORTS, Pairing, View
from spacy_structsim.compare.reading.relations import LexicalRelation
from spacy_structsim.compare.reading.text import Kind

__all__ = ["is_converse"]


def is_converse(pairing: Pairing, word: int) -> bool:
    """Whether two opposites have their parties the other way round. If so, that is no swap.

    "A sold it to B", "B bought it from A"; "A is bigger than B", "B is smaller than A".
    """
    a, b = pairing.a, pairing.b
    partner = a.partners[word]
    if a.word_relations[word] != LexicalRelation.CONVERSE and not all(
        any(arc.family == "than" for arc in view.text.arcs) for view in (a, b)
    ):
        return False
    (subjects, others), (their_subjects, their_others) = _parties(a, word), _parties(b, partner)
    subjects, others = ({a.counterpart(i) for i in side} - {-1} for side in (subjects, others))
    if subjects & their_subjects or not (subjects & their_others or others & their_subjects):
        return False
    exchanged = subjects | their_subjects | ((others & their_others) - _objects(b, partner))
    a.explained.update([word, *(b.partners[j] for j in exchanged)])
    b.explained.update([partner, *exchanged])
    return True


def _parties(view: View, word: int) -> tuple[set[int], set[int]]:
    """Who a predicate is about, and who else takes part."""
    text = view.text
    if text.keys[word] in ("more", "less", "few"):
        word = text.heads[word]  # "is more *popular*"
        if SORTS[text.kinds[word]] == "noun":
            return _holders(view, word)
    predicates = {word}
    subjects: set[int] = set()
    others: set[int] = set()
    for arc in text.arcs:
        if arc.dependent == word and arc.family in ("modifier", "same", "kind"):
            subjects.add(arc.head)
            predicates.add(arc.head)  # "runs faster than", "a bigger house than"
    for arc in text.arcs:
        if arc.head in predicates and arc.family not in ("modifier", "name"):
            (subjects if arc.family in ("actor", "sole") else others).add(arc.dependent)
    verbs = {i for i in predicates if text.kinds[i] in (Kind.VERB, Kind.MAIN_VERB)}
    return subjects - verbs, others


def _holders(view: View, noun: int) -> tuple[set[int], set[int]]:
    """The two sides of "*Ann* has more money than *Bo*"."""
    arcs, heads = view.text.arcs, (noun, view.text.heads[noun])
    return (
        {arc.dependent for arc in arcs if arc.head in heads and arc.family == "actor"},
        {arc.dependent for arc in arcs if arc.head in heads and arc.family == "than"},
    )


def _objects(view: View, word: int) -> set[int]:
    return {a.dependent for a in view.text.arcs if a.head == word and a.family == "undergoer"}
