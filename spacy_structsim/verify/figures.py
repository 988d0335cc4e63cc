"""When a source's figure gives a claim's: as a date's part, within a bound, or rounded."""

import operator
import re
from collections.abc import Iterable
from fractions import Fraction
from itertools import combinations, takewhile

from spacy_structsim.compare.aligned.conflicts.numbers import is_part_of_date
from spacy_structsim.compare.reading.text import Text
from spacy_structsim.compare.results import Extent
from spacy_structsim.compare.verdict.quantity_edits import are_two_labels
from spacy_structsim.structure.drs.structure import Value
from spacy_structsim.verify.claims import plain_digits, terms_of

__all__ = [
    "gives_figure",
    "is_derived",
    "is_misread",
    "is_rival",
    "is_turned",
    "is_written",
    "other_item",
]

_AMOUNTS = ("number", "money", "measure", "percent")
_MEETS = {">": operator.gt, "<": operator.lt, "≥": operator.ge}  # "up to" states a limit, no fact
_ROUGHLY, _ROUNDED = Fraction(1, 10), Fraction(1, 20)  # the most that a figure may be off
_HARDLY_FIGURES = ("one", "first", "second", "third")  # "one guest ..., a second ..."
_TIME = re.compile(r"(?<!\d)(\d\d?):(\d\d?)")
_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
_PAIR = re.compile(rf"({_DIGITS.pattern}) ?- ?({_DIGITS.pattern})")
_SCALES = ("thousand", "million", "billion", "trillion")
_JOINS = ("and", "but", "or", "while")
_MOST_TERMS = 12  # figures of which two may be added


def gives_figure(passage: Text, j: int, claim: Text, i: int) -> bool:
    """ "1,240" gives "over 1,000", "about 1,200" and "1,200"; "over 50" does not give "50"."""
    ours, theirs = claim.values.get(i), passage.values.get(j)
    if ours is None or theirs is None:
        return claim.keys[i] == passage.keys[j]
    sign, their_sign = claim.bound(i).sign, passage.bound(j).sign
    if claim.keys[i] == passage.keys[j]:
        is_bounded_alike = sign == their_sign or (their_sign, sign) in _WEAKER
        return is_bounded_alike and not _is_other_use(claim, i, passage, j)
    if not _are_comparable(ours, theirs) or their_sign not in ("", "~"):
        return not their_sign and is_part_of_date(ours, theirs)
    x, y = Fraction(ours.value), Fraction(theirs.value)
    if sign in _MEETS:  # but "must be over 18" is a rule, and "must be 21" another
        is_rule = any(op.kind != "quantifier" for op in (*claim.operators, *passage.operators))
        return not is_rule and _MEETS[sign](y, x)
    if sign in ("~", "~<"):
        return abs(x - y) <= abs(y) * _ROUGHLY and (sign == "~" or y < x) and not _is_year(ours)
    return not sign and _is_rounding(claim, i, x, y)


# A source's bound, and another that a claim may put on the same figure.
_WEAKER = {("", "~"), ("", "≥"), ("~", ""), (">", "≥"), ("<", "≤"), ("~<", "~"), ("~<", "<")}


def _are_comparable(first: Value, second: Value) -> bool:
    return first.kind == second.kind in _AMOUNTS and first.unit == second.unit


def _is_year(value: Value) -> bool:
    return value.kind == "number" and len(value.value) == 4 and 1500 < Fraction(value.value) < 2200


def _is_other_use(claim: Text, i: int, passage: Text, j: int) -> bool:
    """One value, but "Python 3.1" is not "Python 3.10", nor "5 days" "3 to 5 days"."""
    is_bare = claim.values[i].kind == "number"
    is_label = is_bare and are_two_labels("".join(claim.spoken(i)), "".join(passage.spoken(j)))
    return is_label or _is_in_range(claim, i, passage, j)


def _is_in_range(claim: Text, i: int, passage: Text, j: int) -> bool:
    """Whether the claim has one exact figure out of a range that ends in the passage's."""
    ours = claim.values[i]
    if claim.bound(i).sign or _is_year(ours) or any(k in claim.values for k in (i - 1, i + 1)):
        return False
    return any(
        all(k in passage.values and _are_comparable(ours, passage.values[k]) for k in (low, high))
        and _are_ends(passage, low, high)
        and Fraction(passage.values[low].value)
        <= Fraction(ours.value)
        <= Fraction(passage.values[high].value)
        for low, high in ((j - 1, j), (j, j + 1))
    )


def _are_ends(text: Text, low: int, high: int) -> bool:
    """Of a range, unlike the figures of "it rose from 3 to 5"."""
    joint, before = text.between(low, high), text.before(low, 2)
    if joint == ["and"]:
        return "between" in before
    return joint in (["-"], ["to"]) and "from" not in before


def _is_rounding(claim: Text, i: int, ours: Fraction, theirs: Fraction) -> bool:
    """ "48,000" for 48,213, and "$4 billion" for $4.2 billion. No dose or label is rounded."""
    spoken, kind = "".join(claim.spoken(i)), claim.values[i].kind
    is_large = ours >= 1000 and kind != "measure" and not spoken.replace(".", "").isdigit()
    if not (is_large or kind == "percent") or abs(ours - theirs) > abs(theirs) * _ROUNDED:
        return False
    step = Fraction(1, 100)
    while not ours % (step * 10) and (is_large or step < 1):
        step *= 10
    return abs(ours - theirs) <= step / 2


