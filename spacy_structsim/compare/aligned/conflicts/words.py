"""One word in the place of another."""

from collections.abc import Iterator

from spacy_structsim.compare.aligned.conflicts.pairing import OPPOSED, SORTS, Pairing, View
from spacy_structsim.compare.aligned.conflicts.surface import shared_place
from spacy_structsim.compare.reading.relations import LexicalRelation
from spacy_structsim.compare.reading.terms import Term
from spacy_structsim.compare.reading.text import Kind
from spacy_structsim.lexicon.morphology import lemma_of
from spacy_structsim.lexicon.wordlists import word_set, word_table
from spacy_structsim.lexicon.wordnet import load_wordnet

__all__ = ["word_conflicts"]

_PRONOUNS = word_table("grammar", "pronouns")
_QUESTION_WORDS = word_set("grammar", "question words")
_SYNONYMOUS = {LexicalRelation.SYNONYM, LexicalRelation.LISTED}
_COMMON = 20  # uses in WordNet's corpus
_MOST_UNSHARED = 12  # with more words changed than this, no single one stands out


def word_conflicts(pairing: Pairing) -> None:
    """Report words that are replaced by others which are not their synonyms."""
    a, b = pairing.a, pairing.b
    for i, relation in enumerate(a.word_relations):
        if relation == LexicalRelation.SAME and a.text.kinds[i] == Kind.RESOLVED:
            _compare_pronouns(pairing, i, a.partners[i])
        elif relation == LexicalRelation.SAME and a.text.kinds[i] == Kind.ADJECTIVE:
            _compare_participles(pairing, i, a.partners[i])
        elif relation in _SYNONYMOUS and _are_two_names(a, i, a.partners[i]):
            _report_name(pairing, i, a.partners[i], shared_place(a, i, a.partners[i]))
    ours, theirs = _replaceable(a), _replaceable(b)
    if len(ours) + len(theirs) > _MOST_UNSHARED or not (ours and theirs):
        return
    names = _only_name(a, ours), _only_name(b, theirs)
    places = [(shared_place(a, i, j), i, j) for i in ours for j in theirs]
    used_a, used_b = set(), set()
    for place, i, j in sorted(places, key=lambda x: (x[1:] != names, -len(x[0]), x[1:])):
        # Wherever they stand, "elbow" rules out "hip", and each text's one new name the other's.
        rivals = (i, j) == names or (
            "aligned" in place and a.word_relations[i] == LexicalRelation.CONTRAST
        )
        if (rivals or place not in ([], ["aligned"])) and i not in used_a and j not in used_b:
            used_a.add(i)
            used_b.add(j)
            _report_replacement(pairing, i, j, place)


def _are_two_names(a: View, i: int, j: int) -> bool:
    """ "Oak Street" is not "Oak Road", though as ordinary words the two are synonyms.

    Acronyms, and words that are only ever names, may name one thing: "US", "America".
    """
    return all(
        view.text.kinds[k] == Kind.NAME
        and view.best[k] < 1
        and view.text.terms[k].frequency
        and (word := view.text.cased[view.extent(k)[0]]).istitle()
        and not word.endswith(".")
        for view, k in ((a, i), (a.other, j))
    )


def _only_name(view: View, words: list[int]) -> int | None:
    """The head of the one name among these words, if there is just one."""
    kinds, heads = view.text.kinds, view.text.heads
    names = {i for i in words if kinds[i] == Kind.NAME}
    tops = [i for i in names if heads[i] == i or heads[i] not in names]
    return tops[0] if len(tops) == 1 else None


def _compare_pronouns(pairing: Pairing, i: int, j: int) -> None:
    """ "He" and "she" are not one person, even if both were resolved to the same name."""
    a, b = pairing.a, pairing.b
    classes = {_PRONOUNS.get(view.text.tokens[view.extent(k)[0]]) for view, k in ((a, i), (b, j))}
    if len(classes) == 2 and None not in classes:
        pairing.report("entity", "other pronoun", a, a.extent(i), b.extent(j), plain=True)


def _compare_participles(pairing: Pairing, i: int, j: int) -> None:
    """ "Bored" and "boring" are both read as "bore"."""
    a, b = pairing.a, pairing.b
    endings = {view.text.tokens[view.extent(k)[0]][-2:] for view, k in ((a, i), (b, j))}
    if endings == {"ed", "ng"} and b.text.kinds[j] == Kind.ADJECTIVE:
        pairing.report("substitution", "participle", a, a.extent(i), b.extent(j))


