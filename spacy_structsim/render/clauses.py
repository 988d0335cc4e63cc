"""A DRS in the clause notation of the Parallel Meaning Bank (PMB), release 3.

b1 REF x1         % woman [2...7]
b1 Theme e1 x1    % walks [8...13]
"""

import re
from collections.abc import Iterable, Iterator
from itertools import count

from spacy.tokens import Token

from spacy_structsim.quoting import printable
from spacy_structsim.structure.drs.model import Box, Operator, Referent

__all__ = ["drs_clauses"]

_Clause = tuple[str, Iterable[Token]]

_WIDEST = 40  # one long clause does not push every comment to the right
_OPERATORS = {
    "not": "NEGATION", "if": "CONDITION", "then": "CONSEQUENCE", "or": "ALTERNATION",
    "content": "ATTRIBUTION", "necessary": "NECESSITY", "advisable": "NECESSITY",
    "possible": "POSSIBILITY", "hypothetical": "POSSIBILITY",
}  # fmt: skip
_IMPLIED_LABELS = ("", "if", "necessary", "possible")
_TENSES = {"past": 'TPR {} "now"', "present": 'EQU {} "now"', "future": 'TPR "now" {}'}
_PARTS_OF_SPEECH = {"event": "v", "state": "a"}
_PRONOUNS = {"he": 'male "n.02"', "she": 'female "n.02"'}
_DEICTICS = {"i": "speaker", "we": "speaker", "you": "hearer"}
_VALUE_CONCEPTS = {"date": 'time "n.08"', "time": 'time "n.08"', "code": 'entity "n.01"'}
_VALUE_ROLES = {"time": "ClockTime", "ordinal": "Order", "code": "Name"}
_DATE_ROLES = ("YearOfCentury", "MonthOfYear", "DayOfMonth")


def _field(text: str, space: str = "~") -> str:
    """Text as one field, with no space, quote or comment sign in it."""
    return printable(text).replace(" ", space).replace('"', r"\x22").replace("%", r"\x25") or space


def _role(predicate: str) -> str:
    if predicate == "equality":
        return "EQU"
    # Roles are capitalised: "co-theme" is Co-Theme, and "out of" is OutOf.
    return _field(re.sub(r"[ _]", "", predicate.title()))


def _concept(referent: Referent) -> str:
    if referent.sort == "pronoun":
        default = 'person "n.01"' if referent.concept in _DEICTICS else 'entity "n.01"'
        return _PRONOUNS.get(referent.concept, default)
    if referent.sort == "name":
        return 'entity "n.01"'
    if referent.sort == "value" and referent.value:
        return _VALUE_CONCEPTS.get(referent.kind, 'quantity "n.01"')
    return f'{_field(referent.concept, "_")} "{_PARTS_OF_SPEECH.get(referent.sort, "n")}.01"'


def _value(referent: Referent) -> Iterator[str]:
    name = referent.name
    if referent.kind == "date":
        for role, digits in zip(_DATE_ROLES, referent.value.split("-"), strict=True):
            if "?" not in digits:
                yield f'{role} {name} "{digits}"'
        return
    yield f'{_VALUE_ROLES.get(referent.kind, "Quantity")} {name} "{_field(referent.value)}"'
    if referent.unit:
        yield f'Unit {name} "{_field(referent.unit.replace("%", "percent"))}"'


def _about(referent: Referent, times: Iterator[int]) -> Iterator[str]:
    name = referent.name
    yield f"REF {name}"
    yield f"{_concept(referent)} {name}"
    if referent.sort == "name":
        yield f'Name {name} "{_field(referent.concept)}"'
    elif referent.sort == "pronoun" and referent.concept in _DEICTICS:
        yield f'EQU {name} "{_DEICTICS[referent.concept]}"'
    if referent.value:
        yield from _value(referent)
    if referent.tense in _TENSES:
        time = f"t{next(times)}"
        yield f"REF {time}"
        yield f'time "n.08" {time}'
        yield _TENSES[referent.tense].format(time)
        yield f"Time {name} {time}"


def _opening(operator: Operator, outer: str, inner: str) -> Iterator[_Clause]:
    tokens = [] if operator.token is None else [operator.token]
    key = operator.label if operator.kind == "modal" else operator.kind
    yield f"{outer} {_OPERATORS.get(key, operator.kind.upper())} {inner}", tokens
    if operator.label not in _IMPLIED_LABELS and operator.kind not in ("then", "content"):
        yield f'{inner} LABEL "{_field(operator.label)}"', tokens


def _clauses(drs: Box) -> Iterator[_Clause]:
    numbers, times = count(2), count(1)
    queue = [(drs, "b1")]
    if drs.operator:
        queue = [(drs, f"b{next(numbers)}")]
        yield from _opening(drs.operator, "b1", queue[0][1])
    for box, name in queue:
        for referent in box.referents:
            for clause in _about(referent, times):
                yield f"{name} {clause}", referent.span
        for condition in box.conditions:
            if len(condition.arguments) == 2:
                head, dependent = condition.arguments
                source = dependent if condition.predicate == "equality" else head
                clause = f"{_role(condition.predicate)} {head.name} {dependent.name}"
                yield f"{name} {clause}", [source.token]
        antecedents: dict[Token | None, str] = {}
        for inner in box.boxes:
            queue.append((inner, f"b{next(numbers)}"))
            if operator := inner.operator:
                # The PMB hangs a consequence on its condition's box.
                outer = antecedents.get(operator.token, name) if operator.kind == "then" else name
                yield from _opening(operator, outer, queue[-1][1])
                if operator.kind == "if":
                    antecedents[operator.token] = queue[-1][1]


def _source(token: Token) -> str:
    word = printable(token.text).replace(" ", "~") or "~"
    return f"{word} [{token.idx}...{token.idx + len(token)}]"


def drs_clauses(drs: Box) -> str:
    """One clause to a line, each with its tokens and their character offsets in the Doc."""
    clauses = list(_clauses(drs))
    width = min(_WIDEST, max((len(clause) for clause, _ in clauses), default=0))
    lines = [f"%%% {printable(drs.span.text)}"] if drs.span is not None else []
    lines += [f"%%% doubtful parse ({printable(doubt.reason)})" for doubt in drs.doubts]
    lines += [f"{clause:<{width}} % {' '.join(map(_source, tokens))}" for clause, tokens in clauses]
    return "".join(f"{line.rstrip()}\n" for line in lines)
