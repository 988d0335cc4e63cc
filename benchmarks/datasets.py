"""Readers for the public sets, as their publishers saved them. See docs/benchmarks.md."""

import csv
import gzip
import json
import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spacy_structsim import clean

__all__ = [
    "CASES",
    "SUGARCREPE_PARTS",
    "LiPairs",
    "Pairs",
    "Triples",
    "from_rewording",
    "json_lines",
    "read_cannot",
    "read_expected",
    "read_graded",
    "read_li",
    "read_medical",
    "read_msrp",
    "read_paws",
    "read_revisions",
    "read_rows",
    "read_sameness",
    "read_sick",
    "read_sick_entailment",
    "read_stsb",
    "read_sugarcrepe_pp",
    "read_triples",
]

CASES = Path(__file__).parent / "cases"
SUGARCREPE_PARTS = ("swap_att", "replace_rel")

_PAWS_FIT = 6000
_SICK_FILES = {"train": "train", "trial": "trial", "test": "test_annotated"}
_ENTAILMENT = {"ENTAILMENT": 1.0, "NEUTRAL": 0.5, "CONTRADICTION": 0.0}

_Row = tuple[str, str, float]


@dataclass(frozen=True)
class Pairs:
    """Pairs of texts, and people's score or label for each."""

    name: str
    a: list[str]
    b: list[str]
    gold: NDArray[np.float64]

    def __len__(self) -> int:
        return len(self.gold)


@dataclass(frozen=True)
class LiPairs(Pairs):
    """Li's 65 pairs. `published` has the scores in Farouk's Table 4, and NaN where it has none."""

    ids: list[str]
    words: list[str]
    in_30: NDArray[np.bool_]
    published: dict[str, NDArray[np.float64]]


@dataclass(frozen=True)
class Triples(Pairs):
    """Each triple as two pairs in a row: anchor and rewording (1), anchor and change (0)."""

    kinds: list[str]  # one for each triple


def read_rows(path: Path) -> list[list[str]]:
    """A tab-separated file's rows, with its header. Quotes are text, and a BOM is dropped."""
    with _present(path).open(encoding="utf-8-sig", newline="") as file:
        return [row for row in csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE) if row]


def read_li(data: Path) -> LiPairs:
    """Li, McLean, Bandar, O'Shea and Crockett's definitions, rated from 0 to 1."""
    header, *rows = read_rows(data / "li" / "li65.tsv")
    column = {
        name: [row[i] if i < len(row) else "" for row in rows] for i, name in enumerate(header)
    }

    def numbers(name: str) -> NDArray[np.float64]:
        return np.array([float(cell or "nan") for cell in column[name]])

    return LiPairs(
        "li",
        column["sentence1"],
        column["sentence2"],
        numbers("human"),
        column["id"],
        column["words"],
        numbers("in_30") == 1,
        {"Farouk": numbers("farouk"), "Lee": numbers("lee")},
    )


def read_msrp(data: Path, split: str) -> Pairs:
    """The Microsoft Research Paraphrase Corpus: "train" or "test". 1 is a paraphrase."""
    _, *rows = read_rows(data / "msrp" / f"msr_paraphrase_{split}.txt")
    labels = np.array([float(row[0]) for row in rows])
    return Pairs(f"msrp-{split}", [row[3] for row in rows], [row[4] for row in rows], labels)


def read_stsb(data: Path, split: str) -> Pairs:
    """The STS Benchmark, scaled to [0, 1]: "train" (to fit on), "dev" or "test".

    Train lacks the pairs that are also in MSRP test.
    """
    with _present(data / "stsb" / f"stsb-en-{split}.csv").open(
        encoding="utf-8", newline=""
    ) as file:
        rows = [(a, b, float(score) / 5) for a, b, score in csv.reader(file)]
    if split == "train":
        msrp = read_msrp(data, "test")
        held_out = {frozenset(map(_bare, pair)) for pair in zip(msrp.a, msrp.b, strict=True)}
        rows = [row for row in rows if frozenset(map(_bare, row[:2])) not in held_out]
    return _pairs(f"stsb-{split}", rows)


def read_sick(data: Path, split: str) -> Pairs:
    """SICK's relatedness, scaled to [0, 1]: "train" or "trial" (both dev), or "test"."""
    rows = _sick_rows(data, split)
    return _pairs(f"sick-{split}", ((r[1], r[2], (float(r[3]) - 1) / 4) for r in rows))


def read_sick_entailment(data: Path, split: str) -> Pairs:
    """The same pairs: 1 if `a` entails `b`, 0 if it contradicts it, and 0.5 if neither."""
    rows = _sick_rows(data, split)
    return _pairs(f"sick-{split}", ((r[1], r[2], _ENTAILMENT[r[4]]) for r in rows))


def read_paws(data: Path, split: str) -> Pairs:
    """PAWS-Wiki: "fit" (the first 6,000 of its dev), "dev" (the rest) or "test". 1: paraphrase."""
    file, part = {
        "fit": ("dev", slice(_PAWS_FIT)),
        "dev": ("dev", slice(_PAWS_FIT, None)),
        "test": ("test", slice(None)),
    }[split]
    _, *rows = read_rows(data / "paws" / f"{file}.tsv")
    return _pairs(f"paws-{split}", ((r[1], r[2], float(r[3])) for r in rows[part]))


