"""Settings put to work, under the rules that hold for every method.

The same text scores 1. A blank text scores 1 against its like and 0 against any other. Every
score is a number in [0, 1].
"""

from collections import deque
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from math import ceil
from typing import Any
from weakref import WeakSet

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Span

from spacy_structsim.compare.base import EncodingMethod, Method, VerdictMethod
from spacy_structsim.compare.results import Difference, Findings, PairResult, Scores, findings_of
from spacy_structsim.forks import ForkSafeLock
from spacy_structsim.lexicon.vectors import SpacyVectors, Vectors
from spacy_structsim.parallel import chunked, map_chunks, process_count
from spacy_structsim.pipeline.comparison import Comparison
from spacy_structsim.pipeline.copies import on_own_tokens
from spacy_structsim.pipeline.files import Contents, file_settings
from spacy_structsim.pipeline.passage import (
    AnyPassage,
    DetachedPassage,
    DocPassage,
    Pairs,
    prepared,
)
from spacy_structsim.pipeline.settings import METHODS, Settings, check_choice

__all__ = ["Scorer", "live_scorers"]


_SMALL_MATRIX = 2500  # cells; too few to be worth starting a process for
_TASKS_PER_WORKER = 2
_TASK_CELLS = 1 << 21  # 16 MB of scores


