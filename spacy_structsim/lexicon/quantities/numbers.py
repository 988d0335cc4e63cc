"""Numbers in digits and in words, as exact fractions."""

import re
import unicodedata
from fractions import Fraction
from typing import NamedTuple

from text_to_num import text2num

from spacy_structsim.lexicon.quantities.text import JoinedTokens
from spacy_structsim.lexicon.wordlists import word_groups, word_set, word_table

__all__ = [
    "CARDINALS",
    "DENOMINATORS",
    "NEXT_WORD",
    "ORDINALS",
    "SCALES",
    "VULGAR",
    "Number",
    "canonical",
    "read_cardinal",
    "read_number",
    "read_ordinal",
]

CARDINALS = word_set("quantities", "cardinals")
_IN_ORDER = [word for line in word_groups("quantities", "ordinals") for word in line]
_RANKS = dict(
    zip(_IN_ORDER, [*range(1, 20), *range(20, 101, 10), 10**3, 10**6, 10**9], strict=True)
)
ORDINALS = frozenset(_RANKS)
DENOMINATORS = {word: int(n) for word, n in word_table("quantities", "denominators").items()}
SCALES = {word: int(n) for word, n in word_table("quantities", "scales").items()}
VULGAR = "¼½¾⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
NEXT_WORD = re.compile(r"(?: {1,3}|-)?([a-z]{1,20})")

# No number in words is longer than this; the bound keeps a run of number words linear.
_MOST_WORDS = 24
_CENTURIES = range(17, 21)  # "nineteen eighty-four"
# Longer runs of digits and larger exponents are codes. So is "007".
_DIGITS = re.compile(
    r"(?:(?:[1-9]\d{0,2}(?:(?:,\d{3}){1,10}|(?: \d{3}){0,9} 0\d\d)"  # 2,500 and 2 500 000
    r"|[1-9]\d?(?:,\d\d){1,4},\d{3}|[1-9]\d{0,29}|0)"  # 25,00,000 and 2500
    r"(?:\.\d{1,30})?|\.\d{1,30})(?:e[-+]?\d\d?)?(?![.,]?\d)"
)
# 3,25 and 18.500,00; 1.234.567; 1'234 and 1 234 567. But "1.234" and "2 500" can be read two ways.
_OTHER_GROUPS = re.compile(
    r"(?:([1-9]\d{0,2}(?:[. ]\d{3}){1,9}|[1-9]\d{0,9}|0),(\d\d?)"
    r"|([1-9]\d{0,2}(?:(?:\.\d{3}){2}|(?:'\d{3}){1,9}|(?: \d{3}){2,9}"
    r"| \d{3}(?= ?(?:€|eur|dollar|pound|franc))))(?:\.(\d\d))?)(?![.,']?\d)"
)
_FRACTION = re.compile(
    rf"(?:([1-9]\d{{0,5}})[ -]?)??(?:(?<!\d)([1-9]\d?)/([2-9]|10|16|32|64|100)|([{VULGAR}]))"
    r"(?![./]?\d)"
)
_DIGIT_ORDINAL = re.compile(r"([1-9]\d{0,2}(?:,\d{3}){1,5}|\d{1,18})(?:st|nd|rd|th)\b")
_SIGN = re.compile(r"[-+]|minus |negative ")
_ARTICLE = re.compile(r"an?(?= )")
_OF_A = re.compile(r"(?: of)?[ -]an?\b")
_AND_PART = re.compile(r"[ -]and[ -](an?|one|two|three)[ -]([a-z]+)")
_DIGIT_WORDS = "zero|oh|one|two|three|four|five|six|seven|eight|nine"
_DECIMALS = re.compile(rf" point((?: (?:{_DIGIT_WORDS})\b){{1,12}})")


class Number(NamedTuple):
    """A number that ends at character `end`. `value` includes `scale`, the million of "2 million".

    Its `form` is "plain", "article" ("a"), "part" ("two thirds") or "part of" ("half a").
    """

    value: Fraction
    end: int
    form: str = "plain"
    scale: int = 1


def canonical(value: Fraction) -> str:
    """One spelling for each number: decimal where that is exact.

    >>> canonical(Fraction(5, 2)), canonical(Fraction(100, 3))
    ('2.5', '100/3')
    """
    numerator, denominator = value.numerator, value.denominator
    if denominator == 1:
        return str(numerator)
    places = denominator.bit_length()
    shifted, rest = divmod(abs(numerator) * 10**places, denominator)
    if rest:
        return str(value)
    digits = str(shifted).zfill(places + 1)
    return f"{'-' * (numerator < 0)}{digits[:-places]}.{digits[-places:].rstrip('0')}"


def _spelled(words: list[str]) -> int | None:
    try:
        return text2num(" ".join(words), "en")
    except ValueError:
        return None


def _number_words(lower: str, at: int) -> tuple[list[str], list[int], int | None]:
    """The longest run of words that spells one number, their ends, and the number."""
    words: list[str] = []
    ends: list[int] = []
    count, value = 0, None
    while len(words) < _MOST_WORDS and (match := NEXT_WORD.match(lower, at)):
        word, at = match[1], match.end()
        words.append(word)
        ends.append(at)
        if word == "and" and count == len(words) - 1 > 0 and words[-2] in SCALES:
            continue
        longer = _spelled(words) if word in CARDINALS and value != 0 else None
        if longer is None:
            if word in SCALES and "and" in words[:count] and word in words[:count]:
                # "one hundred and two hundred" is two numbers.
                count = count - 1 - words[:count][::-1].index("and")
                value = _spelled(words[:count])
            break
        count, value = len(words), longer
    return words[:count], ends[:count], value


