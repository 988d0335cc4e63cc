"""`structsim check TEXT SOURCE...`, and the way to `structsim check --log FILE`."""

from contextlib import ExitStack
from copy import copy
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from spacy_structsim.atomic import atomic_file, is_among
from spacy_structsim.cli.arguments import check_argument
from spacy_structsim.cli.check_log import check_log
from spacy_structsim.cli.file_options import HtmlOption, InputOptions, LogOptions, OutputOptions
from spacy_structsim.cli.files.logs import LOG_NAMES, is_log
from spacy_structsim.cli.files.prose import read_prose, read_sources
from spacy_structsim.cli.files.source import name_of, notify
from spacy_structsim.cli.gate import Gate
from spacy_structsim.cli.messages import say, status_line
from spacy_structsim.cli.options import MethodOption, Pipeline, SchedulerOption, WorkersOption
from spacy_structsim.documents.elements import Document
from spacy_structsim.errors import InputError
from spacy_structsim.jobs.check import Claim
from spacy_structsim.jobs.check import check as check_text
from spacy_structsim.jobs.check.results import origin_of

__all__ = ["CheckCommand", "check"]

_OF_EVIDENCE = {
    "evidence": "text", "source": "source", "source_line": "line", "source_start": "start",
    "source_end": "end",
}  # fmt: skip
_PAGE = "source_page"
_COLUMNS = ("text", "start", "end", "status")


class CheckCommand(TyperCommand):
    """Its arguments are required, unless `--log` stands for them."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        ctx.meta["log"] = any(arg.partition("=")[0] == "--log" for arg in args)
        return super().parse_args(ctx, args)

    def get_params(self, ctx: Any) -> list[Any]:
        params = super().get_params(ctx)
        if ctx.meta.get("log"):
            params = [copy(x) if x.required else x for x in params]
            for param in params:
                param.required = False
        return params


def check(
    path: Annotated[
        str,
        typer.Argument(
            metavar="TEXT",
            help="The file to check: text, Markdown, HTML, JSON, PDF or docx; - is standard input.",
        ),
    ],
    sources: Annotated[
        list[str], typer.Argument(metavar="SOURCE", help="The files or folders that it rests on.")
    ],
    *,
    question: Annotated[str | None, typer.Option(help="The question that TEXT answers.")] = None,
    log_path: Annotated[
        str | None,
        typer.Option(
            "--log",
            metavar="FILE",
            help="Instead of TEXT and SOURCE, a table of answers with their contexts.",
        ),
    ] = None,
    gate: Gate,
    html: HtmlOption = None,
    output: OutputOptions,
    method: MethodOption = None,
    pipeline: Pipeline,
    workers: WorkersOption = 1,
    scheduler: SchedulerOption = None,
    log: LogOptions,
    input: InputOptions,
) -> None:
    """Mark each sentence of a text as supported by its sources, contradicted or not found.

    It uses the encoder and the judge under any method, and fetches them on first use.

    The status is 0 if the text passes, or every answer of a --log; 1 if not; and 2 for an error.
    """
    if log_path is not None:
        if path or sources or question:
            raise InputError(
                "--log has its own answers, contexts and questions. Leave out TEXT, SOURCE and "
                "--question."
            )
        output.check([log_path, *pipeline.files], html=html)
        with input.open(log_path, *log.named, *LOG_NAMES) as table:
            nlp = pipeline.load(method)
            passes = check_log(
                nlp, table, log, gate, output, html, workers=workers, scheduler=scheduler
            )
        raise typer.Exit(0 if passes else 1)
    if not (path and sources):
        raise InputError("Name the text and its sources, or a log with --log FILE.")
    if scheduler or log != LogOptions() or input != InputOptions(encoding=input.encoding):
        raise InputError("--scheduler and the options of tables are for logs. Use --log FILE.")
    if [path, *sources].count("-") > 1:
        raise InputError("- stands for standard input, and only once. Name files for the rest.")
    texts = read_sources(sources, path, input.encoding)
    output.check([path, *texts, *pipeline.files], html=html)
    text = _read_text(path, input.encoding, list(texts))
    nlp = pipeline.load(method)
    question = question and check_argument(nlp, question, "--question")
    with ExitStack() as stack:
        report = stack.enter_context(atomic_file(html)) if html else None
        has_pages = any(isinstance(x, Document) and x.page_at(0) for x in texts.values())
        columns = [*_COLUMNS, *_OF_EVIDENCE, "reasons", "score", "cited", *[_PAGE] * has_pages]
        columns = [] if output.format == "jsonl" else columns
        write = None if output.is_prose else stack.enter_context(output.open(columns))
        with status_line() as show:
            result = check_text(nlp, text, texts, question, workers=workers, progress=show)
        if report:
            report.write(result.to_html().encode())
        if write:
            for claim in result:
                write(_flat(claim, has_pages) if columns else claim.to_dict())
    if output.is_prose:
        print(result, flush=True)
    else:
        say(f"Score {result.score:.2f}\n{result.summary}")
    if gate.fails(result):
        raise typer.Exit(1)


def _read_text(path: str, encoding: str | None, sources: list[str]) -> str | Document:
    """The text to check. A log is none: it holds its own sources, so all of it would pass."""
    text = read_prose(path, encoding)
    if isinstance(text, str) and is_log(text):
        advice = f"{name_of(path)} is a log of answers. Check it with: structsim check --log {path}"
        if is_among(path, sources):
            raise InputError(advice)
        notify(advice)
    elif is_among(path, sources):
        notify(f"{path} is its own source, so it supports itself. For a log, use --log {path}.")
    return text


def _flat(claim: Claim, has_pages: bool) -> dict[str, Any]:
    cited = claim.cited if claim.evidence else ()
    return {
        **{name: getattr(claim, name) for name in _COLUMNS},
        **{column: getattr(claim.evidence, name, None) for column, name in _OF_EVIDENCE.items()},
        "reasons": "; ".join(reason.label for reason in claim.reasons),
        "score": claim.score,
        "cited": "\n".join(f"{origin_of(x)}: {x.text}" for x in cited),
        **({_PAGE: claim.evidence and claim.evidence.page} if has_pages else {}),
    }
