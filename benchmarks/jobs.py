"""Search and de-duplication at scale, beside the time of parsing and beside cosines.

python -m benchmarks.jobs --data DIR

Times are processor time on one thread. Parsing is that of spaCy's pipeline as it comes, less NER.
"""

import argparse
import os
import random
import resource
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np

import spacy_structsim
from benchmarks import datasets
from benchmarks.minilm import MiniLM
from benchmarks.speed.common import bare_pipeline, seconds
from spacy_structsim.jobs.corpus import neighbours
from spacy_structsim.lexicon.vectors import WordLlamaVectors

__all__ = ["by_cosine", "main", "near_by_cosine", "sentences"]

Rows = Iterator[tuple[str, str]]

_THREADS = ("OMP", "OPENBLAS", "MKL", "BLIS", "RAYON")
_JOINTS = (", and ", ", but ", " while ", " because ", " after ", "; meanwhile, ")
_SAMPLE = 5000  # sentences whose parsing is timed, half before the job and half after
_QUERIES = 300


def sentences(data: Path, count: int) -> list[str]:
    """Distinct sentences of the public sets, shuffled; past their number, two short ones joined.

    Most come with a paraphrase or a near twin, so there is far more to compare than in usual data.
    """
    sets = [
        *(datasets.read_stsb(data, split) for split in ("train", "dev", "test")),
        *(datasets.read_sick(data, split) for split in ("train", "trial", "test")),
        *(datasets.read_msrp(data, split) for split in ("train", "test")),
        *(datasets.read_paws(data, split) for split in ("fit", "dev", "test")),
        *(datasets.read_cannot(data, split) for split in ("fit", "dev")),
        *(datasets.read_sugarcrepe_pp(data, part) for part in datasets.SUGARCREPE_PARTS),
    ]
    found = dict.fromkeys(text for pairs in sets for text in (*pairs.a, *pairs.b))
    short = [text for text in found if 4 < len(text.split()) < 13]
    draw = random.Random(0)
    while len(found) < max(count, 100_000):
        a, b = draw.sample(short, 2)
        found[a.rstrip(" .!?") + draw.choice(_JOINTS) + b[0].lower() + b[1:]] = None
    return draw.sample(list(found), len(found))[:count]


