"""A Word file's text, with its headings, lists and tables.

mammoth turns it into HTML. No user sees that HTML, so the offsets are moved to the bare text.
"""

import html
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from io import BytesIO
from itertools import accumulate, count
from typing import Any
from xml.etree.ElementTree import Element as XmlElement
from xml.etree.ElementTree import SubElement, fromstring, tostring
from zipfile import ZipFile, ZipInfo

import mammoth
import mammoth.html
import numpy as np

from spacy_structsim.documents.boxes import box_of
from spacy_structsim.documents.elements import COMMENT, DataRecord, Document, Element, Field
from spacy_structsim.documents.html import html_elements
from spacy_structsim.documents.mapped import MappedText, Range
from spacy_structsim.documents.tags import scripted
from spacy_structsim.documents.word_xml import Styles, as_shown
from spacy_structsim.errors import InputError
from spacy_structsim.quoting import clipped

__all__ = ["read_docx"]

MAX_UNPACKED = 100_000_000  # bytes of XML; images are never unpacked
_STYLES = """
p[style-name='Title'] => h1:fresh
p[style-name='List Bullet'] => ul > li:fresh
p[style-name='List Number'] => ol > li:fresh
"""
_NOTES = ("footnotes", "endnotes")
_CONTROL = re.compile(r"<input [^<>]*>")  # a check box
_SCRIPT = re.compile(r"<(su[pb])>((?:<\w+>)*)([^<>&]+)((?:</\w+>)*?)</\1>")
_NOTE = re.compile(r'(?:<ol>)?<li id="(?:foot|end)note-[^"]*">(?:<p>)? *')
_MARKUP = re.compile(
    r"""(?P<back>\ ?<a\ href="\#(?:foot|end)note-ref-[^"]*">↑</a>)|(?P<cell>(?:</p>)?</t[dh]>)
    |(?P<line></(?:p|h\d|li|tr)>|<br\ />|<[uo]l>)|<[^<>]*>|(?P<entity>&\w+;)""",
    re.VERBOSE,
)


def read_docx(data: bytes, name: str) -> tuple[Document, list[str]]:
    """The document, and the kinds of its content that cannot be read.

    Its text has the body, then the notes, headers, footers and comments, and last the links'
    targets. Deleted and hidden text is left out.
    """
    pages, remarks = _as_html(data, name)
    text, elements = "", list[Element]()
    for kind, page in dict.fromkeys((x, part) for x, whole in pages for part in _parts(whole)):
        words, found = _without_tags(page, len(text))
        elements += [*found, Element("break")]
        if kind == "comments" and words.strip():
            over = len(text), len(text) + len(words)
            elements.append(Element("state", MappedText.made(COMMENT, over), over=over))
        text += words
    targets = dict.fromkeys(x.text.text for x in elements if x.kind == "link")
    starts = dict(
        zip(targets, accumulate((len(x) + 1 for x in targets), initial=len(text)), strict=False)
    )
    text += "".join(target + "\n" for target in targets)
    for k, element in enumerate(elements):
        if element.kind == "link":
            start = starts[element.text.text]
            elements[k] = element._replace(
                text=MappedText.of(text, start, start + len(element.text))
            )
    return Document(text, tuple(elements)), ["embedded documents"] * ("altChunk" in remarks)


def _parts(page: str) -> list[str]:
    """The page, and apart from it its notes, each after the mark that leads to it."""
    if not (first := _NOTE.search(page)):
        return [page]
    numbers = count(1)
    notes = _NOTE.sub(lambda _: f"<p>[{next(numbers)}] ", page[first.start() :])
    return [page[: first.start()], notes]


def _without_tags(page: str, offset: int) -> tuple[str, list[Element]]:
    """The page's bare text, and its elements with their places in that, from `offset` on."""
    page = _CONTROL.sub(lambda x: box_of("checked=" in x[0]), page)
    page = _SCRIPT.sub(lambda x: x[2] + scripted(x[1], x[3]) + x[4], page)
    changes = [(*found.span(), _plain(found)) for found in _MARKUP.finditer(page)]
    text = MappedText.of(page).edited(changes)
    # For each offset in the page, how many characters of the text start before it.
    moved = np.searchsorted(text.places[:, 0], np.arange(len(page) + 1)).astype(np.int32) + offset

    def move(words: MappedText) -> MappedText:
        return MappedText(words.text, np.where(words.places < 0, -1, moved[words.places]))

    def move_range(extent: Range) -> Range:
        return int(moved[extent[0]]), int(moved[extent[1]])

    elements = []
    for element in html_elements(page):
        fields, subjects, qualifier, *_ = element.record
        fields = tuple(Field(move(x.key), move(x.value), move_range(x.extent)) for x in fields)
        record = DataRecord(fields, tuple(map(move, subjects)), move(qualifier))
        words = move(element.text.replaced(" ?↑$"))
        elements.append(element._replace(text=words, record=record, over=move_range(element.over)))
    return text.text, elements


