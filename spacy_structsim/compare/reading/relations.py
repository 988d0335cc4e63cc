"""How two words are related, by WordNet, by our thesaurus and by their spelling.

Each word is *known as* some keys, and has *ties* to some keys. Two words are related where one's
ties meet the other's keys, so no pair of words is ever looked up.
"""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import cache

from spacy_structsim.lexicon.morphology import lemma_of
from spacy_structsim.lexicon.wordlists import word_groups
from spacy_structsim.lexicon.wordnet import Entry, load_wordnet

__all__ = ["OPPOSITE_PARTICLES", "Key", "LexicalRelation", "formed_opposites", "relations_of"]

Key = str | int  # a word or its outline; a WordNet synset; or the negative of a parent synset

_SENSES = 3
OPPOSITE_PARTICLES = (("on", "off"), ("in", "out"), ("up", "down"))
_OPPOSED_PREFIXES = (("over", "under"), ("hyper", "hypo"), ("pre", "post"), ("up", "down"),
                     ("in", "out"), ("en", "de"), ("en", "dis"), ("", "un"), ("", "de"),
                     ("", "dis"), ("", "non"), ("", "anti"))  # fmt: skip
_SILENT = re.compile(r"(?<=.)[aeiouyh' -]|(.)(?=\1)")
_MARKED = tuple(marked for _, marked in _OPPOSED_PREFIXES)


class LexicalRelation(IntEnum):
    """How two words are related. Where several hold, the highest counts."""

    NONE = 0
    SIBLING = 1  # kinds of the same thing
    LOOSE = 2  # synonyms in a rarer sense, or similar adjectives
    KIND = 3  # one is a kind of the other
    OPPOSING = 4  # one is like an antonym of the other
    SPELLING = 5
    SYNONYM = 6
    DERIVED = 7
    LISTED = 8  # synonyms by our own list
    CONTRAST = 9  # Monday and Tuesday
    ANTONYM = 10
    CONVERSE = 11
    OTHER_VALUE = 12
    USER_ANTONYM = 13
    SAME = 14  # also the user's synonyms


_SIBLING, _LOOSE, _KIND, _OPPOSING, _SPELLING, _SYNONYM, _DERIVED = map(
    int, list(LexicalRelation)[1:8]
)
_ANTONYM = int(LexicalRelation.ANTONYM)


def relations_of(word: str, entries: list[Entry]) -> tuple[list[Key], dict[Key, int]]:
    """The keys by which other words find this one, and the keys by which it finds them."""
    wordnet = load_wordnet()
    known_as: list[Key] = [word]
    word_relations: dict[Key, int] = {}
    if any(entry.pos == "v" for entry in entries):  # "gifted" is read as "gift"
        entries = entries + wordnet.entries(word.removesuffix("e") + "ed", "a")
    for (
        pos,
        senses,
        _,
        opposites,
        _,
    ) in entries:  # the weaker ties first, for the stronger to replace
        for sense in senses[_SENSES:]:
            word_relations[sense] = _LOOSE
        if pos == "a":
            similar = [wordnet.similar(sense) for sense in senses[:_SENSES]]
            word_relations.update({other: _LOOSE for group in similar for other in group})
            if not opposites and len(similar[0]) == 1:  # "huge" has the opposites of "large"
                opposites = list(wordnet.antonyms(wordnet.words(similar[0][0])[0], pos))
        elif pos != "r":
            for sense in senses[:2]:
                for parent in wordnet.hypernyms(sense):
                    word_relations[parent] = _KIND
                    for above in wordnet.hypernyms(parent):
                        word_relations[above] = _KIND
                    if sense == senses[0]:
                        known_as.append(-parent)
                        word_relations[-parent] = _SIBLING
        for other in opposites:
            for sense in wordnet.senses(other, pos)[:1]:
                word_relations.update(dict.fromkeys((sense, *wordnet.similar(sense)), _OPPOSING))
    for _, senses, derived, *_ in entries:
        for sense in senses[:_SENSES]:
            known_as.append(sense)
            word_relations[sense] = _SYNONYM
        for other in derived:
            word_relations[other] = _DERIVED
    for entry in entries:
        for other in entry.opposites:
            word_relations[other] = _ANTONYM
    if len(word) > 4:
        outline = "~" + _SILENT.sub("", word.replace("z", "s"))
        known_as.append(outline)
        if not entries:  # only a word that WordNet lacks can be a misspelling
            word_relations[outline] = _SPELLING
    if word.startswith(_MARKED) or word.endswith("less") or " " in word:
        word_relations.update(dict.fromkeys(formed_opposites(word), _ANTONYM))
    for others, relation in _listed().get(
        word, ()
    ):  # "man" and "woman" contrast, whatever WordNet says
        word_relations.update(dict.fromkeys(others, relation))
    return known_as, word_relations


def formed_opposites(word: str) -> Iterator[str]:
    """ "mute" for "unmute", "underpay" for "overpay", "turn on" for "turn off"."""
    if " " in word:
        verb, particle = word.rsplit(" ", 1)
        yield from (f"{verb} {other}" for one, other in OPPOSITE_PARTICLES if one == particle)
        return
    if word.endswith("less") and len(word) > 6:  # "cloudless"
        yield from (word.removesuffix("less") + ending for ending in ("", "y", "ful"))
    for plain, marked in _OPPOSED_PREFIXES:
        if word.startswith(marked) and len(word) - len(marked) > 3:
            other = plain + word[len(marked) :]
            # "depart" is no opposite of "part": with these prefixes, WordNet lists the real ones.
            if plain or marked not in ("de", "dis") or not load_wordnet().senses(word, "v"):
                yield other


def _forms(word: str) -> set[str]:
    """A text's adjective "tired" is read as "tire"."""
    is_participle = word.endswith(("ed", "ing")) and load_wordnet().senses(word, "a")
    return {word, lemma_of(word, "VBN")} if is_participle else {word}


@cache
def _listed() -> dict[str, list[tuple[list[str], int]]]:
    """For each word of the thesaurus, the groups that it is tied to, the weakest tie first."""
    listed: dict[str, list[tuple[list[str], int]]] = {}
    sections = {
        "synonyms": LexicalRelation.LISTED,
        "contrasts": LexicalRelation.CONTRAST,
        "antonyms": LexicalRelation.ANTONYM,
        "converses": LexicalRelation.CONVERSE,
    }
    for section, relation in sections.items():
        for spelt in word_groups("thesaurus", section):
            group = [form for word in spelt for form in _forms(word)]
            sides = [(group, group)]
            if "|" in group:
                first, second = group[: group.index("|")], group[group.index("|") + 1 :]
                sides = [(first, second), (second, first)]
            for words, others in sides:
                entry = (others, int(relation))
                for word in words:
                    listed.setdefault(word, []).append(entry)
    return listed
