"""`structsim check --log FILE`: one row for each logged answer."""

from collections.abc import Iterator
from contextlib import ExitStack
from itertools import tee
from typing import Any

from spacy.language import Language

from spacy_structsim.atomic import atomic_file
from spacy_structsim.cli.file_options import LogOptions, OutputOptions
from spacy_structsim.cli.files.cells import as_text
from spacy_structsim.cli.files.table import Table
from spacy_structsim.cli.gate import Gate
from spacy_structsim.cli.messages import counted, say, status_line
from spacy_structsim.cli.rows import OutputNames, listed_cell
from spacy_structsim.errors import InputError
from spacy_structsim.jobs.check import CheckResult
from spacy_structsim.jobs.check.many import check_answers
from spacy_structsim.jobs.check.results import origin_of
from spacy_structsim.jobs.check.summary import LogSummary
from spacy_structsim.quoting import clipped

__all__ = ["check_log"]

_ADDED = ("supported", "score", "declined", "claims")


def check_log(
    nlp: Language,
    table: Table,
    log: LogOptions,
    gate: Gate,
    output: OutputOptions,
    html: str | None,
    *,
    workers: int,
    scheduler: str | None,
) -> bool:
    """Write the rows, the report and the summary. True if every answer passes."""
    columns, logged = log.read(table)
    names, format = OutputNames(table, _ADDED), output.format
    heading = [*(names[column] for column in table.columns), *_ADDED]
    if format == "table":  # on a screen, the contexts would bury the results
        heading.remove(names[columns.contexts])
    rows, ahead = tee(logged)
    results = check_answers(nlp, (x.answer for x in ahead), workers=workers, scheduler=scheduler)
    summary, failed = LogSummary(), 0
    with ExitStack() as stack:
        report = stack.enter_context(atomic_file(html)) if html else None
        write, show = stack.enter_context(output.open(heading)), stack.enter_context(status_line())
        for result, (row, answer, _) in counted(
            zip(results, rows, strict=True), "answers checked", show
        ):
            if isinstance(result, str):
                table.reject(row.line, result.rstrip("."))
                continue
            cells = names.renamed(row.cells)
            if format == "table":
                del cells[names[columns.contexts]]
            added = result.supported, result.score, result.declined, _claims_cell(result, format)
            write({**cells, **dict(zip(_ADDED, added, strict=True))})
            own = f", {columns.id} {clipped(as_text(row.cells[columns.id]))}" if columns.id else ""
            summary.add(f"Line {row.line}{own}", answer.text, answer.question, result)
            failed += gate.fails(result)
        if not summary:
            raise InputError(f"{table.name} has no answers to check. Give a log with at least one.")
        if report:
            report.write(summary.to_html().encode())
    say(str(summary))
    if gate.min_score is not None:
        say(f"{failed:,} failed, with --min-score {gate.min_score:g}")
    return not failed


def _claims_cell(result: CheckResult, format: str) -> Any:
    """All of them as data in JSON Lines; else in words, those that are not supported."""
    if format == "jsonl":
        return [claim.to_dict() for claim in result]
    return listed_cell(list(_faults(result)))


def _faults(result: CheckResult) -> Iterator[str]:
    for claim in sorted((x for x in result if x.status != "supported"), key=lambda x: x.score):
        notes = [reason.label for reason in claim.reasons[:3]]
        notes += map(origin_of, (claim.evidence, *claim.cited) if claim.evidence else ())
        why = f" ({'; '.join(notes)})" * bool(notes)
        yield f'{claim.status.replace("_", " ")}: "{clipped(claim.text, 200)}"{why}'
