"""The rows that time a process which has loaded its models and scored a few other texts."""

import json
import os
import runpy
import subprocess
import sys
import time
from argparse import Namespace
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

import spacy_structsim
from benchmarks.datasets import read_msrp
from benchmarks.minilm import MiniLM
from benchmarks.speed.common import MODEL, Rows, Texts, bare_pipeline, seconds
from spacy_structsim.lexicon import wu_palmer as nouns
from spacy_structsim.lexicon.wordnet import load_wordnet

__all__ = [
    "add_pipe",
    "aligned_matrix",
    "end_to_end",
    "one_pair",
    "paper_matrices",
    "workers",
    "wu_palmer",
]

_WARM_UP = 20  # pairs
_ROUND = 256  # pairs
_SIDE = 1000
_NLTK_SIDE = 20
_SINGLE_PAIRS = 30  # in each round


def _ready(texts: Texts, method: str = "aligned") -> tuple[Language, Any]:
    nlp = spacy_structsim.load(MODEL, method=method)
    sim: Any = nlp.get_pipe("struct_sim")
    sim.paired(*map(nlp.pipe, texts.take(_WARM_UP)))
    return nlp, sim


def _parsed(nlp: Language, texts: Sequence[str]) -> list[Doc]:
    return list(nlp.pipe(texts, disable=["struct_sim"]))


def _to_scores(nlp: Language, a: list[str], b: list[str]) -> tuple[float, float]:
    """The time from raw text to scores, and the part of it that spaCy's components took."""
    sim: Any = nlp.get_pipe("struct_sim")
    start = time.process_time()
    docs = _parsed(nlp, a + b)
    parse = time.process_time() - start
    docs = list(sim.pipe(docs))
    sim.paired(docs[: len(a)], docs[len(a) :])
    return time.process_time() - start, parse


def _beside_minilm(options: Namespace, name: str, nlp: Language) -> Rows:
    texts, minilm = Texts(options.data), MiniLM()
    a, b = texts.take(_WARM_UP)
    minilm.encode(a + b)
    _to_scores(nlp, a, b)
    rounds = []
    for _ in range(options.rounds):
        a, b = texts.take(_ROUND)
        rounds.append((seconds(minilm.encode, a + b), *_to_scores(nlp, a, b)))
    peer, ours, parse = map(sum, zip(*rounds, strict=True))
    count = 2 * _ROUND * options.rounds
    yield (
        f"raw text to `aligned` scores, with {name}",
        f"{count / ours:,.0f} sentences/s, {parse / ours:.0%} of it in spaCy",
        f"MiniLM on ONNX Runtime: {count / peer:,.0f} sentences/s",
        f"{peer / ours:.2f}× as fast",
    )


def end_to_end(options: Namespace) -> Rows:
    """Raw text to `aligned` scores, over all the rounds."""
    return _beside_minilm(options, "`load`", spacy_structsim.load(MODEL))


def add_pipe(options: Namespace) -> Rows:
    """The same with spaCy's components as they come."""
    nlp = bare_pipeline()
    nlp.add_pipe("struct_sim")
    return _beside_minilm(options, "`add_pipe`", nlp)


def _matrices(method: str, side: int, texts: Texts) -> Rows:
    """The first matrix of some Docs, which prepares them, and then the same one again."""
    bare = bare_pipeline()
    _, sim = _ready(texts, method)
    list(bare.pipe(texts.take(_WARM_UP)[0]))
    a, b = texts.take(max(side, _SIDE))
    start = time.process_time()
    docs = list(bare.pipe(a + b))
    parse = (time.process_time() - start) * _SIDE / len(a)
    rows, columns = docs[:side], docs[len(a) : len(a) + side]
    derive = seconds(sim.pipe, rows + columns)
    first = seconds(sim.matrix, rows, columns)
    again = seconds(sim.matrix, rows, columns)
    yield (
        f"{side:,} × {side:,} `matrix`, `{method}`",
        f"{first:.2f} s; {again:.2f} s again; the component took {derive:.2f} s",
        f"parsing {2 * _SIDE:,} sentences: {parse:.2f} s",
        f"{first / parse:.2f}× as long; {(first + derive) / parse:.2f}× with the component",
    )


def paper_matrices(options: Namespace) -> Rows:
    """Each paper's method on 1,000 by 1,000 parsed sentences."""
    texts = Texts(options.data)
    for method in ("relation_coverage", "grammar_matrix"):
        yield from _matrices(method, _SIDE, texts)


