"""A large CSV, whose rows stay in the database.

The code that lays out and types a small file does so here too, from the rows and cells that stand out.
"""

import uuid
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from pathlib import Path, PurePosixPath

import duckdb
from attrs import evolve

from orkeon.grammar.ir import Column
from orkeon.grammar.texts import Wording
from orkeon.runtime.data.assembly import assembled, read_columns, with_key
from orkeon.runtime.data.column_types import FIRST_CELLS
from orkeon.runtime.data.database import Connection, Stored, StoredRows, connect, literal, quoted, scratch
from orkeon.runtime.data.excerpt import excerpt, sheet_of
from orkeon.runtime.data.grids import numbered, pick
from orkeon.runtime.data.group_labels import filled_down
from orkeon.runtime.data.headers import Row, column_names
from orkeon.runtime.data.limits import MAX_CELLS, MAX_TABLE_BYTES, Unreadable
from orkeon.runtime.data.readers.delimited import decimal_mark, overlong, require_whole_rows
from orkeon.runtime.data.sheet_layout import Block, find_blocks
from orkeon.runtime.data.staging import LINE_BREAK, SEPARATOR, Staged, stage
from orkeon.runtime.data.stored_cells import StoredCells
from orkeon.runtime.data.values import Grid, Table

_PIECES_A_PART = 128
_FIRST_LABELS = 100


def read_large(name: str, file: Path, expected: Sequence[Column]) -> tuple[Table, ...]:
    if file.stat().st_size > MAX_TABLE_BYTES:
        raise Unreadable(Wording("refusals.too_large", size=MAX_TABLE_BYTES >> 20))
    raw, staged = Stored(), Staged()
    with connect() as connection:
        try:
            _load(connection, stage(file, staged), staged, raw)
            return _tables(connection, name, staged, raw, expected)
        except UnicodeDecodeError:
            raise Unreadable(Wording("refusals.mixed_encodings")) from None
        except (duckdb.OutOfMemoryException, duckdb.IOException):
            raise Unreadable(Wording("refusals.no_room", folder=scratch().parent)) from None


def _load(connection: Connection, pieces: Iterator[str], staged: Staged, raw: Stored) -> None:
    """DuckDB loads one part while Python prepares the next."""
    loading: Future[None] | None = None
    with ThreadPoolExecutor(1) as pool:
        while part := "".join(islice(pieces, _PIECES_A_PART)):
            if loading:
                loading.result()
            loading = pool.submit(_append, connection, part, staged.names, raw)
    if loading:
        loading.result()


def _append(connection: Connection, part: str, names: Sequence[str], raw: Stored) -> None:
    """Each cell as text, and how many the row has. One more column catches a row that has too many."""
    written = [*names, "extra"]
    width = " ".join(f"WHEN {name} IS NOT NULL THEN {at}" for at, name in list(enumerate(written, 1))[::-1])
    texts = [f"replace({name}, '{LINE_BREAK}', chr(10))" for name in names] if LINE_BREAK in part else names
    cells = ", ".join(f"""nullif({text} COLLATE "binary", '')""" for text in texts)
    declared = ", ".join(f"{name} VARCHAR" for name in names)
    copy = scratch() / uuid.uuid4().hex
    try:
        copy.write_bytes(part.encode())
        connection.execute(
            f"CREATE TABLE IF NOT EXISTS {raw.name} ({declared}, width SMALLINT);"
            f"INSERT INTO {raw.name} SELECT {cells}, CASE {width} END "
            f"FROM read_csv({literal(str(copy))}, columns = {dict.fromkeys(written, 'VARCHAR')}, "
            f"auto_detect = false, header = false, delim = '{SEPARATOR}', quote = '', escape = '', "
            "new_line = '\\n', nullstr = '\x1d', null_padding = true, strict_mode = false)"
        )
    finally:
        copy.unlink(missing_ok=True)


