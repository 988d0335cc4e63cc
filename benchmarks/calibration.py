"""Whether pairs are the same as often as `Comparison.probability` says, on development data.

python -m benchmarks.calibration --data DIR --plot FILE
"""

import argparse
from pathlib import Path

import numpy as np
import spacy
from matplotlib.figure import Figure

from benchmarks.accuracy import rows_for, sampled
from benchmarks.parsing import DEFAULT_CACHE, parse_pairs
from benchmarks.with_models import contextual_scorer
from spacy_structsim.models.judge import DEFAULT_JUDGE
from spacy_structsim.pipeline.passage import passages

_SETS = {"medical": 2, "Quora": 4, "LangCache": 1, "PAWS": 4, "cases/dev": 1}  # every nth pair
_BINS, _FEWEST = 5, 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="see docs/benchmarks.md")
    parser.add_argument("--plot", type=Path, required=True)
    parser.add_argument("--cache", type=Path, default=DEFAULT_CACHE)
    args = parser.parse_args()
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    scorer = contextual_scorer("contextual", DEFAULT_JUDGE, args.cache)
    rows, figure = rows_for(args.data, "dev", None, None), Figure((5, 4.5), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], ":", color="grey")
    print("| Set | Pairs | Expected calibration error |\n| --- | --- | --- |")
    for start, step in _SETS.items():
        row = sampled(next(x for x in rows if x.title.startswith(start)), step)
        results = scorer.results(*map(passages, parse_pairs(nlp, row.pairs, args.cache)))
        found = np.array([x.probability for x in results], float)
        bins = np.minimum(found * _BINS, _BINS - 1).astype(int)
        counts = np.bincount(bins, minlength=_BINS)
        said, true = (np.bincount(bins, x, _BINS) for x in (found, row.pairs.gold))
        print(f"| {row.title} | {len(found):,} | {abs(said - true).sum() / len(found):.3f} |")
        shown = counts >= _FEWEST
        axes.plot(said[shown] / counts[shown], true[shown] / counts[shown], "o-", label=row.title)
    axes.set(xlabel="Comparison.probability", ylabel="Share that is labelled the same")
    axes.legend()
    figure.savefig(args.plot, dpi=90)


if __name__ == "__main__":
    main()
