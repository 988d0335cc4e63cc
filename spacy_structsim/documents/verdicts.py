"""Sentences that call their neighbours true or false."""

from spacy_structsim.documents.words import patterns

__all__ = ["denies_several", "denies_what_follows", "verdict_in"]

_AGAINST, _FOR = patterns("against what came before"), patterns("for what came before")
_AHEAD = patterns("against what follows")
_SEVERAL = patterns("several statements")
_READ = 200  # characters of a sentence


def verdict_in(sentence: str) -> bool | None:
    """Whether it calls what came before true or false, if either.

    >>> verdict_in("That is false."), verdict_in("Verdict: true"), verdict_in("It is wrong to lie.")
    (False, True, None)
    """
    if _AGAINST.match(sentence[:_READ]):
        return False
    return True if _FOR.match(sentence[:_READ]) else None


def denies_several(sentence: str) -> bool:
    """Whether a verdict is on more than one sentence: "None of this is true."."""
    return bool(_SEVERAL.match(sentence))


def denies_what_follows(sentence: str) -> bool:
    """ "The following claim is false."."""
    return bool(_AHEAD.match(sentence[:_READ]))
