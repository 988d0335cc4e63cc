"""Words that open a "not" box."""

from spacy_structsim.lexicon.negation import NEGATIVE_PRONOUNS, NEGATORS
from spacy_structsim.lexicon.quantities.bounds import opens_bound
from spacy_structsim.structure.drs.scope.force import QUANTIFIERS
from spacy_structsim.structure.drs.scope.operators import (
    EMBEDDING,
    Operators,
    Rule,
)

__all__ = ["RULES"]

_EXCEPT = ("but", "except")
_CLAUSE_LENGTH = 30  # tokens in which the "but" of a "not only" is sought


def _negator(found: Operators, i: int) -> None:
    """ "did not go", "never went", "not all went", "non-smoking"; but "not only ... but also"."""
    parse = found.parse
    following = parse.word_after(i)
    if (
        parse.deps[i] == "tag"
        or _is_not_only(parse.lower, i)
        or _is_bound(found, i)
        or (parse.word_before(i) == "or" and following in ".?")
    ):
        return
    host = parse.heads[i]
    if parse.lower[i] == "non":
        if following == "-" and i + 2 < len(parse):
            found.add(i + 2, "not", "", i)
        return
    if parse.tags[host] in ("IN", "TO") and parse.child(host, "pobj") is not None:
        _deny_objects(found, host, i)
        return
    if following in QUANTIFIERS:
        host = found.clause_of(host)
    elif parse.deps[host] in ("aux", "auxpass"):
        host = parse.heads[host]
    found.add(host, "not", "", i)


def _is_bound(found: Operators, i: int) -> bool:
    """ "No more than 5" denies nothing: it is "at most 5"."""
    figure = opens_bound(found.parse.lower, i)
    return figure > 0 and any(value.start == figure for value in found.draft.values)


def _is_not_only(words: list[str], i: int) -> bool:
    return words[i + 1 : i + 2] in (["only"], ["just"]) and (
        i == 0 or not {"but", "also"}.isdisjoint(words[i : i + _CLAUSE_LENGTH])
    )


def _negative_phrase(found: Operators, i: int) -> None:
    """ "no dog barked", "saw nobody", "neither Ann nor Bo came", "no longer works"."""
    parse = found.parse
    if parse.deps[i] == "intj" or parse.tags[i] in ("NNP", "UH"):
        return
    if _is_bound(found, i) or (parse.lower[i] == "no" and parse.word_after(i) == "."):
        return
    noun = parse.heads[i] if parse.deps[i] in ("det", "preconj", "neg") else i
    excepts = any(parse.word_after(j) in _EXCEPT for j in (noun, noun + 1))
    if excepts and parse.lower[noun] in ("one", "nobody", "nothing", "none"):
        found.add(found.clause_of(noun), "quantifier", "only", i)  # "no one but Ann"
        found.draft.sorts[noun] = ""
    else:
        found.add(found.clause_of(noun), "not", "", i)


def _yet_to(found: Operators, i: int) -> None:
    """ "It is yet to be published" has not been."""
    if found.parse.word_after(i) == "to" and found.parse.deps[i + 1] == "aux":
        found.add(found.parse.heads[i + 1], "not", "", i)


def _without(found: Operators, i: int) -> None:
    """ "tea without sugar", "left without paying"."""
    _deny_objects(found, i, i)


def _deny_objects(found: Operators, preposition: int, negator: int) -> None:
    """In "safe for adults but not for children", the box holds the phrase alone."""
    for phrase in found.parse.all_children(preposition, "pobj", "pcomp"):
        found.add(phrase, "not", "", negator, EMBEDDING)


RULES: dict[str, Rule] = {
    **dict.fromkeys(NEGATORS, _negator),
    **dict.fromkeys([*NEGATIVE_PRONOUNS, "no"], _negative_phrase),
    "without": _without,
    "yet": _yet_to,
}
