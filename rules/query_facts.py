"""Facts that set a crew's queries beside the words of its brief."""

from collections import Counter
from datetime import date, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import TYPE_CHECKING

from orkeon.grammar.ir import QueryStep
from orkeon.grammar.words import folded
from orkeon.rules import need_facts
from orkeon.rules.facts import Facts, Rows, Subject, holds_if
from orkeon.rules.mentions import Mentions
from orkeon.rules.need_facts import beside_names, need_of, table_columns

if TYPE_CHECKING:
    from orkeon.rules.query_traits import QueryTraits

FACTS = Facts(need_facts.FACTS)
# Any query may need these: to test for nothing, to take the first, or to give a percentage.
_NEUTRAL = frozenset(map(Decimal, (0, 1, 100)))


@FACTS.declare("Operation")
def query_does(subject: Subject) -> Rows:
    """A query does this, such as `sum`, `filter`, `groups`, `per month`, `lowest` or `limit`."""
    return {(name,) for query in _queries(subject) for name in query.operations()}


@FACTS.declare("Role", "Name")
def query_uses(subject: Subject) -> Rows:
    """A query uses a `table` or a `column`, or a column in a role such as `group`, `filter` or `sum`."""
    for query in _queries(subject):
        roles = {
            "table": query.tables(),
            "column": query.columns(),
            "group": query.grouped_columns(),
            "filter": query.filtered_columns(),
            "order": query.ordered_columns(),
            "figure": query.aggregated_columns(),
            "product": query.multiplied_columns(),
            "count": query.aggregated_alone("count"),
            "sum": query.aggregated_alone("sum"),
            "extreme of": query.aggregated_columns("minimum", "maximum"),
            "extreme": query.aggregated_alone("lowest") | query.aggregated_alone("highest"),
        }
        yield from ((role, name) for role, names in roles.items() for name in names)


@FACTS.declare("Name")
def query_misnames_share(subject: Subject) -> Rows:
    """A result column is called a percentage or a rate, and divides nothing."""
    for name, divides in (label for query in _queries(subject) for label in query.labels()):
        if not divides and any(
            map(Mentions(name.replace("_", " ")).names, ("percent", "pct", "pourcentage"))
        ):
            yield (name,)


@FACTS.declare("Value")
def query_invents(subject: Subject) -> Rows:
    """A query holds a text or a number that neither the brief nor a column's values give."""
    need = need_of(subject)
    known = {folded(value) for _, column in table_columns(subject) for value in column.values}
    stated = {form for number in need.numbers for form in _forms(number, need)} | set(
        map(Decimal, need.months)
    )
    for query in _queries(subject):
        yield from (
            (text,) for text in query.texts() if text and folded(text) not in known and not need.names(text)
        )
        yield from ((f"{number:f}",) for number in query.numbers() - stated - _NEUTRAL)
        yield from ((day.isoformat(),) for day in query.dates() if not any(map(need.gives, _around(day))))


@FACTS.declare("Value")
def query_omits(subject: Subject) -> Rows:
    """The brief states a number or a month that no query holds."""
    held = {number for query in _queries(subject) for number in query.numbers()}
    for day in (day for query in _queries(subject) for day in query.dates()):
        held |= {Decimal(part) for near in _around(day) for part in (near.year, near.month, near.day)}
    need = beside_names(subject)
    yield from ((f"{number:f}",) for number in need.numbers if not held & _forms(number, need))
    yield from ((name,) for number, name in need.months.items() if number not in held)


@FACTS.declare("Value", given=1)
def query_holds(subject: Subject, value: str) -> Rows:
    """A query holds this text."""
    return holds_if(
        any(folded(text) == folded(value) for query in _queries(subject) for text in query.texts())
    )


@FACTS.declare("Column", "Other")
def query_pairs(subject: Subject) -> Rows:
    """A query compares these two columns, or takes one from the other."""
    return {pair for query in _queries(subject) for pair in query.paired_columns()}


@FACTS.declare("Number")
def query_repeats(subject: Subject) -> Rows:
    """A query sets more conditions with this number than the brief has uses of it."""
    said = [number for word in need_of(subject).text.split() for number in Mentions(word).numbers]
    for query in _queries(subject):
        uses = Counter(query.tested_numbers())
        yield from ((f"{n:f}",) for n in uses.keys() - _NEUTRAL if uses[n] > max(1, said.count(n)))


@FACTS.declare("Column", "Sign")
def query_keeps(subject: Subject) -> Rows:
    """A query keeps the rows where this column is `=`, `<`, `<=`, `>` or `>=` something."""
    return {test for query in _queries(subject) for test in query.signs()}


@FACTS.declare("Side", "Limit")
def query_bound(subject: Subject) -> Rows:
    """A query holds something `above` or `below` this column or number."""
    return {bound for query in _queries(subject) for bound in query.bounds()}


def _queries(subject: Subject) -> list["QueryTraits"]:
    return [_traits(step.sql) for crew in subject.crews for step in crew.steps if isinstance(step, QueryStep)]


@lru_cache(8)
def _traits(sql: str) -> "QueryTraits":
    from orkeon.rules.query_traits import QueryTraits

    return QueryTraits(sql)


def _around(day: date) -> list[date]:
    """ "Up to 31 March" may be written as "before 1 April"."""
    return [day + timedelta(shift) for shift in (-1, 0, 1)]


def _forms(number: Decimal, need: Mentions) -> set[Decimal]:
    """10% may be written 10, 0.1, 1.1 or 0.9, and two weeks as 14 days."""
    forms = {number}
    if need.says("percent") or need.says("pour cent"):
        forms |= {number / 100, 1 + number / 100, 1 - number / 100}
    if need.says("weeks") or need.says("semaines"):
        forms.add(7 * number)
    return forms
