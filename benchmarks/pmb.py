"""Read the Parallel Meaning Bank's clause files: roles, and the reach of negation."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

__all__ = ["CORE_ROLES", "Meaning", "Role", "Spans", "overlap", "read_pmb"]

CORE_ROLES = ("agent", "theme", "patient", "experiencer", "stimulus", "recipient")
Spans = frozenset[tuple[int, int]]
Role = tuple[str, Spans, Spans]  # name, the verb's characters, the argument's characters

_OFFSETS = re.compile(r"\[(\d+)\.\.\.(\d+)\]")
_SENSE = re.compile(r'"([nvar])\.\d+"')
_NEGATIONS = ("NEGATION", "NOT")


@dataclass(frozen=True)
class Meaning:
    """One text: its verbs' roles, and whether each verb and adjective is inside a negation."""

    text: str
    roles: list[Role]
    predicates: list[tuple[Spans, bool]]
    has_negation: bool
    # Of I, we and you, which have no span: the name, the verb's characters, "speaker" or "hearer".
    deictic_roles: list[tuple[str, Spans, str]] = field(default_factory=list)


def overlap(a: Spans, b: Spans) -> bool:
    return any(start < other_end and other < end for start, end in a for other, other_end in b)


def read_pmb(clauses: Path, raw: Path) -> list[Meaning]:
    """The texts of `raw`, one to a line, each with its block of `clauses`."""
    blocks = re.split(r"\n\s*\n", clauses.read_text(encoding="utf-8").strip())
    texts = raw.read_text(encoding="utf-8").splitlines()
    return [_meaning(text, block) for text, block in zip(texts, blocks, strict=True)]


def _meaning(text: str, block: str) -> Meaning:
    spans: dict[str, set[tuple[int, int]]] = defaultdict(set)
    predicates: dict[str, tuple[str, str]] = {}
    parents: dict[str, str] = {}
    negated, roles = set(), []
    for line in block.splitlines():
        clause, _, comment = line.partition("%")
        box, name, *arguments = clause.split() or ["", ""]
        if len(arguments) == 2 and (sense := _SENSE.fullmatch(arguments[0])):
            if not spans[arguments[1]]:  # a referent is where its first concept is
                spans[arguments[1]] = {(int(a), int(b)) for a, b in _OFFSETS.findall(comment)}
            if sense[1] in "va":
                predicates[arguments[1]] = (sense[1], box)
        elif len(arguments) == 2 and name.istitle():
            roles.append((name.lower(), *arguments))
        elif len(arguments) == 1 and name not in ("REF", "PRESUPPOSITION", "CONTINUATION"):
            parents[arguments[0]] = box
            if name in _NEGATIONS:
                negated.add(arguments[0])

    def is_negated(box: str) -> bool:
        for _ in range(len(parents)):
            if box not in negated:
                box = parents.get(box, box)
        return box in negated

    return Meaning(
        text,
        [
            (name, frozenset(spans[verb]), frozenset(spans[argument]))
            for name, verb, argument in roles
            if verb in predicates and predicates[verb][0] == "v" and spans[argument]
        ],
        [(frozenset(spans[key]), is_negated(box)) for key, (_, box) in predicates.items()],
        bool(negated),
        [
            (name, frozenset(spans[verb]), argument.strip('"'))
            for name, verb, argument in roles
            if predicates.get(verb, ("",))[0] == "v" and argument in ('"speaker"', '"hearer"')
        ],
    )
