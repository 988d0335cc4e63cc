"""Conjuncts that the parser joined to the wrong word, or did not see as conjuncts."""

from spacy_structsim.lexicon.morphology import lemma_of
from spacy_structsim.lexicon.wordlists import word_set
from spacy_structsim.lexicon.wordnet import load_wordnet
from spacy_structsim.structure.parse import SUBJECTS, Parse

__all__ = [
    "contrast",
    "following_command",
    "gapped_conjunct",
    "listed_name",
    "past_conjunct",
    "spliced_clause",
]

_REPORTING = word_set("grammar", "reporting")
_NOT_CONTRASTS = word_set("grammar", "after a not that is no contrast")
_LONGEST_CONJUNCT = 100  # tokens; keeps a run of negators from squaring
_NOUNS = ("NN", "PR", "CD")
_PREPOSITIONS = ("IN", "TO")
_BEFORE_NOUN = ("det", "predet", "amod", "compound", "poss", "nummod", "nmod", "quantmod")
_OBJECTS = ("dobj", "dative", "attr", "npadvmod")


def contrast(parse: Parse, i: int) -> None:
    """ "Ann paid Bo, *not* Cy" is "Bo and not Cy": what follows is a conjunct, and is denied."""
    second, last = i + 1, i - 1
    while last > 0 and last >= i - 2 and parse.lower[last] in (",", "but", "and"):
        last -= 1
    if i == 0 or second == len(parse) or parse.word_after(i) in _NOT_CONTRASTS:
        return
    if last == i - 1 and parse.deps[last] not in ("dobj", "pobj"):
        _correction(parse, i)
        return
    while parse.deps[second] in _BEFORE_NOUN and parse.heads[second] > second:
        second = parse.heads[second]
    if parse.deps[second] in (*SUBJECTS, "ROOT", "mark", "aux"):
        return
    if parse.tags[second] == "JJ" and not load_wordnet().senses(parse.lower[second], "a"):
        parse.tags[second] = "NN"
    first = _contrasted_with(parse, last, i, second)
    if first is not None and (parse.heads[first], parse.deps[second]) == (second, "acomp"):
        parse.attach(first, parse.heads[second], "acomp")  # "is blue, not red" as one phrase
    if first is None or parse.dominates(second, first) or parse.dominates(i, first):
        return
    parse.attach(second, first, "conj")
    parse.attach(i, second, "neg")


def _correction(parse: Parse, negator: int) -> None:
    """ "It is *not* red but blue" and "did *not* pay Bo but Cy" deny the first conjunct alone."""
    verb = parse.heads[negator]
    if "but" not in parse.lower[negator : negator + _LONGEST_CONJUNCT]:
        return
    if any(parse.tags[j] == "MD" for j in parse.children[verb]):
        return
    for first in parse.all_children(verb, "dobj", "attr", "acomp", "prep"):
        joint, second = parse.child(first, "cc"), parse.child(first, "conj")
        if first < negator or joint is None or second is None or parse.lower[joint] != "but":
            continue
        is_exception = parse.lower[first].startswith("any")  # "did not eat anything but rice"
        is_alike = parse.tags[first][:2] == parse.tags[second][:2]
        if is_alike and not is_exception and parse.child(second, "neg", *SUBJECTS) is None:
            parse.attach(negator, first, "neg")
            return


def _contrasted_with(parse: Parse, last: int, negator: int, second: int) -> int | None:
    """The earlier word of the same class: the parser's own choice, or else the `last` one."""
    tag = parse.tags[second][:2]
    alike = next((tags for tags in (_NOUNS, _PREPOSITIONS, ("JJ",)) if tag in tags), ())
    nearest = parse.heads[last] if alike is _PREPOSITIONS else last
    for first in (parse.heads[second], parse.heads[negator], nearest):
        if first < negator and parse.tags[first][:2] in alike:
            return first
    return None


def listed_name(parse: Parse, i: int) -> None:
    """In "Ann, *Bo*, Cy and Di", Bo is the second of four, and no other name for Ann."""
    first, third = parse.heads[i], parse.child(i, "conj")
    if third is None or {parse.tags[j] for j in (first, i, third)} != {"NNP"}:
        return
    if "," in parse.lower[first:i] and {"(", ":"}.isdisjoint(parse.lower[first:i]):
        parse.deps[i] = "conj"


def past_conjunct(parse: Parse, i: int) -> None:
    """In "took his bag and *left*", the last word is a verb, like the one that it joins."""
    head, word = parse.heads[i], parse.lower[i]
    if (parse.tags[head], parse.tags[i]) != ("VBD", "JJ") or parse.lower[head] in ("was", "were"):
        return
    if lemma_of(word, "VBD") != word and parse.child(head, "acomp") is None:
        parse.tags[i] = "VBD"


def gapped_conjunct(parse: Parse, i: int) -> None:
    """In "grew 5% in Asia and *9%* in Europe", each figure has the verb and a place of its own."""
    verb = parse.heads[i]
    if parse.tags[verb][:2] != "VB" or not _is_figure(parse, i):
        return
    figures = [j for j in parse.all_children(verb, *_OBJECTS) if verb < j < i]
    first = next((j for j in figures if _is_figure(parse, j)), None)
    if first is None or parse.child(i, *SUBJECTS) is not None:
        return
    has_phrase = parse.child(i, "prep") is not None
    for j in parse.all_children(verb, "cc", "prep"):
        if first < j < i and (has_phrase or parse.deps[j] == "cc"):
            parse.attach(j, first, parse.deps[j])
    parse.attach(i, first, "conj")


def _is_figure(parse: Parse, i: int) -> bool:
    return parse.tags[i] == "CD" or any(j < i for j in parse.all_children(i, "nummod"))


def spliced_clause(parse: Parse, i: int) -> None:
    """In "the disk *is* full; the backup failed", the first clause is not what the second says."""
    verb = parse.heads[i]
    if i > verb or _reports(parse, verb):
        return
    marks = {parse.tags[j] for j in parse.all_children(verb, "punct") if j < verb}
    if marks & {",", ":"} and not marks & {"``", "''"}:
        parse.deps[i] = "parataxis"


def _reports(parse: Parse, verb: int) -> bool:
    """ "..., she said", or any other verb of speech that has no object: "..., she conceded"."""
    lemma, wordnet = lemma_of(parse.lower[verb], parse.tags[verb]), load_wordnet()
    if lemma in _REPORTING:
        return True
    classes = map(wordnet.lexname, wordnet.senses(lemma, "v")[:1])
    return "verb.communication" in classes and parse.child(verb, "dobj", "auxpass") is None


def following_command(parse: Parse, i: int) -> None:
    """ "Open the valve, then *start* the pump" has two commands."""
    head = parse.heads[i]
    if parse.word_before(i) == "then" and head < i and parse.tags[i] == parse.tags[head]:
        parse.deps[i] = "conj"
        if not parse.dominates(i - 1, i):
            parse.attach(i - 1, i, "advmod")
