"""What a lead-in or a heading does to the text under it.

It may take a *stance*, and so keep that text from being asserted:

    denied     Common misconceptions:
    negated    Do not:
    open       The warranty is void if:

And where it stops short, as in "The kit includes:", each item completes it.
"""

import re

from spacy.lang.en.stop_words import STOP_WORDS

from spacy_structsim.documents.mapped import MappedText
from spacy_structsim.documents.subjects import lowered
from spacy_structsim.documents.words import (
    any_of,
    is_form,
    is_word,
    listed,
    looks_like_clause,
    words_of,
)
from spacy_structsim.lexicon.morphology import lemma_of, verb_share

__all__ = [
    "completed",
    "is_condition",
    "is_negative",
    "is_open",
    "joiner_of",
    "points_ahead",
    "stance_of_heading",
    "stance_of_label",
    "stance_of_lead",
]

_DENYING = re.compile(rf"\b{any_of('denying words')}\b", re.I)
_NEGATING = re.compile(rf"\b{any_of('negating words')}\b", re.I)
_OPENING = re.compile(rf"\b{any_of('opening words')}\b", re.I)
_NOT = re.compile(r"n't\b|\bnot\b", re.I)
_TRUTH = re.compile(rf"\b{any_of('truth words')}\b", re.I)
_HARMLESS = re.compile(rf"\b{any_of('phrases with no stance')}\b", re.I)
_OPEN_LABELS, _PLAIN_LABELS = listed("labels that leave open"), listed("labels of facts")
_DENYING_HEADS, _STATEMENTS = listed("denying nouns"), listed("nouns for statements")
_LAST_WORDS, _BEFORE_VERBS = listed("words that want more"), listed("words before a verb")
_LISTING_VERBS, _DETERMINERS = listed("listing verbs"), listed("words before a noun")
_CONDITIONS = listed("conditions")
_SLOT = re.compile(
    r"""(?:\b(?:do|doing)\ )?(?:\b(?:any|one|all|each|both|either|at\ least\ one)\ of\ )?
    (?:\b(?:the\ following(?!\ (?:day|week|month|year|morning)\b)|these(?=(?:\ \w+){0,2}\W*$))\b
    (?:\ (?:\d+|two|three|four|five|six))?
    (?:\ (?P<noun>[a-z]+s|equipment|information)\b)?|\bas\ follows)
    (?:\ (?:apply|applies|occurs?|happens?|(?:is|are)\ (?:true|met)))?""",
    re.I | re.VERBOSE,
)
_POINTER = re.compile(r"(?i)\b(?:following|below|these|here)\b")
_TRAILING = re.compile(r"(?i)(?:[,;] *(?:and|or))?[\s.,;]{0,5}$")
_SHORT_HEADING = 6  # words


def stance_of_lead(lead: str) -> str:
    """ "denied", "negated", "open", or "" for a lead-in whose items are facts."""
    lead = _HARMLESS.sub("", lead)
    words = words_of(lead)
    if not words or " ".join(words) in _PLAIN_LABELS or not {"why", "reasons"}.isdisjoint(words):
        return ""
    if is_condition(lead):
        return "open"
    if _DENYING.search(lead) or (is_negative(lead) and _TRUTH.search(lead)):
        return "denied"
    if is_negative(lead):
        return "negated"
    return "open" if _OPENING.search(lead) or stance_of_label(lead) else ""


def stance_of_label(label: str) -> str:
    """The stance of the word or two before a sentence: "Myth:", "Claim 2:"."""
    words = [word for word in words_of(label) if not word.isdigit() and word != "the"]
    if not words or len(words) > _SHORT_HEADING or not _PLAIN_LABELS.isdisjoint(words):
        return ""
    head = words[: min((words.index(x) for x in ("about", "on", "of") if x in words), default=None)]
    is_of_statements = len(head) == 1 or not _STATEMENTS.isdisjoint(head)
    if head and (
        head[-1] in _DENYING_HEADS or (is_of_statements and _DENYING.search(" ".join(head)))
    ):
        return "denied"
    return "open" if " ".join(words) in _OPEN_LABELS or words[-1] in _OPEN_LABELS else ""


