"""Harmless edits of a verb and its auxiliaries: voice, the perfect, and the order of a question."""

from collections.abc import Iterator
from typing import NamedTuple

from spacy_structsim.compare.verdict.proposals import (
    NOMINATIVE,
    Order,
    edited,
    if_closer,
    is_scoped,
    nominative,
    token_at,
)
from spacy_structsim.compare.verdict.tokens import Sort, Token, Tokens, keys_of
from spacy_structsim.lexicon.morphology import lemma_of
from spacy_structsim.lexicon.wordlists import word_set, word_table
from spacy_structsim.lexicon.wordnet import load_wordnet

__all__ = ["indirect_question", "negated_question", "passive", "perfect"]

_LASTING = word_set("harmless", "lasting")
_TIMES = word_set("grammar", "time nouns")
_AUXILIARIES = word_set("grammar", "auxiliaries")
_HELPERS = _AUXILIARIES | {"be", "been", "being", "not"}
_QUESTION_WORDS = word_set("grammar", "question words")
_MODALS = {*word_table("grammar", "modals"), "will"}


class _Clause(NamedTuple):
    """A finite verb. `frame` is its tense, its auxiliaries but for voice, and any "not"."""

    verb: Token
    helpers: Order
    frame: tuple[str, ...]
    is_passive: bool
    subject: Order  # as far as it is known


def _clause(side: Tokens, verb: Token) -> _Clause | None:
    """The words decide this, since the parser is at its worst on questions."""
    items, k = side.items, side.items.index(verb)
    helpers: Order = []
    while k and (items[k - 1].key in _HELPERS or (items[k - 1].tag == "RB" and k > 1)):
        k -= 1
        helpers[:0] = [items[k]] * (items[k].key in _HELPERS)
    first = max((i + 1 for i in range(k) if items[i].key in ".?,"), default=0)
    opening = items[first:k]
    at = next((i for i, x in enumerate(opening[:4]) if x.key in _AUXILIARIES), None)
    if at is not None and (not at or opening[0].key in _QUESTION_WORDS) and opening[at + 1 :]:
        size = 1 + (opening[at + 1].key == "not")
        helpers, subject = [*opening[at : at + size], *helpers], opening[at + size :]
    else:
        subjects = side.dependents(verb.start, "nsubj", "nsubjpass")
        subject = side.phrase(subjects[0]) if subjects else []
    words = [x.key for x in helpers if x.key != "not"]
    lemmas = [x if x in _MODALS else lemma_of(x, "VBD") for x in words]
    if lemmas[:1] == ["do"] and verb.word != lemma_of(verb.word, "VB"):
        return None
    if verb.word.endswith("ing") and lemmas[-1:] != ["be"]:
        return None
    is_passive = lemmas[-1:] == ["be"] and not verb.word.endswith("ing")
    is_past = words[0] in ("was", "were", "did", "had") if words else verb.tag in ("VBD", "VBN")
    kept = [x for x in lemmas[: len(lemmas) - is_passive] if x != "do"]
    frame = "past" if is_past else "present", *kept, *["not"] * (len(helpers) - len(words))
    return _Clause(verb, helpers, frame, is_passive, subject)


def _twin_clauses(a: Tokens, b: Tokens) -> Iterator[tuple[_Clause, _Clause]]:
    wordnet = load_wordnet()
    ours, theirs = (
        [(x, {*wordnet.base_forms(x.word, "v")}) for x in side.items if x.sort == Sort.CONTENT]
        for side in (a, b)
    )
    for x, y in ((x, y) for x, lemmas in ours for y, more in theirs if lemmas & more):
        if (first := _clause(a, x)) and (second := _clause(b, y)):
            yield first, second


def _as_one_verb(side: Tokens, clause: _Clause, name: str) -> Order:
    """The tokens, with one for the verb and all its auxiliaries, which follows the subject."""
    return edited(side.items, {clause.verb: [clause.verb.read_as(name)]}, clause.helpers)


