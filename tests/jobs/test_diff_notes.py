"""Footnotes in `diff`: a note goes with its sentence, and its number is only a number."""

from io import BytesIO
from zipfile import ZipFile

import pytest

from spacy_structsim import check, diff
from spacy_structsim.documents.reading import binary_document

PARKING = "Parking is free.", "The garage closes at night."
FEES = "Fees are due.", "All sums are in euros."
PETS = "Pets are banned.", "Guide dogs are welcome."
W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def word(*parts):
    body = notes = ""
    for k, (sentence, note) in enumerate(parts, 1):
        body += f'<w:p><w:r><w:t>{sentence}</w:t><w:footnoteReference w:id="{k}"/></w:r></w:p>'
        notes += f'<w:footnote w:id="{k}"><w:p><w:r><w:t> {note}</w:t></w:r></w:p></w:footnote>'
    with ZipFile(file := BytesIO(), "w") as package:
        package.writestr(
            "word/document.xml", f"<w:document {W}><w:body>{body}</w:body></w:document>"
        )
        package.writestr("word/footnotes.xml", f"<w:footnotes {W}>{notes}</w:footnotes>")
    return binary_document(file.getvalue(), "a.docx")


def typed(*parts, mark="[{}]", label="[{}]"):
    body = " ".join(x[0] + mark.format(k) for k, x in enumerate(parts, 1))
    return body + "\n\n" + "\n".join(f"{label.format(k)} {x[1]}" for k, x in enumerate(parts, 1))


def markdown(*parts):
    return typed(*parts, mark="[^{}]", label="[^{}]:")


@pytest.fixture(params=[word, markdown, typed])
def write(request):
    return request.param


def test_a_new_note_only_renumbers_the_others(nlp, write):
    result = diff(nlp, write(FEES, PETS), write(PARKING, FEES, PETS))
    assert [(x.status, x.new.text) for x in result.flagged] == [("added", x) for x in PARKING]
    assert [y.kind for x in result for y in x.differences] == ["numbering"] * 2


def test_notes_that_change_sentences_are_flagged(nlp, write):
    result = diff(nlp, write(FEES, PETS), write((FEES[0], PETS[1]), (PETS[0], FEES[1])))
    assert [x.new.text for x in result.flagged] == [FEES[0], PETS[0]]
    assert result.flagged[0].differences[0].label == f'context: "{FEES[1]}" vs "{PETS[1]}"'


def test_an_edited_note_is_flagged_once(nlp, write):
    result = diff(nlp, write(FEES, PETS), write(FEES, (PETS[0], "Guide dogs are not welcome.")))
    assert [x.old.text for x in result.flagged] == [PETS[1]]


def test_a_note_supports_a_claim(nlp, write):
    assert [x.status for x in check(nlp, PETS[1], write(FEES, PETS))] == ["supported"]


@pytest.mark.parametrize(
    "new", ["Tea[2] beats milk[1].", "Tea[1] beats milk.", "Tea[1] beats milk[3]."]
)
def test_marks_that_are_exchanged_lost_or_lead_nowhere_are_flagged(nlp, new):
    notes = "\n\n[1] It is green.\n[2] It is cold."
    assert len(diff(nlp, "Tea[1] beats milk[2]." + notes, new + notes).flagged) == 1
