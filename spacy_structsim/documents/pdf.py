"""A PDF's text as headings, paragraphs and items, by the size and the place of its lines.

Lines are taken in the order in which they were drawn, which is nearly always that of reading.
"""

import logging
import math
import re
from collections import Counter
from collections.abc import Iterator
from io import BytesIO
from itertools import accumulate, islice, pairwise
from statistics import median_low
from typing import Any, NamedTuple

from pdfminer.converter import PDFPageAggregator
from pdfminer.layout import LAParams, LTChar, LTContainer
from pdfminer.pdfdocument import PDFEncryptionError
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.utils import MATRIX_IDENTITY, Matrix

from spacy_structsim.documents.boxes import is_box
from spacy_structsim.documents.elements import COMMENT, Document, Element
from spacy_structsim.documents.mapped import MappedText
from spacy_structsim.documents.pdf_forms import Annotation, annotations_of
from spacy_structsim.documents.sentence_ends import ends_with_stop
from spacy_structsim.documents.tags import raised
from spacy_structsim.errors import InputError
from spacy_structsim.quoting import clipped

__all__ = ["read_pdf"]

logging.getLogger("pdfminer").addHandler(logging.NullHandler())  # it warns of every odd font

MAX_PAGES = 2_000
_LAYOUT = LAParams(char_margin=1.2)  # a wider gap, in characters, may part two cells
# In units of the font's size:
_CELL_GAP, _INDENT, _LARGER, _EXTRA_SPACE = 0.9, 0.7, 1.12, 0.25
_FIELD_SIZE = 10.0  # points, on a page that has no other text
_LONGEST_HEADING = 150  # characters
_MARK = re.compile(r"(?:[^\w\s(\"“'‘$€£\[]|\(?\w{1,2}[.)]|\(cid:\d+\))")
_PAGE_NUMBER = re.compile(r"(?i)[-– ]*(?:page )?(\d{1,9})(?: ?(?:of|/) ?\d+)?[-– ]*")


class _TextLine(NamedTuple):
    text: str
    page: int
    left: float
    right: float
    bottom: float
    size: float
    is_bold: bool
    links: tuple[str, ...] = ()


class _Device(PDFPageAggregator):
    """It keeps the matrix by which the last page was turned, to place that page's annotations."""

    matrix: Matrix = MATRIX_IDENTITY

    def begin_page(self, page: PDFPage, ctm: Matrix) -> None:
        self.matrix = ctm
        super().begin_page(page, ctm)


def read_pdf(data: bytes, name: str) -> tuple[Document, list[int]]:
    """The document, and the numbers of its pages that have no text.

    Its text has the pages, then any comments, and last the links' targets.
    """
    pages, comments = _pages(data, name)
    blank = [k for k, page in enumerate(pages, 1) if not page]
    lines = list(_without_margins(pages))
    letters = "".join(re.sub(r"\(cid:\d+\)", "", line.text) for line in lines)
    if not any(map(str.isalnum, letters)):
        raise InputError(
            f"{name} has no text that can be read: it may be a scan. Run OCR on it first, with "
            "ocrmypdf for one."
        )
    paragraphs = list(_paragraphs(lines))
    text = "\n\n".join("\n".join(line.text for line in group) for group in paragraphs) + "\n"
    starts: dict[int, int] = {}
    at, ranges, links = 0, [], []
    for group in paragraphs:
        offsets = list(accumulate((len(line.text) + 1 for line in group), initial=at))
        for line, offset in zip(group, offsets, strict=False):
            starts.setdefault(line.page, offset)
            links += [(target, (offset, offset + len(line.text))) for target in line.links]
        ranges.append((at, offsets[-1] - 1))
        at = offsets[-1] + 1
    backwards = (starts.get(page, len(text)) for page in reversed(range(len(pages))))
    page_starts = tuple(accumulate(backwards, min))[::-1]
    texts = [MappedText.of(text, *extent) for extent in ranges]
    elements, at = list(_elements(paragraphs, texts)), len(text)
    text += "".join(words + "\n" for words in (*comments, *(target for target, _ in links)))
    for words, over in (*((x, None) for x in comments), *links):
        extent, at = (at, at + len(words)), at + len(words) + 1
        if over:
            elements.append(Element("link", MappedText.of(text, *extent), over=over))
        else:
            elements += [Element("break"), Element("paragraph", MappedText.of(text, *extent))]
            elements.append(Element("state", MappedText.made(COMMENT, extent), over=extent))
    return Document(text, tuple(elements), page_starts), blank


