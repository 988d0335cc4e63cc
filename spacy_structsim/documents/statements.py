"""A record's field as English sentences, in the few forms in which people claim it.

    Plan: Basic, Price: $5      The price of the Basic plan is $5.
                                The Basic plan has a price of $5.
                                The Basic plan costs $5.

The forms are in `lexicon/data/records.txt`.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from spacy_structsim.documents.elements import NOTHING, Field
from spacy_structsim.documents.mapped import MappedText, joined
from spacy_structsim.documents.subjects import as_words, is_time, lowered
from spacy_structsim.documents.words import any_of, is_form, is_name, is_word, listed
from spacy_structsim.lexicon.morphology import lemma_of, verb_share
from spacy_structsim.lexicon.wordlists import word_groups, word_set, word_table

__all__ = ["statements"]

_YES, _NO, _UNKNOWN = (
    listed("values for yes"),
    listed("values for no"),
    listed("values for unknown"),
)
_UNIT = re.compile(rf"(?i) ?[(\[](?:in )?([^()\[\]]{{1,20}})[)\]]$| (?:in )?({any_of('units')})$")
_NUMBER = re.compile(r"[-+]?\d[\d,.]*")
_FIGURE = re.compile(r"[-+(]?[$€£¥]?\d")
_COUNT = re.compile(r"(?i)^(?:number of|num|no\. of|#|n) | count$")
_CURRENCY = re.compile(r"[$€£¥]|USD|EUR|GBP", re.I)
_PREPOSITIONS = listed("prepositions of keys")
_SCALES, _KINDS = word_table("records", "scales"), word_table("records", "keys")
_WITH_FIGURES = word_set("records", "kinds with figures")
_LONGEST_KEY = 100  # characters


def statements(
    field: Field, subjects: Sequence[MappedText], qualifier: MappedText
) -> list[MappedText]:
    """What the field says of its record under each of its names. The plainest comes first."""
    key, value = _with_unit(as_words(field.key[:_LONGEST_KEY]), field.value.strip(".,;"))
    if not key or value.text.lower() in _UNKNOWN or not (value.text in _YES | _NO or _says(value)):
        return []
    found = {}
    for subject in subjects or [NOTHING]:
        for sentence in _sentences(subject, key, value, field.is_one_of_many):
            found[sentence.text] = (sentence + qualifier + ".").capitalised()
    return list(found.values())


def _says(value: MappedText) -> bool:
    return any(map(str.isalnum, value.text))


def _with_unit(key: MappedText, value: MappedText) -> tuple[MappedText, MappedText]:
    """The unit moves from the key to the figure: "weight kg" and "3", "revenue ($m)" and "4"."""
    found = _UNIT.search(key.text)
    if not (found and found.start() and _NUMBER.fullmatch(value.text)):
        return key, value
    unit, key = key[slice(*found.span(found.lastindex or 0))], key[: found.start()]
    if money := _CURRENCY.search(unit.text):
        sign, scale = unit[slice(*money.span())], unit.replaced(_CURRENCY).strip().text.lower()
        sign = sign if len(sign) == 1 else MappedText.made(sign.text.upper() + " ", sign.extent)
        scale = _SCALES.get(scale.strip(" ,'"), scale)
        return key, (sign + value + " " + scale).strip()
    if scale := _SCALES.get(unit.text.lower(), "") * (len(unit) > 2):
        return key, value + " " + scale
    return key, value + ("%" if unit.text in ("%", "pct", "percent") else " " + unit)


def _sentences(
    subject: MappedText, key: MappedText, value: MappedText, is_member: bool
) -> Iterator[MappedText]:
    measure = lemma_of(subject.text.lower(), "NNS")
    is_heading = measure != subject.text.lower() and _KINDS.get(measure) in _WITH_FIGURES
    if is_heading and _FIGURE.match(value.text) and key.text.lower() not in _KINDS:
        subject, key = key, MappedText.made(measure, subject.extent)  # "Tea: $2" under "Prices"
    words = key.text.lower().split()
    if value.text.lower() in _YES | _NO:
        key = key.replaced(r"^(?:is|has) ")
        sort = "quality" if words[0] == "is" or _is_quality(words) else "feature"
        kinds = [f"{sort} {'present' if value.text.lower() in _YES else 'absent'}"]
        kinds += [] if subject else ["plain"]
    elif is_time(key.text) and subject and not is_time(subject.text):
        subject, key, kinds = key, lowered(subject).replaced(r"^the "), ["at a time"]
    elif is_time(subject.text):
        kinds = ["at a time"]
    elif is_member:
        kinds = ["member"]
    elif words[-1] in _PREPOSITIONS and len(words) > 1:
        kinds = ["participle with preposition" if _is_participle(words[0]) else "verb"]
    elif len(words) == 1 and _is_participle(words[0]) and subject:
        kinds = ["participle at a time" if _has_time(value.text) else "participle"]
    else:
        kinds = ["plain", *_kinds_of_noun(key, value)]
        if _COUNT.search(key.text) and _NUMBER.fullmatch(value.text):
            noun = key.replaced(_COUNT)
            yield from _filled(
                "count", subject, noun if is_form(noun.text, "n") else noun + "s", value
            )
    for kind in kinds:
        yield from _filled(kind, subject, key, value)


def _kinds_of_noun(key: MappedText, value: MappedText) -> Iterator[str]:
    last_cased = key.text.split()[-1]
    last = last_cased.lower()
    is_figure = bool(_FIGURE.match(value.text))
    kind = _KINDS.get(key.text.lower(), "")
    if kind and is_figure == (kind in _WITH_FIGURES):
        yield kind
    if _is_plural(last) and _NUMBER.fullmatch(value.text):
        yield "count"
    elif is_figure:
        yield "figure"
        if value.text[-1].isalpha() and not kind:
            yield "holding" if is_name(last_cased) and not last_cased.isupper() else "amount"
    elif is_form(last, "n"):
        yield "member"
    elif " " not in value.text and is_word(value.text, "a"):
        yield "described"


def _is_plural(word: str) -> bool:
    return is_form(word, "n") or (word.endswith("s") and not is_word(word, "n"))


def _has_time(value: str) -> bool:
    return is_time(value) or bool(re.search(r"\b\d{4}\b", value))


def _is_participle(word: str) -> bool:
    return is_form(word, "v") and not word.endswith(("s", "ing")) and not is_word(word, "n")


def _is_quality(words: list[str]) -> bool:
    """ "Waterproof", "in stock" and "good for groups"; but "parking" is a feature."""
    if words[0] == "has" or (len(words) == 1 and verb_share(words[0]) > 0.9):
        return _is_participle(words[0])
    has_preposition = not _PREPOSITIONS.isdisjoint(words[:2])
    return has_preposition or _is_participle(words[-1]) or is_word(words[-1], "a")


@cache
def _forms(kind: str) -> list[list[str]]:
    """Each form of a kind, as its literal parts and the names of its gaps in turn."""
    (forms,) = (x[1:] for x in word_groups("records", "forms") if x[0] == f"{kind}:")
    return [re.split(r"\{(\w+)\}", form) for form in forms]


def _filled(
    kind: str, subject: MappedText, key: MappedText, value: MappedText
) -> Iterator[MappedText]:
    is_plural = is_form(key.text.rpartition(" ")[2], "n")
    gaps: dict[str, MappedText | str] = {
        "subject": subject, "key": key, "value": value, "word": lowered(value),
        "is": "are" if is_plural else "is", "was": "were" if is_plural else "was",
        "not": MappedText.made("not", value.extent), "no": MappedText.made("no", value.extent),
        "a": "" if is_plural else _article(key), "an": _article(value),
    }  # fmt: skip
    forms = _forms(kind)
    if not subject:
        forms = [x for x in forms if "subject" not in x]
    elif any("subject" in form for form in forms):
        forms = [form for form in forms if "subject" in form]
    for form in forms:
        yield joined(gaps[part] if k % 2 else part for k, part in enumerate(form))


def _article(text: MappedText) -> str:
    if re.match(r"(?i)(?:an?|the) ", text.text):
        return ""
    return "an " if text.text[:1].lower() in "aeio" else "a "
