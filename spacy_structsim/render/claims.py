"""Checked claims as HTML, for `page.fragment` or `page.page` to frame. All text is escaped."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from spacy_structsim.render.page import safe

__all__ = ["AnswerCard", "Card", "Quote", "answers_html", "claims_html", "marked_text"]

_LOOKS = {"contradicted": ("conflict", "≠"), "not_found": ("gap", "?"), "supported": ("match", "=")}

_OPEN = 10  # answers whose claims show at first

_Marks = Sequence[tuple[int, int]]


class Quote(NamedTuple):
    """A passage of a source, with ranges of characters to mark, and where it is from."""

    text: str
    marks: _Marks
    origin: str


class Card(NamedTuple):
    """A claim, with ranges of characters to mark, and the passages to show beside it."""

    status: str
    score: float
    text: str
    marks: _Marks
    quotes: Sequence[Quote] = ()
    reasons: Sequence[str] = ()


class AnswerCard(NamedTuple):
    """One answer of a log, and its claims."""

    name: str
    question: str
    text: str
    supported: bool
    score: float
    summary: str
    claims: Sequence[Card]
    skipped: Sequence[str]


def answers_html(headline: str, notes: Sequence[str], answers: Sequence[AnswerCard]) -> str:
    """A log's totals, and then its answers as given. Each opens to its claims."""
    lines = "".join(f"<div>{safe(note)}</div>" for note in notes)
    return (
        f'<div class="ss-head"><span class="ss-score" role="heading" aria-level="1">'
        f"{safe(headline)}</span></div>{lines}"
        + "".join(_answer(answer, k < _OPEN) for k, answer in enumerate(answers))
    )


def _answer(answer: AnswerCard, is_open: bool) -> str:
    statuses = {card.status for card in answer.claims}
    status = "contradicted" if "contradicted" in statuses else "not_found"
    rows = _row("Asked", marked_text(answer.question, (), "")) if answer.question else ""
    rows += _row("Answer", marked_text(answer.text, (), ""))
    numbered = sorted(enumerate(answer.claims, 1), key=lambda x: list(_LOOKS).index(x[1].status))
    return (
        '<section style="margin-top:1.6em;border-top:2px solid var(--ss-rule)">'
        f'<div class="ss-title" role="heading" aria-level="2"><bdi>{safe(answer.name)}</bdi> '
        f"{_badge('supported' if answer.supported else status)} score {answer.score:.2f}</div>"
        f'<div class="ss-pair">{rows}</div>'
        f"<details{' open' * (is_open and not answer.supported)}>"
        f'<summary style="margin-top:.5em;cursor:pointer">{safe(answer.summary)}</summary>'
        f'<div style="margin-left:1em">{"".join(_card(k, card, 3) for k, card in numbered)}'
        f"{_skipped(answer.skipped, 3) if answer.skipped else ''}</div></details></section>"
    )


def claims_html(cards: Sequence[Card], score: float, skipped: Sequence[str] = ()) -> str:
    """The counts, the claims by status with the gravest first, and then what was skipped.

    Numbers give the text's order.
    """
    groups = {
        status: [_card(k, card) for k, card in enumerate(cards, 1) if card.status == status]
        for status in _LOOKS
    }
    counts = " ".join(_badge(status, f"{len(group):,} ") for status, group in groups.items())
    return (
        f'<div class="ss-head"><span class="ss-score" role="heading" aria-level="1">'
        f"{len(groups['supported']):,} of {len(cards):,} supported</span>"
        f"<span>score {score:.2f}</span></div>"
        f'<div class="ss-head">{counts}</div>{"".join(map("".join, groups.values()))}'
        f"{_skipped(skipped) if skipped else ''}"
    )


def _skipped(texts: Sequence[str], level: int = 2) -> str:
    rows = "".join(f'<div class="ss-note"><bdi>{safe(text)}</bdi></div>' for text in texts)
    title = f'<div class="ss-title" role="heading" aria-level="{level}">'
    return f"<section>{title}Skipped, as stating no fact</div>{rows}</section>"


def _badge(status: str, count: str = "") -> str:
    look, sign = _LOOKS[status]
    return f'<span class="ss-verdict ss-{look}">{sign} {count}{status.replace("_", " ")}</span>'


def _card(number: int, card: Card, level: int = 2) -> str:
    look = _LOOKS[card.status][0]
    score = f'<div class="ss-note">score {card.score:.2f}</div>'
    rows = _row("Claim", marked_text(card.text, card.marks, look) + score)
    for k, quote in enumerate(card.quotes):
        name = "Also" if k else "Nearest" if card.status == "not_found" else "Source"
        origin = f'<div class="ss-note">{safe(quote.origin)}</div>'
        rows += _row(name, marked_text(quote.text, quote.marks, look) + origin)
    if card.reasons:
        rows += _row("Why", "<br/>".join(map(safe, card.reasons)))
    return (
        f'<section><div class="ss-title" role="heading" aria-level="{level}">Sentence {number} '
        f'{_badge(card.status)}</div><div class="ss-pair">{rows}</div></section>'
    )


def _row(name: str, body: str) -> str:
    side = f'<span class="ss-side" style="width:4.8em;white-space:nowrap">{name}</span>'
    return f'<div class="ss-text">{side} <div>{body}</div></div>'


def marked_text(text: str, marks: _Marks, look: str) -> str:
    """The text, with these ranges of its characters marked in that look."""
    parts = []
    for marked, run in groupby(range(len(text)), lambda i: any(a <= i < b for a, b in marks)):
        part = "".join(text[i] for i in run)
        words = " " * part[0].isspace() + safe(part) + " " * part[-1].isspace()
        parts.append(f'<mark class="ss-{look}">{words}</mark>' if marked else words)
    return f"<bdi>{''.join(parts)}</bdi>"
