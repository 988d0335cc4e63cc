"""One structure for one meaning: constructions whose grammatical head says nothing itself."""

from bisect import bisect_left
from itertools import pairwise

from spacy_structsim.lexicon.wordlists import word_groups, word_set, word_table
from spacy_structsim.structure.drs.draft import NOMINAL, Draft
from spacy_structsim.structure.drs.structure import Value
from spacy_structsim.structure.parse import SUBJECTS

__all__ = ["simplify_constructions"]

_RAISING = word_table("grammar", "raising")
_RAISING_PASSIVES = word_set("grammar", "raising in the passive")
_LIGHT = {(verb, noun): meant for verb, noun, meant in word_groups("grammar", "light verbs")}
_LIGHT_VERBS = frozenset(verb for verb, _ in _LIGHT)
_IDIOM_NOUNS = ("place", "part")
_COMPOUND_PREPOSITIONS = word_set("grammar", "compound prepositions")
_IMPERSONAL = word_set("grammar", "impersonal verbs")
_ARITHMETIC = word_table("meaning", "arithmetic")
_OPERATORS = frozenset({*_ARITHMETIC, *_ARITHMETIC.values()})
_BESIDE_AUXILIARY = ("nsubj", "neg", "advmod", "punct", "cc", "parataxis")
_ONLY_AS = {"go": ("going", "gon"), "use": ("used",), "get": ("got",)}  # the forms that raise


def simplify_constructions(draft: Draft) -> None:
    """Merge copulas, clefts, raising verbs and light verbs into the words that they support."""
    for left, right in pairwise(draft.values):
        if _is_operation(draft, left, right):
            _operation(draft, left.token, left.end, right.token)
    for i, concept in enumerate(draft.concepts):
        if draft.sorts[i] == "event":
            if concept in ("be", "do", "have"):
                _tag_question(draft, i)
                _ellipsis(draft, i)
            if concept == "be" and draft.sorts[i] and i not in draft.elided:
                if not (_cleft(draft, i) or _pseudo_cleft(draft, i)):
                    _existential(draft, i)
                _adjectival_copula(draft, i)
            if concept in _LIGHT_VERBS:
                _light_verb(draft, i)
            if concept in _IMPERSONAL or (concept == "take" and _infinitive(draft, i) is not None):
                _drop_dummy_subject(draft, i)
        elif draft.parse.tags[i] == "MD":
            _ellipsis(draft, i)
        if concept in _RAISING and draft.sorts[i] in ("event", "state"):
            _raising(draft, i)


def _is_operation(draft: Draft, left: Value, right: Value) -> bool:
    """ "7 - 3" is one. "7-3", "5 mg - 10 mg", "from 5 - 10" and "5 - 10 people" are not."""
    parse, sign = draft.parse, left.end
    if sign + 1 != right.start or parse.lower[sign] not in _OPERATORS:
        return False
    if parse.lower[sign] == "-":
        is_spaced = parse.spaces[sign - 1] and parse.spaces[sign]
        if not is_spaced or parse.word_before(left.start) in ("from", "between"):
            return False
    above = parse.heads[right.token]
    if above >= right.end and draft.sorts[above] == "entity":
        return False
    _, end = draft.sentences[bisect_left(draft.sentences, (left.start + 1,)) - 1]
    return left.kind == right.kind == "number" and right.end <= end


def _operation(draft: Draft, first: int, sign: int, second: int) -> None:
    """The sign joins two numbers as a preposition would, however they were parsed."""
    parse = draft.parse
    for word in (sign, second):
        if parse.dominates(word, first):
            above = parse.heads[word]
            parse.attach(first, first if above == word else above, parse.deps[word])
            parse.attach(word, first, "dep")
    parse.attach(sign, first, "prep")
    parse.attach(second, sign, "pobj")
    draft.sorts[sign] = ""
    verb = parse.heads[first]
    has_predicate = parse.child(verb, "attr") not in (None, first)
    if verb != first and has_predicate and parse.child(verb, *SUBJECTS, "expl") is None:
        parse.attach(first, verb, "nsubj")  # "What is 7 - 3?"