def _pages(data: bytes, name: str) -> tuple[list[list[_TextLine]], list[str]]:
    """The lines of each page, and the comments."""
    resources = PDFResourceManager()
    device, comments = _Device(resources), []
    interpreter, found = PDFPageInterpreter(resources, device), []
    try:
        pages = list(islice(PDFPage.get_pages(BytesIO(data)), MAX_PAGES + 1))
        for number, page in enumerate(pages if len(pages) <= MAX_PAGES else ()):
            interpreter.process_page(page)
            if angle := _angle(device.get_result()):
                page.rotate = (page.rotate + angle) % 360
                interpreter.process_page(page)
            annotations = list(annotations_of(page, device.matrix))
            comments += [x.text for x in annotations if x.kind == "comment"]
            found.append(
                _lines(_annotated(_pieces(device.get_result(), number), annotations, number))
            )
    except PDFEncryptionError as error:
        raise InputError(
            f"{name} is encrypted. Save a copy with no password, with qpdf --decrypt for one."
        ) from error
    except Exception as error:  # on a damaged file, pdfminer raises all kinds
        raise InputError(
            f"{name} is a damaged PDF ({clipped(str(error))}). Export it again."
        ) from error
    if len(pages) > MAX_PAGES:
        raise InputError(f"{name} has over {MAX_PAGES:,} pages, which is the limit. Split it.")
    return found, comments


def _characters(container: Any) -> Iterator[LTChar]:
    for item in container:
        if isinstance(item, LTChar):
            yield item
        elif isinstance(item, LTContainer):
            yield from _characters(item)


def _angle(page: Any) -> int:
    """By how many degrees most of the text is turned, as a wide table is on an upright page."""
    turns = Counter(
        round(math.atan2(x.matrix[1], x.matrix[0]) / (math.pi / 2)) for x in _characters(page)
    )
    return 90 * max(turns, key=turns.__getitem__, default=0)


def _pieces(page: Any, number: int) -> list[_TextLine]:
    """The runs of characters that have no wide gap in them."""
    pieces = []
    characters = list(_characters(page))
    for piece in page.group_objects(_LAYOUT, characters) if characters else ():
        seen = [x for x in piece if isinstance(x, LTChar) and x.get_text().strip()]
        if not seen:
            continue
        size, bottom = median_low(x.size for x in seen), median_low(x.y0 for x in seen)
        high = {id(x) for x in seen if x.size < 0.85 * size and x.y0 > bottom + 0.2 * size}
        text = "".join(raised(x.get_text()) if id(x) in high else x.get_text() for x in piece)
        is_bold = all(re.search("(?i)bold|cmbx", str(x.fontname)) for x in seen)
        text = " ".join(text.split())
        pieces.append(
            _TextLine(text, number, seen[0].x0, seen[-1].x1, bottom, round(size, 1), is_bold)
        )
    return pieces


def _annotated(
    pieces: list[_TextLine], annotations: list[Annotation], page: int
) -> list[_TextLine]:
    """With each field's value among the words at its height. If there are none, it has its name."""
    size = median_low([x.size for x in pieces] or [_FIELD_SIZE])
    for kind, text, (left, bottom, right, top), name in annotations:
        beside = [k for k, x in enumerate(pieces) if bottom <= x.bottom + x.size / 2 <= top]
        if kind == "link":
            for k in [k for k in beside if pieces[k].left < right and left < pieces[k].right][:1]:
                pieces[k] = pieces[k]._replace(links=(*pieces[k].links, text))
        elif kind == "field" and beside:
            before = [k for k in beside if pieces[k].left < left]
            near = (
                max(before, key=lambda k: pieces[k].left)
                if before
                else min(beside, key=lambda k: pieces[k].left)
            )
            start = max(left, pieces[near].right) if before else left
            value = pieces[near]._replace(text=text, left=start, right=max(start, right), links=())
            pieces.insert(near + bool(before), value)
        elif kind == "field":
            text = f"{text} {name}" if is_box(text) else f"{name}: {text}" if name else text
            at = next((k for k, x in enumerate(pieces) if x.bottom < bottom), len(pieces))
            pieces.insert(at, _TextLine(text.strip(), page, left, right, bottom, size, False))
    return pieces


def _lines(pieces: list[_TextLine]) -> list[_TextLine]:
    """Pieces at one height are one line, with a tab in each wide gap."""
    lines: list[_TextLine] = []
    for line in pieces:
        last, size, bottom = lines[-1] if lines else None, line.size, line.bottom
        if last and abs(last.bottom - bottom) < size / 2 and line.left > last.right - size:
            is_cell = line.left - last.right > _CELL_GAP * size and not _MARK.fullmatch(last.text)
            text = last.text + ("\t" if is_cell else " ") + line.text
            is_bold, links = line.is_bold and last.is_bold, last.links + line.links
            lines[-1] = line._replace(text=text, left=last.left, is_bold=is_bold, links=links)
        else:
            lines.append(line)
    return lines


