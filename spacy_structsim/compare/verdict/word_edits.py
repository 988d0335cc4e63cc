"""Harmless edits of words: synonyms, set phrases, politeness, and what a headline leaves out."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from spacy_structsim.compare.verdict.mentions import mentions_words
from spacy_structsim.compare.verdict.tokens import Sort, Token, Tokens, lemmas_of, own_tokens
from spacy_structsim.lexicon.morphology import CACHE_SIZE, lemma_of
from spacy_structsim.lexicon.negation import without_affix
from spacy_structsim.lexicon.wordlists import word_groups, word_set, word_table
from spacy_structsim.lexicon.wordnet import load_wordnet

__all__ = [
    "PHRASE_WORDS",
    "headline",
    "negative_prefix",
    "own_term",
    "phrase",
    "please",
    "prohibition",
    "relative",
    "small_word",
    "stutter",
    "synonym",
]

_PHRASES: dict[str, list[tuple[list[str], list[str]]]] = {}
for _phrase, _plain in sorted(word_table("harmless", "phrases").items(), key=lambda x: -len(x[0])):
    _PHRASES.setdefault(_phrase.split()[0], []).append((_phrase.split(), _plain.split("_")))
_PLEASE = word_set("courtesy", "please")
_LISTED = {pos: word_groups("harmless", f"synonyms {pos}") for pos in "nvar"}
PHRASE_WORDS = _PLEASE.union(
    ("age", "old", "year"),
    *(part for group in _PHRASES.values() for both in group for part in both),
    *(word.split() for group in word_groups("harmless", "converses") for word in group),
    *word_table("harmless", "abbreviations").items(),
    *(word.split() for groups in _LISTED.values() for group in groups for word in group),
)
_PARTS_OF_SPEECH = {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}
_PLAIN_TAGS = {"VBP": "VB", "VBN": "VBD", "NNP": "NN", "NNPS": "NNS"}
_DEALINGS = word_set("harmless", "dealings")
_PARTIES = frozenset({"you", "users", "customers", "employees", "members", "tenants"})


def please(a: Tokens, b: Tokens) -> None:
    """Before a verb or at the end, with its comma. Other courtesy is left out in the reading."""
    for side in (a, b):
        for token in [x for x in side.items if x.word in _PLEASE and not x.is_quoted]:
            before, after = side.beside(token, -1), side.beside(token, 1)
            is_verb = before.tag in ("TO", "MD", "RB", "NN", "NNS") and after.sort != Sort.MARK
            is_manner = token.word == "kindly" and not token.is_initial and before.word != "you"
            if len(side.items) > 2 and not (is_verb or is_manner or before.word == "to"):
                after.is_initial |= token.is_initial and after.start >= 0
                side.replace([token, *[x for x in (before, after) if x.word == ","][:1]])


def phrase(a: Tokens, b: Tokens) -> None:
    """A listed phrase becomes its plain form, unless both texts have it as often."""
    for side, other in ((a, b), (b, a)):
        spelt = [f" {' '.join(x.keys)} " for x in (side, other)]
        for token in [x for x in side.items if x.key in _PHRASES and not x.is_quoted]:
            for words, plain in _PHRASES[token.key] if token in side.items else ():
                counts = [text.count(f" {' '.join(words)} ") for text in spelt]
                at = side.items.index(token)
                old = side.items[at : at + len(words)]
                if counts[0] > counts[1] and [x.key for x in old] == words and _fits(side, old):
                    sort = max(x.sort for x in old) if len(plain) == len(old) else Sort.FUNCTION
                    new = [replace(token.read_as(x, sort), end=old[-1].end) for x in plain]
                    if f" {' '.join(plain)} " in spelt[1] or _has_kin(spelt[1], plain, words):
                        side.replace(old, new)
                        break


def _has_kin(spelt: str, plain: list[str], own: list[str]) -> bool:
    """Whether the text has another phrase with this plain form."""
    return any(
        f" {' '.join(words)} " in spelt
        for group in _PHRASES.values()
        for words, form in group
        if form == plain and words != own
    )


def _fits(side: Tokens, tokens: list[Token]) -> bool:
    """A name is no phrase. "Is going to bed" is no future, and "each of" no "every of"."""
    after, words = side.beside(tokens[-1], 1), [token.word for token in tokens]
    if any(token.sort == Sort.NAME for token in tokens):
        return False
    if words[1:] == ["going", "to"]:
        return after.tag == "VB"
    return words[-1] != "time" or after.word not in ("is", "it", "zone")


def small_word(a: Tokens, b: Tokens) -> None:
    """ "That" before a clause; "which" or "who" for "that"; "which" for "what" before a noun."""
    for side, other in ((a, b), (b, a)):
        theirs = set(pairwise(other.keys))
        for token in [x for x in side.items if x.key in ("that", "which", "who", "into")]:
            before, after = side.beside(token, -1), side.beside(token, 1)
            dep, verb = side.text.deps[token.start], side.text.token_heads[token.start]
            if (token.key, after.key) in theirs and (before.key, token.key) in theirs:
                continue
            if token.key == "that" and dep == "mark" and (before.key, after.key) in theirs:
                if side.text.deps[verb] == "ccomp" and after.tag[:2] != "NN":
                    side.replace([token])
            elif token.key == "into":
                if not {"convert", "translate"}.isdisjoint(side.words):
                    token.key = "to"
            elif token.key != "that" and before.tag[:2] == "NN" and (before.key, "that") in theirs:
                token.key = "that" if side.text.deps[verb] == "relcl" else token.key
            elif token.key == "which" and token.is_initial and ("what", after.key) in theirs:
                token.key = "what" if dep == "det" or after.word in ("is", "are") else token.key


def relative(a: Tokens, b: Tokens) -> None:
    """ "The coat that I bought" without "that"; "goods that are damaged" without "that are"."""
    for side, other in ((a, b), (b, a)):
        theirs = set(pairwise(other.keys))
        for token in [x for x in side.items if x.key in ("that", "which", "who", "whom")]:
            noun, after, verb = (side.beside(token, step) for step in (-1, 1, 2))
            if (
                noun.tag[:2] != "NN"
                or side.text.deps[side.text.token_heads[token.start]] != "relcl"
            ):
                continue
            if after.tag in ("PRP", "PRP$", "DT") and (noun.key, after.key) in theirs:
                side.replace([token])
            elif after.key in ("is", "are", "was", "were") and (noun.key, verb.key) in theirs:
                is_dated = after.key[0] == "w" and verb.tag != "VBN"  # "who was living here"
                if verb.tag in ("VBN", "VBG") and not is_dated:
                    side.replace([token, after])


def stutter(a: Tokens, b: Tokens) -> None:
    """An article, typed twice."""
    for side in (a, b):
        if doubled := [y for x, y in pairwise(side.items) if x.text == y.text in ("the", "a")]:
            side.replace(doubled)


def prohibition(a: Tokens, b: Tokens) -> None:
    """ "May not" and "shall not" for "must not", said to a party. "It may not rain" only doubts."""
    if {"must", "shall", "allowed", "permitted"}.isdisjoint(a.words | b.words):
        return
    for side in (a, b):
        for before, token, after in zip(side.items, side.items[1:], side.items[2:], strict=False):
            is_party = before.word in _PARTIES or (before.tag[:2] == "NN" and _is_person(before))
            if token.key == "shall" and before.word not in ("i", "we") and not token.is_initial:
                token.key = "must"
            elif token.key == "may" and after.key == "not":
                verb = side.beside(after, 1 + (side.beside(after, 1).word == "be")).word
                is_dealing = not _DEALINGS.isdisjoint(lemmas_of(verb))
                is_order = is_party and _is_action(side.beside(after, 1).word)
                token.key = "must" if is_dealing or is_order else "may"


def _is_person(token: Token) -> bool:
    wordnet = load_wordnet()
    senses = wordnet.senses(lemma_of(token.word, token.tag), "n")
    return bool(senses) and wordnet.lexname(senses[0]) in ("noun.person", "noun.group")


def _is_action(verb: str) -> bool:
    """What one can be told not to do: not "be", "know", "need", "like" or "receive"."""
    wordnet = load_wordnet()
    classes = [wordnet.lexname(sense)[5:] for sense in wordnet.senses(verb, "v")[:1]]
    is_undergone = verb in ("have", "get", "receive", "need", "find", "qualify", "agree")
    is_state = set(classes) <= {"stative", "cognition", "emotion", "perception"}
    return not (is_undergone or is_state)


def negative_prefix(a: Tokens, b: Tokens) -> None:
    """ "Is unpaid" for "is not paid". Before a noun the two have another scope."""
    for side, other in ((a, b), (b, a)):
        denied = [y.key for x, y in pairwise(other.items) if x.key == "not"]
        for token in own_tokens(side, other) if denied else ():
            is_predicate = side.beside(token, -1).key in ("is", "are", "am")
            if is_predicate and without_affix(token.word, adjective=True):
                for plain in (x for x in denied if token.word.endswith(x) and len(x) > 2):
                    token.key = plain
                    side.replace([token], [token.read_as("not"), token])


def own_term(a: Tokens, b: Tokens) -> None:
    """One of the user's own synonyms for another, in the same number or tense."""
    listed = a.text.lexicon.knowledge.canonical
    for side in (a, b) if listed else ():
        for text in side.texts:
            for key, (start, end) in zip(text.keys, text.extents, strict=True):
                if key in listed and (old := side.within(start, end)) and old[0].tag[:3] != "PRP":
                    old = [x for x in old if x.word not in (".", "?")]
                    spelt = " ".join(x.word for x in old).replace(" - ", "-")
                    is_plain = spelt in listed and (old[-1].tag != "NNS" or old[-1].text.isupper())
                    tag = next((x.tag for x in old if x.tag[:2] == "VB"), old[-1].tag)
                    form = "" if is_plain else _PLAIN_TAGS.get(tag, tag)
                    whole = old[0].read_as(f"{key} {form}".strip(), Sort.CONTENT)
                    side.replace(old, [replace(whole, end=end)])


