import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_structsim import StructSimError
from spacy_structsim.documents.blocks import blocks_of
from spacy_structsim.documents.reading import document_of
from spacy_structsim.documents.wordings import claimed, stated
from spacy_structsim.jobs.diff.segments import segments_of

PIECES = [
    *"\n\n\n  |||,,;:=*_`#>-[](){}\"'\\\t\r\0\ufeff•é5",
    *("\n\n", "- ", "1. ", "**", "```", ": ", "---", "\n|-|-|\n", "](u)", "[1]"),
    *("<p>", "</p>", "<table>", "</table>", "<tr>", "<td>", "<td colspan=2>", "<li>", "<ul>"),
    *("</ul>", "<dt>", "</dt>", "<dd>", "<!--", "-->", "<![", "&amp;", "<b>", "</b>"),
    *("☐", "[x] ", "?", "<input disabled>", "<a href=u>", "<select>", "<option selected>", "<x-y>"),
    *("a:\n  b: ", "[s]\nk = ", "<button>", "</x-y>", "![", "<sup>", "<br>", "2.1 ", "Section 4"),
    *('{"a": ', '"name"', "true", "Ola", "price", "Myths", "It includes:", "That is false."),
]


def blocks(text):
    return blocks_of(document_of(text))


def test_a_block_has_its_place_and_its_context():
    text = "# Cover\r\n## Home\r\nIt does *not* cover:\r\n- [flood](/damage) damage\r\n"
    *_, item = blocks(text)
    assert (item.kind, item.text.text, item.stance) == ("item", "flood damage", "negated")
    assert (item.headings, item.lead) == (("Cover", "Home"), "It does not cover:")
    assert text[slice(*item.extent)] == "flood](/damage) damage"
    assert item.statement.text == "It does not cover flood damage."


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("It is 2*3*4, as __init__ says.", ["It is 2*3*4, as __init__ says."]),
        ("> 5 mg is toxic.", ["> 5 mg is toxic."]),
        ("1962.", ["1962."]),
        ("    It is indented.", ["It is indented."]),
        ("<div> is a tag, like `<b>x</b>`.", ["<div> is a tag, like <b>x</b>."]),
        ("He was aged\n12. Then he left.", ["He was aged 12.", "Then he left."]),
        ("In May, we left\nthe town, and slept.", ["In May, we left the town, and slept."]),
        ("It has 48,000 books\nand 3,000 maps", ["It has 48,000 books and 3,000 maps"]),
        ("It stops if x=1, y=2.", ["It stops if x=1, y=2."]),
        ("[Ann]: Yes.", ["[Ann]: Yes."]),
        ("[Score]: 4.5/5", ["[Score]: 4.5/5"]),
        ("See [it].\n\n[it]: docs/a.md", ["See it."]),
        ("It takes ~~5 days, or ~~$9.", ["It takes ~~5 days, or ~~$9."]),
        ("~~~~~~\n\nIt rains. It pours.", ["~~~~~~", "It rains.", "It pours."]),
        ("Go --> left.\n\n<!-- It rains.", ["Go --> left.", "<!-- It rains."]),
        ("It rains.\0\0", ["It rains."]),
        ("| Plan | Price |\n|-|-|\n| Pro | $5 | no refunds |", ["Pro", "$5 | no refunds"]),
        ("> Sign | Use\n> -|-\n> `a\\|b` | `c|d`", ["a|b", "c|d"]),
        ('{"tags": [["red", "blue"], ["green"]]}', ["red", "blue", "green"]),
        ("{It is} not JSON.", ["{It is} not JSON."]),
        ("It costs ~~$9~~ $5.", ["It costs $5."]),
        ("<p>It is 10<sup>2</sup> m &lt;b&gt;x&lt;/b&gt;.</p>", ["It is 10² m <b>x</b>."]),
        ("<table><tr><td><p>One.</p><p>Two.</p></td></tr></table>", ["One.", "Two."]),
    ],
)
def test_prose_is_not_taken_for_markup_or_data(text, words):
    assert [block.text.text for block in blocks(text)] == words


@pytest.mark.parametrize(
    "page",
    [
        "<p><s>Old.</p><p>Seen.</p>",
        "<div><p hidden>Old.</div>Seen.",
        "<p hidden>Old.<h2>Seen.</h2>",
        "<ul><li hidden>Old.</ul>Seen.",
        "<ul><li hidden>Old.<ul><li>Old.</ul><li>Seen.</ul>",
        "<table><tr hidden><td>Old.<tr><td>Seen.</table>",
        "<select><option hidden>Old.<option>Seen.</select>",
        "<div><div hidden><div>Old.</div>Old.</div>Seen.</div>",
    ],
)
def test_hidden_text_ends_where_a_browser_ends_it(page):
    assert [block.text.text for block in blocks("<!doctype html>" + page)] == ["Seen."]


@pytest.mark.parametrize(
    ("text", "statement"),
    [
        ('name,motto\nOla,"Eat, sleep"', "The motto of Ola is Eat, sleep."),
        ("Plan,Price\nBasic,$5\n \nPro,$12", "The price of the Pro plan is $12."),
        ("Plan,Price\nBasic,$5\n\nName,Age\nOla,30", "The age of Ola is 30."),
        ("Our plans,,\n,,\nPlan,Price,\nPro,$12,", "The price of the Pro plan is $12."),
        ('Plan,Price\n"Basic\nline",$5\nPro,$12', "The price of the Pro plan is $12."),
        ("Founded,Price,Plan\n1902,$12,Pro", "The price of the Pro plan is $12."),
        ('[["name", "age"], ["Ola", 30]]', "The age of Ola is 30."),
        ('Data:\n```json\n{"name": "Ola", "heightCm": 1}\n```', "Name: Ola."),
        (
            "<table><tr><th>Name<th>City<th>Age<tr><td>Ola<td rowspan=2>Oslo<td>30"
            "<tr><td>Ben<td>52</table>",
            "The age of Ben is 52.",
        ),
        (
            "<table><tr><th rowspan=2>Name<th colspan=2>Score<tr><th>low<th>high"
            "<tr><td>Ola<td>1<td>9</table>",
            "The score high of Ola is 9.",
        ),
    ],
)
def test_a_field_is_worded_with_its_own_record(text, statement):
    assert statement in [block.statement.text for block in blocks(text)]


@pytest.mark.parametrize("text", ["[" * 500 + "]" * 500, "> " * 500 + "It rains."])
def test_what_is_nested_too_deep_is_refused(text):
    with pytest.raises(StructSimError, match="Flatten"):
        blocks(text)


@settings(max_examples=500, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_is_read_and_every_place_is_inside_it(text):
    found = blocks(text)
    assert all(0 <= x.extent[0] <= x.extent[1] <= len(text) for x in segments_of(document_of(text)))
    claims, skipped = claimed(found, text, lambda words: len(words) % 2 == 0)
    extents = [x.extent or x.text.extent for x in (*claims, *stated(found))]
    assert all(0 <= start <= end <= len(text) for start, end in filter(None, extents + skipped))


def test_a_turn_stands_under_its_speaker():
    first, second = blocks("Ana: I moved your meeting.\nBen: Thanks, I'm free then.")
    assert (first.headings, second.headings) == (("Ana",), ("Ben",))
