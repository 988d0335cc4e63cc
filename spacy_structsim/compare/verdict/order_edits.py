"""Harmless moves of phrases, with the function words that each brings."""

from collections.abc import Iterator
from typing import NamedTuple

from spacy_structsim.compare.verdict.proposals import (
    Order,
    edited,
    if_closer,
    is_scoped,
    nominative,
    token_at,
)
from spacy_structsim.compare.verdict.tokens import Sort, Tokens, keys_of, lemmas_of
from spacy_structsim.lexicon.morphology import lemma_of
from spacy_structsim.lexicon.wordlists import word_groups, word_set
from spacy_structsim.lexicon.wordnet import load_wordnet

__all__ = ["adjunct", "converse", "dative", "genitive", "noun_list", "particle", "symmetric"]

_ORDERING = word_set("harmless", "ordering")
_GIVING = word_set("grammar", "verbs of giving") - {"charge"} | {"tell", "teach", "write"}
_TIMES = word_set("grammar", "time nouns")
_SEPARABLE = word_set("grammar", "separable verbs")
_CONVERSES = [
    (x.split(), y.split())
    for pair in word_groups("harmless", "converses")
    for x, y in (pair, pair[::-1])
]
_SYMMETRIC = [x.split() for x in sorted(word_set("harmless", "symmetric"))]


@if_closer
def dative(a: Tokens, b: Tokens) -> Iterator[tuple[Order, Order]]:
    """ "Gave Ann the key" for "gave the key to Ann"."""
    for i in a.labelled("dative") if "to" in b.words else ():
        verb, taker = a.text.token_heads[i], a.phrase(i)
        is_giving = not _GIVING.isdisjoint(lemmas_of(a.text.tokens[verb]))
        for thing in map(a.phrase, a.dependents(verb, "dobj") if is_giving and taker else ()):
            if thing and taker[0].key != "to":
                to = taker[0].read_as("to")
                yield edited(a.items, {thing[-1]: [thing[-1], to, *taker]}, taker), b.items


@if_closer
def genitive(a: Tokens, b: Tokens) -> Iterator[tuple[Order, Order]]:
    """ "The firm's owner" for "the owner of the firm"."""
    for i in a.labelled("poss") if "of" in b.words else ():
        phrase, noun = a.phrase(i), token_at(a, a.text.token_heads[i])
        if noun and keys_of(phrase[1:][-1:]) == ["'s"]:
            *owner, mark = phrase
            changes = {mark: [mark.read_as("the")], noun: [noun, mark.read_as("of"), *owner]}
            yield edited(a.items, changes, owner), b.items


@if_closer
def particle(a: Tokens, b: Tokens) -> Iterator[tuple[Order, Order]]:
    """ "Turn the light off" for "turn off the light"."""
    for i in a.labelled("prt", "advmod", "prep"):
        head = a.text.token_heads[i]
        if i <= head + 1 or i in a.children or len(a.text.tokens[i]) > 4:
            continue
        name = f"{lemma_of(a.text.tokens[head], a.text.tags[head])} {a.text.tokens[i]}"
        verb, word = token_at(a, head), token_at(a, i)
        if verb and word and (a.text.deps[i] == "prt" or name in _SEPARABLE):
            moved = edited(a.items, {verb: [verb, word]}, [word])
            yield moved, b.items
            if word.key not in b.keys:  # it may have a synonym there: "enable"
                a.items = moved


class _Adjunct(NamedTuple):
    tokens: Order
    verb: str  # the lemma of the nearest verb above it, and which use of that verb it is
    is_direct: bool  # whether it hangs on that verb itself
    place: str  # "front", "end" or ""