def _drop_dummy_subject(draft: Draft, verb: int) -> None:
    """The "it" of "it rains" or "it is hard to say" refers to nothing."""
    subject = draft.parse.child(verb, "nsubj", "nsubjpass")
    if subject is not None and draft.parse.lower[subject] == "it":
        draft.sorts[subject] = ""


def _cleft(draft: Draft, copula: int) -> bool:
    """ "It was the van that hit the bus" says that the van hit the bus."""
    parse = draft.parse
    subject, focus = parse.child(copula, "nsubj"), parse.child(copula, "attr")
    if subject is None or focus is None or parse.lower[subject] != "it":
        return False
    clause = parse.child(focus, "relcl")
    if clause is None or draft.has_word(focus, "a", "an") or draft.is_infinitive(clause):
        return False
    draft.sorts[subject] = ""
    draft.merge(copula, clause)
    parse.attach(clause, copula, "cleft")
    return True


def _pseudo_cleft(draft: Draft, copula: int) -> bool:
    """ "What Ann bought was a car" and "Lisbon is where Ann lives" have one clause each."""
    parse = draft.parse
    clause, focus = parse.child(copula, "csubj"), parse.child(copula, "attr")
    if clause is None:
        clause, focus = parse.child(copula, "ccomp", "advcl"), parse.child(copula, "nsubj")
        if clause is None or parse.child(copula, "attr", "acomp", "prep") is not None:
            return False
    if focus is None or not parse.children[clause]:
        return False
    gap = parse.children[clause][0]
    if parse.lower[gap] not in ("what", "who", "where", "when") or parse.tags[focus][0] == "W":
        return False
    draft.merge(gap, focus)
    draft.merge(copula, clause)
    parse.attach(clause, copula, "cleft")
    return True


def _existential(draft: Draft, copula: int) -> None:
    """ "There is a cat on the mat" is "a cat is on the mat"; "there is a cat purring" purrs."""
    parse = draft.parse
    thing = parse.child(copula, "attr", "nsubj")
    holder = parse.heads[copula] if parse.deps[copula] == "xcomp" else copula  # "there used to be"
    if thing is None or parse.child(holder, "expl") is None:
        return
    parse.deps[thing] = "nsubj"
    clause = parse.child(thing, "acl", "relcl")
    if clause is not None and not draft.is_infinitive(clause):
        if parse.deps[clause] == "acl":
            draft.subjects[clause] = [thing]
            if parse.tags[clause] == "VBN":
                draft.passives.add(clause)
        draft.merge(copula, clause)
        parse.attach(clause, copula, "cleft")
    elif parse.child(copula, "prep") is None:
        for prep in parse.all_children(thing, "prep")[-1:]:
            if parse.lower[prep] not in ("of", "with", "for", "about"):
                parse.attach(prep, copula, "prep")


def _adjectival_copula(draft: Draft, copula: int) -> None:
    """In "the wire is red" the predicate is "red", as in "the red wire"."""
    parse = draft.parse
    if not draft.sorts[copula]:
        return
    adjective = parse.child(copula, "acomp")
    if adjective is None:
        adjective = _adjective_in_disguise(draft, copula)
        if adjective is None:
            return
        parse.deps[adjective] = "acomp"
    if f"{parse.lower[adjective]} {parse.word_after(adjective)}" in _COMPOUND_PREPOSITIONS:
        parse.deps[adjective] = "advmod"  # "is next to the bank" says where it is
    elif draft.sorts[adjective]:
        draft.merge(copula, adjective)
        extraposed = parse.child(copula, "xcomp", "ccomp", "advcl")
        if extraposed is not None and draft.has_word(extraposed, "to", "that"):
            _drop_dummy_subject(draft, copula)


def _adjective_in_disguise(draft: Draft, copula: int) -> int | None:
    """ "He is *Italian*" and "the server is *down*", which spaCy does not label as adjectives."""
    parse = draft.parse
    word = parse.child(copula, "attr")
    if word is None and parse.child(copula, "prep", "ccomp", "xcomp", "expl") is None:
        word = next((i for i in parse.all_children(copula, "advmod") if i > copula), None)
    if word is None or draft.sorts[word] != "state" or parse.child(word, "det") is not None:
        return None
    return None if parse.lower[word] in ("here", "there") else word


