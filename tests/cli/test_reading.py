import csv
import io
import json
import sys
from itertools import islice

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
import spacy

from spacy_structsim import StructSimError, StructSimWarning
from spacy_structsim.cli.files.columns import pair_columns, text_columns
from spacy_structsim.cli.files.items import read_pairs, read_texts
from spacy_structsim.cli.files.source import BadRowError, Layout
from spacy_structsim.cli.files.table import open_table
from spacy_structsim.errors import InputError

ENGLISH = spacy.blank("en")
HEADER = ["id", "sentence1", "sentence2", "score"]
PAIRS = [
    ("The café opens at nine, daily.", "It is open from 9; come early.", 4.5),
    ('She said "no" to him.', "It costs €5 – that’s cheap.", 0.25),
    ("Turn the alarm on.", "Turn the alarm off.", 1.0),
]
ROWS = [[i, *pair] for i, pair in enumerate(PAIRS, 1)]


def separated(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def xlsx():
    book, file = openpyxl.Workbook(), io.BytesIO()
    sheet = book.create_sheet("Pairs")  # after an empty one
    for row in (["Survey"], [], HEADER, *ROWS):
        sheet.append(row)
    book.save(file)
    return file.getvalue()


def parquet():
    file = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(OBJECTS), file)
    return file.getvalue()


class Pipe(io.RawIOBase):
    def __init__(self, chunks):
        self.chunks, self.left, self.taken = iter(chunks), b"", 0

    def readable(self):
        return True

    def readinto(self, buffer):
        self.left = self.left or next(self.chunks, b"")
        size = min(len(buffer), len(self.left))
        buffer[:size], self.left = self.left[:size], self.left[size:]
        self.taken += size
        return size


