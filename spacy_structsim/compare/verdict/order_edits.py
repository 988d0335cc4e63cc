"""Harmless edits of order, with the function words that each brings.

The parse only proposes one. It counts if the tokens then come closer to the other text's, so a
wrong parse costs a proof, and seldom gives one.
"""

from collections.abc import Callable, Iterable, Iterator
from difflib import SequenceMatcher
from functools import wraps
from typing import NamedTuple

from spacy_structsim.compare.verdict.tokens import Sort, Token, Tokens, keys_of, lemmas_of
from spacy_structsim.lexicon.morphology import lemma_of
from spacy_structsim.lexicon.wordlists import word_groups, word_set, word_table
from spacy_structsim.lexicon.wordnet import load_wordnet

__all__ = [
    "adjunct",
    "converse",
    "dative",
    "genitive",
    "indirect_question",
    "noun_list",
    "particle",
    "passive",
    "perfect",
]

Order = list[Token]
_Proposals = Callable[[Tokens, Tokens], Iterable[tuple[Order, Order]]]

_SCOPED = word_set("harmless", "scoped")
_ORDERING = word_set("harmless", "ordering")
_LASTING = word_set("harmless", "lasting")
_GIVING = word_set("grammar", "verbs of giving") - {"charge"} | {"tell", "teach", "write"}
_TIMES = word_set("grammar", "time nouns")
_AUXILIARIES = word_set("grammar", "auxiliaries")
_HELPERS = _AUXILIARIES | {"be", "been", "being", "not"}
_QUESTION_WORDS = word_set("grammar", "question words")
_SEPARABLE = word_set("grammar", "separable verbs")
_CONVERSES = [
    (x.split(), y.split())
    for pair in word_groups("harmless", "converses")
    for x, y in (pair, pair[::-1])
]
_NOMINATIVE = {"me": "i", "us": "we", "him": "he", "her": "she", "them": "they", "whom": "who"}
_MODALS = {*word_table("grammar", "modals"), "will"}
_MOST_TRIES = 24


def _if_closer(propose: _Proposals) -> Callable[[Tokens, Tokens], None]:
    """An edit that takes the best proposal, from either side, until none brings the texts closer."""

    @wraps(propose)
    def edit(a: Tokens, b: Tokens) -> None:
        for _ in range(4):
            found = [*propose(a, b), *((x, y) for y, x in propose(b, a))][:_MOST_TRIES]
            best = min([(a.items, b.items), *found], key=_distance) if found else None
            if best is None or (best[0] is a.items and best[1] is b.items):
                return
            a.items, b.items = best
            if a.keys == b.keys:
                return

    return edit


def _distance(pair: tuple[Order, Order]) -> int:
    a, b = map(keys_of, pair)
    if a == b:
        return 0
    blocks = SequenceMatcher(None, a, b, autojunk=False).get_matching_blocks()
    return len(a) + len(b) - 2 * sum(block.size for block in blocks)


def _edited(items: Order, changes: dict[Token, Order], gone: Iterable[Token] = ()) -> Order:
    """The order in which each of `changes` gives way to its tokens, and those `gone` to none."""
    changes = {**{token: [] for token in gone}, **changes}
    return [new for token in items for new in changes.get(token, (token,))]


def _is_scoped(tokens: Iterable[Token]) -> bool:
    return any(token.word in _SCOPED for token in tokens)


def _at(side: Tokens, i: int) -> Token | None:
    return next((token for token in side.items if token.start == i), None)


def _nominative(phrase: Order) -> Order:
    is_pronoun = len(phrase) == 1 and phrase[0].key in _NOMINATIVE
    return [phrase[0].read_as(_NOMINATIVE[phrase[0].key])] if is_pronoun else phrase


class _Clause(NamedTuple):
    """A finite verb. `frame` is its tense, then its auxiliaries but for voice, then any "not"."""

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
    return _edited(side.items, {clause.verb: [clause.verb.read_as(name)]}, clause.helpers)


