"""`structsim tune FILE --output FOLDER`, on labelled pairs or answers."""

import json
import shlex
from functools import partial
from typing import Annotated

import typer

from spacy_structsim.cli.file_options import InputOptions, LabelledColumns, LogOptions
from spacy_structsim.cli.files.logs import LOG_NAMES, has_lists, has_log_names
from spacy_structsim.cli.labelled import PositiveFromOption
from spacy_structsim.cli.messages import lasting_status, say
from spacy_structsim.cli.options import Pipeline
from spacy_structsim.errors import InputError
from spacy_structsim.jobs.tune.job import HELD_OUT, LEARNING_RATE, tune_check
from spacy_structsim.jobs.tune.job import tune as tune_pairs
from spacy_structsim.jobs.tune.output import checked_output

__all__ = ["tune"]


def tune(
    path: Annotated[
        str, typer.Argument(metavar="FILE", help="Labelled pairs or answers; - is standard input.")
    ],
    *,
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="FOLDER", help="To be named as --judge.")
    ],
    is_log: Annotated[
        bool, typer.Option("--log", help="FILE is a log of answers, whatever its columns' names.")
    ] = False,
    train: Annotated[
        bool, typer.Option("--train/--no-train", help="Without training, only the cut is chosen.")
    ] = True,
    held_out: Annotated[
        float, typer.Option(min=0.05, max=0.5, help="The share of rows on which to measure.")
    ] = HELD_OUT,
    passes: Annotated[
        int | None, typer.Option(min=1, help="Over the examples: by default 1, or up to 3 if few.")
    ] = None,
    learning_rate: Annotated[float, typer.Option(help="At its highest.")] = LEARNING_RATE,
    seed: Annotated[int, typer.Option(min=0, help="Chooses the held-out rows.")] = 0,
    positive_from: PositiveFromOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
    pipeline: Pipeline,
    columns: LabelledColumns,
    log: LogOptions,
    input: InputOptions,
) -> None:
    """Train the judge on your labelled pairs or answers, choose its cut, and keep what helps.

    If it is stopped, the same command goes on where its training was.
    """
    checked_output(output)
    is_log, has_sides = is_log or log != LogOptions(), bool(columns.column_a or columns.column_b)
    if is_log and has_sides:
        raise InputError(
            "A log has no --column-a or --column-b. Use --answer-column and --contexts-column."
        )
    with input.open(path, *columns.named, *log.named, *LOG_NAMES * (not has_sides)) as table:
        nlp = pipeline.load("contextual")
        if is_log or (not has_sides and (has_lists(table) or has_log_names(table))):
            logged = list(log.read(table, columns.label_column, labelled=True)[1])
            texts, sources = [x.answer.text for x in logged], [x.answer.sources for x in logged]
            labels, asked = [x.label or 0.0 for x in logged], [x.answer.question for x in logged]
            job = partial(tune_check, nlp, texts, sources, labels, asked)
        else:
            pairs = columns.pairs(table, nlp)
            a, b = [x.a for x in pairs], [x.b for x in pairs]
            job = partial(tune_pairs, nlp, a, b, [x.label or 0.0 for x in pairs])
    with lasting_status() as show:
        result = job(
            output=output,
            train=train,
            held_out=held_out,
            passes=passes,
            learning_rate=learning_rate,
            seed=seed,
            positive_from=positive_from,
            progress=show,
        )
    print(json.dumps(result.to_dict()) if as_json else result, flush=True)
    say(f"Wrote {output}. Use it with --judge {shlex.quote(output)}")