@pytest.fixture
def save(tmp_path):
    def save(content, name="pairs.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


def pairs_in(path, layout=None, **options):
    with open_table(path, layout, options.values()) as table:
        columns = pair_columns(table, **options, labelled=True)
        # No-break spaces stay in the cells, for `clean` to replace.
        return [
            (pair.a.replace("\xa0", " "), pair.b.replace("\xa0", " "), pair.label)
            for pair in read_pairs(table, columns, ENGLISH)
        ]


def texts_in(path, layout=None, **options):
    with open_table(path, layout, options.values(), single=True) as table:
        return [(x.id, x.text) for x in read_texts(table, text_columns(table, **options))]


CLEAN = separated()
OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
COMMAS = [[*row[:3], str(row[3]).replace(".", ",")] for row in ROWS]
SAVED = {
    "clean": CLEAN,
    "tabs": separated(delimiter="\t"),
    "bars": separated(delimiter="|"),
    "decimal commas": separated([HEADER, *COMMAS], delimiter=";"),
    "decimal commas, no header": separated(COMMAS, delimiter=";"),
    "separator hint": "sep=;\n" + separated(delimiter=";"),
    "all quoted": separated(quoting=csv.QUOTE_ALL),
    "fenced": f"```csv\n{CLEAN}```\n",
    "crlf": separated(lineterminator="\r\n"),
    "cr": separated(lineterminator="\r"),
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be")},
    "empty rows": "\n" + CLEAN.replace("\n", "\n,,,\n\n"),
    "title": "Survey of pairs,,,\nExported, 2024\n\n" + CLEAN,
    "no header": separated(PAIRS),
    "ids, no header": separated(ROWS),
    "title, no header": "Survey\n" + separated(PAIRS),
    "capitals": separated([["ID", "Sentence 1", "SENTENCE 2", "Score"], *ROWS]),
    "unknown names": separated([["Nr", "Ours", "Theirs", "Mark"], *ROWS]).replace("Nr", ""),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "two files joined": separated([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "NUL": CLEAN.replace("alarm", "ala\0rm") + "\0" * 300,
    "no-break spaces": CLEAN.replace(" ", "\xa0"),
    "json lines": "\n".join(map(json.dumps, OBJECTS)),
    "json array": json.dumps(OBJECTS, indent=2),
    "fenced json lines": "\n".join(["```json", *map(json.dumps, OBJECTS), "```"]),
    "fenced json array": f"```json\n{json.dumps(OBJECTS, indent=2)}\n```\n",
    "xlsx": xlsx(),
    "parquet": parquet(),
}


@pytest.mark.filterwarnings("ignore::spacy_structsim.StructSimWarning")
@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_pairs(save, monkeypatch, way):
    path = save(SAVED[way], "pairs.dat")
    assert pairs_in(path) == PAIRS
    monkeypatch.setattr(
        sys, "stdin", io.TextIOWrapper(io.BufferedReader(Pipe([path.read_bytes()])))
    )
    assert pairs_in("-") == PAIRS


@pytest.mark.parametrize(
    "texts",
    [
        ['"Stop," he said.', 'He said "stop" twice.', '"All of it is quoted."'],
        ['" It opens here .', "It goes on .", 'It closes here . "'],
    ],
)
def test_bare_quotes_are_text(save, texts):
    rows = "".join(f"1\t7\t8\t{text}\tSomething else.\n" for text in texts)
    path = save("\ufeffQuality\t#1 ID\t#2 ID\t#1 String\t#2 String\n" + rows)
    assert pairs_in(path) == [(text, "Something else.", 1) for text in texts]


def test_rows_have_their_first_line_and_all_columns(save):
    with open_table(save('a,b,note,note\n\n"x\ny",z,1,2\nu,v,3,4\n')) as table:
        assert [(row.line, row.cells) for row in table] == [
            (3, {"a": "x\ny", "b": "z", "note": "1", "note_4": "2"}),
            (5, {"a": "u", "b": "v", "note": "3", "note_4": "4"}),
        ]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("9,One, two,Three,1", "5 cells"),
        ("9,One two,1", "ends before"),
        ("9,,Two,1", "'sentence1' is empty"),
        ("9,One,Two,NaN", "holds 'NaN'"),
        ('9,"One, two,Three,1', "quote"),
        (f'9,"{"x" * 1_000_001}",Two,1', "characters long"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_row_is_reported_and_costs_no_other(save, row, message):
    path = save(separated([HEADER, ROWS[0]]) + row + "\n" + separated(ROWS[1:]))
    with pytest.raises(BadRowError, match=f"line 3: .*{message}.*--skip-bad-rows"):
        pairs_in(path)
    with pytest.warns(StructSimWarning, match=f"line 3: .*{message}"):
        assert pairs_in(path, Layout(skip_bad_rows=True)) == PAIRS


def test_a_title_and_a_late_accent_are_reported(save):
    content = "Survey\n" + separated([HEADER, *[ROWS[2]] * 2000, ROWS[0]])
    path = save(content.encode("cp1252"))
    with pytest.warns(StructSimWarning) as notices:
        assert pairs_in(path, Layout(encoding="cp1252"))[-1] == PAIRS[0]
        with pytest.raises(InputError, match=r"line 2003: .*--encoding cp1252"):
            pairs_in(path)
    assert "line 1: skipped as a title" in str(notices[0].message)


def test_standard_input_is_read_as_needed(monkeypatch):
    pipe = Pipe(b"A dog runs.\tA cat sleeps.\n" for _ in range(1_000_000))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(pipe)))
    with open_table("-") as table:
        assert [row.line for row in islice(table, 2000)][-1] == 2000
    assert pipe.taken < 100_000


@pytest.mark.filterwarnings("ignore:.*taken for the columns' names")
def test_unclear_columns_are_listed_and_can_be_named(save):
    path = save("ours,theirs,note,x,y\nA dog runs fast.,A cat sleeps on.,Seen by us both.,yes,3\n")
    with pytest.raises(StructSimError, match=r"--column-a and --column-b.*1 'ours', 2 'theirs'"):
        pairs_in(path)
    with pytest.raises(StructSimError, match="--label-column"):
        pairs_in(path, a="OURS", b="2")
    with pytest.raises(StructSimError, match="--text-column"):
        texts_in(path)
    assert pairs_in(path, a="OURS", b="2", label="x") == [
        ("A dog runs fast.", "A cat sleeps on.", 1)
    ]


@pytest.mark.parametrize("name", ["texts.txt", "texts.csv"])
def test_plain_lines_keep_their_commas(save, name):
    lines = ["Yes, it rains.", '"No," she said, twice.', "It costs 1,000 euros.", "Help"]
    assert texts_in(save("\n".join(lines), name)) == [(None, line) for line in lines]


@pytest.mark.filterwarnings("ignore:.*taken for the columns' names")
def test_single_texts(save):
    assert texts_in(save('Text\n"Yes, it rains."\nNo, never.\n')) == [
        (None, "Yes, it rains."),
        (None, "No, never."),
    ]
    assert texts_in(save("Ticket ID,lang,Complaint\nT1,en,It does not start.\n")) == [
        ("T1", "It does not start.")
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"PK\3\4junk", "damaged"),
        (parquet()[:-20], "damaged"),
        (bytes(range(256)), "not text"),
        (b"a,b\n\x81\xff,x\n", "line 2.*--encoding"),
        (b'{"a": "Hi.", "b": "Bye.", "label": 1}\n{"a": \n', "line 2"),
    ],
    ids=range(6),
)
def test_unreadable_files(save, content, message):
    with pytest.raises(StructSimError, match=message):
        pairs_in(save(content))


