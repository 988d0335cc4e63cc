"""Who does what to whom: the arguments of each predicate, spoken or understood."""

from spacy_structsim.lexicon.wordlists import word_set
from spacy_structsim.structure.drs.draft import NOMINAL, Draft
from spacy_structsim.structure.drs.referents import is_animate
from spacy_structsim.structure.drs.roles import role_of
from spacy_structsim.structure.parse import SUBJECTS

__all__ = ["add_clauses", "add_role"]

_SUBJECT_CONTROL = word_set("grammar", "subject control")
_ASPECTUAL = word_set("grammar", "aspectual verbs")
_MOST_SHARED = 12  # subjects that a conjoined verb takes over; keeps long lists from squaring
_FINITE = {"VBD": "past", "VBZ": "present", "VBP": "present"}
_FUTURE = frozenset({"will", "wo", "'ll", "ll"})
_PREDICATES = frozenset({"acomp", "attr", "oprd"})


def add_clauses(draft: Draft) -> None:
    """Relate every verb to its arguments, and every predicate to what it describes."""
    parse = draft.parse
    tags, deps = parse.tags, parse.deps
    for i in draft.order:
        if tags[i][:2] == "VB" or i in draft.elided:
            if draft.sorts[i] == "event" or i in draft.stands_for:
                _verb(draft, i)
        elif deps[i] in ("nsubj", "nsubjpass"):
            head = parse.heads[i]
            if tags[head][:2] != "VB" and head not in draft.elided:
                _predicate(draft, head, draft.conjuncts(i), head)


def add_role(draft: Draft, verb: int, slot: str, argument: int, anchor: int | None = None) -> None:
    """Relate a verb to an argument, by the role that the verb's class gives that slot."""
    concept = draft.concepts[draft.referent(verb)]
    name = role_of(concept, slot, is_animate(draft, argument))
    draft.relate(name, verb, argument, anchor=anchor, slot=slot)


def _verb(draft: Draft, verb: int) -> None:
    parse = draft.parse
    below: dict[str, list[int]] = {}
    for i in parse.children[verb]:
        below.setdefault(parse.deps[i], []).append(i)
    if _is_passive(draft, verb, below):
        draft.passives.add(verb)
    spoken = [m for dep in SUBJECTS if dep in below for i in below[dep] for m in draft.conjuncts(i)]
    subjects = draft.subjects[verb] = (
        spoken or draft.subjects.get(verb) or _understood_subjects(draft, verb)[:_MOST_SHARED]
    )
    _tense(draft, verb, below)
    if draft.concepts[verb] in _ASPECTUAL and "xcomp" in below and "dobj" not in below:
        return
    if draft.sorts[verb] or "light" in below:
        _arguments(draft, verb, below, subjects)
    for dep in below:
        if dep in _PREDICATES:
            objects = below.get("dobj") if dep != "attr" else None
            for predicate in below[dep]:
                if draft.sorts[verb] or dep == "acomp":
                    _predicate(draft, predicate, objects or subjects, verb)


def _is_passive(draft: Draft, verb: int, below: dict[str, list[int]]) -> bool:
    """ "was bitten", "the man bitten by it", "was caught and bitten"; not "has bitten"."""
    parse = draft.parse
    if parse.tags[verb] not in ("VBN", "VBD"):
        return "nsubjpass" in below and "auxpass" in below and parse.tags[verb] != "VBG"
    if (
        "auxpass" in below
        or "agent" in below
        or (parse.tags[verb] == "VBN" and _is_headline_passive(below))
    ):
        return True
    if "aux" in below:
        return parse.lemmas[below["aux"][-1]] == "be" and "dobj" not in below
    dep = parse.deps[verb]
    if dep == "conj":
        return parse.heads[verb] in draft.passives and not {"dobj", "nsubj"} & below.keys()
    if dep in ("amod", "acomp", "oprd"):
        return True
    return parse.tags[verb] == "VBN" and dep in ("acl", "advcl") and "dobj" not in below


def _is_headline_passive(below: dict[str, list[int]]) -> bool:
    """ "Driver jailed"."""
    return "nsubjpass" in below and "aux" not in below


def _understood_subjects(draft: Draft, verb: int) -> list[int]:
    """The subject of a verb that has none of its own.

    Coordination: "Ann came and *went*". Control: "Ann told Bo to *go*", "Ann left after
    *eating*". Participles: "the man *running*", "a *broken* cup". Headlines: "Bank cuts rates,
    *signals* more".
    """
    parse = draft.parse
    dep, head = parse.deps[verb], parse.heads[verb]
    if dep in ("acl", "amod", "relcl"):
        return [] if dep != "amod" and draft.is_infinitive(verb) else [head]
    if (earlier := parse.child(verb, "parataxis")) is not None and parse.tags[verb] != "VB":
        return parse.all_children(earlier, "nsubj")
    if dep == "pcomp":
        head = parse.heads[head]
        if parse.lower[parse.heads[verb]] not in ("from", "into", "of", "for"):
            return draft.subjects.get(head, [])
    elif dep not in ("conj", "xcomp", "advcl", "acomp", "oprd", "ccomp"):
        return []
    elif dep in ("conj", "advcl"):
        return draft.subjects.get(head, [])
    controller = parse.child(head, "dobj", "dative")
    if controller is not None and draft.concepts[head] not in _SUBJECT_CONTROL:
        return draft.conjuncts(controller)
    return draft.subjects.get(head, [])


