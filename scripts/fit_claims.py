"""Fit the shipped weights that give a claim its probability, for a tuned judge and a stock one.

python -m scripts.fit_claims --data DIR
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from spacy.language import Language

from benchmarks.answer_sets import GROUPS, Case, read_cases
from benchmarks.parsing import DEFAULT_CACHE
from benchmarks.with_models import cached_pipeline
from spacy_structsim.compare.logistic import fit_logistic
from spacy_structsim.jobs.check.reading import (
    answer_document,
    documents_of,
    read_answer,
    read_sources,
)
from spacy_structsim.jobs.check.sources import checking_method
from spacy_structsim.lexicon.wordlists import DATA
from spacy_structsim.models.judge import DEFAULT_JUDGE, STOCK_JUDGE
from spacy_structsim.verify.verifier import ClaimVerifier

_SHARES = {"RAGTruth": 2.0, "SummEdits": 1.0, "single sentences": 1.0}
_MOST = 30  # answers of one source
_CAUTION = 0.15  # log odds taken off the prior, since a wrong "supported" costs most
_PULL = 3e-4


def labelled(nlp: Language, case: Case) -> Iterator[tuple[dict[str, float], bool]]:
    """The features of each claim that no veto stops, if the labels tell whether it holds."""
    sources = read_sources(nlp, documents_of(case.source))
    if not sources.sentences:
        return
    verifier = ClaimVerifier(checking_method(nlp), sources.passages, sources.contexts)
    for text, faithful, faults, _ in case.answers:
        read = read_answer(nlp, answer_document(text), case.question, sources.scopes)
        if faithful or faults or len(read.passages) == 1:
            found = verifier.judgments(read.passages, case.question)
            for (a, b), judgment in zip(read.extents, found, strict=True):
                is_spared = bool(faults) and not any(x < b and a < y for x, y in faults or ())
                if not judgment.is_vetoed:
                    yield judgment.features, faithful or is_spared


def fitted(nlp: Language, data: Path) -> dict[str, float]:
    """Logistic regression, with no weight below 0, on the sources held back from the judge."""
    rows: list[tuple[dict[str, float], bool, float]] = []
    for group, names in GROUPS.items():
        cases = (case for name in names for case in read_cases(data, name, "held", _MOST))
        claims = [claim for case in cases for claim in labelled(nlp, case)]
        rows += [(*claim, _SHARES[group] / len(claims)) for claim in claims]
    names = ("", *rows[0][0])
    labels, shares = np.array([row[1:] for row in rows], float).T
    table = [list(features.values()) for features, *_ in rows]
    found = fit_logistic(table, labels, shares / shares.sum(), np.zeros(len(names)), _PULL)
    found[0] -= _CAUTION
    return dict(zip(names, found.round(3).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="see docs/benchmarks.md")
    parser.add_argument("--cache", type=Path, default=DEFAULT_CACHE, help="for the models' outputs")
    parser.add_argument("--judge", default=DEFAULT_JUDGE, help="the tuned one")
    parser.add_argument("--output", type=Path, default=DATA / "claims.json")
    args = parser.parse_args()
    setups = {
        name: fitted(cached_pipeline("contextual", args.cache, judge), args.data)
        for name, judge in (("with a tuned judge", args.judge), ("with a judge", STOCK_JUDGE))
    }
    args.output.write_text(json.dumps(setups, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
