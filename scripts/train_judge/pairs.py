"""Labelled pairs, split between training the judge and fitting what is built on it."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks import datasets
from benchmarks.datasets import CASES, Pairs
from spacy_structsim.training.examples import Example

__all__ = ["as_examples", "pair_sets"]

_HELD = 6  # one run in so many is held back from the judge
_RUN = 20  # pairs in a row, which often share a text
_SAME, _NOT_SAME = 0.9, 0.6  # ratings; one between them says nothing of sameness


def pair_sets(data: Path, *, held: bool) -> dict[str, Pairs]:
    """What may be fitted on: the part that trains the judge, or the part that is `held` back."""
    sets = {
        "stsb": datasets.read_stsb(data, "train"),
        "paws": datasets.read_paws(data, "fit"),
        "cannot": datasets.read_cannot(data, "fit"),
        "revisions": datasets.read_revisions(data, "fit"),
        "triples": datasets.read_triples(CASES / "fit.jsonl"),
        "reworded": datasets.read_triples(CASES / "reworded-fit.jsonl"),
        "requests": datasets.read_triples(CASES / "requests-fit.jsonl"),
        "minimal": datasets.read_triples(CASES / "minimal-fit.jsonl"),
        "loose": datasets.read_triples(CASES / "loose-fit.jsonl"),
    }
    return {name: _part(pairs, held) for name, pairs in sets.items()}


def _part(pairs: Pairs, held: bool) -> Pairs:
    places = np.flatnonzero((np.arange(len(pairs)) // _RUN % _HELD == 0) == held)
    a, b = ([side[k] for k in places] for side in (pairs.a, pairs.b))
    return Pairs(f"{pairs.name}-{'held' if held else 'trained'}", a, b, pairs.gold[places])


def as_examples(name: str, pairs: Pairs) -> Iterator[Example]:
    """Each pair both ways round. A triple's rewording also differs from its change."""
    for k, (a, b, gold) in enumerate(zip(pairs.a, pairs.b, pairs.gold.tolist(), strict=True)):
        example = Example(a, b, same=gold)
        if name == "stsb":
            same = 1.0 if gold >= _SAME else 0.0 if gold <= _NOT_SAME else None
            example = Example(a, b, same=same, likeness=gold)
        elif name in ("paws", "cannot"):
            false = "contradiction" if name == "cannot" else "not_entailment"
            example = example._replace(label="entailment" if gold else false)
        elif name != "revisions" and not gold:
            rewording = pairs.b[k - 1]
            yield Example(*((rewording, b) if k % 4 == 1 else (b, rewording)), same=0.0)
        yield example
        yield example._replace(premise=b, hypothesis=a)
