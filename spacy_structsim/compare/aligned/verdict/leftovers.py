"""The words and tokens of one text for which the other has no equivalent."""

from collections.abc import Iterator
from functools import lru_cache

from spacy_structsim.compare.aligned.conflicts import View
from spacy_structsim.compare.aligned.conflicts.pairing import AKIN, ALIKE, OPPOSED, SORTS
from spacy_structsim.compare.reading.acronyms import long_forms
from spacy_structsim.compare.reading.relations import OPPOSITE_PARTICLES, LexicalRelation
from spacy_structsim.compare.reading.text import Kind, Text, family_of, spelt_out
from spacy_structsim.compare.results import Extent
from spacy_structsim.lexicon.morphology import CACHE_SIZE
from spacy_structsim.lexicon.negation import NEGATIVE_WORDS
from spacy_structsim.lexicon.spelling import is_known, is_typo
from spacy_structsim.lexicon.wordlists import word_set
from spacy_structsim.lexicon.wordnet import load_wordnet

__all__ = ["has_leftovers", "is_bare_replacement", "unaccounted", "unread", "unsaid_linkers"]

_LIGHT = word_set("meaning", "light words")
_LIGHT_PHRASES = word_set("meaning", "light phrases")
_WEAK_LINKERS = word_set("meaning", "weak linkers")
_SIDE_EFFECTS = word_set("meaning", "side effects") | {"the"}
_CLASSIFIERS = word_set("meaning", "classifiers")
_NEAR = 0.3  # the cosine of two words that may stand for each other amid a rewording


def unread(text: Text, other: Text) -> Iterator[Extent]:
    """The tokens of one text alone that the reading made nothing of, and that are no English."""
    theirs = set(other.tokens[slice(*other.bounds)])
    for k in range(*text.bounds):
        token = text.tokens[k]
        is_own = token not in theirs and k not in text.courtesy and any(map(str.isalnum, token))
        if is_own and text.word_at(k) < 0 and not is_known(spelt_out(token, text.tags[k])):
            yield k, k + 1


def has_leftovers(a: View, b: View) -> bool:
    """Whether either text has a word that the other is not known to say.

    One word in the place of another must be its synonym. Amid a rewording, a related word will do,
    and a verb may be put in light words: "tighten", "make tight".
    """
    if is_bare_replacement(a, b) or _has_opposite_particles(a, b):
        return True
    ours, theirs = unaccounted(a, b), unaccounted(b, a)
    if ours and theirs:
        return True
    return not (_is_rephrased(a, b, ours) and _is_rephrased(b, a, theirs))


def _is_rephrased(view: View, other: View, words: list[int]) -> bool:
    """Whether one verb, or a linker, has other words in its place: "chase", "run after"."""
    text = view.text
    if unsaid_linkers(text, other.text) and not other.unshared:
        return False
    if not words:
        return True
    is_verb = SORTS[text.kinds[words[0]]] == "verb" and not _governs_clause(text, words[0])
    own_linker = (Kind.LINKER, False) in zip(
        other.text.kinds, (x == 1 for x in other.best), strict=True
    )
    return len(words) == 1 and is_verb and bool(other.unshared or own_linker)


def unsaid_linkers(text: Text, other: Text) -> list[int]:
    """ "Because", "until", "behind" and their like say something in themselves."""
    theirs = {arc.family for arc in other.arcs} | set(
        map(family_of, other.tokens[slice(*other.bounds)])
    )
    theirs = {family.lstrip("~") for family in theirs}
    found = []
    for i, (key, kind) in enumerate(zip(text.keys, text.kinds, strict=True)):
        if kind == Kind.LINKER and key not in _WEAK_LINKERS:
            families = {family_of(key)} | {
                arc.family
                for arc in text.arcs
                if arc.dependent == text.heads[i] or key in arc.name.split("_")  # due_to
            }
            if theirs.isdisjoint(family.lstrip("~") for family in families):
                found.append(i)
    return found


def _has_opposite_particles(a: View, b: View) -> bool:
    """ "Zoom in" and "zoom out", whatever the parser made of them."""
    ours, theirs = a.text.vocabulary - b.text.vocabulary, b.text.vocabulary - a.text.vocabulary
    if (
        len(a.text.negations) != len(b.text.negations)
        or LexicalRelation.CONVERSE in a.word_relations
    ):
        return False
    return any(
        x in ours and y in theirs for pair in OPPOSITE_PARTICLES for x, y in (pair, pair[::-1])
    )


def is_bare_replacement(a: View, b: View) -> bool:
    """Whether all that differs is one word for another, which is no synonym."""
    if len(a.unshared) != 1 or len(b.unshared) != 1:
        return False
    i, j = a.unshared[0], b.unshared[0]
    rest = (a.text.vocabulary ^ b.text.vocabulary) - {*a.text.spoken(i), *b.text.spoken(j)}
    if (
        rest - _SIDE_EFFECTS
        or a.word_relations[i] in OPPOSED
        or a.word_relations[i] == LexicalRelation.LOOSE
    ):
        return False
    is_typed = is_typo(a.text.spoken(i)[0], b.text.spoken(j)[0])
    return not is_typed and _senses(a.text.keys[i]).isdisjoint(_senses(b.text.keys[j]))


