"""`check` on answers that people labelled, beside the best cosine and the judge on every pair.

python -m benchmarks.answers --data DIR
"""

import argparse
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice, product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from spacy.language import Language

import spacy_structsim
from benchmarks.answer_sets import GROUPS, Answer, Case, read_cases
from benchmarks.datasets import read_stsb
from benchmarks.metrics import auc, balanced_accuracy
from spacy_structsim.jobs.check import CheckResult
from spacy_structsim.jobs.check.reading import (
    answer_document,
    documents_of,
    read_answer,
    read_sources,
)
from spacy_structsim.models.base import ENTAILMENT
from spacy_structsim.models.encoder import OnnxEncoder
from spacy_structsim.models.judge import OnnxJudge

__all__ = ["main"]

_MOST = {"RAGTruth": 4, "SummEdits": 20}  # answers of one source
_ALL_PAIRS = "judge on every pair"


class Outcome(NamedTuple):
    """What a system made of an answer. A peer has no `result`."""

    answer: Answer
    score: float
    seconds: float
    result: CheckResult | None


# Given a source and its question, a function from an answer to a result or a score.
System = Callable[[Case], Callable[[str], CheckResult | float]]


def _ours(nlp: Language, case: Case) -> Callable[[str], CheckResult]:
    sources = spacy_structsim.prepare_sources(nlp, case.source)
    return lambda text: spacy_structsim.check(nlp, text, sources, case.question)


def _peer(nlp: Language, model: OnnxEncoder | OnnxJudge, case: Case) -> Callable[[str], float]:
    """The worst claim's best source sentence. Peers are given our sentences, for fairness."""
    sources = read_sources(nlp, documents_of(case.source))
    theirs = list(dict.fromkeys(x.span.text for x in sources.passages))
    vectors = model.encode(theirs) if isinstance(model, OnnxEncoder) else None

    def score(text: str) -> float:
        passages = read_answer(nlp, answer_document(text), case.question, sources.scopes).passages
        if not (claims := [x.span.text for x in passages]):
            return 1.0
        if isinstance(model, OnnxEncoder):
            table = model.encode(claims) @ np.transpose(vectors)
        else:
            hypotheses, premises = zip(*product(claims, theirs), strict=True)
            table = model.judge(premises, hypotheses)[:, ENTAILMENT].reshape(len(claims), -1)
        return float(table.max(axis=1).min())

    return score


def _run(system: System, cases: Sequence[Case], every: int) -> Iterator[Outcome]:
    """The time leaves out preparing the source."""
    number = 0
    for case in cases:
        checker = None
        for answer in case.answers:
            if number % every == 0:
                checker = checker or system(case)
                start = time.process_time()
                found = checker(answer.text)
                seconds = time.process_time() - start
                if isinstance(found, CheckResult):
                    yield Outcome(answer, found.score, seconds, found)
                else:
                    yield Outcome(answer, found, seconds, None)
            number += 1


def _row(group: str, name: str, found: Sequence[Outcome]) -> str:
    """A peer gets the cut that is best on these very answers."""
    scores, gold = np.array([(x.score, x.answer.faithful) for x in found]).T
    passed = [np.array([x.result.supported for x in found if x.result is not None])]
    cuts = passed if len(passed[0]) else [scores >= cut for cut in np.unique(scores)]
    accuracy = max(balanced_accuracy(x, gold) for x in cuts)
    seconds = np.mean([x.seconds for x in found])
    figures = f"{auc(scores, gold):.3f} | {accuracy:.3f} | {1000 * seconds:,.0f}"
    return f"| {group} | {len(found)} | {name} | {figures} |"


