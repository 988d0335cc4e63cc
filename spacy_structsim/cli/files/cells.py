"""What a cell holds: text, a label, or a column's name."""

import json
import math
import re
from typing import Any
from unicodedata import normalize

from spacy_structsim.documents.sentence_ends import ends_with_stop
from spacy_structsim.jobs.corpus.reading import as_id
from spacy_structsim.lexicon.wordlists import DATA

__all__ = [
    "NAMES",
    "as_text",
    "id_text",
    "is_blank",
    "is_code",
    "is_fence",
    "is_id_name",
    "is_known_name",
    "name_key",
    "parse_label",
    "side_of",
]

# Usual names of columns, by role, as `name_key` spells them.
NAMES: dict[str, list[str]] = {
    role: names.split() for role, names in json.loads((DATA / "columns.json").read_bytes()).items()
}
_ANSWERS = {**dict.fromkeys(NAMES["yes"], 1.0), **dict.fromkeys(NAMES["no"], 0.0)}
_KNOWN = {
    *NAMES["text"],
    *NAMES["id"],
    *NAMES["label"],
    *(name for pair in NAMES["pairs"] for name in pair.split("/") if len(name) > 1),
}
_NUMBER = re.compile(r"'?([-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?)\s?(%?)")
_ID = re.compile(r"(?i:(?<![^-_\s])id(?![^-_\s]))|[a-z]I[dD]$")
_FENCE = re.compile(r"```\w*")
_STEM = "|".join([*NAMES["text"], "s", "q", "t", ""])
_FIRST, _SECOND = (
    re.compile(rf"({_STEM})(?:{side})|(?:{side})({_STEM})")
    for side in ("1|a|left|first", "2|b|right|second")
)


def as_text(value: Any) -> str:
    """A cell of any type, as a spreadsheet would show it."""
    if isinstance(value, str):
        return value
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, bool | list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=as_text)
    return str(value)


def id_text(value: Any) -> str:
    """A cell that names an entry or a group, as it would be typed.

    >>> [id_text(cell) for cell in (7, 7.0, " 7 ", "007", None)]
    ['7', '7', '7', '007', '']
    """
    name = as_id(value)
    return as_text(value if name is None else name).strip()


def is_blank(value: Any) -> bool:
    """Whether a cell shows nothing."""
    return not as_text(value).strip()


def is_fence(value: Any) -> bool:
    """Whether a cell or a line is Markdown's mark for the start or end of code."""
    return isinstance(value, str) and bool(_FENCE.fullmatch(value.strip()))


def is_code(value: Any) -> bool:
    """Whether a cell is one word with a digit, as ids are.

    >>> [is_code(cell) for cell in (7, "T-12", "2 cats", "cats")]
    [True, True, False, False]
    """
    text = as_text(value).strip()
    return bool(re.fullmatch(r"#?[-\w.]{1,40}", text)) and any(map(str.isdigit, text))


def parse_label(value: Any) -> float | None:
    """A rating or a yes-or-no answer as a number, or None if it is neither.

    >>> [parse_label(cell) for cell in ("3,5", "Yes", False, "80%", "n/a")]
    [3.5, 1.0, 0.0, 0.8, None]
    """
    text = normalize("NFKC", as_text(value)).strip().lower().replace("−", "-")
    if len(text) < 40 and (match := _NUMBER.fullmatch(text)):
        number = float(match[1].replace(",", ".")) / (100 if match[2] else 1)
        return number if math.isfinite(number) else None
    return _ANSWERS.get(text)


def name_key(name: Any) -> str:
    """A column's name without letter case, spaces or punctuation."""
    return "".join(filter(str.isalnum, as_text(name).casefold()))


def side_of(name: str) -> tuple[str, int] | None:
    """For a name such as "Sentence B" or "#1 String": its stem, and which text it is."""
    for side, pattern in enumerate((_FIRST, _SECOND)):
        if match := pattern.fullmatch(name_key(name)):
            return match[1] or match[2] or "", side
    return None


def is_id_name(name: str) -> bool:
    """Whether a column's name says that it holds ids.

    >>> [is_id_name(name) for name in ("key", "Ticket ID", "queryId", "paid")]
    [True, True, True, False]
    """
    return name_key(name) in NAMES["id"] or bool(_ID.search(name))


def is_known_name(cell: Any) -> bool:
    """Whether a cell is one of the usual names of columns."""
    if not isinstance(cell, str) or len(cell) > 40 or ends_with_stop(cell.rstrip(), ":"):
        return False
    side = side_of(cell)
    is_id = is_id_name(cell) and len(cell.split()) == 1  # "Show ID" may be a text
    return name_key(cell) in _KNOWN or is_id or bool(side and len(side[0]) > 1)
