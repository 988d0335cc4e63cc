"""What counts letter by letter, and is lost in a segment's words: link targets and inline code."""

import html
import re
from bisect import bisect_left
from collections.abc import Iterator, Set

from spacy_structsim.compare.results import Difference
from spacy_structsim.documents.mapped import MappedText, Range
from spacy_structsim.jobs.diff.judging import Assessment
from spacy_structsim.jobs.diff.pairing import Edit, Run
from spacy_structsim.jobs.diff.tracking import untracked

__all__ = ["Literals", "by_literals"]

# A target that starts with "#" leads within the document, and changes with its headings.
_PATTERNS = {
    "link": r"""\]\(<?(?!#)([^\s<>()]{1,2000})|<a\s[^<>]{0,500}?href=["'](?!#)([^"'<>]{1,2000})""",
    "symbol": r"(?<!`)`([^`\n]{1,200})`|<code>([^<\n]{1,200})</code>",
}


class Literals:
    """Those of one version, by kind. Each stands where it touches the words that it goes with."""

    def __init__(self, original: str) -> None:
        self._original = original
        self._found = {
            kind: sorted(map(self._placed, re.finditer(pattern, original)))
            for kind, pattern in _PATTERNS.items()
        }

    def _placed(self, found: re.Match[str]) -> tuple[int, Range]:
        extent = found.span(found.lastindex or 0)
        if found[0].startswith("<a"):
            return self._original.find(">", found.end(), found.end() + 500) + 1, extent
        return (found.start() if found[0].startswith("]") else extent[0]), extent

    def within(self, run: Run, kind: str) -> dict[str, Range]:
        """Each text, with its range."""
        found = self._found[kind]
        if not found or run[0].kind == "code":
            return {}
        bounds = run[0].extent[0], run[-1].extent[1] + 1
        first, last = (bisect_left(found, at, key=lambda x: x[0]) for at in bounds)
        return {html.unescape(self._original[slice(*x)]): x for _, x in found[first:last]}


def by_literals(edit: Edit, old: Literals, new: Literals, ignored: Set[str]) -> Assessment:
    """Unsure, if one has given way to another. One that only came or went is a change of format."""
    found = tuple(x for x in _differences(edit, old, new) if x.kind not in ignored)
    return Assessment("same" if all(x.kind == "tracking" for x in found) else "unsure", found)


def _differences(edit: Edit, old: Literals, new: Literals) -> Iterator[Difference]:
    for kind in _PATTERNS if not edit.is_equal else ("link",):
        a, b = old.within(edit.old, kind), new.within(edit.new, kind)
        for x, y in zip([x for x in a if x not in b], [y for y in b if y not in a], strict=False):
            bare = {untracked(MappedText.of(text)).text for text in (x, y)}
            yield Difference("tracking" if len(bare) == 1 else kind, a[x], b[y])
