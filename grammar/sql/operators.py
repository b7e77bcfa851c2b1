"""The type and unit that each function or operator gives, and what it refuses."""

import re
from collections.abc import Callable
from datetime import datetime
from typing import cast

from attrs import evolve
from sqlglot import exp

from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import ColumnType
from orkeon.grammar.sql import quantities
from orkeon.grammar.sql.allowed import COMPARISONS, NEEDS, RESULTS, name_of
from orkeon.grammar.sql.faults import Faults, shown
from orkeon.grammar.sql.quantities import Meaning, either, units_clash

_CALLED = {"number": "a number", "date": "a date", "duration": "a duration", "boolean": "true or false"}
_HELP = {
    "number": "use a column of numbers",
    "date": "write a date as '2025-01-31', or take year(…) or month(…) to compare with a number",
    "text": "turn it into text with CAST(… AS TEXT), or strftime(…) for a date",
}
_TIMES = ("HOUR", "MINUTE", "SECOND")


def compared(node: exp.Expr) -> list[exp.Expr]:
    """What a comparison sets against its left side."""
    others = [node.args.get(key) for key in ("expression", "low", "high", "query")]
    return [other for other in [*others, *node.expressions] if other is not None]


@frozen
class Operators:
    meaning: Callable[[exp.Expr], Meaning]
    faults: Faults

    def result(self, node: exp.Expr) -> Meaning:
        name = name_of(node)
        argument = next(iter(node.expressions), None) if isinstance(node, exp.Anonymous) else node.this
        first = self.meaning(argument) if isinstance(argument, exp.Expr) else Meaning()
        if argument is not None and name in NEEDS and not self._require(argument, NEEDS[name]):
            return Meaning()
        if name in COMPARISONS:
            for other in compared(node):
                self.agree(node.this, other, "compared with")
        match RESULTS.get(name):
            case None:
                return Meaning()
            case "same":
                return Meaning("integer") if name == "sum" and first.type == "boolean" else first
            case "measure":
                return evolve(first, type="decimal") if first.family in ("number", "boolean") else first
            case "either":
                return self._one_of([node.this, *node.expressions])
            case "special":
                return self._special(node, first)
            case "date" if node.text("unit").upper().startswith(_TIMES):
                return Meaning("datetime")
            case kind:
                return Meaning(cast(ColumnType, kind))

    def _special(self, node: exp.Expr, first: Meaning) -> Meaning:
        if isinstance(node, exp.Add | exp.Sub | exp.Mul | exp.Div | exp.IntDiv):
            return self._arithmetic(node, first, self.meaning(node.expression))
        if isinstance(node, exp.Case):
            if node.this:
                for branch in node.args["ifs"]:
                    self.agree(node.this, branch.this, "compared with")
            return self._one_of(
                [*(branch.args["true"] for branch in node.args["ifs"]), node.args.get("default")]
            )
        if isinstance(node, exp.If):
            return self._one_of([node.args.get("true"), node.args.get("false")])
        if isinstance(node, exp.Cast):
            return self._cast(node, first)
        if isinstance(node, exp.WithinGroup):
            ordered = self.meaning(node.expression.expressions[0].this)
            return evolve(ordered, type="decimal") if ordered.family == "number" else ordered
        if isinstance(node, exp.Bracket | exp.Split):
            return Meaning("text")
        return self._date_part(
            [node.this, node.expression] if isinstance(node, exp.Extract) else node.expressions
        )

    def _date_part(self, arguments: list[exp.Expr]) -> Meaning:
        if len(arguments) != 2:
            return Meaning()
        part, date = arguments
        self._require(date, "date")
        return Meaning("decimal" if part.name.lower() == "epoch" else "integer")

    def _cast(self, node: exp.Cast, inner: Meaning) -> Meaning:
        if node.to.is_type(*exp.DataType.NUMERIC_TYPES):
            kind: ColumnType = "integer" if node.to.is_type(*exp.DataType.INTEGER_TYPES) else "decimal"
            return evolve(inner, type=kind, values=())
        if node.to.is_type(*exp.DataType.TEXT_TYPES):
            return Meaning("text", name=inner.name, heading=inner.heading)
        kinds: dict[str, ColumnType] = {"DATE": "date", "INTERVAL": "duration", "BOOLEAN": "boolean"}
        result = Meaning(kinds.get(node.to.this.name, "datetime"), name=inner.name, heading=inner.heading)
        if result.family == "date" and node.this.is_string and not _reads_as(node.this, "date"):
            self.faults.add("sql-type", node.this, f"{shown(node.this)} is not a date", _HELP["date"])
        return result

    def _arithmetic(self, node: exp.Binary, left: Meaning, right: Meaning) -> Meaning:
        if isinstance(node, exp.Add | exp.Sub):
            result = quantities.added(left, right, subtracted=isinstance(node, exp.Sub))
            if result and result.family == "number":
                self.agree(node.left, node.right, "added to or taken from")
            if result and result.type == "date" and node.right.text("unit").upper().startswith(_TIMES):
                result = Meaning("datetime")
        elif isinstance(node, exp.Mul):
            by_hundred = _is_hundred(node.left) or _is_hundred(node.right)
            result = quantities.multiplied(left, right, by_hundred=by_hundred)
        else:
            result = quantities.divided(left, right, by_hundred=_is_hundred(node.right))
            if result and isinstance(node, exp.IntDiv) and left.type == right.type == "integer":
                result = evolve(result, type="integer")
        if result is None:
            help = "write a date as DATE '2025-01-31', and a period as INTERVAL 30 DAY"
            self.faults.add(
                "sql-type",
                node,
                f"{shown(node)} cannot be worked out from {_called(left)} and {_called(right)}",
                help if "date" in (left.family, right.family) else _HELP["number"],
            )
        return result or Meaning()

    def _one_of(self, options: list[exp.Expr | None]) -> Meaning:
        given = [option for option in options if option is not None]
        typed = [option for option in given if not option.is_string and self.meaning(option).type]
        for option in given if typed else ():
            self.agree(typed[0], option, "mixed with")
        is_text = not typed or self.meaning(typed[0]).type == "text"
        return either([self.meaning(option) for option in (given if is_text else typed)])

    def agree(self, one: exp.Expr, other: exp.Expr, verb: str) -> None:
        left, right = self.meaning(one), self.meaning(other)
        families = {left.family, right.family}
        if units_clash(left, right):
            message = f"{shown(one)} is in {left.unit}, and cannot be {verb} {shown(other)}, in {right.unit}"
            self.faults.add("sql-type", other, message, "keep them apart, or multiply one by a rate")
        elif "" in families or len(families) == 1 or families == {"number", "boolean"}:
            return
        elif not _reads_as(other, left.family) and not _reads_as(one, right.family):
            message = (
                f"{shown(one)} is {_called(left)}, and cannot be {verb} {shown(other)}, {_called(right)}"
            )
            help = (
                _HELP["date"] if "date" in families else "write text between single quotes, and numbers bare"
            )
            self.faults.add("sql-type", other, message, help)

    def _require(self, node: exp.Expr, need: str) -> bool:
        meaning = self.meaning(node)
        also = {"number": ("duration", "boolean"), "date": ("duration",), "text": ()}[need]
        if meaning.family in (need, "", *also) or (need == "date" and _reads_as(node, need)):
            return True
        message = f"{shown(node)} is {_called(meaning)}, where {_CALLED.get(need, 'text')} is needed"
        self.faults.add("sql-type", node, message, _HELP[need])
        return False


def _called(meaning: Meaning) -> str:
    return _CALLED.get(meaning.family, "text")


def _is_hundred(node: exp.Expr) -> bool:
    return isinstance(node, exp.Literal) and bool(re.fullmatch(r"100(\.0*)?", node.name))


def _reads_as(node: exp.Expr, family: str) -> bool:
    """DuckDB reads a text literal as whatever it is set against."""
    if not node.is_string:
        return False
    if family == "date":
        try:
            datetime.fromisoformat(node.name)
        except ValueError:
            return False
        return "-" in node.name and "W" not in node.name
    if family == "number":
        return bool(re.fullmatch(r"-?\d+(\.\d+)?", node.name))
    return family == "duration" or node.name.lower() in ("true", "false")
