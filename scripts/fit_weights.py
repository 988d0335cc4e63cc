"""Fit the shipped weights of the aligned method, with the code behind `structsim fit`.

    python -m scripts.fit_weights --data DIR

Nothing in the fit is random, so the same data and pipeline give the same file.
"""

import argparse
from pathlib import Path

import spacy

from benchmarks import datasets
from benchmarks.datasets import CASES
from benchmarks.parsing import DEFAULT_CACHE, parse_pairs
from scripts.starting_weights import starting_weights
from spacy_structsim.compare.aligned import Aligned
from spacy_structsim.compare.aligned.fitting import Examples, fit_weights
from spacy_structsim.compare.aligned.weights import LATEST
from spacy_structsim.lexicon.vectors import WordLlamaVectors
from spacy_structsim.lexicon.wordlists import DATA
from spacy_structsim.pipeline.passage import DocPassage

FITTED_ON = "STS-B train, 6,000 pairs of PAWS dev, three quarters of CANNOT, model-labelled triples"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="see docs/benchmarks.md")
    parser.add_argument("--cache", type=Path, default=DEFAULT_CACHE, help="a folder for parses")
    parser.add_argument("--output", type=Path, default=DATA / f"aligned-{LATEST}.json")
    args = parser.parse_args()
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    start, vectors = starting_weights(), WordLlamaVectors()
    method = Aligned(vectors, weights=start.to_dict())
    triples, sets = datasets.read_triples(CASES / "fit.jsonl"), []
    for pairs, weight in (
        (datasets.read_stsb(args.data, "train"), 2.5),
        (datasets.read_paws(args.data, "fit"), 0.5),
        (datasets.read_cannot(args.data, "fit"), 1.15),
        (triples, 1.3),
        (datasets.from_rewording(triples), 1.1),
        (datasets.read_triples(CASES / "reworded-fit.jsonl"), 1.8),
    ):
        a, b = (
            method.prepare_examples(list(map(DocPassage, docs)))
            for docs in parse_pairs(nlp, pairs, args.cache)
        )
        texts = ([text.whole or text.sentences[0] for text in side] for side in (a, b))
        ranked = isinstance(pairs, datasets.Triples)
        sets.append(Examples(*texts, pairs.gold.tolist(), weight, ranked))
    weights = fit_weights(sets, start, vectors.name, FITTED_ON)
    args.output.write_text(weights.to_json(), encoding="utf-8")


if __name__ == "__main__":
    main()
