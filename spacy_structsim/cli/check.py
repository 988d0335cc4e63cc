"""`structsim check TEXT SOURCE...`."""

from contextlib import ExitStack
from typing import Annotated, Any

import typer

from spacy_structsim.atomic import atomic_file
from spacy_structsim.cli.file_options import EncodingOption, OutputOptions
from spacy_structsim.cli.files.prose import read_prose
from spacy_structsim.cli.messages import say, status_line
from spacy_structsim.cli.options import MethodOption, Pipeline, WorkersOption
from spacy_structsim.errors import InputError
from spacy_structsim.pipeline.settings import check_choice
from spacy_structsim.tasks.check import Claim
from spacy_structsim.tasks.check import check as check_text
from spacy_structsim.text.elements import Document

__all__ = ["check"]

_FAILING = {
    "unsupported": ("contradicted", "not_found"),
    "contradicted": ("contradicted",),
    "never": (),
}
_OF_EVIDENCE = {
    "evidence": "text", "source": "source", "source_line": "line", "source_start": "start",
    "source_end": "end",
}  # fmt: skip
_PAGE = "source_page"
_COLUMNS = ("text", "start", "end", "status")


def check(
    path: Annotated[
        str,
        typer.Argument(
            metavar="TEXT",
            help="The file to check: text, Markdown, HTML, JSON, PDF or docx; - is standard input.",
        ),
    ],
    sources: Annotated[
        list[str], typer.Argument(metavar="SOURCE", help="The files that it rests on.")
    ],
    *,
    fail_on: Annotated[
        str, typer.Option(help=f"What gives status 1. One of: {', '.join(_FAILING)}.")
    ] = "unsupported",
    html: Annotated[str | None, typer.Option(metavar="FILE", help="Also write a web page.")] = None,
    output: OutputOptions,
    method: MethodOption = None,
    pipeline: Pipeline,
    workers: WorkersOption = 1,
    encoding: EncodingOption = None,
) -> None:
    """Mark each sentence of a text as supported by its sources, contradicted or not found.

    The status is 0 if the text passes, 1 if it fails, and 2 for an error.
    """
    check_choice("--fail-on", fail_on, _FAILING)
    if [path, *sources].count("-") > 1:
        raise InputError("- stands for standard input, and only once. Name files for the rest.")
    output.check([path, *sources, *pipeline.files], html=html)
    text, texts = read_prose(path, encoding), {name: read_prose(name, encoding) for name in sources}
    nlp = pipeline.load(method)
    with ExitStack() as stack:
        report = stack.enter_context(atomic_file(html)) if html else None
        has_pages = any(isinstance(x, Document) and x.page_at(0) for x in texts.values())
        columns = [*_COLUMNS, *_OF_EVIDENCE, "reasons", *[_PAGE] * has_pages]
        columns = [] if output.format == "jsonl" else columns
        write = None if output.is_prose else stack.enter_context(output.open(columns))
        with status_line() as show:
            result = check_text(nlp, text, texts, workers=workers, progress=show)
        if report:
            report.write(result.to_html().encode())
        if write:
            for claim in result:
                write(_flat(claim, has_pages) if columns else claim.to_dict())
    if output.is_prose:
        print(result)
    else:
        say(result.summary)
    statuses = [claim.status for claim in result] or ["not_found"]  # it claims nothing
    if any(status in _FAILING[fail_on] for status in statuses):
        raise typer.Exit(1)


def _flat(claim: Claim, has_pages: bool) -> dict[str, Any]:
    return {
        **{name: getattr(claim, name) for name in _COLUMNS},
        **{column: getattr(claim.evidence, name, None) for column, name in _OF_EVIDENCE.items()},
        "reasons": "; ".join(reason.label for reason in claim.reasons),
        **({_PAGE: claim.evidence and claim.evidence.page} if has_pages else {}),
    }
