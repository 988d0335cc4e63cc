"""From users' texts and ids to records and keys."""

import re
from collections.abc import Container, Sequence
from numbers import Integral
from typing import Any

from spacy.language import Language

from spacy_structsim.errors import InputError
from spacy_structsim.jobs.arguments import Progress, each
from spacy_structsim.jobs.corpus.keys import Keys, joined, keys_of
from spacy_structsim.jobs.corpus.records import pack
from spacy_structsim.jobs.texts import clean, component_of, parse
from spacy_structsim.parallel import Workers, chunked
from spacy_structsim.pipeline.passage import DocPassage
from spacy_structsim.pipeline.settings import METHODS

__all__ = ["Id", "as_id", "checked_ids", "read_all", "spelt_as"]

Id = str | int

_TEXTS = 256  # to a chunk
_WHOLE = re.compile(r"(0|-?[1-9][0-9]{0,99})(?:\.0)?")


def as_id(value: Any) -> Id | None:
    """A plain string or integer, or None. pandas makes floats of a column of numbers with a gap.

    >>> [as_id(x) for x in ("7", 7, 7.0, 7.5, True)]
    ['7', 7, 7, None, None]
    """
    if isinstance(value, str):
        return str(value)
    if isinstance(value, float):
        return int(value) if value.is_integer() and abs(value) < 2**53 else None
    return int(value) if isinstance(value, Integral) and not isinstance(value, bool) else None


def spelt_as(name: Any, known: Container[Any]) -> Any:
    """An id or a group as it stands among the `known`: 7 and "7" are one name, as in a table.

    So is "7.0", which pandas writes to CSV for that number in a column with a gap.

    >>> spelt_as("7", [7]), spelt_as(7, ["7"]), spelt_as("007", [7]), spelt_as("8", [7])
    (7, '7', '007', '8')
    """
    if name in known or not (found := _WHOLE.fullmatch(str(as_id(name)))):
        return name
    return next((x for x in (found[1], int(found[1]), f"{found[1]}.0") if x in known), name)


def checked_ids(ids: Any, count: int, first: int = 0) -> list[Id]:
    """`count` plain strings or integers; by default the numbers from `first`."""
    if ids is None:
        return list(range(first, first + count))
    found: list[Id] = []
    for i, value in enumerate(each(ids, "ids")):
        if (name := as_id(value)) is None:
            raise InputError(
                f"ids[{i}] is {value!r:.60}. Each id must be a string or a whole number."
            )
        found.append(name)
    if len(found) != count:
        raise InputError(f"There are {count} texts and {len(found)} ids. Give one id to each text.")
    return found


def read_all(pool: Workers, texts: Sequence[str], progress: Progress) -> tuple[list[bytes], Keys]:
    """The record and the keys of each of one or more texts."""
    records: list[bytes] = []
    parts = []
    for found, keys in pool.map(_read_chunk, chunked(texts, _TEXTS, len)):
        records += found
        parts.append(keys)
        progress(f"Parsed {len(records):,} of {len(texts):,} texts")
    return records, joined(parts)


def _read_chunk(nlp: Language, texts: Sequence[str]) -> tuple[list[bytes], Keys]:
    links = "links" in METHODS[component_of(nlp).method].needs
    passages = list(map(DocPassage, parse(nlp, map(clean, texts))))
    if len(passages) != len(texts):
        raise InputError("The pipeline dropped a text. Remove its error handler to see why.")
    return [pack(passage, links=links) for passage in passages], keys_of(
        passages, component_of(nlp).scorer
    )
