"""Choosing links by label: Algorithm 1 of Lee, Chang and Hsieh (2014).

A label is a type in capitals and then a subtype. A pattern takes the labels that have exactly its
type and whose subtype starts with its own; a star stands for any one character.

>>> select([LinkArc("Dmu", 0, 1), LinkArc("MVp", 1, 2), LinkArc("Mp", 1, 2)], ["D*u", "M"])
[LinkArc(label='Dmu', left=0, right=1), LinkArc(label='Mp', left=1, right=2)]
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import zip_longest
from string import ascii_uppercase

from spacy_structsim.errors import SettingsError
from spacy_structsim.structure.links.model import Linkage, LinkArc

__all__ = ["DEFAULT_LINKS", "check_patterns", "is_selected", "link_type", "select"]

# The paper's Table 1, and Wd, which its worked example uses.
DEFAULT_LINKS = (
    "A", "AN", "Bs", "Bp", "Bsd", "Bs*w", "Ds", "Dmc", "D*u", "DD", "DG", "DTi", "DTn", "GN", "J",
    "JG", "Mp", "MG", "MX", "O", "R", "Ss", "Sp", "Ss*w", "SI", "Us", "WN", "YP", "Wd",
)  # fmt: skip

_PATTERN = re.compile(r"[A-Z]+[a-z0-9*]*")


def link_type(label: str) -> str:
    """The capitals of a label: "MX" for "MXs*r"."""
    return label[: len(label) - len(label.lstrip(ascii_uppercase))]


def check_patterns(patterns: Sequence[str]) -> tuple[str, ...]:
    """The patterns as a tuple, or an error that says what is wrong with them."""
    if not isinstance(patterns, list | tuple) or not patterns:
        raise SettingsError(f'links must be a list such as ["S", "O", "Ds"], not {patterns!r}.')
    for pattern in patterns:
        if not isinstance(pattern, str) or not _PATTERN.fullmatch(pattern):
            raise SettingsError(
                f"{pattern!r} in links is not a link label. Write the type in capitals and then "
                'any subtype in lower case, as in "S", "Ds" or "D*u".'
            )
    return tuple(patterns)


def _matches(label: str, pattern: str) -> bool:
    return link_type(label) == link_type(pattern) and all(
        wanted in (found, "*") for wanted, found in zip_longest(pattern, label, fillvalue="*")
    )


@lru_cache(maxsize=4096)
def is_selected(label: str, patterns: tuple[str, ...] = DEFAULT_LINKS) -> bool:
    """Whether one of the patterns takes this label."""
    # The paper's Link Grammar had Mp for "quarter of", which has since become Mf.
    names = (label, "Mp") if label.startswith("Mf") else (label,)
    return any(_matches(name, pattern) for name in names for pattern in patterns)


def select(linkage: Iterable[LinkArc], patterns: Sequence[str] = DEFAULT_LINKS) -> Linkage:
    """The links that the patterns take, in their order in the linkage."""
    wanted = tuple(patterns)
    return [arc for arc in linkage if is_selected(arc.label, wanted)]
