"""A passage has a claim's words, which blinds a judge to what it does with them."""

import re
from collections.abc import Iterator

from spacy_structsim.compare.reading.text import Text
from spacy_structsim.compare.results import PairResult
from spacy_structsim.compare.verdict.rewording import look_alike, same_ends
from spacy_structsim.compare.verdict.tokens import Sort, Token, lemmas_of
from spacy_structsim.documents.leads import is_negative
from spacy_structsim.documents.wordings import Context
from spacy_structsim.verify.claims import Statement, terms_of
from spacy_structsim.verify.evidence import EvidenceIndex
from spacy_structsim.verify.protected import Objection

__all__ = ["one_way_vetoes"]

_KINDS = ("role_swap", "direction", "symbol", "connective")
_SCOPES = ("for", "in", "on")  # after an adjective, they say for whom, where or when it holds
_SURE = 0.6  # the probability of a conflict


def one_way_vetoes(
    statement: Statement, cited: list[int], index: EvidenceIndex, edits: PairResult
) -> Iterator[Objection]:
    """The best of the `cited` passages has the words in other roles, or does not assert them.

    Or it has a word that looks like one of the claim's, in that one's place.
    """
    claim, k, terms = statement.claim, cited[0], statement.terms
    passage, is_copy = index.texts[k], terms <= index.terms[k]
    is_alone = is_copy or not any(index.contexts[j].asserted for j in cited)
    if (is_alone and _is_withheld(statement, passage, index.contexts[k])) or (
        is_copy and _drops_condition(statement, passage)
    ):
        yield Objection("unasserted", claim.bounds, True, k, passage.bounds)
    for conflict, probability, *_ in edits.evidence.certain if is_copy else ():
        if (conflict.kind in _KINDS or conflict.rule == "points") and probability >= _SURE:
            yield Objection(conflict.kind, conflict.a or claim.bounds, True, k, conflict.b)
    written = " ".join(index.labelled[j] for j in cited).lower()
    for item in edits.evidence.audit.leftovers:
        if len(item.a) == len(item.b) == 1 and _is_mistaken(item.a[0], item.b[0], written):
            (x,), (y,) = item.a, item.b
            yield Objection("substitution", (x.start, x.end), True, k, (y.start, y.end))


def _is_mistaken(ours: Token, theirs: Token, written: str) -> bool:
    """Two look-alikes, unless they are forms of one word or the passages have ours too."""
    words = ours.word, theirs.word
    return (
        ours.sort == theirs.sort == Sort.CONTENT
        and ours.word not in written
        and lemmas_of(ours.word).isdisjoint(lemmas_of(theirs.word))
        and same_ends(*words)
        and look_alike(*words)
    )


def _is_withheld(statement: Statement, passage: Text, context: Context) -> bool:
    """It stands under "Myths", say, and the claim neither says so nor denies it."""
    claim, label = statement.claim, context.lead or "".join(context.headings[-1:])
    denials = len(passage.negations) - bool(passage.negations and is_negative(context.lead))
    is_labelled = not terms_of(label).isdisjoint(statement.terms)
    is_labelled |= bool(label) and set(re.findall(r"\w+", label.lower())) <= claim.vocabulary
    is_repeated = terms_of(passage.written()) <= statement.terms | terms_of(label)
    return not (context.asserted or is_labelled or (is_repeated and len(claim.negations) > denials))


def _drops_condition(statement: Statement, passage: Text) -> bool:
    """ "It is void if the seal is broken" gives neither "It is void" nor "The seal is broken".

    Nor does "It is free for members" give "It is free".
    """
    if {"if", "when", "by", "for"} & statement.claim.vocabulary:
        return False
    terms = statement.terms

    def said(*words: int) -> set[str]:
        return terms_of(" ".join(x for i in words for x in passage.spoken(i)))

    heads = [said(arc.head) for arc in passage.arcs if arc.family == "if"]
    conditions = [said(*op.reach) for op in passage.operators if op.kind == "if"]
    is_consequence = any(x & terms for x in heads) and not any(x <= terms for x in conditions)
    is_unscoped = any(
        arc.family in _SCOPES
        and passage.tags[passage.extents[arc.head][0]] == "JJ"
        and said(arc.head) & terms
        and not said(arc.dependent) <= terms
        for arc in passage.arcs
    )
    return is_consequence or is_unscoped or any(terms and terms <= x for x in conditions)
