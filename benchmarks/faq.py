"""Finding the intent of a query among groups of five phrasings, and refusing a query that has none.

python -m benchmarks.faq --data DIR [--split dev]

Every intent is in the index. The queries of every second intent, in alphabetical order, are the
development half, on which the constants were chosen. The others are the test half.
"""

import argparse
import random
import re
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np
from sklearn.metrics import roc_auc_score

import spacy_structsim
from benchmarks.datasets import CASES, json_lines, read_rows
from spacy_structsim.models.encoder import OnnxEncoder

__all__ = ["Intents", "assistant", "banking", "main", "mistyped"]

Labelled = list[tuple[str, str]]  # texts and their intents; "" is none
Answer = Callable[[str], tuple[str, float]]


class Intents(NamedTuple):
    """What is indexed, and what is asked."""

    entries: Labelled
    queries: Labelled


def _half(entries: Labelled, queries: Labelled, split: str) -> Intents:
    """The queries of the split's intents, and its half of the out-of-scope ones."""
    start = split == "test"
    intents = set(sorted({intent for _, intent in entries})[start::2])
    outside = [query for query in queries if not query[1]][start::2]
    return Intents(entries, [query for query in queries if query[1] in intents] + outside)


def banking(data: Path, split: str) -> Intents:
    """BANKING77: the first five training texts of each intent, and the test texts."""
    rows = json_lines(data / "jobs/banking77.jsonl", "text", "intent", "role")
    entries, queries = (
        [(row["text"], row["intent"]) for row in rows if row["role"] == role]
        for role in ("entry", "query")
    )
    return _half(entries, queries, split)


def assistant(split: str, first: int = 0) -> Intents:
    """Our own cases. Five of each intent's ten phrasings, from `first` on, are indexed."""
    rows = [(text, intent) for intent, text in read_rows(CASES / "intents.tsv")[1:]]
    entries = [row for i, row in enumerate(rows) if row[1] and first <= i % 10 < first + 5]
    return _half(entries, [row for row in rows if row not in entries], split)


def mistyped(text: str) -> str:
    """In lower case, without punctuation, and with one slip in a word of five letters or more."""
    draw, words = random.Random(text), re.sub(r"[^\w\s]", "", text.lower()).split()
    if long := [i for i, word in enumerate(words) if len(word) > 4]:
        word = words[i := draw.choice(long)]
        at, key = draw.randrange(len(word) - 1), draw.choice(ascii_lowercase)
        x, y = word[at : at + 2]
        words[i] = word[:at] + draw.choice([x, y + x, x + key, x + y + y]) + word[at + 2 :]
    return " ".join(words)


def _searching(method: str, entries: Labelled, groups: str | None) -> Answer:
    texts, intents = map(list, zip(*entries, strict=True))
    index = spacy_structsim.Index(spacy_structsim.load(method=method))
    choices = {None: None, "names": intents, "numbers": list(map(intents.index, intents))}
    index.add(texts, groups=choices[groups])

    def answer(query: str) -> tuple[str, float]:
        (hit,) = index.search(query, 1)
        return intents[int(hit.id)], hit.score

    return answer


def _nearest(entries: Labelled) -> Answer:
    encoder = OnnxEncoder()
    vectors = encoder.encode([text for text, _ in entries])

    def answer(query: str) -> tuple[str, float]:
        cosines = vectors @ encoder.encode([query])[0]
        return entries[cosines.argmax()][1], float(cosines.max())

    return answer


def _systems(entries: Labelled) -> Iterator[tuple[str, Answer]]:
    yield "`aligned`, no groups", _searching("aligned", entries, None)
    for groups in ("numbers", "names"):
        yield f"`aligned`, groups as {groups}", _searching("aligned", entries, groups)
    yield "all-MiniLM-L6-v2, nearest text", _nearest(entries)
    for groups in ("numbers", "names"):
        yield f"`contextual`, groups as {groups}", _searching("contextual", entries, groups)


def _row(answer: Answer, queries: Labelled) -> str:
    start = time.process_time()
    found, scores = zip(*(answer(text) for text, _ in queries), strict=True)
    each = (time.process_time() - start) / len(queries)
    intents = np.array([intent for _, intent in queries])
    right, inside = np.array(found) == intents, intents != ""
    typed = np.mean([answer(mistyped(text))[0] == intent for text, intent in queries if intent])
    scope = "" if inside.all() else f"{roc_auc_score(inside, scores):.3f}"
    sure = roc_auc_score(right, scores)
    return f"{right[inside].mean():.3f} | {typed:.3f} | {sure:.3f} | {scope} | {each * 1e3:.0f}"


def main() -> None:
    """Print a table for each set."""
    parser = argparse.ArgumentParser(prog="benchmarks.faq", description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, help="the folder with jobs/banking77.jsonl")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--every", type=int, default=1, help="take every Nth query of BANKING77")
    options = parser.parse_args()
    sets = {"assistant": assistant(options.split)}
    if options.data:
        entries, queries = banking(options.data, options.split)
        sets["BANKING77"] = Intents(entries, queries[:: options.every])
    for name, (entries, queries) in sets.items():
        print(f"\n| {name}, {len(queries)} queries | top-1 | mistyped | right | in scope | ms |")
        print("| --- " * 6 + "|")
        for system, answer in _systems(entries):
            print(f"| {system} | {_row(answer, queries)} |", flush=True)


if __name__ == "__main__":
    main()
