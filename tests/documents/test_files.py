import json
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Table

from spacy_structsim import StructSimError, StructSimWarning, check, read_document
from spacy_structsim.cli import main
from spacy_structsim.cli.files.prose import read_sources
from spacy_structsim.documents.blocks import blocks_of

PARTS = [
    ("h1", "Harbour Ferries"),
    (
        "p",
        "Harbour Ferries was founded by Nora Lindqvist in 1987. It operates six ferries between "
        "the mainland and the islands. The company employs 240 people, most of whom live on the "
        "islands. The company did not pay a dividend to Berg & Sons.",
    ),
    ("h2", "Tickets"),
    ("p", "A ticket includes:"),
    ("li", "a seat"),
    ("li", "free coffee"),
    ("p", "Common misconceptions:"),
    ("li", "Dogs travel free."),
    ("p", "The café closes at noon."),
]
ROWS = [["Route", "Price"], ["Skarvik", "$5"], ["Tern", "$12"]]
STATUSES = {
    "Nora Lindqvist founded Harbour Ferries.": "supported",
    "Harbour Ferries operates six ferries between the mainland and the islands.": "supported",
    "The company employs 420 people.": "contradicted",
    "The company paid a dividend to Berg & Sons.": "contradicted",
    "A ticket includes free coffee.": "supported",
    "Dogs travel free.": "not_found",
    "The café closes at noon.": "supported",
    "The price of the Tern route is $12.": "supported",
    "The price of the Skarvik route is $12.": "contradicted",
}


def write_md(path):
    marks = {"h1": "# ", "h2": "## ", "p": "", "li": "- "}
    rows = ["|".join(row) for row in [ROWS[0], ["--", "--"], *ROWS[1:]]]
    parts = [marks[tag] + text for tag, text in PARTS]
    path.write_text("\n\n".join([*parts, "\n".join(rows)]), "utf-8")


def write_html(path):
    parts = [f"<{tag}>{text.replace('&', '&amp;')}</{tag}>" for tag, text in PARTS]
    body = "".join(f"<ul>{x}</ul>" if x.startswith("<li") else x for x in parts)
    rows = "".join("<tr><td>" + "<td>".join(row) for row in ROWS)
    path.write_text(f"<!doctype html>{body}<table>{rows}</table>", "utf-8")


def write_docx(path):
    styles = {"h1": "Heading 1", "h2": "Heading 2", "p": "Normal", "li": "List Bullet"}
    document = docx.Document()
    for tag, text in PARTS:
        document.add_paragraph(text, styles[tag])
    table = document.add_table(0, 2)
    for row in ROWS:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    document.save(path)


def write_pdf(path, **options):
    names = {"h1": "Heading1", "h2": "Heading2", "p": "BodyText", "li": "BodyText"}
    styles = getSampleStyleSheet()
    story = [
        Paragraph(text.replace("&", "&amp;"), styles[names[tag]], "-" * (tag == "li") or None)
        for tag, text in PARTS
    ]
    story.insert(2, PageBreak())
    SimpleDocTemplate(str(path), **options).build([*story, Table(ROWS)])


def write_pages(path, pages):
    canvas = Canvas(str(path))
    for lines in pages:
        for height, line in lines.items():
            canvas.drawString(72, height, line)
        canvas.showPage()
    canvas.save()


@pytest.mark.parametrize("write", [write_md, write_html, write_docx, write_pdf])
def test_every_format_gives_the_same_statuses(nlp, tmp_path, write):
    write(tmp_path / "source")
    document = read_document(tmp_path / "source")
    result = check(nlp, list(STATUSES), {"report": document})
    assert {claim.text: claim.status for claim in result} == STATUSES
    found = result.claims[6].evidence
    assert document.text[found.start : found.end] == found.text == "The café closes at noon."
    assert found.page == (2 if write is write_pdf else None)
    assert check(nlp, document, document).supported


def test_a_sentence_runs_over_a_page_and_past_its_margins(nlp, tmp_path):
    first = {800: "Annual report", 100: "The committee reviewed the new appli-", 40: "Page 1 of 2"}
    second = {800: "Annual report", 760: "cation in June.", 40: "Page 2 of 2"}
    write_pages(tmp_path / "a.pdf", [first, second])
    text = "The committee reviewed the application in June."
    (claim,) = check(nlp, text, read_document(tmp_path / "a.pdf"))
    assert (claim.status, claim.evidence.page) == ("supported", 1)


def test_a_page_with_no_text_is_named(tmp_path):
    write_pages(tmp_path / "a.pdf", [{700: "It rains."}, {}, {600: "It pours."}])
    with pytest.warns(StructSimWarning, match="no text on page 2"):
        document = read_document(tmp_path / "a.pdf")
    assert document.page_at(document.text.index("It pours")) == 3


