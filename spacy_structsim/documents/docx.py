"""A Word file's text, with its headings, lists and tables.

mammoth turns it into HTML. No user sees that HTML, so the offsets are moved to the bare text.
"""

import html
import re
from io import BytesIO
from zipfile import ZipFile, ZipInfo

import mammoth
import numpy as np

from spacy_structsim.documents.elements import DataRecord, Document, Element, Field
from spacy_structsim.documents.html import html_elements
from spacy_structsim.documents.mapped import MappedText
from spacy_structsim.errors import InputError
from spacy_structsim.quoting import clipped

__all__ = ["read_docx"]

MAX_UNPACKED = 100_000_000  # bytes of XML; images are never unpacked
_STYLES = """
p[style-name='Title'] => h1:fresh
p[style-name='List Bullet'] => ul > li:fresh
p[style-name='List Number'] => ol > li:fresh
"""
# What mammoth passes over, as the elements of its own that read the same.
_READ_AS = {
    rb"(</?)w:(?:fldSimple|dir|bdo)\b": rb"\1w:smartTag",  # these only wrap text
    rb"<w:(?:cr|br)\b[^<>]*/>": b"<w:br/>",
    rb"(</?)w:ptab\b": rb"\1w:tab",
    rb"<w:(?:dstrike|vanish)\s*/>": b"<w:strike/>",
}
_UNREAD = {"oMath": "equations", "altChunk": "embedded documents"}
_MARKUP = re.compile(
    r"""(?P<back>\ ?<a\ href="\#(?:foot|end)note-ref-[^"]*">↑</a>)|(?P<cell>(?:</p>)?</t[dh]>)
    |(?P<line></(?:p|h\d|li|tr)>|<br\ />|<[uo]l>)|<[^<>]*>|(?P<entity>&\w+;)""",
    re.VERBOSE,
)


def read_docx(data: bytes, name: str) -> tuple[Document, list[str]]:
    """The document, and the kinds of its content that cannot be read.

    Deleted and hidden text, comments, headers and footers are left out.
    """
    page, remarks = _as_html(data, name)
    changes = [(*found.span(), _plain(found)) for found in _MARKUP.finditer(page)]
    text = MappedText.of(page).edited(changes)
    # For each offset in the page, how many characters of the text start before it.
    moved = np.searchsorted(text.places[:, 0], np.arange(len(page) + 1)).astype(np.int32)

    def move(words: MappedText) -> MappedText:
        return MappedText(words.text, np.where(words.places < 0, -1, moved[words.places]))

    def move_field(field: Field) -> Field:
        start, end = (int(moved[at]) for at in field.extent)
        return field._replace(key=move(field.key), value=move(field.value), extent=(start, end))

    elements = []
    for kind, words, level, (fields, subjects, qualifier, *_) in html_elements(page):
        record = DataRecord(
            tuple(map(move_field, fields)), tuple(map(move, subjects)), move(qualifier)
        )
        elements.append(Element(kind, move(words.replaced(" ?↑$")), level, record))
    unread = [kind for tag, kind in _UNREAD.items() if tag in remarks]
    return Document(text.text, tuple(elements)), unread


def _plain(found: re.Match[str]) -> str:
    if found["entity"]:
        return html.unescape(found[0])
    return "\t" if found["cell"] else "\n" * bool(found["line"])


def _as_html(data: bytes, name: str) -> tuple[str, str]:
    """The page, and mammoth's remarks on what it passed over."""
    try:
        archive = ZipFile(BytesIO(data))
        parts = [part for part in archive.infolist() if "/media/" not in part.filename]
        if not any(part.filename.startswith("word/") for part in parts):
            raise InputError(f"{name} is not plain text, PDF or docx. Save it as one of those.")
        if sum(x.file_size for x in parts) > MAX_UNPACKED:
            limit = f"{MAX_UNPACKED // 10**6} MB"
            raise InputError(f"{name} unpacks to over {limit}, which is the limit. Split it.")
        result = mammoth.convert_to_html(
            _simplified(archive, parts),
            style_map=_STYLES,
            include_embedded_style_map=False,
            convert_image=lambda image: [],
        )
    except InputError:
        raise
    except Exception as error:  # on a damaged file, mammoth raises all kinds
        raise InputError(
            f"{name} is a damaged docx file ({clipped(str(error))}). Save it again."
        ) from error
    return str(result.value), " ".join(remark.message for remark in result.messages)


def _simplified(archive: ZipFile, parts: list[ZipInfo]) -> BytesIO:
    file = BytesIO()
    with ZipFile(file, "w") as copy:
        for part in parts:
            content = archive.read(part)
            for pattern, new in _READ_AS.items():
                content = re.sub(pattern, new, content)
            copy.writestr(part.filename, content)
    return file
