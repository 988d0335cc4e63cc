"""`structsim compare A B`."""

import json
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from spacy_structsim.atomic import atomic_file
from spacy_structsim.cli.arguments import check_argument
from spacy_structsim.cli.options import MethodOption, Pipeline
from spacy_structsim.documents.cleaning import clean
from spacy_structsim.errors import InputError
from spacy_structsim.jobs.places import comparison_data
from spacy_structsim.jobs.texts import component_of, parse

__all__ = ["CompareCommand", "compare"]

_STDOUT = "-"


class CompareCommand(TyperCommand):
    """Lets `--html` go without its value, which Typer's options cannot."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        filled = list(args)
        for i, arg in enumerate(args[:end]):
            following = args[i + 1] if i + 1 < len(args) else "--"
            if arg == "--html" and following.startswith("-") and following != _STDOUT:
                filled[i] = f"--html={_STDOUT}"
        return super().parse_args(ctx, filled)


def compare(
    a: Annotated[str, typer.Argument(metavar="A", help="The first text.")],
    b: Annotated[str, typer.Argument(metavar="B", help="The second text.")],
    *,
    method: MethodOption = None,
    pipeline: Pipeline,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    html: Annotated[
        str | None,
        typer.Option("--html", metavar="[FILE]", help="Write a web page to FILE, or to stdout."),
    ] = None,
) -> None:
    """Score two texts from 0 to 1, and show why."""
    if as_json and html == _STDOUT:
        raise InputError("--json and --html cannot share stdout. Give --html a file.")
    nlp = pipeline.load(method)
    texts = clean(check_argument(nlp, a, "A")), clean(check_argument(nlp, b, "B"))
    first, second = parse(nlp, texts)
    comparison = component_of(nlp).compare(first, second)
    if html is not None:
        page = comparison.to_html()
        if html == _STDOUT:
            typer.echo(page.encode(), nl=False)  # UTF-8, as the page says, in any locale
            return
        from spacy_structsim.cli.files.writing import input_files  # with all the tables' code

        with atomic_file(html, input_files(pipeline.files)) as file:
            file.write(page.encode())
    print(json.dumps(comparison_data(comparison, *texts)) if as_json else comparison)
