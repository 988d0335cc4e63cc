r"""Text as people paste it, made fit for the parser, with a way back to its own offsets.

    original   It’s   a\nwrapped line\n\n• an item
    text       It's a wrapped line. an item

Each change is an edit: a range of the original, and the range of the text that stands for it.
Spaces are evened out first, so that no later pass depends on them. Then markup goes, broken words
are mended, and the rest is done: each pass has its own edits.
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import NamedTuple

from spacy.lang.en.stop_words import STOP_WORDS

from spacy_structsim.documents.hyphens import mendings
from spacy_structsim.documents.sentence_ends import is_terminated
from spacy_structsim.documents.tags import markup
from spacy_structsim.errors import ArgumentTypeError
from spacy_structsim.lexicon.wordlists import word_set

__all__ = ["Cleaned", "clean", "cleaned_as", "ends_by_itself", "plain_forms"]

_PLAIN = {
    **dict.fromkeys("\u2018\u2019\u201a\u201b\u02bc\u00b4", "'"),
    **dict.fromkeys("\u201c\u201d\u201e\u201f\u00ab\u00bb", '"'),
    **dict.fromkeys("\u2010\u2011\u2012\u2212", "-"),
}
_KEPT_FORMS = ("<super>", "<sub>", "<fraction>", "<circle>")  # 10² is not 102
_INVISIBLE = r"\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff"
_BLANK = r"\s\x00-\x1f\x7f-\x9f"
_ACCENT = r"[\u0300-\u036f]"  # 30 at a time (Unicode Annex 15), as normalising more is quadratic
_BULLETS = "•‣◦▪●■⁃"
_MARKER = rf"(?:[{_BULLETS}] *|(?:[-*+>–·]|\#{{1,6}}|\(?\d{{1,2}}[.)]|\(?[a-z]\)) +)"
_SPACES = re.compile(r"[ \t\xa0]*(\r?\n)[ \t\xa0]*|[ \t\xa0]{2,}|[\t\xa0]")
_NEWLINE = re.compile(r"\r\n|[\n\r\v\f\x85\u2028\u2029]")
_SUSPECT = re.compile(
    rf"  |\*\*|^{_MARKER}|^ | $|- [a-z]|<[A-Za-z!]|&\S|pprox\.|-[LR][RSC]B-|-\$|m-\d|~"
)
_PIECE = re.compile(
    rf"""(?P<groups>(?<![\d.,])\d{{1,3}}(?:[\u2009\u202f]\d{{3}})+(?!\d))
    |(?P<wrap>(?<=\w)[-\xad][ \t]*(?:\r\n|[\n\r])[ \t]*(?=[a-z]{{2}}))
    |(?P<range>(?<=[\d%])\u2013(?=\d))  # the tokeniser splits only at a hyphen
    |(?P<glued>(?<=[\dKkMm])[-\u2013](?=[$€£]\d)|(?<=\d[ap]m)-(?=\d)  # and not at these
        |(?:(?<=\d[a-z])|(?<=\d[a-z]{{2}})|(?<=\d\ [a-z]{{2}}))\u2013(?=\d))
    |(?P<about>(?<![^\s(])~(?=[$€£]?\d[\d,]*(?:\.\d+)?(?!\d|[.,/]\S)))  # no path or version
    |(?P<stars>\*\*)
    |(?P<style>\x1b\[[0-9;]*m
        |(?<=\b[Aa]pprox)\.(?=\s\W?\d))  # the parser would end a sentence there
    |(?P<bracket>-L[RSC]B-\s*|-R[RSC]B-)  # as the Penn Treebank's tokeniser writes one
    |(?P<gap>(?!\ [!-~])(?:(?!\x1b\[)[{_BLANK}{_INVISIBLE}])+)
    |(?P<letter>[A-Za-z]{_ACCENT}{{1,30}}|[^\x00-\x7f]{_ACCENT}{{0,30}})""",
    re.VERBOSE,
)
# A piece of printable ASCII has one of these.
_IN_ASCII_PIECES = ("  ", "**", "pprox.", "B-", "-$", "m-", "~")
_LONGEST_BOLD = 1000  # characters
_BOLD = re.compile(
    rf"(?<![\w*])\*\*(?![\s*/])(?:(?!\*\*).){{1,{_LONGEST_BOLD}}}(?<![\s(/])\*\*(?![\w*])",
    re.DOTALL,
)
_MARKED_LINE = re.compile(rf"(?:^|{_NEWLINE.pattern}) ?{_MARKER}(?=\S)")
_OPENING = re.compile(r"([A-Z][a-z]+)\s+[a-z]")  # "The road", but not "The Times"
_ITEM = re.compile(_MARKER + r"(?=\S)")
_NUMBERED = re.compile(r"(?:^|[\n\r]) *\(?(\d{1,2})[.)] ")
_TITLE = 40  # characters at most
_OPENERS = word_set("documents", "sentence openers")
_SEEN = re.compile(rf"[^{_INVISIBLE}]")


class _Edit(NamedTuple):
    start: int
    end: int
    original_start: int
    original_end: int


@dataclass(frozen=True, eq=False)
class Cleaned(str):
    """The `text` to parse and the `original`. A sentence must start at each of `breaks`.

    It is a string, equal to `text`, so that a pipeline takes it.
    """

    text: str
    original: str
    breaks: tuple[int, ...] = field(default=(), repr=False)
    _passes: tuple[tuple[_Edit, ...], ...] = field(default=(), repr=False)
    _unbroken: tuple[int, ...] = field(default=(), repr=False)  # where no sentence may start

    def __new__(cls, text: str, *_: object, **__: object) -> "Cleaned":
        return super().__new__(cls, text)

    def locate(self, start: int, end: int) -> tuple[int, int]:
        """The characters of the original that `text[start:end]` stands for.

        Args:
            start: The offset of the first character in the cleaned text.
            end: The offset after the last.
        """
        for edits in reversed(self._passes):
            start, end = _before(edits, start, end)
        return start, end

    def __str__(self) -> str:
        return self.text


def _before(edits: tuple[_Edit, ...], start: int, end: int) -> tuple[int, int]:
    first, last = start, end
    if k := bisect_right(edits, start, key=lambda edit: edit.start):
        edit = edits[k - 1]
        first = edit.original_start if start < edit.end else start - edit.end + edit.original_end
    if end <= start:
        return first, first
    if k := bisect_left(edits, end, key=lambda edit: edit.start):
        edit = edits[k - 1]
        last = edit.original_end + max(0, end - edit.end)
    return first, last


def clean(text: str) -> Cleaned:
    """Normalise quotes, spaces, Unicode forms, line wraps, list marks and HTML for the parser.

    Args:
        text: The text as you have it.

    >>> cleaned = clean("It\\u2019s  10 m\\u00b2.")
    >>> cleaned.text, cleaned.locate(5, 7)
    ("It's 10 m².", (6, 8))
    """
    if not isinstance(text, str):
        raise ArgumentTypeError(f"clean takes one string, not {type(text).__name__}.")
    text = str(text)  # spaCy takes no subclass, such as NumPy's
    if text.isascii() and text.isprintable() and not _SUSPECT.search(text):
        return Cleaned(text, text)
    even, of_spaces = _edited(
        text, ((*x.span(), "\n" if x[1] else " ") for x in _SPACES.finditer(text))
    )
    bare, of_markup = _edited(even, markup(even) if "<" in even or "&" in even else ())
    whole, of_words = _edited(bare, mendings(bare))
    changes, breaks, shift = list(_changes(whole)), [], 0
    for start, end, new, ends_sentence in changes:
        shift += len(new) - (end - start)
        if ends_sentence:
            breaks.append(end + shift)
    plain, of_rest = _edited(whole, (change[:3] for change in changes))
    passes = tuple(filter(None, (of_spaces, of_markup, of_words, of_rest)))
    return Cleaned(plain, text, tuple(breaks), passes)


def cleaned_as(original: str, text: str) -> Cleaned:
    """The way back from a stored `text`, which an earlier release may have cleaned otherwise.

    >>> cleaned_as("<b>It</b>  fell", "<b>It</b> fell").locate(10, 14)
    (11, 15)
    """
    if (cleaned := clean(original)).text == text:
        return cleaned
    steps = SequenceMatcher(None, text, original).get_opcodes()
    edits = tuple(_Edit(*ranges) for kind, *ranges in steps if kind != "equal")
    return Cleaned(text, original, (), (edits,))


def plain_forms(text: str) -> Iterator[tuple[int, int, str]]:
    """The changes to characters and white space alone, for text whose layout is known."""
    is_plain = text.isascii() and text.isprintable() and not text.endswith(" ")
    if is_plain and not any(sign in text for sign in _IN_ASCII_PIECES):
        return
    for found in _PIECE.finditer(text):
        yield *found.span(), _plain(found)


def _edited(text: str, changes: Iterable[tuple[int, int, str]]) -> tuple[str, tuple[_Edit, ...]]:
    parts, edits = [], []
    done = length = 0
    for start, end, new in changes:
        length += start - done
        parts += [text[done:start], new]
        if new != text[start:end]:
            edits.append(_Edit(length, length + len(new), start, end))
        done, length = end, length + len(new)
    return "".join(parts) + text[done:], tuple(edits)


def _changes(text: str) -> Iterator[tuple[int, int, str, bool]]:
    """Ranges in order, each with its replacement, and whether a sentence starts after it."""
    numbers = {int(number) for number in _NUMBERED.findall(text)}
    opening = re.match(rf"(?:\x1b\[[0-9;]*m|[{_BLANK}{_INVISIBLE}])*", text)
    at = opening.end() if opening else 0
    is_list = len(_MARKED_LINE.findall(text[at:])) > 1
    marker = _marker(text, at, numbers, sure=False)
    if not (is_list or _stands_alone(marker, text[at + len(marker) :][:1], "#*")):
        marker = ""
    at += len(marker)
    yield 0, at, "", False
    heading = marker.startswith("#")
    while found := _PIECE.search(text, at):
        (start, at), piece = found.span(), found.group()
        if found.lastgroup != "gap" or not _SEEN.search(piece):
            yield start, at, _plain(found), False
        elif at == len(text):
            yield start, at, "", False
        elif lines := len(_NEWLINE.findall(piece)):
            ended = is_terminated(text[max(0, start - 6) : start])
            apart = lines > 1 or heading or "\u2029" in piece
            apart = apart or (not ended and _opens_sentence(text, start, at))
            marker = _marker(text, at, numbers, sure=ended or apart)
            if not (is_list or apart or _stands_alone(marker, text[at + len(marker)], "#")):
                marker = ""
            at, heading = at + len(marker), marker.startswith("#")
            if (apart or marker) and not ended:
                yield start, start, ".", False
            yield start, at, " ", bool(apart or marker)
        else:
            yield start, at, " ", False


def _plain(found: re.Match[str]) -> str:
    piece = found.group()
    if found.lastgroup == "groups":
        return "".join(piece.split())
    if found.lastgroup in ("range", "glued"):
        return "-" if found.lastgroup == "range" else " - "
    if found.lastgroup == "about":
        return "~ "
    if found.lastgroup == "stars":
        return "" if _is_bold(found.string, found.start()) else piece
    if found.lastgroup == "wrap":
        return "-" * (piece[0] == "-")
    if found.lastgroup == "bracket":
        return {"R": "()", "S": "[]", "C": "{}"}[piece[2]][piece[1] == "R"]
    if found.lastgroup == "letter":
        return _letter(piece)
    return " " * (found.lastgroup == "gap" and bool(_SEEN.search(piece)))


def _is_bold(text: str, at: int) -> bool:
    """Whether the stars here have partners, as those of "**kwargs" and "2**3" have not."""
    before = text.rfind("**", max(0, at - _LONGEST_BOLD - 2), at)
    return bool(_BOLD.match(text, at) or (before >= 0 and _BOLD.match(text, before)))


def _stands_alone(marker: str, following: str, before_capital: str) -> bool:
    """Whether it is a mark though no other line has one, unlike in "- 5 mg" and "(a) holds"."""
    return not marker or marker[0] in _BULLETS + before_capital * following.isupper()


def _opens_sentence(text: str, end: int, following: int) -> bool:
    """Whether the next line starts as only a sentence does. Any other capital may be a name's."""
    found = _OPENING.match(text, following)
    return bool(found and found[1].lower() in _OPENERS) and ends_by_itself(text, end, following)


def ends_by_itself(text: str, end: int, following: int) -> bool:
    """Whether a line with no full stop is not wrapped: it is a title, or "The" starts the next."""
    line = _NEWLINE.split(text[max(0, end - 3 * _TITLE) : end])[-1]
    below = _NEWLINE.split(text[following : following + 3 * _TITLE])[0]
    line, below = (unicodedata.normalize("NFC", part) for part in (line, below))
    if not (line[-1:].isalnum() and below[:1].isupper()) or line.split()[-1].lower() in STOP_WORDS:
        return False
    first = below.split()[0]
    opens = first.lower() in _OPENERS and first.istitle()
    return opens or (line[0].isupper() and len(line) <= _TITLE and len(below) > len(line) + _TITLE)


def _marker(text: str, at: int, numbers: set[int], sure: bool) -> str:
    """The list mark that opens a line. A wrapped "aged\\n12. He" has none, nor has "> 5 mg"."""
    found = _ITEM.match(text, at)
    if not found or (found.group()[0] == ">" and text[found.end()].isdigit()):
        return ""
    digits = found.group().strip().strip("().")
    if digits.isdigit() and not sure and not numbers & {int(digits) - 1, int(digits) + 1}:
        return ""
    return found.group()


def _letter(piece: str) -> str:
    first = piece[0]
    if first in _PLAIN:
        return _PLAIN[first]
    if unicodedata.category(first) == "Cs":
        return "\ufffd"
    form = unicodedata.normalize("NFKC", piece)
    new_digits = not first.isdecimal() and any(map(str.isdecimal, form))
    if new_digits or " " in form or unicodedata.decomposition(first).startswith(_KEPT_FORMS):
        return piece
    return form
