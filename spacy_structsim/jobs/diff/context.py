"""Segments whose meaning changed with what stands over them, though their own words may not have.

    You may:               You must not:
    - resell it     -->    - resell it        changed: context

So does an answer with its question, and an item with its check box. What is only
renamed, added or removed above a segment is flagged itself, and once.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Set

from spacy.lang.en.stop_words import STOP_WORDS

from spacy_structsim.compare.results import Difference
from spacy_structsim.documents.leads import is_open, stance_of_lead
from spacy_structsim.documents.words import is_generic, is_name, is_value, words_of
from spacy_structsim.jobs.diff.judging import SAME, Assessment, gravest
from spacy_structsim.jobs.diff.pairing import Counterparts, Edit
from spacy_structsim.jobs.diff.segments import Segment
from spacy_structsim.lexicon.morphology import lemma_of, noun_class

__all__ = ["in_context"]

_REVERSING = frozenset({"negation", "modality", "antonym"})  # kinds of difference
_WHO = frozenset({"person", "group"})  # classes of noun
_MOST_COMPARED = 50
_READ = 300  # characters of a heading or a lead-in


def in_context(
    pairs: Counterparts, assessments: Mapping[Edit, Assessment], moved: Set[Edit]
) -> Iterator[tuple[Edit, Assessment]]:
    """Each edit, with its assessment once its headings and lead-ins are taken into account."""
    crossings: dict[tuple[Segment | None, Segment | None], list[Edit]] = {}
    for edit in assessments:
        crossings.setdefault((edit.old[0].heading, edit.new[0].heading), []).append(edit)
    stanzas = _stanzas(assessments)
    for edit, own in assessments.items():
        own = gravest(own, found) if (found := _by_state(edit)) is not SAME else own
        found = _by_lead(pairs, assessments, edit)
        if found is SAME:
            found = _by_question(pairs, edit, edit in moved)
        if found is SAME and edit in moved:
            found = _by_stanza(stanzas, edit)
        if found is SAME:
            found = _by_heading(pairs, crossings, edit, edit in moved)
        yield edit, own if found is SAME else gravest(found, own)


def _flag(status: str, old: Segment | None, new: Segment | None) -> Assessment:
    return Assessment(
        status, (Difference("context", old.extent if old else None, new.extent if new else None),)
    )


def _by_state(edit: Edit) -> Assessment:
    """A box that was ticked, or a button that was disabled."""
    old, new = ({k: v for x in run for k, v in x.states.items()} for run in (edit.old, edit.new))
    if old.keys() == new.keys():
        return SAME
    a, b = (next((x[k] for k in x if k not in y), None) for x, y in ((old, new), (new, old)))
    return Assessment(
        "changed", (Difference("state", a or edit.old[0].extent, b or edit.new[0].extent),)
    )


def _by_question(pairs: Counterparts, edit: Edit, has_moved: bool) -> Assessment:
    """ "Yes." under another question is another answer, and "$40" under another name."""
    old, new = edit.old[0], edit.new[0]
    a, b = old.question, new.question
    if not (a and b):  # the words above it may now be a heading, or part of its own sentence
        a, b = (x.question or x.lead or x.heading for x in (old, new))
        if not (a and b and (old.question or new.question) and is_value(old.text.text)):
            return SAME
    if a.key == b.key or pairs.are_paired(a, b) or not (a in pairs.edits or b in pairs.edits):
        return SAME
    if is_value(old.text.text):
        return _flag("changed", a, b)
    is_reply = old.position == a.position + 1 or new.position == b.position + 1
    return _flag("unsure", a, b) if is_reply or has_moved else SAME  # not a page's last words


def _stanzas(edits: Collection[Edit]) -> dict[int, tuple[int, Edit]]:
    """For each list of bare lines, the one that most of it has become, and a line of both."""
    found = {(x.old[0].stanza, x.new[0].stanza): x for x in reversed(list(edits))}
    counts = Counter((x.old[0].stanza, x.new[0].stanza) for x in edits)
    return {old: (new, found[old, new]) for (old, new), _ in reversed(counts.most_common())}


def _by_stanza(stanzas: Mapping[int, tuple[int, Edit]], edit: Edit) -> Assessment:
    """A bare line that has left its list or its box for one whose first line may be a title."""
    old, new = edit.old[0], edit.new[0]
    usual, other = stanzas[old.stanza]
    if not (old.stanza and new.stanza) or new.stanza == usual or old.is_sentence:
        return SAME
    return _flag("unsure", other.old[0], new)


def _stance(segment: Segment | None) -> str:
    return stance_of_lead(segment.key[-_READ:]) if segment else ""


def _governs(lead: Segment | None) -> bool:
    return bool(lead and (is_open(lead.key[-_READ:]) or _stance(lead)))


def _by_lead(pairs: Counterparts, assessments: Mapping[Edit, Assessment], edit: Edit) -> Assessment:
    """An item completes its lead-in, so it changes with "may" and "must not"."""
    old, new = edit.old[0], edit.new[0]
    a, b = old.lead, new.lead
    while a and b and (pairs.are_paired(a, b) or a.key == b.key):
        own = assessments[pairs.edits[a]] if pairs.are_paired(a, b) else SAME
        is_reversed = any(item.kind in _REVERSING for item in own.differences)
        if own.status == "changed" and is_reversed and (_governs(a) or _governs(b)):
            return _flag("changed", a, b)
        if pairs.are_paired(a, b):  # if it has moved in turn, it is flagged itself
            return SAME
        a, b = a.lead, b.lead
    if (
        not (a or b)
        or (a and _stands_over(pairs, a, new, 1))
        or (b and _stands_over(pairs, b, old, 0))
    ):
        return SAME
    if a and b:
        is_renamed = a not in pairs.edits and b not in pairs.edits
        if _governs(a) or _governs(b):
            return _flag("changed", a, b)
        return SAME if is_renamed else _flag("unsure", a, b)
    return _flag("unsure", a, b) if _governs(a or b) else SAME


def _stands_over(pairs: Counterparts, lead: Segment, item: Segment, side: int) -> bool:
    """Whether the other version has the lead-in over its item too, though laid out otherwise."""
    if lead not in pairs.edits:
        return False
    others = pairs.edits[lead].run(side)
    if item.heading in others or item.lead in others:
        return True
    last = others[-1]
    is_before = last.position <= item.position and item.heading is last.heading
    return (
        is_before
        and item.lead is last.lead
        and (last.group == item.group or _is_run(pairs, lead, item, side))
    )


def _is_run(pairs: Counterparts, lead: Segment, item: Segment, side: int) -> bool:
    """Whether all between them was under that lead-in, as when a list loses its marks."""
    between = pairs.sides[side][pairs.edits[lead].run(side)[-1].position + 1 : item.position]
    return len(between) <= _MOST_COMPARED and all(
        x in pairs.edits and pairs.edits[x].run(1 - side)[0].lead is lead for x in between
    )


def _by_heading(
    pairs: Counterparts,
    crossings: Mapping[tuple[Segment | None, Segment | None], list[Edit]],
    edit: Edit,
    has_moved: bool,
) -> Assessment:
    """A whole sentence keeps its meaning under another heading, unless the two are set apart."""
    old, new = edit.old[0], edit.new[0]
    a, b = old.heading, new.heading
    while a and b and a.key == b.key and not pairs.are_paired(a, b):
        a, b = a.heading, b.heading
    if not (a or b) or pairs.are_paired(a, b):
        return SAME
    if not (a and b):
        return _flag("unsure", a, b) if has_moved and _stance(a or b) else SAME
    if _stance(a) != _stance(b) and (has_moved or a in pairs.edits or b in pairs.edits):
        is_negated = {_stance(a), _stance(b)} & {"negated", "denied"}
        if is_negated or not old.is_sentence:
            return _flag("changed" if is_negated and not old.is_sentence else "unsure", a, b)
    if not has_moved and not (a in pairs.edits and b in pairs.edits):
        return SAME
    is_fragment = not (old.is_sentence or old.lead or old.kind in ("heading", "code"))
    is_fragment = is_fragment or _leans_back(pairs, old)
    if is_fragment or _are_alternatives(a.key, b.key) or _is_exchanged(pairs, crossings, edit):
        return _flag("unsure", a, b)
    return SAME


def _leans_back(pairs: Counterparts, old: Segment) -> bool:
    """Whether it opens a paragraph with "It" or "They", which the heading then stands for."""
    is_first = not old.position or pairs.sides[0][old.position - 1].group != old.group
    return is_first and old.key.partition(" ")[0] in ("It", "They")


def _are_alternatives(a: str, b: str) -> bool:
    """ "Basic plan" and "Pro plan", "Canada" and "Norway", or "Buyer" and "Seller"."""
    both = [x[:_READ].lower().split() for x in (a, b)]
    same = [x for x, y in zip(*both, strict=False) if x == y]
    if len(both[0]) == len(both[1]) == len(same) + 1 and not is_generic(
        " ".join(set(same) - STOP_WORDS)
    ):
        return True
    ours, theirs = ([x for x in words_of(y[:_READ]) if x not in STOP_WORDS] for y in (a, b))
    shared = [word for word in ours if word in theirs and not is_generic(word)]
    if shared and len(ours) == len(theirs) == len(shared) + 1:
        return True
    if all(0 < len(x) <= 2 for x in (ours, theirs)):
        classes = {noun_class(lemma_of(x[-1], "NNS")) for x in (ours, theirs)}
        if classes <= _WHO or classes in ({"time"}, {"location"}) or is_value(a) or is_value(b):
            return True
    return all(len(x.split()) <= 2 and is_name(x.split()[0].capitalize()) for x in (a, b))


def _is_exchanged(
    pairs: Counterparts,
    crossings: Mapping[tuple[Segment | None, Segment | None], list[Edit]],
    edit: Edit,
) -> bool:
    """Whether something went the other way, or the two headings changed places."""
    a, b = edit.old[0].heading, edit.new[0].heading
    if a not in pairs.edits or b not in pairs.edits or not (a and b):
        return False
    a_now, b_before = pairs.edits[a].new[0], pairs.edits[b].old[0]
    return (b_before, a_now) in crossings
