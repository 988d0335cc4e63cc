"""Two texts with their differences marked, by underline and number as well as by colour.

Differences may overlap. A word takes the look of the gravest one over it, and each difference puts
its number after its own last word.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

from spacy.tokens import Span

from spacy_structsim.compare.results import Difference
from spacy_structsim.quoting import clipped
from spacy_structsim.render.digest import excerpts, severity
from spacy_structsim.render.page import safe

__all__ = ["marked_pair", "number_badge"]

_GRAVITY = ("conflict", "gap", "wording")
_LONGEST_TOKEN = 200  # characters
_GAP = '<span class="ss-note"> […] </span>'


def marked_pair(differences: Sequence[Difference], a: Span, b: Span, budget: int = 300) -> str:
    """Markup for `page.fragment` or `page.page`. Differences are numbered from 1, as given.

    A text of more than `budget` tokens is cut down to the parts around them.
    """
    sides = ("A", a, [item.a for item in differences]), ("B", b, [item.b for item in differences])
    rows = "".join(
        f'<div class="ss-text"><span class="ss-side">{name}</span> '
        f"<bdi>{_marked(text, differences, places, budget)}</bdi></div>"
        for name, text, places in sides
    )
    return f'<div class="ss-pair">{rows}</div>'


def number_badge(index: int, difference: Difference) -> str:
    """The number by which a view refers to the difference at `index`."""
    look, kind = severity(difference), safe(difference.kind)
    return f'<span class="ss-number ss-{look}" title="{kind}">{index + 1}</span>'


def _marked(
    text: Span, differences: Sequence[Difference], places: list[Span | None], budget: int
) -> str:
    if not text.text.strip():
        return '<span class="ss-note">(blank)</span>'
    parts = excerpts(text, places, budget)
    markup = _GAP.join("".join(_runs(text, part, differences, places)) for part in parts)
    if sum(map(len, parts)) == len(text):
        return markup
    before, after = parts[0].start > text.start, parts[-1].stop < text.end
    return (
        f'{_GAP * before}{markup}{_GAP * after} <span class="ss-note">({len(text):,} tokens)</span>'
    )


def _runs(
    text: Span, part: range, differences: Sequence[Difference], places: list[Span | None]
) -> Iterator[str]:
    """The markup of each run of tokens that lie under the same differences."""
    ranges = [range(place.start, place.end) if place else range(0) for place in places]
    for over, run in groupby(part, lambda i: [k for k, found in enumerate(ranges) if i in found]):
        tokens = [text.doc[i] for i in run]
        words = "".join(
            safe(clipped(token.text, _LONGEST_TOKEN))
            + " " * bool(token.whitespace_ or token.is_space)
            for token in tokens
        )
        if not over:
            yield words
            continue
        look = min((severity(differences[k]) for k in over), key=_GRAVITY.index)
        title = safe(", ".join(f"{k + 1}: {differences[k].kind}" for k in over))
        ending = [k for k in over if min(ranges[k].stop, part.stop) == tokens[-1].i + 1]
        shown = words.rstrip() if ending else words
        yield f'<mark class="ss-{look}" title="{title}">{shown}</mark>'
        yield from (number_badge(k, differences[k]) for k in ending)
        yield words[len(shown) :]
