"""Rebuild a sentence's tree around a word that should have been its verb."""

from spacy_structsim.lexicon.morphology import lemma_of
from spacy_structsim.lexicon.wordlists import word_set
from spacy_structsim.parse import Parse

__all__ = ["BARE_AUXILIARIES", "NOT_WORDS", "recast"]

BARE_AUXILIARIES = word_set("grammar", "auxiliaries") - {
    "am", "is", "are", "was", "were", "have", "has", "had",
}  # fmt: skip
NOT_WORDS = frozenset({"_SP", "``", "''", ".", ",", ":", "NFP", "-LRB-", "-RRB-", "HYPH"})
_DEP_IN_PHRASE = {
    "DT": "det", "JJ": "amod", "VB": "amod", "NN": "compound", "PR": "poss", "CD": "nummod",
    "IN": "prep", "RB": "advmod", "CC": "cc", "PO": "case", "HY": "punct", ",": "punct",
}  # fmt: skip


def recast(parse: Parse, verb: int, tag: str, start: int, end: int) -> int:
    """Make `verb` the root, with a subject on its left and an object on its right.

    Arcs that stay on one side of the verb are kept.
    """
    tags, lower = parse.tags, parse.lower
    tags[verb] = tag
    parse.attach(verb, verb, "ROOT")
    phrase: list[int] = []
    for i in range(start, verb):
        helps = lower[i] in BARE_AUXILIARIES or lemma_of(lower[i], "VBZ") == "be"
        if helps and (not phrase or i == verb - 1):
            tags[i] = "VBZ" if tags[i] == "POS" else tags[i]
            parse.attach(i, verb, "auxpass" if tag == "VBN" else "aux")
        elif not phrase and (tags[i] in ("WRB", "WP", "RB", "UH") or tags[i] in NOT_WORDS):
            dep = {"WRB": "advmod", "WP": "dobj", "RB": parse.deps[i]}.get(tags[i], "intj")
            parse.attach(i, verb, "advmod" if dep == "ROOT" else dep)
        else:
            phrase.append(i)
    if phrase:
        stops = (i for i in phrase[1:] if tags[i] in ("IN", "CC", "WDT", "RB", ","))
        subject = next(stops, phrase[-1] + 1) - 1
        if tags[subject][:2] not in ("NN", "PR", "CD", "DT"):
            tags[subject] = "NNS" if tags[subject] == "VBZ" else "NN"
        parse.attach(subject, verb, "nsubjpass" if tag == "VBN" else "nsubj")
        for i in phrase:
            if i != subject and (parse.heads[i] == i or parse.heads[i] not in phrase):
                dep = _DEP_IN_PHRASE.get(tags[i][:2], "dep")
                parse.attach(i, subject, "poss" if parse.deps[i] == "poss" else dep)
    has_object = False
    for i in range(verb + 1, end):
        if parse.heads[i] == i or parse.heads[i] <= verb:
            dep = parse.deps[i]
            if tags[i][:2] in ("NN", "PR", "CD") and dep != "npadvmod" and not has_object:
                dep, has_object = "dobj", True
            elif dep in ("ROOT", "amod", "acl"):
                dep = "acomp" if tags[i][:2] == "JJ" else "dep"
            parse.attach(i, verb, dep)
    return verb
