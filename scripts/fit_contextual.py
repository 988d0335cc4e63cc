"""Fit the shipped weights of `contextual`, and check them by leaving each set out in turn.

python -m scripts.fit_contextual --data DIR

The pairs are those that were held back from the judge, which is too sure of the others.
"""

import argparse
from pathlib import Path

import numpy as np

import spacy_structsim
from benchmarks.parsing import DEFAULT_CACHE, parse_pairs
from benchmarks.with_models import cached_encoder, cached_judge
from scripts.train_judge.pairs import pair_sets
from spacy_structsim.compare.aligned import Aligned
from spacy_structsim.compare.contextual.evidence import encoded, gather
from spacy_structsim.compare.contextual.features import (
    DISTANCES,
    OF_JUDGE,
    OF_TUNED,
    SIGNS,
    features_of,
)
from spacy_structsim.compare.contextual.fitting import LabelledFeatures, fit_distances, fit_signs
from spacy_structsim.compare.contextual.weights import SETUPS, Combination, ContextualWeights
from spacy_structsim.jobs.labels import agreement, is_binary
from spacy_structsim.lexicon.vectors import WordLlamaVectors
from spacy_structsim.lexicon.wordlists import DATA
from spacy_structsim.models.judge import DEFAULT_JUDGE, STOCK_JUDGE
from spacy_structsim.pipeline.passage import passages

FITTED_ON = "parts of STS-B train, PAWS dev, CANNOT and IteraTeR, and model-labelled triples"
# A set's weight for the probability of "same", and for the score. STS-B is the only one that
# people both wrote and rated, and weights that suit it carry over best to real questions.
SHARES = {
    "stsb": (25.0, 6.0),
    "paws": (2.0, 1.0),
    "cannot": (0.2, 0.3),
    "revisions": (3.0, 0.0),
    "triples": (0.5, 0.1),
    "reworded": (0.3, 0.1),
    "requests": (0.3, 0.4),
    "minimal": (0.5, 0.1),
    "loose": (1.0, 0.2),
}
_PULL, _SIGN_PULL = 0.001, 0.01

Sets = dict[str, LabelledFeatures]


def fitted(sets: Sets, unknown: tuple[str, ...]) -> Combination:
    """The features named in `unknown` are taken as 0, and get no weight."""
    distances, signs = (~np.isin(names, unknown) for names in (DISTANCES, SIGNS))
    weighed: list[list[LabelledFeatures]] = [[], []]
    for name, (old, labels, _) in sets.items():
        features = old._replace(distances=old.distances * distances, signs=old.signs * signs)
        for found, share in zip(weighed, SHARES[name], strict=True):
            found.append(LabelledFeatures(features, labels, share))
    start = Combination(0.1 * distances, np.zeros(len(SIGNS)), 0.0, 0.5)
    return fit_distances(weighed[1], fit_signs(weighed[0], start, _SIGN_PULL), _PULL)


def read_sets(data: Path, cache: Path, judge: str) -> Sets:
    """The features of the pairs that were held back."""
    nlp, aligned, sets = spacy_structsim.load(), Aligned(WordLlamaVectors()), {}
    nlp.remove_pipe("struct_sim")
    models = cached_encoder(cache), cached_judge(judge, cache)
    for name, pairs in pair_sets(data, held=True).items():
        sides = parse_pairs(nlp, pairs, cache)
        a, b = (encoded(models[0], aligned.prepare(passages(docs))) for docs in sides)
        features = features_of(gather(aligned.weights, *models, a, b))
        sets[name] = LabelledFeatures(features, pairs.gold)
    return sets


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="see docs/benchmarks.md")
    parser.add_argument("--cache", type=Path, default=DEFAULT_CACHE, help="for parses and outputs")
    parser.add_argument("--judge", default=DEFAULT_JUDGE, help="the tuned one")
    parser.add_argument("--output", type=Path, default=DATA / "contextual-v1.json")
    args = parser.parse_args()
    sets, stock = (read_sets(args.data, args.cache, x) for x in (args.judge, STOCK_JUDGE))
    found = fitted(sets, ()), fitted(stock, OF_TUNED), fitted(stock, OF_JUDGE)
    weights = ContextualWeights(dict(zip(SETUPS, found, strict=True)), FITTED_ON)
    args.output.write_text(weights.to_json(), "utf-8")
    print("| Set | Fitted on all | With this set left out |\n| --- | --- | --- |")
    for name, (features, labels, _) in sets.items():
        others = fitted({other: data for other, data in sets.items() if other != name}, ())
        figures = (
            agreement(x.scores(features), labels, is_binary(labels)) for x in (found[0], others)
        )
        print(f"| {name} | {' | '.join(f'{x:.3f}' for x in figures)} |")


if __name__ == "__main__":
    main()
