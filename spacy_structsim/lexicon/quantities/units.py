"""What follows a number: a unit of measure, a currency or a percent sign."""

import re
from fractions import Fraction
from typing import NamedTuple

from spacy_structsim.lexicon.quantities.text import JoinedTokens
from spacy_structsim.lexicon.wordlists import DATA, word_set, word_table

__all__ = ["CURRENCY_SIGNS", "EXTENTS", "UNITS", "Unit", "read_unit"]


class Unit(NamedTuple):
    """A number of these is `number * factor + offset` of `base`."""

    kind: str
    base: str
    factor: Fraction = Fraction(1)
    offset: Fraction = Fraction(0)


def _load() -> dict[str, Unit]:
    units = {}
    for line in (DATA / "units.tsv").read_text(encoding="utf-8").splitlines()[1:]:
        spellings, base, factor, offset = line.split("\t")
        unit = Unit("measure", base, Fraction(factor), Fraction(offset))
        units.update(dict.fromkeys((word.replace("_", " ") for word in spellings.split()), unit))
    for word, currency in (CURRENCY_SIGNS | word_table("quantities", "currency names")).items():
        units[word] = Unit("money", currency)
    for word, currency in word_table("quantities", "hundredths").items():
        units[word] = Unit("money", currency, Fraction(1, 100))
    for word, factor in word_table("quantities", "percent").items():
        units[word] = Unit("percent", "%", Fraction(factor))
    return units


CURRENCY_SIGNS = word_table("quantities", "currency signs")
EXTENTS = word_set("quantities", "extents")
UNITS = _load()

_DOUBTFUL = word_set("quantities", "doubtful symbols")
_MONEY_CUES = word_set("quantities", "money cues")
_WEIGHT_CUES = word_set("quantities", "weight cues")
_SPEED_CUES = word_set("quantities", "speed cues")
_CUE_REACH = 8  # tokens on either side
_POWERS = {"square": 2, "sq": 2, "²": 2, "2": 2, "cubic": 3, "cu": 3, "³": 3, "3": 3}
_LITRES_IN_CUBIC_METRE = 1000

_NAME = re.compile(
    r"(?: {1,3}|-)?(u\.s\.|[a-zµμ]{1,20}\$?|[%$€£¥₹₩₽₿¢°℃℉])(?:\.?[ -]([a-z]{1,20}))?"
)
_POWER_BEFORE = re.compile(r"[ -]?(square|sq|cubic|cu)\b\.?")
_POWER_AFTER = re.compile(r"\^?([²³23])(?!\w)")
_THERMOMETER = re.compile(r" ?(celsius|centigrade|fahrenheit|kelvin|[cfk])\b")
_PER = re.compile(r" ?/ ?|[ -]per\b| an?\b")


def _is_clear(text: JoinedTokens, symbol: str, start: int, end: int) -> bool:
    """Whether a doubtful symbol is a unit: "5 in wide", "set to 20 C."; not "seat 20C"."""
    word, tag = text.after(end)
    if symbol == "p":
        # "50p", but not "720p".
        return text.lower[start - 1].isdigit() and not text.lower[start - 3 : start].isdigit()
    if text.lower[start - 1].isdigit():
        return symbol in ("in", "ha", "mo")
    if not text.lower[start - 2].isdigit() or text.lower[start - 1] == "-":
        return False
    if symbol == "in":
        return word in ("long", "wide", "tall", "thick", "x", "by")
    return symbol != "A" or not tag.startswith(("NN", "JJ", "HYPH"))


def _pounds_are_money(text: JoinedTokens, start: int, end: int) -> bool:
    """The nearest cue decides: "paid 5 pounds", "weighs 5 pounds", "5 pounds of flour"."""
    if text.after(end)[0] == "of":
        return False
    cue = _nearest_cue(text, start, _MONEY_CUES | _WEIGHT_CUES)
    return cue in _MONEY_CUES if cue else text.before(start)[0] in ("million", "billion")


def _nearest_cue(text: JoinedTokens, at: int, cues: frozenset[str]) -> str:
    token, distances = text.token(at), range(1, _CUE_REACH + 1)
    words = (text.word(token + step)[0] for n in distances for step in (-n, n))
    return next((word for word in words if word in cues), "")


def _named(text: JoinedTokens, at: int) -> tuple[Unit, int] | None:
    match = _NAME.match(text.lower, at)
    if not match:
        return None
    if match[2] and (unit := UNITS.get(f"{match[1]} {match[2]}")):
        return unit, match.end()
    start, end = match.span(1)
    symbol = text.cased[start:end]
    if symbol not in UNITS and len(symbol) > 1:
        symbol = match[1]
    unit = UNITS.get(symbol)
    if unit is None:
        return None
    if (
        symbol in _DOUBTFUL
        and text.lower[at - 1] != "/"
        and not _is_clear(text, symbol, start, end)
    ):
        return None
    if symbol in ("pound", "pounds") and _pounds_are_money(text, start, end):
        return UNITS["gbp"], end
    if symbol == "bps" and _nearest_cue(text, start, _SPEED_CUES):
        return Unit("measure", "byte/s", Fraction(1, 8)), end
    if unit.base == "degree" and (scale := _THERMOMETER.match(text.lower, end)):
        return UNITS.get(scale[1]) or UNITS[scale[1].upper()], scale.end()
    return unit, end


def _powered(text: JoinedTokens, at: int) -> tuple[Unit, int] | None:
    """A named unit, or a length squared or cubed: "square feet", "m²"."""
    power = _POWER_BEFORE.match(text.lower, at)
    found = _named(text, power.end() if power else at)
    if found is None or found[0].base != "m":
        return None if power else found
    unit, end = found
    if not power:
        if not (power := _POWER_AFTER.match(text.lower, end)):
            return found
        end = power.end()
    if _POWERS[power[1]] == 2:
        return Unit("measure", "m^2", unit.factor**2), end
    return Unit("measure", "l", unit.factor**3 * _LITRES_IN_CUBIC_METRE), end


def read_unit(text: JoinedTokens, at: int) -> tuple[Unit, int] | None:
    """The unit after the number that ends here, and its end.

    Speeds and concentrations are one unit ("miles an hour", "mg/ml"). How often is not part of
    a unit: "5 mg a day" and "5 mg daily" hold the same 5 mg.
    """
    found = _powered(text, at)
    if found is None or found[0].kind != "measure" or found[0].base == "°C":
        return found
    unit, end = found
    if (per := _PER.match(text.lower, end)) and (below := _powered(text, per.end())):
        divisor = below[0]
        speed = unit.base in ("m", "byte") and divisor.base == "s" and divisor.factor <= 3600
        density = divisor.base in ("g", "l", "m", "m^2") and not per[0].startswith(" a")
        if speed or density or (divisor.kind == "measure" and not text.ends_token(end)):
            ratio = Unit("measure", f"{unit.base}/{divisor.base}", unit.factor / divisor.factor)
            return ratio, below[1]
    return found