def read_cardinal(text: JoinedTokens, at: int) -> tuple[int, int] | None:
    """The whole number that words spell here ("two hundred and six"), and its end."""
    _, ends, value = _number_words(text.lower, at)
    return None if value is None else (value, ends[-1])


def read_ordinal(text: JoinedTokens, at: int) -> tuple[int, int] | None:
    """The rank that "3rd" or "twenty-first" gives, and its end."""
    lower = text.lower
    if lower[at : at + 1].isdigit():
        match = _DIGIT_ORDINAL.match(lower, at)
        return (int(match[1].replace(",", "")), match.end()) if match else None
    words, ends, _ = _number_words(lower, at)
    match = NEXT_WORD.match(lower, ends[-1] if ends else at)
    if match and match[1] == "and" and words and words[-1] in SCALES:
        match = NEXT_WORD.match(lower, match.end())
    if not match or match[1] not in ORDINALS:
        return None
    last = _RANKS[match[1]]
    rest = _spelled(words) if words else 0
    if last >= 100 and rest is not None and rest < last:
        return (rest or 1) * last, match.end()
    fits = rest is not None and not rest % (10 if last < 10 and rest % 100 != 10 else 100)
    return ((rest or 0) + last, match.end()) if fits else None


def _in_digits(lower: str, at: int) -> Number | None:
    """ "2,500.5", "1e6", "3/4", "1 ½". Neither "24/7" nor "9/11" is a fraction."""
    if match := _FRACTION.match(lower, at):
        whole, above, below, vulgar = match.groups()
        if vulgar:
            part = Fraction(unicodedata.numeric(vulgar)).limit_denominator(10)
        else:
            part = Fraction(int(above), int(below))
        if part < 1:
            return Number(int(whole or 0) + part, match.end(), "plain" if whole else "part")
    if match := _OTHER_GROUPS.match(lower, at):
        whole, decimals = re.sub(r"\D", "", match[1] or match[3]), match[2] or match[4] or "0"
        return Number(Fraction(f"{whole}.{decimals}"), match.end())
    if match := _DIGITS.match(lower, at):
        digits = match[0].replace(",", "").replace(" ", "")
        return Number(Fraction(int(digits)) if digits.isdigit() else Fraction(digits), match.end())
    return None


def _in_words(text: JoinedTokens, at: int) -> Number | None:
    """ "a", "twenty-one", "three point five", "half", "two thirds", "a dozen"."""
    lower = text.lower
    if article := _ARTICLE.match(lower, at):
        number = Number(Fraction(1), article.end(), "article")
    elif cardinal := read_cardinal(text, at):
        number = Number(Fraction(cardinal[0]), cardinal[1])
        rest = read_cardinal(text, number.end) if cardinal[0] in _CENTURIES else None
        if rest and 10 <= rest[0] <= 99 and not lower.startswith("-", rest[1]):
            return Number(Fraction(100 * cardinal[0] + rest[0]), rest[1])
    elif (match := NEXT_WORD.match(lower, at)) and match[1] in ("half", "quarter"):
        return Number(Fraction(1, DENOMINATORS[match[1]]), match.end(), "part")
    else:
        return Number(Fraction(12), match.end()) if match and match[1] == "dozen" else None
    if match := _DECIMALS.match(lower, number.end):
        digits = "".join(str(_spelled([word]) or 0) for word in match[1].split())
        return Number(number.value + Fraction(f"0.{digits}"), match.end())
    if not (match := NEXT_WORD.match(lower, number.end)):
        return number
    word = match[1]
    if article and word in SCALES and (cardinal := read_cardinal(text, number.end)):
        return Number(Fraction(cardinal[0]), cardinal[1])
    if number.value < DENOMINATORS.get(word, 0) and (
        number.value == 1 or word.endswith("s") or word == "quarter"
    ):
        return Number(number.value / DENOMINATORS[word], match.end(), "part")
    return number


def _scaled(lower: str, number: Number) -> Number:
    """ "two and a half", "2.5 million", "half a dozen", "a quarter of a million"."""
    value, end, form, scale = number
    if form == "part":
        if match := _OF_A.match(lower, end):
            end, form = match.end(), "part of"
    elif (match := _AND_PART.match(lower, end)) and match[2] in DENOMINATORS and form == "plain":
        value += Fraction(_spelled([match[1]]) or 1, DENOMINATORS[match[2]])
        end = match.end()
    # Each scale is larger than the last: "5 hundred thousand".
    while (match := NEXT_WORD.match(lower, end)) and SCALES.get(match[1], 0) > scale:
        if SCALES[match[1]] <= value and not lower[end - 1].isdigit():
            break
        value *= SCALES[match[1]]
        end, form, scale = match.end(), "plain", scale * SCALES[match[1]]
    rest = _number_words(lower, end) if scale == SCALES["trillion"] else None
    if rest and rest[2] and rest[0][-1] in SCALES:  # text2num stops at billions
        value, end = value + rest[2], rest[1][-1]
    if scale == 1 and form == "plain" and lower[end - 1].isalpha():
        scale = SCALES.get(lower[lower.rfind(" ", max(end - 12, 0), end) + 1 or end : end], 1)
    return Number(value, end, form, scale)


def read_number(text: JoinedTokens, at: int) -> Number | None:
    """The number that starts at this character, with its sign and scale."""
    lower = text.lower
    if sign := _SIGN.match(lower, at):
        at = sign.end()
    number = _in_words(text, at) if lower[at : at + 1].isalpha() else _in_digits(lower, at)
    if number is None:
        return None
    number = _scaled(lower, number)
    return number._replace(value=-number.value) if sign and sign[0] != "+" else number