def sentences(path):
    return [block.text.text for block in blocks_of(read_document(path))]


@pytest.mark.parametrize(
    ("feet", "kept"),
    [(["1", "2"], []), (["- 17 -", "- 18 -"], []), (["240", "2"], ["240"]), (["Page 9", "2"], [])],
)
def test_a_figure_at_the_foot_goes_only_if_it_counts_pages(tmp_path, feet, kept):
    write_pages(
        tmp_path / "a.pdf", [{700: "It rains.", 40: feet[0]}, {600: "It pours.", 40: feet[1]}]
    )
    assert sentences(tmp_path / "a.pdf") == ["It rains.", *kept, "It pours."]


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_page_is_turned_to_be_read(tmp_path, angle):
    canvas = Canvas(str(tmp_path / "a.pdf"))
    canvas.translate(300, 400)
    canvas.rotate(angle)
    canvas.drawString(0, 0, "The fee is $500.")
    canvas.save()
    assert sentences(tmp_path / "a.pdf") == ["The fee is $500."]


def write_fee(path, xml):
    document = docx.Document()
    paragraph = document.add_paragraph("The fee is ")
    paragraph._p.extend(parse_xml(f"<w:p {nsdecls('w', 'm')}>{xml}</w:p>"))
    document.save(path)


@pytest.mark.parametrize(
    "xml",
    [
        '<w:fldSimple w:instr="MERGEFIELD fee"><w:r><w:t>$5 a day</w:t></w:r></w:fldSimple>',
        '<w:dir w:val="ltr"><w:r><w:t>$5</w:t><w:cr/><w:t>a day</w:t></w:r></w:dir>',
        '<w:r><w:t>$5</w:t><w:br w:type="page"/><w:t>a</w:t><w:ptab/><w:t>day</w:t></w:r>',
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>not</w:t></w:r><w:r><w:t>$5 a day</w:t></w:r>",
    ],
)
def test_a_docx_file_reads_as_word_shows_it(tmp_path, xml):
    write_fee(tmp_path / "a.docx", xml)
    assert sentences(tmp_path / "a.docx") == ["The fee is $5 a day"]


def test_an_equation_is_read_on_one_line(tmp_path):
    parts = "<m:num><m:r><m:t>a+1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den>"
    write_fee(tmp_path / "a.docx", f"<m:oMath><m:f>{parts}</m:f></m:oMath>")
    assert sentences(tmp_path / "a.docx") == ["The fee is (a+1)/2"]


def test_an_embedded_document_is_not_left_out_in_silence(tmp_path):
    write_fee(tmp_path / "a.docx", "<w:altChunk/>")
    with pytest.warns(StructSimWarning, match="has embedded documents"):
        read_document(tmp_path / "a.docx")


def test_a_folder_may_hold_a_document_that_is_open_in_word(tmp_path):
    for name in ("terms.docx", "~$terms.docx"):
        (tmp_path / name).write_bytes(b"\3Ann")
    assert list(read_sources([str(tmp_path)], "-", None)) == [str(tmp_path / "terms.docx")]


def write_zip(path, name, content):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        file.writestr(name, content)


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda path: write_pdf(path, encrypt="secret"), "is encrypted"),
        (lambda path: write_pages(path, [{}]), "OCR"),
        (lambda path: write_pages(path, [{}] * 2001), "over 2,000 pages"),
        (lambda path: path.write_bytes(b"%PDF-1.4 junk"), "damaged PDF"),
        (lambda path: path.write_bytes(b"PK\3\4junk"), "damaged docx"),
        (lambda path: write_zip(path, "word/document.xml", "<a"), "damaged docx"),
        (lambda path: write_zip(path, "word/document.xml", bytes(10**8 + 1)), "over 100 MB"),
        (lambda path: write_zip(path, "xl/workbook.xml", ""), "not plain text, PDF or docx"),
        (lambda path: path.write_bytes(b"\xd0\xcf\x11\xe0"), "Save it as docx"),
        (lambda path: path.write_bytes(b"caf\xe9"), "not UTF-8"),
        (lambda path: None, "Check the path"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, write, message):
    write(tmp_path / "file")
    with pytest.raises(StructSimError, match=message):
        read_document(tmp_path / "file")


def test_the_command_reads_both_and_gives_the_page(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_docx(tmp_path / "a.docx")
    write_pdf(tmp_path / "b.pdf")

    def output(*options):
        with pytest.raises(SystemExit) as stop:
            main(["check", "a.docx", "b.pdf", *options])
        assert stop.value.code == 0
        return capsys.readouterr().out.splitlines()

    assert any("b.pdf, page 2: The café closes at noon." in line for line in output())
    assert json.loads(output("--format", "jsonl")[0])["evidence"]["page"] == 1
    assert output("--format", "csv")[0].endswith(",cited,source_page")
