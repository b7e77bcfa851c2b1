"""The numbers that a model typed into its query. Computing with one does not make it data."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from functools import cached_property

from attrs import define, evolve
from sqlglot import exp
from sqlglot.optimizer.scope import Scope, traverse_scope

from orkeon.grammar.dates import find_dates
from orkeon.grammar.numbers import DIGITS, readings
from orkeon.runtime.data.formats import plain_text
from orkeon.runtime.data.values import Cell, Table
from orkeon.runtime.tools.read_log import UNVOUCHED

_NEUTRAL = frozenset(map(Decimal, ("0", "1", "100")))
_FACTORS = frozenset(map(Decimal, ("0.01", "4", "7", "12", "24", "30", "52", "60", "365", "365.25", "3600")))
_DAY = re.compile(r"(\d{4})-(\d\d)-(\d\d)")
_RATE = rf"({DIGITS})(\s?(?:%|per ?cent|pour ?cent))?"
# These choose rows, or say how to round, cut or write a value. None of them becomes part of it.
_CHOOSING = (exp.Predicate, exp.Where, exp.Order, exp.WindowSpec, exp.DataType)
_SETTINGS = frozenset(
    ["decimals", "start", "length", "offset", "quantile", "format", "part_index", "group", "partition_by"]
)
_SET_BY_ARGUMENT = (exp.Left, exp.Right, exp.RegexpExtract, exp.PercentileCont, exp.PercentileDisc, exp.Ntile)


@define(slots=False)
class Stated:
    """The numbers and days that the user's instructions and inputs give."""

    instructions: str
    texts: Iterable[str]
    today: date

    @cached_property
    def rates(self) -> set[Decimal]:
        """What the instructions give to multiply by: a percentage, or a number with decimals."""
        rates: set[Decimal] = set()
        for digits, percent in re.findall(_RATE, self.instructions):
            for value in readings(digits).values():
                if percent:
                    rates |= {value / 100, 1 + value / 100, 1 - value / 100}
                elif value % 1:
                    rates.add(value)
        return rates

    @cached_property
    def _text(self) -> str:
        return "\n".join([self.instructions, *self.texts])

    @cached_property
    def _numbers(self) -> set[Decimal]:
        numbers: set[Decimal] = set()
        for digits, percent in set(re.findall(_RATE, self._text)):
            # In a CSV line, commas part the cells.
            for spelling in {digits, *re.split(r"[,\s]", digits)} - {""}:
                for value in readings(spelling).values():
                    numbers |= {value, value / 100, 1 + value / 100, 1 - value / 100} if percent else {value}
        return numbers

    @cached_property
    def _days(self) -> set[object]:
        return {day for _, _, days in find_dates(self._text) for day in days}

    def has(self, literal: exp.Literal) -> bool:
        if day := _DAY.match(literal.name):
            parts = tuple(map(int, day.groups()))
            return day[0] == self.today.isoformat() or not self._days.isdisjoint([parts, (None, *parts[1:])])
        above, values = _operation(literal), _values(literal)
        is_factor = isinstance(above, exp.Mul | exp.Div | exp.IntDiv | exp.Mod)
        # It wipes out the column, and leaves only what was typed.
        if isinstance(above, exp.Mul) and values == [0]:
            return False
        return all(v in _NEUTRAL or (is_factor and v in _FACTORS) or v in self._numbers for v in values)


def as_sources(result: Table, tree: exp.Query, stated: Stated) -> Iterator[Table]:
    """The result with only the cells that can ground a figure, and then with those that may."""
    scopes = {id(scope.expression): scope for scope in traverse_scope(tree)}
    sure: list[set[str] | None] = []
    possible: list[set[str] | None] = []
    for at, (column, selected) in enumerate(zip(result.columns, tree.selects, strict=True)):
        literals = list(_feeding(tree, at, scopes, set()))
        operands = [one for one in literals if not (column.type == "text" and _names_a_group(one))]
        is_computed = selected.find(exp.Column, exp.Count, exp.Window) and all(map(stated.has, operands))
        typed = {_bare(one.name) for one in literals if any(map(str.isdigit, one.name))}
        figures = [one for one in operands if column.type != "text" or _values(one)]
        possible.append(typed if is_computed else None)
        sure.append(typed if is_computed and _is_usual(figures, stated) else None)
    yield _keeping(result, sure)
    if possible != sure:
        yield evolve(_keeping(result, possible), name=UNVOUCHED)


