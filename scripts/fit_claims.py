"""Fit the shipped weights that score a claim, and the cuts of `contextual`.

python -m scripts.fit_claims --data DIR
"""

import argparse
import json
import pickle
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from spacy.language import Language
from spacy_structsim.compare.aligned.support.scoring import ClaimModel
from spacy_structsim.compare.aligned.support.sentence_index import SentenceIndex
from spacy_structsim.compare.contextual.support.judged_index import decide, judged_features
from spacy_structsim.compare.contextual.support.verifier import ClaimVerifier

import spacy_structsim
from benchmarks.answer_sets import GROUPS, Answer, Case, read_cases, read_claims
from benchmarks.cached import CachedEncoder, CachedJudge
from benchmarks.datasets import CASES
from benchmarks.metrics import auc, balanced_accuracy
from benchmarks.parsing import DEFAULT_CACHE
from spacy_structsim.compare.logistic import fit_logistic
from spacy_structsim.jobs.check.reading import (
    answer_document,
    documents_of,
    read_answer,
    read_sources,
)
from spacy_structsim.jobs.texts import verdict_method_of
from spacy_structsim.lexicon.wordlists import DATA
from spacy_structsim.models.encoder import OnnxEncoder
from spacy_structsim.models.judge import OnnxJudge

_OF_JUDGE = {"entailment", "weakest clause", "no contradiction"}
_NOT_WEIGHED = {"judged", "short answer"}
_LEFT_OUT = {
    "aligned": {*_OF_JUDGE, "cosine"},
    "contextual without a judge": _OF_JUDGE,
    "contextual": set(),
}
_SHARES = {"RAGTruth": 1.0, "SummEdits": 1.0, "single sentences": 0.6, "cases": 0.15}
_MOST = {"RAGTruth": 3, "SummEdits": 16}  # answers of one source
_PULL = 3e-4

Features = dict[str, float]


class JudgedAnswer(NamedTuple):
    """An answer, and for each place that makes a claim, the features of each of its wordings."""

    answer: Answer
    claims: dict[tuple[int, int], list[Features]]


Sets = dict[str, dict[str, list[list[JudgedAnswer]]]]  # by group, by name, by source


def judge_answers(
    nlp: Language, case: Case, encoder: CachedEncoder, judge: CachedJudge
) -> list[JudgedAnswer]:
    sources = read_sources(nlp, documents_of(case.source))
    if not sources.sentences:
        return []
    index = verdict_method_of(nlp, "check").index_sources(sources.passages, sources.contexts)
    assert isinstance(index, SentenceIndex)
    verifier, found = ClaimVerifier(index, encoder, judge), []
    for answer in case.answers:
        read = read_answer(nlp, answer_document(answer.text), case.question, sources.scopes)
        found.append(JudgedAnswer(answer, {}))
        for place, judgment in zip(
            read.extents, verifier.verify(read.passages, case.question), strict=True
        ):
            found[-1].claims.setdefault(place, []).append(judged_features(judgment))
    return [x for x in found if x.claims]


def labelled(source: list[JudgedAnswer]) -> Iterator[tuple[Features, bool]]:
    """Without marked faults, an answer's one sentence that no faithful answer has is the fault."""
    true = {x.answer.text[a:b] for x in source if x.answer.faithful for a, b in x.claims}
    for answer, claims in source:
        doubted = [(a, b) for a, b in claims if answer.text[a:b] not in true]
        for (a, b), wordings in claims.items():
            best = max(wordings, key=lambda x: (x["supported"], x["entailment"]))
            if answer.faults is not None:
                yield best, not any(start < b and a < end for start, end in answer.faults)
            elif answer.faithful or doubted == [(a, b)]:
                yield best, answer.faithful


