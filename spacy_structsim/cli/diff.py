"""`structsim diff OLD NEW`."""

import os
import sys
from contextlib import ExitStack
from typing import Annotated, Any

import typer

from spacy_structsim.atomic import atomic_file
from spacy_structsim.cli.file_options import EncodingOption, HtmlOption, OutputOptions
from spacy_structsim.cli.files.prose import read_prose
from spacy_structsim.cli.files.source import name_of
from spacy_structsim.cli.messages import say, status_line
from spacy_structsim.cli.options import MethodOption, Pipeline, WorkersOption
from spacy_structsim.errors import InputError
from spacy_structsim.jobs.diff import Change
from spacy_structsim.jobs.diff import diff as diff_texts
from spacy_structsim.jobs.diff.ignoring import ONLY, statuses_of
from spacy_structsim.pipeline.settings import check_choice
from spacy_structsim.quoting import printable

__all__ = ["diff"]

_FAILING = {
    "never": (),
    "changed": ("changed", "added", "removed"),
    "flagged": ("changed", "added", "removed", "unsure"),
    "moved": ("changed", "added", "removed", "unsure", "moved"),
    "reworded": ("changed", "added", "removed", "unsure", "moved", "reworded"),
}
_OF_SIDE = ("text", "line", "start", "end", "page", "context")
_SIDES = [f"{side}_{name}" for name in _OF_SIDE for side in ("old", "new")]
_COLUMNS = ("status", "moved", *_SIDES[:2], "differences", *_SIDES[2:])


def diff(
    old: Annotated[
        str,
        typer.Argument(
            metavar="OLD",
            help="The earlier version: text, Markdown, HTML, JSON, PDF or docx; - is stdin.",
        ),
    ],
    new: Annotated[str, typer.Argument(metavar="NEW", help="The later version, in any of those.")],
    *,
    fail_on: Annotated[
        str, typer.Option(help=f"What gives status 1. One of: {', '.join(_FAILING)}.")
    ] = "flagged",
    everything: Annotated[
        bool, typer.Option("--all", help="Also print what is reworded or the same.")
    ] = False,
    ignore: Annotated[
        list[str] | None,
        typer.Option(
            metavar="WHAT",
            help="What does not count: a regular expression, a CSS selector, or a kind of change "
            "such as link. May be repeated. Put re:, css: or kind: before one to say which.",
        ),
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(
            metavar="|".join(ONLY), help="Show and fail on these changes alone. May be repeated."
        ),
    ] = None,
    color: Annotated[
        bool | None,
        typer.Option(
            "--color/--no-color",
            help="Mark changed words by colour, or by brackets. By default a terminal gets colour.",
            show_default=False,
        ),
    ] = None,
    label: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="What to call the document, in place of both paths."),
    ] = None,
    html: HtmlOption = None,
    output: OutputOptions,
    method: MethodOption = None,
    pipeline: Pipeline,
    workers: WorkersOption = 1,
    encoding: EncodingOption = None,
) -> None:
    """Show what changed in meaning between two versions of a document.

    The default method is contextual. With --method aligned nothing is downloaded.

    The status is 0 if nothing is changed, added, removed or unsure; 1 if so; and 2 for an error.
    """
    check_choice("--fail-on", fail_on, _FAILING)
    statuses_of(only)
    if old == new == "-":
        raise InputError("- stands for standard input, and only once. Name a file for the other.")
    output.check([old, new, *pipeline.files], html=html)
    versions = [read_prose(path, encoding, may_be_empty=True) for path in (old, new)]
    names = (f"{label} (old)", f"{label} (new)") if label else (name_of(old), name_of(new))
    nlp = pipeline.load(method, "contextual")
    with ExitStack() as stack:
        report = stack.enter_context(atomic_file(html)) if html else None
        columns = () if output.format == "jsonl" else _COLUMNS
        write = None if output.is_prose else stack.enter_context(output.open(columns))
        with status_line() as show:
            result = diff_texts(
                nlp, *versions, ignore=ignore, only=only, workers=workers, progress=show
            )
        if report:
            report.write(result.to_html(names).encode())
        if write:
            for change in result:
                write(_flat(change) if columns else change.to_dict())
    if output.is_prose:
        heads = f"--- {printable(names[0])}\n+++ {printable(names[1])}\n\n"
        if color is None:
            color = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        print(heads + result.to_text(everything, color=color), flush=True)
    else:
        say(result.summary)
    counts = {**result.counts, "moved": sum(change.moved for change in result)}
    if any(counts[status] for status in _FAILING[fail_on]):
        raise typer.Exit(1)


def _flat(change: Change) -> dict[str, Any]:
    row: dict[str, Any] = {"status": change.status, "moved": change.moved}
    for side, excerpt in (("old", change.old), ("new", change.new)):
        row |= {f"{side}_{name}": getattr(excerpt, name, None) for name in _OF_SIDE}
        row[f"{side}_context"] = excerpt and " > ".join(excerpt.context)
    return {**row, "differences": "; ".join(x.label for x in change.differences)}
