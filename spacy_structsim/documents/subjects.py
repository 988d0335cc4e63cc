"""What a record is about: the field that names it, and the words by which people call it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from spacy_structsim.documents.elements import NOTHING, DataRecord, Field
from spacy_structsim.documents.mapped import MappedText
from spacy_structsim.documents.words import is_name, listed, words_of

__all__ = ["as_words", "is_time", "lowered", "named"]

_NAMES, _IDS = listed("keys of names"), listed("keys of ids")
_THINGS, _UNCLASSED = listed("keys of things"), listed("keys that need not be said")
_TIMES = listed("times")
_LONGEST_NAME = 80  # characters
_JOINTS = re.compile(r"_+|(?<=[a-z]{2})(?=[A-Z][a-z]{2})|(?<=[a-z]{2})\.(?=[a-z]{2})")
_TIME = re.compile(r"(?:(?:Q[1-4]|H[12]|FY) ?)*(?:(?:19|20)\d\d(?:-\d\d){0,2})?")
_CODE = re.compile(r"#?[\w.-]*\d[\w.-]*")


def as_words(key: MappedText) -> MappedText:
    """A key as it is written in a sentence.

    >>> as_words(MappedText.of("batch_size")), as_words(MappedText.of("OutdoorSeating"))
    (MappedText('batch size'), MappedText('outdoor seating'))
    """
    words = key.replaced(_JOINTS, " ").strip(":?")
    found = re.finditer(r"[A-Z][a-z]+\b|[A-Z]{4,}", words.text)
    return words.edited((*x.span(), x[0].lower()) for x in found if not _keeps_capital(x[0]))


def _keeps_capital(word: str) -> bool:
    return is_name(word.capitalize()) or word.lower() in _TIMES


def lowered(text: MappedText) -> MappedText:
    """The text as it is written in the middle of a sentence."""
    first, second = [*re.findall(r"\w+", text.text[:80]), "", ""][:2]
    is_title = second.istitle() and first.lower() not in ("the", "a", "an")
    if not text.text[:1].isupper() or is_title or _keeps_capital(first) or first[1:].isupper():
        return text
    return text.edited([(0, 1, first[0].lower())])


def is_time(text: str) -> bool:
    """Whether it is a year, a date, a quarter, a month or a day."""
    return bool(text) and (text.lower().split()[0] in _TIMES or bool(_TIME.fullmatch(text)))


def named(records: Sequence[Sequence[Field]], *, first_names: bool = False) -> Iterator[DataRecord]:
    """Records of one kind, each with its subjects.

    With `first_names`, the first field names a record that has no better name. Where two have the
    same name, the next field sets them apart.
    """
    namers = [_namers(fields, first_names) for fields in records]
    counts = Counter(tuple(x.value.text for x in found) for found in namers)
    for fields, found in zip(records, namers, strict=True):
        others = [field for field in fields if all(field is not x for x in found)]
        subjects = tuple(subject for field in found for subject in _subjects(field))
        qualifier = NOTHING
        if found and len(others) > 1 and counts[tuple(x.value.text for x in found)] > 1:
            value = others[0].value[:_LONGEST_NAME]
            if is_time(value.text) or value.text[:1].isupper():
                qualifier = " in " + value
        yield DataRecord(tuple(fields), subjects, qualifier)


def _namers(fields: Sequence[Field], first_names: bool) -> list[Field]:
    """The field with the record's name, and the one with its number."""
    short = [x for x in fields if 0 < len(x.value) <= _LONGEST_NAME and not x.is_one_of_many]
    if len(fields) < 2 or not short:
        return []
    keys = [words_of(as_words(x.key).text) for x in short]
    names = [x for x, key in zip(short, keys, strict=True) if " ".join(key) in _NAMES]
    is_first, last = short[0] is fields[0], "".join(keys[0][-1:])
    if is_first and last in _IDS and len(keys[0]) == 1 and (names or len(short) > 2):
        return [*(names or _namers(fields[1:], False))[:1], short[0]]
    if first_names and not names and last not in _THINGS and not short[0].value.text[0].isalpha():
        names = [x for x, key in zip(short, keys, strict=True) if " ".join(key) in _THINGS]
    if is_first and (last in _THINGS or last in _IDS or last == "name" or first_names):
        return [*(x for x in names[:1] if x is not short[0]), short[0]]
    return names[:1]


def _subjects(field: Field) -> Iterator[MappedText]:
    """ "Ola"; "order 11"; "the Basic plan" and "Basic"."""
    key, value = as_words(field.key), field.value
    kind = key.replaced(r"(?i) (?:name|id|number|no\.?|#)$")
    if is_time(value.text) and (not key or key.text.lower() in listed("keys of times")):
        yield value
    elif _CODE.fullmatch(value.text) and kind and kind.text.lower() not in _NAMES:
        yield kind + " " + value
        if not value.text.lstrip("#")[:1].isdigit():
            yield value
    else:
        if (
            kind
            and kind.text.lower() not in _UNCLASSED | _NAMES
            and kind.text not in value.text.lower()
        ):
            yield kind + " " + value if len(value) == 1 else "the " + value + " " + kind
        yield value
