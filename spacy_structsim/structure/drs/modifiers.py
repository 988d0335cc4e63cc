"""Everything that is not a verb's argument: prepositions, possessors, adjectives, adverbs."""

from collections.abc import Callable

from spacy_structsim.lexicon.morphology import verb_behind
from spacy_structsim.lexicon.wordlists import word_set, word_table
from spacy_structsim.structure.drs.clauses import add_role
from spacy_structsim.structure.drs.draft import Draft
from spacy_structsim.structure.drs.referents import argument_kind
from spacy_structsim.structure.drs.roles import role_of

__all__ = ["add_modifiers"]

_COMPOUND_PREPOSITIONS = word_set("grammar", "compound prepositions")
_LAST_WORDS = frozenset(phrase.rsplit(" ", 1)[1] for phrase in _COMPOUND_PREPOSITIONS)
_OBJECT_PREPOSITIONS = word_set("grammar", "object prepositions")
_TIME_NOUNS = word_set("grammar", "time nouns")
_ARITHMETIC = word_table("meaning", "arithmetic")
_ADVERB_NAMES = {"where": "location", "here": "location", "there": "location", "when": "time"}
_SUBORDINATORS = ("when", "whenever", "where", "once")


def add_modifiers(draft: Draft) -> None:
    """Relate each modifier to its head, by the rule for its dependency label."""
    deps = draft.parse.deps
    for i in draft.order:
        rule = _RULES.get(deps[i])
        if rule:
            rule(draft, i, draft.parse.heads[i])


def _prepositional_object(draft: Draft, noun: int, prep: int) -> None:
    """ "sat on the mat" gives on(sat, mat); "gave it to Bo" gives recipient(gave, Bo)."""
    parse = draft.parse
    name, first = _preposition(draft, prep)
    for _ in range(len(parse)):  # "in Rome and in Pisa", "from under the bed"
        above = parse.heads[first]
        if above == first or draft.sorts[above] or above in draft.stands_for:
            break
        first = above
    head = parse.heads[first]
    if parse.deps[first] == "agent" and head in draft.passives:
        return
    if parse.deps[draft.referent(head)] == "light":
        head = draft.referent(head)
    if parse.tags[head][:2] == "NN" and _nominalisation(draft, head, name, noun):
        return
    verb = draft.referent(head)
    for member in draft.conjuncts(noun):
        role = ""
        if draft.sorts[verb] == "event" and parse.deps[noun] == "pobj":
            role = role_of(draft.concepts[verb], name, argument_kind(draft, member))
            if name == "to" and parse.deps[prep] == "dative":
                role = "recipient"
        draft.relate(role or name, head, member, slot=name if draft.sorts[verb] == "event" else "")


def _preposition(draft: Draft, prep: int) -> tuple[str, int]:
    """The preposition's name, and its topmost word: "in front of" is one preposition."""
    parse = draft.parse
    if parse.lower[prep] in _LAST_WORDS:
        for start in (prep - 2, prep - 1):
            phrase = " ".join(parse.lower[start : prep + 1]) if start >= 0 else ""
            if phrase in _COMPOUND_PREPOSITIONS:
                words = range(start, prep + 1)
                for i in words:
                    draft.sorts[i] = ""
                top = prep
                while parse.heads[top] in words and parse.heads[top] != top:
                    top = parse.heads[top]
                return ("because" if phrase == "because of" else phrase.replace(" ", "_")), top
    return _ARITHMETIC.get(parse.lower[prep], parse.lower[prep]), prep


def _as_event(draft: Draft, noun: int) -> bool:
    if draft.sorts[noun] == "entity" and (verb := verb_behind(draft.concepts[noun])):
        draft.sorts[noun], draft.concepts[noun] = "event", verb
    return draft.sorts[noun] == "event"


def _nominalisation(draft: Draft, noun: int, prep: str, argument: int) -> bool:
    """ "the purchase of the land by the firm" has the roles of "the firm purchased the land"."""
    parse = draft.parse
    if prep == "by":
        slot = "subject"
    elif prep == "of" or (prep in _OBJECT_PREPOSITIONS and parse.deps[noun] == "light"):
        slot = "object"
    else:
        return False
    if parse.deps[argument] != "pobj" or draft.sorts[argument] == "value":
        return False
    if not _as_event(draft, noun):
        return False
    for member in draft.conjuncts(argument):
        add_role(draft, noun, slot, member)
    return True


