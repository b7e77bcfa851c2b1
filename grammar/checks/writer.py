"""Writing the check language."""

from collections.abc import Iterable
from decimal import Decimal

from orkeon.grammar.checks import tree
from orkeon.grammar.checks.tree import Check


def quote(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def format_check(check: Check) -> str:
    match check:
        case tree.Both(parts):
            return " and ".join(map(_operand, parts))
        case tree.Either(parts):
            return " or ".join(map(_operand, parts))
        case tree.Not(inner):
            return f"not {_operand(inner)}"
        case tree.Scope(which, part, inner):
            return f"{which} {part}: {_operand(inner)}"
        case tree.Within(file, inner):
            return f"in {quote(file)}: {_operand(inner)}"
        case tree.Count(unit, bound):
            return f"{unit} {_bound(bound)}"
        case tree.Occurrences(term, bound):
            return f"occurrences of {quote(term)} {_bound(bound)}"
        case tree.Search(terms, need, match):
            verb = (("contains", "lacks"), ("mentions", "omits"))[match == "mention"][need == "none"]
            return _joined(
                verb, "any" if need == "any" else "", "word" if match == "word" else "", _strings(terms)
            )
        case tree.Edge(side, text):
            return f"{side} with {quote(text)}"
        case tree.Pattern(expression):
            return f"matches {quote(expression)}"
        case tree.Case(case):
            return case
        case tree.Language(code):
            return f"language {quote(code)}"
        case tree.Valid(name):
            return f"valid {name}"
        case tree.Schema(source):
            return f"schema {quote(source)}"
        case tree.Labels(kind, names, only):
            return _joined("only" if only else "", kind, _strings(names))
        case tree.Covers(name, file, column, detail, where):
            subject = _named("covers column" if column else "covers", name)
            return _joined(subject, _named("of", file), _named("with", detail), _where(where))
        case tree.Rows(rule, column, file, where, per, order):
            return _joined(
                rule, _named("", column), order, _named("per", per), _named("of", file), _where(where)
            )
        case tree.Currency(code):
            return f"currency {quote(code)}"
        case tree.Grounded(claims, file):
            return f"{claims} from {quote(file) if file else 'inputs'}"
        case tree.Read(file):
            return f"read {quote(file) if file else 'inputs'}"


def _operand(check: Check) -> str:
    return f"({format_check(check)})" if isinstance(check, tree.Both | tree.Either) else format_check(check)


def _bound(bound: tree.Bound) -> str:
    if bound.comparison == "between":
        return f"between {bound.number} and {bound.upper}"
    return f"{bound.comparison} {bound.number}"


def _strings(texts: Iterable[str]) -> str:
    return ", ".join(map(quote, texts))


def _joined(*parts: str) -> str:
    return " ".join(filter(None, parts))


def _named(link: str, name: str) -> str:
    return _joined(link, quote(name)) if name else ""


def _where(conditions: tuple[tree.Condition, ...]) -> str:
    return f"where {', '.join(map(_condition, conditions))}" if conditions else ""


def _condition(condition: tree.Condition) -> str:
    match condition.value:
        case None:
            return f"{quote(condition.column)} is {condition.test}"
        case tuple(texts):
            value = " | ".join(map(quote, texts))
        case tree.OtherColumn(name):
            value = f"column {quote(name)}"
        case tree.Today():
            value = "today"
        case Decimal() as number:
            value = f"{number:f}"
        case day:
            value = day.isoformat()
    return f"{quote(condition.column)} {condition.test} {value}"
