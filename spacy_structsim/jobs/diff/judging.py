"""What each edit does to the meaning. Only segments that differ are parsed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from spacy.language import Language

from spacy_structsim.compare.results import Difference
from spacy_structsim.documents.elements import NOTHING
from spacy_structsim.documents.leads import completed, is_open
from spacy_structsim.documents.mapped import MappedText, Range, hull, joined
from spacy_structsim.documents.numbering import REFERENCE
from spacy_structsim.documents.subjects import lowered
from spacy_structsim.jobs.arguments import Progress
from spacy_structsim.jobs.diff.cutting import LONGEST
from spacy_structsim.jobs.diff.pairing import Edit, Run
from spacy_structsim.jobs.diff.segments import Segment, without_stop
from spacy_structsim.jobs.diff.tracking import ADDRESS, untracked
from spacy_structsim.jobs.places import Place
from spacy_structsim.jobs.score import ScoredPair, score_pairs
from spacy_structsim.render.changes import differing_runs

__all__ = ["SAME", "Assessment", "gravest", "judged"]

_STATUSES = {"same": "reworded", "unsure": "unsure", "different": "changed"}
_GRAVITY = ("same", "reworded", "unsure", "changed")
_TOKEN = re.compile(r"\w+(?:[.,]\d+)*|\n[ \t]+|\S")
_LONGEST_LEAD = 300  # characters


class Assessment(NamedTuple):
    """An edit's status, and the differences behind it."""

    status: str
    differences: tuple[Difference[Range], ...] = ()


SAME = Assessment("same")
_Texts = tuple[MappedText, MappedText]


def gravest(*assessments: Assessment) -> Assessment:
    """The gravest status, with the differences of all, one for each place."""
    ranked = sorted(assessments, key=lambda x: -_GRAVITY.index(x.status))
    differences: dict[tuple[Range | None, Range | None], Difference[Range]] = {}
    for item in (item for x in ranked for item in x.differences):
        differences.setdefault((item.a, item.b), item)
    return Assessment(ranked[0].status, tuple(differences.values()))


