"""What commands say on standard error: messages, and progress."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import TypeVar

from spacy_structsim.quoting import escaped

__all__ = ["counted", "lasting_status", "say", "status_line"]

Difference = TypeVar("Difference")

_REDRAW = 0.2  # seconds
_LOG_EVERY = 20  # seconds


def say(message: str) -> None:
    """Print a message that is no result. It may quote users' text, such as a file's name."""
    print(escaped(message), file=sys.stderr)


@contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    """A function that shows progress on one line of a terminal, and nothing anywhere else."""

    def show(text: str) -> None:
        if sys.stderr.isatty():
            print(f"{text:<50}", end="\r", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        show("")


@contextmanager
def lasting_status() -> Iterator[Callable[[str], None]]:
    """`status_line`, for work so long that a log also gets a line now and then."""
    said = monotonic() - _LOG_EVERY

    def log(text: str) -> None:
        nonlocal said
        if monotonic() - said >= _LOG_EVERY:
            say(text)
            said = monotonic()

    with status_line() as show:
        yield show if sys.stderr.isatty() else log


def counted(
    items: Iterable[Difference], what: str, show: Callable[[str], None]
) -> Iterator[Difference]:
    """The items, with "1,200 `what`" given now and then to `show`, from `status_line()`."""
    shown = monotonic()
    for count, item in enumerate(items, 1):
        if monotonic() - shown > _REDRAW:
            show(f"{count:,} {what}")
            shown = monotonic()
        yield item
