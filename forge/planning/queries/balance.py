"""What is left of each row once the rows of another table are set against it, as payments settle invoices."""

from collections import defaultdict
from datetime import date
from decimal import Decimal

from attrs import evolve
from sqlglot import exp, parse_one

from orkeon.forge.planning.queries.offered_conditions import PERIODS
from orkeon.forge.planning.queries.table_summaries import Join, Shapes
from orkeon.forge.planning.queries.tidying import laid_out
from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import Column, QueryStep
from orkeon.grammar.texts import say
from orkeon.grammar.units import is_currency
from orkeon.grammar.words import words
from orkeon.rules.planning import speaks_of
from orkeon.rules.query_traits import QueryTraits
from orkeon.runtime.data.query import run_query
from orkeon.runtime.data.values import Row, Table

_NUMBERS = ("integer", "decimal")


@frozen
class Balance:
    join: Join
    step: QueryStep
    # The settled table, with two more columns: what was set against each row, and what is left.
    table: Table

    @property
    def added(self) -> tuple[str, ...]:
        return self.table.names[-2:]

    def within(self, shapes: Shapes) -> Shapes:
        """Shown the parts beside their total, a small model joins them again and counts them twice."""
        need = shapes.need
        tables = {**shapes.tables, self.join.one: self.table}
        others = (column for column in shapes.columns[self.join.many] if column.type == "text")
        is_named = any(need.names(name) for column in others for name in (column.name, *column.values))
        is_dated = need.months or speaks_of(
            need, "today_word", *(f"{unit}_name" for unit in ("day", *PERIODS))
        )
        first, second = (need.place_of(words(name)) for name in (self.join.many, self.join.one))
        is_subject = first is not None and (second is None or first < second)
        if not (is_named or is_dated or is_subject):
            del tables[self.join.many]
        return Shapes(tables, need.text, self.added)

    def is_used_by(self, sql: str) -> bool:
        return not QueryTraits(sql).columns().isdisjoint(self.added)

    def is_overlooked_by(self, sql: str) -> bool:
        """The query takes a row with any match at all for a settled one."""
        traits = QueryTraits(sql)
        is_compared = {self.join.one, self.join.many} <= traits.tables() and "negation" in traits.operations()
        return is_compared and traits.filtered_columns().isdisjoint(self.added)

    def read_by(self, sql: str) -> str:
        """The query, reading the balance's step in place of the bare table."""
        tree = parse_one(sql, read="duckdb")
        for table in list(tree.find_all(exp.Table)):
            if table.name.lower() == self.join.one:
                table.replace(exp.table_(self.step.key, alias=table.alias_or_name))
        return laid_out(tree)


def balance_in(shapes: Shapes, language: str, today: date) -> Balance | None:
    """Only where most matched rows are settled exactly, which shows the link, and others fall short."""
    for join in shapes.joins:
        own, other = (shapes.tables[name] for name in (join.one, join.many))
        # Two editions of one list share their columns, and neither settles the other.
        if set(own.names) == set(other.names) or not own.key:
            continue
        linked = {name for pair in join.columns for name in pair}
        parts, wholes = (
            [one.name for one in table.columns if one.type in _NUMBERS and one.name not in linked]
            for table in (other, own)
        )
        for part in parts:
            totals = _totals(shapes, join, part)
            # One whole number for each row is a second count of it, as in a stocktake, and no part of it.
            is_one_each = len(totals) == len(shapes.cells(join.many, part))
            if is_one_each and not is_amount(other.columns[other.names.index(part)]):
                continue
            for whole in wholes:
                if _is_settled(shapes, join, whole, totals):
                    return _balance(shapes, join, part, whole, language, today)
    return None


def is_amount(column: Column) -> bool:
    return column.type == "decimal" or is_currency(column.unit)


def _totals(shapes: Shapes, join: Join, part: str) -> dict[Row, int | Decimal]:
    """What the parts come to, by the key of the row that they point to."""
    totals: defaultdict[Row, int | Decimal] = defaultdict(int)
    keys = (shapes.cells(join.many, left) for left, _ in join.columns)
    for amount, *key in zip(shapes.cells(join.many, part), *keys, strict=True):
        if isinstance(amount, int | Decimal):
            totals[tuple(key)] += amount
    return totals


def _is_settled(shapes: Shapes, join: Join, whole: str, totals: dict[Row, int | Decimal]) -> bool:
    keys = (shapes.cells(join.one, right) for _, right in join.columns)
    gaps = [
        amount - totals[tuple(key)]
        for amount, *key in zip(shapes.cells(join.one, whole), *keys, strict=True)
        if tuple(key) in totals and isinstance(amount, int | Decimal)
    ]
    short, over = sum(gap > 0 for gap in gaps), sum(gap < 0 for gap in gaps)
    # Two counts or two prices differ both ways, and neither settles the other.
    return 3 * over < short and 2 * (short + over) <= len(gaps)


def _balance(shapes: Shapes, join: Join, part: str, whole: str, language: str, today: date) -> Balance:
    own = shapes.tables[join.one]
    total = f"COALESCE(SUM({join.many}.{part}), 0)"
    names = (say(language, "planning.settled_column", table=join.many), say(language, "planning.left_column"))
    listed = ", ".join(f"{join.one}.{name}" for name in own.names)
    sql = (
        f"SELECT {listed}, {total} AS {names[0]}, {join.one}.{whole} - {total} AS {names[1]} "
        f"FROM {join.one} LEFT JOIN {join.many} ON {join.condition} GROUP BY {listed}"
    )
    result = run_query(sql, shapes.tables, today)
    table = evolve(own, columns=(*own.columns, *result.columns[-2:]), rows=result.rows)
    return Balance(join, QueryStep(f"{join.one}_balance", laid_out(parse_one(sql, read="duckdb"))), table)
