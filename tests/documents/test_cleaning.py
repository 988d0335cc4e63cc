import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_structsim import clean


@pytest.mark.parametrize(
    ("original", "text"),
    [
        ("It isn’t “paid”.", 'It isn\'t "paid".'),
        ("\ufeff Take\xa05\u200b0  mg\tnow \n", "Take 50 mg now"),
        ("The ﬁle of ５ cafe\u0301s", "The file of 5 cafés"),
        ("10² m², 1½ cups, ① and 5㎡", "10² m², 1½ cups, ① and 5㎡"),
        ("10\u202f000 people at −5", "10000 people at -5"),
        ("a wrapped\r\nline, well-\nknown, hy\xad\nphen", "a wrapped line, well-known, hyphen"),
        ("Title\n\nBody.\n\nMore", "Title. Body. More"),
        ("Do:\n- this\n- that\n1. one\n2) two", "Do: this. that. one. two"),
        ("# Dose\nTake **two** pills", "Dose. Take two pills"),
        ("He was aged\n12. Then he left", "He was aged 12. Then he left"),
        ("\x1b[1mIt\x1b[0m \x1b[31mfailed", "It failed"),
        ("It rains\nThe road is wet", "It rains. The road is wet"),
        ("I met Nora\nLindqvist today", "I met Nora Lindqvist today"),
        ("Say **it, (twice)** now", "Say it, (twice) now"),
        ("3–5 days, 9%–12% – at $5-$10, or -$2", "3-5 days, 9%-12% – at $5 - $10, or -$2"),
        ("~2 GB (~$1.50), not ~1.2.3, ~2/x or 1~2", "~ 2 GB (~ $1.50), not ~1.2.3, ~2/x or 1~2"),
        ("• One", "One"),
        ("> 5 mg", "> 5 mg"),
        ("2**3 is 8", "2**3 is 8"),
        ("a\x00b \ud800", "a b \ufffd"),
        (" \n\u200b", ""),
    ],
)
def test_clean(original, text):
    assert clean(original).text == text


def test_offsets_point_into_the_original():
    cleaned = clean("\ufeff• The ﬁrst\u200b  dose\n\n• isn’t 5\xa0mg")
    for part, own in [("first", "ﬁrst"), ("dose.", "dose"), ("n't 5 mg", "n’t 5\xa0mg")]:
        start = cleaned.text.index(part)
        assert cleaned.original[slice(*cleaned.locate(start, start + len(part)))] == own
    assert [cleaned.text[at:] for at in cleaned.breaks] == ["isn't 5 mg"]


@given(st.text("xy1.-*# \n\r\t\x00\xa0\xad\u200b\u0301ﬁ’•½"))
def test_every_letter_is_found_again(original):
    cleaned = clean(original)
    places = [cleaned.locate(i, i + 1) for i, letter in enumerate(cleaned.text) if letter == "x"]
    assert [start for start, _ in places] == [i for i, x in enumerate(original) if x == "x"]
    assert all(start < end <= len(original) for start, end in places)


@pytest.mark.parametrize(
    ("original", "text"),
    [
        ("Tom &amp; Jo paid &#36;5&nbsp;each", "Tom & Jo paid $5 each"),
        ("&lt;b&gt;bold&lt;/b&gt; and &amp;amp;", "<b>bold</b> and &amp;"),
        ('<p>It is <a href="x">very <B>late</B></a>.</p>', "It is very late."),
        ("<h1>Returns</h1><p>None</p>", "Returns. None"),
        ("CO<sub>2</sub> on 10<sup>2</sup> m<sup>2</sup>, 1<sup>st</sup>", "CO2 on 10² m², 1st"),
        ("It is<br/>late<!-- or not -->", "It is late"),
        ("<p>Hi<script>run()</script></p>", "Hi"),
        ("the appli-\ncation, main -\ntenance, re- duced", "the application, maintenance, reduced"),
        ("Kuber-\nnetes, a Linux-\nbased, long-\nterm", "Kubernetes, a Linux-based, long-term"),
        ("pre-\nand post-war, a thous-\nand", "pre- and post-war, a thousand"),
        ("the beneﬁ ts of the ef-\nﬁcient staﬀ room", "the benefits of the efficient staff room"),
    ],
)
def test_markup_goes_and_broken_words_are_mended(original, text):
    assert clean(original).text == text


@pytest.mark.parametrize(
    "text",
    [
        "What does <b> do?",
        "What does <br> do?",
        "What does <!-- x --> do?",
        "Why does <div>a</div> break?",
        'Why does <img src="a.png"> fail?',
        "What does **kwargs do in f(**a, **b)?",
        "Is x** 2 valid?",
        "(a) applies",
        "* means all",
        "# of users",
        "What goes between <b> and </b>?",
        "Why does `<b>x</b>` fail?",
        "Why does <script>alert(1)</script> run?",
        "Set <price>5</price> in a List<String>.",
        "It costs <del>$9</del> $5.",
        "If a<b and c>d, AT&T wins R&D; see ?a=1&copy=2.",
        "Both pre- and post-war, in- or outside.",
        "It was a dash - board members left, and x - ray is no word.",
    ],
)
def test_what_only_looks_like_markup_or_a_break_stays(text):
    assert clean(text).text == text


@pytest.mark.parametrize("gap", ["\n", "\r\n", " \n  ", "  ", "\xa0", "\t"])
@pytest.mark.parametrize(
    "text",
    [
        "Yesterday President Obama told The Times that the talks would go on for a very long time.",
        "Rome - the capital - had 10 000 people on May 5 100 years ago.",
        "- 5 degrees is cold.",
        "Then 3 * 4 + 1 > x ranks # 1.",
        "He left. 12. That is (a) odd or b) approx. 5 times worse.",
        "What goes between <b> and </b> in **bold text** or in <br> tags?",
    ],
)
def test_any_one_space_may_be_wider_or_a_line_wrap(text, gap):
    expected = clean(text)
    for at in (i for i, letter in enumerate(text) if letter == " "):
        found = clean(text[:at] + gap + text[at + 1 :])
        assert (found.text, found.breaks) == (expected.text, ())


def test_offsets_hold_through_every_pass():
    cleaned = clean("<p>The <b>appli-\ncation</b>  of Jo&rsquo;s</p>")
    for part, own in [("application", "appli-\ncation"), ("Jo's", "Jo&rsquo;s")]:
        start = cleaned.text.index(part)
        assert cleaned.original[slice(*cleaned.locate(start, start + len(part)))] == own


def test_treebank_brackets_are_brackets():
    assert clean("Rome -LRB-Italy-RRB- is old.").text == "Rome (Italy) is old."