class _Word(NamedTuple):
    tokens: list[Token]
    lemma: str
    pos: str
    form: str


def synonym(a: Tokens, b: Tokens) -> None:
    """A common word for its synonym in the same form. Never a name, nor part of a compound."""
    ours, theirs = list(_words(a, b)), list(_words(b, a))
    opposites = a.text.lexicon.knowledge.opposites
    for x, y in ((x, y) for x in ours for y in theirs if x[2:] == y[2:] and x.lemma != y.lemma):
        if not _are_synonyms(x.lemma, y.lemma, x.pos) or y.lemma in opposites.get(x.lemma, ()):
            continue
        is_free = set(x.tokens) <= set(a.items) and set(y.tokens) <= set(b.items)
        is_used = is_free and not (mentions_words(a) or mentions_words(b))
        for side, word in (
            ((a, x), (b, y)) if is_used and _compounds(a, x) == _compounds(b, y) else ()
        ):
            whole = replace(word.tokens[0], key=x.tokens[0].key, word=x.tokens[0].word)
            side.replace(word.tokens, [replace(whole, end=word.tokens[-1].end)])


def _words(side: Tokens, other: Tokens) -> Iterator[_Word]:
    """The words that only this text has, a phrasal verb before its plain one."""
    for token in own_tokens(side, other):
        if token.sort not in (Sort.CONTENT, Sort.FUNCTION) or token.is_quoted:
            continue
        is_order = token.is_initial and load_wordnet().senses(token.word, "v")
        for tag in dict.fromkeys([_PLAIN_TAGS.get(token.tag, token.tag), *["VB"] * bool(is_order)]):
            if (pos := _PARTS_OF_SPEECH.get(tag[:2])) is None:
                continue
            lemma, after = lemma_of(token.word, tag), side.beside(token, 1)
            if tag == "VB" and lemma != token.word:
                continue
            if pos == "v" and after.sort == Sort.FUNCTION:
                yield _Word([token, after], f"{lemma} {after.word}", pos, tag)
            if pos != "v" or not side.dependents(token.start, "prt"):
                yield _Word([token], lemma, pos, tag)


