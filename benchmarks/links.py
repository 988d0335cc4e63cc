"""Links mapped from spaCy's parse, against those of Link Grammar itself.

python -m benchmarks.links --data DIR

A link is right if its type and both words are. The figures are for all links, and for those that
`grammar_matrix` selects by default. Texts in which Link Grammar failed are left out.
"""

import argparse
import json
import sys
import time
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from hashlib import sha256
from pathlib import Path

import spacy

from benchmarks.datasets import read_li, read_msrp
from benchmarks.papers import table
from benchmarks.parsing import DEFAULT_CACHE, parse_pairs
from spacy_structsim.errors import StructSimError, StructSimWarning
from spacy_structsim.structure.links.from_parse import links_from_parse
from spacy_structsim.structure.links.link_grammar import links_from_link_grammar
from spacy_structsim.structure.links.model import Linkage, LinkArc
from spacy_structsim.structure.links.selection import link_type, select
from spacy_structsim.structure.parse import Parse

__all__ = ["LinkCounts", "main"]

SETS = ("li", "msrp-test", "msrp-train")
LENGTHS = {"up to 15 tokens": range(16), "16 to 25": range(16, 26), "over 25": range(26, 1 << 30)}


class LinkCounts:
    """Links by type: ours, Link Grammar's, and those in both."""

    def __init__(self, pairs: Iterable[tuple[Linkage, Linkage]]) -> None:
        self.ours: Counter[str] = Counter()
        self.theirs: Counter[str] = Counter()
        self.both: Counter[str] = Counter()
        for pair in pairs:
            ours, theirs = (
                {(link_type(label), left, right) for label, left, right in linkage}
                for linkage in pair
            )
            self.ours.update(kind for kind, _, _ in ours)
            self.theirs.update(kind for kind, _, _ in theirs)
            self.both.update(kind for kind, _, _ in ours & theirs)

    def cells(self, kind: str | None = None) -> list[str]:
        """Link Grammar's count, precision, recall and F1, for one type or over all links."""
        ours, theirs, both = (
            counts[kind] if kind else counts.total()
            for counts in (self.ours, self.theirs, self.both)
        )
        figures = (both / max(ours, 1), both / max(theirs, 1), 2 * both / max(ours + theirs, 1))
        return [str(theirs), *(f"{figure:.3f}" for figure in figures)]


def reference(parse: Parse) -> Linkage | None:
    """Link Grammar's links, or None if it fell back."""
    with warnings.catch_warnings():
        warnings.simplefilter("error", StructSimWarning)
        try:
            return links_from_link_grammar(parse)
        except StructSimWarning:
            return None


def references(name: str, parses: Sequence[Parse], cache: Path) -> list[Linkage | None]:
    """`reference` for each parse, kept on disk."""
    state = json.dumps([(parse.words, parse.spaces, parse.heads, parse.deps) for parse in parses])
    path = cache / f"{name}-reference-links-v2-{sha256(state.encode()).hexdigest()[:12]}.json"
    if not path.is_file():
        print(f"Running Link Grammar on {len(parses)} texts of {name}", file=sys.stderr)
        start = time.perf_counter()
        found = list(map(reference, parses))
        middle = time.perf_counter()
        list(map(links_from_parse, parses))
        ratio = (middle - start) / (time.perf_counter() - middle)
        rate = len(parses) / (middle - start)
        print(f"{rate:.0f} texts/s; the mapping is {ratio:.0f} times as fast", file=sys.stderr)
        path.with_suffix(".part").write_text(json.dumps(found), encoding="utf-8")
        path.with_suffix(".part").replace(path)
    stored = json.loads(path.read_text(encoding="utf-8"))
    return [None if links is None else list(map(LinkArc._make, links)) for links in stored]


def _row(name: str, pairs: Sequence[tuple[Linkage, Linkage]], left_out: str = "") -> list[str]:
    selected = LinkCounts((select(ours), select(theirs)) for ours, theirs in pairs)
    return [name, str(len(pairs)), left_out, *LinkCounts(pairs).cells(), *selected.cells()]


def main(args: Sequence[str] | None = None) -> None:
    """Print the tables as Markdown."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True, help="the folder with li/ and msrp/")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS[:2])
    parser.add_argument("--model", default="en_core_web_sm")
    parser.add_argument("--cache", type=Path, default=DEFAULT_CACHE, help="the folder for parses")
    options = parser.parse_args(args)

    nlp = spacy.load(options.model, exclude=["ner"])
    rows = []
    judged: list[tuple[int, tuple[Linkage, Linkage]]] = []
    for name in options.sets:
        split = name.removeprefix("msrp-")
        pairs = read_li(options.data) if name == "li" else read_msrp(options.data, split)
        a, b = parse_pairs(nlp, pairs, options.cache)
        parses = [Parse.from_doc(doc) for doc in {doc.text: doc for doc in a + b}.values()]
        try:
            found = references(name, parses, options.cache)
        except StructSimError as error:
            raise SystemExit(f"error: {error}") from error
        kept = [
            (len(parse), (links_from_parse(parse), links))
            for parse, links in zip(parses, found, strict=True)
            if links is not None
        ]
        rows.append(_row(name, [pair for _, pair in kept], str(len(parses) - len(kept))))
        judged += kept
    rows.append(_row("all", [pair for _, pair in judged], str(sum(int(row[2]) for row in rows))))
    for name, lengths in LENGTHS.items():
        rows.append(_row(name, [pair for length, pair in judged if length in lengths]))

    figures = ["links", "precision", "recall", "F1"]
    header = ["set", "texts", "left out", *figures, *(f"selected: {x}" for x in figures)]
    table("Against Link Grammar", header, rows)
    total = LinkCounts(pair for _, pair in judged)
    kinds = (total.theirs + total.ours).most_common()
    table("By type", ["type", *figures], ([kind, *total.cells(kind)] for kind, _ in kinds))


if __name__ == "__main__":
    main()
