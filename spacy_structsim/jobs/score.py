"""Score a stream of pairs of texts, a chunk at a time."""

from collections.abc import Iterable, Iterator, Sized
from dataclasses import asdict, dataclass, field
from itertools import chain, zip_longest
from typing import Any

from spacy.language import Language

from spacy_structsim.compare.results import Difference, findings_of
from spacy_structsim.errors import InputError
from spacy_structsim.jobs.places import Place, text_differences
from spacy_structsim.jobs.texts import clean, component_of, each_fitting, parse
from spacy_structsim.parallel import chunked, forgetting, map_chunks
from spacy_structsim.pipeline.passage import DocPassage

__all__ = ["ScoredPair", "score", "score_pairs"]

_PAIRS = 256  # to a chunk
_Pair = tuple[str, str]


@dataclass(frozen=True)
class ScoredPair:
    """Two texts as given. The costliest difference is first; the papers' methods have none."""

    a: str
    b: str
    score: float
    verdict: str | None = None
    differences: tuple[Difference[Place], ...] = field(default=(), repr=False)
    decided_by: str | None = field(default=None, repr=False, compare=False)
    probability: float | None = field(default=None, repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        """Plain data, fit for JSON."""
        fields = {"a": self.a, "b": self.b, "score": self.score, "verdict": self.verdict}
        return {**fields, "differences": [asdict(item) for item in self.differences]}


def score(
    nlp: Language,
    texts_a: Iterable[str],
    texts_b: Iterable[str],
    *,
    workers: int = 1,
    scheduler: str | None = None,
) -> Iterator[ScoredPair]:
    """Each pair's score, verdict and differences, in order, as the results are drawn.

    Args:
        nlp: A pipeline with `struct_sim`, as `load` gives.
        texts_a: The first text of each pair.
        texts_b: The second text of each pair.
        workers: How many local processes work; -1 is one for each core.
        scheduler: The address of a Dask cluster, to work there instead.
    """
    pairs = _in_step(each_fitting(nlp, texts_a, "texts_a"), each_fitting(nlp, texts_b, "texts_b"))
    if isinstance(texts_a, Sized) and isinstance(texts_b, Sized) and len(texts_a) != len(texts_b):
        raise InputError(
            f"Each side needs as many texts, and got {len(texts_a)} and {len(texts_b)}."
        )
    return score_pairs(nlp, pairs, workers=workers, scheduler=scheduler)


def score_pairs(
    nlp: Language, pairs: Iterable[_Pair], *, workers: int = 1, scheduler: str | None = None
) -> Iterator[ScoredPair]:
    """`score`, for strings that are already in pairs, and within the limits."""
    component_of(nlp)
    chunks = chunked(pairs, _PAIRS, lambda pair: sum(map(len, pair)))
    results = map_chunks(_score, nlp, chunks, workers=workers, scheduler=scheduler)
    return (pair for chunk in results for pair in chunk)


def _in_step(a: Iterator[str], b: Iterator[str]) -> Iterator[_Pair]:
    for count, (x, y) in enumerate(zip_longest(a, b)):
        if x is None or y is None:
            shorter = "texts_a" if x is None else "texts_b"
            raise InputError(f"Each side needs as many texts, and {shorter} ended after {count}.")
        yield x, y


def _score(nlp: Language, pairs: list[_Pair]) -> list[ScoredPair]:
    with forgetting(nlp):
        return list(_scored(nlp, pairs))


def _scored(nlp: Language, pairs: list[_Pair]) -> Iterator[ScoredPair]:
    cleaned = {text: clean(text) for text in dict.fromkeys(chain.from_iterable(pairs))}
    passages = dict(zip(cleaned, map(DocPassage, parse(nlp, cleaned.values())), strict=True))
    left, right = ([passages[pair[side]] for pair in pairs] for side in (0, 1))
    results = component_of(nlp).scorer.results(left, right)
    for (a, b), x, y, result in zip(pairs, left, right, results, strict=True):
        found = findings_of(result._replace(matches=[]), x.span, y.span)
        differences = text_differences(found.differences, cleaned[a], cleaned[b])
        yield ScoredPair(
            a, b, found.score, found.verdict, differences, found.decided_by, found.probability
        )
