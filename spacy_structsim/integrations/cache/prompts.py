"""The one part of a prompt that may be reworded.

    Answer from the context.        before    must be equal, to the character
    Refunds take 5 days.
    Question: |How long is it?|     request   is compared by meaning
    Answer:                         after     must be equal

A template, a context or a block of code is a program's work, and the same each time unless it has
changed. A wrong guess at the request costs a hit, as all the rest must then be equal.
"""

import re
from itertools import pairwise
from typing import NamedTuple

from spacy_structsim.documents.mapped import Range
from spacy_structsim.documents.sentence_ends import possible_ends
from spacy_structsim.lexicon.wordlists import word_set

__all__ = ["Prompt", "split_prompt"]

_LONGEST = 600  # characters of a request
_LABELS = "|".join(sorted(word_set("prompts", "labels")))
_LABEL = re.compile(rf"(?:^(?:\w+ )?|(?<=[.!?] ))(?:{_LABELS}): *(?=\S|$)", re.I)
_TAGGED = re.compile(rf"<({_LABELS})>(.+)</\1>", re.I)
_CODE = re.compile(r"^[^\w\"'“‘(¿]|[{};,]$|\w\(|[=|\t]")  # or a list, a table or a heading
_JSON = re.compile(r"\s*(\{.*\}|\[.*\])")


class Prompt(NamedTuple):
    """A prompt in three parts. With no request, it can only be matched as it is."""

    before: str
    request: str = ""
    after: str = ""


def split_prompt(text: str) -> Prompt:
    """A short line is all request. Of more, it is the line or sentence that seems to ask.

    >>> split_prompt("Context: We close at 5.\\nQuestion: When do you close?\\nAnswer:")
    Prompt(before='Context: We close at 5.\\nQuestion: ', request='When do you close?', after='\\nAnswer:')
    >>> split_prompt("Explain this:\\n    x = 1").request
    'Explain this:'
    """  # noqa: E501
    lines = _lines(text)
    found = _labelled(text, lines)
    if not found and len(text.strip().splitlines()) == 1:
        found = lines[0] if lines else None
    elif not found:
        found = _asking(text, [x for x in lines if not _CODE.search(text[slice(*x)])])
    if found and found[1] - found[0] > _LONGEST:
        found = _asking(text, _sentences(text, *found))
    if not found or found[1] - found[0] > _LONGEST or _JSON.fullmatch(text, *found):
        return Prompt(text)
    start, end = found
    before, after = text[:start], text[end:]
    return Prompt(before.strip() and before, text[start:end].strip(), after.strip() and after)


def _lines(text: str) -> list[Range]:
    """Those that have something, and are outside fences, less their trailing space."""
    found, start, is_fenced = [], 0, False
    for line in text.splitlines(keepends=True):
        if line.count("```") % 2:
            is_fenced = not is_fenced
        elif line.strip() and not is_fenced:
            found.append((start, start + len(line.rstrip())))
        start += len(line)
    return found


def _labelled(text: str, lines: list[Range]) -> Range | None:
    """What follows the last "Question:" or the like, on its line or the next."""
    for k in reversed(range(len(lines))):
        start, end = lines[k]
        if tagged := _TAGGED.fullmatch(text[start:end]):
            return start + tagged.start(2), start + tagged.end(2)
        if labels := list(_LABEL.finditer(text[start:end])):
            if start + labels[-1].end() < end:
                return start + labels[-1].end(), end
            if k + 1 < len(lines) and not _CODE.search(text[slice(*lines[k + 1])]):
                return lines[k + 1]
    return None


def _sentences(text: str, start: int, end: int) -> list[Range]:
    bounds = [start, *(start + at for at in possible_ends(text[start:end])), end]
    return [(a, a + len(text[a:b].rstrip())) for a, b in pairwise(bounds)]


def _asking(text: str, parts: list[Range]) -> Range | None:
    """The last question, or else a first part that leads in to the rest, or else the last part."""
    if questions := [x for x in parts if text[x[1] - 1] == "?"]:
        return questions[-1]
    if parts and text[parts[0][1] - 1] == ":":
        return parts[0]
    return next((x for x in reversed(parts) if text[x[1] - 1] != ":"), None)
