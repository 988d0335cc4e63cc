"""Which of a table's columns say something about a row, and which only name or date it."""

import re
from collections.abc import Sequence

from spacy_structsim.cli.files.cells import NAMES, id_text, is_id_name, name_key
from spacy_structsim.cli.files.table import Row

__all__ = ["bookkeeping_columns"]

_DATE = re.compile(r"\d[-/.]\w{1,9}[-/.]\d|\d,? \w{3,9}\.? \d{4}|[^\W\d]{3}\.? \d\d?,? \d{4}")
_TIME = re.compile(r"\d:\d\d")
_EPOCH = re.compile(r"1\d{9}(\d{3}|\.\d+)?")  # seconds or milliseconds since 1970
_STAMP, _EVENT = ("|".join(NAMES[role]) for role in ("timestamp", "timestamp event"))
_OF_ANY_TIME = re.compile(rf"(?:{_STAMP})+")
_OF_THE_ROW = re.compile(rf"(?:{_STAMP})*(?:{_EVENT})(?:{_STAMP})*")


def bookkeeping_columns(
    columns: Sequence[str], rows: Sequence[Row], texts: Sequence[str], id_column: str | None
) -> list[str]:
    """The rows' own ids and timestamps. `id_column` is one that the user or its place names.

    A customer's id and a due date are content.
    """
    cells = {x: [id_text(row.cells.get(x)) for row in rows] for x in columns}
    ids = [x for x in columns if x == id_column or name_key(x) in NAMES["row id"]]
    if not ids:
        named = (x for x in columns if is_id_name(x) and name_key(x) not in NAMES["party id"])
        ids = [x for x in list(named)[:1] if _names_texts(cells[x], texts)]
    return [x for x in columns if x in ids or _is_timestamp(x, list(filter(None, cells[x])))]


def _names_texts(ids: list[str], texts: Sequence[str]) -> bool:
    """An id that stands beside two texts is that of something else, such as their author."""
    pairs = {(name, text) for name, text in zip(ids, texts, strict=True) if name}
    return len(pairs) == len({name for name, _ in pairs})


def _is_timestamp(name: str, values: list[str]) -> bool:
    """Under "created", a day will do. Under "date", it may be the day that the text is about."""
    if _OF_THE_ROW.fullmatch(name_key(name)):
        return all(_EPOCH.fullmatch(x) or _DATE.search(x) or _TIME.search(x) for x in values)
    return bool(_OF_ANY_TIME.fullmatch(name_key(name))) and all(
        _EPOCH.fullmatch(x) or (_DATE.search(x) and _TIME.search(x) and "00:00:00" not in x)
        for x in values
    )
