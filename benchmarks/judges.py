"""Judges alone, with no rules, by their AUC on sets that no adapter was trained on.

python -m benchmarks.judges --data DIR JUDGE [JUDGE ...]
"""

import argparse
import json
import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks import datasets
from benchmarks.answer_sets import GROUPS, OTHER_KINDS, read_cases, read_grounding
from benchmarks.cached import CachedJudge
from benchmarks.datasets import CASES, Pairs
from benchmarks.metrics import auc
from benchmarks.parsing import DEFAULT_CACHE
from benchmarks.with_models import cached_pipeline
from scripts.train_judge.claims import as_checked
from spacy_structsim.models.base import ENTAILMENT
from spacy_structsim.models.judge import STOCK_JUDGE, OnnxJudge

_LEFT_OUT = (*GROUPS["single sentences"], *OTHER_KINDS)
_OTHER_SOURCES = (*GROUPS["RAGTruth"], *GROUPS["SummEdits"])
_MOST = 400  # claims or pairs of a set


def _claims(data: Path, cache: Path) -> Iterator[Pairs]:
    """Each claim with the premise that `check` chooses for it."""
    nlp = cached_pipeline("contextual", cache, STOCK_JUDGE)
    for name in (*_LEFT_OUT, *_OTHER_SOURCES):
        if not (path := cache / f"premises-{name}.json").is_file():
            is_whole = name in OTHER_KINDS
            cases = read_grounding(data, name, _MOST) if is_whole else read_cases(data, name, "dev")
            path.write_text(json.dumps(list(as_checked(nlp, cases))), "utf-8")
        a, b, labels, *_ = zip(*json.loads(path.read_bytes()), strict=True)
        yield Pairs(name, list(a), list(b), np.equal(labels, "entailment") * 1.0)


def _pairs(data: Path) -> list[Pairs]:
    return [
        datasets.read_medical(data),
        datasets.read_sameness(data, "qqp_gptcache"),
        datasets.read_sameness(data, "langcache_sample"),
        datasets.read_triples(CASES / "reworded-dev.jsonl"),
        datasets.read_paws(data, "dev"),
        datasets.read_revisions(data, "dev"),
    ]


def _auc(judge: CachedJudge, pairs: Pairs, is_claim: bool, most: int) -> float:
    """For a pair, a stock judge's word on sameness is its weaker entailment."""
    places = random.Random(0).sample(range(len(pairs)), len(pairs))[:most]
    a, b = ([side[k] for k in places] for side in (pairs.a, pairs.b))
    if is_claim:
        return auc(judge.judge(a, b)[:, ENTAILMENT], pairs.gold[places])
    found = judge.judgments(a + b, b + a)
    both = (found.probabilities[:, ENTAILMENT] if found.same is None else found.same).reshape(2, -1)
    return auc(both.min(axis=0) if found.same is None else both.mean(axis=0), pairs.gold[places])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("judges", nargs="+", help="names or folders")
    parser.add_argument("--data", type=Path, required=True, help="see docs/benchmarks.md")
    parser.add_argument("--most", type=int, default=_MOST, help="claims or pairs of a set")
    parser.add_argument("--cache", type=Path, default=DEFAULT_CACHE)
    args = parser.parse_args()
    judges = [CachedJudge(OnnxJudge(name), args.cache) for name in args.judges]
    print("| Set |", " | ".join(args.judges), "|\n" + "| --- " * (len(judges) + 1) + "|")
    claims = list(_claims(args.data, args.cache))
    count = len(_LEFT_OUT)
    for title, sets, is_claim in (
        ("claims, sets left out", claims[:count], True),
        ("claims, other sources", claims[count:], True),
        ("pairs", _pairs(args.data), False),
    ):
        table = [[_auc(judge, x, is_claim, args.most) for judge in judges] for x in sets]
        names = [*(x.name for x in sets), f"**{title}**"]
        for name, row in zip(names, [*table, np.mean(table, axis=0)], strict=True):
            print(f"| {name} |", " | ".join(f"{x:.3f}" for x in row), "|", flush=True)


if __name__ == "__main__":
    main()
