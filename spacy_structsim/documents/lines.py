"""The layout that people type into a paragraph, and that no markup declares.

• an item              Name: Ida                 name,role
The kit includes:      timeout=30, retries=4     Mira,designer
"""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

from spacy_structsim.documents.bare_lines import SHORT_LINE, is_bare_list
from spacy_structsim.documents.boxes import box_of, opening_box, options_in, state_of
from spacy_structsim.documents.citations import NOTE_LABEL
from spacy_structsim.documents.cleaning import ends_by_itself
from spacy_structsim.documents.delimited import goes_on, table_in
from spacy_structsim.documents.dialogue import with_turns
from spacy_structsim.documents.elements import MARKS, MINOR_RANK, DataRecord, Element, Field, tidy
from spacy_structsim.documents.headings import is_numbered_title
from spacy_structsim.documents.leads import is_open
from spacy_structsim.documents.mapped import MappedText, hull, joined
from spacy_structsim.documents.numbering import closes_bracket, run_in
from spacy_structsim.documents.sentence_ends import is_terminated, sure_ends
from spacy_structsim.documents.subjects import named
from spacy_structsim.documents.tables import table_elements
from spacy_structsim.documents.words import is_name, is_word, listed, patterns, words_of

__all__ = ["laid_out"]

_NEWLINE = re.compile(r"\r\n|[\n\r\v\f\x85\u2028]")
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n\s*|\u2029")
_TYPED_BREAK = re.compile(r"(?i)<br\b")
_BULLET = re.compile(r"[•‣◦▪●○■⁃\uf0b7\uf0a7]\ufe0f?\s*|[-*+–·]\s+(?=\S)")
_NUMBER = re.compile(r"(?:\(?(?:\d{1,2}|[A-Za-z]|[ivx]{2,4})\)|\d{1,2}\.)\s+(?=\S)")
_SIGNED = re.compile(r"[-+–] \d")  # "- 5 degrees"
_SECTION = re.compile(r"\[[A-Za-z][\w .-]{0,40}\]")  # of an INI file
_KEY = r"[^\W_][\w'’&/#.-]{0,40}(?: [\w'’&/#.-]{1,30}){0,4}(?: ?\([^()]{1,20}\))?"
_FIELD = re.compile(rf"(?P<key>{_KEY}) ?:(?:\s+|(?<=\d:)(?=[A-Z]))(?=\S)")
_SETTING = re.compile(r"""(?<![^\s,;&])([A-Za-z_][\w.-]{0,60}) ?= ?("[^"]*"|'[^']*'|[^\s,;&=]+)""")
_BETWEEN_FIELDS = re.compile(rf"(?:[,;.]| \|) +(?={_KEY}: )")
_PASSAGE_LABEL = re.compile(rf"(?im)^{patterns('passage label').pattern}")
_OPENINGS = (":", "{")  # what a line ends in that has others under it
_NO_KEYS = listed("words that start no key")
_SHORT_VALUE = 6  # words

_Groups = list[tuple[Element, list[MappedText]]]


def laid_out(elements: Iterable[Element], original: str) -> Iterator[Element]:
    """The elements, tidied, with the lists, tables and records that their paragraphs hold."""
    given = list(elements)
    whole = _with_whole_tables(with_turns([x for x in given if x.kind not in MARKS]))
    found = [part for element in whole for part in _parts(element, original)]
    yield from (x for x in (*given, *found) if x.kind in MARKS)
    found = [x for x in found if x.kind not in MARKS]
    for is_field, run in groupby(found, lambda x: x.kind in ("field", "edge")):
        parts = list(run)
        yield from _records(parts) if is_field else parts


def _parts(element: Element, original: str) -> Iterator[Element]:
    """Here a "field" is a record that the next line may add to, unless an "edge" comes first."""
    if element.kind in ("heading", "record", "turn", "label", "break"):
        yield element._replace(text=tidy(element.text))
        return
    if element.kind == "code":
        yield element
        return
    for k, lines in enumerate(_paragraphs(element.text)):
        kind = "paragraph" if k else element.kind
        edges = [Element("edge")] * (len(lines) > 1 and not element.level)
        above, rows = table_in(lines)
        yield from edges
        opening = element._replace(kind=kind, number="" if k else element.number)
        yield from _of_lines(above, opening, original)
        yield from table_elements(rows, element.level)
        yield from edges


