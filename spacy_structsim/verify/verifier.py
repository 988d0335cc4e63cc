"""The judge's word on each claim, and the vetoes, as a status, a probability and reasons."""

import math
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from typing import NamedTuple

from spacy_structsim.compare.aligned.explain import result_for
from spacy_structsim.compare.aligned.scoring import paired_batches
from spacy_structsim.compare.base import Passage
from spacy_structsim.compare.contextual import Contextual
from spacy_structsim.compare.contextual.evidence import is_tuned, judgments
from spacy_structsim.compare.logistic import log_odds, margin
from spacy_structsim.compare.reading import IndexedDoc, read_text
from spacy_structsim.compare.reading.text import Text
from spacy_structsim.compare.results import CONFLICT_KINDS, Difference, Extent, PairResult
from spacy_structsim.documents.wordings import Context
from spacy_structsim.models.base import Judge
from spacy_structsim.models.cuts import cuts_of
from spacy_structsim.verify.claims import Statement, statement_of, terms_of
from spacy_structsim.verify.evidence import EvidenceIndex, Premise
from spacy_structsim.verify.one_way import one_way_vetoes
from spacy_structsim.verify.protected import Objection, has_derived_figure, objections_to
from spacy_structsim.verify.weights import SUPPORTED_FROM, claim_weights, probability_of

__all__ = ["STATUSES", "ClaimJudgment", "ClaimVerifier", "Support", "fetch_models"]

STATUSES = ("supported", "contradicted", "not_found")
_AT_ONCE = 32  # claims
_SURE = 1e-3  # the least doubt that a judge is taken to have
# These were chosen on development data.
_ON_TOPIC = 0.4  # a cosine, from which a passage is worth showing and may contradict
_ACCUSES, _AGREES = 0.98, 0.7  # probabilities of contradiction: alone, and beside a conflict
_MARKED = 0.3  # the probability from which a word is unsupported
_NEAR_TOP = 0.6  # of the highest such probability in a claim
_GAP = 3  # words between two marked ones that are marked with them


class Support(NamedTuple):
    """A claim's status. Its objections are to the passage numbered `passage`."""

    status: str
    score: float
    passage: int
    cited: tuple[int, ...]  # further passages that it rests on
    objections: tuple[Difference[Extent], ...]
    related: bool  # whether that passage is near enough to be shown


class ClaimJudgment(NamedTuple):
    """All that is found of one claim. `edits` are against the best passage."""

    statement: Statement
    premise: Premise
    edits: PairResult
    objections: list[Objection]
    probabilities: Sequence[float]  # of entailment, neutral and contradiction
    unsupported: Sequence[float]  # for each of the statement's words

    @property
    def features(self) -> dict[str, float]:
        """Each is higher for a better supported claim."""
        return {
            "entailment": log_odds(self.probabilities[0], _SURE),
            "no contradiction": -log_odds(self.probabilities[2], _SURE),
            "words supported": -log_odds(max(self.unsupported, default=0.0), _SURE),
            "terms covered": self.premise.covered,
            "cosine": self.premise.cosine,
            "no doubt": -float(bool(self.objections)),
        }

    @property
    def is_vetoed(self) -> bool:
        """Whether something stands against it that no model may overrule."""
        is_unrelated = not self.premise.covered and self.premise.cosine < _ON_TOPIC
        return is_unrelated or any(x.is_veto for x in self.objections)

    def probability(self, weights: Mapping[str, float]) -> float:
        """That the claim holds. A veto keeps it under the cut."""
        found = probability_of(self.features, weights)
        return 0.98 * SUPPORTED_FROM * found if self.is_vetoed else found


