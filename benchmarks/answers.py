"""`check` on answers that people labelled, beside the stock judge over chunks of the source.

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
from benchmarks.answer_sets import GROUPS, OTHER_KINDS, Answer, Case, read_cases, read_grounding
from benchmarks.datasets import read_stsb
from benchmarks.metrics import auc, balanced_accuracy
from spacy_structsim.jobs.check import CheckResult
from spacy_structsim.jobs.check.reading import answer_document, read_answer
from spacy_structsim.models.base import ENTAILMENT
from spacy_structsim.models.judge import DEFAULT_JUDGE, STOCK_JUDGE, OnnxJudge

__all__ = ["main"]

_MOST = 30  # answers of one source
_SAMPLE = 200  # answers of each set of another kind
_CHUNK = 200  # words
_PEER, _OTHERS = "stock judge over chunks", "other kinds"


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


def _peer(nlp: Language, judge: OnnxJudge, case: Case) -> Callable[[str], float]:
    """The worst sentence's best chunk. It is given our sentences, for fairness."""
    words = case.source.split()
    chunks = [" ".join(words[k : k + _CHUNK]) for k in range(0, len(words), _CHUNK)]

    def score(text: str) -> float:
        passages = read_answer(nlp, answer_document(text), case.question).passages
        if not (claims := [x.span.text for x in passages]):
            return 1.0
        hypotheses, premises = zip(*product(claims, chunks), strict=True)
        table = judge.judge(premises, hypotheses)[:, ENTAILMENT].reshape(len(claims), -1)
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


def _figures(found: Sequence[Outcome]) -> tuple[float, float, float]:
    """AUC, balanced accuracy, and F1 for the unfaithful answers. The cut is .5 for all."""
    scores, gold = np.array([(x.score, x.answer.faithful) for x in found]).T
    passed = np.array([x.score >= 0.5 if x.result is None else x.result.supported for x in found])
    f1 = 2 * (~passed & (gold == 0)).sum() / ((~passed).sum() + (gold == 0).sum())
    return auc(scores, gold), balanced_accuracy(passed, gold), f1


def _row(group: str, name: str, parts: Sequence[Sequence[Outcome]]) -> str:
    """The mean over the parts."""
    found = [x for part in parts for x in part]
    figures = " | ".join(f"{x:.3f}" for x in np.mean(list(map(_figures, parts)), axis=0))
    seconds = np.mean([x.seconds for x in found])
    return f"| {group} | {len(found)} | {name} | {figures} | {1000 * seconds:,.0f} |"


def _faults(found: Sequence[Outcome]) -> str:
    """How often `contradicted` is said, and how the reasons meet the marked characters."""
    true, accused, hit, given, marked = [], [], 0, 0, 0
    for answer, *_, result in found:
        claims = result.claims if result is not None else ()
        statuses = [x.status == "contradicted" for x in claims]
        if answer.faithful:
            true += statuses
        else:
            accused.append(any(statuses))
        if answer.faults is not None:
            places = [x.claim for claim in claims for x in claim.reasons if x.claim]
            ours = {k for x in places for k in range(x.start, x.end)}
            gold = {k for start, end in answer.faults for k in range(start, end)}
            hit, given, marked = hit + len(ours & gold), given + len(ours), marked + len(gold)
    line = f"contradicted: {np.mean(true):.1%} of true sentences, "
    line += f"{np.mean(accused):.1%} of unfaithful answers"
    if marked and given:
        line += f"; spans: precision {hit / given:.2f}, recall {hit / marked:.2f}, "
        line += f"F1 {2 * hit / (given + marked):.2f}"
    return line


def _parts(data: Path, group: str) -> list[list[Case]]:
    """The sets of a group are one part. Those of other kinds are a part each."""
    if group == _OTHERS:
        return [read_grounding(data, name, _SAMPLE) for name in OTHER_KINDS]
    return [[x for name in GROUPS[group] for x in read_cases(data, name, "dev", _MOST)]]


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
    choices = [*GROUPS, _OTHERS, "growth"]
    parser.add_argument("--only", nargs="+", choices=choices, default=choices)
    parser.add_argument("--every", type=int, default=3, help=f"answer, for the {_PEER}")
    parser.add_argument("--judge", default=DEFAULT_JUDGE)
    options = parser.parse_args(args)
    models = {
        "encoder": {"@misc": "structsim.OnnxEncoder.v1", "threads": 1},
        "judge": {"@misc": "structsim.OnnxJudge.v1", "model": options.judge, "threads": 1},
    }
    nlp, notes = spacy_structsim.load(contextual=models), []
    peer = partial(_peer, nlp, OnnxJudge(STOCK_JUDGE, threads=1))
    print("| Set | Answers | System | AUC | Balanced accuracy | F1 | ms an answer |")
    print("| --- " * 7 + "|")
    for group in (x for x in choices[:-1] if x in options.only):
        parts = _parts(options.data, group)
        ours = [list(_run(partial(_ours, nlp), cases, 1)) for cases in parts]
        print(_row(group, "check", ours))
        print(_row(group, "check", [found[:: options.every] for found in ours]), flush=True)
        print(_row(group, _PEER, [list(_run(peer, x, options.every)) for x in parts]), flush=True)
        notes.append(f"{group}, {_faults([x for found in ours for x in found])}")
    print("", *notes, sep="\n", flush=True)
    if "growth" in options.only:
        print(_growth(nlp, options.data))


if __name__ == "__main__":
    main()
