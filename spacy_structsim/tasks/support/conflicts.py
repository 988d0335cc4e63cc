"""What sets a passage against a claim: other words, a negation, or roles turned round."""

from collections.abc import Iterator

from spacy_structsim.methods.aligned.explain import Account
from spacy_structsim.methods.reading.text import Kind, Text, TextOperator
from spacy_structsim.tasks.support.case import Case, Extent, Finding, extent_of
from spacy_structsim.tasks.support.figures import is_loose

__all__ = [
    "OF_ORDER",
    "denies_all",
    "is_another_fact",
    "negations",
    "other_words",
    "reversals",
    "swaps",
    "uses_all",
]

OF_ORDER = ("role_swap", "direction")
_NEAR = 6  # tokens; a "not" any nearer to its word is quoted with it


def other_words(case: Case) -> Iterator[Finding]:
    """Another figure, another name, or an opposite."""
    return (case.finding(case.laid[i].how, i) for i in case.rivals())


def is_another_fact(case: Case) -> bool:
    """ "Imports rose" is not against "exports rose", nor "over 50" against "62"."""
    nouns = (Kind.SUBJECT, Kind.OBJECT, Kind.NOUN)
    return len(case.laid) < 2 or any(
        is_loose(case, i) if case.laid[i].how == "number" else case.claim.kinds[i] in nouns
        for i in case.rivals()
    )


def negations(case: Case) -> Iterator[Finding]:
    """A "not" on shared words, in one text alone."""
    theirs = list(case.denials)
    for op in case.claim_negations:
        focus, reach = case.image.get(op.focus), {case.image.get(i) for i in op.reach}
        twins = [x for x in theirs if x.focus == focus]
        twins += [x for x in theirs if focus in x.reach and x.focus in reach]
        if twins:
            theirs.remove(twins[0])
        else:
            there = None if focus is None else case.passage.extents[focus]
            yield Finding("negation", _negated(case.claim, op), there)
    for op in theirs:
        i = next(i for i, j in case.image.items() if j == op.focus)
        yield Finding("negation", case.claim.extents[i], _negated(case.passage, op))


def _negated(text: Text, op: TextOperator) -> Extent:
    (start, end), (first, last) = text.extents[op.focus], extent_of(text, op)
    return (min(start, first), max(end, last)) if abs(first - start) < _NEAR else (first, last)


def uses_all(case: Case) -> bool:
    """With the same words on both sides, a broken relation is more likely a wrong parse."""
    words = enumerate(case.passage.kinds)
    return bool(case.denials or case.claim_negations) and all(
        j in case.used or kind >= Kind.LINKER for j, kind in words
    )


def denies_all(case: Case) -> bool:
    """ "No dog ran" is against "a black dog ran home", though it lacks two of the words."""
    return not case.claim_negations and any(
        len(op.reach) > 1 and not case.dropped_from(op) and len(case.broken) < 2
        for op in case.denials
    )


def swaps(case: Case) -> Iterator[Finding]:
    """Two parties to one verb, each in the other's role."""
    for x in case.broken:
        for y in case.broken:
            if x.head == y.head and x.dependent < y.dependent:
                head = case.image[x.head]
                first, second = case.image[x.dependent], case.image[y.dependent]
                if y.family in case.graph.between(head, first) and (
                    x.family in case.graph.between(head, second)
                ):
                    yield case.finding("role_swap", x.dependent)
                    yield case.finding("role_swap", y.dependent)


def reversals(case: Case, account: Account, kinds: tuple[str, ...] = OF_ORDER) -> Iterator[Finding]:
    """What the aligned method finds turned round, among the words that the claim lies on."""
    tokens = {k for j in case.used for k in range(*case.passage.extents[j])}
    for kind, here, there, _ in account.differences:
        if kind in kinds and there and tokens & set(range(*there)):
            yield Finding(kind, here, there)
