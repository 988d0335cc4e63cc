"""A chat, a call or a play as turns, each with its speaker.

    Ana: I moved your meeting.
    Ben: Thanks, I saw it.

Such lines look like a record's fields. They are turns if two labels or more talk: they say "I",
"we" or "you", or ask.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from spacy_structsim.documents.bare_lines import SHORT_LINE
from spacy_structsim.documents.elements import DataRecord, Element, tidy
from spacy_structsim.documents.leads import stance_of_label
from spacy_structsim.documents.mapped import MappedText
from spacy_structsim.documents.sentence_ends import is_terminated
from spacy_structsim.lexicon.wordlists import word_set

__all__ = ["with_turns"]

_LABEL = re.compile(
    r"^[ \t]*(?:[\[(]?\d\d?(?::\d\d){1,2}[\])]? )?"
    r"([A-Z][\w'.-]{0,30}(?: [A-Z\d][\w'.-]{0,30}){0,3})(?: ?\([^()\n]{1,40}\))? ?:(?!\S)",
    re.MULTILINE,
)
_TALK = re.compile(r"\bI\b|(?i:\b(?:i'm|me|my|we|our|you|your|thou|thee|thy)\b)|\?")
_NO_SPEAKERS = word_set("documents", "labels of no speaker")


def with_turns(elements: Sequence[Element]) -> Iterator[Element]:
    """A "turn" has the speaker as its record's subject."""
    turns: Counter[str] = Counter()
    talk: Counter[str] = Counter()
    for element in elements:
        for name, words, _ in _labelled(element):
            turns[name.text] += 1
            talk[name.text] += bool(_TALK.search(words.text))
    speakers = [name for name in turns if name and 4 * talk[name] >= turns[name]]
    if len(speakers) < 2:
        yield from elements
        return
    for element in elements:
        parts = list(_labelled(element))
        if not any(name.text in speakers for name, *_ in parts):
            yield element
            continue
        for name, words, whole in parts:
            turn = Element("turn", tidy(words), element.level, DataRecord((), (name,)))
            yield turn if name.text in speakers else element._replace(text=whole)


def _labelled(element: Element) -> Iterator[tuple[MappedText, MappedText, MappedText]]:
    """Each label of a paragraph, the words up to the next, and both. The first may be empty."""
    text = element.text
    labels = [
        x for x in _LABEL.finditer(text.text) if element.kind == "paragraph" and _may_speak(x[1])
    ]
    above = text.text[: labels[0].start()].strip().rpartition("\n")[2] if labels else ""
    if len(labels) == 1 and len(above) >= SHORT_LINE and not is_terminated(above):
        return  # a sentence was wrapped just before a word with a colon
    if above:
        yield text[:0], text[:0], text[: labels[0].start()]
    ends = [*(x.start() for x in labels[1:]), len(text)]
    for label, end in zip(labels, ends, strict=False):
        yield text[slice(*label.span(1))], text[label.end() : end], text[label.start() : end]


def _may_speak(label: str) -> bool:
    return label.lower().split()[0] not in _NO_SPEAKERS and not stance_of_label(label)
