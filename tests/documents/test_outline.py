"""Any change to the visible text or state of a generated document changes its outline.

A document is a list of parts, each a kind and some values. Each format writes the kinds that it
has, in several ways. One value is changed at a time.
"""

import json
import random
from io import BytesIO
from zipfile import ZipFile

import pytest
import yaml
from reportlab.pdfgen.canvas import Canvas

from spacy_structsim.documents.outline import outline_of
from spacy_structsim.documents.reading import binary_document, document_of
from spacy_structsim.jobs.diff.segments import segments_of

# Words that some reader gives a meaning to are among them.
WORDS = ["rent", "Ola", "not", "is", "the", "$5", "40", "No", "Myth", "Name", "Value", "Feature"]
WORDS += ["Section", "includes", "or", "café", "2019", "Page"]
ENDS = ["", "", ".", ".", ":", "?"]
# For each kind, its templates. "{}" takes words, "{link}" a target, and "{a|b}" a state.
TEXT = [
    "{}",
    "{}. {}",
    "{}\n{}\n{}",
    "{}: {}\n{}: {}",
    "{}:\n  {}: {}\n  {}:\n    {}",
    "• {}\n• {}",
    "3. {}\n\n{}",
    "{☐|☒} {}\n{☐|☒} {}",
    "{} {☐|☒} {} {☐|☒} {}",
    "{} {☐|☒}",
    "{},{}\n{},{}",
    "{}\t{}\t{}\n{}\t{}\t{}",
    "{} [1] ({}, 2019)",
    "{} 10{⁶|6}",
    "Ann: I {}\nBen: You {}",
]
MARKDOWN = [
    *TEXT,
    "## {}",
    "**{}**\n{}",
    "> {} *{}*",
    "- [{ |x}] {}\n  - {}",
    "| {} | {} |\n|-|-|\n| {} | {} |\n| {} | {☐|☒} |",
    "| {} | {} | {} |\n|-|-|-|\n| {} | | {} |",
    "{} [{}]({link})",
    "{} ![{}](a.png) `{}`",
    "```\n{}\n{}\n```",
    "{} <x-y>{}</x-y> {~~not~~|not}",
    "{} <span {hidden|id=a}>not</span>",
    "{} <input type=checkbox {checked|}>",
]
HTML = [
    "<p>{} <b>{}</b></p>",
    "<h2>{}</h2>",
    "<div>{}<br>{}<br>{}</div>",
    "<p>{} <x-y>{}</x-y> <blink>{}</blink></p>",
    "<ul><li>{}<li><input type=checkbox {checked|}> {}</ul>",
    "<table><caption>{}</caption><tr><th>{}<th>{}<tr><td>{}<td><img alt='{}'></table>",
    "<table><tr><th>{}<th colspan=2>{}<tr><td>{}<td>{}<td>{}<tr><td>{}<td><td>{}</table>",
    "<dl><dt>{}</dt><dd>{}</dd><dt>{}</dt></dl>",
    "<details><summary>{}</summary>{}</details>",
    "<p>{}</p><button {disabled|}>{}</button>",
    "<select {disabled|}><option>{}<option {selected|}>{}</select>",
    "<label>{} <input value='{}' {readonly|}></label>",
    "<p>{} <a href='{link}'>{}</a></p>",
    "<p>{} 10{<sup>6</sup>|6} &{pound|yen}5</p>",
    "<p>{} <span {hidden|}>not</span></p>",
    "<svg><text>{}</text></svg><hr>",
    "<pre>{}\n{}</pre>",
]


