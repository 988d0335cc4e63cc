"""A claim's numbers, names and codes, held to the passages that were read for it.

    absent      no passage has it, in any spelling
    borrowed    a passage has it, but one with more of the claim's words has another in its place

No model may pass either.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from spacy_structsim.compare.reading.acronyms import long_forms
from spacy_structsim.compare.reading.text import Kind, Text
from spacy_structsim.compare.results import Extent
from spacy_structsim.compare.verdict.tokens import Sort, Tokens
from spacy_structsim.lexicon.wordnet import load_wordnet
from spacy_structsim.verify.claims import terms_of
from spacy_structsim.verify.evidence import EvidenceIndex, Premise
from spacy_structsim.verify.figures import gives_figure, is_derived, is_rival, is_written

__all__ = ["Veto", "has_derived_figure", "vetoes_of"]

_LABEL = 5  # tokens of a passage that only labels the next, as a flag does in a manual
_REGION = re.compile(r"[,:] ([A-Z]{2})\b")  # "Goleta, CA" may say California


class Veto(NamedTuple):
    """Some tokens of the claim, and the passage and tokens that stand in their place, if any."""

    kind: str
    claim: Extent
    passage: int | None = None
    rival: Extent | None = None


def vetoes_of(claim: Text, premise: Premise, index: EvidenceIndex, question: str) -> list[Veto]:
    """A name may also come from the question, and so may a figure that is not all of the answer."""
    reading = _Reading(claim, premise, index, question)
    return [*reading.figures(), *reading.codes(), *reading.names()]


def has_derived_figure(claim: Text, passages: Sequence[Text]) -> bool:
    """Whether one of the claim's figures is a sum or a difference of the passages'."""
    theirs = [value for text in passages for value in text.values.values()]
    return any(is_derived(figure, theirs) for figure in claim.values.values())


class _Reading:
    def __init__(self, claim: Text, premise: Premise, index: EvidenceIndex, question: str) -> None:
        self.claim, self.premise, self.index, self.question = claim, premise, index, question
        self.texts = {k: index.texts[k] for k in premise.read}
        figures = " ".join(word for i in claim.values for word in claim.spoken(i))
        self.terms = terms_of(claim.written()) - {x for x in terms_of(figures) if x.isdigit()}

    def figures(self) -> Iterator[Veto]:
        claim = self.claim
        theirs = [value for text in self.texts.values() for value in text.values.values()]
        own = set(claim.keys)
        for i, figure in claim.values.items():
            if figure.kind == "code" or is_written(claim, i, self.question):
                continue
            holders = [
                k
                for k, text in self.texts.items()
                if any(gives_figure(text, j, claim, i) for j in text.values)
                or is_written(claim, i, self.index.labelled[k])
            ]
            rivals = {
                k: text.extents[j]
                for k, text in self.texts.items()
                for j in text.values
                if k not in holders and text.keys[j] not in own and is_rival(claim, i, text, j)
            }
            if holders or not is_derived(figure, theirs):
                yield from self._unless_held("number", claim.extents[i], holders, rivals)

    def codes(self) -> Iterator[Veto]:
        """Every letter of a flag, a path or an identifier counts, and so does its case."""
        own = _codes(self.claim)
        for code, extent in own.items():
            pattern = re.compile(rf"(?<![\w-]){re.escape(code)}(?![\w+#])")
            holders = [k for k in self.texts if pattern.search(self.index.labelled[k])]
            rivals = {
                k: place
                for k, text in self.texts.items()
                for other, place in _codes(text).items()
                if k not in holders and other not in own and (other[0] == "-") == (code[0] == "-")
            }
            if not pattern.search(self.question) and (holders or not self._is_respelt(code)):
                yield from self._unless_held("symbol", extent, holders, rivals)

    def names(self) -> Iterator[Veto]:
        """Words that only fill out a name are let be: "Marie Curie" where a passage has "Curie"."""
        claim, known = self.claim, terms_of(f"{self.premise.text} {self.question}")
        known = known.union(*(self.index.terms[k] for k in self.texts))
        short = {i for x in self.texts.values() for i, _ in long_forms(claim, x)}
        short |= {i for x in self.texts.values() for _, run in long_forms(x, claim) for i in run}
        for run in _names(claim):
            words = [" ".join(claim.cased[slice(*claim.extents[i])]) for i in run]
            new = [i for i, x in zip(run, words, strict=True) if not terms_of(x) <= known]
            if set(new) - short and not self._is_known_otherwise(run, words, new):
                yield Veto("entity", (claim.extents[new[0]][0], claim.extents[new[-1]][1]))

    def _is_known_otherwise(self, run: list[int], words: list[str], new: list[int]) -> bool:
        """By its initials, by another of its names ("Britain", "UK"), or by its last word alone."""
        text, wordnet = self.premise.text, load_wordnet()
        if run[-1] not in new:
            last = re.escape(words[-1])
            return bool(re.search(rf"(?:^|[^A-Za-z] |\b(?:[a-z]+|Mr|Ms|Mrs|Dr) ){last}\b", text))
        name = " ".join(words).lower()
        others = {x for sense in wordnet.senses(name, "n") for x in wordnet.words(sense)}
        others |= {x for pos in "na" for x, _ in wordnet.derivations(name, pos)}
        plain = f" {' '.join(re.findall(r'[a-z]+', text.lower().replace('.', '')))} "
        is_region = any(x[0] == words[0][0] and x[1].lower() in name for x in _REGION.findall(text))
        is_proper = all(map(wordnet.is_instance, wordnet.senses(name, "n"))) or len(run) > 1
        is_named = any(f" {x.lower().replace('.', '')} " in plain for x in others)
        return bool(others) and (is_region or (is_named and is_proper))

    def _is_respelt(self, code: str) -> bool:
        """ "COVID19" for "Covid-19", or a key in words."""
        letters = re.sub(r"[\W_]", "", code.lower())
        is_word = (
            code[0].isalnum() and len(letters) > 3 and code.lower() not in self.premise.text.lower()
        )
        return is_word and letters in re.sub(r"[\W_]", "", self.premise.text.lower())

    def _unless_held(
        self, kind: str, extent: Extent, holders: list[int], rivals: dict[int, Extent]
    ) -> Iterator[Veto]:
        own = terms_of(" ".join(self.claim.cased[slice(*extent)]))
        shared = {k: self._shared(k) - own for k in (*holders, *rivals)}
        better = [k for k in rivals if shared[k] and all(shared[j] < shared[k] for j in holders)]
        if better:
            best = max(better, key=lambda k: len(shared[k]))
            yield Veto(kind, extent, best, rivals[best])
        elif not holders:
            yield Veto(kind, extent)

    def _shared(self, k: int) -> set[str]:
        """The claim's terms in a passage, or in the one that it labels."""
        text, terms = self.index.texts[k], self.index.terms[k]
        if text.bounds[1] - text.bounds[0] <= _LABEL and not self.index.contexts[k].record:
            terms = terms.union(*self.index.terms[k + 1 : k + 2])
        return self.terms & terms


