"""A claim's numbers, names and codes, held to the passages that were read for it.

    absent      no passage has it, in any spelling
    borrowed    a passage has it, but the one with the rest of the claim has another in its place

No model may pass either. What may follow from the passages without standing in them ("seven days",
"Europe" for Madrid) is only a doubt, which is weighed with the judge's word.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from spacy_structsim.compare.reading.acronyms import long_forms
from spacy_structsim.compare.reading.text import Kind, Text
from spacy_structsim.compare.results import Extent
from spacy_structsim.compare.verdict.tokens import Sort, Tokens
from spacy_structsim.lexicon.spelling import is_known
from spacy_structsim.structure.drs.structure import Value
from spacy_structsim.verify.claims import Statement, terms_of
from spacy_structsim.verify.evidence import EvidenceIndex, Premise
from spacy_structsim.verify.figures import (
    gives_figure,
    is_derived,
    is_misread,
    is_rival,
    is_turned,
    is_written,
    other_item,
)

__all__ = ["Objection", "has_derived_figure", "objections_to"]

_LABEL = 5  # tokens of a passage that only labels the next, as a flag does in a manual
_REST = 0.65  # the share of its terms from which a passage has the rest of a claim
_SHORT = re.compile(r"(?<=[,:] )[A-Z]{2}\b|\b[A-Z][a-z]{2}(?=\. [A-Z])")


class Objection(NamedTuple):
    """Some tokens of the claim, and the passage and tokens that stand in their place, if any."""

    kind: str
    claim: Extent
    is_veto: bool = True
    passage: int | None = None
    rival: Extent | None = None
    is_sure: bool = False  # that the passage says the same of the rival


def objections_to(
    statement: Statement, premise: Premise, index: EvidenceIndex, question: str
) -> list[Objection]:
    """A name or a figure may also come from the question."""
    reading = _Reading(statement, premise, index, question)
    return [*reading.figures(), *reading.codes(), *reading.names()]


def has_derived_figure(claim: Text, passages: Sequence[Text]) -> bool:
    """Whether one of the claim's figures is a sum or a difference of the passages'."""
    theirs = [value for text in passages for value in text.values.values()]
    return any(is_derived(figure, theirs) for figure in claim.values.values())


class _Reading:
    def __init__(
        self, statement: Statement, premise: Premise, index: EvidenceIndex, question: str
    ) -> None:
        self.claim, self.terms = statement.claim, statement.terms
        self.premise, self.index, self.question = premise, index, question
        self.texts = {k: index.texts[k] for k in premise.read}

    def figures(self) -> Iterator[Objection]:
        """A count in words and a bound may be worked out, unless a passage has another."""
        claim = self.claim
        theirs = [value for text in self.texts.values() for value in text.values.values()]
        own = set(claim.keys)
        for i, figure in claim.values.items():
            if figure.kind == "code" or is_written(claim, i, self.question):
                continue
            holders = [k for k in self.texts if self._has_figure(i, k)]
            items = [other_item(claim, i, self.texts[k]) for k in holders]
            if items and all(items):
                yield Objection("number", claim.extents[i], True, holders[0], items[0], True)
                continue
            rivals = {
                k: text.extents[j]
                for k, text in self.texts.items()
                for j in sorted(
                    text.values, key=lambda j: self._is_in_place(claim.extents[i], k, [j])
                )
                if k not in holders and text.keys[j] not in own and self._is_rival(i, k, j)
            }
            is_exact = not claim.bound(i).sign and any(map(str.isdigit, "".join(claim.spoken(i))))
            is_sum = not holders and is_derived(figure, theirs)
            if is_sum and (not is_exact or is_derived(figure, self._figures_like(i))):
                continue
            found = self._unless_held(
                "number", claim.extents[i], holders, rivals, is_exact and not is_sum
            )
            yield from (x for x in found if x.is_veto or not is_sum)

    def codes(self) -> Iterator[Objection]:
        """Every letter of a flag, a path or an identifier counts, and so does its case."""
        own, case = _codes(self.claim), re.I if self.claim.written().islower() else 0
        for code, extent in own.items():
            pattern = re.compile(rf"(?<![\w-]){re.escape(code)}(?![\w+#])", case)
            holders = [k for k in self.texts if pattern.search(self.index.labelled[k])]
            rivals = {
                k: place
                for k, text in self.texts.items()
                for other, place in _codes(text).items()
                if k not in holders and other not in own and (other[0] == "-") == (code[0] == "-")
            }
            is_exact = not re.fullmatch(r"[\d:]+'?s?", code)  # a time or a decade
            if not pattern.search(self.question) and (holders or not self._is_respelt(code)):
                yield from self._unless_held("symbol", extent, holders, rivals, is_exact)

    def names(self) -> Iterator[Objection]:
        """A name of the dictionary's words may be inferred, and so may one that is filled out."""
        claim, known = self.claim, terms_of(f"{self.premise.text} {self.question}")
        known = known.union(*(self.index.terms[k] for k in self.texts))
        short = {i for x in self.texts.values() for i, _ in long_forms(claim, x)}
        short |= {i for x in self.texts.values() for _, run in long_forms(x, claim) for i in run}
        for run in _names(claim):
            new = [i for i in run if not self._is_named(_spelt(claim, [i]), known)]
            if not set(new) - short or (run[-1] not in new and self._stands_alone(run[-1])):
                continue
            theirs = [(k, text, other) for k, text in self.texts.items() for other in _names(text)]
            rivals = {
                k: _extent(text, other)
                for k, text, other in theirs
                if not terms_of(_spelt(text, other)) <= self.terms
                and self._is_in_place(_extent(claim, run), k, other)
            }
            words = _spelt(claim, new).split()
            is_exact = not all(x.isupper() or is_known(x.lower()) for x in words)
            is_exact = is_exact or any(self._is_namesake(run, new, x, y) for _, x, y in theirs)
            yield from self._unless_held("entity", _extent(claim, new), [], rivals, is_exact)

    def _is_namesake(self, run: list[int], new: list[int], text: Text, other: list[int]) -> bool:
        """Whether a name is as "EU Commission" to "EU Council": the same but for the new words."""
        return len(new) < len(run) == len(other) and all(
            (self.claim.keys[i] == text.keys[j]) != (i in new)
            for i, j in zip(run, other, strict=True)
        )

    def _has_figure(self, i: int, k: int) -> bool:
        """As a value, or in digits that the passage does not use for something else."""
        claim, text = self.claim, self.texts[k]
        if is_turned(claim, i, text):
            return False
        return any(gives_figure(text, j, claim, i) for j in text.values) or (
            is_written(claim, i, self.index.labelled[k])
            and not any(is_misread(claim, i, text, j) for j in text.values)
        )

    def _figures_like(self, i: int) -> Iterator[Value]:
        """Those of the passages that have the rest of the claim."""
        rest = self.terms - terms_of(" ".join(self.claim.spoken(i)))
        for k, text in self.texts.items():
            if len(rest & self._terms(k)) >= _REST * len(rest):
                yield from text.values.values()

    def _is_rival(self, i: int, k: int, j: int) -> bool:
        """A field has room for one value. In prose, a bare number must stand in the same place."""
        claim, text = self.claim, self.texts[k]
        if self.index.contexts[k].record and len(text.values) == 1:
            return not claim.bound(i).sign
        is_placed = claim.values[i].kind != "number" or self._is_in_place(claim.extents[i], k, [j])
        return is_placed and is_rival(claim, i, text, j)

    def _is_in_place(self, extent: Extent, k: int, words: list[int]) -> bool:
        """Whether some words of a passage have the same word before them, or after."""
        sides = (self.claim, extent), (self.texts[k], _extent(self.texts[k], words))
        ours, theirs = ([text.token(start - 1), text.token(end)] for text, (start, end) in sides)
        return any(x == y and x != "," for x, y in zip(ours, theirs, strict=True))

    def _is_named(self, word: str, known: set[str]) -> bool:
        """Also in another case, or cut short on either side: "CA", "Gov.", "Sat"."""
        rest = "[a-z]*" * (len(word.rstrip(".")) == 3)
        short = (".*".join(x.lower()) for x in _SHORT.findall(self.premise.text))
        return (
            terms_of(word) <= known
            or (word.isupper() and _undotted(word) <= _undotted(self.premise.text))
            or bool(re.search(rf"\b{re.escape(word.rstrip('.'))}{rest}\b", self.premise.text, re.I))
            or any(re.match(letters, word.lower()) for letters in short)
        )

    def _stands_alone(self, i: int) -> bool:
        """Whether a passage has "Curie" with no other first name, for "Marie Curie"."""
        before = r"(?:^|[^A-Za-z] |\b(?:[a-z]+|Mr|Ms|Mrs|Dr) )"
        return bool(
            re.search(rf"{before}{re.escape(_spelt(self.claim, [i]))}\b", self.premise.text)
        )

    def _is_respelt(self, code: str) -> bool:
        """ "COVID19" for "Covid-19", or a key in words."""
        letters, text = re.sub(r"[\W_]", "", code.lower()), self.premise.text.lower()
        is_word = code[0].isalnum() and len(letters) > 3 and code.lower() not in text
        return is_word and letters in re.sub(r"[\W_]", "", text)

    def _unless_held(
        self, kind: str, extent: Extent, holders: list[int], rivals: dict[int, Extent], exact: bool
    ) -> Iterator[Objection]:
        """What is `exact` is vetoed for being absent; the rest, only for a rival."""
        rest = self.terms - terms_of(" ".join(self.claim.cased[slice(*extent)]))
        shared = {k: rest & self._terms(k) for k in (*holders, *rivals)}
        better = [k for k in rivals if shared[k] and all(shared[j] < shared[k] for j in holders)]
        best = max(better, key=lambda k: len(shared[k]), default=None)
        if best is not None and len(shared[best]) >= _REST * len(rest):
            yield Objection(kind, extent, True, best, rivals[best], shared[best] == rest)
        elif best is not None and not holders and kind != "entity":
            yield Objection(kind, extent, exact, best, rivals[best])
        elif not holders:
            yield Objection(kind, extent, exact)

    def _terms(self, k: int) -> set[str]:
        """Those of a passage, and of the one that it labels."""
        text, terms = self.index.texts[k], self.index.terms[k]
        if text.bounds[1] - text.bounds[0] <= _LABEL and not self.index.contexts[k].record:
            return terms.union(*self.index.terms[k + 1 : k + 2])
        return terms


def _undotted(text: str) -> set[str]:
    """Its words, with "US" for "U.S."."""
    return set(re.findall(r"\w+", text.replace(".", "")))


def _extent(text: Text, words: list[int]) -> Extent:
    return text.extents[words[0]][0], text.extents[words[-1]][1]


def _spelt(text: Text, words: list[int]) -> str:
    return " ".join(x for i in words for x in text.cased[slice(*text.extents[i])])


def _codes(text: Text) -> dict[str, Extent]:
    """With the signs that are joined to a word, "C++", and less a figure with its unit, "1.5kg"."""
    tokens = Tokens([text]).items
    figures = {k for x in text.values.values() if x.unit for k in range(x.start, x.end)}
    found = {
        x.text: (x.start, x.end)
        for x in tokens
        if x.sort == Sort.CODE and len(x.text) > 1 and not figures >= set(range(x.start, x.end))
    }
    for x, y in pairwise(tokens):
        if y.is_joined and y.text in "+#" and x.text.isalpha() and len(x.text) < 3:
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
