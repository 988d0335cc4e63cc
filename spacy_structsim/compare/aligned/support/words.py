"""Which of a claim's words need support, and which words of a passage give it."""

from collections.abc import Iterator, Set
from functools import lru_cache

from spacy_structsim.compare.aligned.conflicts.pairing import ALIKE, OPPOSED, SORTS
from spacy_structsim.compare.aligned.conflicts.slots import ROLES
from spacy_structsim.compare.aligned.support.figures import gives_figure
from spacy_structsim.compare.reading.acronyms import long_forms
from spacy_structsim.compare.reading.relations import LexicalRelation
from spacy_structsim.compare.reading.text import Kind, Text
from spacy_structsim.lexicon.morphology import CACHE_SIZE
from spacy_structsim.lexicon.wordlists import word_groups, word_set
from spacy_structsim.lexicon.wordnet import load_wordnet

__all__ = ["ASSERTING", "PLACEHOLDERS", "Names", "is_nominal", "needing_support", "says"]

Names = Set[tuple[str, str]]  # the sources' names in parts, as ("curie", "marie")

ASSERTING = word_set("support", "asserting")
PLACEHOLDERS = word_set("support", "placeholders")
_DOCUMENTS = word_set("support", "documents")
_CONNECTIVES = word_set("support", "connectives")
_PORTIONS = word_set("support", "portions")
_KINDS = {(x, group[0]) for group in word_groups("support", "kinds") for x in group[1:]}
_SPEAKERS = word_set("support", "speakers")
# The least cosine at which words with each tie say the same. Chosen on SICK train and trial.
_LEAST_COSINE = {LexicalRelation.NONE: 0.5, LexicalRelation.KIND: 0.5, LexicalRelation.LOOSE: 0.2}
_SENSES = 2


def is_nominal(text: Text, word: int) -> bool:
    """Whether the word is a noun, a name or a pronoun."""
    return SORTS[text.kinds[word]] in ("noun", "name", "pronoun")


def needing_support(claim: Text, passage: Text, names: Names, topics: Set[str]) -> list[int]:
    """The claim's words, less those that say nothing of their own."""
    exempt = {*_frame(claim), *_known_name_parts(claim, passage, names)}
    exempt.update(_of_headings(claim, passage, topics))
    for _, words in long_forms(passage, claim):  # its last word stands for the whole
        exempt.update(words[:-1])
    exempt |= {x.head for x in claim.arcs if x.family == "of" and claim.keys[x.head] in _PORTIONS}
    for i, (key, kind) in enumerate(zip(claim.keys, claim.kinds, strict=True)):
        rough = any(x.start <= claim.extents[i][0] < x.end for x in map(claim.bound, claim.values))
        if kind != Kind.NAME and (kind >= Kind.LINKER or key in _CONNECTIVES or rough):
            exempt.add(i)
    return [i for i in range(len(claim.keys)) if i not in exempt]


def _of_headings(claim: Text, passage: Text, topics: Set[str]) -> Iterator[int]:
    """Under the heading "Canada", "in Canada" is given; but no party to a verb is."""
    unsaid = {i for i, key in enumerate(claim.keys) if key in topics and key not in passage.keys}
    for arc in claim.arcs:
        if arc.dependent in unsaid and is_nominal(claim, arc.dependent):
            own = (x for x in passage.arcs if x.family == arc.family)  # "in Norway" overrides it
            overridden = any(passage.kinds[x.dependent] == Kind.NAME for x in own)
            if arc.family not in (*ROLES, "peer", "same", "kind") and not overridden:
                yield arc.dependent


def _frame(claim: Text) -> Iterator[int]:
    """ "The report says that" and "according to the text"."""
    reports = {arc.head for arc in claim.arcs if arc.family == "content"}
    for arc in claim.arcs:
        if claim.keys[arc.dependent] in _DOCUMENTS:
            if arc.head in reports and claim.keys[arc.head] in ASSERTING:
                yield from (arc.head, arc.dependent)
            elif arc.family.startswith("accord"):
                yield arc.dependent


