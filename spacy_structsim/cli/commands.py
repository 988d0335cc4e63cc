"""The subcommands of `structsim`. Each is a function in the module of its job.

Only the one that is named is imported, so `structsim --help` imports none, nor spaCy.
"""

import io
import os
import sys
import warnings
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from spacy_structsim.cli.groups import with_groups
from spacy_structsim.cli.messages import say
from spacy_structsim.quoting import escaped

__all__ = ["COMMANDS", "app_with", "named_in", "run"]

# Each command's module, and its line in the list. Its own help is its function's docstring.
COMMANDS = {
    "compare": ("compare", "Score two texts from 0 to 1, and show why."),
    "score": ("score", "Score each row of a table of pairs."),
    "index": ("index", "Parse texts into an index, or add them to one."),
    "remove": ("index", "Remove entries from an index."),
    "search": ("search", "Find an index's best texts for each query."),
    "dedupe": ("dedupe", "Keep one row of those that say the same."),
    "calibrate": ("labelled", "Find the threshold for a wanted precision."),
    "evaluate": ("labelled", "Compare scores with your labels."),
    "check": ("check", "Check each sentence of a text against its sources."),
    "diff": ("diff", "Show what changed in meaning between two versions."),
    "fit": ("fit", "Fit a method's weights to your labelled pairs."),
    "tune": ("tune", "Train the judge further on your labelled pairs or answers."),
    "serve": ("serve", "Compare, check, diff, search and rerank over HTTP."),
    "download": ("download", "Fetch and build the models ahead of their first use."),
}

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


def named_in(args: Sequence[str]) -> list[str]:
    """The command that the arguments name, if any. No option before it takes a value."""
    return [arg for arg in args if not arg.startswith("-")][:1]


def app_with(names: Collection[str]) -> typer.Typer:
    """The program with these commands imported. The others are only listed."""
    app = typer.Typer(
        cls=_Commands,
        callback=_options,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name, (module, summary) in COMMANDS.items():
        own = vars(import_module(f"{__package__}.{module}")) if name in names else {}
        command = with_groups(own[name]) if own else lambda: None
        app.command(name, cls=own.get(f"{name.title()}Command"), short_help=summary)(command)
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("spacy-structsim"))
        raise typer.Exit


def _options(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    """Sentence similarity that follows who did what to whom, and says why."""


def _show_warning(message: Warning | str, *where: Any, **more: Any) -> None:
    say(f"warning: {message}")


@contextmanager
def _owning_the_process() -> Iterator[None]:
    import numpy as np
    from threadpoolctl import threadpool_limits

    from spacy_structsim.parallel import owning_pipelines

    # The parser's matrices are too small for more threads to pay.
    with warnings.catch_warnings(), owning_pipelines(), threadpool_limits(1, user_api="blas"):
        warnings.showwarning = _show_warning
        # OpenBLAS exits with 1 if it cannot get its buffer, so it takes that while there is room.
        np.ones((256, 256)) @ np.ones((256, 256))
        yield


def run(app: typer.Typer, args: Sequence[str]) -> None:
    """Run a command, which has the process and its pipeline to itself."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # the terminal may not take all Unicode
    with _owning_the_process() if named_in(args) else nullcontext():
        app(args, prog_name="structsim")
