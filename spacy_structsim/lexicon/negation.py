"""Which words negate: the one place that knows.

The DRS gives each negator its scope, and `Text.negations` has what is left denied in the end.
"""

from functools import lru_cache

from spacy_structsim.lexicon.morphology import CACHE_SIZE, lemma_of
from spacy_structsim.lexicon.wordlists import word_groups, word_set
from spacy_structsim.lexicon.wordnet import load_wordnet

__all__ = [
    "NEGATING_WORDS",
    "NEGATIVE_PRONOUNS",
    "NEGATIVE_WORDS",
    "NEGATORS",
    "denies_complement",
    "without_affix",
]

NEGATORS = word_set("negation", "negators")
NEGATIVE_PRONOUNS = word_set("negation", "negative pronouns")
NEGATING_WORDS = word_set("negation", "negating words")
NEGATIVE_WORDS = word_set("negation", "negative words") | NEGATING_WORDS
_IMPLICATIVES = word_set("negation", "negative implicatives")
(_PREFIXES,) = word_groups("negation", "prefixes")


def denies_complement(verb: str, infinitive: bool) -> bool:
    """ "stopped smoking" and "forgot to pay" deny; "stopped to smoke" does not.

    >>> denies_complement("stop", infinitive=False), denies_complement("stop", infinitive=True)
    (True, False)
    """
    return {"stop": not infinitive, "forget": infinitive}.get(verb, verb in _IMPLICATIVES)


@lru_cache(CACHE_SIZE)
def without_affix(word: str, adjective: bool) -> str:
    """The word that an adjective or participle denies, if any.

    >>> [without_affix(word, adjective=True) for word in ("unpaid", "insoluble", "indoor")]
    ['pay', 'soluble', '']
    """
    wordnet = load_wordnet()
    opposites = wordnet.antonyms(word, "a") + wordnet.antonyms(word, "r")
    for prefix in _PREFIXES:
        rest = word.removeprefix(prefix).lstrip("-")
        if rest == word or len(rest) < 3:
            continue
        if not adjective and wordnet.base_forms(word, "v"):
            return ""  # "was unlocked" is an act, not a lack of one
        participle = prefix == "un" and lemma_of(rest, "VBN") != rest
        known = prefix in ("un", "non") and wordnet.senses(rest, "a")
        if rest in opposites or participle or known:
            inflected = rest.endswith(("ed", "en", "id", "wn", "t", "ing"))
            return lemma_of(rest, "VBN") if inflected else rest
    return ""
