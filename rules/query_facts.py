"""Facts that set a crew's queries beside the words of its brief."""

from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from functools import lru_cache
from itertools import permutations
from typing import TYPE_CHECKING

from orkeon.grammar.ir import Column, QueryStep, TableStep
from orkeon.grammar.languages import language_of
from orkeon.grammar.words import folded, words
from orkeon.rules.facts import Facts, Rows, Subject, holds_if
from orkeon.rules.mentions import EVERYDAY_WORDS, Mentions, stems

if TYPE_CHECKING:
    from orkeon.rules.query_traits import QueryTraits

FACTS = Facts()
# Any query may need these: to test for nothing, to take the first, or to give a percentage.
_NEUTRAL = frozenset(map(Decimal, (0, 1, 100)))
_SHORTEST_VALUE = 4
_LINKING_VERBS = ("is", "are", "was", "were", "been", "est", "sont")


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
            "count": query.aggregated_alone("count"),
            "sum": query.aggregated_alone("sum"),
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
    need = _need(subject)
    known = {folded(value) for _, column in _columns(subject) for value in column.values}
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
    need = _beside_names(subject)
    yield from ((f"{number:f}",) for number in need.numbers if not held & _forms(number, need))
    yield from ((name,) for number, name in need.months.items() if number not in held)


@FACTS.declare("Phrase", given=1)
def brief_says(subject: Subject, phrase: str) -> Rows:
    """The brief holds these words, other than in the name of a table, a column or a value."""
    return holds_if(_beside_names(subject).says(phrase))


@FACTS.declare("Before", "Column", given=1)
def brief_names(subject: Subject, before: str) -> Rows:
    """The brief names a column, after these words if any are given."""
    tables = {stems(step.key) for step in _tables(subject)}
    for table, column in _columns(subject):
        # "The invoices" are the table's rows, whatever a column is called.
        is_table = stems(column.name) in tables
        if (
            not is_table
            and _need(subject).names(f"{before} {column.name}")
            and (before or (column.name,) != table.row_key)
        ):
            yield (column.name,)


@FACTS.declare("Column", "Value")
def brief_names_value(subject: Subject) -> Rows:
    """The brief names one of a column's values."""
    need = _mentions(_need(subject).text, tuple(step.key for step in _tables(subject)))
    for _, column in _columns(subject):
        yield from ((column.name, value) for value in column.values if need.names_value(value))


@FACTS.declare("Phrase", "Column", "Value", given=1)
def brief_leads_value(subject: Subject, phrase: str) -> Rows:
    """The brief has one of a column's values just after this phrase."""
    need = _need(subject)
    columns = [column for _, column in _columns(subject)] if need.says(phrase) else []
    return [
        (one.name, value) for one in columns for value in one.values if need.leads(phrase, one.name, value)
    ]


@FACTS.declare("Value", given=1)
def query_holds(subject: Subject, value: str) -> Rows:
    """A query holds this text."""
    return holds_if(
        any(folded(text) == folded(value) for query in _queries(subject) for text in query.texts())
    )


@FACTS.declare("Table")
def brief_names_table(subject: Subject) -> Rows:
    """The brief names a table, and not just as a column of another one."""
    columns = {stems(column.name) for _, column in _columns(subject)}
    return [
        (step.key,)
        for step in _tables(subject)
        if _need(subject).names(step.key) and stems(step.key) not in columns
    ]


@FACTS.declare("Column", "Rival")
def has_rival(subject: Subject) -> Rows:
    """A table has two columns of numbers or of dates, and no word of the brief singles out the first."""
    for table in _tables(subject):
        measures = [one for one in table.columns if one.type != "text" and one.name not in table.row_key]
        for one, rival in permutations(measures, 2):
            own = set(words(one.name)) - set(words(rival.name)) or {one.name}
            if one.type == rival.type and not any(map(_need(subject).names, own)):
                yield one.name, rival.name


