"""Who does what to whom: the arguments of each predicate, spoken or understood."""

from spacy_structsim.lexicon.morphology import is_portion
from spacy_structsim.lexicon.wordlists import word_set
from spacy_structsim.structure.drs.draft import NOMINAL, Draft
from spacy_structsim.structure.drs.referents import argument_kind, is_animate
from spacy_structsim.structure.drs.roles import AMOUNT, ANIMATE, THING, role_of
from spacy_structsim.structure.parse import SUBJECTS

__all__ = ["add_clauses", "add_role", "is_stative"]

_SUBJECT_CONTROL = word_set("grammar", "subject control")
_ASPECTUAL = word_set("grammar", "aspectual verbs")
_MOST_SHARED = 12  # subjects that a conjoined verb takes over; keeps long lists from squaring
_FINITE = {"VBD": "past", "VBZ": "present", "VBP": "present"}
_FUTURE = frozenset({"will", "wo", "'ll", "ll"})
_PRESENT_BE = frozenset({"is", "are", "am", "'s", "'re", "'m"})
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
    name = role_of(concept, slot, argument_kind(draft, argument))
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
    if "xcomp" in below and "dobj" not in below and _is_aspectual(draft, verb, below["xcomp"][0]):
        return
    if draft.sorts[verb] or "light" in below:
        _arguments(draft, verb, below, subjects)
    for dep in below:
        if dep in _PREDICATES:
            objects = below.get("dobj") if dep != "attr" else None
            for predicate in below[dep]:
                if draft.sorts[verb] or dep == "acomp":
                    _predicate(draft, predicate, objects or subjects, verb)


def _is_aspectual(draft: Draft, verb: int, complement: int) -> bool:
    """In "started walking" and "went fishing", the subject has a role only in the complement."""
    concept = draft.concepts[verb]
    return concept in _ASPECTUAL or (concept == "go" and draft.parse.tags[complement] == "VBG")


def _is_passive(draft: Draft, verb: int, below: dict[str, list[int]]) -> bool:
    """ "was bitten", "the man bitten by it", "was caught and bitten"; not "has bitten"."""
    parse = draft.parse
    if parse.lower[verb] == "been":  # "he's been to Rome"
        return False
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
    indirect = below.get("dative", [])
    if indirect:
        indirect = [i for i in indirect if parse.tags[i] not in ("IN", "TO")]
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
    if objects and "of" in parse.lower[objects[-1] + 1 : objects[-1] + 2]:
        objects = [_consumed(draft, verb, i) for i in objects]
    if draft.conjoined:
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
    if not transitive and (name := _role_beside_predicate(draft, verb, below)):
        draft.edges += [(name, verb, i, verb, "sole") for i in subjects]
        subjects = []
    elif passive and role_of(draft.concepts[verb], "state", THING) and is_stative(draft, verb):
        draft.edges += [("bearer", verb, i, verb, "object") for i in objects]
        objects = []
    for i in subjects:
        add_role(draft, verb, "subject" if transitive else "sole", i)
    for i in objects:
        add_role(draft, verb, "object", i)
    for i in indirect:
        add_role(draft, verb, "indirect", i)


def _role_beside_predicate(draft: Draft, verb: int, below: dict[str, list[int]]) -> str:
    """The subject's role where a predicate settles it, and not the verb.

    "She *is* forty" and "it *is* like a dream" are states. "He *looks* tired" is no act. In "what
    *is* the capital?", the question word is the theme, as its answer will be.
    """
    parse = draft.parse
    if draft.concepts[verb] != "be":
        is_agent = "acomp" in below and role_of(draft.concepts[verb], "sole", ANIMATE) == "agent"
        return "theme" if is_agent else ""
    if "attr" not in below:
        return "bearer" if parse.word_after(verb) == "like" else ""
    predicate = below["attr"][0]
    if parse.tags[predicate] == "WP" and predicate < verb and draft.sorts[predicate]:
        draft.relate("theme", verb, predicate, slot="asked")
        return "co-theme"
    is_amount = argument_kind(draft, predicate) == AMOUNT
    return "bearer" if is_amount and parse.child(predicate, "det", "poss") is None else ""


def is_stative(draft: Draft, verb: int) -> bool:
    """Whether a passive has the form of a state: "it is *closed*", but not "it was closed"."""
    parse = draft.parse
    helpers = parse.all_children(verb, "aux", "auxpass", "agent")
    if not helpers:
        return parse.deps[verb] == "acomp"
    return len(helpers) == 1 and parse.lower[helpers[0]] in _PRESENT_BE


def _consumed(draft: Draft, verb: int, noun: int) -> int:
    """Whoever "drank a bottle of wine" drank the wine."""
    parse = draft.parse
    if parse.word_after(noun) != "of" or not is_portion(draft.concepts[verb], parse.lemmas[noun]):
        return noun
    content = parse.child(noun + 1, "pobj")
    return noun if content is None else content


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
