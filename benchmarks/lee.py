"""Lee, Chang and Hsieh's accuracy by threshold, and the readings that their paper leaves open.

python -m benchmarks.lee --data DIR

The links are Link Grammar's own. Every reading is scored in plain Python, on one split of MSRP.
"""

import argparse
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import product
from math import prod
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import spacy
from spacy.tokens import Doc

from benchmarks.datasets import read_msrp
from benchmarks.metrics import Values, best_threshold, decide
from benchmarks.papers import table
from benchmarks.parsing import DEFAULT_CACHE, parse_pairs
from spacy_structsim.errors import StructSimError
from spacy_structsim.lexicon.wu_palmer import _depth, _steps_up, noun
from spacy_structsim.papers.grammar_matrix import NOUN_ON_LEFT
from spacy_structsim.pipeline.passage import DocPassage
from spacy_structsim.structure.links.model import WALL
from spacy_structsim.structure.links.selection import link_type, select

__all__ = ["main", "readings"]

Link = tuple[str, str]  # its noun, and its other word
Links = dict[str, list[Link]]


class Vectors(NamedTuple):
    """One matrix's maxima: for the side with fewer links, the other, and the shorter sentence."""

    fewer: list[float]
    more: list[float]
    shorter: list[float]


@cache
def _hypernyms(word: str) -> dict[int, int]:
    return _steps_up(noun(word).senses)


@cache
def _wu_palmer(a: str, b: str) -> tuple[float, float]:
    """By the nearest senses, as we take it, and by the best senses, as NLTK's users do."""
    if noun(a).word == noun(b).word:
        return 1.0, 1.0
    x, y = _hypernyms(a), _hypernyms(b)
    routes = sorted((x[above] + y[above], _depth(above)) for above in x.keys() & y.keys())
    values = [2 * depth / (path + 2 * depth) for path, depth in routes] or [0.0]
    return values[0], max(values)


# The first of each is the default of `grammar_matrix`.
CELLS: dict[str, Callable[[Link, Link], float]] = {
    "nouns": lambda a, b: _wu_palmer(a[0], b[0])[0],
    "nouns, best senses": lambda a, b: _wu_palmer(a[0], b[0])[1],
    "both words": lambda a, b: (_wu_palmer(a[0], b[0])[0] + _wu_palmer(a[1], b[1])[0]) / 2,
}
ROWS: dict[str, Callable[[Vectors], list[float]]] = {
    "fewer links": lambda found: found.fewer,
    "more links": lambda found: found.more,
    "Algorithm 3's first columns": lambda found: found.more[: len(found.fewer)],
    "shorter sentence": lambda found: found.shorter,
}
BALANCES: dict[str, Callable[[list[float], int], float]] = {
    "mean ^ (1 / rows)": lambda v, _: (sum(v) / len(v)) ** (1 / len(v)),
    "mean": lambda v, _: sum(v) / len(v),
    "mean ^ rows": lambda v, _: (sum(v) / len(v)) ** len(v),
    "geometric mean": lambda v, _: prod(v) ** (1 / len(v)),
    "(sum / columns) ^ (1 / rows)": lambda v, columns: (sum(v) / columns) ** (1 / len(v)),
}


def _links(doc: Doc) -> Links:
    passage = DocPassage(doc)
    parse, found = passage.parse, {}
    words = [parse.lower[parse.heads[i] if dep == "cc" else i] for i, dep in enumerate(parse.deps)]
    for label, left, right in select(passage.linkage):
        kind, link = link_type(label), (words[right if left == WALL else left], words[right])
        found.setdefault(kind, []).append(link if kind in NOUN_ON_LEFT else link[::-1])
    return found


def _vectors(a: list[Link], b: list[Link], cell: Any, a_is_shorter: bool) -> Vectors:
    matrix = [[cell(x, y) for y in b] for x in a]
    there, back = list(map(max, matrix)), list(map(max, zip(*matrix, strict=True)))
    fewer, more = sorted([there, back], key=lambda vector: (len(vector), -sum(vector)))
    return Vectors(fewer, more, there if a_is_shorter else back)


def readings(a: Sequence[Doc], b: Sequence[Doc]) -> Iterator[tuple[tuple[str, ...], Values]]:
    """Each reading's choices, with its score for each pair."""
    pairs = [(_links(x), _links(y), len(x) <= len(y)) for x, y in zip(a, b, strict=True)]
    shared = [(i, kind) for i, (x, y, _) in enumerate(pairs) for kind in x.keys() & y.keys()]
    owners = np.array([i for i, _ in shared], int)
    all_types = np.array([len(x.keys() | y.keys()) for x, y, _ in pairs])

    def total(values: Any) -> Values:
        return np.bincount(owners, values, len(pairs))

    for cells, cell in CELLS.items():
        found = [_vectors(pairs[i][0][t], pairs[i][1][t], cell, pairs[i][2]) for i, t in shared]
        columns = [len(vectors.more) for vectors in found]
        for rows, balance in product(ROWS, BALANCES):
            chosen = list(map(ROWS[rows], found))
            values = np.array(list(map(BALANCES[balance], chosen, columns)))
            sizes = np.array(list(map(len, chosen)))
            for average, (top, bottom) in {
                "shared links": (total(values * sizes), total(sizes)),
                "shared types": (total(values), total(None)),
                "all types": (total(values), all_types),
            }.items():
                yield (cells, rows, balance, average), top / np.maximum(bottom, 1)


def main(args: Sequence[str] | None = None) -> None:
    """Print the tables as Markdown."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True, help="the folder with msrp/")
    parser.add_argument("--split", choices=["train", "test"], default="train")
    parser.add_argument("--cache", type=Path, default=DEFAULT_CACHE, help="the folder for parses")
    options = parser.parse_args(args)
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    pairs = read_msrp(options.data, options.split)
    try:
        found = dict(readings(*parse_pairs(nlp, pairs, options.cache, "link_grammar")))
    except StructSimError as error:
        raise SystemExit(f"error: {error}") from error
    default = next(iter(found))

    def percent(scores: Values, threshold: float) -> list[str]:
        return [f"{100 * figure:.1f}" for figure in decide(scores, pairs.gold, threshold)]

    # The paper calls a pair a paraphrase if it is above the threshold.
    steps = ([f"{k / 10:.1f}", *percent(found[default], k / 10 + 1e-9)] for k in range(11))
    table("By threshold", ["threshold", "accuracy", "precision", "recall", "F1"], steps)
    best = {x: percent(s, best_threshold(s, pairs.gold))[0] for x, s in found.items()}
    ranked = sorted(best, key=lambda x: -float(best[x]))
    near = [x for x in best if sum(map(str.__ne__, x, default)) <= 1]
    for title, shown in {
        "The default, and each one change to it": near,
        f"The best and the worst of {len(best)}": [*ranked[:5], ranked[-1]],
    }.items():
        header = ["cells", "rows", "balance", "mean over", "best accuracy"]
        table(title, header, ([*x, best[x]] for x in shown))


if __name__ == "__main__":
    main()