def stance_of_heading(heading: str, *, over_list: bool) -> str:
    """A heading speaks for a list right under it as a lead-in does; for prose, as a label."""
    return stance_of_lead(heading) if over_list else stance_of_label(heading)


def is_condition(lead: str) -> bool:
    """Whether its items are conditions: "It is void if:", "Stop if any of these apply:"."""
    slot = _SLOT.search(lead)
    last = words_of(lead[: slot.start()])[-3:] if slot else words_of(lead)[-1:]
    return not _CONDITIONS.isdisjoint(last)


def is_negative(text: str) -> bool:
    """Whether it denies, forbids or excludes."""
    return bool(_NOT.search(text) or _NEGATING.search(text))


def is_open(lead: str) -> bool:
    """Whether the lead-in is a sentence with a gap for its items.

    >>> is_open("Applicants must bring:"), is_open("Opening hours:"), is_open("It has two parts:")
    (True, False, False)
    >>> is_open("We ask guests to avoid:"), is_open("Things to avoid:")
    (True, False)
    """
    noun, before, last = ["", "", "", *words_of(lead)][-3:]
    if last in _LAST_WORDS or last.endswith("n't") or _SLOT.search(lead):
        return True
    is_title = before == "to" and is_form(noun, "n") and words_of(lead)[0] not in STOP_WORDS
    if is_title and not looks_like_clause(lead):  # "Things to avoid:"
        return False
    if not before or before in _DETERMINERS or before.isdigit() or not is_word(last, "v"):
        return last in ("avoid", "include", "includes")
    if before in _BEFORE_VERBS or before.endswith("n't"):
        return True
    verb = lemma_of(last, "VBZ")
    is_sentence = words_of(lead)[0] in _DETERMINERS or not is_word(before)
    if verb in _LISTING_VERBS:
        return verb_share(verb) > 0.9 or is_sentence or is_form(before, "n")
    return is_sentence and verb_share(verb) > 0.7


def points_ahead(sentence: str) -> bool:
    """Whether it speaks of the list under it, as all but a plain sentence do.

    >>> [points_ahead(x) for x in ("Extras", "These steps are optional.", "It rains.")]
    [True, True, False]
    """
    return not sentence.endswith((".", "!")) or bool(_POINTER.search(sentence))


def joiner_of(lead: str, items: list[str]) -> str:
    """ "and" or "or", if no item completes the lead-in alone: "if both:", "bring one of:"."""
    words = set(words_of(lead))
    endings = {"".join(words_of(item)[-1:]) for item in items[:-1]}
    if is_condition(lead):
        return "and" if "and" in endings or words & {"all", "both", "each"} else ""
    is_choice = "or" in endings or "either" in words or "one of" in lead.lower()
    return "or" if is_choice and not is_negative(lead) else ""


def completed(lead: MappedText, item: MappedText) -> MappedText:
    """The statement that an item makes with an open lead-in.

    >>> completed(MappedText.of("Never do the following:"), MappedText.of("Open the valve.")).text
    'Never open the valve.'
    """
    lead, item = lead.strip(":."), lowered(item.replaced(_TRAILING))
    if is_condition(lead.text):  # a listed case may never come
        lead = lead.replaced(r"\b(?:when(?:ever)?|where)\b", "if")
    if not (slot := _SLOT.search(lead.text)):
        return lead + " " + item + "."
    end = slot.end()
    if (slot["noun"] and not is_word(slot["noun"], "n")) or slot["noun"] in ("is", "was", "has"):
        end = slot.start("noun") - 1
    return (lead[: slot.start()] + item + lead[end:] + ".").capitalised()
