"""A DRS as the Parallel Meaning Bank (PMB) would analyse it, in release 3.

The PMB has a closed set of roles and operators, and its Referee refuses a DRS in which a
condition cannot see its referents. So this is a translation, in three steps: boxes, referents and
relations. `clauses.py` prints the result.
"""

import re
from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

from spacy.tokens import Token

from spacy_structsim.lexicon.wordlists import word_set, word_table
from spacy_structsim.quoting import printable
from spacy_structsim.structure.drs.model import Box, Condition, Operator, Referent
from spacy_structsim.structure.drs.referents import GENDERS

__all__ = ["Clause", "pmb_clauses"]

_ROLES = {name.replace(" ", "_"): role for name, role in word_table("pmb", "roles").items()}
_PRONOUNS = word_table("pmb", "pronouns")
_DEICTICS = word_table("pmb", "deictics")
_DEFINITE = word_set("grammar", "definite determiners")
_QUESTION_WORDS = word_set("grammar", "question words")
_TIME_NOUNS = word_set("grammar", "time nouns")
_OPERATORS = {
    "not": "NEGATION", "if": "CONDITION", "then": "CONSEQUENCE", "or": "ALTERNATION",
    "content": "ATTRIBUTION", "necessary": "NECESSITY", "advisable": "NECESSITY",
    "possible": "POSSIBILITY", "hypothetical": "POSSIBILITY",
}  # fmt: skip
_BELOW_TENSE = ("NEGATION", "NECESSITY", "POSSIBILITY")
_TENSES = {"past": 'TPR {} "now"', "present": 'EQU {} "now"', "future": 'TPR "now" {}'}
_PARTS_OF_SPEECH = {"event": "v", "state": "a"}
_VALUE_CONCEPTS = {"date": "time.n.08", "time": "time.n.08", "code": "entity.n.01"}
_VALUE_ROLES = {"time": "ClockTime", "ordinal": "Order", "code": "Name"}
_DATE_ROLES = ("YearOfCentury", "MonthOfYear", "DayOfMonth")


class Clause(NamedTuple):
    """A clause such as "b1 Agent e1 x1", and the tokens that it comes from."""

    text: str
    tokens: tuple[Token, ...]


class _Boxes:
    """The PMB's boxes, as a tree of numbers. A box sees the referents of those above it."""

    def __init__(self) -> None:
        self.parents, self.depths, self.tensed = [-1, 0], [-1, 0], [0, 1]

    def open(self, parent: int, operator: str = "") -> int:
        self.parents.append(parent)
        self.depths.append(self.depths[parent] + 1)
        box = len(self.parents) - 1
        self.tensed.append(self.tensed[parent] if operator in _BELOW_TENSE else box)
        return box

    def around(self, first: int, second: int) -> int:
        """The lowest box that is, or is above, each of the two."""
        while first != second and 1 not in (first, second):
            if self.depths[first] < self.depths[second]:
                first, second = second, first
            first = self.parents[first]
        return min(first, second)