def _objects(draft: Draft, verb: int, below: dict[str, list[int]]) -> tuple[list[int], list[int]]:
    """The direct and indirect objects of "sent Bo it" and "that I sent Bo"."""
    parse = draft.parse
    objects = below.get("dobj", [])
    indirect = [i for i in below.get("dative", ()) if parse.tags[i] not in ("IN", "TO")]
    if len(objects) > 1 and not indirect:
        if objects[0] > verb:
            return objects[1:], objects[:1]
        if is_animate(draft, objects[1]):
            return objects[:1], objects[1:]
    return objects, indirect


def _arguments(draft: Draft, verb: int, below: dict[str, list[int]], subjects: list[int]) -> None:
    parse = draft.parse
    objects, indirect = _objects(draft, verb, below)
    if "light" in below:
        objects, indirect = indirect, []  # "gave Bo a hug"
    elif not objects:
        objects = _understood_objects(draft, verb, below)
    objects = [member for i in objects for member in draft.conjuncts(i)]
    indirect = [member for i in indirect for member in draft.conjuncts(i)]
    passive = verb in draft.passives
    if passive:
        if objects and (
            "dobj" in below or (not indirect and "dative" in below and objects[0] > verb)
        ):
            indirect = subjects  # "Bo was given a book"
        else:
            objects = subjects
        subjects = _passive_agents(draft, verb, below)
    transitive = passive or objects or "ccomp" in below or "xcomp" in below
    if "light" in below and ("prep" in below or parse.child(below["light"][0], "prep") is not None):
        transitive = True
    for i in subjects:
        add_role(draft, verb, "subject" if transitive else "sole", i)
    for i in objects:
        add_role(draft, verb, "object", i)
    for i in indirect:
        add_role(draft, verb, "indirect", i)


def _passive_agents(draft: Draft, verb: int, below: dict[str, list[int]]) -> list[int]:
    """ "was bitten by the dog and by the cat"; "was chased and bitten by the dog"."""
    parse = draft.parse
    phrases = below.get("agent")
    if phrases is None:
        phrases = [i for i in below.get("prep", ()) if parse.lower[i] == "by"]
        phrases = [i for i in phrases if _could_act(draft, parse.child(i, "pobj"))]
        for i in phrases:
            parse.deps[i] = "agent"
    if not phrases and (partner := _adjacent_conjunct(draft, verb, below)) is not None:
        phrases = parse.all_children(partner, "agent")
    return [
        member
        for first in phrases
        for phrase in draft.conjuncts(first)
        for noun in parse.all_children(phrase, "pobj")
        for member in draft.conjuncts(noun)
    ]


def _could_act(draft: Draft, noun: int | None) -> bool:
    return noun is not None and is_animate(draft, noun)


def _adjacent_conjunct(draft: Draft, verb: int, below: dict[str, list[int]]) -> int | None:
    conjuncts = below.get("conj")
    return conjuncts[0] if conjuncts and conjuncts[0] == verb + 2 else None


def _understood_objects(draft: Draft, verb: int, below: dict[str, list[int]]) -> list[int]:
    """ "the book Ann *read*", "Ann *washed* and dried the cup"."""
    parse = draft.parse
    if verb in draft.elided:
        return parse.all_children(draft.elided[verb], "dobj")
    if (partner := _adjacent_conjunct(draft, verb, below)) is not None:
        return parse.all_children(partner, "dobj")
    clause = parse.heads[verb] if parse.deps[verb] == "xcomp" else verb
    if parse.deps[clause] not in ("relcl", "cleft") or verb in draft.passives or "xcomp" in below:
        return []
    noun = parse.heads[clause]
    if parse.deps[clause] == "cleft":
        noun = next(iter(parse.all_children(noun, "attr")), noun)
    subject = parse.child(clause, "nsubj")
    if subject is None or draft.concepts[verb] == "be" or draft.sorts[noun] not in NOMINAL:
        return []
    pronouns = [i for i in range(noun + 1, clause) if draft.stands_for.get(i) == noun]
    if any(parse.deps[i] not in ("pobj", "dep") or parse.heads[i] != clause for i in pronouns):
        return []
    for prep in below.get("prep", ()):
        if not parse.children[prep]:  # "the house Ann lives in"
            draft.relate(parse.lower[prep], verb, noun)
            return []
    return [noun]


def _predicate(draft: Draft, first: int, bearers: list[int], verb: int) -> None:
    """ "Ann is tall" gives experiencer(tall, Ann), and "Ann is a nurse" is(Ann, nurse)."""
    for predicate in draft.conjuncts(first):
        sort = draft.sorts[draft.referent(predicate)]
        if draft.parse.tags[predicate][:2] == "VB":
            continue  # a participle finds its own subject
        draft.subjects[predicate] = bearers
        for bearer in bearers[:_MOST_SHARED] if predicate != first else bearers:
            if sort in NOMINAL:
                draft.relate("is", bearer, predicate, anchor=verb)
            elif predicate not in draft.stands_for:
                draft.relate("experiencer", predicate, bearer)
        if draft.sorts[verb] and draft.concepts[verb] != "be" and verb != first:
            draft.relate("result", verb, predicate)


def _tense(draft: Draft, verb: int, below: dict[str, list[int]]) -> None:
    """The first auxiliary, or else the verb, carries the tense. The perfect counts as past."""
    parse = draft.parse
    helpers = below.get("aux") or below.get("auxpass")
    first = helpers[0] if helpers else verb
    tense = _FINITE.get(parse.tags[first], "")
    if parse.lower[first] in _FUTURE or draft.raised.get(verb, ("",))[0] == "future":
        tense = "future"
    elif first != verb and parse.lemmas[first] == "have":
        tense = "past"
    if tense:
        draft.tenses[draft.referent(verb)] = tense
