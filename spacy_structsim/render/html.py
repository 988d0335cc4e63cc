"""A comparison as HTML, for `page.fragment` or `page.page` to frame. All text is escaped."""

from spacy.tokens import Span

from spacy_structsim.compare.results import Findings, Matrix
from spacy_structsim.quoting import clipped
from spacy_structsim.render.alignment import alignment_figure
from spacy_structsim.render.digest import Digest, digest_of, severity, summary
from spacy_structsim.render.marked import marked_pair, number_badge
from spacy_structsim.render.page import safe

__all__ = ["comparison_html", "cost_table", "heat_map", "verdict_badge"]

_VERDICTS = {"same": ("match", "="), "different": ("conflict", "≠"), "unsure": ("gap", "?")}
_LABELLED = 0.035  # a narrower part of the bar has no room for its number
_SCORE_LABELLED = 0.25


def comparison_html(findings: Findings, method: str, a: Span, b: Span) -> str:
    """The score, both texts, the costs, the alignment, and the method's tables as heat maps."""
    digest = digest_of(findings)
    fields = dict(summary(findings, method))
    parts = [
        f'<div class="ss-head"><span class="ss-score" title="score">{fields["score"]}</span> '
        f"{verdict_badge(findings.verdict)} "
        f'<span class="ss-note">{safe(method)} · coverage {fields["coverage"]}</span></div>',
        f'<p class="ss-note">Decided {safe(fields["decided"])}</p>' if "decided" in fields else "",
        marked_pair(digest.differences, a, b),
    ]
    if findings.differences:
        parts += [_title("What lowers the score"), cost_table(findings.score, digest)]
    if figure := alignment_figure(findings.matches, digest.differences):
        parts += [_title("Alignment", "A on the left, B on the right"), figure]
    for matrix in findings.matrices:
        if matrix.rows and matrix.columns:
            note = "A down, B across; each row’s best is outlined"
            parts += [_title(f"Matrix: {matrix.name}", note), heat_map(matrix)]
    return "".join(parts)


def verdict_badge(verdict: str | None) -> str:
    """The verdict with its sign, or nothing for a method that gives none."""
    if verdict is None:
        return ""
    look, sign = _VERDICTS.get(verdict, ("wording", ""))
    return f'<span class="ss-verdict ss-{look}">{sign} {safe(verdict)}</span>'


def cost_table(score: float, digest: Digest) -> str:
    """A bar of length 1, shared by the score and the costs, and a line for each cost."""
    bar = [_segment("match", score, "score", f"score {score:.3f}" * (score >= _SCORE_LABELLED))]
    lines = []
    for k, item in enumerate(digest.differences):
        label = str(k + 1) * (item.cost >= _LABELLED)
        bar.append(_segment(severity(item), item.cost, item.label, label))
        cells = (
            f"{number_badge(k, item)} <b>{safe(item.kind)}</b> "
            f'<span class="ss-phrases">{_phrase(item.a)} <span class="ss-note">vs</span> '
            f"{_phrase(item.b)}</span>"
        )
        lines.append(_line(cells, item.cost))
    if digest.others:
        bar.append(_segment("wording", digest.other_cost, digest.others_label, ""))
        lines.append(
            _line(f'<span class="ss-wide">{digest.others_label}</span>', digest.other_cost)
        )
    total = digest.other_cost + sum(item.cost for item in digest.differences)
    lines.append(_line('<span class="ss-wide">Total, 1 − score</span>', total, " ss-total"))
    return f'<div class="ss-bar" aria-hidden="true">{"".join(bar)}</div>{"".join(lines)}'


def heat_map(matrix: Matrix) -> str:
    """A table with each value written out and shaded. It scrolls sideways if it must."""
    head = "".join(_heading(column, "col") for column in matrix.columns)
    body = "".join(
        f"<tr>{_heading(label, 'row')}{''.join(_heat_cell(value, max(row)) for value in row)}</tr>"
        for label, row in zip(matrix.rows, matrix.values, strict=True)
    )
    return (
        f'<div class="ss-scroll" tabindex="0">'
        f'<table class="ss-heat" aria-label="{safe(matrix.name)}">'
        f"<tr><td></td>{head}</tr>{body}</table></div>"
    )


def _title(text: str, note: str = "") -> str:
    return (
        f'<div class="ss-title" role="heading" aria-level="2">{safe(text)} '
        f'<span class="ss-note">{note}</span></div>'
    )


def _segment(look: str, share: float, title: str, label: str) -> str:
    return (
        f'<span class="ss-{look}" style="width:{share:.3%}" title="{safe(title)} ({share:.3f})">'
        f"{label}</span>"
    )


def _line(cells: str, cost: float, more_classes: str = "") -> str:
    return f'<div class="ss-cost{more_classes}">{cells} <span>{cost:.3f}</span></div>'


def _phrase(span: Span | None) -> str:
    return "<i>nothing</i>" if span is None else f"“<bdi>{safe(clipped(span.text))}</bdi>”"


def _heading(text: str, scope: str) -> str:
    return f'<th scope="{scope}"><bdi>{safe(clipped(text))}</bdi></th>'


def _heat_cell(value: float, best: float) -> str:
    shade = f"background:rgba(53,133,214,{0.04 + 0.6 * min(1.0, max(0.0, value)):.2f})"
    outline = ' class="ss-best"' * (value == best > 0)
    return f'<td{outline} style="{shade}">{value:.2f}</td>'