def _paragraphs(text: MappedText) -> list[list[MappedText]]:
    """Each as its lines. A retriever's label, such as "passage 1:", only starts a new one."""
    parts = [x for part in text.split(_BLANK_LINE) for x in part.split(_PASSAGE_LABEL)]
    found = [[x for line in part.split(_NEWLINE) if (x := line.strip())] for part in parts]
    return list(filter(None, found)) or [[]]


def _with_whole_tables(elements: Iterable[Element]) -> Iterator[Element]:
    """A blank line between two rows of a table starts no paragraph."""
    run: list[Element] = []
    opening: list[MappedText] = []
    for element in (*elements, Element("edge")):
        lines = _paragraphs(element.text)[0] if element.kind == "paragraph" else []
        if run and not goes_on(opening, lines):
            yield run[0]._replace(text=joined((x.text for x in run), "\n"))
            run = []
        opening = opening if run else lines
        run.append(element)


def _of_lines(lines: list[MappedText], opening: Element, original: str) -> Iterator[Element]:
    """`opening` has the kind, the level and the number of the first line."""
    level, indent, lines = opening.level, 0, _with_radio_buttons(lines)
    items = _bare_list(lines, opening, original)
    first = len(lines) - len(items)
    for element, group in [*_groups(lines[:first], opening, original), *items]:
        text, previous, indent = tidy(joined(group, "\n")), indent, _indent(group[0], original)
        box = opening_box(text)
        if box and (rest := text[len(box) :]) and not any(x for x, _ in options_in(rest)):
            state = MappedText.made(state_of(box.text), box.strip().extent)
            yield Element("state", state, over=hull([rest.extent]))
            text = rest
        if element.kind != "heading" and (fields := _fields(text)):
            is_out = indent < previous and element.kind == "item" and element.level == level + 1
            is_out = is_out and indent <= _indent(lines[0], original)
            yield from _field_elements(text, fields, level if is_out else element.level)
        elif text:
            yield element._replace(text=text)


def _with_radio_buttons(lines: list[MappedText]) -> list[MappedText]:
    """One "●" among "○" is the one chosen; but as the first, it may be a bullet over others."""
    marks = [line.text[0] for line in lines if line.text[0] in "●○"]
    if marks.count("●") != 1 or marks[0] == "●":
        return lines
    return [x.replaced("^●", box_of(True)).replaced("^○", box_of(False)) for x in lines]


def _bare_list(lines: list[MappedText], opening: Element, original: str) -> _Groups:
    """The last lines as items, if they are a list with no marks."""
    if len(lines) < 2:
        return []
    ends = (k for k, x in enumerate(lines[:-2], 1) if any(sure_ends(x.text + " A")))
    first = max(ends, default=0)
    bare = lines[first:]
    gaps = (original[hull([a.extent])[1] : hull([b.extent])[0]] for a, b in pairwise(bare))
    is_typed = all(_TYPED_BREAK.search(gap) for gap in gaps)
    if not (
        (is_typed or opening.kind == "paragraph")
        and is_bare_list([x.text for x in bare], is_typed=is_typed)
    ):
        return []
    if any(_mark(x, True) or opening_box(x) or _fields(x) for x in bare):
        return []
    level = opening.level + (first > 0 or opening.kind != "item")
    item = Element("item", level=level, stanza=hull([bare[0].extent])[0] + 1)
    depths = _depths_of_bare(bare, original)
    return [(item._replace(level=level + x), [line]) for line, x in zip(bare, depths, strict=True)]


def _depths_of_bare(lines: list[MappedText], original: str) -> list[int]:
    """An indent puts a line under another, and so does lower case under a few titles."""
    if any(depths := _nesting(lines, original, ("",))):
        return depths
    are_titles = [
        x.text[0].isupper() and (x.text.isupper() or not is_name(x.text.split()[0])) for x in lines
    ]
    if all(x.text[0].isupper() for x in lines):
        are_titles = [x.text.isupper() and is_word(x.text.split()[0]) for x in lines]
    is_titled = are_titles[0] and not any(a and b for a, b in pairwise([*are_titles, True]))
    return [int(is_titled and not is_title) for is_title in are_titles]


def _mark(line: MappedText, may_be_number: bool) -> re.Match[str] | None:
    return _BULLET.match(line.text) or (_NUMBER.match(line.text) if may_be_number else None)


def _nesting(lines: list[MappedText], original: str, endings: tuple[str, ...]) -> list[int]:
    """For each line, how many lines over it have such an ending and are indented less."""
    indents: list[int] = []
    depths = []
    for line in lines:
        own = _indent(line, original)
        while indents and own <= indents[-1]:
            indents.pop()
        depths.append(len(indents))
        indents += [own] * (line.text.endswith(endings) and len(line) < SHORT_LINE)
    return depths