class ClaimVerifier:
    """The sentences of some sources, ready for many claims."""

    def __init__(
        self, method: Contextual, sentences: Sequence[Passage], contexts: Sequence[Context]
    ) -> None:
        self._aligned, self._judge = method.aligned, method.any_judge
        self._index = EvidenceIndex(list(self._read(sentences)), contexts, method.encoder)

    def supports(self, claims: Sequence[Passage], question: str | None = None) -> Iterator[Support]:
        """What the sources say of each claim of one answer, to this question."""
        weights = self._weights()
        return (self._support(x, x.probability(weights)) for x in self.judgments(claims, question))

    def margins(self, claims: Sequence[Passage], question: str | None) -> list[tuple[float, float]]:
        """Each claim's score, and the log odds by which it passes: minus infinity under a veto."""
        weights = self._weights()
        found = ((x.probability(weights), x.is_vetoed) for x in self.judgments(claims, question))
        return [(x, -math.inf if vetoed else margin(x, SUPPORTED_FROM)) for x, vetoed in found]

    def with_judge(self, judge: Judge) -> "ClaimVerifier":
        """These sources, under another judge."""
        other = copy(self)
        other._judge = judge
        return other

    def premises(
        self, claims: Sequence[Passage], question: str | None, first: int = 0
    ) -> list[tuple[Statement, Premise]]:
        """What the judge is to read. `first` is the place of the first claim in its answer."""
        texts = enumerate(self._read(claims), first)
        statements = [statement_of(text, None if k else question) for k, text in texts]
        return list(zip(statements, self._index.premises(statements), strict=True))

    def judgments(self, claims: Sequence[Passage], question: str | None) -> Iterator[ClaimJudgment]:
        """The judge reads each claim once, unless a passage is proven to say the same."""
        for first in range(0, len(claims), _AT_ONCE):
            read = self.premises(claims[first : first + _AT_ONCE], question, first)
            sides = [x.claim for x, _ in read], [self._index.texts[y.cited[0]] for _, y in read]
            batches = paired_batches(self._aligned.weights, *sides)
            edits = (result_for(batch, k) for batch in batches for k in range(len(batch.graded)))
            found = [self._unjudged(x, y, next(edits), question or "") for x, y in read]
            if asked := [k for k, x in enumerate(found) if not x.probabilities[0]]:
                texts = ([read[k][side].text for k in asked] for side in (1, 0))
                said = judgments(self._judge, *texts)
                for row, k in enumerate(asked):
                    words = said.unsupported[row].tolist() if said.unsupported else None
                    found[k] = found[k]._replace(
                        probabilities=said.probabilities[row].tolist(),
                        unsupported=found[k].unsupported if words is None else words,
                    )
            yield from found

    def _weights(self) -> dict[str, float]:
        weights = claim_weights(is_tuned(self._judge))
        return {**weights, "": weights[""] + cuts_of(self._judge).claims}

    def _read(self, passages: Sequence[Passage]) -> Iterator[Text]:
        doc = None
        for passage in passages:
            if doc is None or doc.structure is not passage.structure:
                doc = IndexedDoc(passage.parse, passage.structure)
            yield read_text(doc, passage.span.start, passage.span.end, self._aligned.lexicon)

    def _unjudged(
        self, statement: Statement, premise: Premise, edits: PairResult, question: str
    ) -> ClaimJudgment:
        """Until a judge says otherwise, a word is unsupported if the premise lacks it."""
        best, known = premise.cited[0], terms_of(premise.text)
        is_asserted = self._index.contexts[best].asserted
        if edits.verdict == "same" and is_asserted and not statement.question:
            proof = premise._replace(cited=[best], cosine=1.0, covered=1.0)
            return ClaimJudgment(statement, proof, edits, [], (1.0, 0.0, 0.0), [])
        objections = objections_to(statement, premise, self._index, question)
        if not statement.question:
            objections += one_way_vetoes(statement, premise.cited, self._index, edits)
        new = [0.5 * (not terms_of(word) <= known) for word, _ in statement.words]
        return ClaimJudgment(statement, premise, edits, objections, (0.0, 1.0, 0.0), new)

    def _support(self, found: ClaimJudgment, probability: float) -> Support:
        cited, is_related = found.premise.cited, found.premise.cosine >= _ON_TOPIC
        if probability >= SUPPORTED_FROM:
            return Support("supported", probability, cited[0], tuple(cited[1:]), (), True)
        best = next((x.passage for x in found.objections if x.passage is not None), cited[0])
        marked = list(_marked(found))
        objections = [
            Difference(x.kind, x.claim, x.rival) for x in found.objections if x.passage == best
        ]
        for item in found.edits.differences if best == cited[0] and is_related else ():
            is_new = not any(_overlap(item.a, x.a) for x in objections)
            is_marked = not item.a or any(_overlap(item.a, x) for x in marked)
            if item.kind in CONFLICT_KINDS and is_new and is_marked:
                objections.append(Difference(item.kind, item.a, item.b))
        passages = [self._index.texts[k] for k in found.premise.read]
        is_replaced = any(x.is_sure for x in found.objections)
        is_accused = (
            (is_related or found.premise.covered >= 0.5)
            and (is_replaced or found.probabilities[2] >= (_AGREES if objections else _ACCUSES))
            and not any(x.kind == "unasserted" for x in objections)
            and (is_replaced or not has_derived_figure(found.statement.claim, passages))
        )
        objections += _beyond(objections, marked, found)
        others = tuple(k for k in cited if k != best)
        status = "contradicted" if is_accused else "not_found"
        return Support(status, probability, best, others, tuple(objections), is_related)


def fetch_models(method: Contextual) -> None:
    """Fetch what a verifier needs, so that a missing model is not blamed on a claim."""
    method.digests()
    is_tuned(method.any_judge)


def _marked(found: ClaimJudgment) -> Iterator[Extent]:
    """The runs of words that are absent, or likeliest to be unsupported."""
    words = [
        (tokens, probability)
        for (_, tokens), probability in zip(found.statement.words, found.unsupported, strict=True)
        if tokens
    ]
    absent = [x.claim for x in found.objections if x.kind != "unasserted"]
    least = max(_MARKED * bool(absent), _NEAR_TOP * max(x for _, x in words))
    places = [
        k
        for k, (tokens, probability) in enumerate(words)
        if probability >= least or any(_overlap(tokens, x) for x in absent)
    ]
    start = 0
    for k, place in enumerate(places):
        if k + 1 == len(places) or places[k + 1] - place > _GAP + 1:
            first, end = words[places[start]][0][0], words[place][0][1]
            is_stop = end - first > 1 and found.statement.claim.tokens[end - 1] in ".,;:!?"
            yield first, end - is_stop
            start = k + 1


def _beyond(
    objections: list[Difference[Extent]], marked: list[Extent], found: ClaimJudgment
) -> list[Difference[Extent]]:
    """The marked runs, less those whose only new words are in an objection."""
    known, claim, runs = terms_of(found.premise.text), found.statement.claim, []
    for run in marked:
        rest = [k for k in range(*run) if not any(_overlap((k, k + 1), x.a) for x in objections)]
        if len(rest) == run[1] - run[0] or terms_of(" ".join(claim.cased[k] for k in rest)) - known:
            runs.append(run)
    return [Difference("missing", run, None) for run in runs]


def _overlap(first: Extent | None, second: Extent | None) -> bool:
    return bool(first and second and first[0] < second[1] and second[0] < first[1])
