"""How well `diff` tells changes of meaning from rewordings, and what unchanged text costs.

    python -m benchmarks.versions [--method contextual] [--data DIR] [--cache DIR] [--speed N ...]
    python -m benchmarks.versions [--method contextual] --edits FILE ...

A document is made of anchors. Its next version keeps, rewords, changes or removes each of them,
adds sentences and moves paragraphs. Over the rounds, each anchor meets each fate once.
"""

import argparse
import json
import random
import re
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from pathlib import Path
from time import process_time
from typing import NamedTuple

from spacy.language import Language

import spacy_structsim
from benchmarks import datasets
from benchmarks.datasets import CASES, Pairs, read_triples
from benchmarks.with_models import cached_pipeline
from spacy_structsim.jobs.diff import Change

# The fates in one round. A rewrite leaves no sentence as it was, so it has nothing to hold on to.
MIXES = {
    "edit": ("kept", "reworded", "kept", "changed", "kept", "removed", "kept", "added"),
    "rewrite": ("reworded", "reworded", "changed", "reworded"),
}
_TRIPLES, _SENTENCES = 50, 4  # to a document, and to a paragraph
_PAGES, _PAGE = 100, 500  # words


class Triple(NamedTuple):
    anchor: str
    same: str
    different: str


class Planted(NamedTuple):
    """A sentence's fate, and its range in the old version; if it was added, in the new."""

    fate: str
    start: int
    end: int
    triple: Triple


Paragraph = str | list[Triple]  # a heading, or sentences


def triples_of(pairs: Pairs) -> list[Triple]:
    """Each first text, with a rewording and a change as far as the set has them.

    Sentences with no capital or no stop, such as queries, are given them. A pair that is then
    equal is left out, since it would be a rewording for free.
    """

    def sentence(text: str) -> str:
        text = " ".join(text.split())
        return text[0].upper() + text[1:] + "." * (text[-1] not in '.!?"')

    found: dict[str, dict[float, str]] = {}
    for a, b, label in zip(pairs.a, pairs.b, pairs.gold, strict=True):
        if a.strip() and b.strip() and sentence(a) != sentence(b):
            found.setdefault(sentence(a), {}).setdefault(label, sentence(b))
    triples = [Triple(a, others.get(1, ""), others.get(0, "")) for a, others in found.items()]
    random.Random(0).shuffle(triples)
    return triples


def documents_of(triples: Sequence[Triple]) -> Iterator[list[Paragraph]]:
    """Unrelated sentences, in paragraphs."""
    for start in range(0, len(triples), _TRIPLES):
        own = list(triples[start : start + _TRIPLES])
        yield [own[k : k + _SENTENCES] for k in range(0, len(own), _SENTENCES)]


def written_document(path: Path) -> list[Paragraph]:
    """Lines after "=" stay. "-" is a sentence, "~" its rewording and "!" its change."""
    paragraphs: list[Paragraph] = []
    for block in path.read_text("utf-8").split("\n=\n"):
        lines = [line[2:] for line in block.splitlines()]
        triples = [Triple(*lines[k : k + 3]) for k in range(0, len(lines), 3) if block[0] == "-"]
        paragraphs.append(triples or "\n".join(lines))
    return paragraphs


