"""The `structsim` command. Each subcommand is a function in the module of its job."""

import io
import os
import sys
import warnings
from collections.abc import Sequence
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from spacy_structsim.cli.check import check
from spacy_structsim.cli.compare import CompareCommand, compare
from spacy_structsim.cli.dedupe import dedupe
from spacy_structsim.cli.fit import fit
from spacy_structsim.cli.groups import with_groups
from spacy_structsim.cli.index import index
from spacy_structsim.cli.labelled import calibrate, evaluate
from spacy_structsim.cli.messages import say
from spacy_structsim.cli.score import score
from spacy_structsim.cli.search import search
from spacy_structsim.errors import StructSimError
from spacy_structsim.parallel import owning_pipelines

__all__ = ["app", "main"]

_CLOSED_PIPE = 141  # what a shell reports for SIGPIPE


class _Commands(TyperGroup):
    """Typer would give a closed pipe the status 1, which for `check` means a failed text."""

    def invoke(self, ctx: Any) -> None:
        try:
            try:
                super().invoke(ctx)
            finally:
                _flush()
        except BrokenPipeError:
            sys.exit(_CLOSED_PIPE)


def _flush() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python tries again
        raise


app = typer.Typer(
    cls=_Commands,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command(cls=CompareCommand)(with_groups(compare))
for _command in (score, index, search, dedupe, calibrate, evaluate, check, fit):
    app.command()(with_groups(_command))


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("spacy-structsim"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    """Sentence similarity that follows who did what to whom, and says why."""


def _show_warning(message: Warning | str, *where: Any, **more: Any) -> None:
    say(f"warning: {message}")


def main(args: Sequence[str] | None = None) -> None:
    """Run a command. Results go to stdout; an error is one line on stderr, with status 2."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # the terminal may not take all Unicode
    with warnings.catch_warnings(), owning_pipelines():
        warnings.showwarning = _show_warning
        try:
            app(args, prog_name="structsim")
        except (StructSimError, OSError) as error:  # such as a full disk
            say(f"error: {error}")
            sys.exit(2)
