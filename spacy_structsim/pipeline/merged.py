"""Tokens that `merge_noun_chunks` or `merge_entities` made of several words.

"No old dogs" as one token hides a negation and an adjective, so the methods read a copy of the Doc
with the words apart again. Their parse is gone, and is guessed: the last word is the head. Names
and quantities stay whole, as the rules read them that way.
"""

import re
from itertools import accumulate

from spacy.tokens import Doc

from spacy_structsim.lexicon.quantities import find_quantities
from spacy_structsim.lexicon.wordlists import word_table
from spacy_structsim.lexicon.wordnet import load_wordnet
from spacy_structsim.pipeline.copies import Copy
from spacy_structsim.structure.parse import Parse

__all__ = ["unmerge"]

_WORD = re.compile(r"\S+?(?=['’]s?\s)|\S+")
_POSSESSIVE = re.compile(r"['’]s?")
_GRAMMAR_WORDS = word_table("grammar", "tags in a noun phrase")
_LONGEST_QUANTITY = 100  # characters
_OPENERS = ("DT", "PRP$")
_DEPS = {
    "DT": "det", "PRP$": "poss", "CC": "cc", "POS": "case", "RB": "advmod", "CD": "nummod",
    "JJ": "amod",
}  # fmt: skip


def unmerge(doc: Doc, parse: Parse) -> Copy | None:
    """The Doc with its merged tokens apart, or None if there is nothing to take apart."""
    parts = [_words(word, tag) for word, tag in zip(parse.words, parse.tags, strict=True)]
    starts = list(accumulate(map(len, parts), initial=0))
    if starts[-1] == len(parse):
        return None
    rows = []
    for i, part in enumerate(parts):
        tags = [_tag(word) for word, _ in part[:-1]]
        for k, (dep, head) in enumerate(_arcs(tags)):
            rows.append((*part[k], part[k][0], tags[k], dep, starts[i] + head))
        word, head = part[-1][0], starts[parse.heads[i] + 1] - 1
        lemma = " ".join(parse.lemmas[i].split()[-len(word.split()) :])
        rows.append((word, bool(parse.spaces[i]), lemma, parse.tags[i], parse.deps[i], head))
    names = ("words", "spaces", "lemmas", "tags", "deps", "heads")
    columns = dict(zip(names, zip(*rows, strict=True), strict=True))
    firsts = [i for i, part in enumerate(parts) for _ in part]
    return Copy.from_data(doc.vocab, {**columns, "firsts": firsts, "ends": [i + 1 for i in firsts]})


def _words(text: str, tag: str) -> list[tuple[str, bool]]:
    """Each word, and whether a space follows it."""
    if " " not in text or text != " ".join(text.split()):
        return [(text, False)]
    words: list[tuple[str, bool]] = []
    for match in _WORD.finditer(text):
        rest = text[match.start() :]
        is_name = tag.startswith("NNP") and rest[0].isupper() and _tag(match[0]) not in _OPENERS
        if is_name or match.end() == len(text) or _is_quantity(rest[:_LONGEST_QUANTITY]):
            return [*words, (rest, False)]
        words.append((match[0], text[match.end()] == " "))
    return words


def _is_quantity(text: str) -> bool:
    """ "500 mg" and "March 3, 2021" are; "three apples" is not."""
    words = text.split()
    found = find_quantities(words, [1] * len(words), [""] * len(words))
    return bool(found) and (found[0].start, found[0].end) == (0, len(words))


def _tag(word: str) -> str:
    lower = word.lower()
    if _POSSESSIVE.fullmatch(lower):
        return "POS"
    if lower in _GRAMMAR_WORDS and (len(word) == 1 or not word.isupper()):
        return _GRAMMAR_WORDS[lower]
    if _is_quantity(word):
        return "CD"
    adjective, noun, adverb = (len(load_wordnet().senses(lower, pos)) for pos in "anr")
    if adjective and (adjective >= noun or word.islower()):
        return "JJ"
    if word[0].isupper():
        return "NNP"
    return "RB" if adverb and not noun else "NN"


def _arcs(tags: list[str]) -> list[tuple[str, int]]:
    """The label and head of each word before the last. In "the old man's dog", three are man's."""
    arcs, head = [], len(tags)
    for i in reversed(range(len(tags))):
        following = tags[i + 1] if i + 1 < len(tags) else ""
        if tags[i] == "POS" and i:
            arcs.append(("case", i - 1))
        elif following == "POS":
            arcs.append(("poss", head))
            head = i
        else:
            is_chained = tags[i] == "RB" or tags[i] == following == "NNP"
            arcs.append((_DEPS.get(tags[i], "compound"), i + 1 if is_chained else head))
    return arcs[::-1]