def judged(
    nlp: Language,
    edits: Sequence[Edit],
    renumbered: Mapping[str, str],
    workers: int,
    progress: Progress,
) -> list[Assessment]:
    """The assessment on each edit. `renumbered` has the new number of each clause."""
    questions = [
        list(_questions(edit, renumbered, min(LONGEST, nlp.max_length // 2))) for edit in edits
    ]
    asked = (x for found in questions for x in found if not isinstance(x, Assessment))
    texts = list(dict.fromkeys((a.text, b.text) for a, b in asked))
    answers = {}
    for count, pair in enumerate(score_pairs(nlp, texts, workers=workers) if texts else ()):
        progress(f"Comparing sentence {count + 1:,} of {len(texts):,}")
        answers[pair.a, pair.b] = pair
    return [
        gravest(
            SAME,
            *(
                x if isinstance(x, Assessment) else _by_method(answers[x[0].text, x[1].text], *x)
                for x in found
            ),
        )
        for found in questions
    ]


def _questions(
    edit: Edit, renumbered: Mapping[str, str], longest: int
) -> Iterator[Assessment | _Texts]:
    """What is plain at once, and the texts to put to the method."""
    old, new = edit.old[0], edit.new[0]
    if len(edit.old) == len(edit.new) == 1:
        if (old.joiner or new.joiner) and old.is_choice != new.is_choice:
            yield Assessment(
                "changed", (Difference("connective", old.joiner.extent, new.joiner.extent),)
            )
        if old.path != new.path:
            yield Assessment("changed", (Difference("context", old.extent, new.extent),))
    if edit.is_equal or _is_recased_title(edit):
        return
    if "code" in (old.kind, new.kind):
        yield _literally("changed", "symbol", old.text, new.text)
        return
    is_field = bool(old.label and new.label) and len(edit.old) == len(edit.new) == 1
    parts = [(old.label, new.label), (old.text, new.text)] if is_field else [_wordings(edit)]
    for a, b in parts:
        yield Assessment("same", (*_references(a, b, renumbered), *_tracking(a, b)))
        a = a.edited((*x.span(1), renumbered[x[1]]) for x in _followed(a, b, renumbered))
        a, b = untracked(a), untracked(b)
        if without_stop(a.text) == without_stop(b.text):
            continue
        if is_field and (_is_datum(a) or _is_datum(b) or (a is old.label and _is_json(old))):
            yield _literally("changed", "substitution", a, b)
        elif max(len(a), len(b)) > longest:
            yield _literally("unsure", "wording", a, b)
        else:
            yield a, b


def _is_recased_title(edit: Edit) -> bool:
    """ "Getting Started" has become "Getting started", or the reverse."""
    if [x.kind for x in (*edit.old, *edit.new)] != ["heading", "heading"]:
        return False
    a, b = edit.old[0].key, edit.new[0].key
    return any(x.istitle() and x.capitalize() == y for x, y in ((a, b), (b, a)))


def _followed(a: MappedText, b: MappedText, renumbered: Mapping[str, str]) -> list[re.Match[str]]:
    """The references that have followed their clauses to new numbers."""
    theirs = set(REFERENCE.findall(b.text))
    return [
        x
        for x in REFERENCE.finditer(a.text)
        if renumbered.get(x[1]) in theirs and x[1] not in theirs
    ]


def _references(
    a: MappedText, b: MappedText, renumbered: Mapping[str, str]
) -> Iterator[Difference[Range]]:
    theirs = {x[1]: x.span(1) for x in REFERENCE.finditer(b.text)}
    for x in _followed(a, b, renumbered):
        yield Difference(
            "numbering", a[slice(*x.span(1))].extent, b[slice(*theirs[renumbered[x[1]]])].extent
        )


def _tracking(a: MappedText, b: MappedText) -> Iterator[Difference[Range]]:
    """Addresses that are written out in the text."""
    ours, theirs = (
        [text[slice(*x.span())] for x in ADDRESS.finditer(text.text)] for text in (a, b)
    )
    for x, y in zip(ours, theirs, strict=False):
        if x.text != y.text and untracked(x).text == untracked(y).text:
            yield Difference("tracking", x.extent, y.extent)


def _is_json(segment: Segment) -> bool:
    return bool(segment.path) or segment.label.text.islower()


def _is_datum(text: MappedText) -> bool:
    """One token that is no ordinary word, such as a setting or a name in a program."""
    return " " not in text.text and not text.text.rstrip(".").istitle()


def _wordings(edit: Edit) -> _Texts:
    """An item is read with its lead-in, if that is the same and leaves a gap for it."""
    old, new = _wording(edit.old), _wording(edit.new)
    a, b = edit.old[0].lead, edit.new[0].lead
    is_shared = a and b and a.key == b.key and len(a.text) <= _LONGEST_LEAD and is_open(a.key)
    if a and b and is_shared and not (edit.old[0].is_sentence and edit.new[0].is_sentence):
        return completed(MappedText.made(a.key), old), completed(MappedText.made(b.key), new)
    return old, new


def _wording(run: Run) -> MappedText:
    """A run as one text. A lead-in and its items are one sentence."""
    parts = []
    for segment, following in zip(run, (*run[1:], None), strict=True):
        text = segment.label + ": " + segment.text if segment.label else segment.text
        is_item = segment.lead in run and not segment.is_sentence
        text = lowered(text) if is_item else text
        if following is None:
            parts.append(text.strip(",;"))
        elif following.lead is segment and is_open(segment.key):
            parts.append(text.strip(":"))
        elif is_item and following.lead in run:
            last = "or" if segment.is_choice else "and" * (following is run[-1])
            parts.append(text.strip(".,;") + (" " + (segment.joiner or last) if last else ","))
        else:
            parts.append(text + (" " + segment.joiner if segment.joiner else NOTHING))
    return joined(parts, " ")


def _by_method(pair: ScoredPair, old: MappedText, new: MappedText) -> Assessment:
    def extent(text: MappedText, place: Place | None) -> Range | None:
        return text[place.start : place.end].extent if place else None

    differences = (
        Difference(x.kind, extent(old, x.a), extent(new, x.b), x.cost) for x in pair.differences
    )
    status = _STATUSES[str(pair.verdict)]
    found = tuple(item for item in differences if item.a or item.b)
    if not found:
        found = _literally(status, "wording", old, new).differences
    return Assessment(status, found if status != "reworded" else tuple(map(_as_wording, found)))


def _as_wording(difference: Difference[Range]) -> Difference[Range]:
    return replace(difference, kind="wording")


def _literally(status: str, kind: str, old: MappedText, new: MappedText) -> Assessment:
    """The tokens that differ, for what has no structure to compare."""
    tokens = [list(_TOKEN.finditer(text.text)) for text in (old, new)]

    def extent(text: MappedText, found: list[re.Match[str]]) -> Range | None:
        return text[found[0].start() : found[-1].end()].extent if found else None

    differences = []
    for i, k, j, m in differing_runs(*([token[0] for token in side] for side in tokens)):
        here, there = tokens[0][i:k], tokens[1][j:m]
        is_number = any(x[0][0].isdigit() for x in (*here, *there)) and len(here + there) == 2
        name = "missing" if not there else "added" if not here else "number" if is_number else kind
        differences.append(Difference(name, extent(old, here), extent(new, there)))
    whole = Difference(kind, hull([old.extent]), hull([new.extent]))
    return Assessment(status, tuple(x for x in differences if x.a or x.b) or (whole,))
