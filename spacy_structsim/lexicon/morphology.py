"""Word forms: a word's lemma, whether it names a living being, the verb behind a noun."""

import re
from functools import lru_cache

from spacy_structsim.lexicon.wordnet import load_wordnet

__all__ = [
    "CACHE_SIZE",
    "LEMMATISED",
    "is_portion",
    "lemma_of",
    "noun_class",
    "verb_behind",
    "verb_share",
]

CACHE_SIZE = 2**15

_INFLECTED = {
    "NNS": "n", "VBD": "v", "VBN": "v", "VBG": "v", "VBZ": "v", "JJR": "a", "JJS": "a", "RBR": "a",
}  # fmt: skip
LEMMATISED = frozenset({*_INFLECTED, "VB", "VBP"})  # under any other tag, a word is its own lemma
_CLITICS = {
    "'s": "be", "s": "be", "'m": "be", "'re": "be", "m": "be", "am": "be", "are": "be", "ai": "be",
    "'ve": "have", "ve": "have", "gon": "go",
}  # fmt: skip
_OWN_LEMMAS = frozenset({"more", "most", "less", "least", "data", "media", "species"})
_LONGEST_WORD = 40
_ACTION_SUFFIXES = ("ion", "ment", "al", "ance", "ence", "ure", "sis", "ery", "ing", "ism")
_PREFIXES = ("re", "un", "de", "pre", "mis", "over", "auto")
_SHORTEST_PART = 3  # letters, in either half of a compound
# English spelling, for a word that WordNet lacks: an ending, and what the lemma has in its place.
_S_ENDINGS = (
    (r"(?<=c|r)ies$|(?<=it|og|if)ies$", "y"),
    (r"(?<=ss|sh|zz|tz)es$|(?<=[xo])es$|(?<=[^aeiou]ch)es$", ""),
    (r"(?<=\w\w[^\Wsiu])(?<!ie|se|ve|ic)s$", ""),
)
_PARTICIPLE_ENDINGS = (
    (r"(?<=\w\w[iy]z|\w[^aeiou]at)(ed|ing)$", "e"),
    (r"(?<=\w\wif)ied$", "y"),
)
_SHORT_STEM = re.compile(r"[^aeiou]*[aeiou][^aeiouwxy]")  # doubles its consonant: "tap", "tapped"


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
    forms = _base_forms(word, pos)
    if tag in _INFLECTED:
        forms = [form for form in forms if form != word] or forms
    elif word in forms:
        return word
    if not forms:
        return _unknown_lemma(word, tag)
    return max(forms, key=lambda form: wordnet.frequency(form, pos))


def _base_forms(word: str, pos: str) -> list[str]:
    """WordNet's, less those that are inflected otherwise: "tapes" and "taped" are not "tap"."""
    forms = load_wordnet().base_forms(word, pos)
    if pos != "v":
        return list(forms)
    if word.endswith("es") and not word[:-2].endswith(("s", "x", "z", "ch", "sh", "o")):
        return [form for form in forms if form != word[:-2]]
    stem = word.removesuffix("ed").removesuffix("ing")
    is_long = stem != word and stem + "e" in forms and _SHORT_STEM.fullmatch(stem)
    return [form for form in forms if not (is_long and form == stem)]


def _unknown_lemma(word: str, tag: str) -> str:
    """The lemma of a word that WordNet lacks under this tag. In doubt, it is the word itself.

    >>> lemma_of("retries", "NNS"), lemma_of("texted", "VBD"), lemma_of("geotagging", "VBG")
    ('retry', 'text', 'geotag')
    >>> lemma_of("admins", "NNS"), lemma_of("tokenized", "VBN"), lemma_of("overseas", "NNS")
    ('admin', 'tokenize', 'overseas')
    """
    is_plain = tag in ("NNS", "VBZ") and word.endswith("s") and not word.endswith("ss")
    is_participle = tag in ("VBD", "VBN", "VBG") and word.endswith(("ed", "ing"))
    if len(word) > _LONGEST_WORD or (tag == "NNS" and not is_plain):
        return word
    wordnet = load_wordnet()
    is_known = any(wordnet.senses(word, pos) for pos in "nar")
    # "Incoming" is a word in its own right, and no form of "income".
    if (is_plain or (is_participle and not is_known)) and (lemma := _known_stem(word, "nv")):
        return lemma
    # "Unlimited" is an adjective, and there is no verb "unlimit".
    if tag in _INFLECTED and tag[0] in "NV" and not (is_known and (is_plain or word[:2] == "un")):
        for prefix in _PREFIXES:
            stem = word.removeprefix(prefix)
            if stem != word and len(stem) > _SHORTEST_PART and (lemma := _known_stem(stem, "v")):
                return prefix + lemma
    if is_known or not (is_plain or is_participle):
        return word
    for cut in range(_SHORTEST_PART, len(word) - _SHORTEST_PART):
        lemma = _known_stem(word[cut:], "nv" if is_plain else "v")
        if lemma and (len(lemma) > _SHORTEST_PART + 1 or _is_first_part(word[:cut])):
            return word[:cut] + lemma
    for ending, replacement in _S_ENDINGS if is_plain else _PARTICIPLE_ENDINGS:
        lemma, found = re.subn(ending, replacement, word)
        if found:
            return lemma
    return word


def _known_stem(word: str, parts: str) -> str:
    """The noun or verb that `word` inflects. Any noun can be used as a verb: "sharded"."""
    wordnet = load_wordnet()
    for pos in parts:
        stems = [stem for stem in _base_forms(word, pos) if stem != word]
        if not stems and pos == "n" and not word.endswith("s"):
            stems = [stem for stem in _spelt_stems(word) if wordnet.senses(stem, "n")]
        if stems := [stem for stem in stems if len(stem) >= _SHORTEST_PART]:
            return max(stems, key=lambda stem: sum(wordnet.frequency(stem, x) for x in "nv"))
    return ""


def _spelt_stems(participle: str) -> list[str]:
    """What a regular participle may come from: "blogged" from "blog", "sourced" from "source"."""
    stem = participle[:-2] if participle.endswith("ed") else participle[:-3]
    if _SHORT_STEM.fullmatch(stem):
        return [stem + "e"]
    if stem.endswith("i"):
        return [stem[:-1] + "y"]
    return [stem, stem + "e", *([stem[:-1]] if stem[-1:] == stem[-2:-1] else [])]


def _is_first_part(letters: str) -> bool:
    """Whether a compound can start so: with a word, or a combining form such as "geo"."""
    wordnet = load_wordnet()
    return letters.endswith(("o", "-")) or any(wordnet.senses(letters, pos) for pos in "nar")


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
def is_portion(verb: str, noun: str) -> bool:
    """Whether the verb is one of eating or drinking, and the noun an amount.

    >>> is_portion("drink", "bottle"), is_portion("break", "bottle"), is_portion("eat", "leg")
    (True, False, False)
    """
    wordnet = load_wordnet()
    return "verb.consumption" in map(wordnet.lexname, wordnet.senses(verb, "v")[:1]) and (
        "noun.quantity" in map(wordnet.lexname, wordnet.senses(noun, "n")[:3])
    )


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
