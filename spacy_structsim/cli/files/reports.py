"""Our own output, known by its content. It quotes the texts that it judged, so it is no source."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile

__all__ = ["is_kept_rows", "is_report"]

# The columns or keys that each command's rows have, whatever the user's own are.
_RESULTS = (
    "text start end status evidence reasons",  # check
    "supported score declined claims",  # check --log, and CheckResult.to_dict
    "status moved old_text new_text",  # diff
    "status moved old new differences",
    "counts changes",
    "score verdict differences",  # score, search and compare
    "id_a text_a id_b text_b differences",  # dedupe
    "kept conflicts review clusters",
    "cluster cluster_size outcome duplicate_of",
)
_KEPT = "duplicates conflicts"
_LAID_OUT = re.compile(
    r"""<div\ class="structsim"><style>
    |^(?:supported|contradicted|not\ found)\ {2,}\S.*\n\ +[01]\.\d\d\b  # check
    |^Score\ [01]\.\d\d\b.*\n[\d,]+\ supported,
    |^---\ .*\n\+\+\+\ .*\n\n  # diff; a patch has no empty line there
    |^[a-z]+(?:,\ moved)?\ \ (?:line|page)\ \d+.*\n\ +[-+=]\ \S
    |^coverage\ +[01]\.\d+\ of\ A\ in\ B,  # compare
    """,
    re.MULTILINE | re.VERBOSE,
)
_MESSAGES = 50  # lines that may stand above the rows, if standard error went to the file too
_RULE = re.compile(r"-+(?: +-+)+")


def is_report(text: str) -> bool:
    """Whether a file holds a command's results: as rows in any format, as text or as a page."""
    return bool(_LAID_OUT.search(text.replace("\r\n", "\n"))) or _has_columns(text, _RESULTS)


def is_kept_rows(text: str) -> bool:
    """Whether a file is what `dedupe` kept, which is the user's own table less some rows."""
    return _has_columns(text, (_KEPT,))


def _has_columns(text: str, kinds: tuple[str, ...]) -> bool:
    return any(names >= set(kind.split()) for names in _headers(text) for kind in kinds)


def _headers(text: str) -> Iterator[set[str]]:
    """The names of each of the first lines, were it the header or the first object."""
    lines, start = text.split("\n", _MESSAGES)[:_MESSAGES], 0
    for i, line in enumerate(lines):
        if line.lstrip("[ \t").startswith("{"):
            with suppress(ValueError, RecursionError):
                yield set(json.JSONDecoder().raw_decode(text, start + line.index("{"))[0])
        elif _RULE.fullmatch(line.strip()):  # a long name is folded within its column
            above = list(takewhile(_is_heading, reversed(lines[:i])))[::-1]
            spans = [found.span() for found in re.finditer("-+", line)]
            yield {"".join(x[a:b].strip() for x in above) for a, b in spans}
        else:
            yield {cell.strip('" \r') for cell in re.split("[,;\t]", line)}
        start += len(line) + 1


def _is_heading(line: str) -> bool:
    return bool(line.strip()) and ": " not in line
