"""Finds the conditions among a statement's tags: `overdue`, `over 1,000`, `below its reorder level`."""

import re
from collections.abc import Callable, Sequence
from datetime import date
from decimal import Decimal

from attrs import evolve

from orkeon.grammar.checks.tree import OPPOSITE, Condition, OtherColumn, Today
from orkeon.grammar.ir import Column
from orkeon.grammar.phrases.tagging import Shape, Tag
from orkeon.grammar.phrases.vocabulary import is_money, means, title_of

_NEGATED = OPPOSITE | {"=": "!=", "!=": "=", "empty": "filled"}


class NoMeaning(Exception):
    """These tags say nothing that a check can hold."""


def outline(tags: Sequence[Tag]) -> str:
    """The roles as one line of words, each followed by a space, for patterns to match."""
    return "".join(f"{tag.role} " for tag in tags)


def is_dated(column: Column) -> bool:
    return column.type in ("date", "datetime")


def implied_column(table: Shape, kind: str, unit: str = "") -> Column:
    """The one column that `the oldest`, `over 100 €` or `the total` can be about."""
    if kind == "date":
        found = [column for column in table.columns if is_dated(column)]
    elif kind == "text":
        found = [column for column in table.columns if column.type == "text" and (column.name,) == table.key]
    elif kind == "money" or re.fullmatch("[A-Z]{3}", unit):
        found = [column for column in table.measures if is_money(column)] or list(table.measures)
    else:
        found = [column for column in table.measures if column.unit == unit] if unit else list(table.measures)
    if found[1:] and kind != "date":
        found = [column for column in found if is_money(column) and means(column, "amount")]
    if len(found) != 1:
        raise NoMeaning
    return found[0]


def require_kind(column: Column, kind: str, table: Shape) -> Column:
    fits = {"date": is_dated(column), "text": column.type == "text", "": True}
    if not fits.get(kind, column in table.measures):
        raise NoMeaning
    return column


def with_conditions(tags: list[Tag], table: Shape) -> list[Tag]:
    """Each run of tags that makes a condition becomes one `condition` tag, whose value is a tuple of them."""
    for pattern, build in _FORMS:
        at = 0
        while at < len(tags):
            found = re.match(pattern, outline(tags[at:]))
            run = tags[at : at + found[0].count(" ")] if found else []
            if run and (conditions := build(run, table)):
                tags = [*tags[:at], Tag("condition", conditions), *tags[at + len(run) :]]
            at += 1
    return tags


def _of(run: Sequence[Tag], *wanted: str) -> list[Tag]:
    return [tag for tag in run if tag.role in wanted]


def negated(condition: Condition) -> Condition:
    if condition.test not in _NEGATED:
        raise NoMeaning
    return evolve(condition, test=_NEGATED[condition.test])


def _signed(run: Sequence[Tag], test: str) -> str:
    return _NEGATED[test] if _of(run, "not") else test


def _category(run: list[Tag], table: Shape) -> tuple[Condition, ...]:
    values = _of(run, "value")
    column = values[0].value[0]
    if any(tag.value != column for tag in _of(run, "column")):
        return ()
    if any((tag.value[0], tag.detail) != (column, values[0].detail) for tag in values):
        return ()
    texts = tuple(dict.fromkeys(text for tag in values for text in tag.value[1]))
    return (Condition(title_of(column), _signed(run, values[0].detail), texts),)


def _subject(run: list[Tag], operand: Tag, table: Shape, hint: str = "") -> Column | None:
    """None when the run's column is not what is compared, as in `products under 10`."""
    kind = "number" if operand.role == "number" else "date"
    if hint and (hint == "date") != (kind == "date"):
        raise NoMeaning
    named = {tag.value for tag in _of(run, "column")}
    if not named:
        column = implied_column(table, hint or kind, operand.detail)
    elif len(named) > 1 or not all(is_dated(c) if kind == "date" else c in table.measures for c in named):
        return None
    else:
        column = named.pop()
    if operand.detail != column.unit and operand.detail and (column.unit or operand.detail == "%"):
        raise NoMeaning
    return column


