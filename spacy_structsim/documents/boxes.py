"""Check boxes and radio buttons, as text shows them. Every format's own become ☐ and ☒.

☒ Meals are paid.        Smoker: [ ] Yes [x] No        Meals ☒  Travel ☐
"""

import re
from collections.abc import Iterator

from spacy_structsim.documents.elements import NOTHING
from spacy_structsim.documents.mapped import MappedText

__all__ = ["TICKED", "UNTICKED", "box_of", "is_box", "opening_box", "options_in", "state_of"]

TICKED, UNTICKED = "ticked", "unticked"
# Unicode's own, and what Wingdings' become.
_EMPTY = "☐□▢◻◽⬜❏❐❑❒◯\U0001f78e-\U0001f791\uf0a8\uf06f"
_FULL = "☒☑⊠⌧⮽◉\U0001f518\U0001f5f5\U0001f5f7\U0001f5f9\uf0fe\uf0fd"
_TICKS = "✓✔✅"  # a box only at the start of a line, or in brackets
_CROSSES = "❌❎✗✘"  # likewise, and not ticked
_TYPED = r"(?<!\S)(?:\[[ _]\]|\( \)|\[[{}]\])(?![^\s.,;])"
_BOX = re.compile(rf"[{_EMPTY}{_FULL}][\ufe0e\ufe0f]?|{_TYPED.format('xX' + _TICKS)}")
_OPENING = re.compile(rf"(?:{_BOX.pattern}|[{_TICKS}{_CROSSES}]\ufe0f?|(?:\[\]|\([X*•]\))(?= ))\s*")
_IS_EMPTY = re.compile(rf"[{_EMPTY}{_CROSSES}]|\[[ _]?\]|\( \)")


def box_of(is_ticked: bool) -> str:
    """The character that stands for a control."""
    return "☒" if is_ticked else "☐"


def is_box(text: str) -> bool:
    """Whether it is a box and nothing else."""
    return bool(_BOX.fullmatch(text.strip()))


def state_of(box: str) -> str:
    """`TICKED` or `UNTICKED`."""
    return UNTICKED if _IS_EMPTY.match(box) else TICKED


def opening_box(line: MappedText) -> MappedText:
    """The box that a line starts with, if any, and the space after it."""
    return line[: found.end()] if (found := _OPENING.match(line.text)) else NOTHING


def options_in(text: MappedText) -> Iterator[tuple[MappedText, MappedText]]:
    """The text in parts, each as its box and its words. Either may be empty.

    >>> [(a.text, b.text) for a, b in options_in(MappedText.of("Pets: ☐ cats ☒ dogs"))]
    [('', 'Pets:'), ('☐', 'cats'), ('☒', 'dogs')]
    """
    found = list(_BOX.finditer(text.text))
    if len(found) == 1 and found[0][0] in ("[x]", "[X]") and _is_amid_words(found[0]):
        found = []  # "Replace [x] with a name."
    if not found:
        yield NOTHING, text
        return
    boxes = [text[slice(*x.span())] for x in found]
    starts, ends = [0, *(x.end() for x in found)], [*(x.start() for x in found), len(text)]
    parts = [text[start:end].strip() for start, end in zip(starts, ends, strict=True)]
    if parts[0] and not parts[-1].text.strip("."):  # each box follows its words
        yield from zip(boxes, parts, strict=False)
    else:
        yield from [(NOTHING, parts[0])] * bool(parts[0])
        yield from zip(boxes, parts[1:], strict=True)


def _is_amid_words(box: re.Match[str]) -> bool:
    return box.string[: box.start()].rstrip()[-1:].isalnum() and box.end() < len(box.string)