@if_closer
def passive(a: Tokens, b: Tokens) -> Iterator[tuple[Order, Order]]:
    """With its agent. Two words with scope, as in "everyone knows two languages", stay put."""
    for x, y in _twin_clauses(a, b) if a.keys.count("by") > b.keys.count("by") else ():
        if not (x.is_passive and x.subject) or y.is_passive or x.frame != y.frame:
            continue
        rest = a.items[a.items.index(x.verb) + 1 :]
        particles = [z for z in rest[:1] if z.tag == "RP"]
        theirs = _as_one_verb(b, y, y.verb.word + "ed")
        if (after := b.beside(y.verb, 1 + len(particles))).tag == "PRP":
            theirs = edited(theirs, {after: nominative([after])})
        for by, *doer in _agents(rest):
            if is_scoped([*doer, *x.subject]):
                scopes = (is_scoped(z) or z[0].sort == Sort.NUMBER for z in (doer, x.subject))
                if sum(scopes) + ("not" in x.frame) > 1:
                    continue
            verb = [x.verb.read_as(y.verb.word + "ed"), *particles, *nominative(x.subject)]
            changes = {x.subject[0]: nominative(doer), x.verb: verb}
            yield edited(a.items, changes, (*x.helpers, *x.subject, by, *doer, *particles)), theirs


def _agents(tokens: Order) -> Iterator[Order]:
    """ "By" and its phrase, cut at each place where that might end. "By Friday" is no agent."""
    start = next((k for k, x in enumerate(tokens) if x.key == "by" or x.key in ".?"), len(tokens))
    for end in range(start + 2, len(tokens)) if keys_of(tokens[start:][:1]) == ["by"] else ():
        if tokens[end].sort <= Sort.FUNCTION or tokens[end].word in _TIMES:
            if tokens[end - 1].sort > Sort.FUNCTION or tokens[end - 1].key in NOMINATIVE:
                yield tokens[start:end]
            if tokens[end].key in ".?":
                return


@if_closer
def perfect(a: Tokens, b: Tokens) -> Iterator[tuple[Order, Order]]:
    """ "Has it arrived?" for "Did it arrive?", of an event. "Has lived" is not "lived"."""
    if {"has", "have"}.isdisjoint(a.keys) or not _LASTING.isdisjoint(a.words | b.words):
        return
    wordnet = load_wordnet()
    for x, y in _twin_clauses(a, b):
        is_same = x.frame[:2] == ("present", "have") and y.frame == ("past", *x.frame[2:])
        stop = next((z.key for z in a.items[a.items.index(x.verb) :] if z.key in ".?"), "")
        is_news = stop == "?" or "not" in x.frame or keys_of(x.subject) in (["i"], ["we"])
        senses = wordnet.senses(lemma_of(x.verb.word, "VBN"), "v")
        is_event = senses and wordnet.lexname(senses[0]) != "verb.stative"
        is_active = not (x.is_passive or y.is_passive) and keys_of(y.helpers) != ["not"]
        if is_same and is_news and is_event and is_active:
            yield _as_one_verb(a, x, x.verb.word), _as_one_verb(b, y, x.verb.word)


@if_closer
def indirect_question(a: Tokens, b: Tokens) -> Iterator[tuple[Order, Order]]:
    """After "do you know" or "tell me", a question has the order of a statement."""
    for start, word in a.text.indirect:
        if not (first := token_at(a, start)):
            continue
        if word == "what" != first.word:  # "tell me the time"
            for verb in ("is", "are"):
                opening = [first.read_as("what"), first.read_as(verb), first]
                yield edited(a.items, {first: opening}), b.items
        for x, y in _twin_clauses(a, b):
            if (x.frame, x.is_passive) == (y.frame, y.is_passive) and y.helpers:
                yield _as_one_verb(a, x, x.verb.word), _as_one_verb(b, y, x.verb.word)
        helper = next((z for z in b.items[:5] if z.key in _AUXILIARIES), None)
        for k, token in enumerate(a.items):
            if helper and token.key == helper.key and k:
                for partner in (z for z in b.items if z.key == a.items[k - 1].key):
                    yield a.items, edited(b.items, {partner: [partner, helper]}, [helper])


@if_closer
def negated_question(a: Tokens, b: Tokens) -> Iterator[tuple[Order, Order]]:
    """ "Why doesn't it work?" for "Why does it not work?". Other questions lean two ways."""
    if a.keys[:1] == ["why"] and a.keys[2:3] == ["not"] and b.keys.count("not") == 1:
        negation = a.items[2]
        for verb in (
            x for x in a.items[4:] if x.key == b.beside(b.items[b.keys.index("not")], 1).key
        ):
            if not is_scoped(a.items[3 : a.items.index(verb)]):
                yield edited(a.items, {verb: [negation, verb]}, [negation]), b.items
