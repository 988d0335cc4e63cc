"""Word's XML, rewritten so that mammoth reads it as Word shows it.

mammoth shows hidden text, and passes over the elements that it does not know with all their words.
"""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement

__all__ = ["Styles", "as_shown", "local"]

_OFF = ("0", "false", "off")
_UNSEEN = ("vanish", "strike", "dstrike")
# The elements with words in them that mammoth reads, or that Word does not show.
_KNOWN = frozenset((
    "document", "body", "footnotes", "footnote", "endnotes", "endnote", "p", "r", "t", "tbl", "tr",
    "tc", "customXml", "ins", "moveTo", "object", "smartTag", "drawing", "txbxContent", "pict",
    "hyperlink", "sdt", "sdtContent", "del", "moveFrom", "AlternateContent", "group", "rect",
    "roundrect", "shape", "textbox",
))  # fmt: skip
_OF_A_FIELD = ("rPr", "fldChar", "instrText")
_PAGE_COUNTS = ("PAGE", "NUMPAGES", "SECTIONPAGES", "PAGEREF")  # what they show follows the layout
_MATH_SIGNS = {"sup": "^", "sub": "_", "den": "/", "rad": "√"}
_WIDEST = 63  # columns of a table in Word


def local(element: Element) -> str:
    """Its name, less the namespace, of which Word has a strict and a transitional one."""
    return element.tag.rpartition("}")[2]


def _value(element: Element | None, name: str = "val", default: str = "") -> str:
    found = element.attrib.items() if element is not None else ()
    return next((value for key, value in found if key.rpartition("}")[2] == name), default)


class Styles:
    """What a document's styles make of a run."""

    def __init__(self, root: Element | None) -> None:
        root = Element("styles") if root is None else root
        styles = root.findall("{*}style")
        self._by_id = {_value(x, "styleId"): x for x in styles}
        self._defaults = root.find("{*}docDefaults/{*}rPrDefault")
        usual = (x for x in styles if _value(x, "default", "0") not in _OFF)
        self._usual = next(
            (_value(x, "styleId") for x in usual if _value(x, "type") == "paragraph"), ""
        )
        self._found: dict[tuple[str, str], str | None] = {}

    def hides(self, run: Element, paragraph_style: str) -> bool:
        """The run's own word is final. Otherwise each of its two styles toggles the property."""
        styles = _value(run.find("{*}rPr/{*}rStyle")), paragraph_style or self._usual
        for name in _UNSEEN:
            if (own := _setting(run, name)) is None:
                toggles = sum(self.setting(x, name) not in (None, *_OFF) for x in styles)
                is_default = _setting(self._defaults, name) not in (None, *_OFF)
                own = str(int(is_default or toggles == 1))
            if own not in _OFF:
                return True
        return False

    def setting(self, style: str, name: str) -> str | None:
        """A property of a style, or of the nearest that it is based on and that has it."""
        if (style, name) not in self._found:
            at, seen, found = style, set(), None
            while found is None and at in self._by_id and at not in seen:
                seen.add(at)
                found = _setting(self._by_id[at], name)
                at = _value(self._by_id[at].find("{*}basedOn"))
            self._found[style, name] = found
        return self._found[style, name]


def _setting(holder: Element | None, name: str) -> str | None:
    found = holder.find(f"{{*}}rPr/{{*}}{name}") if holder is not None else None
    return None if found is None else _value(found, default="1")


def as_shown(root: Element, styles: Styles) -> None:
    """Rewrite one part of a document in place."""
    w = root.tag[: root.tag.find("}") + 1]
    for parent in list(root.iter()):
        if any(local(x) in ("oMath", "oMathPara", "fldSimple") for x in parent):
            parent[:] = [new for child in parent for new in _as_runs(child, w)]
    for element in list(root.iter()):
        name = local(element)
        if name == "p":
            _paragraph(element, styles, w)
        elif name == "tr":
            _fill_row(element, w)
        elif name == "r":
            _run(element, w)
    for element in root.iter():
        is_ours = element.tag.startswith(w)
        for child in element if is_ours and local(element) != "drawing" else ():
            if local(child) not in _KNOWN and child.find(f".//{w}t") is not None:
                child.tag = w + "smartTag"  # which only wraps text


