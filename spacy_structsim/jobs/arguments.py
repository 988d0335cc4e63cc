"""Checks of the columns and settings that callers pass to the jobs."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from numbers import Integral, Real
from typing import Any

from spacy.tokens import Doc, Span

from spacy_structsim.errors import ArgumentTypeError, SettingsError

__all__ = [
    "Progress",
    "as_count",
    "as_list",
    "as_pattern",
    "as_progress",
    "as_share",
    "each",
    "is_missing",
    "silent",
]

Progress = Callable[[str], None]


def each(values: Any, name: str) -> Iterator[Any]:
    """The items of a list, generator, array or pandas column. `name` is the argument's."""
    if (
        isinstance(values, str | bytes | Mapping | Set | Doc | Span)
        or not isinstance(values, Iterable)
        or getattr(values, "ndim", 1) != 1
    ):
        raise ArgumentTypeError(
            f"{name} must be a list, a generator or one column, not {type(values).__name__}."
        )
    return iter(values)


def as_list(values: Any, name: str) -> list[Any]:
    """`each`, as a list."""
    return list(each(values, name))


def is_missing(value: Any) -> bool:
    """Whether a cell is empty: None, NaN, or the NA of pandas, which need not be installed."""
    is_nan = isinstance(value, float) and math.isnan(value)
    return value is None or is_nan or type(value).__name__ == "NAType"


def as_share(value: Any, name: str) -> float:
    """The setting, if it is a number from 0 to 1."""
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise SettingsError(f"{name} must be a number from 0 to 1, such as 0.9, not {value!r}.")
    return float(value)


def as_count(value: Any, name: str) -> int:
    """The setting, if it is a whole number from 1 up."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 1:
        raise SettingsError(f"{name} must be a whole number from 1 up, not {value!r}.")
    return int(value)


def as_progress(progress: Any) -> Progress:
    """The function to tell of each step."""
    if progress and not callable(progress):
        raise ArgumentTypeError(f"progress must be a function, such as print, not {progress!r}.")
    return progress or silent


def silent(step: str) -> None:
    """Show no progress."""


def as_pattern(ignore: Any, name: str) -> re.Pattern[str] | None:
    """The setting as a regular expression. A string is matched in any letter case."""
    if ignore is None or (isinstance(ignore, re.Pattern) and isinstance(ignore.pattern, str)):
        return ignore
    if not isinstance(ignore, str):
        raise SettingsError(f"{name} must be one regular expression, not {ignore!r:.60}.")
    try:
        return re.compile(ignore, re.IGNORECASE)
    except re.error as error:
        raise SettingsError(
            f"{name} is no regular expression: {error}. Put a backslash before a plain bracket."
        ) from error
