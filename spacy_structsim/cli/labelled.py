"""`structsim evaluate FILE` and `structsim calibrate FILE`, on labelled pairs or answers."""

import textwrap
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from spacy_structsim.atomic import atomic_file
from spacy_structsim.cli.file_options import (
    InputOptions,
    LabelledColumns,
    LogOptions,
    OutputOptions,
    TextColumnOption,
)
from spacy_structsim.cli.files.cells import NAMES
from spacy_structsim.cli.files.items import Pair
from spacy_structsim.cli.files.logs import LOG_NAMES, Logged, has_lists
from spacy_structsim.cli.messages import counted, say, status_line
from spacy_structsim.cli.options import MethodOption, Pipeline, SchedulerOption, WorkersOption
from spacy_structsim.cli.search import labelled_queries
from spacy_structsim.cli.stored import open_index
from spacy_structsim.errors import InputError
from spacy_structsim.jobs.calibrate import Calibration, calibrate_check
from spacy_structsim.jobs.calibrate import calibrate as calibrate_pairs
from spacy_structsim.jobs.evaluate import Evaluation
from spacy_structsim.jobs.evaluate import evaluate as evaluate_pairs

__all__ = ["PositiveFromOption", "calibrate", "evaluate"]

_File = Annotated[
    str, typer.Argument(metavar="FILE", help="A table of labelled pairs; - is standard input.")
]
PositiveFromOption = Annotated[
    float | None,
    typer.Option("--positive-from", metavar="RATING", help="The lowest rating that counts as yes."),
]


def evaluate(
    path: _File,
    *,
    threshold: Annotated[
        float | None,
        typer.Option(min=0, max=1, help='Accept pairs from this score, not by the verdict "same".'),
    ] = None,
    positive_from: PositiveFromOption = None,
    output: OutputOptions,
    method: MethodOption = None,
    pipeline: Pipeline,
    workers: WorkersOption = 1,
    scheduler: SchedulerOption = None,
    columns: LabelledColumns,
    input: InputOptions,
) -> None:
    """Compare scores with labels: correlation for ratings, precision and recall for yes or no."""
    output.check([path, *pipeline.files])
    nlp = pipeline.load(method)
    _, pairs = columns.read(path, input, nlp)
    with status_line() as show:
        result = evaluate_pairs(
            nlp,
            *_sides(pairs, show),
            threshold=threshold,
            positive_from=positive_from,
            workers=workers,
            scheduler=scheduler,
        )
    _report(result, output)


def calibrate(
    path: _File,
    *,
    is_log: Annotated[
        bool,
        typer.Option("--log", help="FILE is a labelled log: find a cut for check --min-score."),
    ] = False,
    index: Annotated[
        str | None,
        typer.Option(
            "--index", metavar="INDEX", help="FILE has labelled queries: find a cut for search."
        ),
    ] = None,
    precision: Annotated[float, typer.Option(min=0, max=1, help="The precision wanted.")] = 0.95,
    plot: Annotated[
        str | None, typer.Option(metavar="FILE.svg", help="Plot precision and recall.")
    ] = None,
    positive_from: PositiveFromOption = None,
    output: OutputOptions,
    method: MethodOption = None,
    pipeline: Pipeline,
    workers: WorkersOption = 1,
    scheduler: SchedulerOption = None,
    columns: LabelledColumns,
    text_column: TextColumnOption = None,
    log: LogOptions,
    input: InputOptions,
) -> None:
    """Find the threshold for a wanted precision. The status is 1 if there is none."""
    if plot is not None and Path(plot).suffix.lower() != ".svg":
        raise InputError(f"The plot is SVG, so its name must end in .svg, unlike {plot!r}.")
    output.check([path, *pipeline.files], plot=plot)
    is_log = is_log or log != LogOptions()
    has_sides = bool(columns.column_a or columns.column_b)
    if index is not None:
        if is_log or has_sides or positive_from is not None:
            raise InputError("With --index, name the columns by --text-column and --label-column.")
        held, nlp = open_index(index, pipeline, method)
        with input.open(path, text_column, columns.label_column, *NAMES["expected"]) as table:
            asked = labelled_queries(table, held, nlp, text_column, columns.label_column)
        return _conclude(lambda _: held.calibrate(*asked, precision=precision), plot, output)
    if text_column is not None:
        raise InputError("--text-column goes with --index. Pairs take --column-a and --column-b.")
    nlp = pipeline.load(method)
    if is_log and has_sides:
        raise InputError(
            "A log has no --column-a or --column-b. Use --answer-column and --contexts-column."
        )
    with input.open(path, *columns.named, *log.named, *LOG_NAMES * is_log) as table:
        if is_log := is_log or (not has_sides and has_lists(table)):
            logged = list(log.read(table, columns.label_column, labelled=True)[1])
        else:
            pairs = columns.pairs(table, nlp)

    def find(show: Callable[[str], None]) -> Calibration:
        job = (
            partial(calibrate_check, nlp, *_answers(logged, show))
            if is_log
            else partial(calibrate_pairs, nlp, *_sides(pairs, show))
        )
        return job(
            precision=precision, positive_from=positive_from, workers=workers, scheduler=scheduler
        )

    return _conclude(find, plot, output)


def _conclude(
    find: Callable[[Callable[[str], None]], Calibration], plot: str | None, output: OutputOptions
) -> None:
    """Calibrate, showing progress; then plot, report and set the status."""
    with ExitStack() as stack:
        picture = stack.enter_context(atomic_file(plot)) if plot else None
        with status_line() as show:
            result = find(show)
        if picture:
            picture.write(result.to_svg().encode())
        _report(result, output)
    if not output.is_prose:
        say(result.advice)
    if result.threshold is None:
        raise typer.Exit(1)


def _sides(
    pairs: list[Pair], show: Callable[[str], None]
) -> tuple[Iterator[str], list[str], list[float]]:
    """Both texts and the labels. Drawing the first texts shows progress."""
    first = counted((pair.a for pair in pairs), f"of {len(pairs):,} pairs", show)
    return first, [pair.b for pair in pairs], [pair.label or 0.0 for pair in pairs]


def _answers(
    logged: list[Logged], show: Callable[[str], None]
) -> tuple[Iterator[str], list[Any], list[float], list[str | None]]:
    """`_sides`, for a log: its answers, contexts, labels and questions."""
    answers = [x.answer for x in logged]
    texts = counted((x.text for x in answers), f"of {len(answers):,} answers", show)
    labels = [x.label or 0.0 for x in logged]
    return texts, [x.sources for x in answers], labels, [x.question for x in answers]


def _report(result: Evaluation | Calibration, output: OutputOptions) -> None:
    if output.is_prose:
        print("\n".join(textwrap.fill(line, 88) for line in str(result).splitlines()))
    else:
        row = result.to_dict()
        with output.open(row) as write:
            write(row)
