"""The tables of a database, whose cells come with their types."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any, Protocol

from attrs import evolve

from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import Column, ColumnType
from orkeon.grammar.texts import Wording
from orkeon.grammar.words import identifier
from orkeon.runtime.data.assembly import ListedCells, with_key
from orkeon.runtime.data.column_reading import Reading
from orkeon.runtime.data.column_types import read_column
from orkeon.runtime.data.headings import sql_names, unit_in
from orkeon.runtime.data.limits import MAX_CELLS, MAX_EXPANDED_BYTES, Unreadable
from orkeon.runtime.data.values import Cell, Origin, Table

_TYPES: dict[frozenset[type], ColumnType] = {
    frozenset({int}): "integer",
    frozenset({Decimal}): "decimal",
    frozenset({int, Decimal}): "decimal",
    frozenset({bool}): "boolean",
    frozenset({date}): "date",
    frozenset({datetime}): "datetime",
    frozenset({timedelta}): "duration",
}


class Database(Protocol):
    def names(self) -> list[str]:
        """Its tables and views."""

    def read(self, name: str, expected: Sequence[Column] = (), first: int | None = None) -> Table:
        """One of `names`, whole or only its first rows. Raises Unreadable for that table alone."""


@frozen
class Declared:
    """A column as its database describes it."""

    heading: str
    # None: the cells must tell.
    type: ColumnType | None = None
    is_key: bool = False


def find_table(name: str, names: Sequence[str]) -> str | None:
    """As the database spells it, or as a query would."""
    alike = [known for known in names if identifier(known) == identifier(name)]
    return name if name in names else alike[0] if len(alike) == 1 else None


def previews(database: Database, tables: int, rows: int) -> list[Table]:
    """The start of each table. A view that is broken does not hide the others."""
    found = []
    for name in database.names()[:tables]:
        with suppress(Unreadable):
            found.append(database.read(name, first=rows))
    return found


def relation(
    name: str,
    declared: Sequence[Declared],
    rows: Iterable[Sequence[Any]],
    origin: Origin,
    expected: Sequence[Column],
) -> Table:
    fetched = _within_limits(name, rows, len(declared))
    hints = {column.name: column for column in expected}
    names = sql_names(own.heading for own in declared)
    read = [
        _column(
            Column(names[at], heading=own.heading),
            own.type,
            [row[at] for row in fetched],
            hints.get(names[at]),
        )
        for at, own in enumerate(declared)
    ]
    place = f"{origin.source} ({name})"
    table = Table(
        name,
        tuple(reading.column for reading, _ in read),
        tuple(zip(*(cells for _, cells in read), strict=True)),
        tuple(plain for plain, own in zip(names, declared, strict=True) if own.is_key),
        (origin,),
        tuple(part for reading, _ in read for part in reading.set_aside),
        {
            reading.column.name: Wording(
                "refusals.column", source=place, column=reading.column.heading, fault=reading.fault
            )
            for reading, _ in read
            if reading.fault
        },
    )
    return table if table.key else with_key(table, table.rows)


def _within_limits(name: str, rows: Iterable[Sequence[Any]], width: int) -> list[list[Cell]]:
    kept: list[list[Cell]] = []
    size = 0
    for row in rows:
        kept.append([_cell(value) for value in row])
        size += sum(len(value) for value in row if isinstance(value, str))
        if len(kept) * width > MAX_CELLS:
            raise Unreadable(Wording("refusals.table_cells", table=name, limit=MAX_CELLS))
        if size > MAX_EXPANDED_BYTES:
            raise Unreadable(Wording("refusals.table_size", table=name, size=MAX_EXPANDED_BYTES >> 20))
    return kept


def _cell(value: Cell | float | bytes) -> Cell:
    if isinstance(value, float):
        # Past 15 digits, a float holds only the noise of its binary form.
        return Decimal(f"{value:.15g}")
    if isinstance(value, datetime) and value.tzinfo:
        return value.astimezone().replace(tzinfo=None)
    if isinstance(value, bytes):
        return f"({len(value)} bytes)"
    return value.strip() or None if isinstance(value, str) else value


def _column(
    column: Column, declared: ColumnType | None, cells: list[Cell], expected: Column | None
) -> tuple[Reading, list[Cell]]:
    filled = [cell for cell in cells if cell is not None]
    found = _TYPES.get(frozenset(map(type, filled))) if filled else expected.type if expected else declared
    if declared == "boolean" and found == "integer" and set(filled) <= {0, 1}:
        found, cells = "boolean", [cell if cell is None else bool(cell) for cell in cells]
    if found in ("integer", "decimal"):
        found = "decimal" if declared == "decimal" else found
        column = evolve(column, unit=unit_in(column.heading))
    if odd := [cell for cell in filled if isinstance(cell, Decimal) and not cell.is_finite()]:
        fault = f"holds {odd[0]}, which is not a number; correct that cell"
        return Reading(column, fault=fault), [cell if cell is None else str(cell) for cell in cells]
    if found == "decimal":
        cells = [Decimal(cell) if isinstance(cell, int) else cell for cell in cells]
    if found and found != "text":
        return Reading(evolve(column, type=found)), cells
    # SQLite has no dates, and lets any column hold any text, so its text is read as a CSV's is.
    texts = ListedCells(["" if cell is None else str(cell) for cell in cells], range(1, len(cells) + 1))
    if declared == "text" and not (expected and expected.type != "text"):
        expected = expected or column
    reading = read_column(column, texts, expected, lambda: "." if declared else "")
    return reading, texts.read_as(reading)