def _without_margins(pages: list[list[_TextLine]]) -> Iterator[_TextLine]:
    """The lines, less page numbers, and headers and footers after their first time."""

    def key(line: _TextLine) -> tuple[str, int]:
        number = rf"(?<![\d.,])\b{line.page + 1}\b(?![.,]\d)"
        return re.sub(number, "#", line.text), round(line.bottom / 3)

    edges = [
        {min(page, key=lambda x: x.bottom), max(page, key=lambda x: x.bottom)} if page else set()
        for page in pages
    ]
    counts, seen = Counter(key(line) for edge in edges for line in edge), set()
    numbers = _page_numbers([line for edge in edges for line in edge])
    for page, edge in zip(pages, edges, strict=True):
        for line in page:
            is_running = line in edge and counts[key(line)] > max(1, len(pages) // 3)
            if line in numbers and len(page) > 1:
                continue
            if not is_running or (key(line) not in seen and ends_with_stop(line.text, ":")):
                yield line
            seen.add(key(line) if is_running else None)


def _page_numbers(edges: list[_TextLine]) -> set[_TextLine]:
    """A bare figure is one only if it counts the pages: it may be a year, or a table's total."""
    found = {x: match for x in edges if (match := _PAGE_NUMBER.fullmatch(x.text))}
    firsts = {line: int(match[1]) - line.page for line, match in found.items()}
    counts = Counter(firsts.values())
    return {
        line
        for line, first in firsts.items()
        if first == 1 or counts[first] > 1 or "page" in line.text.lower()
    }


def _paragraphs(lines: list[_TextLine]) -> Iterator[list[_TextLine]]:
    steps = [(a.bottom - b.bottom) / a.size for a, b in pairwise(lines) if a.size == b.size > 0]
    steps = sorted(step for step in steps if 0.9 < step < 2.6)
    wraps = [
        (a.bottom - b.bottom) / a.size
        for a, b in pairwise(lines)
        if a.size == b.size > 0 and b.text[0].islower() and a.bottom > b.bottom
    ]
    pitch = median_low(wraps) if wraps else min([*steps[:1], 1.4])
    start = 0
    for k in range(1, len(lines)):
        margin = max(
            x.right
            for x in lines[max(0, k - 5) : k + 4]
            if x.left <= lines[k - 1].right or x is lines[k - 1]
        )
        if _are_apart(lines[k - 1], lines[k], pitch, margin):
            yield lines[start:k]
            start = k
    yield lines[start:]


def _are_apart(above: _TextLine, line: _TextLine, pitch: float, margin: float) -> bool:
    if "\t" in above.text and "\t" in line.text:
        return False
    is_ended, goes_on = ends_with_stop(above.text, ":"), line.text[0].islower()
    if abs(above.size - line.size) > 0.5 or (above.is_bold != line.is_bold and not goes_on):
        return True
    step = above.bottom - line.bottom
    if above.page == line.page and step > (pitch + _EXTRA_SPACE) * above.size:
        return True
    word = (len(line.text.split()[0]) + 2) * (line.right - line.left) / len(line.text)
    had_room = above.right + word < margin
    if goes_on and not is_ended:
        return had_room and above.right - above.left < (margin - above.left) / 2
    return "\t" in above.text + line.text or had_room


def _elements(paragraphs: list[list[_TextLine]], texts: list[MappedText]) -> Iterator[Element]:
    """Large or bold lines are headings. A list may show by its indent alone."""
    sizes: Counter[float] = Counter()
    for group in paragraphs:
        sizes[group[0].size] += sum(len(line.text) for line in group)
    body = sizes.most_common(1)[0][0]
    ranks = {size: rank for rank, size in enumerate(sorted(sizes, reverse=True), 1)}
    edge: float | None = None  # of the lead-in or the heading above
    for group, text in zip(paragraphs, texts, strict=True):
        first = group[0]
        stands_out = first.size > _LARGER * body or (first.is_bold and text.text[-1] not in ".:")
        if stands_out and len(text) < _LONGEST_HEADING and "\t" not in text.text:
            yield Element("heading", text, ranks[first.size])
            edge = first.left
        elif edge is not None and all(_INDENT * body < x.left - edge < 8 * body for x in group):
            is_marked = _MARK.fullmatch(first.text.split()[0]) or "\t" in text.text
            yield Element("paragraph", text) if is_marked else Element("item", text, 1)
        else:
            yield Element("paragraph", text)
            edge = first.left if text.text.endswith(":") else None
