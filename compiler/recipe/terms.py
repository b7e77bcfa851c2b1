"""Values in words: measures, sums, dates, choices and ranks. What has no wording is shown as SQL."""

from collections.abc import Sequence

from sqlglot import exp

from orkeon.compiler.recipe.condition_wording import PERIODS, Conditions, calendar_part, is_lookup
from orkeon.compiler.recipe.query_parts import arguments, bare, has_only

_SIGNS = {"add": "+", "sub": "−", "mul": "×", "div": "÷"}
_UNITS = (*PERIODS, "hour", "minute")
_DATE_FORMATS = {"%Y-%m": "month", "%Y": "year", "%Y-%m-%d": "day"}
RANKS = (exp.RowNumber, exp.Rank, exp.DenseRank)


class Terms(Conditions):
    def value(self, node: exp.Expr) -> str:
        node = bare(node)
        if isinstance(node, exp.Any | exp.All):
            return self.sql(node)
        if isinstance(node, exp.Predicate | exp.Connector | exp.Not):
            return self.say("whether", this=self.condition(node))
        text = self._plain(node) or self._dated(node) or self._measure(node)
        return text or self.worded(node, "the", self._kind(node)) or self.sql(node)

    def _kind(self, node: exp.Expr) -> str:
        """The lowest date is the earliest."""
        ranked = node.args.get("expression") or node.args.get("this")
        return self.type_of(ranked) if isinstance(ranked, exp.Expr) else ""

    def _plain(self, node: exp.Expr) -> str:
        match node:
            case exp.Column():
                return self.column(node)
            case exp.Literal():
                return self.literal(node)
            case exp.Boolean():
                return self.say("true" if node.this else "false")
            case exp.Cast(this=exp.Literal(is_string=True)) if node.to.is_type("date"):
                return self.literal(node.this)
            case exp.Cast() if node.to.is_type("date"):
                return self.say("period_day", this=self.operand(node.this))
            case exp.Cast() if node.to.is_type("double", "float") and self.type_of(node.this) == "number":
                return self.operand(node.this)
            case exp.Coalesce(expressions=[exp.Column() as other]) if self._is_same_key(node.this, other):
                return self.heading(other)
            case exp.Round() if has_only(node, "this", "decimals") and node.text("decimals").isdigit():
                return self.say("rounded", this=self.operand(node.this), count=int(node.text("decimals")))
            case exp.Case() | exp.If():
                return self._choice(node)
            case exp.Add() | exp.Sub() | exp.Mul() | exp.Div() if self.type_of(node.this) != "date":
                return f"{self._factor(node.this)} {_SIGNS[node.key]} {self._factor(node.expression)}"
        return ""

    def _is_same_key(self, one: exp.Expr, other: exp.Column) -> bool:
        """USING gives its column as the first of both sides that is not empty."""
        select = other.find_ancestor(exp.Select)
        tests = [join.args.get("on") for join in select.args.get("joins", ())] if select else []
        return one.name == other.name and exp.EQ(this=one.copy(), expression=other.copy()) in tests

    def _factor(self, node: exp.Expr) -> str:
        is_atom = isinstance(bare(node), exp.Column | exp.Literal)
        is_sum = node.key in _SIGNS and self.type_of(node.this) != "date"
        return self.value(node) if is_atom or is_sum else f"({self.value(node)})"

    def _choice(self, node: exp.Case | exp.If) -> str:
        is_case = isinstance(node, exp.Case)
        parts = []
        for branch in node.args["ifs"] if is_case else [node]:
            if is_case and node.this:
                test = self.say("is_eq", this=self.operand(node.this), expression=self.operand(branch.this))
            else:
                test = self.condition(branch.this)
            parts.append(self.say("if", value=self.operand(branch.args["true"]), condition=test))
        otherwise = node.args.get("default" if is_case else "false") or exp.Null()
        return self.say("else").join([*parts, self.operand(otherwise)])

    def _dated(self, node: exp.Expr) -> str:
        how, unit, day = calendar_part(node)
        if day and unit in PERIODS:
            if how == "number":
                return self.say(f"number_{unit}", this=self.operand(day))
            is_today = isinstance(day, exp.CurrentDate)
            period = self.say(f"this_{unit}" if is_today else f"period_{unit}", this=self.operand(day))
            is_a_day = is_today or isinstance(node.parent, exp.Binary | exp.Between)
            return self.say("start_of", period=period) if is_a_day else period
        match node:
            case exp.TimeToStr() if has_only(node, "this", "format") and node.text("format") in _DATE_FORMATS:
                return self.say(f"period_{_DATE_FORMATS[node.text('format')]}", this=self.operand(node.this))
            case exp.DateDiff() if node.text("unit").lower() in _UNITS:
                return self._between(node.text("unit").lower(), node.expression, node.this)
            case exp.Sub() if self.type_of(node.expression) == "date":
                if self.type_of(node) == "number":
                    return self._between("day", node.expression, node.this)
                return self.say(
                    "time_between", start=self.operand(node.expression), end=self.operand(node.this)
                )
            case exp.Add() | exp.Sub():
                span = node.expression
                span = self._span(span, "day") if self.type_of(span) == "number" else self.operand(span)
                return self.say(f"date_{node.key}", span=span, this=self.value(node.this))
            case exp.Interval() if (unit := node.text("unit").lower().removesuffix("s")) in _UNITS:
                return self._span(node.this, unit)
        return ""

    def _between(self, unit: str, start: exp.Expr, end: exp.Expr) -> str:
        units = self.say(f"unit_{unit}", count=2)
        return self.say("units_between", units=units, start=self.operand(start), end=self.operand(end))

    def _span(self, amount: exp.Expr, unit: str) -> str:
        text = amount.name if isinstance(amount, exp.Literal) else self.operand(amount)
        return f"{text} {self.say(f'unit_{unit}', count=1 if text == '1' else 2)}"

    def _measure(self, node: exp.Expr) -> str:
        match node:
            case exp.Count(this=None | exp.Star() | exp.Literal()):
                return self.say("count_rows")
            case exp.Count(this=exp.Distinct(expressions=[counted])):
                return self.say("count_distinct", this=self.operand(counted))
            case exp.CountIf():
                return f"{self.say('count_rows')} {self.say('where', condition=self.condition(node.this))}"
            case exp.Filter():
                condition = self.condition(node.expression.this)
                return f"{self.value(node.this)} {self.say('where', condition=condition)}"
            case exp.Min() | exp.Max() if has_only(node, "this"):
                name = f"{node.key}_date" if self._kind(node) == "date" else node.key
                return self.say(name, this=self.noun(node.this))
            case exp.Window() if has_only(node, "this", "partition_by", "order"):
                return self._window(node)
            case exp.Subquery() if is_lookup(query := node.unnest()) and has_only(node, "this", "alias"):
                return self.say("value_in", value=self.value(query.selects[0]), rows=self.rows_of(query))
        return ""

    def _window(self, node: exp.Window) -> str:
        function, order = node.this, node.args.get("order")
        if isinstance(function, RANKS) and order and not arguments(function):
            text = self.say(f"window_{function.key}", order=self.ordering(order.expressions))
        elif isinstance(function, exp.Sum | exp.Lag | exp.Lead) and order and has_only(function, "this"):
            this = self.operand(function.this)
            text = self.say(f"window_{function.key}", this=this, order=self.ordering(order.expressions))
        elif not order and not isinstance(function, RANKS):
            text = self.value(function)
        else:
            return ""
        if keys := node.args.get("partition_by"):
            return self.say("within", value=text, keys=self.listed([self.noun(key) for key in keys]))
        return text if order else self.say("overall", value=text)

    def noun(self, node: exp.Expr) -> str:
        """Without its article, as in "highest number of rows first"."""
        text = self.operand(node)
        if not isinstance(bare(node), exp.Column):
            for article in self.say("articles").split("|"):
                text = text.removeprefix(article)
        return text

    def ordering(self, keys: Sequence[exp.Expr]) -> str:
        return self.say("then").join(self.ranking(key, "order") for key in keys)

    def ranking(self, key: exp.Expr, prefix: str) -> str:
        kind = {"date": "date", "number": "number", "duration": "number"}.get(self.type_of(key.this), "text")
        text = self.say(
            f"{prefix}_{kind}_{'down' if key.args.get('desc') else 'up'}", this=self.noun(key.this)
        )
        return self.say("empty_first", order=text) if key.args.get("nulls_first") else text
