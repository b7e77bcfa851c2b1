"""Fixes a brief's checks against the real tables, when the brief is made."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date
from functools import cache

from attrs import evolve

from orkeon.grammar.checks.tree import OF_COMPUTED_TABLES
from orkeon.grammar.ir import Brief, Column, Criterion
from orkeon.grammar.languages import language_of
from orkeon.grammar.phrases.criteria import with_checks
from orkeon.grammar.phrases.tagging import Literal, Shape
from orkeon.grammar.units import CURRENCY, unit_of
from orkeon.runtime.data.values import Table
from orkeon.runtime.grading.check_context import Context
from orkeon.runtime.grading.facts.figures import decimal_mark, scan
from orkeon.runtime.grading.facts.index import measures_of
from orkeon.runtime.grading.facts.run_inputs import InputError

# A statement may name a value of these first rows, besides those that the column lists.
_ROWS_READ = 5000


def bind(brief: Brief, tables: Mapping[str, Sequence[Table]]) -> Brief:
    """`tables` is keyed by virtual path. A criterion that has checks already keeps them."""
    shapes = cache(lambda: [shape_of(path, table) for path, own in tables.items() for table in own])
    return evolve(brief, acceptance=tuple(_bound(criterion, shapes) for criterion in brief.acceptance))


def bound_late(criteria: Sequence[Criterion], context: Context) -> Iterator[Criterion]:
    """For those that no forge bound: against the tables that the run read, else those that it worked out."""

    @cache
    def read() -> list[Shape]:
        with suppress(InputError):
            return [shape_of(source.path, source.table) for source in context.inputs.tables()]
        return []

    @cache
    def computed() -> list[Shape]:
        return [shape_of("", source.table) for source in context.inputs.computed[-1:]]

    for criterion in criteria:
        found = _bound(criterion, read)
        if not found.checks:
            guess = _bound(criterion, computed)
            found = guess if all(check.startswith(OF_COMPUTED_TABLES) for check in guess.checks) else found
        yield found


def _bound(criterion: Criterion, shapes: Callable[[], Sequence[Shape]]) -> Criterion:
    """The tables are only looked at when the statement's words alone do not settle it."""
    plain = with_checks(criterion)
    if criterion.checks or (plain.checks and not plain.partial) or not shapes():
        return plain
    literals = sorted(_literals(criterion.statement), key=lambda literal: literal.start)
    return with_checks(criterion, shapes(), literals)


def shape_of(path: str, table: Table) -> Shape:
    rows = table.rows[:_ROWS_READ]

    def with_values(at: int, column: Column) -> Column:
        seen = (cell for row in rows if isinstance(cell := row[at], str) and len(cell) < 60)
        return evolve(column, values=tuple(dict.fromkeys([*column.values, *seen])))

    columns = tuple(with_values(at, c) if c.type == "text" else c for at, c in enumerate(table.columns))
    return Shape(path, table.name, columns, table.key, tuple(columns[at] for at in measures_of(table)))


def _literals(statement: str) -> Iterator[Literal]:
    taken = []
    for figure in scan(statement, decimal_mark(statement)):
        span = figure.start, figure.end
        taken.append(range(*span))
        if figure.kind == "number":
            yield Literal(*span, "number", figure.value, "USD" if figure.unit == "$" else figure.unit)
        elif figure.days and not figure.days[0][2]:
            yield Literal(*span, "month", figure.days[0][:2])
        elif figure.days and figure.days[0][0] and (not figure.days[1:] or language_of(statement) == "fr"):
            with suppress(ValueError):
                yield Literal(*span, "date", date(figure.days[0][0], *figure.days[0][1:]))
    for found in re.finditer(rf"(?<!\w){CURRENCY}", statement):
        is_word = found[0].isalpha() and len(found[0]) <= 3 and not found[0].isupper()
        code = unit_of(found[0])
        if (
            re.fullmatch("[A-Z]{3}", code)
            and not is_word
            and not any(found.start() in span for span in taken)
        ):
            yield Literal(*found.span(), "currency", code)