def _comparison(run: list[Tag], table: Shape) -> tuple[Condition, ...]:
    (operand,) = _of(run, "number", "date", "today")
    test, _, hint = next((tag.detail for tag in _of(run, "compare", "bound")), "=").partition(" ")
    column = _subject(run, operand, table, hint)
    value = Today() if operand.role == "today" else operand.value
    return (Condition(title_of(column), _signed(run, test), value),) if column else ()


def _range(run: list[Tag], table: Shape) -> tuple[Condition, ...]:
    low, high = _of(run, "number", "date")
    if low.role != high.role or not (column := _subject(run, high, table)):
        return ()
    return Condition(title_of(column), ">=", low.value), Condition(title_of(column), "<=", high.value)


def _two_columns(run: list[Tag], table: Shape) -> tuple[Condition, ...]:
    left, right = (tag.value for tag in _of(run, "column"))
    if left == right or not ({left, right} <= set(table.measures) or (is_dated(left) and is_dated(right))):
        return ()
    test = _of(run, "compare")[0].detail.partition(" ")[0]
    return (Condition(title_of(left), _signed(run, test), OtherColumn(title_of(right))),)


def _against_column(run: list[Tag], table: Shape) -> tuple[Condition, ...]:
    """`over budget` compares the only other column of its kind."""
    right = run[-1].value
    kin = [c for c in table.columns if is_dated(c)] if is_dated(right) else table.measures
    others = [c for c in kin if c != right and (is_dated(c) or c.unit == right.unit)]
    if others[1:]:
        others = [c for c in others if is_money(c) == is_money(right)]
    return _two_columns([Tag("column", others[0]), *run], table) if len(others) == 1 else ()


def _month(run: list[Tag], table: Shape) -> tuple[Condition, ...]:
    (when,) = _of(run, "month")
    if not (column := _subject(run, when, table)):
        return ()
    year, month = when.value
    name = title_of(column)
    if year is None:
        return (Condition(name, "in month", Decimal(month)),)
    following = date(year + month // 12, month % 12 + 1, 1)
    return Condition(name, ">=", date(year, month, 1)), Condition(name, "<", following)


def _year(run: list[Tag], table: Shape) -> tuple[Condition, ...]:
    column, year = run[0].value, run[-1].value
    if not is_dated(column) or run[-1].detail or year % 1 or not 1900 < year < 2200:
        return ()
    first, following = date(int(year), 1, 1), date(int(year) + 1, 1, 1)
    return Condition(title_of(column), ">=", first), Condition(title_of(column), "<", following)


def _past(run: list[Tag], table: Shape) -> tuple[Condition, ...]:
    column = _of(run, "column")[0].value
    return (Condition(title_of(column), _signed(run, "<"), Today()),) if is_dated(column) else ()


def _sign(run: list[Tag], table: Shape) -> tuple[Condition, ...]:
    column = _subject(run, Tag("number"), table)
    test = _signed(run, _of(run, "sign")[0].detail)
    return (Condition(title_of(column), test, Decimal(0)),) if column else ()


def _emptiness(run: list[Tag], table: Shape) -> tuple[Condition, ...]:
    return (Condition(title_of(_of(run, "column")[0].value), _signed(run, "empty")),)


_IS = "(be )?(not )?(be )?"
_OPERAND = "(number|date|today) "
_FORMS: tuple[tuple[str, Callable[[list[Tag], Shape], tuple[Condition, ...]]], ...] = (
    (f"column (list |per )?{_IS}value ((or|and) value )*", _category),
    ("(not )?value ((or|and) value )*column ", _category),
    ("(not )?value ((or|and) value )*", _category),
    ("(not )?value ", _category),
    (f"(column (be )?)?between {_OPERAND}and {_OPERAND}", _range),
    (f"column {_IS}(compare {_OPERAND}|{_OPERAND}bound )", _comparison),
    (f"(not )?(compare {_OPERAND}(column )+|{_OPERAND}(column bound |bound column ))", _comparison),
    (f"(not )?(compare {_OPERAND}|{_OPERAND}bound )", _comparison),
    (f"column {_IS}compare column ", _two_columns),
    ("(not )?compare column ", _against_column),
    ("(column (be )?)?month ", _month),
    (f"column {_IS}sign |sign column ", _sign),
    ("sign ", _sign),
    ("column (be )?number ", _year),
    (f"column {_IS}past |past column ", _past),
    (f"column {_IS}empty |(without|empty) column ", _emptiness),
)
