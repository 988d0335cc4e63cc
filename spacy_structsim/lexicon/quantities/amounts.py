"""Numbers, ordinals, percentages, sums of money and measures, alone or in a range."""

import re
from fractions import Fraction
from typing import NamedTuple

from spacy_structsim.lexicon.quantities.numbers import (
    CARDINALS,
    NEXT_WORD,
    Number,
    canonical,
    read_number,
    read_ordinal,
)
from spacy_structsim.lexicon.quantities.text import JoinedTokens, Mention
from spacy_structsim.lexicon.quantities.units import CURRENCY_SIGNS, EXTENTS, UNITS, Unit, read_unit
from spacy_structsim.lexicon.wordlists import word_set, word_table

__all__ = ["read_amounts", "read_negative", "read_rank", "read_repeated"]

_MONEY_SCALES = {word: int(n) for word, n in word_table("quantities", "money scales").items()}
_THINGS = word_set("quantities", "units that are also things")
_BEFORE_PRONOUNS = word_set("quantities", "before pronouns")
_BEFORE_FIGURES = word_set("quantities", "before a figure")
_NOMINAL = ("NN", "JJ")

_CURRENCY = re.compile(r"(-?)([a-z]{0,2}\$|[€£¥₹₩₽₿]|[a-z]{2,3}(?![a-z]))\.? ?")
_BRACKETED = re.compile(r"([$€£]?)\(([$€£]?\d[\d.,]{0,20}(?: ?[a-z%]{1,10}){0,2})\)")
_REPEATED = re.compile(r"([a-z]+(?:[ -][a-z]+){0,4}?) \((\d[\d.,]{0,20})\)")
_RANGE = re.compile(r" ?- ?| (?:to|or|and|through) |-to-")
_AND_A_HALF = re.compile(r" and a half\b")
_THEN = re.compile(r" (?:and )?|(?=\d)")
_UNIT_OR_FRACTION = re.compile(r".+second|one[ -][a-z]+")
_HEIGHT = re.compile(r"""([1-9])' ?(1[01]|\d)(?:"|”|'')""")
_LOCAL_PHONE = re.compile(r"\d{3}-\d{3}[1-9]|\d\d[1-9]-\d{4}")


class _Amount(NamedTuple):
    number: Number
    unit: Unit | None
    start: int
    end: int

    def size(self) -> Fraction:
        value, unit = self.number.value, self.unit
        if unit and unit.factor != 1:
            value *= unit.factor
        return value + unit.offset if unit and unit.offset else value

    def reading(self) -> Mention:
        kind, base = self.unit[:2] if self.unit else ("number", "")
        return Mention(self.start, self.end, kind, canonical(self.size()), base)


def _abbreviated(text: JoinedTokens, number: Number, money: bool) -> Number:
    """ "$5m", "4k", and "5m users"; but "5m" alone is metres."""
    match = NEXT_WORD.match(text.lower, number.end)
    if not match or match[1] not in _MONEY_SCALES or number.scale > 1:
        return number
    joined = match.start(1) == number.end
    counts = match[1] == "k" or (match[1] == "m" and text.after(match.end())[1] == "NNS")
    if not (money or (joined and counts)):
        return number
    scale = _MONEY_SCALES[match[1]]
    return Number(number.value * scale, match.end(), "plain", scale)


def _amount(text: JoinedTokens, start: int, money: bool = False) -> _Amount | None:
    sign = _CURRENCY.match(text.lower, start)
    currency = sign and CURRENCY_SIGNS.get(sign[2])
    number = read_number(text, sign.end() if sign and currency else start)
    if number is None:
        return None
    number = _abbreviated(text, number, money or bool(currency))
    found = read_unit(text, number.end)
    if (
        found
        and not text.lower[found[1] : found[1] + 1].isdigit()
        and not text.ends_token(found[1])
    ):
        found = None
    if sign and currency:
        if number.form == "article":
            return None
        if sign[1]:
            number = number._replace(value=-number.value)
        if found and found[0].kind == "money" and text.lower[found[1] - 1].isalpha():
            # "$5 CAD"
            return _Amount(number, Unit("money", found[0].base), start, found[1])
        return _Amount(number, Unit("money", currency), start, number.end)
    if found and found[0].kind == "money" and text.lower[found[1] - 1 : found[1] + 1][1:].isdigit():
        found = None  # "in 2007 $5 was a lot"
    unit, end = found or (None, number.end)
    return _Amount(number, unit, start, end)


