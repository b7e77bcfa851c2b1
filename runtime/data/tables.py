"""The typed tables of a file or a document."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from attrs import evolve

from orkeon.grammar.ir import Column
from orkeon.grammar.texts import Wording
from orkeon.runtime.data.assembly import ListedCells, assembled, read_columns, with_key
from orkeon.runtime.data.documents import read_document, reading
from orkeon.runtime.data.limits import MAX_DOCUMENT_BYTES, Unreadable
from orkeon.runtime.data.values import Document, Grid, Origin, Table

SQLITE_SUFFIXES = (".db", ".sqlite", ".sqlite3")
TABLE_SUFFIXES = frozenset({".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", *SQLITE_SUFFIXES})
# From here on, DuckDB types a CSV faster than Python does.
LARGE_BYTES = 512 * 1024


def read_tables(name: str, file: Path, expected: Sequence[Column] = ()) -> tuple[Table, ...]:
    """`name` is the file's virtual path. `expected` columns settle what the cells leave open."""
    if name.lower().endswith(SQLITE_SUFFIXES):
        from orkeon.runtime.data.sqlite_file import sqlite_file

        with sqlite_file(name, file) as database:
            return tuple(database.read(table, expected) for table in database.names())
    status = file.stat()
    with reading(name):
        if is_large(name, file):
            from orkeon.runtime.data.large_tables import read_large

            tables = read_large(name, file, expected)
        elif status.st_size > MAX_DOCUMENT_BYTES:
            raise Unreadable(Wording("refusals.too_large_document", size=MAX_DOCUMENT_BYTES >> 20))
        else:
            tables = tables_in(read_document(name, file.read_bytes()), name, expected)
    modified = datetime.fromtimestamp(int(status.st_mtime))
    return tuple(located(table, name, part, modified) for table, part in _parts(tables))


def is_large(name: str, file: Path) -> bool:
    """Whether its rows would stay in the database."""
    return name.lower().endswith((".csv", ".tsv")) and file.stat().st_size > LARGE_BYTES


def tables_in(document: Document, source: str = "", expected: Sequence[Column] = ()) -> tuple[Table, ...]:
    # A cover sheet's one line is no table, unless nothing else is.
    grids = [grid for grid in document.grids if grid.rows or grid.columns[1:]] or document.grids
    tables = tuple(typed(grid, source, expected) for grid in grids)
    if not source:
        return tables
    return tuple(located(table, source, part, None, document.recognised) for table, part in _parts(tables))


def located(
    table: Table, source: str, part: str, modified: datetime | None, recognised: bool = False
) -> Table:
    """The table with that origin. One that was read from a scan stays so."""
    recognised = recognised or any(origin.recognised for origin in table.origins)
    return evolve(table, origins=(Origin(source, part, modified, recognised),))


def _parts(tables: Sequence[Table]) -> list[tuple[Table, str]]:
    return [(table, table.name if tables[1:] else "") for table in tables]


def typed(grid: Grid, source: str = "", expected: Sequence[Column] = ()) -> Table:
    lines = grid.lines or range(2, len(grid.rows) + 2)
    cells = [ListedCells([row[at] for row in grid.rows], lines) for at in range(len(grid.columns))]
    readings = read_columns(grid, cells, expected)
    values = [column.read_as(found) for found, column in zip(readings, cells, strict=True)]
    table = assembled(grid, source, readings, tuple(zip(*values, strict=True)))
    return with_key(table, table.rows)
