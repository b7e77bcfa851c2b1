"""One SELECT over typed tables."""

import re
import threading
from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal

import duckdb
from attrs import evolve
from sqlglot import exp

from orkeon.grammar.errors import Exit, OrkeonError
from orkeon.grammar.ir import Column, ColumnType
from orkeon.grammar.sql import Analysis, analyse, sql_of
from orkeon.grammar.steps import CHANGE
from orkeon.grammar.texts import Wording, joined
from orkeon.grammar.units import is_currency
from orkeon.runtime.data import database
from orkeon.runtime.data.database import Connection, Stored, StoredRows, quoted
from orkeon.runtime.data.faulty_columns import (
    amounts_in,
    refuse_empty_labels,
    refuse_faulty_columns,
    refuse_unsorted_currencies,
)
from orkeon.runtime.data.keys import key_of
from orkeon.runtime.data.limits import MAX_ROWS
from orkeon.runtime.data.rewriting import rewritten
from orkeon.runtime.data.values import Row, Table

QUERY_SECONDS = 60
# A longer result stays in the database.
_FETCHED_ROWS = 50_000
_TYPES: dict[str, ColumnType] = {
    **dict.fromkeys(("tinyint", "smallint", "integer", "bigint", "hugeint", "ubigint"), "integer"),
    **dict.fromkeys(("decimal", "double", "float"), "decimal"),
    **{"date": "date", "timestamp": "datetime", "interval": "duration", "boolean": "boolean"},
}


def run_query(sql: str, tables: Mapping[str, Table], today: date, name: str = "result") -> Table:
    analysis = analyse(sql, {key: table.columns for key, table in tables.items()})
    read = {key: tables[key] for key in analysis.tables}
    carried = refuse_faulty_columns(sql, read)
    if analysis.faults or analysis.tree is None:
        faults = (
            Wording("errors.explained", message=fault.message, help=fault.help)
            if fault.help
            else fault.message
            for fault in analysis.faults
        )
        raise _failure(name, joined(faults))
    refuse_empty_labels(analysis.tree, read)
    carried |= refuse_unsorted_currencies(analysis.tree, read)
    with database.connect() as connection:
        timer = threading.Timer(QUERY_SECONDS, connection.interrupt)
        try:
            for key, table in read.items():
                database.load(connection, key, table.columns, table.rows)
            timer.start()
            columns, rows = _result(connection, analysis, rewritten(analysis.tree), today)
        except duckdb.Error as error:
            raise _failure(name, _cause(error)) from None
        finally:
            timer.cancel()
    if len(rows) > MAX_ROWS:
        raise _failure(name, Wording("queries.too_many_rows", limit=MAX_ROWS))
    result = Table(
        name,
        columns,
        rows,
        origins=tuple(dict.fromkeys(origin for table in read.values() for origin in table.origins)),
        faults={column.name: carried[column.name] for column in columns if column.name in carried},
        amounts=amounts_in(analysis.tree, read),
        is_grouped=_merges_changes(analysis.tree, read),
    )
    return result if isinstance(rows, StoredRows) else evolve(result, key=key_of(columns, rows))


def _merges_changes(tree: exp.Query, tables: Mapping[str, Table]) -> bool:
    changes = [table for table in tables.values() if CHANGE.name in table.names]
    if any(table.is_grouped for table in changes):
        return True
    # A group for each row is still that row.
    if any(table.key and {*table.key} - {CHANGE.name} <= {*tree.named_selects} for table in changes):
        return False
    return any(
        CHANGE.name in select.named_selects and (select.args.get("group") or select.args.get("distinct"))
        for select in tree.find_all(exp.Select)
    )


def _result(
    connection: Connection, analysis: Analysis, tree: exp.Query, today: date
) -> tuple[tuple[Column, ...], Sequence[Row]]:
    stored = Stored()
    names = ", ".join(quoted(column.name) for column in analysis.columns)
    connection.execute(
        f"CREATE TABLE {stored.name} ({names}) AS SELECT * FROM ({sql_of(tree)}) LIMIT {MAX_ROWS + 1}",
        {"today": today} if analysis.uses_today else {},
    )
    found = [str(kind.id) for kind in connection.table(stored.name).types]
    columns, cells = [], []
    for column, kind, selected in zip(analysis.columns, found, tree.selects, strict=True):
        cell = quoted(column.name)
        if kind in ("double", "float"):
            cell = _rounded(connection, stored, column, isinstance(selected.unalias(), exp.Round))
        elif (column.type, _TYPES.get(kind)) in (("date", "datetime"), ("decimal", "integer")):
            cell, kind = f"{cell}::{database.sql_type(column.type)}", column.type
        elif kind not in _TYPES:
            cell = f"{cell}::VARCHAR"
        columns.append(evolve(column, type=_TYPES.get(kind, "text")))
        cells.append(cell)
    select = f"SELECT {', '.join(cells)} FROM {stored.name}"
    ((length,),) = connection.execute(f"SELECT count(*) FROM {stored.name}").fetchall()
    if length > _FETCHED_ROWS:
        return tuple(columns), StoredRows(select, length, stored)
    return tuple(columns), tuple(connection.execute(select).fetchall())


def _rounded(connection: Connection, stored: Stored, column: Column, is_rounded: bool) -> str:
    """A quotient has two decimals; more where a small one needs them, or where the query asked for them."""
    # A division by zero has no value.
    exact = f"TRY_CAST({quoted(column.name)}::VARCHAR AS DECIMAL(38, 10))"
    needed = f"max(length(rtrim(split_part({exact}::VARCHAR, '.', 2), '0')))"
    ((places, largest),) = connection.execute(
        f"SELECT {needed}, max(abs({exact})) FROM {stored.name}"
    ).fetchall()
    if not is_rounded:
        digits = 3 if column.unit == "%" or is_currency(column.unit) else 4
        places = min(places or 0, max(2, digits - 1 - (largest or Decimal(1)).adjusted()))
    return f"round({exact}, {places or 0})"


def _cause(error: duckdb.Error) -> str:
    if isinstance(error, duckdb.InterruptException):
        return Wording("queries.too_slow", seconds=QUERY_SECONDS)
    if isinstance(error, duckdb.OutOfMemoryException):
        return Wording("queries.too_much_memory", size=database.MEMORY_MIB)
    # The rest points into the generated text, which the user has not seen.
    return re.sub(r"^[\w ]+ Error: ", "", str(error).partition("\n")[0])[:300]


def _failure(name: str, cause: str) -> OrkeonError:
    return OrkeonError("QUERY-FAILED", Wording("queries.failed", step=name, cause=cause), Exit.FAILED)
