import csv
import os
import signal

import openpyxl
import pytest

from spacy_structsim import StructSimError
from spacy_structsim.atomic import atomic_file, write_folder
from spacy_structsim.cli.file_options import OutputOptions
from spacy_structsim.cli.files.table import open_table
from spacy_structsim.cli.files.writing import open_writer
from spacy_structsim.cli.interrupts import Interrupts

COLUMNS = ["text", "score"]
ROWS = [{"text": 'Café, "open"\nall\tday', "score": -0.5}, {"text": "Shut.", "score": 0.25}]
CELLS = ["=1+1", "@SUM(A1)", "-2+3", "+cmd", "\t=1", "-3.5", -2]


def write_all(path, rows=ROWS, **options):
    with open_writer(path, COLUMNS, **options) as write:
        for row in rows:
            write(row)


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl", "xlsx", "parquet"])
def test_what_is_written_reads_back(tmp_path, suffix):
    write_all(tmp_path / f"out.{suffix}")
    with open_table(tmp_path / f"out.{suffix}") as table:
        assert [{**row.cells, "score": float(row.cells["score"])} for row in table] == ROWS


def test_standard_output(capsys):
    write_all(None, ROWS[1:])
    assert capsys.readouterr().out == "text,score\nShut.,0.25\n"
    write_all(None, [{"text": "\x1b[2J", "score": 0.25}], format="table")
    assert capsys.readouterr().out == "text     score\n-------- -----\n\\x1b[2J  0.250\n"


def test_formulas_stay_text_and_numbers_stay_numbers(tmp_path):
    for name in ("out.csv", "out.xlsx"):
        write_all(tmp_path / name, [{"text": cell} for cell in CELLS])
    with (tmp_path / "out.csv").open(newline="") as file:
        found = [row["text"] for row in csv.DictReader(file)]
    assert found == [*(f"'{cell}" for cell in CELLS[:5]), "-3.5", "-2"]
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active["A"][1:]
    assert [cell.value for cell in cells] == [*CELLS[:5], -3.5, -2]
    assert [cell.data_type for cell in cells] == list("sssssnn")


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_an_interrupted_run_keeps_the_earlier_file(tmp_path, suffix, number):
    if signal.getsignal(number) == signal.SIG_IGN:
        pytest.skip("the shell ignores it, as for a job in the background")

    def rows():
        yield from ROWS
        signal.raise_signal(number)

    path = tmp_path / f"out.{suffix}"
    path.write_text("earlier")
    with pytest.raises(SystemExit, match=str(128 + number)), Interrupts() as interrupts:
        interrupts.unwind = True
        write_all(path, rows())
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "earlier")
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL


def test_writing_sets_no_signal_handler(tmp_path):
    before = signal.getsignal(signal.SIGTERM)
    with atomic_file(tmp_path / "file"):
        assert signal.getsignal(signal.SIGTERM) == before


def test_the_input_is_never_overwritten(tmp_path):
    (tmp_path / "in.csv").write_text("mine")
    (tmp_path / "link.csv").symlink_to("in.csv")
    with pytest.raises(StructSimError, match="overwrite the input"):
        OutputOptions(str(tmp_path / "link.csv")).check([str(tmp_path / "in.csv")])


def test_a_private_file_stays_private(tmp_path):
    (tmp_path / "out.csv").touch(0o600)
    write_all(tmp_path / "out.csv")
    assert (tmp_path / "out.csv").stat().st_mode & 0o777 == 0o600


def test_a_folder_is_replaced_whole_or_not_at_all(tmp_path):
    path = tmp_path / "index"
    for text in ("first", "second"):
        write_folder(path, {"meta": text.encode()})
    with pytest.raises(StructSimError, match="Cannot write"):
        write_folder(path, {"meta": b"third", "no/such/folder": b""})
    assert (os.listdir(tmp_path), (path / "meta").read_text()) == (["index"], "second")


def test_a_descriptor_is_appended_to(tmp_path):
    log = tmp_path / "log"
    log.write_bytes(b"earlier\n")
    with log.open("ab") as opened, atomic_file(f"/dev/fd/{opened.fileno()}") as file:
        file.write(b"new\n")
    assert log.read_bytes() == b"earlier\nnew\n"


def test_a_printed_table_shows_markup_as_text_and_cuts_nothing(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "20")
    monkeypatch.setenv("FORCE_COLOR", "1")
    texts = ["[bold]a[/bold]", "[/x]", ":smile:", "w" * 500, *map(str, range(1000, 1100))]
    write_all(None, [{"text": text} for text in texts], format="table")
    shown = "".join(capsys.readouterr().out.split())
    assert all(text in shown for text in texts)
    assert "\x1b" not in shown