def run(properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t xml:space='preserve'>{{}} </w:t></w:r>"


def paragraph(*content):
    return f"<w:p>{''.join(content)}</w:p>"


CELL = f"<w:tc>{paragraph(run())}</w:tc>"
BOX = "<w:sdtPr><w14:checkbox><w14:checked w14:val='{0|1}'/></w14:checkbox></w:sdtPr>"
WORD = [
    paragraph(run(), run("<w:b/>")),
    paragraph("<w:pPr><w:pStyle w:val='Heading1'/></w:pPr>", run()),
    paragraph(run(), f"<w:unheardOf>{run()}</w:unheardOf>", f"<w:ins>{run()}</w:ins>"),
    paragraph(f"<w:sdt>{BOX}<w:sdtContent><w:r><w:t>x</w:t></w:r></w:sdtContent></w:sdt>", run()),
    paragraph("<w:r><w:sym w:font='Wingdings' w:char='{F0A8|F0FE}'/></w:r>", run()),
    paragraph(run(), run("<w:vanish w:val='{true|off}'/>").replace("{}", "not")),
    paragraph(f"<w:fldSimple w:instr='HYPERLINK \"{{link}}\"'>{run()}</w:fldSimple>"),
    paragraph(
        run(),
        "<w:r><w:drawing><w:txbxContent>",
        paragraph(run()),
        "</w:txbxContent></w:drawing></w:r>",
    ),
    f"<w:tbl><w:tr>{CELL * 3}</w:tr><w:tr>{CELL * 3}</w:tr></w:tbl>",
]
OFFICE = "http://schemas.openxmlformats.org"
NAMESPACES = (
    f"xmlns:w='{OFFICE}/wordprocessingml/2006/main' "
    "xmlns:w14='http://schemas.microsoft.com/office/word/2010/wordml'"
)


def as_docx(parts):
    """The last three parts are its header, its footer and a comment."""
    *body, header, footer, comment = parts
    contents = {
        "document": f"<w:body>{''.join(body)}</w:body>",
        "header": header,
        "footer": footer,
        "comments": f"<w:comment w:id='1'>{comment}</w:comment>",
    }
    relations = "".join(
        f"<Relationship Id='{x}' Target='{x}.xml' "
        f"Type='{OFFICE}/officeDocument/2006/relationships/{x}'/>"
        for x in contents
    )
    with ZipFile(file := BytesIO(), "w") as archive:
        for name, xml in contents.items():
            archive.writestr(f"word/{name}.xml", f"<w:{name} {NAMESPACES}>{xml}</w:{name}>")
        archive.writestr(
            "word/_rels/document.xml.rels",
            f"<Relationships xmlns='{OFFICE}/package/2006/relationships'>"
            f"{relations}</Relationships>",
        )
    return binary_document(file.getvalue(), "a.docx")


def as_pdf(parts):
    canvas = Canvas(file := BytesIO())
    canvas.drawString(72, 780, "A form.")
    canvas.drawString(72, 60, "The end.")
    for k, part in enumerate(parts):
        kind, label, value = part.split("\t")
        height = 740 - 40 * k
        canvas.drawString(72, height, label)
        if kind == "box":
            canvas.acroForm.checkbox(
                name=f"f{k}", x=50, y=height - 2, size=12, checked=value == "on"
            )
        elif kind == "field":
            canvas.acroForm.textfield(name=f"f{k}", x=300, y=height - 4, height=18, value=value)
        elif kind == "link":
            canvas.linkURL(value, (72, height - 2, 200, height + 12))
        else:
            canvas.drawString(72, height - 14, value)
    canvas.save()
    return binary_document(file.getvalue(), "a.pdf")


def as_xml(parts):
    return document_of(f"<?xml version='1.0'?><data>{''.join(parts)}</data>")


def as_data(parts):
    return {
        f"part{k}": json.loads(x.replace("<", "{").replace(">", "}")) for k, x in enumerate(parts)
    }


DATA = [
    '<"k {}": "{}">',
    '<"name": "{}", "a": <"b": ["{}", "{}"], "c": {true|false}>>',
    '[<"a": "{}">, <"a": "{}", "b": {[]|1}>]',
]
FORMATS = {
    "text": (TEXT, lambda parts: document_of("\n\n".join(parts))),
    "markdown": (MARKDOWN, lambda parts: document_of("\n\n".join(parts))),
    "html": (HTML, lambda parts: document_of("<!doctype html>" + "".join(parts))),
    "json": (DATA, lambda parts: document_of(json.dumps(as_data(parts)))),
    "yaml": (DATA, lambda parts: document_of(yaml.safe_dump(as_data(parts)))),
    "ini": (["[{}]\na = {}\n; {}", "[s]\nb={}\n  {}"], lambda parts: document_of("\n".join(parts))),
    "xml": (["<a k='{}'>{}</a>", "<b><c>{}</c><{d|e}/></b>"], as_xml),
    "docx": (WORD, as_docx),
    "pdf": (["box\t{}\t{on|off}", "field\t{}\t{}", "link\t{}\t{link}", "text\t{}\t{}"], as_pdf),
}


def slot(name, rng):
    """What a slot of a template holds, and what it may be changed to."""
    if name == "link":
        return rng.sample(["https://a.example/1", "https://a.example/2", "/b"], 2)
    if name:
        return rng.sample(name.split("|"), 2)
    words = rng.choices(WORDS, k=rng.randint(1, 4))
    other, at = list(words), rng.randrange(len(words))
    other[at : at + rng.randrange(2)] = [rng.choice(["zebra", "never"])]
    end = rng.choice(ENDS)
    return " ".join(words) + end, " ".join(other) + end


def versions(templates, rng):
    """The parts of a document, and then those of each copy that has one slot changed."""
    parts = []
    for template in rng.choices(templates, k=5):
        pieces = template.replace("}", "{").split("{")
        parts.append([slot(x, rng) if k % 2 else (x, x) for k, x in enumerate(pieces)])
    yield ["".join(x[0] for x in part) for part in parts]
    for changed in (x for part in parts for x in part[1::2]):
        yield ["".join(x[x is changed] for x in part) for part in parts]


def outline(document):
    return [
        (
            node.text.text,
            node.record.path,
            [x.key.text for x in node.record.fields],
            [x.text for x in node.record.subjects],
            [
                (x.text.text, list(x.states or ()), [y.text for y in x.links])
                for x in node.sentences
            ],
        )
        for node in outline_of(document)
    ]


def segments(document):
    return [
        (x.key, x.path, x.joiner.text, list(x.states), [y.text for y in x.links])
        for x in segments_of(document)
    ]


@pytest.mark.parametrize("name", FORMATS)
def test_any_visible_change_changes_the_outline_and_what_diff_compares(name):
    templates, read = FORMATS[name]
    for seed in range(4 if name in ("pdf", "docx") else 12):
        first, *others = versions(templates, random.Random(seed))
        original = read(first)
        seen = outline(original), segments(original)
        for parts in others:
            document = read(parts)
            assert outline(document) != seen[0], (seed, first, parts)
            assert segments(document) != seen[1], (seed, first, parts)
