"""What a query does, read off its syntax tree in the terms that the planning rules use."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from decimal import Decimal, InvalidOperation
from itertools import product
from typing import TypeVar

from sqlglot import exp, parse_one

Node = TypeVar("Node", bound=exp.Expr)

_OPERATIONS: dict[str, tuple[type[exp.Expr], ...]] = {
    "sum": (exp.Sum,),
    "count": (exp.Count, exp.CountIf),
    "average": (exp.Avg,),
    "lowest": (exp.Min, exp.ArgMin),
    "highest": (exp.Max, exp.ArgMax),
    "filter": (exp.Where, exp.Having, exp.Qualify, exp.Case, exp.Except),
    "negation": (exp.Not, exp.NEQ, exp.Is, exp.Except, exp.Boolean),
    "today": (exp.CurrentDate, exp.CurrentTimestamp),
    "scaling": (exp.Div, exp.Mul),
    "division": (exp.Div,),
    "strict bound": (exp.GT, exp.LT),
    "loose bound": (exp.GTE, exp.LTE, exp.Between),
    "interval": (exp.Interval,),
    "addition": (exp.Add,),
    "subtraction": (exp.Sub, exp.DateDiff),
    "join": (exp.Join,),
    "order": (exp.Order,),
    "limit": (exp.Limit,),
    "bound on groups": (exp.Having,),
    "window": (exp.Window,),
    "offset": (exp.Offset,),
    "inequality": (exp.NEQ, exp.NullSafeNEQ, exp.Except),
    "distinct": (exp.Distinct,),
    "subquery": (exp.Subquery, exp.CTE),
    "minimum": (exp.Min,),
    "maximum": (exp.Max,),
}
_SIGNS: dict[type[exp.Expr], tuple[str, ...]] = {
    exp.GT: (">",), exp.GTE: (">=",), exp.LT: ("<",), exp.LTE: ("<=",), exp.Between: (">=", "<="),
    exp.EQ: ("=",),
}  # fmt: skip
_PERIODS = {"month": "%m", "week": "%W", "quarter": "quarter", "year": "%Y"}
_FORMATTING = (
    exp.Round,
    exp.TimeToStr,
    exp.DateTrunc,
    exp.TimestampTrunc,
    exp.DateDiff,
    exp.Concat,
    exp.DataType,
)


class QueryTraits:
    def __init__(self, sql: str) -> None:
        self._tree = parse_one(sql, read="duckdb")
        self._nodes = list(self._tree.walk())

    def operations(self) -> Iterator[str]:
        tree = self._tree
        yield from (name for name, kinds in _OPERATIONS.items() if self._all(*kinds))
        for order in self._all(exp.Order):
            yield "highest" if order.expressions[0].args.get("desc") else "lowest"
        grouping = " ".join(key.sql("duckdb") for key in self._groups())
        for period, code in _PERIODS.items():
            if code in grouping or period in grouping.lower():
                yield f"per {period}"
        if len(self.texts()) == 1:
            yield "one value"
        if any(limit.expression.name == "1" for limit in self._all(exp.Limit)):
            yield "limit 1"
        if self._all(exp.Between) or self._holds_between():
            yield "between"
        if self.dates():
            yield "a day"
        if tree.is_star:
            yield "all columns"
        for shift in self._all(exp.Add, exp.Sub, exp.DateAdd, exp.DateSub):
            if shift.this.find(exp.CurrentDate) and not shift.expression.find(exp.Column):
                is_back = isinstance(shift, exp.Sub | exp.DateSub) or "-" in shift.expression.sql()
                yield "days back" if is_back else "days ahead"
        if self.multiplied_columns():
            yield "product"
        if 0 in self.numbers():
            yield "zero"
        if grouping:
            yield "groups"
        elif isinstance(tree, exp.Select) and any(map(_aggregates, tree.expressions)):
            yield "single figure"
        for join in self._all(exp.Join):
            if not (join.args.get("on") or join.args.get("using") or self._all(exp.Where)):
                yield "blind join"
        if any(join.kind == "ANTI" for join in self._all(exp.Join)):
            yield from ("filter", "negation")

    def tables(self) -> set[str]:
        return {table.name.lower() for table in self._all(exp.Table)}

    def columns(self) -> set[str]:
        return {column.name.lower() for column in self._all(exp.Column)} | {
            name.name.lower() for join in self._all(exp.Join) for name in join.args.get("using") or ()
        }

    def grouped_columns(self) -> set[str]:
        return {name for key in self._groups() for name in columns_in(key)}

    def filtered_columns(self) -> set[str]:
        tests = self._all(exp.Predicate)
        return {name for test in tests if not test.find_ancestor(exp.Join) for name in columns_in(test)}

    def columns_tested_for_a_value(self) -> set[str]:
        """As in `status = 'Paid'`, where `NOT EXISTS` only matches one column with another."""
        texts = (value for value in self._constants() if value.is_string)
        tests = filter(None, (value.find_ancestor(exp.Predicate, exp.Case) for value in texts))
        return {name for test in tests for name in columns_in(test)}

    def ordered_columns(self) -> set[str]:
        return {name for order in self._all(exp.Order) for name in columns_in(self._resolved(order))}

    def aggregated_columns(self, *operations: str) -> set[str]:
        kinds = [kind for name in operations for kind in _OPERATIONS[name]] or [exp.AggFunc]
        return {name for call in self._all(*kinds) for name in columns_in(call)}

    def multiplied_columns(self) -> set[str]:
        factors = map(columns_in, self._all(exp.Mul))
        return {name for names in factors if len(names) > 1 for name in names}

    def paired_columns(self) -> Iterator[tuple[str, str]]:
        for node in self._all(exp.GT, exp.GTE, exp.LT, exp.LTE, exp.EQ, exp.NEQ, exp.Sub, exp.DateDiff):
            left, right = columns_in(node.this), columns_in(node.expression)
            for one, other in product(left - right, right - left):
                yield from ((one, other), (other, one))

    def tested_numbers(self) -> list[Decimal]:
        """Once for each use in the conditions of the query itself."""
        clauses = filter(None, map(self._tree.args.get, ("where", "having")))
        values = (value for clause in clauses for value in clause.find_all(exp.Literal))
        return [number for value in values if not day_in(value) for number in _numbers(value)]

    def aggregated_alone(self, operation: str) -> set[str]:
        calls = self._all(_OPERATIONS[operation][0])
        return {call.this.name.lower() for call in calls if isinstance(call.this, exp.Column)}

    def texts(self) -> set[str]:
        strings = (value for value in self._constants() if value.is_string)
        return {value.name.strip("%") for value in strings if not _numbers(value) and not day_in(value)}

    def dates(self) -> set[date]:
        return set(filter(None, map(day_in, self._constants())))

    def numbers(self) -> set[Decimal]:
        return {number for value in self._constants() for number in _numbers(value)}

    def bounds(self) -> Iterator[tuple[str, str]]:
        """Each column or number, or `today`, that something is held `above` or `below`."""
        for test in self._all(exp.GT, exp.GTE, exp.LT, exp.LTE):
            sides = ("above", "below") if isinstance(test, exp.GT | exp.GTE) else ("below", "above")
            for side, limit in zip(sides, (test.right, test.left), strict=True):
                if isinstance(limit, exp.CurrentDate):
                    yield side, "today"
                elif isinstance(limit, exp.Column | exp.Literal) and not test.find(exp.Select):
                    yield side, limit.name.lower()

    def signs(self) -> Iterator[tuple[str, str]]:
        for kind, signs in _SIGNS.items():
            yield from product((name for test in self._all(kind) for name in columns_in(test.this)), signs)

    def labels(self) -> Iterator[tuple[str, bool]]:
        """Each name given to a computed column, and whether it divides."""
        return ((alias.alias, bool(alias.find(exp.Div))) for alias in self._all(exp.Alias))

    def _holds_between(self) -> bool:
        lows, highs = ([test.right for test in self._all(kind)] for kind in (exp.GTE, exp.LTE))
        pairs = [(low, high) for low, high in product(lows, highs) if low.is_number and high.is_number]
        return any(low.to_py() < high.to_py() for low, high in pairs)

    def _all(self, *kinds: type[Node]) -> list[Node]:
        return [node for node in self._nodes if isinstance(node, kinds)]

    def _constants(self) -> Iterator[exp.Literal]:
        """Those that decide the result, unlike a date's format or a column's position."""
        for value in self._all(exp.Literal):
            is_label = isinstance(value.parent, (exp.If, exp.Case, exp.Alias)) and value.is_string
            if not is_label and not isinstance(value.parent, (*_FORMATTING, exp.Group, exp.Ordered)):
                yield value

    def _groups(self) -> list[exp.Expr]:
        keys = [key for group in self._all(exp.Group) for key in group.expressions]
        keys += [key for window in self._all(exp.Window) for key in window.args.get("partition_by") or ()]
        for select in self._all(exp.Select):
            group = select.args.get("group")
            if select.args.get("distinct") or (group and group.args.get("all")):
                keys += [shown for shown in select.expressions if not _aggregates(shown)]
            # A subquery that takes an extreme among the rows like the outer one groups by what they share.
            if select.parent_select and select.find(exp.Min, exp.Max) and (where := select.args.get("where")):
                keys += [test for test in where.find_all(exp.EQ) if len(columns_in(test)) == 1]
        return [self._resolved(key) for key in keys]

    def _resolved(self, key: exp.Expr) -> exp.Expr:
        """With what its aliases and positions stand for."""
        shown = key.parent_select.expressions if key.parent_select else []
        if key.is_int and 0 < int(key.name) <= len(shown):
            return exp.Tuple(expressions=[shown[int(key.name) - 1].copy()])
        meant = [
            item.this.copy()
            for item in shown
            if isinstance(item, exp.Alias) and item.alias.lower() in columns_in(key)
        ]
        return exp.Tuple(expressions=[key.copy(), *meant])


def columns_in(node: exp.Expr) -> set[str]:
    return {column.name.lower() for column in node.find_all(exp.Column)}


def _aggregates(shown: exp.Expr) -> bool:
    return bool(shown.find(exp.AggFunc)) and not shown.find(exp.Window, exp.Select)


def day_in(value: exp.Literal) -> date | None:
    """Of `2026-03-15`, or the first day of `2026-03`."""
    with suppress(ValueError):
        if found := re.fullmatch(r"(\d{4}-\d\d)(-\d\d)?", value.name):
            return date.fromisoformat(found[1] + (found[2] or "-01"))
    return None


def _numbers(value: exp.Literal) -> list[Decimal]:
    """A number, or the length of an interval."""
    try:
        return [Decimal(value.name.split()[0])] if value.name[:1].isdigit() else []
    except InvalidOperation:
        return []