def _groups(lines: list[MappedText], opening: Element, original: str) -> _Groups:
    """The lines of each element."""
    groups: _Groups = []
    kind, level = opening.kind, opening.level
    depths = _nesting(lines, original, _OPENINGS) if kind == "paragraph" else [0] * len(lines)
    wrapped = _wrapped_marks(lines)
    is_listing = False  # short lines under a lead-in are its items, though they have no marks
    for k, (line, depth) in enumerate(zip(lines, depths, strict=True)):
        above = lines[k - 1].text if k else ""
        is_free = not above or is_terminated(above) or len(above) < SHORT_LINE
        mark = _mark(line, is_free or groups[-1][0].kind == "item")
        item = Element("item", level=level + max(depth, kind != "item" or k > 0))
        is_signed = len(lines) == 1 and _SIGNED.match(line.text)
        if mark and not (is_signed or k in wrapped or _is_wrap(above, mark[0])):
            number = re.sub(r"\W", "", mark[0]) or opening.number * (not k)
            groups.append((item._replace(number=number), [line[mark.end() :]]))
            is_listing = False
        elif opening_box(line):
            groups.append((item._replace(number=opening.number * (not k)), [line]))
            is_listing = False
        elif _SECTION.fullmatch(line.text) and any(map(_fields, lines[k + 1 : k + 2])):
            groups.append((Element("heading", level=MINOR_RANK), [line[1:-1]]))
        elif not k or groups[-1][0].kind == "heading":
            groups.append((opening, [line]))
        elif not depth and _is_next_lead(lines, k, is_listing or kind == "item", original):
            level, is_listing = max(0, opening.level - (kind == "item")), False
            groups.append((Element("paragraph", level=level), [line]))
        elif depth < depths[k - 1]:  # back out of a nested key
            is_listing = depth > 0
            groups.append((item if depth else Element("paragraph", level=level), [line]))
        elif above.endswith(_OPENINGS) or (is_listing and is_free):
            is_listing = (
                len(line) < SHORT_LINE or is_terminated(line.text) or bool(depth and _fields(line))
            )
            groups.append((item if is_listing else Element("paragraph", level=level), [line]))
        elif (
            _starts_anew(above, line, is_free, groups[-1][1])
            or _is_under_title(groups[-1], line)
            or _is_next_question(lines, k)
            or _is_next_note(groups[-1][1][0], line)
        ):
            groups.append((Element("paragraph", level=level), [line]))
        else:
            groups[-1][1].append(line)
    return groups


def _is_next_lead(lines: list[MappedText], k: int, is_in_list: bool, original: str) -> bool:
    """ "Cons:" right after the last item of "Pros:" is no part of that list."""
    line = lines[k].text
    is_lead = (
        line.endswith(":") and len(line) < SHORT_LINE and (line[0].isupper() or " " not in line)
    )
    if not (is_in_list and is_lead) or lines[k - 1].text.endswith(":"):
        return False
    return _indent(lines[k], original) <= _indent(lines[0], original)


def _is_next_question(lines: list[MappedText], k: int) -> bool:
    """After an answer that has one line and no full stop."""
    is_question = lines[k].text[0].isupper() and lines[k].text.endswith("?")
    return is_question and k > 1 and lines[k - 2].text.endswith("?")


def _is_next_note(first: MappedText, line: MappedText) -> bool:
    """ "[1]" may also be a citation that wrapping has put at the start of a line."""
    label = NOTE_LABEL.match(line.text)
    return bool(label and (":" in label[0] or NOTE_LABEL.match(first.text)))


def _is_under_title(group: tuple[Element, list[MappedText]], line: MappedText) -> bool:
    """Whether the one line above is "3. COPYING", or "2.1 Late fees"."""
    element, (above, *more) = group
    number = re.match(r"\d+(?:\.\d+)+\.? ", above.text)
    if more or not (element.number or number) or not line.text[0].isupper():
        return False
    words = above.text[number.end() if number else 0 :]
    if words.isupper():  # a disclaimer in capitals runs on
        is_short = len(above) < SHORT_LINE or not line.text.isupper()
    else:
        is_short = len(above) + len(line.text.split()[0]) < len(line)
    return is_short and is_numbered_title(words)


