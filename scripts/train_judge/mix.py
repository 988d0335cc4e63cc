"""The sets that train the judge, and how many examples each gives."""

import json
import random
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from benchmarks.answer_sets import GROUPS, read_cases, read_grounding, read_written
from benchmarks.datasets import CASES
from benchmarks.with_models import cached_pipeline
from scripts.train_judge.claims import as_checked, as_given
from scripts.train_judge.constructed import falsified, hidden_changes, retyped
from scripts.train_judge.pairs import as_examples, pair_sets
from spacy_structsim.atomic import atomic_file
from spacy_structsim.models.judge import STOCK_JUDGE, OnnxJudge
from spacy_structsim.training.examples import LABELS, Example

__all__ = ["MIX", "Sets"]

# How many true and how many false examples. Where a set has too few, they come again.
MIX = {
    "ragtruth": (5000, 2200),
    "summedits": (1200, 1200),
    "defacto": (1500, 1300),
    "factcg_cg2c": (900, 1200),
    "vitaminc_real": (7000, 7500),
    "fm2": (1200, 1200),
    "begin": (1000, 1200),
    "conjnli": (700, 900),
    "med": (500, 500),
    "written claims": (4200, 4400),
    "falsified": (0, 2200),
    "stock": (600, 900),
    "requests": (12000, 16000),
    "triples": (1500, 1800),
    "reworded": (700, 1000),
    "paws": (4000, 5000),
    "cannot": (500, 500),
    "revisions": (1800, 1300),
    "stsb": (2000, 7000),
    "hidden changes": (0, 2000),
    "retyped": (1500, 1500),
}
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
        if name == "written claims":
            return as_checked(self._nlp, read_written(CASES / "claims-fit.jsonl"))
        if name in _SHORT_SOURCES:
            return as_given(read_grounding(data, name))
        if name == "falsified":
            real = ("ragtruth", "summedits", "defacto", "factcg_cg2c", "fm2")
            return falsified([y for x in real for y in self.examples(x)], rng)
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
