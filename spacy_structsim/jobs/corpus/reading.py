"""From users' texts and ids to records and keys."""

from collections.abc import Sequence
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

__all__ = ["Id", "checked_ids", "read_all"]

Id = str | int

_TEXTS = 256  # to a chunk


def checked_ids(ids: Any, count: int, first: int = 0) -> list[Id]:
    """`count` plain strings or integers; by default the numbers from `first`."""
    if ids is None:
        return list(range(first, first + count))
    found: list[Id] = []
    for i, value in enumerate(each(ids, "ids")):
        if isinstance(value, bool) or not isinstance(value, str | Integral):
            raise InputError(
                f"ids[{i}] is {value!r:.60}. Each id must be a string or a whole number."
            )
        found.append(str(value) if isinstance(value, str) else int(value))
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