@lru_cache(CACHE_SIZE)
def _are_synonyms(first: str, second: str, pos: str) -> bool:
    """Listed here; or in the thesaurus, with one commonest sense; or with all senses in common."""
    if any(first in group and second in group for group in _LISTED[pos]):
        return True
    wordnet = load_wordnet()
    ours, theirs = wordnet.senses(first, pos), wordnet.senses(second, pos)
    if not ours or not theirs or wordnet.is_instance(ours[0]):
        return False
    is_listed = not _thesaurus().get(first, set()).isdisjoint(_thesaurus().get(second, ()))
    return set(ours) == set(theirs) or (is_listed and ours[0] == theirs[0])


@cache
def _thesaurus() -> dict[str, set[int]]:
    groups: dict[str, set[int]] = {}
    for number, group in enumerate(word_groups("thesaurus", "synonyms")):
        for word in group:
            groups.setdefault(word, set()).add(number)
    return groups


def _compounds(side: Tokens, word: _Word) -> set[int]:
    """The commonest sense of any noun that it makes with a neighbour: "big brother"."""
    wordnet, first = load_wordnet(), word.tokens[0]
    phrases = (
        f"{side.beside(first, -1).word} {first.word}",
        f"{first.word} {side.beside(word.tokens[-1], 1).word}",
    )
    forms = (form for x in phrases if word.pos != "v" for form in wordnet.base_forms(x, "n"))
    return {wordnet.senses(form, "n")[0] for form in forms}


def headline(a: Tokens, b: Tokens) -> None:
    """A title with no stop and no article may lack the other text's articles, "is" and "does"."""
    for title, other in ((a, b), (b, a)):
        if title.written[-1].sort == Sort.MARK or {"the", "a", "an"} & title.words:
            continue
        theirs = set(pairwise(title.keys))
        for token in [x for x in other.items if x.key in ("the", "a")]:
            after = other.beside(token, 1)
            is_noun = after.tag in ("NN", "NNS", "NNP", "JJ") and after.sort == Sort.CONTENT
            if is_noun and after.word not in ("little", "lot", "number", "bit"):
                other.replace([token])
        for token in [x for x in other.items[1:] if x.key in ("is", "are", "does", "do")]:
            before, after, verb = (other.beside(token, step) for step in (-1, 1, 2))
            if (before.key, after.key) not in theirs or before.sort < Sort.CONTENT:
                continue
            if token.key[0] == "d":
                going = [x for x in title.items if x.word.endswith("ing") and after.key == "not"]
                for x in (x for x in going if verb.word in lemmas_of(x.word)):
                    verb.key = x.key
                    other.replace([token] * (token in other.items) or [verb], [])
            elif after.key == "not" or after.tag in ("VBG", "JJ", "RB", "RP"):
                other.replace([token])