def fit_weights(sets: Sets, left_out: set[str]) -> dict[str, float]:
    """Logistic regression with no weight below 0. True and false claims count alike in each set."""
    rows: list[tuple[Features, bool, float]] = []
    for group, named in sets.items():
        for name, sources in named.items():
            claims = [x for source in sources for x in labelled(source)]
            if name == "fever-symmetric":  # whose sources often leave out the claim's subject
                claims = [x for x in claims if not x[0]["new name"]]
            true = sum(label for _, label in claims)
            share = _SHARES[group] / len(named) / 2
            rows += [(x, y, share / (true if y else len(claims) - true)) for x, y in claims]
    names = ["", *(x for x in rows[0][0] if x not in left_out | _NOT_WEIGHED)]
    table = [[x.get(name, 1.0) for name in names[1:]] for x, *_ in rows]
    labels, shares = np.array([row[1:] for row in rows], float).T
    found = fit_logistic(table, labels, shares / shares.sum(), np.zeros(len(names)), _PULL).round(3)
    return {name: float(weight) for name, weight in zip(names, found, strict=True) if weight}


def figures(model: ClaimModel, named: dict[str, list[list[JudgedAnswer]]]) -> tuple[float, float]:
    """AUC and balanced accuracy over whole answers."""
    rows = []
    for answer, claims in (x for sources in named.values() for source in sources for x in source):
        count = sum(map(len, claims.values()))
        decided = [[decide(model, x, count) for x in wordings] for wordings in claims.values()]
        best = [max((status == "supported", score) for status, score in x) for x in decided]
        rows.append((answer.faithful, all(x for x, _ in best), model.overall([x for _, x in best])))
    gold, passed, scores = np.array(rows, float).T
    return auc(scores, gold), balanced_accuracy(passed, gold)


def with_cut(weights: dict[str, float], sets: Sets) -> ClaimModel:
    """A lone claim that is more likely false than true is never supported."""
    models = (ClaimModel(weights, x / 4, y / 5) for x, y in product(range(7), range(5)))
    return max(models, key=lambda x: sum(figures(x, sets[group])[1] for group in GROUPS))


def read_sets(data: Path, cache: Path, split: str) -> Sets:
    """The features are kept in `cache`: delete it after a change to the rules."""
    nlp = spacy_structsim.load()
    models = CachedEncoder(OnnxEncoder(), cache), CachedJudge(OnnxJudge(), cache)
    cases = {
        group: {x: read_cases(data, x, split, _MOST.get(group)) for x in names}
        for group, names in GROUPS.items()
    }
    if split == "fit":
        cases["cases"] = {"documents": read_claims(CASES / "documents.jsonl")}
    sets: Sets = {}
    for group, named in cases.items():
        for name, sources in named.items():
            if not (path := cache / f"claims-{name}-{split}.pickle").exists():
                path.write_bytes(
                    pickle.dumps(
                        [list(map(tuple, judge_answers(nlp, x, *models))) for x in sources]
                    )
                )
            kept = pickle.loads(path.read_bytes())
            sets.setdefault(group, {})[name] = [
                [JudgedAnswer(*x) for x in source] for source in kept
            ]
    return sets


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="see docs/benchmarks.md")
    parser.add_argument("--cache", type=Path, default=DEFAULT_CACHE, help="for the models' outputs")
    parser.add_argument("--output", type=Path, default=DATA / "claims-v1.json")
    args = parser.parse_args()
    sets, models = read_sets(args.data, args.cache, "fit"), {}
    for name, left_out in _LEFT_OUT.items():
        if name == "aligned":  # no word or rule shows most edits of SummEdits
            used = {group: named for group, named in sets.items() if group != "SummEdits"}
            models[name] = ClaimModel(fit_weights(used, left_out))
        else:
            models[name] = with_cut(fit_weights(sets, left_out), sets)
            for group in GROUPS:
                print(
                    "{}, {}: AUC {:.3f}, BA {:.3f}".format(
                        name, group, *figures(models[name], sets[group])
                    )
                )
    content = {name: model._asdict() for name, model in models.items()}
    args.output.write_text(json.dumps(content, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
