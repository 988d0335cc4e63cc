"""Verb roles by verb class: who fears is an experiencer, what melts is a patient.

`lexicon/data/verb_roles.tsv` (built by `scripts/build_verb_roles.py`) lists the verbs and slots
whose role is not the default one. A cell holds one role, or "animate/inanimate" roles.
"""

from functools import cache, lru_cache

from spacy_structsim.lexicon.morphology import CACHE_SIZE
from spacy_structsim.lexicon.wordlists import DATA

__all__ = ["DEFAULT_ROLES", "role_of"]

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
def role_of(verb: str, slot: str, animate: bool) -> str:
    """The role in a slot of `verb`; "" for a preposition that marks no role.

    An unlisted phrasal verb takes the roles of its verb, and an unknown verb the defaults.

    >>> role_of("fear", "subject", True), role_of("melt", "sole", False)
    ('experiencer', 'patient')
    >>> role_of("blorp", "subject", True)
    'agent'
    """
    table = _table()
    row = table.get(verb)
    if row is None:
        row = table.get(verb.split(" ")[0], "")
    cells = dict(cell.split("=") for cell in row.split())
    roles = cells.get(slot, DEFAULT_ROLES.get(slot, "")).split("/")
    return roles[0] if animate else roles[-1]
