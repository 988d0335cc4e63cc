"""Which words introduce a referent, and which only help to name another's."""

from spacy_structsim.lexicon.morphology import LEMMATISED, lemma_of, noun_class
from spacy_structsim.lexicon.negation import NEGATORS
from spacy_structsim.lexicon.quantities import Quantity, find_quantities
from spacy_structsim.lexicon.wordlists import word_set, word_table
from spacy_structsim.structure.drs.draft import NOMINAL, Draft
from spacy_structsim.structure.drs.roles import ABSTRACT, AMOUNT, ANIMATE, THING
from spacy_structsim.structure.drs.structure import Value

__all__ = ["GENDERS", "add_referents", "argument_kind", "is_animate"]

GENDERS = word_table("grammar", "genders")
_PRONOUN_CONCEPTS = word_table("grammar", "pronoun concepts")
_PARTITIVES = word_set("grammar", "partitives")
_MULTIPLES = word_set("grammar", "multiples")
_RELATIVES = word_set("grammar", "relative pronouns")
_OPERATORS = NEGATORS.union(
    word_table("grammar", "quantifying adverbs"), word_table("grammar", "modal adverbs"), {"no"}
)
_QUANTIFIERS = word_table("grammar", "quantifiers")
_ANIMATE_PRONOUNS = frozenset({"i", "we", "you", "he", "she", "they", "who", "someone"})
_KINDS = {  # by WordNet's class of the noun
    **dict.fromkeys(("person", "animal"), ANIMATE),
    **dict.fromkeys(
        ("artifact", "body", "food", "location", "object", "plant", "substance", ""), THING
    ),
    **dict.fromkeys(("quantity", "time"), AMOUNT),
}

_SORTS = {
    **dict.fromkeys(("NN", "NNS", "FW", "ADD", "XX", "UH"), "entity"),
    **dict.fromkeys(("NNP", "NNPS"), "name"),
    **dict.fromkeys(("PRP", "PRP$", "WP", "WP$", "WRB"), "pronoun"),
    **dict.fromkeys(("VB", "VBD", "VBG", "VBN", "VBP", "VBZ"), "event"),
    **dict.fromkeys(("JJ", "JJR", "JJS", "RB", "RBR", "RBS", "AFX"), "state"),
    "CD": "entity",  # "the red one"; real numbers become values
}
_FUNCTIONAL = frozenset({
    "aux", "auxpass", "punct", "cc", "preconj", "mark", "expl", "case", "prt", "prep", "agent",
    "neg", "det", "predet",
})  # fmt: skip
_ARGUMENTS = frozenset({"nsubj", "nsubjpass", "dobj", "pobj", "attr", "dative", "appos"})


def add_referents(draft: Draft) -> None:
    """Give each content word a sort and a concept, and merge the words of one name."""
    parse, sorts = draft.parse, draft.sorts
    parse.lemmas = [
        lemma_of(word, tag) if tag in LEMMATISED else word
        for word, tag in zip(parse.lower, parse.tags, strict=True)
    ]
    concepts = draft.concepts = parse.lemmas[:]
    for i, (word, tag, dep) in enumerate(zip(parse.lower, parse.tags, parse.deps, strict=True)):
        if word in _MULTIPLES and (tag in ("PDT", "DT") or dep == "predet"):
            sorts[i] = "state"
        elif dep in _FUNCTIONAL or word in _OPERATORS:
            continue
        elif word in _PRONOUN_CONCEPTS and tag != "NNP" and tag[:2] != "VB":
            sorts[i], concepts[i] = "pronoun", _PRONOUN_CONCEPTS[word]
        elif dep in _ARGUMENTS and tag in ("DT", "WDT"):
            sorts[i] = "pronoun"
        elif not (dep == "amod" and word in _QUANTIFIERS):
            sorts[i] = _SORTS.get(tag, "")
    for quantity in find_quantities(parse.words, parse.spaces, parse.tags):
        _value(draft, quantity)
    for i, dep in enumerate(parse.deps):
        if dep == "prt":
            _phrasal_verb(draft, i)
        elif dep == "relcl":
            _relative_pronoun(draft, i)
        elif sorts[i] == "name" and dep != "compound":
            _multiword_name(draft, i)
        if dep in _ARGUMENTS and parse.lemmas[i] in _PARTITIVES:
            _partitive(draft, i)


