"""Rebuild a sentence's tree around a word that should have been its verb."""

from collections.abc import Sequence

from spacy_structsim.lexicon.morphology import lemma_of
from spacy_structsim.lexicon.wordlists import word_set
from spacy_structsim.structure.parse import Parse

__all__ = ["BARE_AUXILIARIES", "NON_WORD_TAGS", "fronted_words", "reroot"]

_AUXILIARIES = word_set("grammar", "auxiliaries")
BARE_AUXILIARIES = _AUXILIARIES - {
    "am", "is", "are", "was", "were", "have", "has", "had",
}  # fmt: skip
NON_WORD_TAGS = frozenset({"_SP", "``", "''", ".", ",", ":", "NFP", "-LRB-", "-RRB-", "HYPH"})
_QUESTION_WORDS = word_set("grammar", "question words")
_DEP_IN_PHRASE = {
    "DT": "det", "JJ": "amod", "VB": "amod", "NN": "compound", "PR": "poss", "CD": "nummod",
    "IN": "prep", "RB": "advmod", "CC": "cc", "PO": "case", "HY": "punct", ",": "punct",
}  # fmt: skip


def fronted_words(parse: Parse, words: Sequence[int]) -> Sequence[int]:
    """The words that open a question: "why", "how much", "which file"."""
    if parse.lower[words[0]] not in _QUESTION_WORDS:
        return ()
    is_phrase = len(words) > 2 and parse.lower[words[2]] in BARE_AUXILIARIES
    return words[: 2 if is_phrase and parse.lower[words[1]] not in _AUXILIARIES else 1]


def reroot(parse: Parse, verb: int, tag: str, start: int, end: int) -> int:
    """Make `verb` the root, with a subject on its left and an object on its right.

    Arcs that stay on one side of the verb are kept.
    """
    parse.tags[verb] = tag
    parse.attach(verb, verb, "ROOT")
    if len(fronted_words(parse, range(start, end))) == 2 and verb > start + 1:
        is_adverb = parse.lower[start] == "how"
        parse.attach(start + 1, verb, "advmod" if is_adverb else "dobj")
        parse.attach(start, start + 1, "advmod" if is_adverb else "det")
        start += 2
    if phrase := _attach_openers(parse, verb, start):
        _attach_subject(parse, verb, phrase)
    _attach_complements(parse, verb, end)
    return verb


def _attach_openers(parse: Parse, verb: int, start: int) -> list[int]:
    """Attach the auxiliaries and opening adverbs, and give the other words before the verb."""
    tags, lower = parse.tags, parse.lower
    phrase: list[int] = []
    for i in range(start, verb):
        helps = lower[i] in BARE_AUXILIARIES or lemma_of(lower[i], "VBZ") == "be"
        if helps and (not phrase or i == verb - 1):
            tags[i] = "VBZ" if tags[i] == "POS" else tags[i]
            parse.attach(i, verb, "auxpass" if tags[verb] == "VBN" else "aux")
        elif not phrase and (tags[i] in ("WRB", "WP", "RB", "UH") or tags[i] in NON_WORD_TAGS):
            dep = {"WRB": "advmod", "WP": "dobj", "RB": parse.deps[i]}.get(tags[i], "intj")
            parse.attach(i, verb, "advmod" if dep == "ROOT" else dep)
        else:
            phrase.append(i)
    return phrase


def _attach_subject(parse: Parse, verb: int, phrase: list[int]) -> None:
    """The subject is the last word before any preposition or other break in the phrase."""
    tags = parse.tags
    stops = (i for i in phrase[1:] if tags[i] in ("IN", "CC", "WDT", "RB", ","))
    subject = next(stops, phrase[-1] + 1) - 1
    if tags[subject][:2] not in ("NN", "PR", "CD", "DT"):
        tags[subject] = "NNS" if tags[subject] == "VBZ" else "NN"
    parse.attach(subject, verb, "nsubjpass" if tags[verb] == "VBN" else "nsubj")
    for i in phrase:
        if i != subject and (parse.heads[i] == i or parse.heads[i] not in phrase):
            dep = _DEP_IN_PHRASE.get(tags[i][:2], "dep")
            parse.attach(i, subject, "poss" if parse.deps[i] == "poss" else dep)


def _attach_complements(parse: Parse, verb: int, end: int) -> None:
    """Of the words that have lost their head, the first noun is the object."""
    tags = parse.tags
    has_object = False
    for i in range(verb + 1, end):
        if parse.heads[i] == i or parse.heads[i] <= verb:
            dep = parse.deps[i]
            if tags[i][:2] in ("NN", "PR", "CD") and not has_object:
                is_copula = lemma_of(parse.lower[verb], tags[verb]) == "be"
                dep, has_object = "attr" if is_copula else "dobj", True
            elif dep == "ROOT" and tags[i] == "VBG":
                dep = "xcomp"
            elif dep in ("ROOT", "amod", "acl"):
                dep = "acomp" if tags[i][:2] == "JJ" else "dep"
            parse.attach(i, verb, dep)
