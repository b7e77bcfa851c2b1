"""Reading the check language."""

import json
import math
import pkgutil
import re
from collections.abc import Collection
from datetime import date
from decimal import Decimal
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from orkeon.grammar.checks import tree
from orkeon.grammar.checks.description import describe
from orkeon.grammar.checks.tree import Check
from orkeon.grammar.checks.writer import format_check, quote

if TYPE_CHECKING:
    from lark import Lark, Token

__all__ = ["Check", "CheckError", "describe", "format_check", "parse_check", "quote"]

MAX_LENGTH = 20_000
MAX_NESTING = 40
# The pattern engine unrolls counted repeats when it compiles them, before any time limit applies.
MAX_REPEATS = 100_000
_EXAMPLES = '`words < 150`, `contains "text"` or `numbers from inputs`'


class CheckError(Exception):
    """`column` counts from 1, within the check's own text."""

    def __init__(self, message: str, column: int = 1) -> None:
        super().__init__(message, column)
        self.message = message
        self.column = column

    def __str__(self) -> str:
        return self.message


@lru_cache(maxsize=1024)
def parse_check(text: str) -> Check:
    from lark import UnexpectedInput

    if len(text) > MAX_LENGTH:
        raise CheckError(f"a check has at most {MAX_LENGTH:,} characters")
    try:
        check: Check = _build(_parser().parse(text), 0)
    except UnexpectedInput as error:
        ended = getattr(getattr(error, "token", None), "type", "") == "$END"
        column = len(text) + 1 if ended else error.column
        fault = "the check ends too early" if ended else f"unexpected `{text[column - 1 :][:20]}` in a check"
        raise CheckError(f"{fault}; checks look like {_EXAMPLES}", column) from None
    _require_sense(check, False)
    return check


def _require_sense(check: Check, is_nested: bool) -> None:
    """Negated, a check on the inputs would pass whenever they are missing."""
    match check:
        case tree.Covers() | tree.Rows() | tree.Currency() | tree.Grounded() | tree.Within() if is_nested:
            raise CheckError(f"`{format_check(check)}` applies to a whole output, and cannot be negated")
        case tree.Both(parts) | tree.Either(parts):
            for part in parts:
                _require_sense(part, is_nested)
        case tree.Not(inner) | tree.Scope(check=inner) | tree.Within(check=inner):
            _require_sense(inner, not isinstance(check, tree.Within))


@cache
def _parser() -> "Lark":
    from lark import Lark

    return Lark((pkgutil.get_data(__package__, "checks.lark") or b"").decode(), parser="lalr")


def _build(node: Any, depth: int) -> Any:
    if node is None or isinstance(node, str):
        return node
    if depth > MAX_NESTING:
        raise CheckError(f"a check nests at most {MAX_NESTING} deep")
    built: list[Any] = [node.data, *(_build(child, depth + 1) for child in node.children)]
    match built:
        case ["either", *parts]:
            return tree.Either(tuple(parts))
        case ["both", *parts]:
            return tree.all_of(parts)
        case ["negation", inner]:
            return tree.negate(inner)
        case ["scope", which, part, inner]:
            return tree.Scope(which.value, _one_of(part, tree.PARTS), inner)
        case ["within", file, inner]:
            return tree.Within(_text(file), inner)
        case ["bound", comparison, number]:
            if (comparison, int(number)) == ("<", 0):
                raise CheckError("no count is below 0", comparison.column)
            return tree.Bound(comparison.value, int(number))
        case ["between", low, high]:
            if int(low) > int(high):
                raise CheckError("the smaller number of a range comes first", low.column)
            return tree.Bound("between", int(low), int(high))
        case ["strings" | "choices", *strings]:
            return tuple(dict.fromkeys(map(_text, strings)))
        case ["where", *conditions]:
            return tuple(conditions)
        case ["literal", token]:
            return _literal(token)
        case ["other_column", name]:
            return tree.OtherColumn(_text(name))
        case ["condition", column, test, *value]:
            return _condition(column, test, *value)
        case leaf:
            return _leaf(leaf)