def _adjuncts(side: Tokens) -> Iterator[_Adjunct]:
    text = side.text
    for i in side.labelled("prep", "advcl", "npadvmod", "advmod"):
        tokens, verb = side.phrase(i), text.token_heads[i]
        if not tokens or tokens[0].word == "of" or tokens[0].is_quoted or is_scoped(tokens[:1]):
            continue
        while text.tags[verb][:2] != "VB" and text.token_heads[verb] != verb:
            verb = text.token_heads[verb]
        before, after = side.beside(tokens[0], -1), side.beside(tokens[-1], 1)
        place = "front" if before.word in " .?" else "end" if after.word in " .?" else ""
        is_time = text.tokens[i] in _TIMES
        is_adverb = text.deps[i] == "advmod" and not is_time
        if is_adverb and (place == "front" or tokens[-1].sort != Sort.CONTENT):
            continue  # "Happily, he died" is not "he died happily"
        is_denied = side.dependents(verb, "neg") and tokens[0].word in ("because", "to", "for")
        if is_denied or (place == "front" and side.dependents(verb, "conj", "ccomp")):
            continue
        lemma = lemma_of(text.tokens[verb], text.tags[verb])
        earlier = sum(lemma in lemmas_of(word) for word in text.tokens[side.start : verb])
        if token := token_at(side, verb):  # a synonym may stand in its place
            lemma = lemma_of(token.word, token.tag)
        is_direct = verb == text.token_heads[i] and text.tags[verb][:2] == "VB"
        yield _Adjunct(tokens, f"{lemma} {earlier}", is_direct, place)


@if_closer
def adjunct(a: Tokens, b: Tokens) -> Iterator[tuple[Order, Order]]:
    """A phrase of time, place or manner, moved within the clause of its verb, with its commas."""
    if a.keys > b.keys or _is_in_order(a, b):
        return
    theirs = list(_adjuncts(b))
    for x in _adjuncts(a):
        for y in (y for y in theirs if x.verb == y.verb):
            # A parser hangs a closing phrase on a noun as often as not, and runs two together.
            fronted = {x.place, y.place} == {"front", "end"}
            size = min(len(x.tokens), len(y.tokens))
            ours, twin = x.tokens[:size], y.tokens[:size]
            is_path = ours[0].word in ("from", "to") and {"from", "to"} <= a.words
            is_whole = len(x.tokens) == len(y.tokens) or (is_path and _ends_path(x, y, size))
            is_free = (x.is_direct and y.is_direct) or fronted or is_path
            if is_whole and is_free and keys_of(ours) == keys_of(twin):
                if is_scoped(ours) and is_scoped(edited(a.items, {}, ours)):
                    continue
                if not (is_path and _has_two_paths(a)):
                    yield _without(a, ours), _without(b, twin)


def _is_in_order(a: Tokens, b: Tokens) -> bool:
    ours, theirs = ([x.key for x in side.items if x.sort > Sort.FUNCTION] for side in (a, b))
    shared = set(ours) & set(theirs)
    return [x for x in ours if x in shared] == [y for y in theirs if y in shared]


def _ends_path(x: _Adjunct, y: _Adjunct, size: int) -> bool:
    return max(x.tokens, y.tokens, key=len)[size].word in ("from", "to")


def _has_two_paths(side: Tokens) -> bool:
    return (
        side.keys.count("from") > 1 or sum(x.key == "to" and x.tag == "IN" for x in side.items) > 1
    )


def _without(side: Tokens, tokens: Order) -> Order:
    commas = (side.beside(tokens[0], -1), side.beside(tokens[-1], 1))
    return edited(side.items, {}, [*tokens, *(x for x in commas if x.key == ",")])


@if_closer
def noun_list(a: Tokens, b: Tokens) -> Iterator[tuple[Order, Order]]:
    """Plain nouns or adjectives, reordered. Not as steps, in a ratio, or beside a second list."""
    if _is_in_order(a, b) or not _ORDERING.isdisjoint(a.words):
        return
    ours, theirs = list(_lists(a)), list(_lists(b))
    if len(ours) == len(theirs) == 1 and len(a.labelled("cc")) == 1:
        places = {tuple(keys_of(item)): item for item in ours[0]}
        wanted = [tuple(keys_of(item)) for item in theirs[0]]
        if sorted(places) == sorted(wanted) and len(places) == len(ours[0]):
            changes = {old[0]: places[new] for old, new in zip(ours[0], wanted, strict=True)}
            yield edited(a.items, changes, (x for item in ours[0] for x in item)), b.items


