"""From a grid's columns, wherever their cells are kept, to a typed table."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import islice

from attrs import evolve

from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import Column
from orkeon.grammar.numbers import decimal_mark_of
from orkeon.grammar.texts import Wording
from orkeon.runtime.data.column_reading import Reading
from orkeon.runtime.data.column_types import FIRST_CELLS, Cells, Kind, read_column
from orkeon.runtime.data.headings import sql_names
from orkeon.runtime.data.keys import key_of
from orkeon.runtime.data.values import Cell, Grid, Origin, Row, Table


def read_columns(grid: Grid, cells: Sequence[Cells], expected: Sequence[Column]) -> list[Reading]:
    hints = {column.name: column for column in expected}

    @cache
    def mark() -> str:
        spelt = {cell for column in cells for cell in column.first()}
        return grid.decimal_mark or decimal_mark_of(spelt)

    return [
        read_column(Column(name, heading=heading), column, hints.get(name), mark)
        for name, heading, column in zip(sql_names(grid.columns), grid.columns, cells, strict=True)
    ]


def assembled(grid: Grid, source: str, readings: Sequence[Reading], rows: Sequence[Row]) -> Table:
    """The table, but for its key."""
    faults = {
        reading.column.name: Wording(
            "refusals.column", source=source or grid.name, column=reading.column.heading, fault=reading.fault
        )
        for reading in readings
        if reading.fault
    }
    set_aside = (*grid.set_aside, *(part for reading in readings for part in reading.set_aside))
    columns = tuple(reading.column for reading in readings)
    return Table(grid.name, columns, rows, (), (Origin(source),) if source else (), set_aside, faults)


def with_key(
    table: Table, rows: Sequence[Row], holds_throughout: Callable[[Sequence[str]], bool] = lambda key: True
) -> Table:
    # Amounts that stayed text through a fault are still amounts.
    columns = [evolve(one, type="decimal") if one.name in table.faults else one for one in table.columns]
    return evolve(table, key=key_of(columns, rows, holds_throughout))


@frozen
class ListedCells:
    """A column of text that is held in memory."""

    cells: Sequence[str]
    lines: Sequence[int]

    def first(self) -> Sequence[str]:
        return list(islice(filter(None, self.cells), FIRST_CELLS))

    def samples(self, kind: Kind) -> Mapping[str, int]:
        found: dict[str, int] = {}
        for cell, line in zip(self.cells, self.lines, strict=True):
            found.setdefault(cell, line)
        found.pop("", None)
        return found

    def counts(self, limit: int) -> Mapping[str, int]:
        counts = Counter(filter(None, self.cells))
        return counts if len(counts) <= limit else {}

    def read_as(self, reading: Reading) -> list[Cell]:
        if reading.column.type == "text":
            return [reading.values.get(cell, cell or None) for cell in self.cells]
        return list(map(reading.values.get, self.cells))
