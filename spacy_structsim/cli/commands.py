"""The subcommands of `structsim`. Each is a function in the module of its job."""

import io
import os
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Any

import numpy as np
import typer
from threadpoolctl import threadpool_limits
from typer.core import TyperGroup

import spacy_structsim.pipeline.factories  # noqa: F401
from spacy_structsim.cli.check import CheckCommand, check
from spacy_structsim.cli.compare import CompareCommand, compare
from spacy_structsim.cli.dedupe import dedupe
from spacy_structsim.cli.diff import diff
from spacy_structsim.cli.download import download
from spacy_structsim.cli.fit import fit
from spacy_structsim.cli.groups import with_groups
from spacy_structsim.cli.index import index, remove
from spacy_structsim.cli.labelled import calibrate, evaluate
from spacy_structsim.cli.messages import say
from spacy_structsim.cli.score import score
from spacy_structsim.cli.search import search
from spacy_structsim.parallel import owning_pipelines
from spacy_structsim.quoting import escaped

__all__ = ["app", "run"]

_CLOSED_PIPE = 141  # what a shell reports for SIGPIPE


class _Commands(TyperGroup):
    def make_context(self, *arguments: Any, **options: Any) -> Any:
        with _reserving_status_1(), _escaping_usage_errors():  # --help is printed here
            return super().make_context(*arguments, **options)

    def invoke(self, ctx: Any) -> None:
        with _reserving_status_1(), _escaping_usage_errors():
            super().invoke(ctx)


@contextmanager
def _reserving_status_1() -> Iterator[None]:
    """1 is a command's result. Typer would also give it to a closed pipe or a file's early end."""
    try:
        try:
            yield
        finally:
            _flush()
    except BrokenPipeError:
        sys.exit(_CLOSED_PIPE)
    except (EOFError, SystemExit) as error:  # a command itself ends by `typer.Exit`
        raise RuntimeError(repr(error)) from error


@contextmanager
def _escaping_usage_errors() -> Iterator[None]:
    """Typer prints those itself, and quotes the arguments."""
    try:
        yield
    except Exception as error:
        if isinstance(message := vars(error).get("message"), str):
            vars(error)["message"] = escaped(message)
        raise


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
for _command in (score, index, remove, search, dedupe, calibrate, evaluate, check, diff, fit):
    app.command(cls=CheckCommand if _command is check else None)(with_groups(_command))
app.command()(download)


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


def run(args: Sequence[str] | None) -> None:
    """Run a command, which has the process and its pipeline to itself."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # the terminal may not take all Unicode
    # The parser's matrices are too small for more threads to pay.
    with warnings.catch_warnings(), owning_pipelines(), threadpool_limits(1, user_api="blas"):
        warnings.showwarning = _show_warning
        # OpenBLAS exits with 1 if it cannot get its buffer, so it takes that while there is room.
        np.ones((256, 256)) @ np.ones((256, 256))
        app(args, prog_name="structsim")