@_if_closer
def passive(a: Tokens, b: Tokens) -> Iterator[tuple[Order, Order]]:
    """With its agent. Two words with scope, as in "everyone knows two languages", stay put."""
    for x, y in _twin_clauses(a, b) if a.keys.count("by") > b.keys.count("by") else ():
        if not (x.is_passive and x.subject) or y.is_passive or x.frame != y.frame:
            continue
        rest = a.items[a.items.index(x.verb) + 1 :]
        particles = [z for z in rest[:1] if z.tag == "RP"]
        theirs = _as_one_verb(b, y, y.verb.word + "ed")
        if (after := b.beside(y.verb, 1 + len(particles))).tag == "PRP":
            theirs = _edited(theirs, {after: _nominative([after])})
        for by, *doer in _agents(rest):
            if _is_scoped([*doer, *x.subject]):
                scopes = (_is_scoped(z) or z[0].sort == Sort.NUMBER for z in (doer, x.subject))
                if sum(scopes) + ("not" in x.frame) > 1:
                    continue
            verb = [x.verb.read_as(y.verb.word + "ed"), *particles, *_nominative(x.subject)]
            changes = {x.subject[0]: _nominative(doer), x.verb: verb}
            yield _edited(a.items, changes, (*x.helpers, *x.subject, by, *doer, *particles)), theirs


def _agents(tokens: Order) -> Iterator[Order]:
    """ "By" and its phrase, cut at each place where that might end. "By Friday" is no agent."""
    start = next((k for k, x in enumerate(tokens) if x.key == "by" or x.key in ".?"), len(tokens))
    for end in range(start + 2, len(tokens)) if keys_of(tokens[start:][:1]) == ["by"] else ():
        if tokens[end].sort <= Sort.FUNCTION or tokens[end].word in _TIMES:
            if tokens[end - 1].sort > Sort.FUNCTION or tokens[end - 1].key in _NOMINATIVE:
                yield tokens[start:end]
            if tokens[end].key in ".?":
                return


@_if_closer
def perfect(a: Tokens, b: Tokens) -> Iterator[tuple[Order, Order]]:
    """ "Has it arrived?" for "Did it arrive?", of an event. "Has lived" is not "lived"."""
    if {"has", "have"}.isdisjoint(a.keys) or not _LASTING.isdisjoint(a.words | b.words):
        return
    wordnet = load_wordnet()
    for x, y in _twin_clauses(a, b):
        is_same = x.frame[:2] == ("present", "have") and y.frame == ("past", *x.frame[2:])
        is_news = (
            a.items[-1].key == "?" or "not" in x.frame or keys_of(x.subject) in (["i"], ["we"])
        )
        senses = wordnet.senses(lemma_of(x.verb.word, "VBN"), "v")
        is_event = senses and wordnet.lexname(senses[0]) != "verb.stative"
        if is_same and is_news and is_event and not (x.is_passive or y.is_passive):
            yield _as_one_verb(a, x, x.verb.word), _as_one_verb(b, y, x.verb.word)


@_if_closer
def indirect_question(a: Tokens, b: Tokens) -> Iterator[tuple[Order, Order]]:
    """After "do you know" or "tell me", a question has the order of a statement."""
    for start, word in a.text.indirect:
        if not (first := _at(a, start)):
            continue
        if word == "what" != first.word:  # "tell me the time"
            for verb in ("is", "are"):
                opening = [first.read_as("what"), first.read_as(verb), first]
                yield _edited(a.items, {first: opening}), b.items
        for x, y in _twin_clauses(a, b):
            if (x.frame, x.is_passive) == (y.frame, y.is_passive) and y.helpers:
                yield _as_one_verb(a, x, x.verb.word), _as_one_verb(b, y, x.verb.word)
        helper = next((z for z in b.items[:5] if z.key in _AUXILIARIES), None)
        for k, token in enumerate(a.items):
            if helper and token.key == helper.key and k:
                for partner in (z for z in b.items if z.key == a.items[k - 1].key):
                    yield a.items, _edited(b.items, {partner: [partner, helper]}, [helper])


