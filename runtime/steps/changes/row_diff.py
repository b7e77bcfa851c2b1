"""Comparing two versions of a table, as typed values and in linear time."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable, Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import TypeVar

from attrs import evolve

from orkeon.grammar.dates import date_readings
from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import Column
from orkeon.grammar.numbers import parse_number
from orkeon.runtime.data.values import Cell, Row, Table

T = TypeVar("T", bound=Hashable)
NUMBERS = ("integer", "decimal")
_CELLS: dict[str, type | tuple[type, ...]] = {
    "text": str,
    "number": (int, Decimal),
    "date": date,
    "datetime": datetime,
    "duration": timedelta,
    "boolean": bool,
}


@frozen
class RowChange:
    # Both in the columns of the newer table. None: the row is new, or gone.
    before: Row | None
    after: Row | None

    @property
    def kind(self) -> str:
        if self.before is None:
            return "new"
        return "gone" if self.after is None else "changed"

    @property
    def row(self) -> Row:
        return self.after or self.before or ()


def compare_rows(old: Table, new: Table, key: Sequence[str]) -> list[RowChange]:
    """New and changed rows in the table's order, then those that are gone. With no key, none is changed."""
    was, now = aligned(old, new), list(new.rows)
    positions = [new.names.index(name) for name in key]
    if not positions and (
        added := [at for at, source in enumerate(counterparts(old, new)) if source is None]
    ):
        # Rows that only gained a column are still the same rows.
        positions = [at for at in range(len(new.columns)) if at not in added]
    left = unmatched(was, now)
    by_key: defaultdict[Row, deque[int]] = defaultdict(deque)
    for index, row in enumerate(left if positions else ()):
        by_key[tuple(row[at] for at in positions)].append(index)
    changes, paired = [], set()
    for row in unmatched(now, was):
        if twins := by_key.get(tuple(row[at] for at in positions)):
            paired.add(index := twins.popleft())
            changes.append(RowChange(left[index], row))
        else:
            changes.append(RowChange(None, row))
    return changes + [RowChange(row, None) for index, row in enumerate(left) if index not in paired]


def unmatched(items: Iterable[T], others: Iterable[T]) -> list[T]:
    """The items that the others do not have, a repeated one as often as it is in excess."""
    left = Counter(others)
    found = []
    for item in items:
        if left.get(item):
            left[item] -= 1
        else:
            found.append(item)
    return found


def counterparts(old: Table, new: Table) -> list[int | None]:
    """For each column of the newer table, its position in the older one, whether or not it was renamed."""
    found = [old.names.index(name) if name in old.names else None for name in new.names]
    dropped = [at for at in range(len(old.columns)) if at not in found]
    added = [at for at, source in enumerate(found) if source is None]
    if not dropped or not added:
        return found
    was = {at: {row[at] for row in old.rows} - {None} for at in dropped}
    now = {at: {row[at] for row in new.rows} - {None} for at in added}
    likeness = sorted(
        (-len(now[at] & was[source]), abs(at - source), at, source)
        for at in added
        for source in dropped
        if now[at] & was[source] or _family(new.columns[at]) == _family(old.columns[source])
    )
    for *_, at, source in likeness:
        if found[at] is None and source not in found:
            found[at] = source
    return found


def aligned(old: Table, new: Table) -> list[Row]:
    """The older rows in the newer table's columns and types. An added column was empty."""
    if [_kind(column) for column in old.columns] == [_kind(column) for column in new.columns]:
        return list(old.rows)
    rows = list(old.rows)
    columns: list[list[Cell]] = []
    for at, source in enumerate(counterparts(old, new)):
        if source is None:
            columns.append([None] * len(rows))
        else:
            columns.append(_converted([row[source] for row in rows], old.columns[source], new, at))
    return list(zip(*columns, strict=True))


def widened(table: Table, earlier: Sequence[Row]) -> Table:
    """Yesterday's 2.40 must fit a column that happens to hold only whole numbers today."""
    columns = (
        evolve(column, type="decimal")
        if column.type == "integer" and any(isinstance(row[at], Decimal) for row in earlier)
        else column
        for at, column in enumerate(table.columns)
    )
    return evolve(table, columns=tuple(columns))


def fitted(row: Row, table: Table) -> Row:
    """An earlier row, less any value that its column's type can no longer hold."""

    def cell_for(cell: Cell, column: Column) -> Cell:
        if cell is None or isinstance(cell, _CELLS[_family(column)]):
            return cell
        return str(cell) if column.type == "text" else None

    return tuple(map(cell_for, row, table.columns))


def _converted(cells: list[Cell], was: Column, new: Table, at: int) -> list[Cell]:
    """One stray word makes text of a whole column, and that must not make news of every row."""
    now = new.columns[at]
    if was.unit and now.unit and was.unit != now.unit:
        return [None if cell is None else f"{cell} {was.unit}" for cell in cells]
    if _family(was) == _family(now):
        return cells
    spellings = {_meaning(row[at]): row[at] for row in new.rows}
    return [spellings.get(_meaning(cell), cell) for cell in cells]


def _meaning(cell: Cell) -> Cell:
    if not isinstance(cell, str):
        return cell
    number = parse_number(cell)
    return next(iter(date_readings(cell).values()), cell) if number is None else number


def _family(column: Column) -> str:
    return "number" if column.type in NUMBERS else column.type


def _kind(column: Column) -> tuple[str, str, str]:
    return column.name, _family(column), column.unit
