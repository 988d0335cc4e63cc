"""A chat, a call or a play as turns, each with its speaker.

    Ana: I moved your meeting.      turn of Ana      also states "Ana moved Ben's meeting."
    Ben: Thanks, I saw it.          turn of Ben      also states "Thanks, Ben saw it."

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
from spacy_structsim.lexicon.wordlists import word_set, word_table

__all__ = ["in_third_person", "with_turns"]

_LABEL = re.compile(
    r"^[ \t]*(?:[\[(]?\d\d?(?::\d\d){1,2}[\])]? )?"
    r"([A-Z][\w'.-]{0,30}(?: [A-Z\d][\w'.-]{0,30}){0,3})(?: ?\([^()\n]{1,40}\))? ?:(?!\S)",
    re.MULTILINE,
)
_TALK = re.compile(r"\bI\b|(?i:\b(?:i'm|me|my|we|our|you|your|thou|thee|thy)\b)|\?")
_PERSON = re.compile(
    r"(?i)\b(?:(?:i|you)(?:'(?:m|re|ve|ll|d)| (?:am|are|have|do))?|me|my|your)\b(?![.-]\w)"
)
_NO_SPEAKERS = word_set("documents", "labels of no speaker")
_THIRD_PERSON = word_table("documents", "third person")


def with_turns(elements: Sequence[Element]) -> Iterator[Element]:
    """A "turn" has the speaker as its record's subject, and then the one hearer, if any."""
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
            others = [MappedText.made(x) for x in speakers if x != name.text]
            people = (name, *others * (len(others) == 1))
            turn = Element("turn", tidy(words), element.level, DataRecord((), people))
            yield turn if name.text in speakers else element._replace(text=whole)


def in_third_person(sentence: MappedText, people: Sequence[MappedText]) -> MappedText:
    """The sentence with the speaker's name for "I", and the hearer's for "you"."""
    changes = []
    for found in _PERSON.finditer(sentence.text):
        said = found[0].lower()
        person = people[said.startswith("you") :]
        if person:
            name = person[0].text.title() if person[0].text.isupper() else person[0].text
            ending = _THIRD_PERSON.get(re.sub(r"^(?:i|you) ?", "", said), "")
            changes.append((*found.span(), name + " " * ending[:1].isalpha() + ending))
    return sentence.edited(changes)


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
