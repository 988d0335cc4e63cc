"""`structsim fit FILE... --output weights.json`."""

from typing import Annotated

import typer

from spacy_structsim.atomic import atomic_file
from spacy_structsim.cli.file_options import InputOptions, LabelledColumns
from spacy_structsim.cli.files.source import notify
from spacy_structsim.cli.files.writing import input_files
from spacy_structsim.cli.messages import say, status_line
from spacy_structsim.cli.options import MethodOption, Pipeline
from spacy_structsim.errors import InputError

__all__ = ["fit"]


def fit(
    paths: Annotated[
        list[str],
        typer.Argument(metavar="FILE", help="Tables of labelled pairs; - is standard input."),
    ],
    *,
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="FILE", help="The weights file to write.")
    ],
    scale: Annotated[
        tuple[float, float] | None,
        typer.Option(metavar="LOW HIGH", help="The lowest and highest possible rating."),
    ] = None,
    held_out: Annotated[
        float, typer.Option(min=0, max=0.5, help="The share of pairs on which to check the fit.")
    ] = 0.2,
    seed: Annotated[int, typer.Option(min=0, help="Chooses the held-out pairs.")] = 0,
    method: MethodOption = None,
    pipeline: Pipeline,
    columns: LabelledColumns,
    input: InputOptions,
) -> None:
    """Fit the weights of aligned or contextual to your labelled pairs, or to other vectors."""
    from spacy_structsim.jobs.fit import fit as fit_pairs  # slow to import

    if output == "-":
        raise InputError("--output takes a file's name, such as weights.json.")
    with atomic_file(output, input_files([*paths, *pipeline.files])) as file:
        tables = [columns.read(path, input) for path in paths]
        if scale is None:
            _check_one_scale({name: {x.label or 0.0 for x in pairs} for name, pairs in tables})
        rows = [(name, pair) for name, pairs in tables for pair in pairs]
        a, b = [pair.a for _, pair in rows], [pair.b for _, pair in rows]
        labels = [pair.label or 0.0 for _, pair in rows]
        nlp = pipeline.load(method)
        with status_line() as progress:
            result = fit_pairs(
                nlp, a, b, labels, scale=scale, held_out=held_out, seed=seed, progress=progress
            )
        for name, pair in (rows[i] for i in result.too_long):
            notify(f"{name}, line {pair.row.line}: left out for its length.")
        file.write(result.weights.to_json().encode())
    print(result)
    if result.before is not None and result.after is not None and result.after < result.before:
        notify("The held-out pairs did worse after fitting. Label more, or keep the old weights.")
    say(f"Wrote {output}. Use it with --weights, or as the method's weights setting.")


def _check_one_scale(values: dict[str, set[float]]) -> None:
    """Ratings up to 5 beside labels up to 1 would call every pair of the second file unlike."""
    tops = {name: max(labels) for name, labels in values.items() if len(labels) > 1}
    if tops and max(tops.values()) > 1.5 * min(tops.values()) > 0:
        listed = ", ".join(f"{top:g} in {name}" for name, top in tops.items())
        raise InputError(
            f"The files seem to use different scales: labels go up to {listed}. Fit on one, then "
            "on the next with --weights. If they share a scale, give it with --scale."
        )
