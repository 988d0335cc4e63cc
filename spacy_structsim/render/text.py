"""A comparison as plain text, for a terminal."""

import textwrap
from collections.abc import Iterable

from spacy.tokens import Span

from spacy_structsim.compare.results import Findings, Matrix
from spacy_structsim.quoting import clipped, printable
from spacy_structsim.render.digest import Digest, digest_of, excerpts, summary

__all__ = ["comparison_text"]

_WIDTH = 88
_INDENT = 10
_TOKENS = 80  # of each text
_CHARACTERS = 1500  # of each text, however long its tokens
_MOST_MATCHES = 12
_LABEL = 36  # characters of a matrix row's name
_CELL = 6


def comparison_text(findings: Findings, method: str, a: Span, b: Span) -> str:
    """The score, both texts, the differences, the matches and the method's tables."""
    digest = digest_of(findings)
    fields = [
        *summary(findings, method),
        ("A", _abridged(a, (item.a for item in digest.differences))),
        ("B", _abridged(b, (item.b for item in digest.differences))),
    ]
    blocks = [
        "\n".join(_field(label, value) for label, value in fields),
        _differences(digest),
        _matches(findings),
        *(_table(matrix) for matrix in findings.matrices if matrix.rows and matrix.columns),
    ]
    return "\n\n".join(filter(None, blocks))


def _field(label: str, value: str) -> str:
    return label.ljust(_INDENT) + f"\n{' ' * _INDENT}".join(
        textwrap.wrap(value or "(blank)", _WIDTH - _INDENT, break_on_hyphens=False)
    )


def _abridged(text: Span, places: Iterable[Span | None]) -> str:
    parts = excerpts(text, places, _TOKENS)
    line = " [...] ".join(text.doc[part.start : part.stop].text for part in parts)
    if sum(map(len, parts)) < len(text):
        before, after = parts[0].start > text.start, parts[-1].stop < text.end
        line = f"{'[...] ' * before}{line}{' [...]' * after} ({len(text):,} tokens)"
    return clipped(line, _CHARACTERS)


def _differences(digest: Digest) -> str:
    lines = [f"  {item.cost:.3f}  {item.label}" for item in digest.differences]
    if digest.others:
        lines.append(f"  {digest.other_cost:.3f}  {digest.others_label}")
    return "\n".join(["differences, by cost", *lines]) if lines else ""


def _matches(findings: Findings) -> str:
    lines = [f"  {item.similarity:.3f}  {item.label}" for item in findings.matches[:_MOST_MATCHES]]
    if more := len(findings.matches) - len(lines):
        lines.append(f"         and {more:,} more")
    return "\n".join(["matches, with their similarity", *lines]) if lines else ""


def _table(matrix: Matrix) -> str:
    """Columns are numbered and listed below, which keeps the table narrow."""
    labels = [clipped(row, _LABEL) for row in matrix.rows]
    width = max(map(len, labels))
    step = (_WIDTH - width - 2) // _CELL
    lines = [printable(matrix.name)]
    for start in range(0, len(matrix.columns), step):
        columns = range(start, min(start + step, len(matrix.columns)))
        lines.append(" " * (width + 2) + "".join(f"B{j + 1}".rjust(_CELL) for j in columns))
        for label, row in zip(labels, matrix.values, strict=True):
            lines.append(f"  {label:<{width}}" + "".join(f"{row[j]:{_CELL}.2f}" for j in columns))
    lines.extend(f"  B{j} = {clipped(name)}" for j, name in enumerate(matrix.columns, 1))
    return "\n".join(lines)