def _tag_question(draft: Draft, verb: int) -> None:
    """The "isn't he?" of "Tom is angry, isn't he?" says nothing of its own."""
    parse = draft.parse
    end = verb + 3 if parse.lower[verb + 1 : verb + 2] == ["n't"] else verb + 2
    if verb and parse.lower[verb - 1] == "," and parse.lower[end : end + 1] == ["?"]:
        for i in range(verb, end):
            draft.sorts[i], parse.deps[i] = "", "tag"


def _ellipsis(draft: Draft, helper: int) -> None:
    """In "Ann paid but Bo *did* not" and "Ann is ill and Bo *is* too", the predicate recurs."""
    parse = draft.parse
    subject = parse.child(helper, "nsubj")
    if subject is None or any(
        parse.deps[i] not in _BESIDE_AUXILIARY for i in parse.children[helper]
    ):
        return
    verb = parse.heads[helper] if parse.deps[helper] == "conj" else parse.child(helper, "parataxis")
    if verb is None or verb > helper or (predicate := draft.referent(verb)) in draft.raised:
        return
    sort = "state" if draft.concepts[helper] == "be" else "event"
    if draft.sorts[predicate] != sort or draft.concepts[predicate] == "be":
        return
    draft.sorts[helper], draft.concepts[helper] = sort, draft.concepts[predicate]
    draft.elided[helper] = verb
    for i in parse.all_children(helper, "advmod"):
        if parse.lower[i] in ("so", "too", "either"):
            draft.sorts[i] = ""
    if sort == "state":
        draft.relate_each("experiencer", helper, subject)


def _light_verb(draft: Draft, verb: int) -> None:
    """ "Ann made a decision" is "Ann decided": the noun is the event.

    In an idiom, the noun names no event, and is part of the verb: "*took* place".
    """
    parse = draft.parse
    for noun in parse.all_children(verb, "dobj", "nsubjpass"):
        meant = _LIGHT.get((draft.concepts[verb], draft.concepts[noun]))
        if meant and draft.concepts[noun] in _IDIOM_NOUNS and not parse.children[noun]:
            draft.concepts[verb] = meant
            draft.merge(noun, verb)
            parse.deps[noun] = "prt"
            return
        if meant and draft.sorts[noun] in NOMINAL:
            draft.sorts[noun], draft.concepts[noun] = "event", meant
            draft.merge(verb, noun)
            parse.deps[noun] = "light"
            return


def _raising(draft: Draft, word: int) -> None:
    """In "has to go", "fails to go" and "is able to go" there is one event: the going."""
    parse = draft.parse
    concept = draft.concepts[word]
    holder = parse.heads[word] if parse.deps[word] == "acomp" else word
    clause = _infinitive(draft, word)
    if clause is None and holder != word:
        clause = _infinitive(draft, holder)
    if clause is None or parse.child(word, "dobj", "prt") is not None:
        return
    if draft.sorts[word] == "event":
        passive = parse.child(word, "auxpass") is not None
        if (concept in _RAISING_PASSIVES) != passive or parse.child(clause, *SUBJECTS) is not None:
            return
        if concept in _ONLY_AS and parse.lower[word] not in _ONLY_AS[concept]:
            return
    elif holder == word and parse.deps[word] != "ROOT":  # but "unable to log in"
        return
    draft.merge(word, clause)
    draft.raised[clause] = (_RAISING[concept], word)
    parse.attach(clause, word, "xcomp")


def _infinitive(draft: Draft, head: int) -> int | None:
    parse = draft.parse
    for clause in parse.children[head]:
        dep = parse.deps[clause]
        if dep in ("xcomp", "ccomp", "advcl") and clause > head and draft.is_infinitive(clause):
            return clause
        if dep == "prep" and parse.lower[clause] in ("of", "from"):
            return parse.child(clause, "pcomp")
    return None
