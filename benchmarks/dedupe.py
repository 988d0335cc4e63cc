"""De-duplication of tickets and of patients' questions, beside all-MiniLM-L6-v2's cosines.

python -m benchmarks.dedupe --data DIR

A set is shuffled into one collection. A cluster with n texts from g true groups counts as n - g
duplicates found and g - 1 wrong merges. Doctors labelled only the pairs of one question's family,
so a merge across two such families is counted apart, as unlabelled.
"""

import argparse
import random
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

import spacy_structsim
from benchmarks import datasets
from benchmarks.jobs import by_cosine, near_by_cosine
from benchmarks.with_models import cached_encoder, cached_pipeline
from spacy_structsim.jobs.dedupe import DedupeResult
from spacy_structsim.jobs.dedupe.inputs import joined

__all__ = ["Collection", "main", "medical", "tickets"]

_METHODS = ("aligned", "contextual")
_MEDICAL_DEV = 250  # first questions; those after them are the test part


class Collection(NamedTuple):
    """Texts, the true group of each, and the family within which its pairs are labelled."""

    texts: list[str]
    groups: list[int]
    families: list[int]

    def counts(self, clusters: Sequence[int]) -> tuple[int, int, int]:
        """The duplicates found, the wrong merges, and the unlabelled ones."""
        groups, families = (
            len(set(zip(clusters, x, strict=True))) for x in (self.groups, self.families)
        )
        return len(clusters) - groups, groups - families, families - len(set(clusters))


def _shuffled(families: list[list[list[str]]], seed: int) -> Collection:
    groups = [(group, k) for k, family in enumerate(families) for group in family]
    rows = [(text, number, k) for number, (group, k) in enumerate(groups) for text in group]
    random.Random(seed).shuffle(rows)
    return Collection(*map(list, zip(*rows, strict=True)))


def tickets(part: str, seed: int = 0) -> Collection:
    """Subjects, or in the part "bodies", subjects with their bodies."""
    rows = datasets.json_lines(datasets.CASES / f"tickets-{part}.jsonl", "groups")
    groups = [group for row in rows for group in row["groups"]]
    texts = [[x if isinstance(x, str) else joined(x) for x in group] for group in groups]
    return _shuffled([texts], seed)


def medical(data: Path, part: str, seed: int = 0) -> Collection:
    """A question and its rewording are a group. Its look-alike is another."""
    pairs = datasets.read_medical(data)
    firsts = list(dict.fromkeys(pairs.a))
    firsts = firsts[:_MEDICAL_DEV] if part == "dev" else firsts[_MEDICAL_DEV:]
    families = {a: [[a], []] for a in firsts}
    for a, b, same in zip(pairs.a, pairs.b, pairs.gold, strict=True):
        if a in families:
            families[a][0 if same else 1].append(b)
    return _shuffled(list(families.values()), seed)


def _sets(options: argparse.Namespace) -> Iterator[tuple[str, Collection]]:
    yield "tickets", tickets(options.split, options.seed)
    yield "tickets with bodies", tickets("bodies", options.seed)
    if options.data:
        yield "medical questions", medical(options.data, options.split, options.seed)


def _reviewed(result: DedupeResult, groups: list[int]) -> str:
    right = sum(groups[x.a.position] == groups[x.b.position] for x in result.review)
    return f"{right} of {len(result.review)}"


def _rows(options: argparse.Namespace) -> Iterator[Sequence[object]]:
    yield "Set", "System", "Found", "Wrong", "Unlabelled", "True pairs in the review list"
    yield ["---"] * 6
    pipelines = {method: cached_pipeline(method, options.cache) for method in options.methods}
    for name, collection in _sets(options):
        texts, groups, _ = collection
        title = f"{name}: {len(texts):,} texts, {len(texts) - len(set(groups))} duplicates"
        near = near_by_cosine(np.asarray(cached_encoder(options.cache).encode(texts)))
        for cut in (0.9, 0.95):
            yield title, f"MiniLM at {cut}", *collection.counts(by_cosine(near, cut).tolist()), ""
            title = ""
        for method, nlp in pipelines.items():
            result = spacy_structsim.dedupe(nlp, texts)
            yield "", f"`{method}`", *collection.counts(result.clusters), _reviewed(result, groups)
            for threshold in options.thresholds:
                other = result.with_threshold(threshold)
                cells = *collection.counts(other.clusters), _reviewed(other, groups)
                yield "", f"`{method}` at {threshold}", *cells


def main() -> int:
    """Print a table."""
    parser = argparse.ArgumentParser(prog="benchmarks.dedupe", description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("--data", type=Path, help="the folder with the public sets, for the medical questions")
    add("--split", choices=("dev", "test"), default="test")
    add("--methods", nargs="+", choices=_METHODS, default=_METHODS)
    add("--thresholds", nargs="+", type=float, default=(), help="beside the default")
    add("--seed", type=int, default=0, help="of the texts' order")
    add("--cache", type=Path, default=Path(".cache/benchmarks"), help="for the models' outputs")
    for cells in _rows(parser.parse_args()):
        print("|", " | ".join(map(str, cells)), "|", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
