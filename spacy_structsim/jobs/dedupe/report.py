"""A de-duplication as a page: the listed pairs with their differences marked, then the groups."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from spacy_structsim.compare.results import Difference
from spacy_structsim.jobs.dedupe.records import Kept, Record, Twins
from spacy_structsim.jobs.places import Place
from spacy_structsim.quoting import clipped
from spacy_structsim.render.marked import marked_pair, number_badge
from spacy_structsim.render.page import page, safe

__all__ = ["report"]

_MOST = 500  # of each list of pairs, and of groups
_MOST_DUPLICATES = 20
_LONGEST = 600  # characters


def report(
    kept: Sequence[Kept],
    existing: Sequence[Kept],
    conflicts: Sequence[Twins],
    review: Sequence[Twins],
    threshold: float,
) -> str:
    """The whole page."""
    labelled = [*(("existing", x) for x in existing), *(("kept", x) for x in kept if x.duplicates)]
    groups = sorted(labelled, key=lambda x: -len(x[1].duplicates))
    vocab, removed = Vocab(), sum(len(x.duplicates) for _, x in groups)
    parts = [
        "<h1>Duplicates and conflicts</h1>",
        f"<p>Texts: <b>{len(kept) + removed:,}</b> · kept: <b>{len(kept):,}"
        f"</b> · duplicates: <b>{removed:,}</b> · conflicts: <b>{len(conflicts):,}"
        f"</b> · to review: <b>{len(review):,}</b> · threshold: {threshold:g}</p>",
        "<h2>Conflicts</h2>",
        _note("Near twins that say different things, or whose rows differ. They were not merged."),
        *(_twins(pair, vocab) for pair in conflicts[:_MOST]),
        _rest(len(conflicts), _MOST),
        "<h2>To review</h2>",
        _note("Texts that may say the same, the likeliest first. They were not merged."),
        *(_twins(pair, vocab) for pair in review[:_MOST]),
        _rest(len(review), _MOST),
        "<h2>Duplicates</h2>",
        _note("Each kept text above its duplicates and their scores, the largest group first."),
        *(_group(*labelled) for labelled in groups[:_MOST]),
        _rest(len(groups), _MOST),
    ]
    return page("Duplicates and conflicts", "".join(parts))


def _twins(pair: Twins, vocab: Vocab) -> str:
    clashes = pair.differences
    a, spans_a = _spans(vocab, pair.a.text, [clash.a for clash in clashes])
    b, spans_b = _spans(vocab, pair.b.text, [clash.b for clash in clashes])
    differences = [
        Difference(clash.kind, here, there, clash.cost)
        for clash, here, there in zip(clashes, spans_a, spans_b, strict=True)
    ]
    kinds = " ".join(f"{number_badge(k, x)} {safe(x.kind)}" for k, x in enumerate(differences))
    return (
        f'<section><div class="ss-title">{"existing " * pair.existing}{_id(pair.a)} and '
        f"{_id(pair.b)} {kinds} "
        f'<span class="ss-note">score {pair.score:.2f}</span></div>'
        f"{marked_pair(differences, a, b)}"
        f"{''.join(_note(safe(x.label)) for x in pair.fields)}</section>"
    )


def _spans(
    vocab: Vocab, text: str, places: Sequence[Place | None]
) -> tuple[Span, list[Span | None]]:
    """The user's own text as tokens, cut at spaces and around each place."""
    cuts = {0, len(text), *(found.end() for found in re.finditer(r"\s+", text))}
    cuts.update(edge for place in places if place for edge in (place.start, place.end))
    pieces = [(i, text[i:j]) for i, j in pairwise(sorted(cuts)) if text[i:j].strip()]
    starts = [i for i, _ in pieces]
    words = [piece.strip().encode(errors="replace").decode() for _, piece in pieces]
    ends = [i + len(piece.rstrip()) for i, piece in pieces]
    doc = Doc(vocab, words=words, spaces=[text[end : end + 1].isspace() for end in ends])
    return doc[:], [
        doc[bisect_left(starts, place.start) : bisect_left(starts, place.end)] if place else None
        for place in places
    ]


def _group(label: str, kept: Kept) -> str:
    lines = [_line(label, kept)]
    lines += [_line(f"{item.score:.2f}", item) for item in kept.duplicates[:_MOST_DUPLICATES]]
    rest = _rest(len(kept.duplicates), _MOST_DUPLICATES)
    return f'<section><div class="ss-pair">{"".join(lines)}</div>{rest or "<br/>"}</section>'


def _line(label: str, record: Record) -> str:
    return (
        f'<div class="ss-text"><span class="ss-side">{label}</span> <span><bdi>'
        f'{safe(clipped(record.text, _LONGEST))}</bdi> <span class="ss-note">{_id(record)}</span>'
        "</span></div>"
    )


def _id(record: Record) -> str:
    return f"<bdi>#{safe(clipped(str(record.id)))}</bdi>"


def _note(text: str) -> str:
    return f'<p class="ss-note">{text}</p>'


def _rest(count: int, shown: int) -> str:
    if count > shown:
        return _note(f"{count - shown:,} more are not shown here.")
    return "" if count else "<p>None.</p>"
