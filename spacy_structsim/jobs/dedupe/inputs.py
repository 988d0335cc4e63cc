"""What `dedupe` is given: texts, or rows of several, after any that exist already."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from spacy.language import Language

from spacy_structsim.errors import InputError
from spacy_structsim.jobs.arguments import each, is_missing
from spacy_structsim.jobs.corpus.reading import Id
from spacy_structsim.jobs.dedupe.fields import Fields, with_links
from spacy_structsim.jobs.texts import as_text, check_length, clean

__all__ = ["Inputs", "inputs_of", "joined", "read_rows"]


class Inputs(NamedTuple):
    """The `existing` texts and then the new ones, each as given and as it is `compared`.

    Copies share one of the `rows`. A blank text that is kept apart has None.
    """

    ids: list[Id]
    texts: list[str]
    compared: list[str]
    rows: list[int | None]
    existing: int
    fields: list[Fields]

    @property
    def firsts(self) -> list[int]:
        """For each row, the place of its first text."""
        places: dict[int | None, int] = {}
        for place, row in enumerate(self.rows):
            places.setdefault(row, place)
        return [place for row, place in places.items() if row is not None]

    @property
    def settled(self) -> int:
        """How many rows are of existing texts."""
        return len(set(self.rows[: self.existing]) - {None})


def inputs_of(
    ids: list[Id],
    texts: list[str],
    fields: list[Fields],
    existing: int,
    ignore: re.Pattern[str] | None,
    keep_blank: bool,
) -> Inputs:
    """Find the copies among the texts."""
    compared = [_without(ignore, text) for text in texts] if ignore else texts
    fields = with_links(fields, compared)
    cleaned = {text: clean(text).text for text in set(compared)}
    places = [i for i, text in enumerate(compared) if not keep_blank or cleaned[text].strip()]
    numbers: dict[str, int] = {}
    rows = {i: numbers.setdefault(cleaned[compared[i]].strip(), len(numbers)) for i in places}
    return Inputs(ids, texts, compared, list(map(rows.get, range(len(texts)))), existing, fields)


def read_rows(nlp: Language, values: Any, name: str, keep_blank: bool) -> list[str]:
    """The text of each item of the argument `name`."""
    texts = []
    for i, value in enumerate(each(values, name)):
        where = f"{name}[{i}]"
        if isinstance(value, tuple | list):
            cells = ((k, cell) for k, cell in enumerate(value) if not is_missing(cell))
            text = joined(as_text(cell, f"{where}[{k}]") for k, cell in cells)
        elif not is_missing(value):
            text = as_text(value, where)
        elif keep_blank:
            text = ""
        else:
            raise InputError(
                f"{where} is {value!r} ({type(value).__name__}). Each text must be a string: "
                "leave it out, or set keep_blank=True to keep it as an empty one."
            )
        texts.append(check_length(nlp, text, where))
    return texts


def joined(cells: Iterable[str]) -> str:
    """Several cells as one text. The empty line between them ends a sentence."""
    return "\n\n".join(filter(str.strip, cells))


def _without(pattern: re.Pattern[str], text: str) -> str:
    """Spaces keep the offsets. Texts that would be left with nothing must not become copies."""
    rest = pattern.sub(lambda found: " " * len(found[0]), text)
    return rest if any(map(str.isalnum, rest)) else text