def _lists(side: Tokens) -> Iterator[list[Order]]:
    """Each list's items. None has a modifier that might be meant for the others too."""
    text = side.text
    for last in (i for i in side.labelled("conj") if not side.dependents(i, "conj")):
        heads = [last]
        while text.deps[heads[-1]] == "conj" and text.token_heads[heads[-1]] >= side.start:
            heads.append(text.token_heads[heads[-1]])
        items = []
        for head in sorted(heads):
            before = side.dependents(head, "compound", "det", "poss")
            items.append(side.within(min([head, *before]), head + 1))
        extras = {text.deps[i] for head in heads for i in side.children.get(head, ())}
        is_plain = extras <= {"compound", "det", "poss", "cc", "conj", "punct", "preconj"}
        sorts = {text.tags[head][:2] for head in heads}
        if not (is_plain and all(items) and sorts <= {"NN", "JJ"}):
            continue
        if all(x.sort <= Sort.NAME and not x.is_quoted for item in items for x in item):
            if all(item[0].sort != Sort.FUNCTION for item in items[1:]):  # "my tea and coffee"
                items[0] = items[0][items[0][0].sort == Sort.FUNCTION :] or items[0]
            yield items


@if_closer
def converse(a: Tokens, b: Tokens) -> Iterator[tuple[Order, Order]]:
    """ "A before B" for "B after A", and "A is taller than B" for "B is shorter than A"."""
    if is_scoped(a.items) or len(a.items) < 4 or sum(x.key in ".?" for x in a.items) > 1:
        return
    keys, (*items, stop) = a.keys, a.items
    subjects = [a.phrase(i) for i in a.labelled("nsubj", "nsubjpass")]
    for k, size, turned in _converses(a, b):
        relation = [items[k].read_as(word) for word in turned]
        left, right = items[:k], items[k + size :]
        if keys[k] in ("before", "after") and a.text.deps[items[k].start] == "mark":
            if not left and "," in keys:  # "Before B, A"
                comma = keys.index(",")
                left, right = items[comma + 1 :], items[1:comma]
            if left and right[:1] and right[0].key == "you" != left[0].key:
                left, right = [right[0], *left], right[1:]  # two orders
            yield [*right, *relation, *left, stop], b.items
        elif len(subjects) == 1 and subjects[0][:1] == left[:1] and right:
            middle, than = left[len(subjects[0]) :], []
            if "than" in keys[k:]:
                than, right = (
                    items[k + size : keys.index("than") + 1],
                    items[keys.index("than") + 1 :],
                )
            parts = nominative(right), middle, relation, than, subjects[0]
            yield [*(x for part in parts for x in part), stop], b.items


@if_closer
def symmetric(a: Tokens, b: Tokens) -> Iterator[tuple[Order, Order]]:
    """The two sides of "is next to" or "married", or of an "is" between two definite phrases."""
    *items, stop = a.items
    if len(items) + 1 != len(b.items) or stop.key != "." or is_scoped(items):
        return
    for relation in _SYMMETRIC:
        for k in range(1, len(items) - len(relation)):
            end = k + len(relation)
            if keys_of(items[k:end]) == relation and all(
                map(_is_definite, (items[:k], items[end:]))
            ):
                yield [*items[end:], *items[k:end], *items[:k], stop], b.items


def _is_definite(phrase: Order) -> bool:
    """A name, or a noun phrase with "the", and no clause or adjunct."""
    is_plain = all(x.tag[:2] in ("NN", "JJ") or x.key in ("the", "of") for x in phrase)
    return is_plain and (phrase[0].key == "the" or phrase[0].sort == Sort.NAME)


def _converses(a: Tokens, b: Tokens) -> Iterator[tuple[int, int, list[str]]]:
    """The place and size of each relation that the other text has turned round, and that form."""
    keys, theirs, wordnet = a.keys[:-1], set(b.keys), load_wordnet()
    for k, token in enumerate(a.items[:-1]):
        if token.key in theirs:
            continue
        for ours, turned in _CONVERSES:
            if keys[k : k + len(ours)] == ours and theirs.issuperset(turned):
                yield k, len(ours), turned
        if token.tag in ("JJR", "RBR") and "than" in theirs:
            opposites = wordnet.antonyms(lemma_of(token.word, "JJR"), "a")
            for other in b.items:
                if other.tag in ("JJR", "RBR") and lemma_of(other.word, "JJR") in opposites:
                    yield k, 1, [other.key]