def _leaf(node: list[Any]) -> Check:
    match node:
        case ["count", unit, bound]:
            return tree.Count(_one_of(unit, tree.UNITS), bound)
        case ["occurrences", term, bound]:
            return tree.Occurrences(_text(term), bound)
        case ["search", verb, some, word, terms]:
            return tree.Search(
                terms,
                "none" if verb in ("lacks", "omits") else "any" if some and terms[1:] else "all",
                "word" if word else "mention" if verb in ("mentions", "omits") else "text",
            )
        case ["edge", side, text]:
            return tree.Edge(side.value, _text(text))
        case ["pattern", expression]:
            return tree.Pattern(_pattern(expression))
        case ["case", case]:
            return tree.Case(case.value)
        case ["language", code]:
            return tree.Language(_one_of(code.update(value=_text(code)), tree.LANGUAGES))
        case ["valid", name]:
            return tree.Valid(_one_of(name, tree.FORMATS))
        case ["schema", source]:
            return tree.Schema(_schema(source))
        case ["labels", only, kind, names]:
            return tree.Labels(_one_of(kind, tree.LABELS, "contains", "lacks"), names, bool(only))
        case ["covers", column, name, file, detail, where]:
            return tree.Covers(_text(name), _optional(file), bool(column), _optional(detail), where or ())
        case ["rows", rule, column, order, per, file, where]:
            names = _optional(column), _optional(file)
            return _complete(tree.Rows(rule.value, *names, where or (), _optional(per), str(order or "")))
        case ["currency", code]:
            if not re.fullmatch("[A-Z]{3}", _text(code)):
                raise CheckError('a currency goes by its three capitals, such as "EUR"', code.column)
            return tree.Currency(_text(code))
        case ["grounded", claims, *files]:
            return tree.Grounded(_one_of(claims, tree.CLAIMS), *map(_text, files))
    return tree.Read(*map(_text, node[1:]))


def _literal(token: "Token") -> Decimal | date | tree.Today:
    if token.type != "DATE":
        return tree.Today() if token.type == "TODAY" else Decimal(token)
    try:
        return date.fromisoformat(token)
    except ValueError:
        raise CheckError(f"{token} is not a date; write year-month-day", token.column or 1) from None


def _condition(column: "Token", test: "Token", value: Any = None) -> tree.Condition:
    if test.type == "AMONG":
        if int(value) < 1 or (test == "in month" and int(value) > 12):
            raise CheckError(f"`{test} {value}` selects nothing", value.column)
        value = Decimal(value)
    if isinstance(value, tuple) and test not in ("=", "!="):
        raise CheckError("a text is compared with = or !=; write a number without quotes", test.column or 1)
    return tree.Condition(_text(column), test.value, value)


def _complete(check: tree.Rows) -> tree.Rows:
    if check.rule in tree.NEED_A_COLUMN and not check.column:
        raise CheckError(f'`{check.rule}` needs a column, as in `{check.rule} "amount"`')
    if check.rule in tree.NEED_A_CONDITION and not check.where:
        raise CheckError(f'`{check.rule}` needs a condition, as in `{check.rule} where "amount" > 100`')
    if check.order and check.rule != "sorted by":
        raise CheckError(f"`{check.order}` goes with `sorted by` only")
    if check.per and check.rule not in ("total", "average", "row count"):
        raise CheckError("`per` goes with `total`, `average` and `row count` only")
    return check


def _optional(string: "Token | None") -> str:
    return _text(string) if string else ""


def _one_of(name: "Token", known: Collection[str], *also_fitting: str) -> str:
    if name not in known:
        from orkeon.grammar.names import nearest

        choices = [*known, *also_fitting]
        near = nearest(name, choices)
        way_out = f"did you mean `{near}`?" if near else f"use one of {', '.join(choices)}"
        raise CheckError(f"unknown name `{name}` in a check; {way_out}", name.column or 1)
    return str(name)


def _text(string: "Token") -> str:
    """Other backslashes stay, so that a pattern needs no doubling."""
    text = re.sub(r'\\(["\\n])', lambda escape: escape[1].replace("n", "\n"), string[1:-1])
    if not text.strip():
        raise CheckError("a check cannot look for empty text", string.column or 1)
    return text


def _pattern(string: "Token") -> str:
    import regex

    expression = _text(string)
    repeats = (max(int(count), 1) for count in re.findall(r"\{(\d{1,12})", expression))
    if math.prod(repeats) > MAX_REPEATS:
        raise CheckError(f"the pattern's repeat counts multiply to over {MAX_REPEATS:,}", string.column or 1)
    try:
        regex.compile(expression)
    except (regex.error, RecursionError) as error:
        raise CheckError(f"the pattern is not a regular expression: {error}", string.column or 1) from None
    return expression


def _schema(string: "Token") -> str:
    from jsonschema import Draft202012Validator, SchemaError

    try:
        Draft202012Validator.check_schema(json.loads(_text(string)))
    except (ValueError, RecursionError, SchemaError) as error:
        reason = str(error).partition("\n")[0]
        raise CheckError(f"the schema is not a JSON Schema: {reason}", string.column or 1) from None
    return _text(string)