def _tables(
    connection: Connection, name: str, staged: Staged, raw: Stored, expected: Sequence[Column]
) -> tuple[Table, ...]:
    everything = f"(SELECT *, rowid + 1 AS line FROM {raw.name})"
    written = excerpt(connection, everything, staged)
    mark = decimal_mark(staged.first_rows, staged.delimiter)
    blocks = list(find_blocks(sheet_of(connection, everything, written, mark or ".")))
    grids = numbered([_outline(PurePosixPath(name).stem, block, written, mark) for block in blocks])
    for grid in grids:
        require_whole_rows(grid, written, staged.delimiter, staged.ends_a_line)
    if too_wide := [line for line, row in written.items() if len(row) > len(staged.names)]:
        raise overlong(too_wide[0], staged.delimiter)
    return tuple(
        _table(connection, name, grid, block, raw, expected)
        for grid, block in zip(grids, blocks, strict=True)
    )


def _outline(name: str, block: Block, rows: Mapping[int, Row], mark: str) -> Grid:
    """The table with no rows, but with the numbers of those that the excerpt holds."""
    aside = {part.line for part in block.set_aside}
    lines = tuple(
        line for line, row in rows.items() if line in block.lines and line not in aside and any(row)
    )
    return Grid(name, column_names(pick(block.header, block.columns)), (), mark, block.set_aside, lines)


def _with_label_doubts(connection: Connection, grid: Grid, names: Sequence[str], rows: str) -> Grid:
    """The first rows show labels of groups. They are filled down only in a small file, and refused here."""
    last = (
        f"SELECT max(line) FROM (SELECT line FROM {rows} WHERE {names[0]} IS NOT NULL LIMIT {_FIRST_LABELS})"
    )
    connection.execute(
        f"SELECT line, {', '.join(names)} FROM {rows} WHERE line <= ({last}) + {_FIRST_LABELS} "
        f"LIMIT {MAX_CELLS // len(names)}"
    )
    found = connection.fetchall()
    cells = tuple(tuple(cell or "" for cell in row[1:]) for row in found)
    first = evolve(grid, rows=cells, lines=tuple(row[0] for row in found))
    if (labelled := filled_down(first)) != first:
        raise Unreadable(Wording("refusals.group_labels", column=grid.columns[0]))
    return evolve(grid, set_aside=labelled.set_aside)


def _table(
    connection: Connection, source: str, grid: Grid, block: Block, raw: Stored, expected: Sequence[Column]
) -> Table:
    names = [f"c{at}" for at in block.columns]
    kept = f"rowid BETWEEN {block.lines.start - 1} AND {block.lines.stop - 2}"
    aside = [part.line - 1 for part in block.set_aside if part.line in block.lines]
    connection.execute(
        f"DELETE FROM {raw.name} WHERE {kept} AND (coalesce({', '.join(names)}) IS NULL "
        """OR rowid IN (SELECT unnest(from_json($rows, '["BIGINT"]'))))""",
        {"rows": str(aside)},
    )
    rows = f"(SELECT *, rowid + 1 AS line FROM {raw.name} WHERE {kept})"
    grid = _with_label_doubts(connection, grid, names, rows)
    cells = [StoredCells(connection, rows, name) for name in names]
    readings = read_columns(grid, cells, expected)
    typed = ", ".join(
        f"{column.typed(reading)} AS {quoted(reading.column.name)}"
        for column, reading in zip(cells, readings, strict=True)
    )
    select, stored = f"SELECT {typed} FROM {rows}", raw
    if joins := " ".join(join for column in cells for join in column.joins):
        stored = Stored()
        connection.execute(f"CREATE TABLE {stored.name} AS {select} AS cells {joins} ORDER BY cells.line")
        select = f"SELECT * FROM {stored.name}"
    ((length,),) = connection.execute(f"SELECT count(*) FROM {rows}").fetchall()

    def holds_throughout(key: Sequence[str]) -> bool:
        # Hashes take far less time and memory than text. A collision could only pass a key over.
        parts = ", ".join(f"lower({quoted(name)}::VARCHAR)" for name in key)
        empty = " AND ".join(f"{quoted(name)} IS NULL" for name in key)
        distinct = f"SELECT count(DISTINCT hash({parts})) FROM ({select}) WHERE NOT ({empty})"
        return connection.execute(distinct).fetchall() == [(length,)]

    table = assembled(grid, source, readings, StoredRows(select, length, stored))
    return with_key(table, table.rows[:FIRST_CELLS], holds_throughout)
