"""Footnotes. A note belongs to the sentence that has its mark, whatever number the mark shows.

Fees are due.[1]          Fees are due.[2]          same: numbering
[1] In euros.      -->    [2] In euros.
"""

from collections.abc import Iterator
from itertools import zip_longest

from spacy_structsim.compare.results import Difference
from spacy_structsim.documents.citations import NOTE_LABEL, NOTE_MARK
from spacy_structsim.documents.mapped import Range
from spacy_structsim.jobs.diff.judging import SAME, Assessment
from spacy_structsim.jobs.diff.pairing import Counterparts, Edit, Run
from spacy_structsim.jobs.diff.segments import Segment

__all__ = ["by_notes", "with_notes"]


def with_notes(segments: list[Segment]) -> list[Segment]:
    """Each mark that has one note leaves the words, and so does that note's label."""
    labelled: dict[str, list[Segment]] = {}
    for segment in segments:
        if segment.kind == "text" and (opening := NOTE_LABEL.match(segment.text.text)):
            labelled.setdefault(opening[1], []).append(segment)
    notes = {label: found[0] for label, found in labelled.items() if len(found) == 1}
    for label, note in notes.items():
        note.number = label
        note.reword(note.text[len(label) :].replaced("^:? "))
    for segment in segments if notes else ():
        text = segment.text
        marks = [x for x in NOTE_MARK.finditer(text.text) if x[1] in notes]
        rest = text.edited((*x.span(), "") for x in marks).strip()
        if marks and rest and segment.kind != "code":
            segment.notes = tuple(notes[x[1]] for x in marks)
            segment.reword(rest)
    return segments


def by_notes(pairs: Counterparts, edit: Edit) -> Assessment:
    """Unsure, if it has gained, lost or exchanged notes that both versions have."""
    old, new = (dict(_kept(pairs, run)) for run in (edit.old, edit.new))
    for a, b in zip_longest(old, new):
        if a is not b:
            found = Difference("context", old[a] if a else None, new[b] if b else None)
            return Assessment("unsure", (found,))
    return SAME


def _kept(pairs: Counterparts, run: Run) -> Iterator[tuple[Edit, Range]]:
    """What became of each note, and its place. One that came or went is flagged itself."""
    for segment in run:
        yield from ((pairs.edits[x], x.extent) for x in segment.notes if x in pairs.edits)
