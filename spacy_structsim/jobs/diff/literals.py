"""What counts letter by letter, and is lost in a segment's words: link targets and inline code."""

import html
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Set

from spacy_structsim.compare.results import Difference
from spacy_structsim.documents.mapped import MappedText, Range, hull
from spacy_structsim.jobs.diff.judging import Assessment
from spacy_structsim.jobs.diff.pairing import Edit, Run
from spacy_structsim.jobs.diff.tracking import untracked

__all__ = ["Literals", "by_literals"]

_CODE = re.compile(r"(?<!`)`([^`\n]{1,200})`|<code>([^<\n]{1,200})</code>")

_Found = list[tuple[str, Range]]


class Literals:
    """Those of one version, by kind."""

    def __init__(self, original: str) -> None:
        self._original = original
        self._code = [found.span(found.lastindex or 0) for found in _CODE.finditer(original)]

    def within(self, run: Run, kind: str) -> _Found:
        """Each text, with its range."""
        if kind == "link":
            return [(link.text, hull([link.extent])) for segment in run for link in segment.links]
        if run[0].kind == "code":
            return []
        bounds = run[0].extent[0], run[-1].extent[1] + 1
        first, last = (bisect_left(self._code, at, key=lambda x: x[0]) for at in bounds)
        return [(html.unescape(self._original[slice(*x)]), x) for x in self._code[first:last]]


def by_literals(edit: Edit, old: Literals, new: Literals, ignored: Set[str]) -> Assessment:
    """Unsure, if one has given way to another. One that only came or went is a change of format."""
    found = tuple(x for x in _differences(edit, old, new) if x.kind not in ignored)
    return Assessment("same" if all(x.kind == "tracking" for x in found) else "unsure", found)


def _differences(edit: Edit, old: Literals, new: Literals) -> Iterator[Difference]:
    for kind in ("link", "symbol") if not edit.is_equal else ("link",):
        a, b = old.within(edit.old, kind), new.within(edit.new, kind)
        if not (edit.is_equal and len(a) == len(b)):  # else each is in its place, and may swap
            a, b = _beyond(a, b), _beyond(b, a)
        for (x, here), (y, there) in zip(a, b, strict=False):
            if x != y:
                bare = {untracked(MappedText.of(text)).text for text in (x, y)}
                yield Difference("tracking" if len(bare) == 1 else kind, here, there)


def _beyond(ours: _Found, theirs: _Found) -> _Found:
    """Those of ours that are left once each of theirs has taken its equal."""
    counts, left = Counter(text for text, _ in theirs), []
    for text, place in ours:
        counts[text] -= 1
        if counts[text] < 0:
            left.append((text, place))
    return left
