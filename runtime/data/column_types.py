"""What a column of text cells holds. Small and large tables are both typed here."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from typing import Literal, Protocol

from attrs import evolve

from orkeon.grammar.dates import date_readings, day_and_clock, numbered_day, parse_duration, time_of_day
from orkeon.grammar.ir import Column, ColumnType
from orkeon.grammar.numbers import parse_number, readings
from orkeon.grammar.texts import Wording, joined
from orkeon.grammar.units import is_currency, unit_of
from orkeon.grammar.words import words
from orkeon.runtime.data.column_reading import Reading, Unusable
from orkeon.runtime.data.headings import names_a_code, names_an_identifier
from orkeon.runtime.data.number_columns import read_numbers
from orkeon.runtime.data.time_zones import shift_to_local
from orkeon.runtime.data.values import UNCALCULATED, Cell, SetAside

Kind = Literal["text", "number", "date", "duration", "boolean"]

# This many cells choose a column's kind; all the others are then held to it.
FIRST_CELLS = 1000
_MAX_CATEGORIES = 20
_MAX_EXPECTED_CATEGORIES = 200
_LONGEST_CATEGORY = 40
_MAX_REPORTED = 20
_NO_VALUE = frozenset({"-", "--", "–", "—", "n/a", "na", "n.a.", "#n/a", "null", "none", "nan", "nc", "n/c"})
_BOOLEANS = {"true": True, "false": False, "vrai": True, "faux": False}
# Postcodes, telephone numbers and long references, which a number would change.
_CODE = re.compile(r"0\d[\d ]*|\d{16,}|\+\d[\d ]{8,}")
_KINDS: dict[ColumnType, Kind] = {
    **{"text": "text", "integer": "number", "decimal": "number", "date": "date", "datetime": "date"},
    **{"duration": "duration", "boolean": "boolean"},
}
_PARSERS: dict[Kind, Callable[[str], object]] = {
    "number": lambda cell: readings(cell) or None,
    "date": lambda cell: date_readings(day_and_clock(cell)[0]) or None,
    "duration": parse_duration,
    "boolean": lambda cell: _BOOLEANS.get(cell.lower()),
}


class Cells(Protocol):
    """The filled cells of one column."""

    def first(self) -> Sequence[str]:
        """The first FIRST_CELLS of them."""

    def samples(self, kind: Kind) -> Mapping[str, int]:
        """Cells that show every way in which the column spells this kind, each with its row, in order."""

    def counts(self, limit: int) -> Mapping[str, int]:
        """How often each occurs; nothing if more than `limit` differ."""


def read_column(column: Column, cells: Cells, expected: Column | None, mark: Callable[[], str]) -> Reading:
    """`mark` gives the decimal mark that the rest of the file suggests, if it suggests one."""
    if UNCALCULATED in cells.first():
        return Reading(column, fault=Wording("refusals.uncalculated"))
    kind = _kind(column.heading, cells.first(), expected)
    if kind == "text":
        return _text(column, cells, expected)
    if expected and not cells.first():
        return Reading(evolve(column, type=expected.type, unit=expected.unit, written=expected.written))
    samples = cells.samples(kind)
    if kind == "number" and not expected and _are_codes(column.heading, samples):
        return _text(column, cells, None)
    blanks = {cell: row for cell, row in samples.items() if _is_blank(cell, kind)}
    filled = {cell: row for cell, row in samples.items() if cell not in blanks}
    try:
        if kind == "number":
            reading = read_numbers(column, filled, expected or column, mark)
        elif kind == "date":
            reading = _dates(column, filled, expected or column)
        else:
            reading = _others(column, filled, kind)
    except Unusable as error:
        return Reading(column, fault=error.args[0])
    aside = [SetAside("word", f"{column.heading}: {cell}", row) for cell, row in blanks.items() if cell[1:]]
    return evolve(reading, set_aside=tuple(aside[:_MAX_REPORTED]))


def _kind(heading: str, first: Sequence[str], expected: Column | None) -> Kind:
    if expected:
        return _KINDS[expected.type]
    cells = Counter(cell for cell in first if cell.lower() not in _NO_VALUE)
    if not cells or names_a_code(heading):
        return "text"
    if "date" in words(heading) and all(map(numbered_day, cells)):
        return "date"
    for kind, parse in _PARSERS.items():
        misses = 0
        for cell, count in cells.items():
            misses += count if parse(cell) is None else 0
            if misses * 2 > cells.total():
                break
        else:
            return kind
    return "text"


def _is_blank(cell: str, kind: Kind) -> bool:
    """A word among dates, such as Pending, says that there is no date yet. Among amounts it may hide one."""
    if kind == "date" and not re.search(r"[\d#]", cell):
        return True
    return cell.lower() in _NO_VALUE


def _are_codes(heading: str, samples: Mapping[str, int]) -> bool:
    if any(map(_CODE.fullmatch, samples)):
        return True
    return names_an_identifier(heading) and not all(map(str.isdecimal, samples))


def _text(column: Column, cells: Cells, expected: Column | None) -> Reading:
    """Each category gets one spelling: the expected one, else the commonest."""
    known = expected.values if expected else ()
    limit = _MAX_EXPECTED_CATEGORIES if known else _MAX_CATEGORIES
    if len({cell.lower() for cell in cells.first()}) > limit:
        return Reading(column)
    counts = cells.counts(limit * 4)
    spellings = {value.lower(): value for value in known}
    for cell in sorted(counts, key=lambda cell: (-counts[cell], cell)):
        spellings.setdefault(cell.lower(), cell)
    values = sorted({spellings[cell.lower()] for cell in counts}, key=str.lower)
    repeats = sum(counts.values()) >= 2 * len(values) or all(is_currency(unit_of(one)) for one in values)
    if known or (repeats and len(values) <= limit and all(len(one) <= _LONGEST_CATEGORY for one in values)):
        column = evolve(column, values=tuple(values))
    return Reading(column, {cell: usual for cell in counts if (usual := spellings[cell.lower()]) != cell})


def _dates(column: Column, samples: Mapping[str, int], expected: Column) -> Reading:
    parts = {cell: day_and_clock(cell) for cell in samples}
    days = {day: _day_readings(day) for day in {day for day, _ in parts.values()}}
    proofs: dict[str, str] = {}
    doubtful = ""
    for cell, (day, clock) in parts.items():
        if not days[day] or (clock and time_of_day(clock) is None):
            raise Unusable(Wording("refusals.not_a_date", cell=cell[:60], row=samples[cell]))
        if len(days[day]) == 1:
            proofs.setdefault(next(iter(days[day])), cell)
        elif len(set(days[day].values())) > 1:
            doubtful = doubtful or Wording("refusals.in_row", cell=cell, row=samples[cell])
    order = next(iter(proofs), expected.written)
    if doubtful and (len(proofs) > 1 or order not in ("day_first", "month_first")):
        cells = [Wording("refusals.in_row", cell=cell, row=samples[cell]) for cell in proofs.values()]
        both = Wording("refusals.also_holds", cells=joined(cells, Wording("errors.and"))) if proofs else ""
        raise Unusable(Wording("refusals.either_order", cell=doubtful, proofs=both))
    has_times = expected.type == "datetime" or any(time_of_day(clock) for _, clock in parts.values())
    values: dict[str, date] = {}
    shifts = {}
    for cell, (day, clock) in parts.items():
        values[cell] = days[day].get(order) or min(days[day].values())
        if has_times:
            written = datetime.combine(values[cell], time()) + (time_of_day(clock) or timedelta())
            if shift := shift_to_local(written, clock):
                shifts[cell] = shift
            values[cell] = written + shift
    column = evolve(column, type="datetime" if has_times else "date", written=order)  # type: ignore[arg-type]
    return Reading(column, values, shifts=shifts)


def _day_readings(text: str) -> dict[str, date]:
    day = numbered_day(text)
    return dict.fromkeys(("day_first", "month_first"), day) if day else date_readings(text)


def _others(column: Column, samples: Mapping[str, int], kind: Kind) -> Reading:
    values: dict[str, Cell] = {}
    for cell, row in samples.items():
        values[cell] = parse_duration(cell) if kind == "duration" else _BOOLEANS.get(cell.lower())
        if values[cell] is None:
            raise Unusable(Wording(f"refusals.not_a_{kind}", cell=cell[:60], row=row))
    return Reading(evolve(column, type="duration" if kind == "duration" else "boolean"), values)


def parse_cell(text: str, kind: ColumnType, language: str) -> Cell:
    """One value on its own, or None if it is not of that type. The language settles 03/04/2026 and 1,250."""
    text = text.strip()
    if kind in ("integer", "decimal"):
        number = parse_number(text, "," if language == "fr" else ".")
        if number is None or kind == "decimal":
            return number
        return int(number) if number == int(number) else None
    if kind in ("date", "datetime"):
        day, clock = day_and_clock(text)
        days = date_readings(day)
        found = days.get("day_first" if language == "fr" else "month_first") or min(
            days.values(), default=None
        )
        if found is None or kind == "date":
            return found
        written = datetime.combine(found, time()) + (time_of_day(clock) or timedelta())
        return written + shift_to_local(written, clock)
    if kind == "duration":
        return parse_duration(text)
    return _BOOLEANS.get(text.lower()) if kind == "boolean" else text or None
