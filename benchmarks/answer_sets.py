"""Readers for the sets of answers that people labelled as faithful to a source or not."""

import json
import random
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.datasets import json_lines

__all__ = [
    "GROUPS",
    "OTHER_KINDS",
    "Answer",
    "Case",
    "read_cases",
    "read_grounding",
    "read_written",
]

GROUPS = {
    "RAGTruth": ("ragtruth-qa", "ragtruth-summary", "ragtruth-data2txt"),
    "SummEdits": tuple(f"summedits-{x}" for x in ("news", "qmsumm", "sales_email", "scitldr")),
    "single sentences": ("fever-symmetric", "counterfactual-nli"),
}

# No part of these was trained or fitted on.
OTHER_KINDS = ("q2", "wice", "contractnli", "infotabs")


class Answer(NamedTuple):
    """`faults` are the characters that were marked as unfaithful, if the set marks any."""

    text: str
    faithful: bool
    faults: list[tuple[int, int]] | None = None
    label: str | None = None  # "entailment", "neutral" or "contradiction"


class Case(NamedTuple):
    """A source, and answers that were written from it."""

    source: str
    question: str | None
    answers: list[Answer]


def read_cases(data: Path, name: str, split: str, most: int | None = None) -> list[Case]:
    """Of six sources, four "fit" the judge, one is "held" for the weights, and one is for "dev".

    Each keeps `most` answers.
    """
    cases = []
    for k, row in enumerate(json_lines(data / "jobs" / f"{name}.jsonl", "source", "answers")):
        if {0: "dev", 3: "held"}.get(k % 6, "fit") != split:
            continue
        source, answers = row["source"], [_answer(x) for x in row["answers"]]
        if most and len(answers) > most:  # evenly spread, from a start that moves with the source
            step = len(answers) / most
            answers = [answers[int(k // 3 + i * step) % len(answers)] for i in range(most)]
        text = source if isinstance(source, str) else json.dumps(source)
        cases.append(Case(text, row.get("question"), answers))
    return cases


def read_grounding(data: Path, name: str, most: int | None = None) -> list[Case]:
    """One of the sets in `grounding/`, or a seeded sample with about `most` answers."""
    cases = read_written(data / "grounding" / f"{name}.jsonl.gz")
    count = sum(len(case.answers) for case in cases)
    if most is None or count <= most:
        return cases
    return random.Random(0).sample(cases, round(len(cases) * most / count))


def read_written(path: Path) -> list[Case]:
    """JSON Lines with `source`, `answers` and perhaps `question`."""
    return [
        Case(row["source"], row.get("question"), list(map(_answer, row["answers"])))
        for row in json_lines(path, "source", "answers")
    ]


def _answer(row: dict[str, Any]) -> Answer:
    spans = row.get("spans")
    faults = None if spans is None else [(start, end) for start, end in spans]
    return Answer(row["text"], row["faithful"], faults, row.get("label"))
