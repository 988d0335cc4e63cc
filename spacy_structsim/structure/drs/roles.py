"""Verb roles by verb class: who fears is an experiencer, what melts is a patient.

`lexicon/data/verb_roles.tsv` (built by `scripts/build_verb_roles.py`) lists the verbs and slots
whose role is not the default one. A cell holds one role, or one for each kind of argument. The
slot "state" is that of a participle which says how a thing is: "the door is *closed*".
"""

from functools import cache, lru_cache

from spacy_structsim.lexicon.morphology import CACHE_SIZE
from spacy_structsim.lexicon.wordlists import DATA

__all__ = ["ABSTRACT", "AMOUNT", "ANIMATE", "DEFAULT_ROLES", "KINDS", "THING", "role_of"]

KINDS = ANIMATE, THING, ABSTRACT, AMOUNT = range(4)  # of arguments
DEFAULT_ROLES = {
    "sole": "agent",
    "subject": "agent",
    "object": "theme",
    "indirect": "recipient",
}


@cache
def _table() -> dict[str, str]:
    lines = (DATA / "verb_roles.tsv").read_text(encoding="utf-8").splitlines()
    return dict(line.split("\t", 1) for line in lines if not line.startswith("#"))


@lru_cache(CACHE_SIZE)
def role_of(verb: str, slot: str, kind: int) -> str:
    """The role in a slot of `verb`; "" for a preposition that marks no role.

    An unlisted phrasal verb takes the roles of its verb, and an unknown verb the defaults.

    >>> role_of("fear", "subject", ANIMATE), role_of("melt", "sole", THING)
    ('experiencer', 'patient')
    >>> role_of("blorp", "subject", ANIMATE)
    'agent'
    """
    table = _table()
    row = table.get(verb)
    if row is None:
        row = table.get(verb.split(" ")[0], "")
    cells = dict(cell.split("=") for cell in row.split())
    roles = cells.get(slot, DEFAULT_ROLES.get(slot, "")).split("/")
    return roles[min(kind, len(roles) - 1)]