class _Translation:
    def __init__(self, drs: Box) -> None:
        self.boxes, self.times = _Boxes(), count(1)
        self.clauses: list[Clause] = []
        self.referents: dict[str, Referent] = {}
        self.homes: dict[str, int] = {}  # by referent: the box that describes it
        self.declared: dict[str, int] = {}  # and the box of its REF, which may have to be higher
        self.presupposed: dict[str, int] = {}  # or a box of its own, which all others see
        self.terms: dict[str, str] = {}  # a constant or another referent that stands in for it
        self.relations: list[tuple[int, Condition]] = []
        self.operators: list[tuple[int, Operator]] = []  # those that are no box in the PMB
        self._open_boxes(drs)
        self._find_terms()
        self._presuppose()
        self._add_relations()
        self._add_unboxed_operators()
        relations, self.clauses = self.clauses, []
        for name in self.homes:
            if name not in self.terms:
                self._describe(self.referents[name])
        self.clauses += relations

    def add(self, box: int, text: str, tokens: Iterable[Token | None]) -> None:
        self.clauses.append(Clause(f"b{box} {text}", tuple(x for x in tokens if x is not None)))

    def _open(self, outer: int, name: str, token: Token | None) -> int:
        inner = self.boxes.open(outer, name)
        self.add(outer, f"{name} b{inner}", [token])
        return inner

    def _open_boxes(self, drs: Box) -> None:
        """ "Every dog barks" is "if a dog, then it barks". A consequence hangs on its condition."""
        queue, conditions = [(drs, 1)], dict[Token | None, int]()
        bound: dict[Token, int] = {}
        for box, outer in queue:
            here, operator = outer, box.operator
            if operator:
                name = _OPERATORS.get(operator.label if operator.kind == "modal" else operator.kind)
                if name:
                    above = (
                        conditions.get(operator.token, outer) if name == "CONSEQUENCE" else outer
                    )
                    here = self._open(above, name, operator.token)
                    if name == "CONDITION":
                        conditions[operator.token] = here
                elif operator.kind == "quantifier" and operator.label in ("all", "always"):
                    condition = self._open(outer, "CONDITION", operator.token)
                    here = self._open(condition, "CONSEQUENCE", operator.token)
                    if operator.token is not None and operator.label == "all":
                        bound |= dict.fromkeys(_quantified(operator.token), condition)
                else:
                    self.operators.append((here, operator))
            for referent in box.referents:
                self.referents[referent.name] = referent
                is_bound = referent.token in bound and referent.sort not in _PARTS_OF_SPEECH
                self.homes[referent.name] = bound.pop(referent.token) if is_bound else here
            self.relations += [(here, x) for x in box.conditions if len(x.arguments) == 2]
            queue += [(inner, here) for inner in box.boxes]
        for _, relation in self.relations:  # an inner box uses referents from around it
            for referent in relation.arguments:
                self.referents.setdefault(referent.name, referent)
                self.homes.setdefault(referent.name, 1)

    def _find_terms(self) -> None:
        """ "I" is a constant, a pronoun is its antecedent, and a bare number is its value."""
        heads = {relation.arguments[0].name for _, relation in self.relations}
        antecedents: dict[str, list[str]] = {}
        for _, relation in self.relations:
            head, dependent = relation.arguments
            if relation.predicate == "equality" and _is_anaphor(relation):
                antecedents.setdefault(dependent.name, []).append(head.name)
            is_count = relation.predicate == "quantity" and dependent.kind == "number"
            if is_count and dependent.name not in heads:
                self.terms[dependent.name] = f'"{_field(dependent.value)}"'
        for name, referent in sorted(self.referents.items(), key=lambda item: item[1].token.i):
            if referent.sort == "pronoun" and referent.concept in _DEICTICS:
                self.terms[name] = f'"{_DEICTICS[referent.concept]}"'
            elif len(found := antecedents.get(name, [])) == 1:
                self.terms[name] = self.terms.get(found[0], found[0])

    def _presuppose(self) -> None:
        """A name, pronoun or definite of the main box has a box of its own."""
        self.declared = dict(self.homes)
        for name, referent in self.referents.items():
            if self.homes[name] == 1 and name not in self.terms and _is_given(referent):
                self.presupposed[name] = self.boxes.open(0)
                self.add(self.presupposed[name], "PRESUPPOSITION b1", [referent.token])

    def _add_relations(self) -> None:
        copulas = {  # the verb "be", by its subject and its box
            (relation.arguments[1].name, box): relation.arguments[0]
            for box, relation in self.relations
            if relation.arguments[0].concept == "be" and relation.predicate == "theme"
        }
        for box, relation in self.relations:
            head, dependent = relation.arguments
            role, source = _role(relation), head
            if relation.predicate == "is" and (dependent.name, box) in copulas:
                continue  # "what is it?" has both of its roles already
            if relation.predicate == "is" and (head.name, box) in copulas:
                role, head = "Co-Theme", copulas[head.name, box]
            elif role == "Attribute" and relation.predicate != "as":
                head, dependent = dependent, head
            elif relation.predicate == "equality":
                source = dependent
            if role == "Attribute" and dependent.concept == "be":
                continue
            first, second = (self.terms.get(x.name, x.name) for x in (head, dependent))
            if first == second:
                continue
            if role == "Of" and second[0] == '"' and first in self.presupposed:
                self.add(self.presupposed[first], f"User {first} {second}", [dependent.token])
            else:
                self.add(
                    self._seeing(box, first, second), f"{role} {first} {second}", [source.token]
                )

    def _seeing(self, box: int, *terms: str) -> int:
        """A box that sees the terms: a relation sinks to its referent, or else a referent rises."""
        names = [term for term in terms if term in self.declared]
        for name in names:
            if self.boxes.around(box, self.declared[name]) == box:
                box = self.declared[name]
        for name in names:
            self.declared[name] = self.boxes.around(box, self.declared[name])
        return box

    def _add_unboxed_operators(self) -> None:
        """ "Most" is a quantity, "rarely" a frequency, and a command's agent is the hearer."""
        by_token = {referent.token: referent for referent in self.referents.values()}
        for box, operator in self.operators:
            if operator.token is None or operator.kind == "question":
                continue
            word = next((x for x in _quantified(operator.token) if x in by_token), None)
            term = "" if word is None else self.terms.get(by_token[word].name, by_token[word].name)
            if operator.kind == "command":
                clause = f'Agent {term} "hearer"'
            else:
                role = "Frequency" if term[:1] in ("e", "s") else "Quantity"
                clause = f'{role} {term} "{_field(operator.label)}"'
            if term:
                self.add(self._seeing(box, term), clause, [operator.token])

    def _describe(self, referent: Referent) -> None:
        name, words = referent.name, tuple(referent.span)
        box = self.presupposed.get(name, self.homes[name])
        self.add(self.presupposed.get(name, self.declared[name]), f"REF {name}", words)
        for clause in _properties(referent):
            self.add(box, clause, words)
        if referent.tense in _TENSES:
            time, outer = f"t{next(self.times)}", self.boxes.tensed[self.homes[name]]
            for clause in ("REF {}", 'time "n.08" {}', _TENSES[referent.tense]):
                self.add(outer, clause.format(time), words)
            self.add(self.homes[name], f"Time {name} {time}", words)