def _codes(text: Text) -> dict[str, Extent]:
    """With the signs that are joined to a word: "C++"."""
    tokens = Tokens([text]).items
    found = {x.text: (x.start, x.end) for x in tokens if x.sort == Sort.CODE and len(x.text) > 1}
    for x, y in pairwise(tokens):
        if y.is_joined and y.text in "+#" and x.text.isalpha():
            found["".join(text.cased[x.start : y.end])] = x.start, y.end
    for i, value in text.values.items():
        if value.kind == "code":
            start, end = text.extents[i]
            last = next(k for k in reversed(range(start, end)) if k == start or text.spaces[k - 1])
            found["".join(text.cased[last:end])] = start, end
    return found


def _names(claim: Text) -> list[list[int]]:
    """The words of each name. A capital that any word could have shows none."""
    capitals = {
        x.start for x in Tokens([claim]).items if x.sort == Sort.NAME and x.text[0].isupper()
    }

    def is_name(i: int) -> bool:
        return claim.kinds[i] == Kind.NAME and claim.extents[i][0] in capitals

    runs: list[list[int]] = []
    for named, words in groupby(range(len(claim.keys)), is_name):
        for k, i in enumerate(words) if named else ():
            if not k or claim.extents[i - 1][1] < claim.extents[i][0]:
                runs.append([])
            runs[-1].append(i)
    return runs