def aligned_matrix(options: Namespace) -> Rows:
    """`aligned` on a matrix of parsed sentences."""
    yield from _matrices("aligned", options.aligned_size, Texts(options.data))


def one_pair(options: Namespace) -> Rows:
    """Two raw texts to an explanation, turn about with sentence-transformers encoding them."""
    if options.torch_python is None:
        print("Skipped one_pair: it needs --torch-python.", file=sys.stderr)
        return
    texts = Texts(options.data)
    nlp, sim = _ready(texts)
    command = [options.torch_python, "-I", Path(__file__).with_name("torch_peer.py")]
    ours, theirs = [], []
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as peer:
        assert peer.stdin and peer.stdout
        for pair in zip(*texts.take(_WARM_UP + options.rounds * _SINGLE_PAIRS), strict=True):
            print(json.dumps(pair), file=peer.stdin, flush=True)
            if not (answer := peer.stdout.readline()):
                raise SystemExit(f"error: install sentence-transformers for {command[0]}.")
            theirs.append(float(answer))
            ours.append(seconds(lambda a, b: str(sim.compare(nlp(a), nlp(b))), *pair))
    our_time, their_time = median(ours[_WARM_UP:]), median(theirs[_WARM_UP:])
    yield (
        "one new pair, raw text to explanation, median",
        f"{our_time * 1000:.1f} ms",
        f"sentence-transformers encoding the two: {their_time * 1000:.1f} ms",
        f"{their_time / our_time:.2f}× as fast",
    )


def _nltk_table(reader: Any, rows: Sequence[str], columns: Sequence[str]) -> Iterator[float]:
    """NLTK's usual similarity of words: the maximum over their noun senses."""
    senses = {word: reader.synsets(word, "n") for word in (*rows, *columns)}
    for row in rows:
        for column in columns:
            yield max(a.wup_similarity(b) for a in senses[row] for b in senses[column])


def _our_table(rows: Sequence[str], columns: Sequence[str]) -> Any:
    return nouns.wu_palmer(list(map(nouns.noun, rows)), list(map(nouns.noun, columns)))


def wu_palmer(options: Namespace) -> Rows:
    """Tables of nouns that neither side has looked up: one for both, and a large one for us."""
    if not (options.wordnet / "data.noun").is_file():
        print("Skipped wu_palmer: install wordnet-base, or pass --wordnet.", file=sys.stderr)
        return
    found = dict.fromkeys(" ".join(read_msrp(options.data, "train").a).lower().split())
    words = [word for word in found if word.isalpha() and load_wordnet().senses(word, "n")]
    small, large = words[2 * _SIDE :][: 2 * _NLTK_SIDE], words[: 2 * _SIDE]
    script = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "build_wordnet.py"))
    with script["open_wordnet"](options.wordnet) as reader:
        seconds(_nltk_table, reader, ["zebra"], ["yacht"])
        theirs = _NLTK_SIDE**2 / seconds(_nltk_table, reader, small[::2], small[1::2])
    _our_table(["zebra"], ["yacht"])
    for sample in (small, large):
        side = len(sample) // 2
        ours = side**2 / seconds(_our_table, sample[::2], sample[1::2])
        yield (
            f"Wu-Palmer, {side:,} × {side:,} unseen nouns",
            f"{ours:,.0f} pairs/s",
            f"NLTK, {_NLTK_SIDE} × {_NLTK_SIDE}: {theirs:,.0f} pairs/s",
            f"{ours / theirs:,.0f}× as fast",
        )


def workers(options: Namespace) -> Rows:
    """Every core against one, by the wall clock, with the workers' start included."""
    texts, cores = Texts(options.data), os.cpu_count() or 1
    a, b = (side * options.repeats for side in texts.take(5 * _SIDE))
    times = []
    for count in (1, cores):
        nlp = spacy_structsim.load(MODEL)
        start = time.perf_counter()
        deque(spacy_structsim.score(nlp, a, b, workers=count), maxlen=0)
        times.append(time.perf_counter() - start)
    yield (
        f"`score` on {len(a):,} pairs, `workers={cores}`",
        f"{times[1]:.1f} s",
        f"one worker: {times[0]:.1f} s",
        f"{times[0] / times[1]:.2f}× as fast",
    )
