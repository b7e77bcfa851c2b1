"""Files that are versions of one another: which is the newest, and which came before."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from pathlib import PurePosixPath

from orkeon.grammar.dates import month_number
from orkeon.grammar.paths import is_virtual
from orkeon.grammar.words import words
from orkeon.runtime.sandbox.mounts import Mounts

_YEAR = r"(?P<year>(?:19|20)\d\d)"
_YEAR_FIRST = re.compile(rf"(?<!\d){_YEAR} ?(?P<month>\d\d|\d\b)(?: ?(?P<day>\d\d|\d\b))?")
_YEAR_LAST = re.compile(rf"(?<!\d)(?:(?P<day>\d\d|\d\b) ?)?(?P<month>\d\d|\d\b) ?{_YEAR}(?!\d)")
_FULL_DAY = re.compile(r"(?<!\d)(?:(?:19|20)\d\d ?\d\d ?\d\d|\d\d? \d\d? (?:19|20)\d\d(?! \d\d \d\d$))")
_IN_TRANSIT = timedelta(7)
# What people add to the name of the copy that they keep.
_OLDER = frozenset(
    {"old", "older", "previous", "prev", "yesterday", "last", "before", "backup", "bak", "copy"}
    | {"ancien", "ancienne", "anciens", "precedent", "precedente", "hier", "veille", "avant", "copie"}
)


def modified(file: str, mounts: Mounts) -> datetime:
    return datetime.fromtimestamp(mounts.real(file).stat().st_mtime)


def oldest_first(files: Sequence[str], mounts: Mounts) -> list[str]:
    return in_order({file: modified(file, mounts) for file in files})


def in_order(stamps: Mapping[str, datetime]) -> list[str]:
    """By the date in each name, or else by when the file was last changed."""
    readings = {file: _dates_in(file, stamp.date()) for file, stamp in stamps.items()}
    all_dated = all(readings.values())
    # One name such as 03-25-2026 shows that the whole series puts the month first.
    month_first = any(found.keys() == {"month_first"} for found in readings.values())
    if not month_first and not any(found.keys() == {"day_first"} for found in readings.values()):
        month_first = _distance(readings, stamps, "month_first") < _distance(readings, stamps, "day_first")

    def age(file: str) -> tuple[date, list[int], datetime, str]:
        found = readings[file]
        day = found.get("month_first" if month_first else "day_first") or next(iter(found.values()), None)
        # Within a day, a time or a number may follow the date.
        numbers = (
            [int(digits) for digits in re.findall(r"\d+", PurePosixPath(file).stem)] if all_dated else []
        )
        return day or stamps[file].date(), numbers, stamps[file], file

    return sorted(stamps, key=age)


def later_version(file: str, mounts: Mounts, named: Collection[str] = ()) -> str | None:
    """The latest file beside this one that has its name with a later date, and is not among `named`."""
    path = PurePosixPath(file)
    if not is_virtual(file) or "*" in file or not mounts.exists(file) or mounts.is_dir(file):
        return None
    saved, bare = modified(file, mounts), _undated(file)
    later = [
        other
        for other in mounts.files(str(path.parent), recursive=False).paths
        if PurePosixPath(other).suffix.lower() == path.suffix.lower()
        and other not in (file, *named)
        and _undated(other) == bare
        and _comes_after(other, modified(other, mounts), file, saved)
    ]
    return next(reversed(oldest_first(later, mounts)), None)


def _comes_after(other: str, other_saved: datetime, file: str, saved: datetime) -> bool:
    days = _dates_in(other, other_saved.date()).values()
    if _dates_in(file, saved.date()):
        return bool(days) and in_order({file: saved, other: other_saved})[-1] == other
    if not days:  # a second download, such as "offers (1).csv"
        return other_saved > saved
    # A list may be saved some days after its date. One that is much older is an archive.
    day = min(days, key=lambda day: abs(day - other_saved.date()))
    return day > saved.date() or (other_saved >= saved and day >= saved.date() - _IN_TRANSIT)


def _undated(file: str) -> list[str]:
    """The words of a name, and its numbers up to its date: store-2-2027-01-02 is no version of store-1."""
    tokens = _tokens(re.sub(r" ?\(\d+\)(?=\.\w+$)", "", file))
    text = " ".join(tokens)
    if not _dates_in(file, date.max):
        return tokens
    if any(map(month_number, tokens)):
        return [word for word in tokens if not (word.isdigit() or month_number(word))]
    found = (
        _FULL_DAY.search(text)
        or _YEAR_FIRST.search(text)
        or _YEAR_LAST.search(text)
        or re.search(_YEAR, text)
    )
    start = found.start() if found else len(text)
    return [
        *text[:start].split(),
        *(word for word in text[start:].split() if not word.isdigit() and word != "t"),
    ]


def older_copy(file: str, mounts: Mounts) -> str | None:
    """The file beside this one whose name says that it is an earlier version of it."""
    path = PurePosixPath(file)
    subject = _subject(file)
    alike = [
        other
        for other in mounts.files(str(path.parent), recursive=False).paths
        if PurePosixPath(other).suffix == path.suffix and other != file and _subject(other) == subject
    ]
    dated = [other for other in alike if _dates_in(other, date.max)]
    earlier = oldest_first([*dated, file], mounts)
    earlier = (
        earlier[: earlier.index(file)] if _dates_in(file, date.max) else [f for f in earlier if f != file]
    )
    marked = [other for other in alike if _OLDER.intersection(_tokens(other))]
    return next(reversed(earlier or oldest_first(marked, mounts)), None)


def _tokens(file: str) -> list[str]:
    return re.findall(r"\d+|[^\W\d]+", " ".join(words(PurePosixPath(file).stem)))


def _subject(file: str) -> list[str]:
    return [word for word in _tokens(file) if not (word.isdigit() or word in _OLDER or month_number(word))]


def _dates_in(file: str, changed: date) -> dict[str, date]:
    """The date in a name, under each order of day and month that it allows."""
    tokens = _tokens(file)
    text = " ".join(tokens)
    if month := next(filter(None, map(month_number, tokens)), 0):
        day = next((int(token) for token in tokens if token.isdigit() and len(token) <= 2), 1)
        # With no year, it is the last such month up to a little after the file was saved.
        soon = min(changed, date.max - timedelta(62)) + timedelta(62)
        year = (
            int(named[0]) if (named := re.search(rf"\b{_YEAR}\b", text)) else soon.year - (month > soon.month)
        )
        return _valid(year, day_first=(month, day), month_first=(month, day))
    for spelling in (
        (_YEAR_LAST, _YEAR_FIRST) if re.search(rf"\b\d\d? \d\d? {_YEAR}", text) else (_YEAR_FIRST, _YEAR_LAST)
    ):
        if found := spelling.search(text):
            month, day = int(found["month"]), int(found["day"] or 1)
            swapped = (day, month) if spelling is _YEAR_LAST and found["day"] else (month, day)
            if dates := _valid(int(found["year"]), day_first=(month, day), month_first=swapped):
                return dates
    named = re.search(rf"\b{_YEAR}\b", text)
    return _valid(int(named[0]), day_first=(1, 1), month_first=(1, 1)) if named else {}


def _valid(year: int, **orders: tuple[int, int]) -> dict[str, date]:
    found = {}
    for order, (month, day) in orders.items():
        with suppress(ValueError):
            found[order] = date(year, month, day)
    return found


def _distance(readings: dict[str, dict[str, date]], stamps: Mapping[str, datetime], order: str) -> int:
    """How far the dates, read in this order, lie from the days on which their files were saved."""
    return sum(abs((found[order] - stamps[file].date()).days) for file, found in readings.items() if found)
