"""Dates as "YYYY-MM-DD", with "?" for digits not given, and times of day as "HH:MM"."""

import re

from spacy_structsim.lexicon.quantities.numbers import read_cardinal, read_ordinal
from spacy_structsim.lexicon.quantities.text import JoinedTokens, Mention
from spacy_structsim.lexicon.quantities.units import read_unit
from spacy_structsim.lexicon.wordlists import word_table

__all__ = ["MONTHS", "NAMED_TIMES", "read_date", "read_time"]

MONTHS = {word: int(n) for word, n in word_table("quantities", "months").items()}
NAMED_TIMES = {word: int(n) for word, n in word_table("quantities", "named times").items()}

_LONGEST_MONTH = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
_RANK_ENDINGS = ("st", "nd", "rd", "th")
_NUMERIC = re.compile(r"(\d{1,4})([-/.])(\d\d?)\2(\d{1,4})(?!\d)")
_SMALL = re.compile(r"\d\d?(?![.,:]?\d)")
_MONTH = re.compile(r"(?: of |[ -])?([a-z]{3,9})\b")
_BEFORE_DAY = re.compile(r"(?: ?\.)?(?: the |[ -])")
_YEAR = re.compile(r"(?: ?\.)?( ?, ?| of |[ -])([12]\d{3})(?![.,]?\d)")

_CLOCK = re.compile(r"(\d\d?)(?:([:.])([0-5]\d)(?::([0-5]\d))?)?(?!\d)")
_OCLOCK = re.compile(r" ?o' ?clock\b| oclock\b")
_HALF_DAY = re.compile(
    r" ?(?:([ap])(?:\.m\b\.?|m\b)|in the (morning|afternoon|evening)\b|(at night|tonight)\b"
    r"|(noon|midnight)\b)"
)
_RELATIVE = re.compile(r"(?:a )?(half|quarter|five|ten|twenty|twenty[ -]five) (past|to) ")
_MINUTES = {"half": 30, "quarter": 15, "five": 5, "ten": 10, "twenty": 20}
_NAMED = re.compile("|".join(NAMED_TIMES))
_UNTIL = re.compile(r" ?- ?| (?:to|and|or|until|till) ")


def _date(start: int, end: int, year: str, month: int, day: int | None) -> list[Mention]:
    if not 1 <= month <= 12 or (day is not None and not 1 <= day <= _LONGEST_MONTH[month - 1]):
        return []
    days = "??" if day is None else f"{day:02}"
    return [Mention(start, end, "date", f"{year}-{month:02}-{days}")]


def _numeric_date(match: re.Match[str]) -> list[Mention]:
    """ "2007-10-18", "18/10/2007" and "10/18/2007"; not "01/02/2024", which has two readings."""
    first, _, second, third = match.groups()
    if len(first) == 4 and len(third) <= 2:
        return _date(*match.span(), first, int(second), int(third))
    month, day = sorted((int(first), int(second)))
    if len(third) == 4 and len(first) <= 2 and (day > 12 or day == month):
        return _date(*match.span(), third, month, day)
    return []


def _day(text: JoinedTokens, at: int) -> tuple[int, int] | None:
    if text.lower[at : at + 1].isdigit():
        if ordinal := read_ordinal(text, at):
            return ordinal
        match = _SMALL.match(text.lower, at)
        return (int(match[0]), match.end()) if match else None
    return read_ordinal(text, at) or read_cardinal(text, at)


def _month(text: JoinedTokens, at: int) -> tuple[int, int] | None:
    """A month's name, unless it is the verb of "3 may fail" or "they march 3 abreast"."""
    match = _MONTH.match(text.lower, at)
    if not match or match[1] not in MONTHS:
        return None
    start = match.start(1)
    if text.cased[start].islower() and match[1] in ("may", "march", "mar"):
        verb = text.tags[text.token(start)].startswith(("MD", "VB"))
        if verb and (match[1] != "may" or text.after(match.end())[1] in ("VB", "RB")):
            return None
    return MONTHS[match[1]], match.end()


def _counts(text: JoinedTokens, end: int) -> bool:
    """Whether the number that ends here counts something: "in May 3 people left"."""
    return text.after(end)[1] == "NNS" or read_unit(text, end) is not None


def _last_day(text: JoinedTokens, first: tuple[int, int]) -> tuple[int, int, int] | None:
    """The 5 of "3-5 May" or "May 3 to 5": the day, its start and its end."""
    until = _UNTIL.match(text.lower, first[1])
    last = _day(text, until.end()) if until and text.ends_token(first[1]) else None
    if not until or not last or not first[0] < last[0] <= 31:
        return None
    start = until.end()
    return (last[0], start, last[1]) if text.starts[text.token(start)] == start else None


