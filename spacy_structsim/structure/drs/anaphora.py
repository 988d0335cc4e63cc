"""Pronouns find their antecedents by agreement, accessibility and salience."""

from bisect import bisect_right

from spacy_structsim.lexicon.morphology import noun_class
from spacy_structsim.lexicon.wordlists import word_table
from spacy_structsim.structure.drs.draft import Draft
from spacy_structsim.structure.drs.referents import GENDERS
from spacy_structsim.structure.drs.scope import Scopes
from spacy_structsim.structure.parse import SUBJECTS

__all__ = ["resolve_pronouns"]

_PRONOUNS = word_table("grammar", "pronouns")

# Salience, in the manner of Lappin and Leass (1994): grammatical role first, then recency.
_NO_ANTECEDENTS = frozenset({"compound", "npadvmod", "attr", "intj"})
_ROLE_SALIENCE = {"nsubj": 3.0, "nsubjpass": 3.0, "dobj": 2.0, "dative": 1.5, "pobj": 1.0}
_OTHER_ROLE = 0.5
_SAME_ROLE = 1.0
_AGREEMENT = 4.0
_REFLEXIVE_PARTNER = 10.0
_PER_SENTENCE = 2.0
_PER_WORD = 0.01
_REACH = 80  # tokens
_TRANSPARENT = frozenset({"question", "command", "content"})


def resolve_pronouns(draft: Draft, scopes: Scopes) -> None:
    """ "A woman walks. She smokes." gives equality(woman, She)."""
    parse = draft.parse
    antecedents: dict[int, list[int]] = {}
    genders: dict[int, str] = {}
    for i in [i for i, sort in enumerate(draft.sorts) if sort == "pronoun"]:
        word = parse.lower[i]
        if word in _PRONOUNS:
            found = antecedents[i] = _antecedents(draft, scopes, i, antecedents, genders)
            for antecedent in found:
                if len(found) == 1:
                    genders[antecedent] = _PRONOUNS[word]
                draft.relate("equality", antecedent, i, anchor=i)
        elif word in ("this", "that"):
            _previous_event(draft, i)


def _antecedents(
    draft: Draft, scopes: Scopes, pronoun: int, known: dict[int, list[int]], genders: dict[int, str]
) -> list[int]:
    parse = draft.parse
    kind = _PRONOUNS[parse.lower[pronoun]]
    partners = _coarguments(draft, pronoun)
    reflexive = parse.lower[pronoun].endswith(("self", "selves"))
    barred = set() if reflexive else {j for i in partners for j in known.get(i, [i])}
    here = _sentence(draft, pronoun)
    best: list[int] = []
    highest = float("-inf")
    for i in range(pronoun - 1, max(-1, pronoun - _REACH), -1):
        dep = parse.deps[i]
        if i in known:
            group = known[i] if _PRONOUNS[parse.lower[i]] == kind else []
            fit = 1.0
        elif draft.sorts[i] in ("entity", "name") and dep not in _NO_ANTECEDENTS:
            group = draft.conjuncts(i) if kind == "plural" else [i]
            fit = 1.0 if len(group) > 1 else _agreement(draft, i, kind, genders)
        else:
            continue
        if not group or not fit or barred.intersection(group) or _contains(draft, i, pronoun):
            continue
        if not _accessible(scopes, scopes.home[i], scopes.inner[parse.heads[pronoun]]):
            continue
        salience = (
            _ROLE_SALIENCE.get(dep, _OTHER_ROLE)
            + _SAME_ROLE * (dep == parse.deps[pronoun])
            + _AGREEMENT * fit
            + _REFLEXIVE_PARTNER * (reflexive and i in partners)
            - _PER_SENTENCE * (here - _sentence(draft, i))
            - _PER_WORD * (pronoun - i)
        )
        if salience > highest:
            best, highest = group, salience
    return best


def _agreement(draft: Draft, noun: int, kind: str, genders: dict[int, str]) -> float:
    """How well a noun suits he, she, it or they: 0 rules it out, 1 is a plain match."""
    parse = draft.parse
    lemma = parse.lemmas[noun]
    plural = parse.tags[noun] in ("NNS", "NNPS")
    if plural or kind == "plural":
        if kind == "plural" and not plural:
            return 0.3 if noun_class(lemma) == "person" else 0.0
        return float(kind == "plural")
    start, end = draft.extents.get(noun, (noun, noun + 1))
    gender = next((GENDERS[w] for w in parse.lower[start:end] if w in GENDERS), genders.get(noun))
    if gender and gender != "plural":
        return float(gender == kind)
    category = noun_class(lemma)
    if draft.sorts[noun] == "name":
        if category in ("location", "object", "time", "group") or draft.has_word(noun, "the"):
            return float(kind == "thing")
        return 0.8
    if category == "person":
        # WordNet puts the person first for "server" and "printer"; they may still be "it".
        return 0.9 if kind != "thing" else 0.6 * lemma.endswith(("er", "or", "client", "host"))
    return 1.0 if kind == "thing" else 0.5 * (category == "animal")


def _coarguments(draft: Draft, pronoun: int) -> list[int]:
    """In "Bo saw him", "him" is not Bo; in "Bo saw himself" he is."""
    parse = draft.parse
    if parse.deps[pronoun] not in ("dobj", "dative", "pobj", "appos", "npadvmod"):
        return []
    verb = parse.heads[pronoun]
    if parse.deps[pronoun] == "pobj":
        verb = parse.heads[verb]
    objects = [i for i in parse.all_children(verb, "dobj") if i != pronoun]
    return [draft.referent(i) for i in (*draft.subjects.get(verb, ()), *objects)]


def _contains(draft: Draft, noun: int, pronoun: int) -> bool:
    """In "a friend of his brother", the friend is not "his"."""
    parse = draft.parse
    while parse.deps[pronoun] in ("poss", "pobj", "prep"):
        pronoun = parse.heads[pronoun]
        if pronoun == noun:
            return True
    return False


def _accessible(scopes: Scopes, source: int, target: int) -> bool:
    """DRT's rule: a pronoun sees its own box, those around it, and the "if" of its "then"."""
    boxes = scopes.boxes
    while boxes[source].kind in _TRANSPARENT or boxes[source].label in ("some", "many", "only"):
        source = boxes[source].parent
    condition = boxes[source].token if boxes[source].kind == "if" else None
    while source and target > 0:
        if target == source or (boxes[target].kind == "then" and boxes[target].token == condition):
            return True
        target = boxes[target].parent
    return source == 0


def _previous_event(draft: Draft, pronoun: int) -> None:
    """ "The disk filled up. This caused a crash": "this" is the filling up."""
    parse = draft.parse
    sentence = _sentence(draft, pronoun)
    if sentence and parse.deps[pronoun] in (*SUBJECTS, "pobj"):
        root = next(i for i in range(*draft.sentences[sentence - 1]) if parse.heads[i] == i)
        draft.relate("equality", root, pronoun, anchor=pronoun)


def _sentence(draft: Draft, token: int) -> int:
    return bisect_right(draft.sentences, token, key=lambda bounds: bounds[0]) - 1
