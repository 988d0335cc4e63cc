"""What `tune` gains from 100, 300 and 1,000 labels, in a domain that the judge never saw.

python -m benchmarks.tune --data DIR

Every size is tested on the same sources, which `tune` is never given.
"""

import argparse
import random
import time
from collections import defaultdict
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import spacy
from spacy.language import Language

import spacy_structsim
from benchmarks.answer_sets import OTHER_KINDS, Case, read_grounding
from benchmarks.metrics import Values, auc, balanced_accuracy
from benchmarks.parsing import DEFAULT_CACHE
from benchmarks.with_models import cached_encoder
from spacy_structsim.jobs.tune.measure import compared
from spacy_structsim.models.judge import DEFAULT_JUDGE


def columns(cases: list[Case], count: int) -> tuple[list[str], list[str], Values, list[str | None]]:
    """The texts, sources, labels and questions of the first `count` answers."""
    rows = [(x.text, source, x.faithful, asked) for source, asked, own in cases for x in own]
    texts, sources, labels, questions = map(list, zip(*rows[:count], strict=True))
    return texts, sources, np.array(labels, float), questions


def by_claim_alone(texts: list[str], labels: Values, tested: list[str]) -> Values:
    """How often each claim was true. Where claims repeat, that can be learnt with no source."""
    seen = defaultdict(list)
    for text, label in zip(texts, labels, strict=True):
        seen[text].append(label)
    return np.array([np.mean(seen[text] or [0.5]) for text in tested])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="see docs/benchmarks.md")
    parser.add_argument("--cache", type=Path, default=DEFAULT_CACHE, help="for the encoder")
    parser.add_argument("--set", default="contractnli", choices=OTHER_KINDS)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 300, 1000])
    parser.add_argument("--tested", type=int, default=204, help="how many answers")
    args = parser.parse_args()
    spacy.registry.misc.register("benchmarks.Encoder", func=lambda: cached_encoder(args.cache))

    def under(judge: str) -> Language:
        models = {"encoder": {"@misc": "benchmarks.Encoder"}, "judge": judge}
        return spacy_structsim.load(method="contextual", contextual=models)

    cases = read_grounding(args.data, args.set)
    random.Random(0).shuffle(cases)
    kept = 1 + sum(x < args.tested for x in accumulate(len(x.answers) for x in cases))
    texts, sources, gold, questions = columns(cases[:kept], args.tested)
    groups = np.unique(sources, return_inverse=True)[1]

    def tested(nlp: Language) -> tuple[Values, Values]:
        found = list(spacy_structsim.check_many(nlp, texts, sources, questions))
        return np.array([x.score for x in found]), np.array([x.supported for x in found])

    nlp = under(DEFAULT_JUDGE)
    before = tested(nlp)
    print(f"{args.set}: tested on {len(gold)} answers to {kept} sources")
    print(f"No labels: AUC {auc(before[0], gold):.2f}, ", end="")
    print(f"balanced accuracy {balanced_accuracy(before[1], gold):.2f}", flush=True)
    for size in args.sizes:
        given, began = columns(cases[kept:], size), time.process_time()
        with TemporaryDirectory() as parent:
            result = spacy_structsim.tune_check(nlp, *given, output=f"{parent}/judge")
            seconds = time.process_time() - began
            after = before if result.kept == "nothing" else tested(under(f"{parent}/judge"))
        print(f"\n{result.labels} labels, {seconds:.0f} s of CPU. Its own report:\n{result}\n")
        for name, figure in compared(before, after, gold, groups).items():
            print(f"Tested {name}: {figure.before} to {figure.after}, {figure.change:+}")
        alone = by_claim_alone(given[0], given[2], texts)
        print(f"By the claim alone: AUC {auc(alone, gold):.2f}, ", end="")
        print(f"balanced accuracy {balanced_accuracy(alone >= 0.5, gold):.2f}", flush=True)


if __name__ == "__main__":
    main()