def is_animate(draft: Draft, token: int) -> bool:
    """Whether the referent is likely a person, an animal or a body of people."""
    return argument_kind(draft, token) == ANIMATE


def argument_kind(draft: Draft, token: int) -> int:
    """Whether the referent is animate, a thing, something abstract, or an amount."""
    token = draft.referent(token)
    sort = draft.sorts[token]
    if sort == "pronoun":
        return ANIMATE if draft.concepts[token] in _ANIMATE_PRONOUNS else THING
    word = draft.parse.lemmas[token]
    if sort == "entity":
        return ANIMATE if word in ("people", "police") else _KINDS.get(noun_class(word), ABSTRACT)
    if sort == "name":
        is_thing = noun_class(word) in ("location", "object", "time", "communication")
        return THING if is_thing and word not in GENDERS else ANIMATE
    return AMOUNT if sort == "value" else ABSTRACT


def _value(draft: Draft, quantity: Quantity) -> None:
    """ "half a gram" is one referent, introduced by its word that is highest in the tree."""
    parse = draft.parse
    words = range(quantity.start, quantity.end)
    tops = [i for i in words if parse.heads[i] not in words or parse.heads[i] == i]
    head = max(tops, key=lambda i: (parse.deps[i] not in _FUNCTIONAL, len(parse.children[i]), i))
    for i in words:
        if i != head:
            draft.merge(i, head)
            parse.deps[i] = "ROOT" if parse.heads[i] == i else "part"
    draft.sorts[head] = "value"
    draft.concepts[head] = f"{quantity.value} {quantity.unit}".strip()
    draft.extents[head] = (quantity.start, quantity.end)
    draft.values.append(Value(head, *quantity))
    if parse.tags[head][:2] == "VB":
        parse.tags[head] = "CD"


def _phrasal_verb(draft: Draft, particle: int) -> None:
    """ "She gave the plan up": one concept, "give up"."""
    verb = draft.parse.heads[particle]
    if draft.sorts[verb] == "event" and not draft.sorts[particle]:
        draft.concepts[verb] += " " + draft.parse.lower[particle]
        draft.merge(particle, verb)


def _multiword_name(draft: Draft, last: int) -> None:
    """ "New York City" is one referent, introduced by its head word."""
    parse = draft.parse
    start = i = last
    while i > 0 and i <= parse.heads[i - 1] <= last:
        i -= 1
        if parse.deps[i] == "compound" and draft.sorts[i] == "name":
            start = i
        elif parse.lower[i] != "-":
            break
    if start < last:
        words = [word for word in parse.lower[start : last + 1] if word != "-"]
        draft.concepts[last] = " ".join(words)
        draft.extents[last] = (start, last + 1)
        for i in range(start, last):
            draft.merge(i, last)


def _relative_pronoun(draft: Draft, verb: int) -> None:
    """ "The boy who ran", "the boy by whom ...", "the boy whose dog ...": all are the boy."""
    parse = draft.parse
    noun = parse.heads[verb]
    for i in range(noun + 1, verb):
        if parse.lower[i] not in _RELATIVES or parse.deps[i] in ("mark", "det"):
            continue
        above = i
        while noun < above < verb and parse.deps[above] not in ("relcl", "ROOT"):
            above = parse.heads[above]
        if above >= verb:
            draft.merge(i, noun)
            if parse.lemmas[verb] != "be":
                draft.relate("equality", noun, i, anchor=verb, slot="relative")
            return


def _partitive(draft: Draft, part: int) -> None:
    """ "Some of the users" and "a lot of users" are about users."""
    parse = draft.parse
    if parse.word_after(part) != "of":
        return
    if parse.lemmas[part] in ("number", "rest") and not draft.has_word(part, "a"):
        return
    whole = parse.child(part + 1, "pobj")
    if whole is not None and draft.sorts[whole] in NOMINAL and draft.sorts[part] != "value":
        draft.merge(part, whole)
