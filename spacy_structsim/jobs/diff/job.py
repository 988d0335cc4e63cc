"""From two versions to their changes."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from spacy.language import Language

from spacy_structsim.documents.elements import Document
from spacy_structsim.documents.leads import points_ahead
from spacy_structsim.documents.mapped import Range, hull
from spacy_structsim.documents.reading import document_of
from spacy_structsim.errors import ArgumentTypeError, InputError
from spacy_structsim.jobs.arguments import Progress, as_progress
from spacy_structsim.jobs.diff.context import in_context
from spacy_structsim.jobs.diff.cutting import cut_further
from spacy_structsim.jobs.diff.equal import pair_equal, pair_recut
from spacy_structsim.jobs.diff.ignoring import Ignored, ignored_in, statuses_of
from spacy_structsim.jobs.diff.judging import Assessment, gravest, judged
from spacy_structsim.jobs.diff.literals import Literals, by_literals
from spacy_structsim.jobs.diff.notes import by_notes, with_notes
from spacy_structsim.jobs.diff.pairing import Counterparts, Edit, Run
from spacy_structsim.jobs.diff.renumbering import by_number, renumbered
from spacy_structsim.jobs.diff.results import Change, DiffResult, Excerpt
from spacy_structsim.jobs.diff.segments import Segment, segments_of
from spacy_structsim.jobs.diff.similar import Likeness, pair_similar
from spacy_structsim.jobs.places import Locator, Place
from spacy_structsim.jobs.texts import as_text, component_of, verdict_method_of
from spacy_structsim.parallel import process_count
from spacy_structsim.quoting import clipped

__all__ = ["diff"]

MAX_CHARACTERS = 5_000_000  # of a version
MAX_DIFFERING = 20_000  # segments of each version, since each is held against each
_Ignorable = str | re.Pattern[str]
_RELATED = 0.4  # the cosine under which a sentence was replaced, and not changed
_LONGEST_CONTEXT = 120  # characters of each part


def diff(
    nlp: Language,
    old: str | Document,
    new: str | Document,
    *,
    ignore: _Ignorable | Iterable[_Ignorable] | None = None,
    only: str | Iterable[str] | None = None,
    workers: int = 1,
    progress: Progress | None = None,
) -> DiffResult:
    """What changed in meaning from one version of a document to the next.

    Args:
        nlp: A pipeline with `struct_sim`, as `load` gives.
        old: Plain text, Markdown, HTML or JSON, or what `read_document` gives.
        new: The next version, in any of those forms.
        ignore: What does not count, or a list of such: a kind of change such as "link", a CSS
            selector, or a regular expression. "kind:", "css:" or "re:" before one says which.
        only: "added", "removed" or "changed", or a list of them: the changes to give. "changed"
            takes in those that are unsure.
        workers: How many processes compare the sentences that differ; -1 is one for each core.
        progress: Is called with a line of text for each step.
    """
    verdict_method_of(nlp, "diff")
    workers, progress = process_count(workers), as_progress(progress)
    documents = _version(old, "old"), _version(new, "new")
    ignored, statuses = ignored_in(ignore, documents), statuses_of(only)
    documents = ignored.document(documents[0]), ignored.document(documents[1])
    pairs = _equal_parts(nlp, documents, ignored)
    likeness, free = None, (pairs.free(0), pairs.free(1))
    if all(free):
        likeness = Likeness(component_of(nlp).scorer.vectors, [*free[0], *free[1]])
        pair_similar(pairs, likeness)
    for edit in list(pairs):  # a field is never another record's
        a, b = edit.old[0].owner, edit.new[0].owner
        if a and b and not pairs.are_paired(a, b):
            pairs.part(edit.old[0])
    edits = list(pairs)
    found = dict(zip(edits, judged(nlp, edits, renumbered(edits), workers, progress), strict=True))
    for edit in edits:
        if likeness and _is_replaced(edit, found[edit], likeness):
            pairs.part(edit.old[0])
            del found[edit]
    literals = Literals(documents[0].text), Literals(documents[1].text)
    for edit, own in found.items():
        literal = by_literals(edit, *literals, ignored.kinds)
        number = by_number(edit, documents[0].text, documents[1].text)
        found[edit] = gravest(own, literal, number, by_notes(pairs, edit))
    moved = found.keys() - set(pairs.in_place())
    changes = _changes(pairs, dict(in_context(pairs, found, moved)), moved, documents)
    return _filtered(list(changes), ignored, statuses)


def _filtered(changes: list[Change], ignored: Ignored, statuses: frozenset[str]) -> DiffResult:
    kept = [x for x in map(ignored.change, changes) if x and (x.status in statuses or not statuses)]
    return DiffResult(tuple(kept), sum(x.flagged for x in changes) - sum(x.flagged for x in kept))


def _version(value: Any, name: str) -> Document:
    if isinstance(value, os.PathLike):
        raise ArgumentTypeError(f"{name} is a path. Pass read_document(path), or a string.")
    text = value.text if isinstance(value, Document) else as_text(value, name)
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"The {name} version has over {MAX_CHARACTERS:,} characters, which is the limit. "
            "Compare it a part at a time."
        )
    return value if isinstance(value, Document) else document_of(text)


def _equal_parts(
    nlp: Language, documents: tuple[Document, Document], ignored: Ignored
) -> Counterparts:
    pairs = _paired(*(ignored.cut_out(with_notes(segments_of(x))) for x in documents))
    free = pairs.free(0), pairs.free(1)
    if min(map(len, free)) > MAX_DIFFERING:
        raise InputError(
            f"Over {MAX_DIFFERING:,} sentences of each version differ, which is the limit. "
            "Compare them a part at a time."
        )
    if not all(free):
        return pairs
    old, new = cut_further(nlp, pairs, [x.text for x in documents])
    return pairs if len(old + new) == sum(map(len, pairs.sides)) else _paired(old, new)


def _paired(old: list[Segment], new: list[Segment]) -> Counterparts:
    pairs = Counterparts(old, new)
    pair_equal(pairs)
    pair_recut(pairs)
    return pairs


def _is_replaced(edit: Edit, assessment: Assessment, likeness: Likeness) -> bool:
    """Whether two sentences have only their place in common. Short ones may share nothing more."""
    if edit.is_equal or assessment.status in ("same", "reworded"):
        return False
    both = (*edit.old, *edit.new)
    are_sentences = all(x in likeness and x.kind == "text" and x.is_sentence for x in both)
    return are_sentences and likeness.cosine(edit.old, edit.new) < _RELATED


def _place(version: Locator, extent: Range) -> Place:
    return Place(version.text[slice(*extent)], *extent)


def _excerpt(version: Locator, run: Run) -> Excerpt:
    start, end = hull(x.extent for x in run)
    line, page = version.line_and_page(start)
    return Excerpt(version.text[start:end], start, end, line, page, _context(run[0]))


def _context(segment: Segment) -> tuple[str, ...]:
    lead = segment.lead if segment.lead and points_ahead(segment.lead.text.text) else None
    over = [x.text.text for x in (segment.heading, lead) if x]
    owner = [segment.owner.text.text] if segment.owner else []
    label = [] if segment.shown else [segment.label.text]
    return tuple(clipped(x, _LONGEST_CONTEXT) for x in (*over, *segment.path, *owner, *label) if x)


def _changes(
    pairs: Counterparts,
    assessments: Mapping[Edit, Assessment],
    moved: set[Edit],
    documents: tuple[Document, Document],
) -> Iterator[Change]:
    """In the new version's order. What was removed follows what it followed."""
    old, new = map(Locator, documents)
    removed: dict[Edit | None, list[Change]] = {None: []}
    last = None
    for segment in pairs.sides[0]:
        if (edit := pairs.edits.get(segment)) is None:
            removed.setdefault(last, []).append(Change("removed", _excerpt(old, (segment,)), None))
        elif edit not in moved:
            last = edit
    yield from removed[None]
    for segment in pairs.sides[1]:
        if (edit := pairs.edits.get(segment)) is None:
            yield Change("added", None, _excerpt(new, (segment,)))
        elif edit.new[0] is segment:
            status, found = assessments[edit]
            differences = tuple(x.placed(partial(_place, old), partial(_place, new)) for x in found)
            sides = _excerpt(old, edit.old), _excerpt(new, edit.new)
            yield Change(status, *sides, edit in moved, differences)
            yield from removed.get(edit, ())