def versions(
    document: Sequence[Paragraph], fates: Sequence[str], turn: int
) -> tuple[str, str, list[Planted]]:
    """Two versions. The new one is wrapped anew, and one of its paragraphs has moved."""
    rng, numbers = random.Random(turn), count()
    order = list(range(sum(len(x) for x in document if not isinstance(x, str))))
    random.Random(0).shuffle(order)
    old, planted = "", []
    new: list[list[tuple[str, Triple | None]]] = []
    for paragraph in document:
        new.append([(paragraph, None)] if isinstance(paragraph, str) else [])
        for triple in () if isinstance(paragraph, str) else paragraph:
            fate = fates[(order[next(numbers)] + turn) % len(fates)]
            wording = {"reworded": triple.same, "changed": triple.different}.get(fate)
            fate = "kept" if wording == "" else fate
            if fate != "added":
                planted.append(Planted(fate, len(old), len(old) + len(triple.anchor), triple))
                old += triple.anchor + " "
            if fate != "removed":
                new[-1].append((wording or triple.anchor, triple if fate == "added" else None))
        old += (paragraph if isinstance(paragraph, str) else "") + "\n\n"
    prose = [k for k, x in enumerate(document) if not isinstance(x, str)]
    new.insert(rng.choice(prose), new.pop(rng.choice(prose)))
    text = ""
    for sentences in new:
        for wording, added in sentences:
            wrapped = textwrap.fill(wording, 60, break_on_hyphens=False, break_long_words=False)
            if added:
                planted.append(Planted("added", len(text), len(text) + len(wrapped), added))
            text += wrapped + " "
        text += "\n\n"
    return old, text, planted


def outcomes(
    nlp: Language, old: str, new: str, planted: Sequence[Planted]
) -> Iterator[tuple[Planted, list[Change]]]:
    """Each sentence, with the changes that overlap it."""
    changes = spacy_structsim.diff(nlp, old, new).changes
    for one in planted:
        sides = ((x, x.new if one.fate == "added" else x.old) for x in changes)
        yield (
            one,
            [x for x, side in sides if side and side.start < one.end and one.start < side.end],
        )


def measure(
    nlp: Language, documents: list[list[Paragraph]], mix: str, show: bool = False
) -> dict[str, float]:
    """The share of each fate that is flagged."""
    totals: Counter[str] = Counter()
    flagged: Counter[str] = Counter()
    errors = set()
    for document in documents:
        for turn in range(len(MIXES[mix])):
            for one, changes in outcomes(nlp, *versions(document, MIXES[mix], turn)):
                is_flagged = any(change.flagged for change in changes)
                totals[one.fate] += 1
                flagged[one.fate] += is_flagged
                if is_flagged == (one.fate in ("kept", "reworded")):
                    found = [(x.status, x.new and " ".join(x.new.text.split())) for x in changes]
                    errors.add(f"  {one.fate}: {one.triple.anchor} {found}\n")
    print(*sorted(errors) * show, sep="", end="")
    return {fate: flagged[fate] / total for fate, total in totals.items()}


def measure_edits(nlp: Language, path: Path, show: bool = False) -> dict[str, tuple[int, int]]:
    """Of the edits that should be "flagged" and "quiet", how many are, and how many there are."""
    right: Counter[str] = Counter()
    totals: Counter[str] = Counter()
    for line in path.read_text("utf-8").splitlines():
        case = json.loads(line)
        is_flagged = bool(spacy_structsim.diff(nlp, case["old"], case["new"]).flagged)
        is_right = is_flagged == (case["expected"] == "flagged")
        right[case["expected"]] += is_right
        totals[case["expected"]] += 1
        if show and not is_right:
            print(f"  {line}")
    return {name: (right[name], totals[name]) for name in ("flagged", "quiet")}


def _row(flagged: dict[str, float]) -> str:
    shares = {**flagged, "quiet": 1 - flagged["reworded"]}
    fates = ("changed", "removed", "added", "kept", "quiet")
    return " | ".join(f"{shares[x]:.1%}" if x in shares else "" for x in fates)


