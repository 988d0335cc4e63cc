import zipfile

import openpyxl
import pytest

from spacy_structsim.cli.files.table import open_table
from spacy_structsim.cli.files.writing import open_writer

PAIRS = [["sentence1", "sentence2"], ["It rains.", "It pours."]]
NOTES = [["How to fill this in"], ["Put one pair on each row."]]


def save(path, **sheets):
    book = openpyxl.Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title.replace("_", " "))
        for row in rows:
            sheet.append(row)
    book.save(path)


def write(path, cells):
    with open_writer(path, ["text"]) as write_row:
        for cell in cells:
            write_row({"text": cell})


def read(path):
    with open_table(path) as table:
        return [row.cells["text"] for row in table]


def test_only_text_that_reads_back_the_same_becomes_a_number(tmp_path):
    kept = ["1.10", "1.0", "007", "-0", "1e3", "1234567890123456789", "0.1234567890123456789"]
    write(tmp_path / "out.xlsx", ["1.1", "1", "-3.5", *kept])
    assert read(tmp_path / "out.xlsx") == [1.1, 1, -3.5, *kept]


def test_escapes_are_read_as_their_characters(tmp_path):
    save(tmp_path / "in.xlsx", Data=[["text"], ["One._x000D_\nTwo."], ["my_x0041_file"]])
    assert read(tmp_path / "in.xlsx") == ["One.\r\nTwo.", "my_x0041_file"]


def test_control_characters_are_written_as_excel_does(tmp_path):
    cells = ["One.\r\nTwo.", "a\x0bb", "typed _x000D_"]
    write(tmp_path / "out.xlsx", cells)
    assert read(tmp_path / "out.xlsx") == cells
    with zipfile.ZipFile(tmp_path / "out.xlsx") as book:
        assert b"One._x000D_\nTwo." in book.read("xl/worksheets/sheet1.xml")


def test_a_read_me_is_passed_over(run):
    save("in.xlsx", Read_me=NOTES, Pairs=PAIRS)
    status, out, err = run("score", "in.xlsx")
    assert (status, "It pours." in out) == (0, True)
    assert "reading 'Pairs'. Use --sheet for one of 'Read me'." in err


@pytest.mark.parametrize("first", [NOTES, [["Version", 3], ["Rows", 1]]])
def test_another_first_sheet_gets_advice_about_sheets(run, first):
    save("in.xlsx", Start=first, Pairs=PAIRS)
    status, _, err = run("score", "in.xlsx")
    assert (status, "--separator" in err) == (2, False)
    assert err.endswith("name that with --sheet.\n")
    assert run("score", "in.xlsx", "--sheet", "pairs")[0] == 0