def _with_remainder(text: JoinedTokens, amount: _Amount) -> _Amount:
    """ "an hour and a half", "5 feet 10 inches", "2 dollars and 50 cents"."""
    unit = amount.unit
    if unit is None or unit.offset or amount.number.value.denominator != 1:
        return amount
    if half := _AND_A_HALF.match(text.lower, amount.end):
        more, end = Fraction(1, 2), half.end()
    else:
        then = _THEN.match(text.lower, amount.end)
        rest = _amount(text, then.end()) if then else None
        if not rest or not rest.unit or rest.unit.base != unit.base:
            return amount
        if not (rest.unit.factor < unit.factor and 0 < rest.size() < unit.factor):
            return amount
        rest = _with_remainder(text, rest)
        more, end = rest.size() / unit.factor, rest.end
    value = amount.number.value
    value += more if value >= 0 else -more
    return amount._replace(number=amount.number._replace(value=value, form="plain"), end=end)


def _is_pronoun(text: JoinedTokens, start: int, end: int) -> bool:
    """ "no one", "the annual one", "one of them", "one another", "one must"."""
    (before, before_tag), (after, after_tag) = text.before(start), text.after(end)
    if before == "no" or after in ("of", "another", "'s", "’s") or after_tag == "MD":
        return True
    if before == "-" and text.word(text.token(start) - 2)[0] == "no":
        return True
    if after_tag.startswith(_NOMINAL):
        return False
    if text.tags[text.token(start)] in ("NN", "PRP") and not before_tag.startswith("NN"):
        return True
    return before in _BEFORE_PRONOUNS or (before_tag.startswith("JJ") and before != "least")


def _share(text: JoinedTokens, amount: _Amount) -> list[Mention]:
    """A fraction with no unit: "a third of them", but not "a third try" or "the second half"."""
    start, end = amount.start, amount.end
    if amount.number.form == "part of":
        end = start + len(re.sub(r"( of)?[ -]an?$", "", text.lower[start:end]))
    words = text.lower[start:end]
    (before, before_tag), (after, after_tag) = text.before(start), text.after(end)
    if not words[-1].isalpha():
        if after != "of":
            return [Mention(start, end, "number", canonical(amount.number.value))]
    elif words in ("half", "quarter"):
        named = before in _BEFORE_PRONOUNS or before_tag in ("JJ", "PRP$") or before[-1:].isdigit()
        if named or words == "quarter" or after == "-":
            return []
    elif after != "of":
        if words.startswith("a ") and after_tag.startswith((*_NOMINAL, "HYPH", "CD")):
            return []
        if words.endswith("quarters") and before in ("last", "past", "first", "next", "for"):
            return []
    return [Mention(start, end, "percent", canonical(amount.number.value * 100), "%")]


def _counts_a_unit(text: JoinedTokens, amount: _Amount) -> bool:
    """Whether "a" means one: "a year", "a foot long"; not "a foot" or "a second chance"."""
    name = text.lower[amount.number.end : amount.end].strip()
    if len(name) < 3 or name.endswith("s") or not name[0].isalpha():
        return False
    after, after_tag = text.after(amount.end)
    if name in ("bit", "degree", "ton", "stone", "knot"):
        return False
    if name in ("second", "minute"):
        adjective = text.tags[text.token(amount.end - 1)] == "JJ"
        return not adjective and not after_tag.startswith(("NN", "HYPH"))
    return name not in _THINGS or after in EXTENTS


def _range(text: JoinedTokens, low: _Amount) -> list[Mention]:
    """Both ends of "5-10 mg", "2 to 3 million" or "$5-10", sharing the unit and the scale."""
    joint = _RANGE.match(text.lower, low.end)
    if not joint or not text.ends_token(low.end) or low.number.form != "plain":
        return []
    priced = low.unit is not None and low.end == low.number.end
    high = _amount(text, joint.end(), priced)
    if not high or high.number.form != "plain" or text.starts[text.token(high.start)] != high.start:
        return []
    opener = text.before(low.start)[0]
    if joint[0] == " and " and opener != "between":
        return []
    small, large = low.number, high.number
    falls = opener == "from" and not (small.value.denominator == 1 and 1800 < small.value < 2200)
    open_ended = low.unit is None or priced
    if (
        open_ended
        and small.scale == 1
        and small.value * large.scale < large.value * (1 + 9 * falls)
    ):
        low = low._replace(number=small._replace(value=small.value * large.scale))
    if low.unit and high.unit:
        return [low.reading(), high.reading()]
    if not (low.number.value < large.value or falls):
        return []
    if priced:
        high = high._replace(unit=low.unit)
    elif low.unit is None and high.unit and high.end > large.end:
        low = low._replace(unit=high.unit)
    elif _LOCAL_PHONE.fullmatch(text.lower, low.start, high.end):
        return []
    return [low.reading(), high.reading()]


