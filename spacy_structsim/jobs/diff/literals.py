"""What counts letter by letter, and is lost in a segment's words: link targets and inline code."""

import html
import re
from bisect import bisect_left
from collections.abc import Iterator, Set

from spacy_structsim.compare.results import Difference
from spacy_structsim.documents.mapped import MappedText, Range, hull
from spacy_structsim.jobs.diff.judging import Assessment
from spacy_structsim.jobs.diff.pairing import Edit, Run
from spacy_structsim.jobs.diff.tracking import untracked

__all__ = ["Literals", "by_literals"]

_CODE = re.compile(r"(?<!`)`([^`\n]{1,200})`|<code>([^<\n]{1,200})</code>")


class Literals:
    """Those of one version, by kind."""

    def __init__(self, original: str) -> None:
        self._original = original
        self._code = [found.span(found.lastindex or 0) for found in _CODE.finditer(original)]

    def within(self, run: Run, kind: str) -> dict[str, Range]:
        """Each text, with its range."""
        if kind == "link":
            return {link.text: hull([link.extent]) for segment in run for link in segment.links}
        if run[0].kind == "code":
            return {}
        bounds = run[0].extent[0], run[-1].extent[1] + 1
        first, last = (bisect_left(self._code, at, key=lambda x: x[0]) for at in bounds)
        return {html.unescape(self._original[slice(*x)]): x for x in self._code[first:last]}


def by_literals(edit: Edit, old: Literals, new: Literals, ignored: Set[str]) -> Assessment:
    """Unsure, if one has given way to another. One that only came or went is a change of format."""
    found = tuple(x for x in _differences(edit, old, new) if x.kind not in ignored)
    return Assessment("same" if all(x.kind == "tracking" for x in found) else "unsure", found)


def _differences(edit: Edit, old: Literals, new: Literals) -> Iterator[Difference]:
    for kind in ("link", "symbol") if not edit.is_equal else ("link",):
        a, b = old.within(edit.old, kind), new.within(edit.new, kind)
        gone, come = [x for x in a if x not in b], [y for y in b if y not in a]
        if edit.is_equal and len(a) == len(b):  # each is in its place, so two may have swapped
            gone, come = (
                [x for x, y in zip(p, q, strict=True) if x != y] for p, q in ((a, b), (b, a))
            )
        for x, y in zip(gone, come, strict=False):
            bare = {untracked(MappedText.of(text)).text for text in (x, y)}
            yield Difference("tracking" if len(bare) == 1 else kind, a[x], b[y])
