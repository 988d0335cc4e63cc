"""Greetings, thanks, mail tags and polite frames: no part of what a text says or asks.

RE: Hi, could you tell me   how to reset it?   Thanks!
-------------------------                      -------
"""

from collections.abc import Sequence
from typing import NamedTuple

from spacy_structsim.compare.reading.indexed import IndexedDoc
from spacy_structsim.lexicon.wordlists import word_set

__all__ = ["NO_COURTESY", "Courtesy", "courtesy_in"]

_OPENERS, _ADDRESSEES, _TAGS, _CLOSERS, _REQUESTS, _REQUESTED, _PLEASE, _ASKING, _ASKING_FOR = (
    word_set("courtesy", name)
    for name in (
        "openers", "addressees", "tags", "closers", "requests", "requested", "please", "asking",
        "asking for",
    )
)  # fmt: skip
_QUESTION_WORDS = word_set("grammar", "question words")
_FIRSTS = {x.split()[0] for x in _OPENERS | _TAGS | _REQUESTS | _PLEASE | _ASKING} | {"["}
_LASTS = {x.split()[-1] for x in _CLOSERS}
_LONGEST = 6  # tokens
_PAUSES = frozenset(",.!?:;-–—…")


class Courtesy(NamedTuple):
    """The tokens to leave out, and each indirect question: its first token and question word."""

    tokens: frozenset[int]
    questions: tuple[tuple[int, str], ...]


NO_COURTESY = Courtesy(frozenset(), ())


def courtesy_in(doc: IndexedDoc, start: int, end: int) -> Courtesy:
    """The courtesy at either end of each sentence. A text of nothing else has none."""
    words, tokens, questions = doc.parse.lower, set[int](), []
    for first, last in doc.sentences(start, end) if end > start else ():
        if words[first] not in _FIRSTS and _LASTS.isdisjoint(words[max(first, last - 4) : last]):
            continue
        sentence = words[first:last]
        at, question = _after_frame(sentence, _after_openers(sentence))
        tokens.update(range(first, first + at), range(first + _before_closers(sentence), last))
        if question is not None:
            questions.append((first + at, question))
    if not tokens or not any(words[i].isalnum() for i in range(start, end) if i not in tokens):
        return NO_COURTESY
    return Courtesy(frozenset(tokens), tuple(questions))


def _after(words: Sequence[str], at: int, phrases: frozenset[str]) -> int:
    """The end of the longest of the phrases that starts here, or else `at`."""
    ends = range(min(len(words), at + _LONGEST), at, -1)
    return next((end for end in ends if " ".join(words[at:end]) in phrases), at)


def _is_pause(word: str) -> bool:
    return word.isspace() or _PAUSES.issuperset(word)


def _after_openers(words: Sequence[str]) -> int:
    """ "RE:", "[URGENT]", "Hi there,".

    >>> _after_openers("re : [ urgent ] hi there , help".split()), _after_openers(["well", "water"])
    (8, 0)
    """
    at = 0
    while at < len(words):
        bracket = words[at] == "["
        end = _after(words, at + bracket, _TAGS)
        if end > at + bracket and words[end : end + 1] == ["]" if bracket else ":"]:
            end += 1
        elif (end := _after(words, at, _OPENERS)) > at:
            end = _after(words, end, _ADDRESSEES)
            is_greeting = words[at] in ("hi", "hello", "hey")  # often typed with no comma
            if end < len(words) and not _is_pause(words[end]) and not is_greeting:
                break
        else:
            break
        at = next((i for i in range(end, len(words)) if not _is_pause(words[i])), len(words))
    return at


def _after_frame(words: Sequence[str], start: int) -> tuple[int, str | None]:
    """ "Could you please", "do you know"; and the question word that follows, if it is a question.

    >>> _after_frame("could you tell me where it is".split(), 0)
    (4, 'where')
    >>> _after_frame("can you swim".split(), 0)
    (0, None)
    """
    request = _after(words, _after(words, start, _PLEASE), _REQUESTS)
    verb = _after(words, request, _PLEASE)
    end = _after(words, verb, _ASKING)
    following = words[end + (words[end : end + 1] == [","]) :][:1]
    if end > verb and following:
        if following[0] in _QUESTION_WORDS:
            return end, following[0]
        if following[0] in ("if", "whether"):
            return end + 1, ""
        if following[0] in ("the", "my", "your") and " ".join(words[verb:end]) in _ASKING_FOR:
            return end, "what"
    is_request = not _REQUESTED.isdisjoint(words[verb : verb + 1]) or not _PLEASE.isdisjoint(words)
    return (verb if is_request and "you" in words[start:verb] else start), None


def _before_closers(words: Sequence[str]) -> int:
    """Where ", thanks!" starts. "Give thanks" is no closer.

    >>> _before_closers("stop it , thank you !".split()), _before_closers(["give", "thanks"])
    (2, 2)
    """
    end = len(words)
    while end and _is_pause(words[end - 1]):
        end -= 1
    for start in range(max(0, end - _LONGEST), end):
        if " ".join(words[start:end]) in _CLOSERS and (not start or _is_pause(words[start - 1])):
            return start - (words[start - 1 : start] == [","])
    return len(words)