def _faults(found: Sequence[Outcome]) -> str:
    """How often `contradicted` is said, and how the spans of reasons meet the marked ones."""
    true, accused, hit, given, marked = [], [], 0, 0, 0
    edits: dict[str, list[tuple[bool, bool]]] = {}
    for answer, *_, result in found:
        claims = result.claims if result is not None else ()
        statuses = [x.status == "contradicted" for x in claims]
        if answer.faithful:
            true += statuses
        else:
            accused.append(any(statuses))
            for kind in answer.edits:
                stopped = any(x.status != "supported" for x in claims)
                edits.setdefault(kind, []).append((any(statuses), stopped))
        if answer.faults is not None:
            places = [x.claim for claim in claims for x in claim.reasons if x.claim]
            ours = {k for x in places for k in range(x.start, x.end)}
            gold = {k for start, end in answer.faults for k in range(start, end)}
            hit, given, marked = hit + len(ours & gold), given + len(ours), marked + len(gold)
    spans = (
        f"; spans, by character: precision {hit / given:.2f}, recall {hit / marked:.2f}"
        if marked and given
        else ""
    )
    kinds = "".join(
        "; a new {} ({} answers): {:.0%} contradicted, {:.0%} stopped".format(
            kind, len(x), *np.mean(x, axis=0)
        )
        for kind, x in sorted(edits.items())
    )
    return (
        f"contradicted: {np.mean(true):.1%} of true sentences, "
        f"{np.mean(accused):.1%} of unfaithful answers{spans}{kinds}"
    )


def _growth(nlp: Language, data: Path) -> str:
    """The same claims against sentences of STS-B, which are numbered so that none is a repeat."""
    pairs, times = read_stsb(data, "train"), []
    claims = [b for b, rating in zip(pairs.b[:150], pairs.gold, strict=False) if rating >= 0.6]
    for words in (2_000, 200_000):
        numbered = (f"On day {k}: {x}" if k else x for k in range(9) for x in pairs.a)
        text = " ".join(islice("\n\n".join(numbered).split(" "), words))
        sources, start = spacy_structsim.prepare_sources(nlp, text), time.process_time()
        count = len(spacy_structsim.check(nlp, claims, sources).claims)
        times.append(1000 * (time.process_time() - start) / count)
    short, long = times
    return f"ms a claim: {short:.0f} at 2,000 words, {long:.0f} at 200,000 ({long / short:.2f}×)"


def main(args: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    parser.add_argument(
        "--only", nargs="+", choices=[*GROUPS, "growth"], default=[*GROUPS, "growth"]
    )
    parser.add_argument("--every", type=int, default=3, help=f"answer, for the {_ALL_PAIRS}")
    options = parser.parse_args(args)
    encoder, judge = OnnxEncoder(threads=1), OnnxJudge(threads=1)
    models = {
        "encoder": {"@misc": "structsim.OnnxEncoder.v1", "threads": 1},
        "judge": {"@misc": "structsim.OnnxJudge.v1", "threads": 1},
    }
    aligned, contextual = (
        spacy_structsim.load(),
        spacy_structsim.load(method="contextual", contextual=models),
    )
    systems: dict[str, System] = {
        "aligned": partial(_ours, aligned),
        "contextual": partial(_ours, contextual),
        "best cosine": partial(_peer, aligned, encoder),
        _ALL_PAIRS: partial(_peer, aligned, judge),
    }
    print(
        "| Set | Answers | System | AUC | Balanced accuracy | ms an answer |",
        "| --- " * 6 + "|",
        sep="\n",
    )
    notes = []
    for group in (x for x in GROUPS if x in options.only):
        cases = [
            x
            for name in GROUPS[group]
            for x in read_cases(options.data, name, "dev", _MOST.get(group))
        ]
        found = {}
        for name, system in systems.items():
            found[name] = list(_run(system, cases, options.every if name == _ALL_PAIRS else 1))
            print(_row(group, name, found[name]), flush=True)
        print(_row(group, "contextual", found["contextual"][:: options.every]), flush=True)
        notes += [f"{group}, {name}, {_faults(found[name])}" for name in ("aligned", "contextual")]
    print("", *notes, sep="\n", flush=True)
    if "growth" in options.only:
        print("contextual,", _growth(contextual, options.data))


if __name__ == "__main__":
    main()