def _field(text: str, space: str = "~") -> str:
    """Text as one field, with no space, quote or comment sign in it."""
    field = re.sub(r"\s", space, printable(text))
    return field.replace('"', r"\x22").replace("%", r"\x25") or space


def _quantified(token: Token) -> list[Token]:
    """The words that a quantifier may be about: "*everyone*", "all of the *dogs*", "all *dogs*"."""
    wholes = [noun for of in token.rights if of.text.lower() == "of" for noun in of.rights]
    return [token, *wholes, token.head]


def _is_anaphor(equality: Condition) -> bool:
    first, second = equality.arguments
    return first.token.i < second.token.i and (
        second.sort == "pronoun" or equality.slot == "relative"
    )


def _is_given(referent: Referent) -> bool:
    if referent.sort == "pronoun":
        return referent.concept in ("he", "she", "it", "they", "this", "that")
    if referent.sort == "entity":
        lefts = referent.token.lefts
        return any(x.text.lower() in _DEFINITE or x.dep_.endswith("poss") for x in lefts)
    return referent.sort == "name"


def _role(relation: Condition) -> str:
    head, dependent = relation.arguments
    name = relation.predicate
    if name == "bearer" or (name == "experiencer" and head.sort == "state"):
        return "Attribute"
    if name == "content":
        return "Theme" if head.sort == "event" else "Content"
    is_time = dependent.kind in ("date", "time") or dependent.concept in _TIME_NOUNS
    if is_time and name in ("in", "on", "at", "for"):
        return "Duration" if name == "for" else "Time"
    return _ROLES.get(name, "Participant")


def _properties(referent: Referent) -> Iterable[str]:
    """Its concept, with the first sense, and then its name or its value."""
    name, concept = referent.name, referent.concept
    is_word = concept[:1].isalnum()
    if referent.value:
        sense = _VALUE_CONCEPTS.get(referent.kind, "quantity.n.01")
    elif referent.sort == "pronoun":
        sense = _PRONOUNS.get(concept, "entity.n.01")
    elif referent.sort == "name" or not is_word:
        gender = next((GENDERS[word] for word in concept.split() if word in GENDERS), "")
        sense = f"{gender}.n.02" if gender else "entity.n.01"
    else:
        sense = f"{_field(concept, '_')}.{_PARTS_OF_SPEECH.get(referent.sort, 'n')}.01"
    lemma, pos, number = sense.rsplit(".", 2)
    yield f'{lemma} "{pos}.{number}" {name}'
    if referent.kind == "date":
        for role, digits in zip(_DATE_ROLES, referent.value.split("-"), strict=True):
            if "?" not in digits:
                yield f'{role} {name} "{digits}"'
    elif referent.value:
        yield f'{_VALUE_ROLES.get(referent.kind, "Quantity")} {name} "{_field(referent.value)}"'
        if referent.unit:
            yield f'Unit {name} "{_field(referent.unit.replace("%", "percent"))}"'
    elif referent.sort == "pronoun":
        if concept in _QUESTION_WORDS:
            yield f'Name {name} "?"'
    elif referent.sort == "name" or not is_word:
        yield f'Name {name} "{_field(concept)}"'


def pmb_clauses(drs: Box) -> list[Clause]:
    """Each clause once, in the order of the words that it comes from."""
    clauses = {clause.text: clause for clause in _Translation(drs).clauses}
    return sorted(clauses.values(), key=lambda clause: [x.i for x in clause.tokens[:1]])
