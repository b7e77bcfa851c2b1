"""A column of text in the database: what it shows of its cells, and the SQL that types them."""

import json
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cached_property
from typing import Any

from attrs import evolve

from orkeon.grammar.dates import CLOCK, day_and_clock
from orkeon.runtime.data.column_reading import Reading
from orkeon.runtime.data.column_types import FIRST_CELLS, Kind
from orkeon.runtime.data.database import Connection, literal, places_in, sql_type
from orkeon.runtime.data.number_columns import MAX_PLACES
from orkeon.runtime.data.storing import cell_to_data
from orkeon.runtime.data.time_zones import WITHIN_THE_HOUR, ZONE
from orkeon.runtime.data.values import Cell

_DIGITS = str.maketrans("123456789", "000000000")


class StoredCells:
    def __init__(self, connection: Connection, rows: str, name: str) -> None:
        """`rows` is a subquery that has the column `name`, and each row's number as `line`."""
        self._connection = connection
        self._name = name
        self._cell = f'{name} COLLATE "binary"'
        self._filled = f"(SELECT {self._cell} AS cell, line FROM {rows} WHERE {name} IS NOT NULL)"
        self._shape = f"translate({self._cell}, '123456789', '000000000')"
        # What the rows must be joined with for `typed` to work.
        self.joins: list[str] = []

    def first(self) -> Sequence[str]:
        return self._first

    @cached_property
    def _first(self) -> list[str]:
        return [cell for (cell,) in self._all(f"SELECT cell FROM {self._filled} LIMIT {FIRST_CELLS}")]

    def samples(self, kind: Kind) -> Mapping[str, int]:
        cells = f"SELECT cell, min(line) AS line FROM {self._filled} GROUP BY cell"
        if kind == "number":
            # Numbers that differ only by their digits are spelt alike, but for a leading zero.
            spelling = "translate(cell, '123456789', '000000000') || regexp_matches(cell, '^[^0-9]*0')"
            # That is slow, and a plain number's length and point say as much.
            is_plain = r"regexp_full_match(cell, '[1-9][0-9]*(\.[0-9]+)?')"
            shape = f"if({is_plain}, '', {spelling}), strlen(cell), strpos(cell, '.')"
            ends = ("arg_min(cell, line)", "min(line)"), ("max(cell)", "arg_max(line, cell)")
            picked = ", ".join(f"({cell}, {line})" for cell, line in ends)
            found = self._all(f"SELECT unnest([{picked}]) FROM ({cells}) GROUP BY {shape}")
            return dict(sorted((pair for (pair,) in found), key=lambda pair: pair[1]))
        if kind == "date":
            parts = f"SELECT *, {_day('cell')} AS day, {_clock('cell')} AS clock FROM ({cells})"
            sets = f"GROUPING SETS (day, clock, {_zoned_hour('cell')})"
            cells = f"SELECT arg_min(cell, line), min(line) FROM ({parts}) GROUP BY {sets}"
        return dict(self._all(f"{cells} ORDER BY 2"))

    def counts(self, limit: int) -> Mapping[str, int]:
        counts = self._all(f"SELECT cell, count(*) FROM {self._filled} GROUP BY cell LIMIT {limit + 1}")
        return dict(counts) if len(counts) <= limit else {}

    def typed(self, reading: Reading) -> str:
        """SQL that gives each cell the value that the reading gives to those spelt like it."""
        kind, values = reading.column.type, reading.values
        if kind == "text":
            spellings = " ".join(
                f"WHEN {literal(old)} THEN {literal(str(new))}" for old, new in values.items()
            )
            return f"CASE {self._name} {spellings} ELSE {self._name} END" if values else self._name
        if kind in ("integer", "decimal"):
            return self._number(reading)
        if reading.shifts:
            return self._local_time(reading)
        if kind in ("date", "datetime"):
            return self._date(reading)
        if kind == "duration":
            return f"to_seconds({self._looked_up(self._cell, values)}::DOUBLE)"
        return f"{self._looked_up(self._cell, values)}::{sql_type(kind)}"

    def _number(self, reading: Reading) -> str:
        numbers = {cell: Decimal(str(value)) for cell, value in reading.values.items()}
        places = places_in(list(numbers.values()))
        # Where digits were trimmed or an exponent moves them, other cells may have more than the samples.
        if any(re.search(rf"[.,]\d{{{MAX_PLACES + 1}}}|\d[eE]-", cell) for cell in numbers):
            places = MAX_PLACES
        wanted = sql_type(reading.column.type, places)
        if all(re.fullmatch(r"-?\d+(\.\d+)?", cell) and Decimal(cell) == numbers[cell] for cell in numbers):
            # DuckDB reads 18 digits several times faster than 38.
            width = 18 if all(number.adjusted() + places < 17 for number in numbers.values()) else 38
            return f"TRY_CAST({self._name} AS DECIMAL({width}, {places}))::{wanted}"
        shapes: dict[str, set[str]] = defaultdict(set)
        for cell, number in numbers.items():
            if not re.search(r"\d", cell):
                shapes["0"].add(literal(cell))
            elif number:
                shapes[self._value_like(cell, number)].add(literal(cell.translate(_DIGITS)))
        cases = " ".join(
            f"WHEN {self._shape} IN ({', '.join(spelt)}) THEN ({value})::{wanted}"
            for value, spelt in sorted(shapes.items(), key=lambda item: -len(item[1]))
        )
        return f"CASE {cases} WHEN regexp_matches({self._cell}, '0') THEN 0 END::{wanted}"

    def _value_like(self, cell: str, number: Decimal) -> str:
        """The digits, times the sign and the power of ten that this spelling implies."""
        if re.search(r"\d[eE][-+]", cell):
            return f"regexp_extract(replace({self._cell}, ',', '.'), '[-+]?[0-9.]+[eE][-+][0-9]+')::DOUBLE"
        digits = re.sub("[^0-9]", "", cell)
        factor = Decimal(1).scaleb(round((abs(number) / Decimal(digits)).log10())).copy_sign(number)
        whole = "BIGINT" if len(digits) <= 18 else "DECIMAL(38, 0)"
        return f"regexp_replace({self._cell}, '[^0-9]+', '', 'g')::{whole} * {factor:f}"

    def _local_time(self, reading: Reading) -> str:
        written = {
            cell: value - reading.shifts.get(cell, timedelta())
            for cell, value in reading.values.items()
            if isinstance(value, datetime)
        }
        shifts = {re.sub(WITHIN_THE_HOUR, "", cell, count=1): shift for cell, shift in reading.shifts.items()}
        seconds = self._looked_up(_zoned_hour(self._cell), shifts)
        return f"{self._date(evolve(reading, values=written))} + to_seconds(coalesce({seconds}::DOUBLE, 0))"

    def _date(self, reading: Reading) -> str:
        kind, values = reading.column.type, reading.values
        if all(str(value) == cell.replace("T", " ") for cell, value in values.items()):
            return f"TRY_CAST({self._name} AS {sql_type(kind)})"
        days = {day_and_clock(cell)[0]: str(value)[:10] for cell, value in values.items()}
        has_clocks = any(day_and_clock(cell)[1] for cell in values)
        day = f"{self._looked_up(_day(self._cell) if has_clocks else self._cell, days)}::DATE"
        if kind == "date":
            return day
        clocks = {
            re.sub(r"[.,]\d+", "", day_and_clock(cell)[1]): f"{value:%H:%M:%S}"
            for cell, value in values.items()
            if isinstance(value, datetime)
        }
        return f"{day} + {self._looked_up(_clock(self._cell), clocks)}::TIME"

    def _looked_up(self, key: str, values: Mapping[str, Cell]) -> str:
        name = f"{self._name}_{len(self.joins)}"
        self._connection.execute(
            f"CREATE OR REPLACE TEMP TABLE {name} AS SELECT pair[1] AS spelt, pair[2] AS meant "
            """FROM (SELECT unnest(from_json($pairs, '[["VARCHAR"]]')) AS pair)""",
            {"pairs": json.dumps(list(values.items()), default=cell_to_data)},
        )
        self.joins.append(f'LEFT JOIN {name} ON {key} = {name}.spelt COLLATE "binary"')
        return f"{name}.meant"

    def _all(self, select: str) -> list[tuple[Any, ...]]:
        return self._connection.execute(select).fetchall()


def _day(cell: str) -> str:
    return f"regexp_replace({cell}, {literal(CLOCK)}, '')"


def _clock(cell: str) -> str:
    """Less fractions of a second, which would make every one differ."""
    return rf"regexp_replace(regexp_extract({cell}, {literal(CLOCK)}), '[.,]\d+', '')"


def _zoned_hour(cell: str) -> str:
    """Times of the same hour and zone are all as far from local time."""
    hour = f"regexp_replace({cell}, {literal(WITHIN_THE_HOUR)}, '')"
    return f"if(regexp_matches({cell}, {literal(ZONE)}), {hour}, '')"