def _keeping(result: Table, columns: Sequence[set[str] | None]) -> Table:
    def kept(cell: Cell, typed: set[str] | None) -> Cell:
        return None if typed is None or _bare(plain_text(cell)) in typed else cell

    return evolve(result, rows=tuple(tuple(map(kept, row, columns)) for row in result.rows))


def _is_usual(literals: Sequence[exp.Literal], stated: Stated) -> bool:
    """A count, a percentage, a date, or a rate of the instructions that is applied once.

    Any figure at all can be built from a few harmless numbers, so no other formula is taken on trust.
    """
    used: list[Decimal] = []
    for literal in literals:
        above, values = _operation(literal), _values(literal)
        if _DAY.match(literal.name):
            continue
        if len(values) != 1:
            return False
        value, is_factor = values[0], isinstance(above, exp.Mul | exp.Div)
        is_operand = isinstance(above, exp.Binary | exp.Greatest | exp.Least)
        # The 1 of `1 + rate` or `new / old - 1`.
        is_whole = isinstance(above, exp.Add | exp.Sub) and isinstance(_operation(above), exp.Mul | exp.Div)
        if value == 0 or (value == 1 and (is_factor or is_whole or not is_operand)):
            continue
        is_rate = value in stated.rates and (is_factor or is_whole)
        if value in used or not (is_rate or (is_factor and value == 100 and _is_share(above))):
            return False
        used.append(value)
    return True


def _is_share(scaled: exp.Expr | None) -> bool:
    """Whether the product that a 100 stands in also divides by a figure."""
    while scaled and isinstance(above := _operation(scaled), exp.Mul | exp.Div):
        scaled = above
    divisions = scaled.find_all(exp.Div) if scaled else ()
    return any(not one.right.is_number or isinstance(one.left.unnest(), exp.Mul) for one in divisions)


def _operation(node: exp.Expr) -> exp.Expr | None:
    above = node.parent
    while isinstance(above, exp.Paren | exp.Cast | exp.Neg):
        above = above.parent
    return above


def _values(literal: exp.Literal) -> list[Decimal]:
    return [Decimal(text) for text in re.findall(r"\d*\.?\d+(?:[eE][-+]?\d{1,3})?", literal.name)]


def _bare(text: str) -> str:
    return text.rstrip("0").rstrip(".") if "." in text else text


def _names_a_group(literal: exp.Literal) -> bool:
    """As in `THEN '31 to 60 days'`."""
    is_branch = literal.is_string and isinstance(literal.parent, exp.If | exp.Case)
    return is_branch and literal.root().find(exp.Group) is not None


def _feeding(query: exp.Expr, at: int, scopes: dict[int, Scope], seen: set[int]) -> Iterator[exp.Literal]:
    """The literals that a query's column is computed from, through any subquery."""
    query = query.unnest()
    if isinstance(query, exp.SetOperation):
        for side in (query.left, query.right):
            yield from _feeding(side, at, scopes, seen)
    elif not isinstance(query, exp.Select) or at >= len(query.selects):
        yield from query.find_all(exp.Literal)
    elif id(selected := query.selects[at]) not in seen:
        seen.add(id(selected))
        for node in selected.walk(prune=lambda node: _is_no_value(node) or isinstance(node, exp.Query)):
            if _is_no_value(node):
                continue
            if isinstance(node, exp.Literal):
                yield node
            elif isinstance(node, exp.Query):
                yield from _feeding(node, 0, scopes, seen)
            elif isinstance(node, exp.Column) and (source := _source(node, scopes.get(id(query)))):
                names = source.outer_columns or getattr(source.expression, "named_selects", [])
                for place in [names.index(node.name)] if node.name in names else range(len(names) or 1):
                    yield from _feeding(source.expression, place, scopes, seen)


def _is_no_value(node: exp.Expr) -> bool:
    is_setting = isinstance(node, exp.Literal) and isinstance(node.parent, _SET_BY_ARGUMENT)
    if is_setting and node.arg_key == "this":
        return not isinstance(node.parent, exp.Left | exp.Right | exp.RegexpExtract)
    return is_setting or isinstance(node, _CHOOSING) or node.arg_key in _SETTINGS


def _source(column: exp.Column, scope: Scope | None) -> Scope | None:
    """The subquery that it comes from. None for a table."""
    while scope and column.table not in scope.sources:
        scope = scope.parent
    source = scope.sources[column.table] if scope else None
    return source if isinstance(source, Scope) else None
