"""Pairs that are labelled as meaning the same or not."""

from collections.abc import Iterator, Sequence
from typing import Any

from spacy.language import Language

from spacy_structsim.compare.results import Scores
from spacy_structsim.jobs.texts import clean, parse
from spacy_structsim.jobs.tune.rows import Keys, Outcome
from spacy_structsim.models.base import Judge
from spacy_structsim.parallel import chunked
from spacy_structsim.pipeline.passage import DocPassage
from spacy_structsim.training.examples import Example

__all__ = ["LabelledPairs"]

_AT_ONCE = 32


class LabelledPairs:
    """`LabelledRows`, for the verdict "same" of the `contextual` method."""

    name = cut = "pairs"

    def __init__(
        self, nlp: Language, method: Any, a: Sequence[str], b: Sequence[str], labels: Scores
    ) -> None:
        self._nlp, self._method, self.labels = nlp, method, labels
        self._pairs = [(clean(x), clean(y)) for x, y in zip(a, b, strict=True)]

    def keys(self) -> dict[str, Keys]:
        texts = [[x.text.casefold() for x in pair] for pair in self._pairs]
        return {
            "text": texts,
            "first text": [pair[:1] for pair in texts],
            "pair": [[frozenset(pair)] for pair in texts],
        }

    def examples(self, rows: Sequence[int]) -> Iterator[tuple[int, list[Example]]]:
        """Both ways round. Of texts that differ, one may still entail the other."""
        for row in rows:
            (a, b), same = (x.text for x in self._pairs[row]), float(self.labels[row])
            label = "entailment" if same else None
            yield row, [Example(a, b, label, same), Example(b, a, label, same)]

    def outcomes(
        self, rows: Sequence[int], judges: Sequence[Judge]
    ) -> Iterator[tuple[int, list[Outcome]]]:
        for chunk in chunked(rows, _AT_ONCE):
            docs = parse(self._nlp, [text for row in chunk for text in self._pairs[row]])
            forms = self._method.prepare(list(map(DocPassage, docs)))
            found = [self._method.with_judge(x).margins(forms[::2], forms[1::2]) for x in judges]
            for k, row in enumerate(chunk):
                yield row, [(scores[k], margins[k]) for scores, margins in found]