def speed(nlp: Language, triples: Sequence[Triple], sizes: Sequence[int]) -> Iterator[str]:
    """Two versions of 100 pages, in processor seconds. The least of three runs counts."""

    def seconds(work: Callable[[], object]) -> float:
        times = []
        for _ in range(3):
            start = process_time()
            work()
            times.append(process_time() - start)
        return min(times)

    def text(sentences: Sequence[str]) -> str:
        return "\n\n".join(" ".join(sentences[k : k + 5]) for k in range(0, len(sentences), 5))

    rng, words = random.Random(0), 0
    long: list[Triple] = []
    while words < _PAGES * _PAGE:  # two clauses to a sentence, so that none is repeated
        first, second = rng.sample(triples, 2)
        long.append(Triple(*(f"{x[:-1]}; {second.anchor.lower()}" for x in first)))
        words += len(long[-1].anchor.split())
    old = text([x.anchor for x in long])
    whole = 2 * seconds(lambda: list(nlp.pipe(old.split("\n\n"))))
    yield f"{len(long):,} sentences; parsing both versions whole takes {whole:.1f} s\n"
    yield "| Sentences that differ | `diff` | Parsing them | Ratio | Scoring them | Ratio |"
    yield "| --- | --- | --- | --- | --- | --- |"
    for size in sizes:
        edited = {k: long[k][1 + k % 2] for k in rng.sample(range(len(long)), size)}
        new = text([edited.get(k, x.anchor) for k, x in enumerate(long)])
        sides = [long[k].anchor for k in edited], list(edited.values())
        ours = seconds(lambda new=new: spacy_structsim.diff(nlp, old, new))
        parsing = seconds(lambda sides=sides: list(nlp.pipe(sides[0] + sides[1])))
        scoring = seconds(lambda sides=sides: list(spacy_structsim.score(nlp, *sides)))
        ratios = (f"{x:.2f} s | {ours / x:.1f}" if size else " | " for x in (parsing, scoring))
        yield f"| {size} | {ours:.2f} s | {' | '.join(ratios)} |"


def main(args: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--method", default="aligned")
    parser.add_argument("--data", type=Path, metavar="DIR", help="Also use the public sets here.")
    parser.add_argument("--most", type=int, default=200, help="Anchors from each set.")
    parser.add_argument("--pairs", type=Path, nargs="+", default=[], metavar="FILE")
    parser.add_argument("--triples", type=Path, nargs="+", default=[], metavar="FILE")
    parser.add_argument(
        "--edits", type=Path, nargs="+", metavar="FILE", help="Measure these pairs of versions."
    )
    parser.add_argument("--cache", type=Path, metavar="DIR", help="Keep the models' outputs here.")
    parser.add_argument("--only", default="", metavar="REGEX", help="Of a set and a mix.")
    parser.add_argument("--errors", action="store_true", help="List the wrong outcomes.")
    parser.add_argument(
        "--speed", type=int, nargs="+", metavar="N", help="Time 100 pages, N sentences edited."
    )
    options = parser.parse_args(args)
    nlp = cached_pipeline(options.method, None if options.speed else options.cache)
    if options.speed:
        print(*speed(nlp, triples_of(read_triples(CASES / "fit.jsonl")), options.speed), sep="\n")
        return
    if options.edits:
        print("| File | Changes flagged | Harmless edits quiet |\n| --- | --- | --- |")
        for path in options.edits:
            cells = (f"{a} of {b}" for a, b in measure_edits(nlp, path, options.errors).values())
            print(f"| {path.name} | {' | '.join(cells)} |", flush=True)
        return
    files = [*options.triples, CASES / "dev.jsonl", CASES / "reworded-dev.jsonl"]
    labelled = [*map(read_triples, files), *map(datasets.read_expected, options.pairs)]
    if data := options.data:
        labelled += [datasets.read_paws(data, "dev"), datasets.read_cannot(data, "dev")]
        labelled += (datasets.read_sugarcrepe_pp(data, x) for x in datasets.SUGARCREPE_PARTS)
    sets = {x.name: list(documents_of(triples_of(x)[: options.most])) for x in labelled}
    for folder in sorted(CASES.glob("versions*")):
        sets[folder.name] = list(map(written_document, sorted(folder.glob("*.txt"))))
    print("| Set | Mix | Changed | Removed | Added | Unchanged | Rewordings quiet |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    for name, documents in sets.items():
        for mix in (x for x in MIXES if re.search(options.only, f"{name} {x}")):
            row = _row(measure(nlp, documents, mix, options.errors))
            print(f"| {name} | {mix} | {row} |", flush=True)


if __name__ == "__main__":
    main()