def _is_wrap(above: str, mark: str) -> bool:
    """In "He was aged\\n12. Then he left", 12 numbers no item."""
    is_later = mark[0].isdigit() and int(re.sub(r"\D", "", mark)) > 1
    is_figure = is_later and above[-1:].isalpha() and not _NUMBER.match(above)
    return is_figure or closes_bracket(above, mark)


def _wrapped_marks(lines: list[MappedText]) -> set[int]:
    """The lines that start with a sentence's own "(b)" only because the one above was full."""
    texts = [x.text for x in lines]
    width = max(map(len, texts), default=0)
    return {k for k in run_in(texts) if k and len(texts[k - 1]) + len(texts[k].split()[0]) >= width}


def _starts_anew(above: str, line: MappedText, is_free: bool, group: list[MappedText]) -> bool:
    is_field = bool(_fields(line)) or (line.text.endswith(":") and len(line) < SHORT_LINE)
    if is_field and is_free and (line.text[0].isupper() or not above[-1:].isalpha()):
        return True
    if len(group) == 1 and _fields(group[0]):
        return is_field or (is_free and not line.text[0].islower())
    both = f"{above[-200:]}\n{line.text[:200]}"
    at = len(above[-200:])
    return not is_terminated(above) and ends_by_itself(both, at, at + 1)


def _indent(line: MappedText, original: str) -> int:
    start = (line.extent or (0, 0))[0]
    before = original[max(0, start - 40) : start].rpartition("\n")[2]
    return len(before) - len(before.lstrip())


def _fields(line: MappedText) -> list[Field]:
    """The pairs of a line that is made of `key: value` or of `key=value`."""
    settings = list(_SETTING.finditer(line.text)) if "=" in line.text else []
    if settings and _is_all_settings(line.text, settings):
        return [
            Field(line[slice(*x.span(1))], _unquoted(line[slice(*x.span(2))]), _extent(line, x))
            for x in settings
        ]
    if not (first := _field(line)):
        return []
    parts = [_field(part) for part in line.split(_BETWEEN_FIELDS)]
    if all(part and len(part.value.text.split()) <= _SHORT_VALUE for part in parts):
        return list(filter(None, parts))
    return [first]


def _is_all_settings(line: str, settings: list[re.Match[str]]) -> bool:
    """A label or a log's time and level may come first, but "it stops if x=1" is prose."""
    before = line[: settings[0].start()].strip()
    between = _SETTING.sub("", line[settings[0].start() :])
    is_label = before.endswith(":") and len(before) < SHORT_LINE and not is_open(before)
    is_log = len(settings) > 1 and before == before.upper()
    return (not before or is_label or is_log) and not between.strip(" ,;&.")


def _field(text: MappedText) -> Field | None:
    if not (found := _FIELD.match(text.text)):
        return None
    key = text[: found.end("key")]
    words = words_of(key.text)
    if words[0] in _NO_KEYS or ". " in key.text or (len(words) > 1 and is_open(key.text)):
        return None
    return Field(key, _unquoted(text[found.end() :]), hull([text.extent]))


def _unquoted(value: MappedText) -> MappedText:
    is_quoted = re.fullmatch(r""""[^"]*"|'[^']*'""", value.text)
    return value[1:-1] if is_quoted else value


def _extent(line: MappedText, found: re.Match[str]) -> tuple[int, int]:
    return hull([line[slice(*found.span())].extent])


def _field_elements(line: MappedText, fields: list[Field], depth: int) -> Iterator[Element]:
    start = (line.extent or (0, 0))[0]
    if start < fields[0].extent[0] and (label := re.match(r"[^=]*?: ", line.text)):
        yield Element("paragraph", line[: label.end()].strip(), depth)
        depth += 1
    yield Element("field", level=depth, record=DataRecord(tuple(fields)))


def _records(run: list[Element]) -> Iterator[Element]:
    """Neighbouring fields as records. A key that comes again starts the next one."""
    records: list[tuple[int, list[Field]]] = []
    keys: set[str] = set()
    for element in run:
        if element.kind == "edge" or (records and element.level != records[-1][0]):
            keys = set()
        for field in element.record.fields:
            if not keys or field.key.text.lower() in keys:
                records.append((element.level, []))
                keys = set()
            keys.add(field.key.text.lower())
            records[-1][1].append(field)
    firsts = {fields[0].key.text for _, fields in records}
    alike = len(records) > 1 and len(firsts) == 1
    found = named([fields for _, fields in records], first_names=alike)
    for (level, _), record in zip(records, found, strict=True):
        yield Element("record", level=level, record=record)
