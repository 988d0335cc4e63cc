"""Modals, quantifiers, conditions, questions and tenses that differ."""

from spacy_structsim.compare.aligned.conflicts.pairing import Pairing, View, both
from spacy_structsim.compare.reading.text import Kind, TextOperator
from spacy_structsim.compare.results import Extent

__all__ = ["extent_of", "operator_conflicts"]

_KINDS = {
    "modal": "modality", "quantifier": "quantifier", "if": "modality", "question": "question",
    "or": "connective",
}  # fmt: skip
_PLAIN = {
    "always": "all", "usually": "most", "sometimes": "some", "rarely": "few", "which": "what",
    "whom": "who",
}  # fmt: skip
# "cannot" is "must not", and "not all" is "some not".
_DUALS = {"possible": "necessary", "necessary": "possible", "all": "some", "some": "all"}


def operator_conflicts(pairing: Pairing) -> None:
    """Report operators with another force than their counterpart, or with none."""
    a, b = pairing.a, pairing.b
    kinds = {operator.kind for view in (a, b) for operator in view.text.operators}
    for kind in _KINDS:
        if kind in kinds:
            _compare(pairing, kind)
    if "modal" not in kinds and a.text.tenses and b.text.tenses:
        _compare_tenses(pairing)


def _force(operator: TextOperator) -> str:
    label = _PLAIN.get(operator.label, operator.label)
    return _DUALS.get(label, label) if operator.negated else label


def _compare(pairing: Pairing, kind: str) -> None:
    a, b = pairing.a, pairing.b
    ours, theirs = (
        list({op.token: op for op in view.text.operators if op.kind == kind}.values())
        for view in (a, b)
    )
    negation = any(conflict.kind == "negation" for conflict in pairing.conflicts)
    pairs = []
    for matches in (
        lambda x, y: a.partners[x.focus] == y.focus and _force(x) == _force(y),
        lambda x, y: a.matched[x.focus] == y.focus,
        lambda x, y: _force(x) == _force(y),
        lambda x, y: len(a.text.breaks) < 4,
    ):
        for operator in ours[:]:
            other = next((y for y in theirs if matches(operator, y)), None)
            if other is not None:
                ours.remove(operator)
                theirs.remove(other)
                pairs.append((operator, other))
    for x, y in pairs:
        here, there = extent_of(a, x), extent_of(b, y)
        if _force(x) != _force(y) and not (negation and x.label == y.label):
            forces = _force(x) or "whether", _force(y) or "whether"
            features = [both(*forces), *(f"with {force}" for force in forces)]
            rule = f"other {kind}"
            pairing.report(_KINDS[kind], rule, a, here, there, features, plain=True, forces=forces)
        elif kind == "quantifier" and b.matched[y.focus] >= 0 <= a.matched[x.focus] != y.focus:
            if {x.label, y.label} == {"always", "all"}:
                continue  # "always before a meal" is "before every meal"
            rule = "moved only" if x.label == "only" else "moved quantifier"
            pairing.report("quantifier", rule, a, here, there, plain=True)
    for view, operators in ((a, ours), (b, theirs)):
        for operator in operators:
            if not (kind == "or" and operator.negated):
                _report_alone(pairing, view, operator)


def _report_alone(pairing: Pairing, view: View, operator: TextOperator) -> None:
    other = view.other
    if operator.kind == "modal" and _asks_the_way(view) and _asks_the_way(other):
        return
    partner = view.matched[operator.focus]
    features = [operator.label or "plain", "focus shared" if partner >= 0 else "focus loose"]
    kinds = {op.kind for op in other.text.operators}
    if operator.kind in kinds:
        features.append("also said")
    if operator.kind in ("modal", "question") and kinds & {"command", "question"}:
        features.append("request")
    if operator.kind == "quantifier" and any(
        other.text.kinds[j] == Kind.VALUE and other.text.heads[j] == partner for j in other.unshared
    ):
        features.append("against a number")
    if operator.kind == "or" and "and" in other.text.tokens[slice(*other.text.bounds)]:
        features.append("against and")
    there = other.extent(partner) if partner >= 0 else None
    here = extent_of(view, operator)
    rule, forces = f"lone {operator.kind}", (_force(operator) or operator.kind, "")
    pairing.report(_KINDS[operator.kind], rule, view, here, there, features, forces=forces)


def _asks_the_way(view: View) -> bool:
    """ "How can I pay?" and "where should I pay?" ask what "how do I" and "where do I" ask."""
    return any(op.kind == "question" and op.label in ("how", "where") for op in view.text.operators)


def extent_of(view: View, operator: TextOperator) -> Extent:
    """The operator's own tokens, or if it stands outside the text, those of its focus."""
    start, end = view.text.bounds
    if not start <= operator.token < end:
        return view.extent(operator.focus)
    return max(start, operator.token - (" if" in operator.label)), operator.token + 1


def _compare_tenses(pairing: Pairing) -> None:
    a, b = pairing.a, pairing.b
    for i, tense in a.text.tenses.items():
        theirs = b.text.tenses.get(a.matched[i], tense)
        tenses = {tense, theirs}
        if len(tenses) == 2 and ("perfect" not in tenses or "future" in tenses):
            here, there = a.extent(i), b.extent(a.matched[i])
            features = [both(tense, theirs).replace("perfect", "past")]
            pairing.report("tense", "tense", a, here, there, features)
            return  # the other verbs of a sentence follow its first