def _possessor(draft: Draft, owner: int, noun: int) -> None:
    """ "Ann's cat" is "the cat of Ann"; in "Ann's purchase of it", Ann purchases."""
    for member in draft.conjuncts(owner):
        if draft.parse.deps[noun] != "light" and _as_event(draft, noun):
            if draft.has_word(noun, "by"):
                add_role(draft, noun, "object", member)
            else:
                add_role(draft, noun, "subject" if draft.has_word(noun, "of") else "sole", member)
        elif draft.parse.deps[noun] != "light":
            draft.relate("of", noun, member)


def _adjective(draft: Draft, adjective: int, noun: int) -> None:
    """ "a strong snake" gives experiencer(strong, snake), as "the snake is strong" does."""
    for member in draft.conjuncts(adjective):
        sort = draft.sorts[member]
        if draft.parse.deps[noun] == "light":
            draft.relate("manner", noun, member)
        elif sort == "state":
            draft.relate("experiencer", member, noun)
        elif sort != "event":
            _noun_modifier(draft, member, noun)


def _noun_modifier(draft: Draft, modifier: int, noun: int) -> None:
    """ "a debit card" gives compound(card, debit), and "two cards" quantity(cards, two)."""
    if draft.sorts[modifier] == "state":
        draft.relate("experiencer", modifier, noun)
    elif draft.sorts[modifier]:
        name = "quantity" if draft.sorts[modifier] == "value" else "compound"
        draft.relate_each(name, noun, modifier)


def _adverb(draft: Draft, adverb: int, head: int) -> None:
    """ "ran quickly" gives manner(ran, quickly), and "left today" time(left, today)."""
    word = draft.parse.lemmas[adverb]
    if word in _SUBORDINATORS and draft.parse.deps[head] == "advcl":
        draft.sorts[adverb] = ""
        return
    if word == "then" and draft.parse.deps[head] == "conj":
        draft.sorts[adverb] = ""
        draft.relate("before", draft.parse.heads[head], head, anchor=head)
        return
    name = "time" if word in _TIME_NOUNS else _ADVERB_NAMES.get(word, "manner")
    if name == "manner" and draft.sorts[draft.referent(head)] != "event":
        name = "degree"
    draft.relate_each(name, head, adverb)


def _adverbial_clause(draft: Draft, clause: int, head: int) -> None:
    """ "left because it rained" gives because(left, rained)."""
    parse = draft.parse
    name = "adjunct"
    for i in parse.children[clause]:
        if parse.deps[i] == "mark" or parse.lower[i] in _SUBORDINATORS:
            name = parse.lower[i]
            break
        if parse.lower[i] == "to" and parse.deps[i] == "aux":
            name = "purpose"
    draft.relate_each(name, head, clause)


def _complement(draft: Draft, clause: int, head: int) -> None:
    """ "said that it rained" and "wants to leave" give content(said, rained) and the like."""
    draft.relate_each("content", head, clause)


def _spliced_clause(draft: Draft, clause: int, head: int) -> None:
    """ "It crashed, so we left" gives so(crashed, left). A bare comma gives no relation."""
    for i in draft.parse.all_children(head, "advmod"):
        if clause < i < head and draft.parse.lower[i] == "so":
            draft.sorts[i] = ""
            draft.relate("so", clause, head, anchor=head)


def _noun_clause(draft: Draft, clause: int, noun: int) -> None:
    """ "a plan to leave", "the fact that it rained". Participles take roles instead."""
    if draft.parse.deps[clause] == "relcl" and not draft.is_infinitive(clause):
        return
    if noun not in draft.subjects.get(clause, ()):
        draft.relate_each("content", noun, clause)


def _apposition(draft: Draft, second: int, first: int) -> None:
    """ "Ann, my sister," gives equality(Ann, sister)."""
    if draft.sorts[second] == "value":
        draft.relate("quantity", first, second)
    else:
        draft.relate_each("equality", first, second)


def _unlabelled(draft: Draft, word: int, head: int) -> None:
    draft.relate("related", head, word)


_RULES: dict[str, Callable[[Draft, int, int], None]] = {
    "pobj": _prepositional_object,
    "pcomp": _prepositional_object,
    "poss": _possessor,
    "amod": _adjective,
    "compound": _noun_modifier,
    "nmod": _noun_modifier,
    "nummod": _noun_modifier,
    "advmod": _adverb,
    "npadvmod": _adverb,
    "quantmod": _adverb,
    "advcl": _adverbial_clause,
    "ccomp": _complement,
    "xcomp": _complement,
    "parataxis": _spliced_clause,
    "acl": _noun_clause,
    "relcl": _noun_clause,
    "appos": _apposition,
    "dep": _unlabelled,
}
