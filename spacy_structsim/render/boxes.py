"""A DRS as drawn boxes, in text and in HTML. Neither nests deeper than `lay_out` allows."""

import textwrap
from html import escape

from rich.cells import cell_len

from spacy_structsim.render.box_layout import Line, Panel, doubt_lines, lay_out
from spacy_structsim.structure.drs.model import Box

__all__ = ["drs_html", "drs_text"]

_COLUMN = 44  # conditions and notes each wrap at this many characters

# Colours are inherited or translucent, so they suit light and dark pages alike.
_PAGE = "font:13px/1.5 ui-monospace,Menlo,Consolas,monospace;text-align:left;overflow-x:auto"
_BOX = "border:1px solid;border-radius:3px;width:fit-content;max-width:100%;margin:.3em 0"
_TITLE = "padding:0 .6em;font-weight:bold;background:rgba(70,130,220,.3)"
_REFERENTS = (
    "padding:.1em .6em;min-height:1.5em;border-bottom:1px solid;background:rgba(128,128,128,.12)"
)
_ROWS = "padding:.2em .6em;display:grid;grid-template-columns:auto 1fr;column-gap:1.5em"


def _pad(text: str, width: int, fill: str = " ") -> str:
    return text + fill * (width - cell_len(text))


def _wrap(text: str, width: int = _COLUMN) -> list[str]:
    return [text] if len(text) <= width else textwrap.wrap(text, width, subsequent_indent="  ")


def _draw(panel: Panel) -> list[str]:
    noted = [row for row in panel.rows if isinstance(row, Line) and row.note]
    column = max((cell_len(part) for row in noted for part in _wrap(row.text)), default=0)
    body = []
    for row in panel.rows:
        if isinstance(row, Panel):
            body += _draw(row)
            continue
        *above, last = _wrap(row.text)
        body += above
        for note in _wrap(row.note):
            body.append(f"{_pad(last, column)}   {note}" if note else last)
            last = ""
    top = _wrap(panel.referents, max([_COLUMN, *map(len, body)]))
    title = f" {_wrap(panel.title)[0]} " if panel.title else ""
    width = max(map(cell_len, [title, *top, *body]))
    return [
        f"┌─{_pad(title, width, '─')}─┐",
        *(f"│ {_pad(line, width)} │" for line in top),
        f"├─{'─' * width}─┤",
        *(f"│ {_pad(line, width)} │" for line in body),
        f"└─{'─' * width}─┘",
    ]


def drs_text(drs: Box) -> str:
    """The boxes in line-drawing characters, with any doubts about the parse below."""
    return "\n".join(
        [*(line for panel in lay_out(drs) for line in _draw(panel)), *doubt_lines(drs)]
    )


def _div(style: str, content: str) -> str:
    return f'<div style="{style}">{content}</div>'


def _row_html(row: Line | Panel) -> str:
    if isinstance(row, Panel):
        return _div("grid-column:1/-1", _panel_html(row))
    if not row.note:
        return _div("grid-column:1/-1", escape(row.text))
    return _div("grid-column:1", escape(row.text)) + _div("opacity:.7", escape(row.note))


def _panel_html(panel: Panel) -> str:
    title = _div(_TITLE, escape(panel.title)) if panel.title else ""
    rows = _div(_ROWS, "".join(map(_row_html, panel.rows)))
    return _div(_BOX, title + _div(_REFERENTS, escape(panel.referents)) + rows)


def drs_html(drs: Box) -> str:
    """The boxes as an HTML fragment with inline styles. All text is escaped."""
    panels = "".join(map(_panel_html, lay_out(drs)))
    doubts = "".join(_div("font-style:italic", escape(line)) for line in doubt_lines(drs))
    # Without these classes, a notebook typesets whatever lies between two dollar signs.
    classes = "structsim tex2jax_ignore mathjax_ignore"
    return f'<div class="{classes}" style="{_PAGE}">{panels}{doubts}</div>'
