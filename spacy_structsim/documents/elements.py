"""What the reader of every format gives: a flat list of headings, paragraphs, items and records."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from typing import NamedTuple
from unicodedata import normalize

from spacy_structsim.documents.cleaning import plain_forms
from spacy_structsim.documents.hyphens import mendings
from spacy_structsim.documents.mapped import MappedText, Range

__all__ = [
    "COMMENT",
    "MARKS",
    "MINOR_RANK",
    "NOTHING",
    "DataRecord",
    "Document",
    "Element",
    "Field",
    "tidy",
]

NOTHING = MappedText.made("")
MINOR_RANK = 99  # of a heading that no markup declares, such as a bold line
COMMENT = "comment"  # the state of a reviewer's words
MARKS = ("link", "state")  # the kinds of element that only say something of others' words
_INDEX = re.compile(r"(?<=[A-Za-z)])[₀-₉]+(?![\d₀-₉])")


class Field(NamedTuple):
    """A key and its value, and the range of the original that shows them."""

    key: MappedText
    value: MappedText
    extent: Range
    is_one_of_many: bool = False  # a member of a list under that key


class DataRecord(NamedTuple):
    """The fields of one thing. `subjects` are its names, if any: "Basic", "the Basic plan"."""

    fields: tuple[Field, ...]
    subjects: tuple[MappedText, ...] = ()
    qualifier: MappedText = NOTHING  # what sets it apart from others of its name: "in 2020"
    path: tuple[str, ...] = ()  # in JSON, the keys and the named objects that hold it
    is_restated: bool = False  # it only says again, of its owner, what a later record has


class Element(NamedTuple):
    """A "heading", "paragraph", "item", "code", "record" or a speaker's "turn".

    `level` is a heading's rank; for the others, the number of lists that it stands in. A "label"
    is a header that is no field's key, and after a "break" nothing stands under what came before.
    The text of a "link" is its target, and that of a "state" its name, such as "disabled".
    """

    kind: str
    text: MappedText = NOTHING
    level: int = 0
    record: DataRecord = DataRecord(())
    number: str = ""  # of an item, where its mark is no part of its text
    stanza: int = 0  # shared by the lines of one bare list, or of one box on a page
    over: Range = (0, 0)  # the part of the original that a link or a state covers


@dataclass(frozen=True, eq=False)
class Document:
    """A file that has been read. Offsets count characters of its `text`."""

    text: str = field(repr=False)
    _elements: tuple[Element, ...] = field(repr=False)
    _page_starts: tuple[int, ...] = field(default=(), repr=False)
    _may_have_tags: bool = field(default=False, repr=False)  # whether it is HTML or Markdown

    def page_at(self, offset: int) -> int | None:
        """The page of a character, counting from 1. Only a PDF has pages.

        Args:
            offset: The character's place in `text`.
        """
        return bisect_right(self._page_starts, offset) or None

    def __repr__(self) -> str:
        return f"Document({len(self.text):,} characters)"


def tidy(text: MappedText) -> MappedText:
    """On one line, with broken words mended, and plain quotes, spaces and letters.

    "CO₂" is "CO2", but "10₂" and "log₂8" stay.
    """
    text = text.edited(mendings(text.text))
    if not text.text.isascii():
        text = text.edited((*x.span(), normalize("NFKC", x[0])) for x in _INDEX.finditer(text.text))
    return text.edited(plain_forms(text.text)).replaced("  +", " ").strip()