def read_repeated(text: JoinedTokens, start: int) -> list[Mention]:
    """An amount in words and again in figures, as contracts have it: "thirty (30) days"."""
    if not (match := _REPEATED.match(text.lower, start)):
        return []
    rest = text.cased[match.end() : match.end() + 30]
    spelt, figures = (_amount(JoinedTokens(*_as_tokens(x + rest)), 0) for x in match.groups())
    if not (spelt and figures) or spelt.reading()[2:] != figures.reading()[2:]:
        return []
    return [figures.reading()._replace(start=start, end=match.end() + figures.end - len(match[2]))]


def read_negative(text: JoinedTokens, start: int) -> list[Mention]:
    """An amount in an accountant's brackets: "was ($4.1 million)", "$(4.1) million", "(3.5)%"."""
    match = _BRACKETED.match(text.lower, start)
    if not match or text.before(start)[0] in CARDINALS:
        return []
    sign, inside = match.groups()
    closing = match.end() - 1
    # Read as if the brackets were not there, and then find the end among the real characters.
    rest = text.cased[match.end() : match.end() + 30]
    bare = JoinedTokens(*_as_tokens(sign + text.cased[match.start(2) : closing] + rest))
    amount = _amount(bare, 0)
    if not amount or not amount.unit or amount.end < len(sign + inside):
        return []
    is_aside = not sign and amount.end == len(inside)
    if is_aside and text.before(start)[0] not in _BEFORE_FIGURES:
        return []
    amount = amount._replace(number=amount.number._replace(value=-amount.number.value))
    return [amount.reading()._replace(start=start, end=start + amount.end + 2)]


def _as_tokens(text: str) -> tuple[list[str], list[int], list[str]]:
    words = re.findall(r"[\d.,]*\d|[^\W\d]+|.", text)
    return words, [0] * len(words), [""] * len(words)


def read_amounts(text: JoinedTokens, start: int) -> list[Mention]:
    """The amount that starts at this character, or the two of a range."""
    if height := _HEIGHT.match(text.lower, start):
        metres = int(height[1]) * UNITS["foot"].factor + int(height[2]) * UNITS["inch"].factor
        return [Mention(start, height.end(), "measure", canonical(metres), "m")]
    amount = _amount(text, start)
    if amount is None:
        return []
    form = amount.number.form
    if amount.unit is None and form != "plain":
        return [] if form == "article" else _share(text, amount)
    if form == "article" and not _counts_a_unit(text, amount):
        return []
    if both := _range(text, amount):
        return both
    if text.lower[start : amount.end] == "one" and _is_pronoun(text, start, amount.end):
        return []
    return [_with_remainder(text, amount).reading()]


def read_rank(text: JoinedTokens, start: int) -> list[Mention]:
    """An ordinal: not "first" as an adverb, "per second", "one third" or "a thirty-second wait"."""
    found = read_ordinal(text, start)
    if found is None:
        return []
    rank, end = found
    words, tag = text.lower[start:end], text.tags[text.token(end - 1)]
    before, before_tag = text.before(start)
    definite = before == "the" or before_tag in ("PRP$", "POS")
    if words.isalpha() and not definite:
        nominal = text.after(end)[1].startswith((*_NOMINAL, "HYPH"))
        if tag in ("RB", "LS", "UH") or tag.startswith("VB"):
            return []
        if words == "first" and before == "at" and (not nominal or text.after(end)[0] == "sight"):
            return []
        if words == "second" and (before in ("per", "/") or (tag == "NN" and not nominal)):
            return []
    elif not definite and _UNIT_OR_FRACTION.fullmatch(words):
        return []
    return [Mention(start, end, "ordinal", str(rank))]