def _known_name_parts(claim: Text, passage: Text, names: Names) -> Iterator[int]:
    """ "Marie" needs no support where the passage has "Curie" or "she" alone."""
    named = {arc.head for arc in passage.arcs if arc.family == "name"}
    bare = {key for j, key in enumerate(passage.keys) if j not in named}
    for arc in claim.arcs:
        head, part = claim.keys[arc.head], claim.keys[arc.dependent]
        if arc.family == "name" and head in bare and (head, part) in names:
            yield arc.dependent


def says(passage: Text, j: int, claim: Text, i: int, relation: LexicalRelation) -> bool:
    """Whether the passage's word `j` says all that the claim's word `i` does."""
    kind, theirs = claim.kinds[i], passage.kinds[j]
    ours, other = claim.keys[i], passage.keys[j]
    if kind == theirs == Kind.VALUE:
        return gives_figure(passage, j, claim, i)
    if relation == LexicalRelation.SAME or (
        claim.spoken(i) == passage.spoken(j) and _is_unresolved(kind, theirs)
    ):
        return True
    if Kind.VALUE in (kind, theirs):
        return False
    denied = any(j in negation.reach for negation in passage.negations)
    if kind == Kind.PRONOUN or ours in PLACEHOLDERS:
        other_person = theirs == Kind.PRONOUN and not _SPEAKERS.isdisjoint((ours, other))
        # "No dog barks" is not "nothing barks".
        narrower = denied and ours in PLACEHOLDERS and other not in PLACEHOLDERS
        return is_nominal(passage, j) and not other_person and not narrower
    if _is_name(claim, i) or theirs in (Kind.NAME, Kind.LINKER):
        return relation == LexicalRelation.LISTED
    if relation in ALIKE:  # of two words that no dictionary has, neither is a misspelling
        return relation != LexicalRelation.SPELLING or _is_listed(ours) or _is_listed(other)
    if relation in OPPOSED or relation == LexicalRelation.CONTRAST or SORTS[kind] != SORTS[theirs]:
        return False
    if pos := "n" if is_nominal(claim, i) else "v" * (SORTS[kind] == "verb"):
        general, specific = (other, ours) if denied else (ours, other)
        if _is_kind_of(specific, general, pos) or _is_kind_of(general, specific, pos):
            return _is_kind_of(specific, general, pos)
    cosine = claim.terms[i].cosine_with(passage.terms[j])
    return cosine >= _LEAST_COSINE.get(relation, 2.0) and _is_listed(ours) and _is_listed(other)


def _is_unresolved(ours: int, theirs: int) -> bool:
    """ "She" is not "she" where each is known to be another woman."""
    return ours != Kind.RESOLVED or theirs == Kind.PRONOUN


def _is_name(text: Text, word: int) -> bool:
    """Whether the word is tagged as a name, or has a capital in the middle of its sentence."""
    token = text.extents[word][1] - 1
    capital = token > text.bounds[0] and text.cased[token] != text.tokens[token]
    return text.kinds[word] == Kind.NAME or (capital and SORTS[text.kinds[word]] != "pronoun")


@lru_cache(CACHE_SIZE)
def _is_listed(word: str) -> bool:
    """Two words that no dictionary has, such as two drugs, may have like vectors by spelling."""
    return any(load_wordnet().senses(word, pos) for pos in "nvar")


def _is_kind_of(specific: str, general: str, pos: str) -> bool:
    senses = load_wordnet().senses("person" if general == "people" else general, pos)[:_SENSES]
    return (specific, general) in _KINDS or not _classes(specific, pos).isdisjoint(senses)


@lru_cache(CACHE_SIZE)
def _classes(word: str, pos: str) -> frozenset[int]:
    wordnet = load_wordnet()
    found: set[int] = set()
    level = set(wordnet.senses(word, pos)[:_SENSES])
    while level := {parent for sense in level for parent in wordnet.hypernyms(sense)} - found:
        found |= level
    return frozenset(found)
