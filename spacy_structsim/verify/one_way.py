"""A passage has a claim's words, which blinds a judge to what it does with them."""

import re
from collections.abc import Iterator

from spacy_structsim.compare.reading.text import Text
from spacy_structsim.compare.results import PairResult
from spacy_structsim.documents.leads import is_negative
from spacy_structsim.documents.wordings import Context
from spacy_structsim.verify.claims import terms_of
from spacy_structsim.verify.evidence import EvidenceIndex
from spacy_structsim.verify.protected import Objection

__all__ = ["one_way_vetoes"]

_KINDS = ("role_swap", "direction", "symbol", "connective")
_SURE = 0.6  # the probability of a conflict


def one_way_vetoes(
    claim: Text, cited: list[int], index: EvidenceIndex, edits: PairResult
) -> Iterator[Objection]:
    """The best of the `cited` passages has the words in other roles, or does not assert them."""
    k, terms = cited[0], terms_of(claim.written())
    passage, is_copy = index.texts[k], terms <= index.terms[k]
    is_alone = is_copy or not any(index.contexts[j].asserted for j in cited)
    if (is_alone and _is_withheld(claim, passage, index.contexts[k])) or (
        is_copy and _drops_condition(claim, passage)
    ):
        yield Objection("unasserted", claim.bounds, True, k, passage.bounds)
    for conflict, probability, *_ in edits.evidence.certain if is_copy else ():
        if (conflict.kind in _KINDS or conflict.rule == "points") and probability >= _SURE:
            yield Objection(conflict.kind, conflict.a or claim.bounds, True, k, conflict.b)


def _is_withheld(claim: Text, passage: Text, context: Context) -> bool:
    """It stands under "Myths", say, and the claim neither says so nor denies it."""
    label = context.lead or "".join(context.headings[-1:])
    denials = len(passage.negations) - bool(passage.negations and is_negative(context.lead))
    is_labelled = not terms_of(label).isdisjoint(terms_of(claim.written()))
    is_labelled |= bool(label) and set(re.findall(r"\w+", label.lower())) <= claim.vocabulary
    is_repeated = terms_of(passage.written()) <= terms_of(f"{claim.written()} {label}")
    return not (context.asserted or is_labelled or (is_repeated and len(claim.negations) > denials))


def _drops_condition(claim: Text, passage: Text) -> bool:
    """ "It is void if the seal is broken" gives neither "It is void" nor "The seal is broken"."""
    if {"if", "when", "by", "for"} & claim.vocabulary:
        return False
    terms = terms_of(claim.written())

    def said(*words: int) -> set[str]:
        return terms_of(" ".join(x for i in words for x in passage.spoken(i)))

    heads = [said(arc.head) for arc in passage.arcs if arc.family == "if"]
    conditions = [said(*op.reach) for op in passage.operators if op.kind == "if"]
    is_consequence = any(x & terms for x in heads) and not any(x <= terms for x in conditions)
    return is_consequence or any(terms and terms <= x for x in conditions)