class Scorer:
    """The methods of one set of settings, each built on first use."""

    def __init__(
        self, settings: Settings, vectors: Vectors, files: Contents, models: Mapping[str, Any]
    ) -> None:
        self.settings = settings
        self.files = files
        self.models = models  # as they were given, by the full name of their setting
        self.vectors = vectors
        self.key = settings.to_json()
        self._methods: dict[str, Method[Any]] = {}
        with _LOCK:
            _LIVE.add(self)
        if not isinstance(vectors, SpacyVectors):
            _RECENT.append(self)

    def method(self, name: str | None = None) -> Method[Any]:
        """The named method, or the one that the settings choose."""
        name = self.settings.method if name is None else name
        check_choice("method", name, METHODS)
        if name not in self._methods:
            entry = METHODS[name]
            resources: list[Any] = [self.vectors] if "vectors" in entry.needs else []
            if entry.base:
                resources = [self.method(entry.base)]
            block = dict(self.settings.blocks.get(name, {}))
            for owner, setting, digest in file_settings(self.settings):
                if owner == name:
                    block[setting] = self.files[digest]
            given = {x: f"{name}.{x}" for x in entry.models}
            block |= {x: self.models[full] for x, full in given.items() if full in self.models}
            self._methods.setdefault(name, entry.load()(*resources, **block))
        return self._methods[name]

    def digests(self) -> dict[str, str]:
        """What identifies each model of the chosen method, by the full name of its setting."""
        name = self.settings.method
        return {f"{name}.{x}": digest for x, digest in self.method().digests().items()}

    def embeddings(self, texts: Sequence[AnyPassage]) -> NDArray[np.float32] | None:
        """The method's own vector for each text, if it has any."""
        method = self.method()
        return method.embed(prepared(texts, method)) if isinstance(method, EncodingMethod) else None

    def promising(self, text: AnyPassage, others: Sequence[AnyPassage], count: int) -> list[int]:
        """The places of the `count` others that are worth a full score; all, if that is cheap."""
        method = self.method()
        if not isinstance(method, EncodingMethod) or len(others) <= count:
            return list(range(len(others)))
        first, *rest = prepared([text, *others], method)
        return sorted(np.argsort(-method.screen(first, rest), kind="stable")[:count].tolist())

    def paired(
        self, a: Sequence[AnyPassage], b: Sequence[AnyPassage], name: str | None = None
    ) -> Scores:
        """The similarity of each passage to the one beside it."""
        method = self.method(name)
        fixed = list(map(_fixed_score, a, b))
        scores = np.array(fixed, np.float64)  # NaN for None
        if None in fixed:
            scores[np.isnan(scores)] = method.paired(*_open_pairs(a, b, fixed, method))
        return _bound(scores)

    def results(
        self, a: Sequence[AnyPassage], b: Sequence[AnyPassage], name: str | None = None
    ) -> list[PairResult]:
        """The result of each passage with the one beside it. Equal ones get no matches."""
        method = self.method(name)
        if not isinstance(method, VerdictMethod):
            scores = self.paired(a, b, name).tolist()
            return [PairResult(score, (score, score), None, [], []) for score in scores]
        fixed = list(map(_fixed_score, a, b))
        found = iter(method.results(*_open_pairs(a, b, fixed, method)))
        return [
            _bound_result(next(found)) if score is None else _fixed_result(x, y, score, method)
            for x, y, score in zip(a, b, fixed, strict=True)
        ]

    def paired_stream(
        self, chunks: Iterable[Pairs], name: str | None = None, workers: int = 1
    ) -> Scores:
        """`paired` for chunk after chunk."""
        workers = self._workers(name, workers)
        if workers == 1:
            return np.concatenate([np.zeros(0), *(self.paired(a, b, name) for a, b in chunks)])
        job = _DetachedJob(self, name)
        tasks = ((job.detach(a), job.detach(b)) for a, b in chunks)
        parts = map_chunks(_DetachedJob.paired, job, tasks, workers=workers)
        return np.concatenate([np.zeros(0), *parts])

    def _workers(self, name: str | None, workers: object) -> int:
        method, count = self.method(name), process_count(workers)
        return 1 if method.reads_tokens else count

    def matrix(
        self, a: Sequence[AnyPassage], b: Sequence[AnyPassage], name: str | None = None
    ) -> Scores:
        """The similarity of each passage in `a` to each in `b`."""
        method = self.method(name)
        if not a or not b:
            return np.zeros((len(a), len(b)))
        scores = method.matrix(prepared(a, method), prepared(b, method))
        numbers: dict[Hashable, int] = {"": 0}
        rows, columns = (
            np.array([numbers.setdefault(x.identity(), len(numbers)) for x in side])
            for side in (a, b)
        )
        scores[rows == 0] = scores[:, columns == 0] = 0.0
        scores[rows[:, None] == columns] = 1.0
        return _bound(scores)

    def shared_matrix(
        self, a: Sequence[DocPassage], b: Sequence[DocPassage], name: str | None, workers: int
    ) -> Scores:
        """`matrix`, in several processes if it is large. They share out the longer side."""
        workers = self._workers(name, workers)
        if workers == 1 or len(a) * len(b) <= _SMALL_MATRIX:
            return self.matrix(a, b, name)
        scores = np.empty((len(a), len(b)))
        rows, columns, view = (a, b, scores) if len(a) >= len(b) else (b, a, scores.T)  # symmetric
        step = ceil(len(rows) / (workers * _TASKS_PER_WORKER))
        step = max(1, min(step, _TASK_CELLS // len(columns)))
        job = _DetachedJob(self, name, columns)
        tasks = map(job.detach, chunked(rows, step))
        for k, block in enumerate(map_chunks(_DetachedJob.rows, job, tasks, workers=workers)):
            view[k * step : (k + 1) * step] = block
        return scores

    def coverage(self, a: DocPassage, b: DocPassage, name: str | None = None) -> float:
        """How much of `a` is said in `b`."""
        method = self.method(name)
        fixed = _fixed_score(a, b)
        if fixed is not None:
            return fixed
        return _bound_one(method.coverage(*prepared([a, b], method)))

    def compare(self, a: DocPassage, b: DocPassage, name: str | None = None) -> Comparison:
        """The similarity of two passages, with the method's evidence."""
        method = self.method(name)
        span_a, span_b = a.span, b.span
        x, y = prepared([a, b], method)
        found = _overrule(method.explain(x, y, span_a, span_b), a, b, method)
        if a.copy or b.copy:
            span_a, span_b = Span(*a.own), Span(*b.own)
            found = on_own_tokens(found, span_a, span_b, (a.copy, b.copy))
        return Comparison(**vars(found), method=name or self.settings.method, a=span_a, b=span_b)

    def __reduce__(self) -> tuple[Any, ...]:
        return Scorer, (self.settings, self.vectors, self.files, self.models)


class _DetachedJob:
    """What a worker needs to score passages that come without their Docs."""

    def __init__(
        self, scorer: Scorer, name: str | None, columns: Sequence[DocPassage] = ()
    ) -> None:
        self.scorer, self.name = scorer, name or scorer.settings.method
        self.columns = self.detach(columns)

    def detach(self, texts: Iterable[DocPassage]) -> list[DetachedPassage]:
        return [text.detached(METHODS[self.name].needs) for text in texts]

    def paired(self, sides: tuple[list[DetachedPassage], list[DetachedPassage]]) -> Scores:
        return self.scorer.paired(*sides, self.name)

    def rows(self, texts: list[DetachedPassage]) -> Scores:
        return self.scorer.matrix(texts, self.columns, self.name)


def _open_pairs(
    a: Sequence[AnyPassage], b: Sequence[AnyPassage], fixed: list[float | None], method: Method[Any]
) -> tuple[list[Any], list[Any]]:
    """Both sides of the pairs that have no fixed score, prepared in one batch."""
    texts = [x for side in (a, b) for x, score in zip(side, fixed, strict=True) if score is None]
    forms = prepared(texts, method)
    return forms[: len(forms) // 2], forms[len(forms) // 2 :]


def _fixed_score(a: AnyPassage, b: AnyPassage) -> float | None:
    first, second = a.identity(), b.identity()
    if first == second:
        return 1.0
    return None if first and second else 0.0


def _fixed_result(a: AnyPassage, b: AnyPassage, score: float, method: Method[Any]) -> PairResult:
    probability = score if method.is_calibrated else None
    if score:
        return PairResult(1.0, (1.0, 1.0), "same", [], [], probability=probability)
    here, there = ((x.span.start, x.span.end) if x.identity() else None for x in (a, b))
    difference = Difference("missing" if here else "added", here, there, 1.0)
    return PairResult(0.0, (0.0, 0.0), "different", [], [difference], probability=probability)


def _overrule(found: Findings, a: DocPassage, b: DocPassage, method: Method[Any]) -> Findings:
    fixed = _fixed_score(a, b)
    if fixed is None:
        there, back = map(_bound_one, found.coverage)
        return replace(found, score=_bound_one(found.score), coverage=(there, back))
    if found.verdict is None:
        return replace(found, score=fixed, coverage=(fixed, fixed))
    plain = findings_of(_fixed_result(a, b, fixed, method), a.span, b.span)
    return replace(plain, matches=found.matches)


def _bound_result(result: PairResult) -> PairResult:
    return result._replace(score=_bound_one(result.score), evidence=None)


def _bound(scores: Scores) -> Scores:
    """Clip in place; `fmax` also turns NaN into 0."""
    return np.fmin(np.fmax(scores, 0.0, out=scores), 1.0, out=scores)


def _bound_one(score: float) -> float:
    return min(float(score), 1.0) if score > 0.0 else 0.0


# A scorer lives as long as a component or a Doc uses it. The last few are held a little longer,
# for Docs that outlive their pipeline; not so one that would keep a whole vocab alive.
_LIVE: "WeakSet[Scorer]" = WeakSet()
_RECENT: deque[Scorer] = deque(maxlen=4)
_LOCK = ForkSafeLock()


def live_scorers() -> list[Scorer]:
    """The scorers of this process, with the vectors and files that they have loaded."""
    with _LOCK:
        return list(_LIVE)
