import pytest

from spacy_structsim.documents.blocks import blocks_of
from spacy_structsim.documents.reading import document_of
from spacy_structsim.documents.selectors import without_elements
from spacy_structsim.errors import SettingsError

PAGE = """<!doctype html><nav class="top bar"><p>Home.</nav>
<ul><li>One.<li>Two.<li>Three.</ul><p>It costs <span id=old>not </span>$5.<img class=ad alt=Ad>"""


@pytest.mark.parametrize(
    ("text", "selectors", "left"),
    [
        (PAGE, [".bar", "#old, .ad", "ul > li:nth-child(2)"], ["One.", "Three.", "It costs $5."]),
        (PAGE, ["nav", "nav p", "li", "p:has(span)"], []),
        ("# Fees\n\nIt is <time>now </time>$5.", ["time"], ["Fees", "It is $5."]),
        ('{"a": "<b>Kept.</b>"}', ["b"], ["Kept."]),
    ],
)
def test_what_matches_is_left_out_and_the_rest_keeps_its_place(text, selectors, left):
    document = without_elements(document_of(text), selectors)
    found = [block.text for block in blocks_of(document)]
    assert (document.text, [x.text for x in found]) == (text, left)
    assert all(
        text[x.extent[0]] == x.text[0] and text[x.extent[1] - 1] == x.text[-1] for x in found
    )


@pytest.mark.parametrize("selector", ["", "p[", "p::before", "@media"])
def test_a_bad_selector_is_refused_in_any_format(selector):
    with pytest.raises(SettingsError, match="no CSS selector"):
        without_elements(document_of('{"a": 1}'), [selector])