def _text(words: str, w: str) -> Element:
    text = Element(w + "t")
    text.text = words
    return text


def _in_run(child: Element, w: str) -> Element:
    run = Element(w + "r")
    run.append(child)
    return run


def _as_runs(element: Element, w: str) -> list[Element]:
    """An equation on one line, and a simple field in the long form."""
    if local(element) in ("oMath", "oMathPara"):
        return [_in_run(_text(_linear(element), w), w)]
    if local(element) != "fldSimple":
        return [element]
    begin, separate, end = (
        _in_run(Element(w + "fldChar", {w + "fldCharType": x}), w)
        for x in ("begin", "separate", "end")
    )
    instruction = Element(w + "instrText")
    instruction.text = _value(element, "instr")
    inner = [new for child in element for new in _as_runs(child, w)]
    return [begin, _in_run(instruction, w), separate, *inner, end]


def _linear(math: Element) -> str:
    name = local(math)
    if name in ("t", "chr", "begChr", "endChr"):
        return math.text or _value(math)
    words = "" if name == "del" else "".join(map(_linear, math))
    is_part = name in ("d", "num", *_MATH_SIGNS) or (name == "e" and not words.isalnum())
    words = f"({words})" if is_part and len(words) > 1 and not words.isdigit() else words
    return _MATH_SIGNS.get(name, "") + words if words else ""


def _own_runs(paragraph: Element) -> Iterator[Element]:
    """Not those of a text box in it, which has its own paragraphs."""
    stack = list(reversed(paragraph))
    while stack:
        if local(element := stack.pop()) == "r":
            yield element
        else:
            stack += reversed(element)


def _paragraph(paragraph: Element, styles: Styles, w: str) -> None:
    style = _value(paragraph.find("{*}pPr/{*}pStyle"))
    instruction = ""  # of the field that is open
    for run in _own_runs(paragraph):
        for child in run:
            if local(child) == "instrText":
                instruction += child.text or ""
            elif local(child) == "fldChar" and _value(child, "fldCharType") != "separate":
                instruction = ""
        is_count = "".join(instruction.upper().split()[:1]) in _PAGE_COUNTS
        is_hidden = styles.hides(run, style)
        if is_count or is_hidden:
            run[:] = [x for x in run if local(x) in _OF_A_FIELD]
        for code in run.findall("{*}instrText") if is_hidden else ():
            code.text = ""  # or mammoth would show a check box for it
        raised = styles.setting(_value(run.find("{*}rPr/{*}rStyle")), "vertAlign")
        for properties in run.findall("{*}rPr"):
            properties[:] = [x for x in properties if local(x) not in _UNSEEN]
            if raised and run.find("{*}t") is not None:  # mammoth takes the first
                SubElement(properties, w + "vertAlign", {w + "val": raised})


def _run(run: Element, w: str) -> None:
    for child in list(run):
        name = local(child)
        if name in ("cr", "br"):
            child.tag, child.attrib = w + "br", {}
        elif name == "ptab":
            child.tag = w + "tab"
        elif name == "AlternateContent" and child.find("{*}Fallback") is None:
            child.tag = w + "drawing"
        if local(child) == "drawing" and (boxes := child.findall(".//{*}txbxContent")):
            child.tag, child[:] = w + "pict", boxes  # text boxes with no older form beside them
        for choices in child.findall("{*}ffData/{*}ddList"):
            entries = [_value(x) for x in choices.findall("{*}listEntry")]
            chosen = _value(
                choices.find("{*}result"), default=_value(choices.find("{*}default"), default="0")
            )
            run.append(_text("".join(entries[int(chosen) :][:1]), w))


def _fill_row(row: Element, w: str) -> None:
    """A row that starts in a later column gets empty cells before its own."""
    skipped = min(int(_value(row.find("{*}trPr/{*}gridBefore"), default="0")), _WIDEST)
    row[:0] = [Element(w + "tc") for _ in range(skipped)]