def is_rival(claim: Text, i: int, passage: Text, j: int) -> bool:
    """Whether two figures of a kind leave no room for each other, unlike "over 50" and "62"."""
    ours, theirs = claim.values[i], passage.values[j]
    is_alike = (ours.kind, ours.unit) == (theirs.kind, theirs.unit)
    return (
        is_alike
        and _is_year(ours) == _is_year(theirs)
        and claim.bound(i).sign == passage.bound(j).sign
        and not _is_in_range(claim, i, passage, j)
    )


def is_misread(claim: Text, i: int, passage: Text, j: int) -> bool:
    """Whether the same digits have another unit, scale or bound: "5 g" for "5 mg"."""
    ours, theirs = claim.values[i], passage.values[j]
    if claim.keys[i] == passage.keys[j] and _is_other_use(claim, i, passage, j):
        return True
    digits = [_DIGITS.findall(" ".join(x.spoken(k))) for x, k in ((claim, i), (passage, j))]
    if digits[0] != digits[1] or not {ours.kind, theirs.kind} <= set(_AMOUNTS):
        return False
    symbols = _symbol(claim, i), _symbol(passage, j)
    if {x[:1] for x in symbols} == {"m", "M"} and symbols[0][1:] == symbols[1][1:] != "":
        return True  # milli and mega, whether or not the unit is listed
    if _are_comparable(ours, theirs):
        return ours.value != theirs.value or passage.bound(j).sign not in ("", "~", "~<")
    after, unit = passage.extents[j][1], claim.spoken(i)[-1][:3]
    is_noun = after < passage.bounds[1] and passage.tags[after] == "NNS"  # "2 clerks"
    return bool(ours.unit and (theirs.unit or (is_noun and unit not in passage.token(after))))


def is_turned(claim: Text, i: int, passage: Text) -> bool:
    """Whether the figure is half of "1-3", and the passage has only "3-1"."""
    start, end = claim.extents[i]
    if "-" not in (claim.token(start - 1), claim.token(end)):
        return False
    ours, theirs = (
        set(_PAIR.findall(" ".join(x.tokens[slice(*x.bounds)]))) for x in (claim, passage)
    )
    return any(claim.token(start) in pair and pair[::-1] in theirs for pair in ours - theirs)


def _symbol(text: Text, i: int) -> str:
    """The letters after a figure's digits."""
    start, end = text.extents[i]
    found = re.search(r"\d ?([A-Za-z]+)", " ".join(text.cased[start : end + 1]))
    return found[1] if found else ""


def other_item(claim: Text, i: int, passage: Text) -> Extent | None:
    """For "$5 for adults", the "$10" of "$10 for adults and $5 for children"."""

    def whose(text: Text, j: int) -> set[str]:
        after = map(text.token, range(text.extents[j][1], text.bounds[1]))
        return terms_of(" ".join(takewhile(lambda x: x.isalpha() and x not in _JOINS, after)))

    own, items = whose(claim, i), {j: whose(passage, j) for j in passage.values}
    holders = [terms for j, terms in items.items() if passage.keys[j] == claim.keys[i]]
    if not (own and holders and all(x and x.isdisjoint(own) for x in holders)):
        return None
    rivals = (
        j
        for j, x in items.items()
        if x == own and _are_comparable(claim.values[i], passage.values[j])
    )
    return next((passage.extents[j] for j in rivals if passage.keys[j] not in claim.keys), None)


def is_written(claim: Text, i: int, text: str) -> bool:
    """Whether a text has the figure, whatever was read there: "Age: 41" has "41 years old"."""
    value, spoken = claim.values[i], claim.spoken(i)
    numbers = {x.lstrip("0") for x in re.findall(r"\d+", text)}
    found = set(map(plain_digits, _DIGITS.findall(text)))
    if " ".join(spoken) in _HARDLY_FIGURES:
        return True
    if value.kind == "time":
        times = {f"{int(hour) % 24:02}:{int(minute):02}" for hour, minute in _TIME.findall(text)}
        return value.value[:5] in times
    if value.kind == "date":
        own = {x.lstrip("0") for x in re.findall(r"\d+", " ".join(spoken))}
        months = [x[:3] for x in spoken if x.isalpha() and x not in ("of", "the")]
        is_stamped = value.value.strip("X-") in text
        return is_stamped or (own <= numbers and all(x in text.lower() for x in months))
    own = set(_DIGITS.findall(" ".join(spoken)) or [value.value] * (not value.unit))
    is_scaled = any(x in _SCALES and x not in text.lower() for x in spoken)
    return bool(own) and not is_scaled and set(map(plain_digits, own)) <= found


def is_derived(figure: Value, others: Iterable[Value]) -> bool:
    """Whether a figure that is not among others is their total, or follows from two of them."""
    others, own = list(others), Fraction(figure.value) if figure.kind in _AMOUNTS else None
    terms = [Fraction(x.value) for x in others if _are_comparable(figure, x)][:_MOST_TERMS]
    if own is None or own in terms:
        return False
    results = {z for x, y in combinations(terms, 2) for z in (x + y, abs(x - y))}
    if figure.kind == "percent" or own < 1:  # "half", for six of twelve
        counts = {Fraction(x.value) for x in others if x.kind == "number"} - {Fraction(0)}
        whole = 100 if figure.kind == "percent" else 1
        results |= {whole * x / y for x, y in combinations(sorted(counts)[:_MOST_TERMS], 2)}
    return bool(terms and own == sum(terms)) or own in results
