"""Word forms: a word's lemma, whether it names a living being, the verb behind a noun."""

from functools import lru_cache

from spacy_structsim.lexicon.wordnet import load_wordnet

__all__ = ["CACHE_SIZE", "LEMMATISED", "lemma_of", "noun_class", "verb_behind", "verb_share"]

CACHE_SIZE = 2**15

_INFLECTED = {
    "NNS": "n", "VBD": "v", "VBN": "v", "VBG": "v", "VBZ": "v", "JJR": "a", "JJS": "a", "RBR": "a",
}  # fmt: skip
LEMMATISED = frozenset({*_INFLECTED, "VB", "VBP"})  # under any other tag, a word is its own lemma
_CLITICS = {
    "'s": "be", "s": "be", "'m": "be", "'re": "be", "m": "be", "am": "be", "are": "be", "ai": "be",
    "'ve": "have", "ve": "have",
}  # fmt: skip
_OWN_LEMMAS = frozenset({"more", "most", "less", "least", "data", "media", "species"})
_LONGEST_WORD = 40
_ACTION_SUFFIXES = ("ion", "ment", "al", "ance", "ence", "ure", "sis", "ery", "ing", "ism")


@lru_cache(CACHE_SIZE)
def lemma_of(word: str, tag: str) -> str:
    """The lemma of a lower-case word, by its Penn tag.

    >>> lemma_of("bit", "VBD"), lemma_of("bit", "NN"), lemma_of("mice", "NNS")
    ('bite', 'bit', 'mouse')
    """
    if tag[:2] == "VB" and word in _CLITICS:
        return _CLITICS[word]
    pos = "v" if tag[:2] == "VB" else _INFLECTED.get(tag)
    if pos is None or word in _OWN_LEMMAS:
        return word
    wordnet = load_wordnet()
    forms = list(wordnet.base_forms(word, pos))
    if tag in _INFLECTED:
        forms = [form for form in forms if form != word] or forms
    elif word in forms:
        return word
    if not forms:
        return _unknown_lemma(word, tag)
    return max(forms, key=lambda form: wordnet.frequency(form, pos))


def _unknown_lemma(word: str, tag: str) -> str:
    """ "recalibrating" is a known verb behind a prefix; "admins" only loses its ending."""
    if tag[:2] == "VB" and len(word) < _LONGEST_WORD:
        for prefix in ("re", "un", "de", "pre", "mis", "over", "auto"):
            stem = word.removeprefix(prefix)
            if stem != word and load_wordnet().base_forms(stem, "v"):
                return prefix + lemma_of(stem, tag)
    if tag in ("NNS", "VBZ") and len(word) > 3 and word[-1] == "s" and word[-2] not in "siu":
        return word[:-1]
    return word


@lru_cache(CACHE_SIZE)
def noun_class(lemma: str) -> str:
    """WordNet's class for the noun's commonest sense, or "" for an unknown noun.

    >>> noun_class("nurse"), noun_class("dog"), noun_class("table")
    ('person', 'animal', 'group')
    """
    wordnet = load_wordnet()
    senses = wordnet.senses(lemma, "n")
    if not senses:
        return ""
    name = wordnet.lexname(senses[0]).removeprefix("noun.")
    return lemma if name == "Tops" else name


@lru_cache(CACHE_SIZE)
def verb_behind(noun: str) -> str:
    """The verb whose action this noun names, or "".

    >>> verb_behind("destruction"), verb_behind("purchase"), verb_behind("driver")
    ('destroy', 'purchase', '')
    """
    kind = noun_class(noun)
    if kind not in ("act", "event", "process") and not (
        kind in ("communication", "cognition") and noun.endswith(_ACTION_SUFFIXES)
    ):
        return ""
    wordnet = load_wordnet()
    verbs = [
        word
        for word, pos in wordnet.derivations(noun, "n")
        if pos == "v" and noun.startswith(word[: min(3, len(word) - 1)])
    ]
    verb = max(verbs, key=lambda word: wordnet.frequency(word, "v"), default="")
    return "" if verb == noun and verb_share(noun) < 0.2 else verb


@lru_cache(CACHE_SIZE)
def verb_share(word: str) -> float:
    """How often the uninflected word is a verb, from 0 to 1, by WordNet's tagged counts."""
    wordnet = load_wordnet()
    counts = [wordnet.frequency(word, pos) + len(wordnet.senses(word, pos)) for pos in "vnar"]
    return counts[0] / (sum(counts) or 1)