def read_date(text: JoinedTokens, start: int) -> list[Mention]:
    """ "3 May", "the third of May", "May 3rd, 2007", "May 2007", "2007-05-03", "May 3-5"."""
    lower = text.lower
    if match := _NUMERIC.match(lower, start):
        return _numeric_date(match)
    if month := _month(text, start):
        gap = _BEFORE_DAY.match(lower, month[1])
        day = _day(text, gap.end()) if gap else None
        if day and not lower.endswith(_RANK_ENDINGS, 0, day[1]) and _counts(text, day[1]):
            day = None
        last = _last_day(text, day) if day else None
        if last and (_counts(text, last[2]) or _month(text, last[2]) or read_time(text, last[1])):
            last = None
        end = last[2] if last else day[1] if day else month[1]
    elif day := _day(text, start):
        last = _last_day(text, day)
        if not (month := _month(text, last[2] if last else day[1])):
            return []
        end = month[1]
    else:
        return []
    year = "????"
    if (match := _YEAR.match(lower, end)) and not ("," in match[1] and _counts(text, match.end())):
        year, end = match[2], match.end()
    if not day:
        return _date(start, end, year, month[0], None) if year != "????" else []
    if last and (later := _date(last[1], end, year, month[0], last[0])):
        return _date(start, day[1], year, month[0], day[0]) + later
    return [] if last else _date(start, end, year, month[0], day[0])


def _clock(text: JoinedTokens, at: int) -> tuple[int, int, str, int, bool] | None:
    """Hour, minute, seconds, the end, and whether this is a time even without "pm"."""
    lower = text.lower
    if match := _CLOCK.match(lower, at):
        seconds = f":{match[4]}" if match[4] and match[4] != "00" else ""
        return int(match[1]), int(match[3] or 0), seconds, match.end(), match[2] == ":"
    if match := _NAMED.match(lower, at):
        return NAMED_TIMES[match[0]], 0, "", match.end(), True
    if not (hour := read_cardinal(text, at)):
        return None
    minute = read_cardinal(text, hour[1])
    if minute and 10 <= minute[0] < 60:
        return hour[0], minute[0], "", minute[1], False
    return hour[0], 0, "", hour[1], False


def _hour_of_day(hour: int, half_day: re.Match[str]) -> int:
    letter, part, night, named = half_day.groups()
    if named:
        return NAMED_TIMES[named]
    early = letter == "a" or part == "morning" or (night and hour % 12 < 5)
    return hour % 12 + (0 if early else 12)


def read_time(text: JoinedTokens, start: int) -> list[Mention]:
    """ "19:00", "7 pm", "seven o'clock in the evening", "half past six", "noon", "7-9 pm"."""
    lower = text.lower
    relative = _RELATIVE.match(lower, start)
    clock = _clock(text, relative.end() if relative else start)
    if clock is None or clock[0] > 24:
        return []
    hour, minute, seconds, end, certain = clock
    if oclock := _OCLOCK.match(lower, end):
        end, certain = oclock.end(), True
    half_day = _HALF_DAY.match(lower, end)
    if half_day and (half_day[2] or half_day[3]) and not (certain or relative):
        # "two in the morning" is a time after "at", and a dose after "take".
        timed = text.before(start)[0] in ("at", "by", "until", "till", "before", "after", "around")
        half_day = half_day if timed else None
    if half_day and (hour <= 12 or half_day[1] == "p") and (hour == 12 or not half_day[4]):
        hour, end, certain = _hour_of_day(hour, half_day), half_day.end(), True
    elif not relative and 1 <= hour <= 12 and (until := _UNTIL.match(lower, end)):
        later = _clock(text, until.end())
        if later and later[0] <= 12 and (shared := _HALF_DAY.match(lower, later[3])) and shared[1]:
            # "11-1 pm" starts in the morning.
            hour, certain = _hour_of_day(hour, shared) + 12 * (hour % 12 > later[0] % 12), True
    if relative:
        if relative[2] == "to" and relative[1] != "quarter":
            return []  # "five to ten" is a range
        minute, certain = _MINUTES.get(relative[1], 25) * (1 if relative[2] == "past" else -1), True
    if not certain:
        return []
    hour, minute = divmod(hour * 60 + minute, 60)
    return [Mention(start, end, "time", f"{hour % 24:02}:{minute:02}{seconds}")]
