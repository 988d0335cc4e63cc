"""Prepositions and particles that the parser misread or misplaced."""

from spacy_structsim.lexicon.morphology import lemma_of, verb_share
from spacy_structsim.lexicon.wordlists import word_set
from spacy_structsim.structure.parse import Parse

__all__ = ["PARTICLES", "distant_agent", "instead_of", "particle", "path_phrase"]

_SEPARABLE = word_set("grammar", "separable verbs")
PARTICLES = frozenset(phrase.split()[1] for phrase in _SEPARABLE)
_RARELY_VERB = 0.3  # the share of a word's uses


def path_phrase(parse: Parse, i: int) -> None:
    """The rules for "to", "from" and "into"."""
    if parse.deps[i] == "aux":
        _false_infinitive(parse, i)
    elif parse.deps[i] == "prep":
        _source_and_goal(parse, i)


def distant_agent(parse: Parse, i: int) -> None:
    """In "was sent to Bo *by* Ann", Ann is the sender, and no detail about Bo."""
    noun = parse.heads[i]
    prep = parse.heads[noun]
    verb = parse.heads[prep]
    if parse.deps[i] != "prep" or parse.deps[noun] != "pobj" or parse.lower[prep] != "to":
        return
    if parse.child(verb, "auxpass") is not None and parse.child(verb, "agent") is None:
        parse.attach(i, verb, "prep")


def instead_of(parse: Parse, i: int) -> None:
    """ "tea *instead of* coffee" is no coordination."""
    head = parse.heads[i]
    noun = parse.child(parse.heads[head], "conj") if parse.deps[head] == "cc" else None
    if noun is not None and noun > head:
        parse.deps[head] = "prep"
        parse.attach(noun, head, "pobj")


def _false_infinitive(parse: Parse, i: int) -> None:
    """ "convert it *to yaml*" has no infinitive."""
    head = parse.heads[i]
    if parse.deps[head] in ("xcomp", "advcl", "relcl", "acl") and _is_no_verb(parse, head):
        parse.attach(i, parse.heads[head], "prep")
        parse.attach(head, i, "pobj")
        parse.tags[i], parse.tags[head] = "IN", "NN"
        for number in parse.all_children(head, "dobj"):
            parse.deps[number] = "nummod" if parse.tags[number] == "CD" else "appos"


def _source_and_goal(parse: Parse, i: int) -> None:
    """In "move it *from* savings *to* checking", both phrases belong to one head."""
    head = parse.heads[i]
    other = ("to", "into") if parse.lower[i] == "from" else ("from",)
    above = parse.heads[head]
    is_noun = parse.deps[head] == "pobj" or (
        parse.deps[head] == "pcomp"
        and parse.children[head] == [i]
        and parse.child(parse.heads[above], "dobj") is not None
    )
    if is_noun and parse.lower[above] in other:
        parse.attach(i, parse.heads[above], "prep")
    elif parse.deps[head] == "dobj" and any(
        parse.lower[j] in other and parse.deps[j] == "prep" for j in parse.children[above]
    ):
        parse.attach(i, above, "prep")


def particle(parse: Parse, i: int) -> None:
    """ "turn *on* the light" and "turn it *on*" have a particle, as "turn off the light" has."""
    verb = parse.heads[i]
    if (
        verb > i
        or parse.deps[i] == "prt"
        or f"{lemma_of(parse.lower[verb], parse.tags[verb])} {parse.lower[i]}" not in _SEPARABLE
    ):
        return
    noun = parse.child(i, "pobj")
    if (
        parse.tags[verb][:2] == "VB"
        and parse.word_after(i) != "of"
        and (noun is None or i == verb + 1)
    ):
        parse.deps[i], parse.tags[i] = "prt", "RP"
        for j in parse.children[i][:]:
            parse.attach(j, verb, "dobj" if j == noun else parse.deps[j])


def _is_no_verb(parse: Parse, i: int) -> bool:
    word = parse.lower[i]
    if parse.tags[i][:2] == "NN":
        return verb_share(word) < _RARELY_VERB
    if parse.tags[i] != "VB" or verb_share(word) or word.startswith(("re", "un", "de")):
        return False
    return all(parse.tags[j] == "CD" for j in parse.all_children(i, "dobj"))
