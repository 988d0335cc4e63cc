"""The sets that train the judge, and how many examples each gives."""

import json
import random
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from benchmarks.answer_sets import GROUPS, read_cases, read_grounding, read_written
from benchmarks.datasets import CASES
from benchmarks.with_models import cached_pipeline
from scripts.train_judge.claims import as_checked, as_given
from scripts.train_judge.constructed import (
    falsified,
    hidden_changes,
    neighbouring,
    retyped,
    unevidenced,
)
from scripts.train_judge.pairs import as_examples, pair_sets
from spacy_structsim.atomic import atomic_file
from spacy_structsim.models.judge import STOCK_JUDGE, OnnxJudge
from spacy_structsim.training.examples import LABELS, Example

__all__ = ["RUNS", "Run", "Sets"]

# How many true and how many false examples. Where a set has too few, they come again.
_FIRST = {
    "ragtruth": (3600, 1584),
    "summedits": (864, 864),
    "defacto": (1080, 936),
    "factcg_cg2c": (648, 864),
    "vitaminc_real": (5040, 5400),
    "fm2": (864, 864),
    "begin": (720, 864),
    "conjnli": (504, 648),
    "med": (360, 360),
    "written claims": (3024, 3168),
    "falsified": (0, 1584),
    "stock": (432, 648),
    "requests": (8640, 11520),
    "triples": (1080, 1296),
    "reworded": (504, 720),
    "paws": (2880, 3600),
    "cannot": (360, 360),
    "revisions": (1296, 936),
    "stsb": (1440, 5040),
    "hidden changes": (0, 1440),
    "retyped": (1080, 1080),
}
# A short second run, on texts that differ by little, with some of the first so that it is kept.
_CLOSE = {name: (true // 7, false // 7) for name, (true, false) in _FIRST.items()} | {
    "close claims": (2200, 2600),
    "minimal": (1800, 2700),
}
# The third adds abstractive summaries, loose rewordings and copy edits.
_BROAD = {
    "ragtruth": (4400, 1240),
    "summedits": (750, 640),
    "defacto": (1100, 900),
    "factcheck_bench": (640, 800),
    "vitaminc_real": (7000, 7000),
    "fm2": (1000, 1000),
    "begin": (700, 700),
    "conjnli": (300, 400),
    "med": (400, 400),
    "written claims": (2200, 2200),
    "close claims": (1100, 1200),
    "summaries": (2200, 2000),
    "answers": (1100, 1100),
    "reported kinds": (2400, 2400),
    "falsified": (0, 1200),
    "neighbouring": (0, 700),
    "unevidenced": (0, 1300),
    "stock": (432, 648),
    "requests": (4500, 4500),
    "loose": (7200, 8400),
    "minimal": (1200, 1500),
    "triples": (600, 700),
    "reworded": (500, 700),
    "paws": (3600, 4200),
    "cannot": (200, 200),
    "revisions": (1000, 700),
    "stsb": (1500, 5000),
    "hidden changes": (0, 800),
    "retyped": (600, 600),
}


class Run(NamedTuple):
    """One pass. `rate` is a share of the recipe's, and `kept` as in `Recipe`."""

    mix: Mapping[str, tuple[int, int]]
    rate: float
    kept: float


RUNS = (Run(_FIRST, 1.0, 1.0), Run(_CLOSE, 0.5, 0.6), Run(_BROAD, 0.5, 0.75))
_WRITTEN = {
    "written claims": "claims-fit.jsonl",
    "close claims": "claims-close-fit.jsonl",
    "summaries": "summaries-fit.jsonl",
    "reported kinds": "claims-kinds-fit.jsonl",
    "answers": "answers-fit.jsonl",
}
_MADE_FALSE = {"falsified": falsified, "neighbouring": neighbouring, "unevidenced": unevidenced}
_SHORT_SOURCES = ("vitaminc_real", "fm2", "begin", "conjnli", "med")
_SOURCES = 1600  # at most, of a set that has to be parsed
_SURE = 0.95  # a probability at which the stock judge's label is kept


class Sets:
    """Each set's examples. They are slow to make, so they are kept in `cache`."""

    def __init__(self, data: Path, cache: Path) -> None:
        self._data, self._cache = data, cache
        self._nlp = cached_pipeline("contextual", cache, STOCK_JUDGE)

    def mixed(self, mix: Mapping[str, tuple[int, int]], scale: float, seed: int) -> list[Example]:
        """A seeded sample of each set."""
        rng, found = random.Random(seed), []
        for name, counts in mix.items():
            examples = self.examples(name)
            for is_true, count in zip((True, False), counts, strict=True):
                own = [x for x in examples if (x.same == 1 or x.label == "entailment") == is_true]
                rounds, rest = divmod(round(count * scale), len(own) or 1)
                found += own * rounds + rng.sample(own, rest)
        return found

    def examples(self, name: str) -> list[Example]:
        """All of one set."""
        path = self._cache / f"examples-{name}.json"
        if not path.is_file():
            print(f"Making the examples of {name}", flush=True)
            with atomic_file(path) as file:
                file.write(json.dumps(list(self._made(name))).encode())
        return [Example(*row) for row in json.loads(path.read_bytes())]

    def _made(self, name: str) -> Iterable[Example]:
        data, rng = self._data, random.Random(0)
        if name in ("ragtruth", "summedits"):
            parts = GROUPS["RAGTruth" if name == "ragtruth" else "SummEdits"]
            return as_checked(self._nlp, [y for x in parts for y in read_cases(data, x, "fit")])
        if name in _WRITTEN:
            return as_checked(self._nlp, read_written(CASES / _WRITTEN[name]))
        if name in _SHORT_SOURCES:
            return as_given(read_grounding(data, name))
        if name in _MADE_FALSE:
            real = ("ragtruth", "summedits", "defacto", "fm2")
            return _MADE_FALSE[name]([y for x in real for y in self.examples(x)], rng)
        if name == "stock":
            return _as_the_stock_judge_has_it(self.examples("stsb")[::3])
        if name == "hidden changes":
            return hidden_changes(
                self._nlp, self.examples("requests") + self.examples("triples"), 0
            )
        if name == "retyped":
            return retyped(self.examples("requests"), rng)
        if name in (pairs := pair_sets(data, held=False)):
            return as_examples(name, pairs[name])
        return as_checked(self._nlp, read_grounding(data, name)[:_SOURCES])


def _as_the_stock_judge_has_it(pairs: list[Example]) -> Iterator[Example]:
    """So that what it knew is not forgotten."""
    found = OnnxJudge(STOCK_JUDGE).judge([x.premise for x in pairs], [x.hypothesis for x in pairs])
    for pair, row in zip(pairs, found, strict=True):
        if row.max() >= _SURE:
            yield Example(pair.premise, pair.hypothesis, list(LABELS)[row.argmax()])
