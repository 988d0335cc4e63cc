"""The models do not know a user's synonyms, so they are shown one term for both.

With "rig" and "computer" listed, "My rig is slow" and "My computer is slow" both read "My rig is
slow". A term that the other text lacks, or spells alike, stays as it was written.
"""

from collections.abc import Collection, Sequence

from spacy_structsim.compare.reading.text import Kind, Text
from spacy_structsim.lexicon.morphology import lemma_of

__all__ = ["listed_terms", "synonyms_between", "written_with"]


def listed_terms(texts: Sequence[Text]) -> dict[str, set[str]]:
    """The key of each of the user's terms in these sentences, with its spellings there."""
    found: dict[str, set[str]] = {}
    for text in texts:
        if listed := text.lexicon.knowledge.canonical:
            for word in _words(text, listed):
                *first, last = text.spoken(word)
                spelling = " ".join([*first, lemma_of(last, "NNS")])
                found.setdefault(text.keys[word], set()).add(spelling)
    return found


def synonyms_between(a: Sequence[Text], b: Sequence[Text]) -> set[str]:
    """The keys for which the two sides use different terms."""
    ours, theirs = listed_terms(a), listed_terms(b)
    return {key for key in ours.keys() & theirs.keys() if ours[key] != theirs[key]}


def written_with(text: Text, keys: Collection[str]) -> str:
    """`Text.written`, with each of these keys in place of its terms."""
    if not keys:
        return text.written()
    tokens = {k: text.cased[k] + " " * text.spaces[k] for k in range(*text.bounds)}
    for word in _words(text, keys):
        start, end = text.extents[word]
        tokens.update(dict.fromkeys(range(start, end), ""))
        tokens[start] = text.keys[word] + " " * text.spaces[end - 1]
    return "".join(token for k, token in tokens.items() if k not in text.courtesy).strip()


def _words(text: Text, keys: Collection[str]) -> list[int]:
    return [i for i, key in enumerate(text.keys) if key in keys and text.kinds[i] != Kind.RESOLVED]
