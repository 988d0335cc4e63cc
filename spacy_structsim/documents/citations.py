"""Citation markers: [1], [^1], (Harlow, 2019), [Source: guide.pdf], 【4:0†source】."""

import re
from collections.abc import Iterator

from spacy_structsim.documents.mapped import MappedText
from spacy_structsim.documents.words import is_word, listed, patterns
from spacy_structsim.lexicon.morphology import noun_class

__all__ = ["NOTE_LABEL", "NOTE_MARK", "without_citations"]

NOTE_MARK = re.compile(r" ?(\[(?:\d{1,4}|\^[\w-]{1,40})\])")
NOTE_LABEL = re.compile(rf"{NOTE_MARK.pattern}:? (?=\S)")  # what a footnote starts with
_AUTHOR = r"(?:see |e\.g\.,? )?[A-Z][\w'-]+(?:(?:,| and| &|, and|, &) [A-Z][\w'-]+){0,4}"
_WORK = rf"{_AUTHOR}(?: et al\.?)?,? (?:1[89]|20)\d\d[a-z]?(?:, pp?\. ?[\d–-]+)?"
_MARKER = re.compile(
    rf"(?:,(?= \[\^?\d))? ?(?:(?i:{patterns('citation').pattern})"
    rf"|(?P<work>[(\[]{_WORK}(?:; {_WORK})*[)\]]))"
    r"|(?:(?<=[a-z]{4})|(?<=[.,;])|(?<=\b\d{4}))(?P<raised>[¹²³⁴-⁹][⁰¹²³⁴-⁹]?)(?=[\s.,]|$)"
)
_BEFORE_VALUES, _MEASURES = listed("words before a value"), listed("units with powers")


def without_citations(text: MappedText) -> MappedText:
    """The text, less its markers.

    >>> without_citations(MappedText.of("It fell [1][2] (Lee, 2019), and x[1] is [2, 3].")).text
    'It fell, and x[1] is [2, 3].'
    """
    return text.edited(_markers(text.text)).strip()


def _markers(text: str) -> Iterator[tuple[int, int, str]]:
    done = -1
    for found in _MARKER.finditer(text):
        before = text[max(0, found.start() - 30) : found.start()].rpartition(" ")[2]
        if found.start() == done or _is_citation(found, before):
            done = found.end()
            yield *found.span(), ""


def _is_citation(found: re.Match[str], before: str) -> bool:
    """ "(Paris, 2019)" is a fact, and so are "x[1]", "the range [1, 5]" and "ten metres²"."""
    if found["work"]:
        kind = noun_class(re.split(r"[ ,]", found["work"][1:].lower())[0])
        is_cited = "," in found["work"] or "et al" in found["work"] or kind in ("", "person")
        return is_cited and kind not in ("time", "location")
    if found["raised"]:
        return before.lower() not in _MEASURES
    if not re.fullmatch(r",? ?\[[\d ,;–-]+\]", found[0]):
        return True
    if found[0][0] == "[" and re.search(r"[A-Za-z_]$", before):
        return (
            len(before) > 2
            and (is_word(before) or before.istitle())
            and before.lower() not in _BEFORE_VALUES
        )
    return before.lower() not in _BEFORE_VALUES
