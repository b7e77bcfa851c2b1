"""Conditions in words: comparisons, patterns, periods, and rows that match or do not."""

import re
from collections.abc import Sequence
from typing import TypeGuard

from sqlglot import exp

from orkeon.compiler.recipe.display_names import month_name
from orkeon.compiler.recipe.query_names import Vocabulary, same_column
from orkeon.compiler.recipe.query_parts import bare, conjuncts, has_only, sources

PERIODS = ("year", "quarter", "month", "week", "day")
_PATTERNS = {("", ""): "eq", ("%", "%"): "contains", ("", "%"): "startswith", ("%", ""): "endswith"}


class Conditions(Vocabulary):
    def all_of(self, tests: Sequence[exp.Expr]) -> str:
        return self._chain(tests, "all_of")

    def condition(self, node: exp.Expr) -> str:
        node, is_negated = bare(node), False
        if isinstance(node, exp.Connector) and node.key in ("and", "or"):
            return self._chain(list(node.flatten()), "all_of" if node.key == "and" else "any_of")
        test = node
        while isinstance(test, exp.Not):
            test, is_negated = bare(test.this), not is_negated
        prefix = "not" if is_negated != bool(test.args.get("negate")) else "is"
        if text := self._special(test, prefix) or self.worded(test, prefix, self._compared(test)):
            return text
        if test is not node:
            return self.say("negation", this=self.condition(test)) if is_negated else self.condition(test)
        return self.sql(node)

    def _chain(self, tests: Sequence[exp.Expr], word: str) -> str:
        parts = [self.condition(test) for test in tests]
        if len(parts) > 1:
            parts = [
                f"({p})" if isinstance(bare(t), exp.Connector) else p
                for p, t in zip(parts, tests, strict=True)
            ]
        return f" {self.say(word)} ".join(parts)

    def _compared(self, test: exp.Expr) -> str:
        return "date" if any(self.type_of(side) == "date" for side in test.iter_expressions()) else ""

    def _special(self, test: exp.Expr, prefix: str) -> str:
        match test:
            case exp.Column():
                return self.say(f"{prefix}_true", this=self.value(test))
            case exp.Is(expression=exp.Null()):
                return self.say(f"{prefix}_empty", this=self.operand(test.this))
            case exp.Like(expression=exp.Literal()) | exp.ILike(expression=exp.Literal()):
                if found := re.fullmatch(r"(%?)([^%_]+)(%?)", test.expression.name):
                    name = f"{prefix}_{_PATTERNS[found[1], found[3]]}"
                    return self.say(name, this=self.operand(test.this), expression=self.quoted(found[2]))
            case exp.In() if has_only(test, "this", "expressions"):
                items = self.listed([self.operand(item) for item in test.expressions], "or")
                name = "not_among" if prefix == "not" and len(test.expressions) > 1 else f"{prefix}_eq"
                return self.say(name, this=self.operand(test.this), expression=items)
            case exp.In() if has_only(test, "this", "query"):
                query = test.args["query"].unnest()
                if is_lookup(query) and len(query.selects) == 1:
                    rows = self.rows_of(query)
                    this, column = self.operand(test.this), self.value(query.selects[0])
                    return self.say(f"{prefix}_in_rows", this=this, column=column, rows=rows)
            # With an aggregate, a subquery has a row even when nothing matches.
            case exp.Exists() if is_lookup(test.this) and not any(
                o.find(exp.Func) for o in test.this.selects
            ):
                tests = conjuncts(test.this.args.get("where"))
                return self.has_match(sources(test.this)[0], tests, prefix)
            case exp.EQ() if prefix == "is":
                return self._period(test)
        return ""

    def _period(self, test: exp.EQ) -> str:
        (how, unit, day), other = calendar_part(test.this), bare(test.expression)
        if not day or unit not in PERIODS:
            return ""
        this = self.operand(day)
        # The month's number alone would match that month of any year.
        if calendar_part(other) == (how, unit, exp.CurrentDate()) and (how == "start" or unit == "year"):
            return self.say("is_in_period", this=this, period=self.say(f"this_{unit}"))
        if how == "number" and other.is_int and unit == "year":
            return self.say("is_in_year", this=this, period=other.name)
        if how == "number" and other.is_int and unit == "month" and 1 <= other.to_py() <= 12:
            return self.say("is_in_year", this=this, period=month_name(int(other.name), self.language))
        return ""

    def has_match(self, source: exp.Expr, tests: Sequence[exp.Expr], prefix: str) -> str:
        return self.say(
            f"{prefix}_matched", source=self.source(source), matching=self.matching(source, tests)
        ).strip()

    def rows_of(self, lookup: exp.Expr) -> str:
        (source,) = sources(lookup)
        if not (tests := conjuncts(lookup.args.get("where"))):
            return self.source(source)
        return self.say("rows_of", source=self.source(source), matching=self.matching(source, tests))

    def matching(self, source: exp.Expr, tests: Sequence[exp.Expr]) -> str:
        """Which rows of a source are meant: "with the same Product and where …"."""
        select = source.find_ancestor(exp.Select)
        same, others = [], []
        for test in tests:
            name = same_column(test)
            is_own = name and source.alias_or_name in (test.this.table, test.expression.table)
            if is_own and select and len(self.holders(select, name)) <= 2:
                same.append(self.heading(test.this))
            elif test != exp.true():
                others.append(test)
        parts = [self.say("with_same", columns=self.listed(same))] if same else []
        if others:
            text = self.all_of(others)
            is_loose = same and len(others) == 1 and isinstance(others[0], exp.Or)
            parts.append(self.say("where", condition=f"({text})" if is_loose else text))
        return self.listed(parts)


def is_lookup(query: exp.Expr) -> TypeGuard[exp.Select]:
    """A subquery that only picks rows from one table."""
    if not isinstance(query, exp.Select) or not has_only(query, "expressions", "from_", "where", "distinct"):
        return False
    is_plain = not query.args.get("distinct") or has_only(query.args["distinct"])
    return is_plain and [type(source) for source in sources(query)] == [exp.Table]


def calendar_part(node: exp.Expr) -> tuple[str, str, exp.Expr | None]:
    """Whether it is the "number" or the "start" of a period, which period, and of what date."""
    match node := bare(node):
        case exp.Year() | exp.Quarter() | exp.Month() | exp.Week() | exp.Day():
            return "number", node.key, node.this
        case exp.Extract():
            return "number", node.this.name.lower(), node.expression
        case exp.Anonymous(expressions=[exp.Literal() as unit, day]) if node.name.lower() == "date_part":
            return "number", unit.name.lower(), day
        case exp.DateTrunc() | exp.TimestampTrunc() if has_only(node, "this", "unit", "input_type_preserved"):
            return "start", node.text("unit").lower(), node.this
    return "", "", None
