"""Holding today's table to the columns, types, units and values that the trial saw."""

from collections.abc import Sequence

from attrs import evolve

from orkeon.grammar.ir import Column
from orkeon.grammar.names import nearest
from orkeon.grammar.texts import Wording, joined
from orkeon.grammar.words import folded
from orkeon.runtime.data.values import Table
from orkeon.runtime.steps.failure import StepFailed

# What may stand for a type without changing what a query means.
_ALSO = {"integer": "decimal", "decimal": "integer", "datetime": "date"}
_LISTED = 8


def under_contract(table: Table, contract: Sequence[Column], name: str) -> Table:
    """The table with the contract's headings and units. Every fault is named at once."""
    faults = [fault for column in contract if (fault := _fault(table, column, contract))]
    if faults:
        message = joined(faults[:_LISTED])
        # A column's own fault already names the file and the way out.
        if not set(faults) <= set(table.faults.values()):
            message = Wording("steps.contract_broken", name=name, faults=message)
        raise StepFailed(message, "RUN-CONTRACT-BROKEN")
    promised = {column.name: column for column in contract}
    columns = tuple(
        evolve(own, heading=given.heading or own.heading, unit=own.unit or given.unit)
        if (given := promised.get(own.name))
        else own
        for own in table.columns
    )
    return evolve(table, columns=columns)


def _fault(table: Table, expected: Column, contract: Sequence[Column]) -> str:
    heading = expected.heading or expected.name
    if expected.name not in table.names:
        known = {column.name for column in contract}
        others = {own.name: own.heading or own.name for own in table.columns if own.name not in known}
        if not others:
            return Wording("steps.column_missing", column=heading)
        close = nearest(expected.name, list(others))
        found = others[close] if close else ", ".join(list(others.values())[:_LISTED])
        return Wording("steps.column_renamed", column=heading, found=found)
    at = table.names.index(expected.name)
    column = table.columns[at]
    if column.type not in (expected.type, _ALSO.get(expected.type)):
        if column.name in table.faults:
            return table.faults[column.name]
        example = next((row[at] for row in table.rows if row[at] is not None), "")
        kind = Wording(f"steps.type_{expected.type}")
        cause = Wording("steps.it_holds", value=str(example)[:60])
        return Wording("steps.column_type", column=heading, type=kind, cause=cause)
    if expected.unit and column.unit and column.unit != expected.unit:
        return Wording("steps.column_unit", column=heading, unit=column.unit, expected=expected.unit)
    if expected.values:
        allowed = set(map(folded, expected.values))
        seen = column.values or dict.fromkeys(str(row[at]) for row in table.rows if row[at] is not None)
        if unseen := [value for value in seen if folded(value) not in allowed]:
            values = ", ".join(f'"{value[:60]}"' for value in unseen[:_LISTED])
            known_values = ", ".join(expected.values[:_LISTED])
            return Wording("steps.column_value", column=heading, values=values, known=known_values)
    return ""