def _plain(found: re.Match[str]) -> str:
    if found["entity"]:
        return html.unescape(found[0])
    return "\t" if found["cell"] else "\n" * bool(found["line"])


def _as_html(data: bytes, name: str) -> tuple[list[tuple[str, str]], str]:
    """The kind and the HTML of each part, and mammoth's remarks on what it passed over."""
    try:
        archive = ZipFile(BytesIO(data))
        parts = [part for part in archive.infolist() if "/media/" not in part.filename]
        if not any(part.filename.startswith("word/") for part in parts):
            raise InputError(f"{name} is not plain text, PDF or docx. Save it as one of those.")
        if sum(x.file_size for x in parts) > MAX_UNPACKED:
            limit = f"{MAX_UNPACKED // 10**6} MB"
            raise InputError(f"{name} unpacks to over {limit}, which is the limit. Split it.")
        results = [(kind, _converted(x)) for kind, x in _packages(archive, parts)]
    except InputError:
        raise
    except Exception as error:  # on a damaged file, mammoth raises all kinds
        raise InputError(
            f"{name} is a damaged docx file ({clipped(str(error))}). Save it again."
        ) from error
    remarks = " ".join(x.message for _, result in results for x in result.messages)
    return [(kind, str(result.value)) for kind, result in results], remarks


def _converted(package: Mapping[str, bytes]) -> Any:
    file = BytesIO()
    with ZipFile(file, "w") as archive:
        for path, content in package.items():
            archive.writestr(path, content)
    return mammoth.convert_to_html(
        file,
        style_map=_STYLES,
        include_embedded_style_map=False,
        convert_image=lambda image: (
            [mammoth.html.text(f" {image.alt_text} ")] * bool(image.alt_text)
        ),
    )


def _packages(archive: ZipFile, parts: list[ZipInfo]) -> Iterator[tuple[str, dict[str, bytes]]]:
    """mammoth reads only a body, so each header, footer or list of comments is made one."""
    files = {part.filename: archive.read(part) for part in parts}
    main = next(_related(files, "", ("officeDocument",)), ("", "word/document.xml"))[1]
    found = (fromstring(files[path]) for _, path in _related(files, main, ("styles",)))
    styles = Styles(next(found, None))
    for _, path in [("", main), *_related(files, main, _NOTES)]:
        files[path] = _rewritten(fromstring(files[path]), styles)
    yield "body", files
    for kind, path in _related(files, main, ("header", "footer", "comments")):
        root = fromstring(files[path])
        w = root.tag[: root.tag.find("}") + 1]
        document = XmlElement(w + "document")
        content = [x for comment in root for x in comment] if kind == "comments" else root
        SubElement(document, w + "body").extend(content)
        package = {"word/document.xml": _rewritten(document, styles)}
        if relations := files.get(_relations_of(path)):
            package[_relations_of("word/document.xml")] = relations
        yield kind, package


def _rewritten(root: XmlElement, styles: Styles) -> bytes:
    as_shown(root, styles)
    return bytes(tostring(root, "utf-8"))


def _relations_of(path: str) -> str:
    folder, name = posixpath.split(path)
    return posixpath.join(folder, "_rels", name + ".rels")


def _related(
    files: Mapping[str, bytes], owner: str, kinds: Sequence[str]
) -> Iterator[tuple[str, str]]:
    """The kind and the path of each such part that the owner refers to, kind by kind."""
    relations = fromstring(files.get(_relations_of(owner), b"<none/>"))
    for kind in kinds:
        targets = (x.get("Target", "") for x in relations if x.get("Type", "").endswith("/" + kind))
        paths = {
            posixpath.normpath(posixpath.join(posixpath.dirname(owner), x)).lstrip("/")
            for x in targets
        }
        yield from ((kind, path) for path in sorted(paths) if path in files)