def read_cannot(data: Path, split: str) -> Pairs:
    """CANNOT: "fit" or "dev". 1 is a paraphrase, and 0 a negation.

    Pairs that share a sentence form a group, named by its first sentence in sorted order. A hash
    of that name sends a quarter of the groups to dev, so no sentence is on both sides.
    """
    path = _present(data / "cannot" / "cannot_wmt_eval.csv")
    with path.open(encoding="utf-8", newline="") as file:
        rows = [
            (row["candidate"], row["reference"], float(row["score"]))
            for row in csv.DictReader(file)
            if row["source"] == "cannot"
        ]
    parents: dict[str, str] = {}

    def group(text: str) -> str:
        name = _bare(text)
        while name != parents.get(name, name):
            name = parents[name]
        return name

    for a, b, _ in rows:
        first, second = sorted((group(a), group(b)))
        parents[second] = first
    dev = {"fit": False, "dev": True}[split]
    kept = (row for row in rows if (zlib.crc32(group(row[0]).encode()) % 4 == 0) == dev)
    return _pairs(f"cannot-{split}", kept)


def read_sugarcrepe_pp(data: Path, part: str) -> Triples:
    """One of `SUGARCREPE_PARTS`: a caption, its rewording and a changed caption."""
    rows = json.loads(_present(data / "sugarcrepe_pp" / f"{part}.json").read_bytes())
    texts = [(row["caption"], row["caption2"], row["negative_caption"]) for row in rows]
    return _triples(f"sugarcrepe-{part}", texts, [part] * len(rows))


def read_triples(path: Path) -> Triples:
    """JSON Lines with `anchor`, `same`, `different` and, if you like, `kind`."""
    rows = json_lines(path, "anchor", "same", "different")
    texts = [(row["anchor"], row["same"], row["different"]) for row in rows]
    return _triples(f"triples-{path.stem}", texts, [row.get("kind", "") for row in rows])


def from_rewording(triples: Triples) -> Triples:
    """The same triples with each rewording as the anchor, so that the change is reworded too."""
    rows = list(zip(triples.b[::2], triples.a[::2], triples.b[1::2], strict=True))
    return _triples(f"{triples.name}-from-rewording", rows, triples.kinds)


def read_graded(path: Path) -> Pairs:
    """JSON Lines with `a`, `b` and `score`."""
    rows = json_lines(path, "a", "b", "score")
    return _pairs(f"pairs-{path.stem}", ((row["a"], row["b"], row["score"]) for row in rows))


def read_medical(data: Path) -> Pairs:
    """Curai's medical questions, for development only. 1 is a rewording."""
    rows = json_lines(data / "jobs" / "medical-questions.jsonl", "a", "b", "same")
    return _cleaned("medical", ((row["a"], row["b"], row["same"]) for row in rows))


def read_sameness(data: Path, name: str) -> Pairs:
    """One of the sets in `sameness/`. 1 is the same."""
    rows = json_lines(data / "sameness" / f"{name}.jsonl.gz", "a", "b", "same")
    return _cleaned(name, ((row["a"], row["b"], row["same"]) for row in rows))


def read_revisions(data: Path, split: str) -> Pairs:
    """IteraTeR's revisions: the first three quarters to "fit" on, and the rest for "dev"."""
    pairs = read_sameness(data, "iterater")
    part = {"fit": slice(len(pairs) * 3 // 4), "dev": slice(len(pairs) * 3 // 4, None)}[split]
    return Pairs(f"revisions-{split}", pairs.a[part], pairs.b[part], pairs.gold[part])


def read_expected(path: Path) -> Pairs:
    """JSON Lines with `a`, `b` and `expected`, which is "same" or "different"."""
    rows = json_lines(path, "a", "b", "expected")
    labelled = ((row["a"], row["b"], row["expected"] == "same") for row in rows)
    return _cleaned(f"expected-{path.stem}", labelled)


def _cleaned(name: str, rows: Iterable[_Row]) -> Pairs:
    """Texts as people typed them are cleaned, as in every job."""
    return _pairs(name, ((clean(a).text, clean(b).text, label) for a, b, label in rows))


def _present(path: Path) -> Path:
    if not path.is_file():
        raise SystemExit(f"error: {path} is missing. docs/benchmarks.md says where to get it.")
    return path


def _bare(text: str) -> str:
    """The text without case, spaces or punctuation."""
    return re.sub(r"\W", "", text.lower())


def _pairs(name: str, rows: Iterable[_Row]) -> Pairs:
    a, b, gold = zip(*rows, strict=True)
    return Pairs(name, list(a), list(b), np.array(gold, np.float64))


def _triples(name: str, rows: list[tuple[str, str, str]], kinds: list[str]) -> Triples:
    a = [anchor for anchor, *others in rows for _ in others]
    b = [other for _, *others in rows for other in others]
    return Triples(name, a, b, np.tile([1.0, 0.0], len(rows)), kinds)


def _sick_rows(data: Path, split: str) -> list[list[str]]:
    return read_rows(data / "sick" / f"SICK_{_SICK_FILES[split]}.txt")[1:]


def json_lines(path: Path, *keys: str) -> list[dict[str, Any]]:
    """The objects of a JSON Lines file, perhaps gzipped, each of which must have these keys."""
    try:
        with (gzip.open if path.suffix == ".gz" else open)(_present(path), "rb") as file:
            rows = [json.loads(line) for line in file if line.strip()]
    except ValueError:
        rows = []
    if not rows or not all(isinstance(row, dict) and row.keys() >= set(keys) for row in rows):
        raise SystemExit(
            f"error: each line of {path} must be a JSON object with {', '.join(keys)}."
        )
    return rows