def unaccounted(view: View, other: View) -> list[int]:
    """The words for which the other text has neither an equivalent nor a related word."""
    text = view.text
    abbreviated = {i for i, _ in long_forms(text, other.text)}
    abbreviated.update(i for _, words in long_forms(other.text, text) for i in words)
    return [
        i
        for i in (*view.unshared, *_lookalikes(view))
        if not (
            SORTS[text.kinds[i]] == "pronoun"
            or view.word_relations[i] in OPPOSED  # the rules have weighed these two
            or i in abbreviated
            or _is_light(text, i, other.text)
            or _is_carrier(view, other, i)
            or any(_are_related(text, i, other, j) for j in range(len(other.text.keys)))
        )
    ]


def _lookalikes(view: View) -> list[int]:
    """ "Maria" for "Mario": a name or an address with other vowels is another."""
    text = view.text
    spelt = (
        i
        for i, relation in enumerate(view.word_relations)
        if relation == LexicalRelation.SPELLING and view.best[i] < 1
    )
    return [i for i in spelt if text.kinds[i] == Kind.NAME or not text.keys[i].isalpha()]


def _is_light(text: Text, word: int, other: Text) -> bool:
    start, end = text.extents[word]
    phrases = (text.tokens[start - back : end + on] for back, on in ((1, 0), (0, 1), (2, 0)))
    if any(" ".join(phrase) in _LIGHT_PHRASES for phrase in phrases):
        return True
    if any(text.bound(i).start <= start < text.bound(i).end for i in text.values):
        return True
    if text.keys[word] == "more":  # "more costly" for "costlier"
        return not {"JJR", "RBR"}.isdisjoint(other.tags[slice(*other.bounds)])
    is_thing = SORTS[text.kinds[word]] in ("noun", "name")
    return text.spoken(word) in (["one"], ["-"]) or (
        not is_thing and text.keys[word].split()[0] in _LIGHT
    )


def _is_carrier(view: View, other: View, word: int) -> bool:
    """ "*Exerts* a pull" for "pulls", "four *people*" for "four": the word only carries another."""
    text, sort = view.text, SORTS[view.text.kinds[word]]
    for arc in text.arcs:
        if arc.head == word and (j := view.matched[arc.dependent]) >= 0:
            ours, theirs = SORTS[text.kinds[arc.dependent]], SORTS[other.text.kinds[j]]
            if sort == "verb" and ours == "noun" and theirs == "verb" and arc.family == "undergoer":
                return text.keys[word] not in NEGATIVE_WORDS
            if ours in ("value", "name") and text.keys[word] in _CLASSIFIERS:
                return True
    return False


@lru_cache(CACHE_SIZE)
def _senses(word: str, widely: bool = False) -> frozenset[int]:
    """All the word's senses, however rare; `widely`, also those next to them in WordNet."""
    wordnet = load_wordnet()
    senses = {sense for pos in "nvar" for sense in wordnet.senses(word, pos)}
    near = (x for sense in senses for x in (*wordnet.hypernyms(sense), *wordnet.similar(sense)))
    return frozenset(senses.union(near) if widely else senses)


def _are_related(text: Text, i: int, other: View, j: int) -> bool:
    ours, theirs = text.terms[i], other.text.terms[j]
    spellings = " ".join(text.spoken(i)), " ".join(other.text.spoken(j))
    relation = ours.relation_to(theirs)
    if text.kinds[i] in (Kind.NAME, Kind.VALUE) or not ours.key.replace(" ", "").isalpha():
        return spellings[0] == spellings[1] or relation in ALIKE - {LexicalRelation.SPELLING}
    if relation in AKIN or spellings[0] == spellings[1] or is_typo(*spellings):
        return True
    if j not in other.unshared or relation in (LexicalRelation.SIBLING, LexicalRelation.CONTRAST):
        return False
    # The vectors of words that no dictionary has are alike by their spelling alone.
    is_near = ours.cosine_with(theirs) >= _NEAR and all(map(is_known, spellings))
    short, long = sorted((ours.key, theirs.key), key=len)
    is_derived = len(short) > 2 and long.startswith(short) and ours.cosine_with(theirs) >= _NEAR
    is_next = _senses(short) & _senses(long, widely=True) or _senses(long) & _senses(
        short, widely=True
    )
    return relation == LexicalRelation.KIND or is_near or is_derived or bool(is_next)


def _governs_clause(text: Text, word: int) -> bool:
    """ "Tried to pay" is not "paid", however the rest is put."""
    return any(arc.head == word and arc.family == "content" for arc in text.arcs)