def _replaceable(view: View) -> list[int]:
    return [
        i
        for i in view.unshared
        if view.word_relations[i] not in OPPOSED
        and view.word_relations[i] != LexicalRelation.OTHER_VALUE
        and view.text.keys[i] not in _QUESTION_WORDS
    ] + [
        i
        for i, kind in enumerate(view.text.kinds)
        if kind == Kind.RESOLVED
        and view.word_relations[i] != LexicalRelation.SAME
        and i not in view.unshared
    ]


def _report_replacement(pairing: Pairing, i: int, j: int, place: list[str]) -> None:
    a, b = pairing.a, pairing.b
    ours, theirs = a.text.terms[i], b.text.terms[j]
    sorts = SORTS[a.text.kinds[i]], SORTS[b.text.kinds[j]]
    spoken = {view.text.tokens[view.extent(k)[0]] for view, k in ((a, i), (b, j))}
    if len(spoken) == 1 and sorts[0] != "pronoun":
        return
    if ours.key[0] == theirs.key[0] and ours.key.endswith(".") != theirs.key.endswith("."):
        return  # "Fla." and "Florida"
    if sorts == ("name", "name"):
        _report_name(pairing, i, j, place)
        return
    aligned = "aligned" in place
    relation, cosine = (
        (LexicalRelation(a.word_relations[i]), a.cosines[i])
        if aligned
        else (LexicalRelation.NONE, 0.0)
    )
    sort = sorts[0] if sorts[0] == sorts[1] else "mixed"
    features = [sort, f"place {len(place) - aligned}"]
    kind = "substitution" if {"verb", "adjective", "adverb"} >= set(sorts) else "entity"
    if relation == LexicalRelation.CONTRAST:
        pairing.report(kind, "contrast", a, a.phrase(i), b.phrase(j), features, plain=True)
        return
    features += _word_features(ours, theirs, sort)
    features += [f"cosine over {step}" for step in (0.15, 0.3, 0.45, 0.6, 0.75) if cosine > step]
    # In a short text the graded score has already paid for the word; in a long one it hardly has.
    features += [
        f"over {step} words" for step in (10, 14, 18, 24) if len(a.matched) + len(b.matched) > step
    ]
    if relation:
        features.append(f"tie {relation.name.lower()}")
    if sort == "mixed" and {"name", "pronoun"} & set(sorts):
        features.append("may be one thing")
    if len(spoken) == 1:
        features.append("same pronoun")
    pairing.report(kind, "replacement", a, a.phrase(i), b.phrase(j), features)


def _word_features(ours: Term, theirs: Term, sort: str) -> Iterator[str]:
    yield f"size {min(2, int(3 * min(ours.size, theirs.size)))}"
    yield f"valence {min(3, int(abs(ours.valence - theirs.valence) * 10))}"
    if ours.key[:4] == theirs.key[:4] or ours.key in theirs.key or theirs.key in ours.key:
        yield "alike in spelling"
    if sort == "noun" and not all(load_wordnet().senses(t.key, "n") for t in (ours, theirs)):
        yield "unlisted"
    elif ours.field == theirs.field:
        yield f"{sort} of one field"


def _report_name(pairing: Pairing, i: int, j: int, place: list[str]) -> None:
    """Names with like vectors are no more likely to be one thing: Austria, Australia."""
    a, b = pairing.a, pairing.b
    if _abbreviates(a, i) or _abbreviates(b, j):
        return
    ours, theirs = a.text.terms[i], b.text.terms[j]
    short, long = sorted((ours.key.rstrip("."), theirs.key.rstrip(".")), key=len)
    # "Sam Hills" is no long form of "Sam Hill".
    is_plural = lemma_of(long, "NNS") == short and (ours.frequency or theirs.frequency)
    relation = LexicalRelation.SYNONYM if is_plural else ours.relation_to(theirs)
    features = [f"place {len(place) - ('aligned' in place)}", f"tie {relation.name.lower()}"]
    if short in long and relation not in _SYNONYMOUS:
        features.append("one holds the other")  # "Pak", "Pakistan"
    if ours.frequency > _COMMON or theirs.frequency > _COMMON:
        features.append("common word")  # a headline's capitals make any word a name
    if ours.field == theirs.field:
        features.append("one field")
    pairing.report("entity", "other name", a, a.phrase(i), b.phrase(j), features, plain=True)


def _abbreviates(view: View, word: int) -> bool:
    """Whether the word is the initials of a name in the other text: "IMF"."""
    key, other = view.text.keys[word], view.other
    initials = [other.text.keys[j][0] for j in other.unshared if other.text.kinds[j] == Kind.NAME]
    return len(key) > 1 and key in "".join(initials)
