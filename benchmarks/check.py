"""`check` on SICK's entailment labels and on documents, and the memory of `score`.

python -m benchmarks.check --data DIR
"""

import argparse
import csv
import random
import string
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from spacy.language import Language

import spacy_structsim
from benchmarks.datasets import CASES, json_lines, read_rows, read_sick_entailment, read_stsb

__all__ = ["main"]

_STATUSES = {1.0: "supported", 0.0: "contradicted", 0.5: "not_found"}
_ANSWERS = CASES / "documents.jsonl"
_PARTS = ("sick", "cases", "answers", "long", "memory")
_CLAIMS = 200


def _figures(name: str, nlp: Language, rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """Each row has a status, a claim and a source. A claim read as two takes the worse status."""
    found = []
    for _, claim, source in rows:
        statuses = {item.status for item in spacy_structsim.check(nlp, claim, source)}
        found.append(next(x for x in ("contradicted", "not_found", "supported") if x in statuses))
    gold = [row[0] for row in rows]
    right = [x for x, y in zip(found, gold, strict=True) if x == y]
    for status in _STATUSES.values():
        precision = right.count(status) / max(1, found.count(status))
        recall = right.count(status) / max(1, gold.count(status))
        yield f"| {name} | {status} | {gold.count(status):,} | {precision:.3f} | {recall:.3f} |"
    yield f"| {name} | accuracy | {len(rows):,} | {len(right) / len(rows):.3f} | |"


def _answers(nlp: Language, path: Path) -> str:
    cases = json_lines(path, "source", "claim", "expected")
    passed: dict[bool, list[bool]] = {True: [], False: []}
    for case in cases:
        if case["expected"] != "not_contradicted":  # which may be true or false
            result = spacy_structsim.check(nlp, case["claim"], case["source"])
            passed[case["expected"] == "supported"].append(result.supported)
    false, true = passed[False], passed[True]
    return (
        f"check, {path.name}: {false.count(False) / max(1, len(false)):.3f} of {len(false)} false "
        f"claims stopped, {true.count(True) / max(1, len(true)):.3f} of {len(true)} true ones kept"
    )


def _long_source(nlp: Language, data: Path) -> str:
    """Claims that their own sentence supports, sought again among thousands of others."""
    pairs = read_sick_entailment(data, "train")
    entailed = {
        b: a for a, b, label in zip(pairs.a, pairs.b, pairs.gold, strict=True) if label == 1
    }
    claims = list(
        islice(
            (b for b, a in entailed.items() if spacy_structsim.check(nlp, b, a).supported), _CLAIMS
        )
    )
    sentences = sorted(set(pairs.a) - set(claims) | {entailed[claim] for claim in claims})
    random.Random(0).shuffle(sentences)
    start = time.process_time()
    result = spacy_structsim.check(nlp, claims, "\n\n".join(sentences))
    middle = time.process_time()
    list(nlp.pipe([*claims, *sentences], disable=["struct_sim"]))
    ratio = (middle - start) / (time.process_time() - middle)
    return (
        f"check, {len(claims)} claims that one sentence supports, among {len(sentences):,}: "
        f"{result.summary}; {ratio:.1f}× the time of parsing"
    )


def _peak_memory(data: Path, rows: int) -> float:
    """In MB, of the command on rows that each bring two new words."""
    pairs, rng = read_stsb(data, "train"), random.Random(0)
    with TemporaryDirectory() as folder:
        path = Path(folder, "pairs.csv")
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["sentence1", "sentence2"])
            for pair in islice(cycle(zip(pairs.a, pairs.b, strict=True)), rows):
                words = ("".join(rng.choices(string.ascii_lowercase, k=8)) for _ in pair)
                writer.writerow(map("{} {}".format, words, pair))
        command = [sys.executable, "-m", "spacy_structsim", "score", str(path), "--format", "jsonl"]
        process, peak = psutil.Popen(command, stdout=subprocess.DEVNULL), 0
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
        if process.returncode:
            raise SystemExit("error: structsim score failed.")
    return peak / 1e6


def main(args: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    parser.add_argument("--split", choices=("train", "trial", "test"), default="test")
    parser.add_argument("--rows", type=int, default=3_000, help="of the smaller file to score")
    parser.add_argument("--only", choices=_PARTS, nargs="+", default=_PARTS)
    parser.add_argument("--answers", type=Path, nargs="+", default=[_ANSWERS], help="JSON Lines")
    options = parser.parse_args(args)
    nlp = spacy_structsim.load()
    if {"sick", "cases"} & set(options.only):
        print("| Set | Status | Claims | Precision | Recall |\n| --- | --- | --- | --- | --- |")
    if "sick" in options.only:
        pairs = read_sick_entailment(options.data, options.split)
        rows = list(zip(map(_STATUSES.__getitem__, pairs.gold), pairs.b, pairs.a, strict=True))
        print(*_figures(f"SICK {options.split}", nlp, rows), sep="\n", flush=True)
    if "cases" in options.only:
        cases = read_rows(CASES / "claims.tsv")[1:]
        print(*_figures("own cases", nlp, cases), sep="\n", flush=True)
    if "answers" in options.only:
        print(*(_answers(nlp, path) for path in options.answers), sep="\n", flush=True)
    if "long" in options.only:
        print(_long_source(nlp, options.data), flush=True)
    if "memory" in options.only:
        small, large = (_peak_memory(options.data, n * options.rows) for n in (1, 10))
        print(
            f"score, 10× the rows: {small:.0f} MB for {options.rows:,}, {large:.0f} MB for "
            f"{10 * options.rows:,} ({large / small:.2f}×)"
        )


if __name__ == "__main__":
    main()