def dedupe(options: argparse.Namespace) -> Rows:
    """A tenth of the sentences, then all."""
    texts, nlp, bare = (
        sentences(options.data, options.size),
        spacy_structsim.load(),
        bare_pipeline(),
    )
    spacy_structsim.dedupe(nlp, ["A dog ran.", "A dog did not run."])
    sample = texts[-_SAMPLE:]

    def parsing(part: Sequence[str]) -> float:
        return seconds(lambda: sum(1 for _ in bare.pipe(part, batch_size=128)))

    small = seconds(spacy_structsim.dedupe, nlp, texts[: len(texts) // 10])
    parsed, start = parsing(sample[::2]), time.process_time()
    result = spacy_structsim.dedupe(nlp, texts)
    whole = time.process_time() - start
    parsed = (parsed + parsing(sample[1::2])) * len(texts) / len(sample)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    peak *= 1 if sys.platform == "darwin" else 1024
    name = f"`dedupe`, {len(texts):,} sentences"
    yield name, f"{whole:.0f} s, {whole / parsed:.2f}× parsing them ({parsed:.0f} s)"
    yield f"{name}: peak memory", f"{peak / 1e9:.2f} GB"
    yield f"{name}: against a tenth", f"{whole / small:.1f}×"
    yield f"{name}: found", f"{result.removed:,} duplicates, {len(result.conflicts):,} conflicts"


def search(options: argparse.Namespace) -> Rows:
    """Queries that are not in the index, each asked once of the reopened index."""
    texts = sentences(options.data, options.size + _QUERIES)
    nlp, bare = spacy_structsim.load(), bare_pipeline()
    index = spacy_structsim.Index(nlp)
    index.add(texts[_QUERIES:])
    with TemporaryDirectory() as folder:
        index.to_disk(folder)
        size = sum(file.stat().st_size for file in Path(folder).iterdir())
        start = time.process_time()
        index = spacy_structsim.Index.from_disk(folder, nlp)
        opened = time.process_time() - start
    index.search(bare("A dog ran.").text)
    times = [(seconds(index.search, text), seconds(bare, text)) for text in texts[:_QUERIES]]
    ours, theirs = map(median, zip(*times, strict=True))
    yield (
        f"`search` in {len(index):,}, median",
        f"{ours * 1e3:.1f} ms, {ours / theirs:.1f}× parsing the query ({theirs * 1e3:.1f} ms)",
    )
    yield "that index", f"{size / 1e6:.0f} MB, reopened in {opened:.1f} s"


def shortlist(options: argparse.Namespace) -> Rows:
    """The second sentences of 2,000 pairs are indexed, and paraphrases of some are the queries."""
    dev = options.split == "dev"
    sets = [
        datasets.read_stsb(options.data, options.split),
        datasets.read_msrp(options.data, "train" if dev else "test"),
        datasets.read_paws(options.data, options.split),
    ]
    pairs = [row for s in sets for row in list(zip(s.a, s.b, s.gold, strict=True))[:1400]]
    random.Random(0).shuffle(pairs)
    pairs = list({b: (a, b, gold) for a, b, gold in pairs}.values())[:2000]
    texts = [b for _, b, _ in pairs]
    queries = [a for a, _, gold in pairs if gold >= 0.8 and a not in texts][:_QUERIES]
    nlp = spacy_structsim.load()
    docs = [nlp.pipe(spacy_structsim.clean(x).text for x in side) for side in (queries, texts)]
    best = nlp.get_pipe("struct_sim").matrix(*docs).max(axis=1)
    for name, limit in (("exact", neighbours.EXACT), ("USearch", 0)):
        with patch.object(neighbours, "EXACT", limit):
            index = spacy_structsim.Index(nlp)
            index.add(texts)
        found = np.array([index.search(query, 1)[0].score for query in queries])
        yield (
            f"the shortlist in {len(texts):,}, {name}",
            f"has the best match for {np.mean(found >= best - 1e-6):.1%} of {len(queries)} queries",
        )


def merges(options: argparse.Namespace) -> Rows:
    """All of PAWS's sentences as one collection. A pair is merged if it ends in one group."""
    pairs = datasets.read_paws(options.data, options.split)
    texts = list(dict.fromkeys(x for pair in zip(pairs.a, pairs.b, strict=True) for x in pair))
    rows = {text: i for i, text in enumerate(texts)}
    a, b = (np.array([rows[text] for text in side]) for side in (pairs.a, pairs.b))
    a, b, same = a[a != b], b[a != b], pairs.gold[a != b] == 1

    def outcome(heads: np.ndarray) -> tuple[float, int]:
        merged = heads[a] == heads[b]
        return float(merged[same].mean()), int(merged[~same].sum())

    heads = np.arange(len(texts))
    for kept in spacy_structsim.dedupe(spacy_structsim.load(), texts).kept:
        heads[[item.position for item in kept.duplicates]] = kept.position
    recall, wrong = outcome(heads)
    name = f"PAWS {options.split}"
    yield f"`dedupe` on {name}", f"recall {recall:.1%}, {wrong:,} wrong merges of {(~same).sum():,}"
    peers = {"WordLlama": WordLlamaVectors()}
    if options.minilm:
        peers["all-MiniLM-L6-v2"] = MiniLM().encode
    for peer, embed in peers.items():
        near = near_by_cosine(np.asarray(embed(texts)))
        low, high = 0.8, 1.0 + 1e-6
        for _ in range(20):  # the highest threshold that reaches our recall
            middle = (low + high) / 2
            reached = outcome(by_cosine(near, middle))[0] >= recall
            low, high = (middle, high) if reached else (low, middle)
        theirs, errors = outcome(by_cosine(near, low))
        yield (
            f"cosines of {peer} on {name}",
            f"recall {theirs:.1%}, {errors:,} wrong merges; ours are {wrong / errors:.2f}× these",
        )


def near_by_cosine(vectors: np.ndarray) -> list[list[tuple[float, int]]]:
    """For each text, the earlier ones with a cosine over 0.8, nearest first."""
    vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    near = []
    for start in range(0, len(vectors), 512):
        block = vectors[start : start + 512] @ vectors[: start + 512].T
        for i, row in enumerate(block, start):
            close = np.flatnonzero(row[:i] > 0.8)
            near.append(sorted(zip(row[close].tolist(), close.tolist(), strict=True), reverse=True))
    return near


def by_cosine(near: list[list[tuple[float, int]]], threshold: float) -> np.ndarray:
    """Each text joins the nearest kept one within the threshold."""
    heads: list[int] = []
    for i, found in enumerate(near):
        heads.append(next((j for cosine, j in found if cosine >= threshold and heads[j] == j), i))
    return np.array(heads)


ROWS = {row.__name__: row for row in (dedupe, search, shortlist, merges)}


def main() -> int:
    """Run each row in a new process, so that its peak memory is its own."""
    parser = argparse.ArgumentParser(prog="benchmarks.jobs", description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("--data", type=Path, required=True, help="the folder with the public sets")
    add("--only", nargs="+", choices=ROWS, default=list(ROWS))
    add("--size", type=int, default=100_000, help="sentences, for dedupe and search")
    add("--split", choices=("dev", "test"), default="test", help="for shortlist and merges")
    add("--minilm", action="store_true", help="also merge by all-MiniLM-L6-v2, a download")
    add("--row", choices=ROWS, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.row:
        for work, result in ROWS[options.row](options):
            print(f"| {work} | {result} |", flush=True)
        return 0
    print("| work | result |\n| --- | --- |", flush=True)
    env = {**os.environ, **{f"{name}_NUM_THREADS": "1" for name in _THREADS}}
    command = [sys.executable, "-m", "benchmarks.jobs", *sys.argv[1:], "--row"]
    return max(subprocess.run([*command, row], env=env).returncode != 0 for row in options.only)


if __name__ == "__main__":
    sys.exit(main())
