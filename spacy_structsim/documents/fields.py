"""A record's field in words: as an entry for the judge to read, and as a claim.

Plan: Basic, Price ($): 5      price: $5
                               The price of the Basic plan is $5.
"""

import re
from collections.abc import Sequence

from spacy_structsim.documents.elements import Field
from spacy_structsim.documents.mapped import MappedText
from spacy_structsim.documents.subjects import as_words, is_time
from spacy_structsim.documents.words import any_of, listed
from spacy_structsim.lexicon.wordlists import word_table

__all__ = ["as_claim", "as_entry"]

_UNIT = re.compile(rf"(?i) ?[(\[](?:in )?([^()\[\]]{{1,20}})[)\]]$| (?:in )?({any_of('units')})$")
_NUMBER = re.compile(r"[-+]?\d[\d,.]*")
_CURRENCY = re.compile(r"[$€£¥]|USD|EUR|GBP", re.I)
_SCALES = word_table("documents", "scales")
_LONGEST_KEY = 100  # characters


def as_entry(field: Field) -> MappedText:
    """The key and the value, with the key's unit."""
    key, value = _with_unit(field)
    return key + ": " + value if key else value


def as_claim(field: Field, subjects: Sequence[MappedText], qualifier: MappedText) -> MappedText:
    """What the field says of its record. One with no value says nothing."""
    key, value = _with_unit(field)
    if not key or not value or value.text.lower() in listed("values for unknown"):
        return value[:0]
    if not subjects or value.text.lower() in listed("values for yes") | listed("values for no"):
        named = subjects[0] + qualifier + ", " + key if subjects else key
        return (named + ": " + value + ".").capitalised()
    joint = " in " if is_time(subjects[0].text) else " of "
    return "The " + key + joint + subjects[0] + qualifier + " is " + value + "."


def _with_unit(field: Field) -> tuple[MappedText, MappedText]:
    """The unit moves from the key to the figure: "weight kg" and "3", "revenue ($m)" and "4"."""
    key, value = as_words(field.key[:_LONGEST_KEY]), field.value.strip(".,;")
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
