"""Fit the shipped weights of `contextual`, and check them by leaving each set out in turn.

python -m scripts.fit_contextual --data DIR
"""

import argparse
from pathlib import Path

import numpy as np

import spacy_structsim
from benchmarks import datasets
from benchmarks.cached import CachedEncoder, CachedJudge
from benchmarks.datasets import CASES, Pairs
from benchmarks.parsing import DEFAULT_CACHE, parse_pairs
from spacy_structsim.compare.aligned import Aligned
from spacy_structsim.compare.contextual.evidence import encoded, gather
from spacy_structsim.compare.contextual.features import DISTANCES, SIGNS, features_of
from spacy_structsim.compare.contextual.fitting import LabelledFeatures, fit_distances, fit_signs
from spacy_structsim.compare.contextual.weights import Combination, ContextualWeights
from spacy_structsim.jobs.labels import agreement, is_binary
from spacy_structsim.lexicon.vectors import WordLlamaVectors
from spacy_structsim.lexicon.wordlists import DATA
from spacy_structsim.models.encoder import OnnxEncoder
from spacy_structsim.models.judge import OnnxJudge
from spacy_structsim.pipeline.passage import passages

FITTED_ON = "parts of STS-B train, PAWS dev and CANNOT, and model-labelled triples"
_PULL = 0.001
_OF_JUDGE = ("entailment", "contradiction")

# A set's measures, its weight for the probability of "same", and its weight for the score.
Sets = dict[str, tuple[LabelledFeatures, float, float]]


def every(pairs: Pairs, step: int) -> Pairs:
    """So few weights need no more pairs than these, and the judge is slow."""
    return Pairs(f"{pairs.name}-every{step}", pairs.a[::step], pairs.b[::step], pairs.gold[::step])


def fitted(sets: Sets) -> Combination:
    start = Combination(np.full(len(DISTANCES), 0.1), np.zeros(len(SIGNS)), 0.0)
    signs = fit_signs([data._replace(weight=x) for data, x, _ in sets.values()], start, _PULL)
    return fit_distances([data._replace(weight=x) for data, _, x in sets.values()], signs, _PULL)


def without_judge(data: LabelledFeatures) -> LabelledFeatures:
    """The measures with the judge's columns at 0, so that they get no weight."""
    distances, signs = (
        [not any(part in name for part in _OF_JUDGE) for name in names]
        for names in (DISTANCES, SIGNS)
    )
    old = data.features
    return data._replace(
        features=old._replace(distances=old.distances * distances, signs=old.signs * signs)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="see docs/benchmarks.md")
    parser.add_argument("--cache", type=Path, default=DEFAULT_CACHE, help="for parses and outputs")
    parser.add_argument("--output", type=Path, default=DATA / "contextual-v1.json")
    args = parser.parse_args()
    nlp, aligned = spacy_structsim.load(), Aligned(WordLlamaVectors())
    nlp.remove_pipe("struct_sim")
    encoder, judge = CachedEncoder(OnnxEncoder(), args.cache), CachedJudge(OnnxJudge(), args.cache)
    sets: Sets = {}
    for pairs, for_probability, for_score in (
        (every(datasets.read_stsb(args.data, "train"), 2), 1.0, 6.0),
        (every(datasets.read_paws(args.data, "fit"), 4), 1.0, 1.0),
        (every(datasets.read_cannot(args.data, "fit"), 5), 0.3, 0.5),
        (datasets.read_triples(CASES / "fit.jsonl"), 1.0, 0.2),
        (datasets.read_triples(CASES / "reworded-fit.jsonl"), 0.5, 0.2),
    ):
        sides = parse_pairs(nlp, pairs, args.cache)
        a, b = (encoded(encoder, aligned.prepare(passages(docs))) for docs in sides)
        features = features_of(gather(aligned.weights, encoder, judge, a, b))
        sets[pairs.name] = LabelledFeatures(features, pairs.gold), for_probability, for_score
    judged = fitted(sets)
    unjudged = fitted({name: (without_judge(data), x, y) for name, (data, x, y) in sets.items()})
    unjudged.distances[[name in _OF_JUDGE for name in DISTANCES]] = 0.0
    args.output.write_text(ContextualWeights(judged, unjudged, FITTED_ON).to_json(), "utf-8")
    print("| Set | Fitted on all | With this set left out |\n| --- | --- | --- |")
    for name, ((features, labels, _), *_) in sets.items():
        others = fitted({other: data for other, data in sets.items() if other != name})
        figures = (
            agreement(x.scores(features), labels, is_binary(labels)) for x in (judged, others)
        )
        print(f"| {name} | {' | '.join(f'{x:.3f}' for x in figures)} |")


if __name__ == "__main__":
    main()