@pytest.mark.parametrize(("way", "module"), [("xlsx", "openpyxl"), ("parquet", "pyarrow.parquet")])
def test_a_missing_extra_names_its_install_command(save, monkeypatch, way, module):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(StructSimError, match=f"pip install {module.partition('.')[0]}$"):
        pairs_in(save(SAVED[way]))


@pytest.mark.parametrize("names", [["a", "b"], ["Q1", "Q2"]])
def test_short_names_over_short_texts_are_a_header(tmp_path, names):
    path = tmp_path / "pairs.csv"
    path.write_text(",".join(names) + "\nHi there.,Hello there.\n")
    with open_table(path) as table:
        assert (table.columns, len(list(table))) == (names, 1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be", "utf-32-le"])
@pytest.mark.parametrize("text", ["£5", "It is 20°C ± 2.", "Zoë", "Hi"])
def test_a_short_file_is_decoded(save, encoding, text):
    assert texts_in(save(f"{text}\r\n".encode(encoding), "short.txt")) == [(None, text)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
@pytest.mark.parametrize("start", ["", "a"])
def test_the_first_block_may_end_inside_a_character(save, encoding, start):
    text = start + "👍" * 2000
    assert texts_in(save(text.encode(encoding), "long.txt")) == [(None, text)]


def test_a_line_in_another_encoding_is_not_guessed_at(save):
    line = "It costs €5 at the café.\n"
    path = save(line.encode() + line.encode("cp1252") + line.encode(), "joined.txt")
    with pytest.raises(InputError, match="line 2: this is not text in utf-8"):
        texts_in(path)


def test_cells_keep_their_line_ends_and_spaces(save):
    content = 'a,b\r\n"One.\r\nTwo.",  Three. \r\n  Four., "Five, six."\r\n"7\r8","9\n"\r\n'
    with open_table(save(content)) as table:
        assert [list(row.cells.values()) for row in table] == [
            ["One.\r\nTwo.", "  Three. "],
            ["  Four.", "Five, six."],
            ["7\r8", "9\n"],
        ]


def test_a_guessed_header_is_reported_and_a_row_with_an_id_is_none(save):
    rows = "T2,The printer does not start.\nT3,The screen stays dark all day.\n"
    with pytest.warns(StructSimWarning, match="line 1: taken for the columns' names.*--no-header"):
        assert len(texts_in(save("Nr,Complaint\n" + rows))) == 2
    assert texts_in(save("T1,No sound\n" + rows), Layout(separator=","))[0] == ("T1", "No sound")


def test_a_title_with_a_comma_is_no_row(save):
    with pytest.warns(StructSimWarning, match="skipped as a title"):
        assert texts_in(save("Survey, May\n\ntext,Topic\nIt rains.,sky\n")) == [(None, "It rains.")]
