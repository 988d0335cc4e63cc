"""All the words and figures that the sources have anywhere, and what a claim adds."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from spacy_structsim.compare.aligned.conflicts.pairing import ALIKE
from spacy_structsim.compare.aligned.support.figures import gives_figure
from spacy_structsim.compare.reading.acronyms import long_forms
from spacy_structsim.compare.reading.relations import LexicalRelation
from spacy_structsim.compare.reading.text import Kind, Text
from spacy_structsim.lexicon.morphology import lemma_of
from spacy_structsim.lexicon.wordlists import word_set
from spacy_structsim.lexicon.wordnet import load_wordnet

__all__ = ["Novelty", "SourceVocabulary", "content_words"]

_IDLE = (
    word_set("meaning", "light words")
    | word_set("support", "connectives")
    | word_set("support", "asserting")
    | word_set("support", "documents")
)
_PIECE = re.compile(r"[^\W\d_]+|\d+")
_TIME = re.compile(r"(?<!\d)(\d\d?):(\d\d?)")
_CODE = re.compile(r"(?:,|\bis) ([A-Z]{2})\b")  # "Goleta, CA" may say California
_INITIALS = re.compile(r"\b(?:[A-Z]\.?){2,}")
_HARDLY_FIGURES = (["one"], ["first"], ["second"], ["third"])  # "one guest ..., a second ..."
_STEM = 5  # letters by which two forms of a word are known


class Novelty(NamedTuple):
    """The claim's words that the sources lack."""

    words: list[int]
    names: list[int]
    figures: list[int]
    flipped: list[int]  # words that it denies and the sources never do, or the reverse


def content_words(text: Text) -> list[int]:
    """The words that say something."""
    words = enumerate(zip(text.keys, text.kinds, strict=True))
    return [
        i
        for i, (key, kind) in words
        if kind < Kind.PRONOUN and (kind == Kind.NAME or key not in _IDLE)
    ]


class SourceVocabulary:
    """Sets over all sentences, so that a claim costs the same against a source of any length."""

    def __init__(self, texts: Sequence[Text], headings: Iterable[str]) -> None:
        keys = Counter(key for text in texts for key in text.keys)
        self._known = {x for term in texts[0].lexicon.terms(list(keys)) for x in term.known_as}
        written = " ".join([*(text.written() for text in texts), *headings])
        self._pieces, self._codes = _pieces(written), {x.lower() for x in _CODE.findall(written)}
        self._initials = {x.replace(".", "") for x in _INITIALS.findall(written)}
        self._beside = {x for x in pairwise(_run(written)) if x[0].isdigit() or x[1].isdigit()}
        self._stances = {pair for text in texts for pair in _stances(text).values()}

    def novelty(self, claim: Text, near: Sequence[Text], question: str) -> Novelty:
        """A figure may also be given by a `near` sentence, and any word by the question."""
        asked, found = _pieces(question), Novelty([], [], [], [])
        words, names, figures, flipped = found
        abbreviated = {i for text in near for i, _ in long_forms(claim, text)}
        abbreviated.update(i for text in near for _, run in long_forms(text, claim) for i in run)
        abbreviated.update(i for run, x in _names(claim) if x in self._initials for i in run)
        for i in content_words(claim):
            own = _pieces(" ".join(claim.cased[slice(*claim.extents[i])]), widely=False)
            if (
                claim.keys[i] in self._known
                or i in abbreviated
                or claim.spoken(i) in _HARDLY_FIGURES
            ):
                continue
            if i in claim.values:
                digits = _figures(claim, i)
                is_written = digits and all(x in self._pieces or x in asked for x in digits)
                if not (is_written or self._has_copy(claim, i)) and not any(
                    gives_figure(x, j, claim, i) for x in near for j in x.values
                ):
                    figures.append(i)
            elif not all(x in self._pieces or x in asked for x in own):
                word_relations = {
                    relation
                    for key, relation in claim.terms[i].word_relations.items()
                    if key in self._known
                }
                if claim.kinds[i] == Kind.NAME and claim.cased[claim.extents[i][0]][0].isupper():
                    key = claim.keys[i]
                    is_coded = any(key[0] + letter in self._codes for letter in key[1:])
                    (
                        words
                        if is_coded or word_relations & (ALIKE - {LexicalRelation.SPELLING})
                        else names
                    ).append(i)
                elif word_relations.isdisjoint(ALIKE):
                    words.append(i)
        flipped += [
            i
            for i, (key, denied) in _stances(claim).items()
            if (key, denied) not in self._stances and (denied or (key, True) in self._stances)
        ]
        return found

    def _has_copy(self, claim: Text, i: int) -> bool:
        """Whether a source has "48 hours" as it is written, whatever the parser made of it there.

        An age needs only its number: "Jordan, 37, said".
        """
        run, end = _run(" ".join(claim.spoken(i))), claim.extents[i][1]
        if run[1:] == ["year"] and "old" in claim.tokens[end : end + 2]:
            return run[0] in self._pieces
        is_plain = all(x.isalnum() or x == "-" for x in claim.spoken(i)[1:])
        is_plain = is_plain and claim.spoken(i)[0].replace("/", "").isdigit()
        return is_plain and len(run) > 1 and self._beside.issuperset(pairwise(run))


def _names(claim: Text) -> list[tuple[list[int], str]]:
    """The words and the initials of each well-known name: "US" is no Ursula Smith."""
    runs = groupby(range(len(claim.keys)), lambda i: claim.kinds[i] == Kind.NAME)
    names = [list(run) for is_name, run in runs if is_name]
    return [
        (run, "".join(claim.keys[i][0] for i in run).upper())
        for run in names
        if load_wordnet().senses(" ".join(claim.keys[i] for i in run), "n")
    ]


def _run(text: str) -> list[str]:
    return [_stem(piece) for piece in _PIECE.findall(text.lower())]


def _pieces(text: str, widely: bool = True) -> set[str]:
    """Runs of letters, by their stems, and of digits. `widely`, also times and camel case."""
    if widely:
        text += " " + re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)
    found = set(_run(text))
    times = _TIME.findall(text) if widely else ()
    return found | {f"{int(hour) % 24:02}:{int(minute):02}" for hour, minute in times}


def _stem(piece: str) -> str:
    return piece if piece.isdigit() else lemma_of(piece, "NNS")[:_STEM]


def _figures(claim: Text, i: int) -> list[str]:
    """What a source must have written for a figure to be there, if in another form.

    An amount must be the same amount: "4 million" is not there because "4" is.
    """
    value = claim.values[i]
    if value.kind == "time":
        return [value.value[:5]]
    digits = re.findall(r"\d+", " ".join(claim.spoken(i)))
    is_plain = value.kind in ("number", "ordinal") and value.value.isdigit()
    return [value.value] if is_plain else digits * (value.kind in ("date", "code"))


def _stances(text: Text) -> dict[int, tuple[str, bool]]:
    """Each content word, and whether it is under a negation."""
    denied = {i for op in text.negations for i in op.reach if i >= op.focus}
    return {i: (text.keys[i], i in denied) for i in content_words(text)}
