"""How often the reranker puts the answering passage first, beside MiniLM's cosine.

python -m benchmarks.rerank

Each query has one passage that answers it, and three that share its words. So that length tells
nothing, all are filled up to six sentences with those of other queries.
"""

import random
import sys
import time
from collections.abc import Iterator

import numpy as np

import spacy_structsim
from benchmarks import datasets
from benchmarks.minilm import MiniLM
from spacy_structsim.documents.mapped import MappedText
from spacy_structsim.documents.sentence_ends import sentences_of
from spacy_structsim.integrations.ranking import ranked

__all__ = ["main"]

_SENTENCES = 6


def _sentences(text: str) -> list[str]:
    return [x.text for x in sentences_of(MappedText.of(text))]


def _cases(name: str) -> Iterator[tuple[str, list[str]]]:
    """The answering passage comes last, so it wins no tie."""
    _, *rows = datasets.read_rows(datasets.CASES / f"{name}.tsv")
    rng = random.Random(0)
    for query, *passages in rows:
        others = [
            x for row in rows if row[0] != query for text in row[1:] for x in _sentences(text)
        ]
        filled = []
        for passage in reversed(passages):
            filling = rng.sample(others, _SENTENCES - len(_sentences(passage)))
            filling.insert(rng.randint(0, len(filling)), passage)
            filled.append(" ".join(filling))
        yield query, filled


def main() -> int:
    """Print a row for each set and system."""
    encoder = MiniLM()
    pipelines = {name: spacy_structsim.load(method=name) for name in ("aligned", "contextual")}

    def best(system: str, query: str, passages: list[str]) -> int:
        if system in pipelines:
            return ranked(pipelines[system], query, passages, 1, 0.0)[0][0]
        parts = [_sentences(x) if "sentence" in system else [x] for x in passages]
        vector = encoder.encode([query])[0]
        return int(np.argmax([(encoder.encode(x) @ vector).max() for x in parts]))

    print("| Set | System | First | Processor time a passage |\n| --- | --- | --- | --- |")
    for name in ("passages-dev", "passages-test"):
        cases = list(_cases(name))
        for system in ("MiniLM", "MiniLM, best sentence", *pipelines):
            best(system, "Ready?", ["Not yet.", "Ready."])
            start = time.process_time()
            right = sum(best(system, query, found) == len(found) - 1 for query, found in cases)
            each = (time.process_time() - start) / sum(len(found) for _, found in cases)
            print(f"| {name} | {system} | {right} of {len(cases)} | {each * 1000:.0f} ms |")
    return 0


if __name__ == "__main__":
    sys.exit(main())
