"""The tables alone, as the Excel of the report's language opens them."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from orkeon.compiler.recipe.display_names import heading_of
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.ir import Column
from orkeon.grammar.texts import Wording
from orkeon.runtime.data.formats import duration_text
from orkeon.runtime.data.headings import unit_in
from orkeon.runtime.data.values import Table
from orkeon.runtime.data.writing import csv_bytes
from orkeon.runtime.steps.report.model import Report


def write(report: Report) -> bytes:
    tables = [part.value for part in report.parts if isinstance(part.value, Table)]
    if not tables:
        message = Wording("report_faults.no_table")
        raise OrkeonError("REPORT-FORMAT", message)
    return csv_bytes(_rows(tables), decimal_comma=report.language == "fr")


def _rows(tables: Sequence[Table]) -> Iterator[Sequence[object]]:
    for number, table in enumerate(tables):
        if number:
            yield ()
        yield [_heading(column) for column in table.columns]
        for row in table.rows:
            yield [duration_text(cell) if isinstance(cell, timedelta) else cell for cell in row]


def _heading(column: Column) -> str:
    """The cells are bare numbers, so their unit goes here."""
    heading = heading_of(column)
    return heading if column.unit in ("", unit_in(heading)) else f"{heading} ({column.unit})"
