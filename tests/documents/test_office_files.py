"""What Word and PDF files show besides the text of their pages."""

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from reportlab.pdfgen.canvas import Canvas

from spacy_structsim import check, diff, read_document
from spacy_structsim.cli.files.prose import read_prose
from tests.documents.test_files import sentences, write_fee, write_pages


def add_xml(paragraph, xml):
    paragraph._p.extend(parse_xml(f"<w:p {nsdecls('w', 'r', 'w14')}>{xml}</w:p>"))


def add_link(paragraph, target):
    key = paragraph.part.relate_to(target, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
    add_xml(paragraph, f'<w:hyperlink r:id="{key}"><w:r><w:t>the portal</w:t></w:r></w:hyperlink>')


def field(code, shown="", data=""):
    return (
        f'<w:r><w:fldChar w:fldCharType="begin">{data}</w:fldChar></w:r>'
        f'<w:r><w:instrText>{code}</w:instrText></w:r><w:r><w:fldChar w:fldCharType="separate"/>'
        f'</w:r><w:r><w:t>{shown}</w:t></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>'
    )


def write_lease(path, **changes):
    values = {"header": "Draft 1", "footer": "Calls cost $2.", "comment": "The rent is $900."}
    values |= {"link": "/pay", "margin_link": "/help", "page": "1", "box": "0", "choice": "0"}
    values |= changes
    document = docx.Document()
    document.add_heading("Common myths")
    document.add_paragraph("Rent is optional.")
    document.add_heading("Terms")
    add_link(paragraph := document.add_paragraph("Pay at "), values["link"])
    document.add_comment(paragraph.runs[0], values["comment"], author="Ann")
    box = f'<w:ffData><w:checkBox><w:default w:val="{values["box"]}"/></w:checkBox></w:ffData>'
    add_xml(paragraph := document.add_paragraph(), field("FORMCHECKBOX", data=box))
    paragraph.add_run("The landlord pays for heating.")
    entries = '<w:listEntry w:val="month"/><w:listEntry w:val="year"/>'
    choices = f'<w:ffData><w:ddList><w:result w:val="{values["choice"]}"/>{entries}</w:ddList>'
    add_xml(
        document.add_paragraph("It runs for a "),
        field("FORMDROPDOWN", data=choices + "</w:ffData>"),
    )
    document.add_heading("More myths")
    section = document.sections[0]
    section.header.paragraphs[0].text = values["header"]
    section.footer.paragraphs[0].text = values["footer"]
    add_link(section.footer.add_paragraph("Ask at "), values["margin_link"])
    add_xml(section.footer.add_paragraph("Page "), field(" PAGE ", values["page"]))
    document.save(path)
    return read_document(path)


@pytest.fixture(scope="module")
def lease(tmp_path_factory):
    return write_lease(tmp_path_factory.mktemp("lease") / "a.docx")


@pytest.mark.parametrize(
    ("change", "label"),
    [
        ({"header": "Draft 2"}, 'number: "1" vs "2"'),
        ({"footer": "Calls cost $3."}, 'number: "$2" vs "$3"'),
        ({"comment": "The rent is $800."}, 'number: "$900" vs "$800"'),
        ({"link": "/pay?a=1&b=2"}, 'link: "/pay" vs "/pay?a=1&b=2"'),
        ({"margin_link": "/faq"}, 'link: "/help" vs "/faq"'),
        ({"box": "1"}, 'state: "☐" vs "☒"'),
        ({"choice": "1"}, '"a month" vs "a year"'),
    ],
)
def test_a_change_outside_words_body_text_is_flagged(nlp, lease, tmp_path, change, label):
    (found,) = diff(nlp, lease, write_lease(tmp_path / "b.docx", **change)).flagged
    assert label in found.differences[0].label


def test_a_page_number_is_no_change(nlp, lease, tmp_path):
    assert not diff(nlp, lease, write_lease(tmp_path / "b.docx", page="7")).flagged


def test_a_footer_is_evidence_and_a_comment_or_an_empty_box_is_not(nlp, lease):
    claims = ["Calls cost $2.", "The rent is $900.", "The landlord pays for heating."]
    result = check(nlp, claims, lease)
    assert [x.status for x in result] == ["supported", "not_found", "not_found"]
    assert result.claims[0].evidence.text == "Calls cost $2."


@pytest.mark.parametrize(
    ("attributes", "is_hidden"),
    [
        *((f'w:val="{x}"/', True) for x in ("1", "true", "on")),
        *((f'w:val="{x}"/', False) for x in ("0", "false", "off")),
        ("></w:vanish", True),
    ],
)
def test_each_spelling_of_hidden_text(tmp_path, attributes, is_hidden):
    hidden = f"<w:r><w:rPr><w:vanish {attributes}></w:rPr><w:t>un</w:t></w:r>"
    write_fee(tmp_path / "a.docx", hidden + "<w:r><w:t>paid.</w:t></w:r>")
    assert sentences(tmp_path / "a.docx") == [f"The fee is {'un' * (not is_hidden)}paid."]


def test_a_style_hides_text_unless_the_run_or_a_second_style_undoes_it(tmp_path):
    document = docx.Document()
    for name, kind in (("Note", WD_STYLE_TYPE.PARAGRAPH), ("Secret", WD_STYLE_TYPE.CHARACTER)):
        base = document.styles.add_style(name + " base", kind)
        base.font.hidden = True
        document.styles.add_style(name, kind).base_style = base
    document.add_paragraph("One.", "Note")
    document.add_paragraph("Two.").add_run(" Three.", "Secret")
    document.add_paragraph().add_run("Four.", "Secret").font.hidden = False
    document.add_paragraph(style="Note").add_run("Five.", "Secret")
    document.save(tmp_path / "a.docx")
    assert sentences(tmp_path / "a.docx") == ["Two.", "Four.", "Five."]


def test_a_row_that_starts_late_keeps_its_columns(nlp, tmp_path):
    document = docx.Document()
    table = document.add_table(0, 3)
    for words in (["Plan", "Price", "Deposit"], ["Basic", "$5", "$50"], ["", "$9", "$70"]):
        row = table.add_row()
        for cell, text in zip(row.cells, words, strict=True):
            cell.text = text
    document.save(tmp_path / "a.docx")
    row._tr.remove(row._tr.tc_lst[0])
    row._tr.get_or_add_trPr().append(parse_xml(f'<w:gridBefore {nsdecls("w")} w:val="1"/>'))
    document.save(tmp_path / "b.docx")
    result = diff(nlp, *(read_document(tmp_path / x) for x in ("a.docx", "b.docx")))
    assert not result.flagged
    assert result.changes[-1].new.context[-1] == "Deposit"


def write_form(path, rent="500", heating=False, term="m", who="buyer", note="Ask Ann.", link="/a"):
    canvas = Canvas(str(path))
    form = canvas.acroForm
    canvas.drawString(72, 740, "The rent is")
    form.textfield(name="rent", value=rent, x=135, y=735, width=40, height=18)
    canvas.drawString(180, 740, "dollars.")
    form.checkbox(name="heating", checked=heating, x=72, y=698, size=12)
    canvas.drawString(90, 700, "The landlord pays for heating.")
    for x, name in ((72, "buyer"), (200, "seller")):
        form.radio(name="who", value=name, selected=who == name, x=x, y=658, size=12)
        canvas.drawString(x + 18, 660, f"The {name} signs.")
    options = [("A month", "m"), ("A year", "y")]
    form.choice(name="term", tooltip="Term", value=term, options=options, x=72, y=600, height=18)
    canvas.drawString(72, 560, "Pay online.")
    canvas.linkURL(link, (72, 556, 140, 572))
    canvas.textAnnotation(note, (400, 500, 420, 520))
    canvas.save()
    return read_document(path)


@pytest.mark.parametrize(
    "change",
    [
        {"rent": "900"},
        {"heating": True},
        {"term": "y"},
        {"who": "seller"},
        {"note": "Ask Ben."},
        {"link": "/b"},
    ],
)
def test_a_change_to_a_pdf_form_is_flagged(nlp, tmp_path, change):
    old = write_form(tmp_path / "a.pdf")
    assert diff(nlp, old, write_form(tmp_path / "b.pdf", **change)).flagged


def test_a_pdf_form_is_read_with_its_fields_in_place(nlp, tmp_path):
    claims = {
        "The rent is 500 dollars.": True,
        "The landlord pays for heating.": False,
        "The buyer signs.": True,
        "The seller signs.": False,
        "The term is a month.": True,
    }
    result = check(nlp, list(claims), write_form(tmp_path / "a.pdf"))
    assert {x.text: x.status == "supported" for x in result} == claims


@pytest.mark.parametrize(
    "before", [b"\n", b"\xef\xbb\xbf", b"Content-Type: a/b\r\n\r\n", bytes(999)]
)
def test_a_pdf_may_have_bytes_before_its_header(tmp_path, before):
    write_pages(path := tmp_path / "a", [{700: "It rains."}])
    path.write_bytes(before + path.read_bytes())
    assert sentences(path) == ["It rains."]
    assert read_prose(str(path)).text == "It rains.\n"


def test_text_that_mentions_the_header_is_no_pdf(tmp_path):
    (tmp_path / "a").write_text("It starts with %PDF-1.7\n\n```\n%PDF-1.7\n1 0 obj\n```")
    assert sentences(tmp_path / "a")[0] == "It starts with %PDF-1.7"


def test_a_superscript_is_one_in_the_text_of_a_word_file(nlp, tmp_path):
    document = docx.Document()
    power = document.add_paragraph("A vial holds 10").add_run("6")
    power.font.superscript = power.bold = True
    document.paragraphs[0].add_run(" cells.")
    document.save(tmp_path / "a.docx")
    (change,) = diff(nlp, read_document(tmp_path / "a.docx"), "A vial holds 106 cells.").flagged
    assert change.old.text == "A vial holds 10⁶ cells."
