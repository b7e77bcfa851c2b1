"""Amounts whose currency stands in a column of its own, and differs from row to row."""

from orkeon.grammar.ir import Column
from orkeon.grammar.units import is_currency, unit_of
from orkeon.runtime.data.headings import names_money
from orkeon.runtime.data.values import Table


def currency_columns(table: Table) -> dict[str, list[str]]:
    """Those that name several currencies, each with the ones that it names."""
    found = {}
    for at, column in enumerate(table.columns):
        if column.type == "text" and len(units := _currencies(table, at)) > 1:
            found[column.name] = sorted(units)
    return found


def bare_amounts(table: Table) -> list[Column]:
    """The columns of money that have no currency of their own."""
    return [
        column
        for column in table.columns
        if column.type in ("integer", "decimal")
        and not column.unit
        and (column.name in table.amounts or names_money(column.heading or column.name))
    ]


def mixed_amounts(table: Table) -> set[str]:
    amounts = bare_amounts(table)
    return {column.name for column in amounts} if amounts and currency_columns(table) else set()


def _currencies(table: Table, at: int) -> set[str]:
    """A query may have left out some of a column's values, so rows count where they are at hand."""
    is_at_hand = isinstance(table.rows, tuple | list)
    units = set()
    for cell in (row[at] for row in table.rows) if is_at_hand else table.columns[at].values:
        if cell is not None:
            if not is_currency(unit := unit_of(str(cell))):
                return set()
            units.add(unit)
    return units
