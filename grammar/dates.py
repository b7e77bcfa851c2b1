"""The date, time or duration in a cell or a sentence, however it is spelt."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta

from orkeon.grammar.words import folded, words

# The English name, the French name, then short forms.
_MONTHS = (
    "january|janvier|janv|jan",
    "february|f[eé]vrier|feb|f[eé]vr?",
    "march|mars|mar",
    "april|avril|apr|avr",
    "may|mai",
    "june|juin|jun",
    "july|juillet|juil|jul",
    "august|ao[uû]t|aug",
    "september|septembre|sept?",
    "october|octobre|oct",
    "november|novembre|nov",
    "december|d[eé]cembre|d[eé]c",
)
# A pattern with no group.
MONTH = rf"(?i:{'|'.join(_MONTHS)})(?![^\W\d])"
# What follows the day in a cell. DuckDB reads this pattern too.
CLOCK = r"(?:T|,? (?:at |à )?)\d\d?[:h]\d\d.*$"

_WEEKDAY = r"(?:(?i:mon|tue|wed|thu|fri|sat|sun|lun|mar|mer|jeu|ven|sam|dim)[a-z]{0,6}\.?,? )?"
_DAY = r"(?P<day>\d\d?)(?:er|st|nd|rd|th)?"
_NAME = rf"(?P<name>{MONTH})\.?"
_YEAR_FIRST = r"(?P<year>[12]\d{3})(?P<mark>[./-])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)"
_EITHER_ORDER = r"(?P<first>\d\d?)(?P<mark>[./-])(?P<second>\d\d?)(?P=mark)(?P<year>[12]\d{3}|\d\d)"
_IN_CELLS = (
    _YEAR_FIRST,
    _WEEKDAY + _EITHER_ORDER,
    rf"{_WEEKDAY}{_DAY}\.?[ /-]?{_NAME},?[ /-]?(?P<year>\d{{4}}|\d\d)",
    rf"{_WEEKDAY}{_NAME}[ -]{_DAY},?[ -](?P<year>\d{{4}})",
)
_IN_PROSE = (
    rf"(?<![\d.,]){_YEAR_FIRST}(?!\d)",
    rf"(?<![\d.,]){_EITHER_ORDER}\b(?![.,]\d)",
    rf"\b{_DAY}[ -](?:of )?{_NAME}(?:,?[ -](?P<year>[12]\d{{3}})\b)?",
    rf"\b{_NAME} {_DAY}\b(?![.,]\d)(?:,? (?P<year>[12]\d{{3}})\b)?",
)
_TIME = (
    r"(?:T|,? (?:at |à )?)(\d\d?)[:h]([0-5]\d)(?::([0-5]\d)(?:[.,]\d+)?)?"
    r" ?(?i:([ap])\.?m\.?)? ?(?:Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)?"
)
_DURATION = r"(-?)(\d{1,5})(?::| ?h ?)([0-5]\d)(?::([0-5]\d))?"
# As strptime reads a two-digit year.
_FIRST_YEAR_OF_LAST_CENTURY = 69

# The year, if it is given, then the month and the day.
Day = tuple[int | None, int, int]


def month_number(word: str) -> int:
    """From 1 for January; 0 for a word that is no month in English or French."""
    word = folded(word).rstrip(".")
    return next((number for number, names in enumerate(_MONTHS, 1) if re.fullmatch(names, word)), 0)


def months_in(sentence: str) -> dict[int, str]:
    """The number and English name of each month that is named in full. `sept` and `mar` are words too."""
    plain = " ".join(words(sentence))
    names = enumerate((spellings.split("|") for spellings in _MONTHS), 1)
    return {number: en.title() for number, (en, fr, *_) in names if re.search(rf"\b({en}|{fr})\b", plain)}


def date_readings(text: str) -> dict[str, date]:
    """The cell's day under each order, "day_first" and "month_first", that its spelling allows."""
    found = {}
    spelt = next(filter(None, (re.fullmatch(spelling, text) for spelling in _IN_CELLS)), None)
    for order, (year, month, day) in _days(spelt).items() if spelt else ():
        with suppress(ValueError):
            found[order] = date(year or 0, month, day)
    # No country writes the month first with dots.
    if "day_first" in found and re.match(r"\d\d?\.\d", text):
        return {"day_first": found["day_first"]}
    return found


def numbered_day(text: str) -> date | None:
    """`20260131`, or `46053` as a spreadsheet counts days. Only in a column that is known to hold dates."""
    if re.fullmatch(r"[2-6]\d{4}", text):
        return date(1899, 12, 30) + timedelta(int(text))
    with suppress(ValueError):
        return date.fromisoformat(text) if re.fullmatch(r"(19|20)\d{6}", text) else None
    return None


def find_dates(text: str) -> Iterator[tuple[int, int, tuple[Day, ...]]]:
    """Where each date of a sentence starts and ends, and the days that it may stand for."""
    matches = [found for spelling in _IN_PROSE for found in re.finditer(spelling, text)]
    end = 0
    for found in sorted(matches, key=re.Match.start):
        days = [day for day in _days(found).values() if 1 <= day[1] <= 12 and 1 <= day[2] <= 31]
        if days and found.start() >= end:
            end = found.end()
            yield found.start(), end, tuple(dict.fromkeys(days))


def day_and_clock(text: str) -> tuple[str, str]:
    clock = re.search(CLOCK, text)
    return (text[: clock.start()], clock[0]) if clock else (text, "")


def time_of_day(clock: str) -> timedelta | None:
    """As the clock showed it: a time zone is not applied."""
    found = re.fullmatch(_TIME, clock)
    if not found or int(found[1]) > (12 if found[4] else 23):
        return None
    hours = int(found[1])
    if found[4]:
        hours = hours % 12 + (12 if found[4] in "pP" else 0)
    return timedelta(hours=hours, minutes=int(found[2]), seconds=int(found[3] or 0))


def parse_duration(text: str) -> timedelta | None:
    """`37:30`, `1:02:03` or `7h30`."""
    found = re.fullmatch(_DURATION, text)
    if not found:
        return None
    length = timedelta(hours=int(found[2]), minutes=int(found[3]), seconds=int(found[4] or 0))
    return -length if found[1] else length


def _days(found: re.Match[str]) -> dict[str, Day]:
    parts = found.groupdict()
    year = int(parts["year"]) if parts["year"] else None
    if year is not None and year < 100:
        year += 1900 if year >= _FIRST_YEAR_OF_LAST_CENTURY else 2000
    if "first" in parts:
        first, second = int(parts["first"]), int(parts["second"])
        return {"day_first": (year, second, first), "month_first": (year, first, second)}
    month = month_number(parts["name"]) if "name" in parts else int(parts["month"])
    return dict.fromkeys(("day_first", "month_first"), (year, month, int(parts["day"])))