@FACTS.declare("Word", "Column", given=1)
def column_named(subject: Subject, word: str) -> Rows:
    """A column has this word in its name."""
    return [(column.name,) for _, column in _columns(subject) if _mentions(column.name, ()).names(word)]


@FACTS.declare("Side", "Limit")
def query_bound(subject: Subject) -> Rows:
    """A query holds something `above` or `below` this column or number."""
    return {bound for query in _queries(subject) for bound in query.bounds()}


@FACTS.declare("Phrase", "Limit", given=1)
def brief_bounds(subject: Subject, phrase: str) -> Rows:
    """The brief has this number, or else this column, just after the phrase."""
    if _need(subject).says(phrase):
        following = _need(subject).after(phrase)
        named = [column.name for _, column in _columns(subject) if following.names(column.name)]
        yield from ((limit,) for limit in [f"{number:f}" for number in following.numbers] or named)


@FACTS.declare("Word")
def brief_qualifier(subject: Subject) -> Rows:
    """The brief says this of a table's rows, as in "late deliveries", and it names no column or value."""
    need = _need(subject)
    said, nouns = words(need.text), _nouns(subject)
    # An adjective comes before its noun in English, and after it in French.
    offset = 1 if language_of(need.text) == "fr" else -1
    places = [at + offset for at, word in enumerate(said) if stems(word) in nouns]
    places += [at + 1 for at, word in enumerate(said) if word in _LINKING_VERBS]
    return [(said[at],) for at in places if 0 <= at < len(said) and _is_unexplained(said[at], subject)]


@FACTS.declare("Word")
def brief_unexplained(subject: Subject) -> Rows:
    """The brief holds this word, such as "owe", which names nothing in the tables and is no number."""
    return [(word,) for word in words(_need(subject).text) if _is_unexplained(word, subject)]


@FACTS.declare("Column")
def tells_rows_apart(subject: Subject) -> Rows:
    """This column alone is a table's key."""
    return [step.row_key for step in _tables(subject) if len(step.row_key) == 1]


@FACTS.declare("Column", "Type")
def column_type(subject: Subject) -> Rows:
    """A table's column, and its type."""
    return [(column.name, column.type) for _, column in _columns(subject)]


def _is_unexplained(word: str, subject: Subject) -> bool:
    alone = Mentions(word)
    is_plain = len(word) < 3 or word in EVERYDAY_WORDS or stems(word) in _nouns(subject)
    return not (is_plain or alone.numbers or alone.months) and _beside_names(subject).says(word)


@lru_cache(1)
def _nouns(subject: Subject) -> set[str]:
    names = [*(step.key for step in _tables(subject)), *(column.name for _, column in _columns(subject))]
    return {stems(word) for name in names for word in name.split("_")} - EVERYDAY_WORDS


def _tables(subject: Subject) -> list[TableStep]:
    return [step for crew in subject.crews for step in crew.steps if isinstance(step, TableStep)]


def _columns(subject: Subject) -> Iterator[tuple[TableStep, Column]]:
    return ((table, column) for table in _tables(subject) for column in table.columns)


def _queries(subject: Subject) -> list["QueryTraits"]:
    return [_traits(step.sql) for crew in subject.crews for step in crew.steps if isinstance(step, QueryStep)]


@lru_cache(8)
def _traits(sql: str) -> "QueryTraits":
    from orkeon.rules.query_traits import QueryTraits

    return QueryTraits(sql)


def _need(subject: Subject) -> Mentions:
    return _mentions(subject.brief.goal if subject.brief else "", ())


@lru_cache(1)
def _beside_names(subject: Subject) -> Mentions:
    names = [
        name
        for _, column in _columns(subject)
        for name in (column.name, *column.values)
        if len(name) >= _SHORTEST_VALUE
    ]
    # A file called prices_may.csv accounts for "May".
    names += [word for step in _tables(subject) for word in step.key.split("_")]
    return _mentions(_need(subject).text, tuple(names))


@lru_cache(256)
def _mentions(text: str, without: tuple[str, ...]) -> Mentions:
    return Mentions(text).without(without) if without else Mentions(text)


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