@_if_closer
def dative(a: Tokens, b: Tokens) -> Iterator[tuple[Order, Order]]:
    """ "Gave Ann the key" for "gave the key to Ann"."""
    for i in a.labelled("dative") if "to" in b.words else ():
        verb, taker = a.text.token_heads[i], a.phrase(i)
        is_giving = not _GIVING.isdisjoint(lemmas_of(a.text.tokens[verb]))
        for thing in map(a.phrase, a.dependents(verb, "dobj") if is_giving and taker else ()):
            if thing and taker[0].key != "to":
                to = taker[0].read_as("to")
                yield _edited(a.items, {thing[-1]: [thing[-1], to, *taker]}, taker), b.items


@_if_closer
def genitive(a: Tokens, b: Tokens) -> Iterator[tuple[Order, Order]]:
    """ "The firm's owner" for "the owner of the firm"."""
    for i in a.labelled("poss") if "of" in b.words else ():
        phrase, noun = a.phrase(i), _at(a, a.text.token_heads[i])
        if noun and keys_of(phrase[1:][-1:]) == ["'s"]:
            *owner, mark = phrase
            changes = {mark: [mark.read_as("the")], noun: [noun, mark.read_as("of"), *owner]}
            yield _edited(a.items, changes, owner), b.items


@_if_closer
def particle(a: Tokens, b: Tokens) -> Iterator[tuple[Order, Order]]:
    """ "Turn the light off" for "turn off the light"."""
    for i in a.labelled("prt", "advmod", "prep"):
        head = a.text.token_heads[i]
        if i <= head + 1 or i in a.children or len(a.text.tokens[i]) > 4:
            continue
        name = f"{lemma_of(a.text.tokens[head], a.text.tags[head])} {a.text.tokens[i]}"
        verb, word = _at(a, head), _at(a, i)
        if verb and word and (a.text.deps[i] == "prt" or name in _SEPARABLE):
            moved = _edited(a.items, {verb: [verb, word]}, [word])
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
        if not tokens or tokens[0].word == "of" or tokens[0].is_quoted or _is_scoped(tokens[:1]):
            continue
        while text.tags[verb][:2] != "VB" and text.token_heads[verb] != verb:
            verb = text.token_heads[verb]
        before, after = side.beside(tokens[0], -1), side.beside(tokens[-1], 1)
        place = "front" if before.word in " .?" else "end" if after.word in " .?" else ""
        is_time = text.tokens[i] in _TIMES
        if text.deps[i] == "advmod" and not is_time:  # "Happily, he died" is not "he died happily"
            if place == "front" or tokens[-1].sort != Sort.CONTENT:
                continue
        is_denied = side.dependents(verb, "neg") and tokens[0].word in ("because", "to", "for")
        if is_denied or (place == "front" and side.dependents(verb, "conj", "ccomp")):
            continue
        lemma = lemma_of(text.tokens[verb], text.tags[verb])
        earlier = sum(lemma in lemmas_of(word) for word in text.tokens[side.start : verb])
        is_direct = verb == text.token_heads[i] and text.tags[verb][:2] == "VB"
        yield _Adjunct(tokens, f"{lemma} {earlier}", is_direct, place)


@_if_closer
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
                if _is_scoped(ours) and _is_scoped(_edited(a.items, {}, ours)):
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
    return _edited(side.items, {}, [*tokens, *(x for x in commas if x.key == ",")])


@_if_closer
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
            yield _edited(a.items, changes, (x for item in ours[0] for x in item)), b.items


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
        if not (is_plain and all(items) and sorts in ({"NN"}, {"JJ"})):
            continue
        if all(x.sort <= Sort.NAME and not x.is_quoted for item in items for x in item):
            if all(item[0].sort != Sort.FUNCTION for item in items[1:]):  # "my tea and coffee"
                items[0] = items[0][items[0][0].sort == Sort.FUNCTION :] or items[0]
            yield items


@_if_closer
def converse(a: Tokens, b: Tokens) -> Iterator[tuple[Order, Order]]:
    """ "A before B" for "B after A", and "A is taller than B" for "B is shorter than A"."""
    if _is_scoped(a.items) or len(a.items) < 4 or sum(x.key in ".?" for x in a.items) > 1:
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
            parts = _nominative(right), middle, relation, than, subjects[0]
            yield [*(x for part in parts for x in part), stop], b.items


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
