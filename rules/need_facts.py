"""Facts about the words of a brief, and the tables and columns that they may name."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import permutations

from orkeon.grammar.ir import Column, TableStep
from orkeon.grammar.words import words
from orkeon.rules.facts import Facts, Rows, Subject, holds_if
from orkeon.rules.mentions import EVERYDAY_WORDS, Mentions, inflections, stems

FACTS = Facts()
_SHORTEST_VALUE = 4
_REFERENCE_WORDS = frozenset(("id", "no", "n", "number", "numero", "ref", "code"))


@FACTS.declare("Phrase", given=1)
def brief_says(subject: Subject, phrase: str) -> Rows:
    """The brief holds these words, other than in the name of a table, a column or a value."""
    return holds_if(beside_names(subject).says(phrase))


@FACTS.declare("Before", "Column", given=1)
def brief_names(subject: Subject, before: str) -> Rows:
    """The brief names a column, after these words if any are given."""
    tables = {stems(step.key) for step in _tables(subject)}
    for table, column in table_columns(subject):
        # "The invoices" are the table's rows, whatever a column is called.
        is_table = stems(column.name) in tables or (
            not before and stems(column.name) in stems(table.key).split()
        )
        if (
            not is_table
            and need_of(subject).names(f"{before} {column.name}")
            and (before or (column.name,) != table.row_key)
        ):
            yield (column.name,)


@FACTS.declare("Column", "Value")
def brief_names_value(subject: Subject) -> Rows:
    """The brief names one of a column's values."""
    need = _mentions(need_of(subject).text, tuple(step.key for step in _tables(subject)))
    for _, column in table_columns(subject):
        yield from ((column.name, value) for value in column.values if need.names_value(value))


@FACTS.declare("Phrase", "Column", "Value", given=1)
def brief_leads_value(subject: Subject, phrase: str) -> Rows:
    """The brief has one of a column's values just after this phrase."""
    need = need_of(subject)
    columns = [column for _, column in table_columns(subject)] if need.says(phrase) else []
    return [
        (one.name, value) for one in columns for value in one.values if need.leads(phrase, one.name, value)
    ]


@FACTS.declare("Table")
def brief_names_table(subject: Subject) -> Rows:
    """The brief names a table, and not just as a column of another one."""
    columns = {stems(column.name) for _, column in table_columns(subject)}
    return [
        (step.key,)
        for step in _tables(subject)
        if need_of(subject).names(step.key) and stems(step.key) not in columns
    ]


@FACTS.declare("Phrase", "Limit", given=1)
def brief_bounds(subject: Subject, phrase: str) -> Rows:
    """The brief has this number, or else this column, just after the phrase."""
    if need_of(subject).says(phrase):
        following = need_of(subject).after(phrase)
        named = [column.name for _, column in table_columns(subject) if following.names(column.name)]
        yield from ((limit,) for limit in [f"{number:f}" for number in following.numbers] or named)


@FACTS.declare("Word")
def brief_unexplained(subject: Subject) -> Rows:
    """The brief holds this word, such as "owe", which names nothing in the tables and is no number."""
    return [(word,) for word in words(need_of(subject).text) if _is_unexplained(word, subject)]


@FACTS.declare("Word", "Column", given=1)
def column_named(subject: Subject, word: str) -> Rows:
    """A column has this word in its name."""
    return [(column.name,) for _, column in table_columns(subject) if _mentions(column.name, ()).names(word)]


@FACTS.declare("Column")
def tells_rows_apart(subject: Subject) -> Rows:
    """This column alone is a table's key."""
    return [row[1:] for row in key_of(subject)]


@FACTS.declare("Table", "Column")
def key_of(subject: Subject) -> Rows:
    """This column alone is this table's key."""
    return [(step.key, *step.row_key) for step in _tables(subject) if len(step.row_key) == 1]


@FACTS.declare("Column", "Type")
def column_type(subject: Subject) -> Rows:
    """A table's column, and its type."""
    return [(column.name, column.type) for _, column in table_columns(subject)]


@FACTS.declare("Column")
def brief_points_to(subject: Subject) -> Rows:
    """The brief has a word of this column's name that neither a table nor another column is called by."""
    for table, column in table_columns(subject):
        others = [own.name for own in table.columns if own != column]
        others += [step.key for step in _tables(subject)]
        is_named = need_of(subject).names(column.name) or _singles_out(subject, column.name, others)
        if is_named and not is_reference(column, table.row_key):
            yield (column.name,)


@FACTS.declare("Phrase", "Column", given=1)
def brief_follows(subject: Subject, phrase: str) -> Rows:
    """The brief has a word of this column's name just after the phrase."""
    following = need_of(subject).after(phrase) if need_of(subject).says(phrase) else None
    return [
        (column.name,)
        for _, column in table_columns(subject)
        if following and any(map(following.names, set(words(column.name)) - EVERYDAY_WORDS))
    ]


@FACTS.declare("Column", "Rival")
def has_rival(subject: Subject) -> Rows:
    """The tables have two columns of numbers or of dates, and no word of the brief singles out the first."""
    measures = {
        column.name: column.type in ("integer", "decimal")
        for table, column in table_columns(subject)
        if column.type not in ("text", "boolean") and not is_reference(column, table.row_key)
    }
    for one, rival in permutations(measures, 2):
        if measures[one] == measures[rival] and not _singles_out(subject, one, [rival]):
            yield one, rival


@FACTS.declare("Number")
def brief_states(subject: Subject) -> Rows:
    """The brief states this number."""
    return [(f"{number:f}",) for number in beside_names(subject).numbers]


@FACTS.declare("Column")
def brief_counts(subject: Subject) -> Rows:
    """The brief names this column just after a number, as in "the 5 best customers"."""
    said = words(need_of(subject).text)
    counted = (" ".join(said[at + 1 : at + 4]) for at, word in enumerate(said) if Mentions(word).numbers)
    following = Mentions(" ; ".join(counted))
    if any(following.names(step.key) for step in _tables(subject)):
        return []
    return [(column.name,) for _, column in table_columns(subject) if following.names(column.name)]


@FACTS.declare("Phrase", given=1)
def brief_counts_rows(subject: Subject, phrase: str) -> Rows:
    """The brief names a table's rows just after the phrase, or after the phrase and a number."""
    need = need_of(subject)
    if not need.says(phrase):
        return []
    said = [word for word in words(need.after(phrase).text) if not Mentions(word).numbers]
    names = (name for step in _tables(subject) for name in (*words(step.key), *step.row_key))
    measures = {
        stems(column.name)
        for table, column in table_columns(subject)
        if column.type in ("integer", "decimal") and column.name not in table.row_key
    }
    return holds_if(said and stems(said[0]) in set(map(stems, names)) - measures)


@FACTS.declare("Phrase", "Later", given=2)
def brief_leads(subject: Subject, phrase: str, later: str) -> Rows:
    """The brief has one phrase before the other."""
    said = f" {' '.join(words(need_of(subject).text))} "
    return holds_if(0 <= said.find(f" {phrase}") < said.find(f" {later}"))


@FACTS.declare("Phrase", "Word", given=1)
def phrase_has(_: Subject, phrase: str) -> Rows:
    """A phrase has this word."""
    return [(word,) for form in inflections(phrase) for word in words(form)]


@FACTS.declare("Table", "Column")
def column_of(subject: Subject) -> Rows:
    """A table has this column."""
    return [(table.key, column.name) for table, column in table_columns(subject)]


def _tables(subject: Subject) -> list[TableStep]:
    return [step for crew in subject.crews for step in crew.steps if isinstance(step, TableStep)]


def table_columns(subject: Subject) -> Iterator[tuple[TableStep, Column]]:
    return ((table, column) for table in _tables(subject) for column in table.columns)


def need_of(subject: Subject) -> Mentions:
    return _mentions(subject.brief.goal if subject.brief else "", ())


@lru_cache(1)
def beside_names(subject: Subject) -> Mentions:
    names = [
        name
        for _, column in table_columns(subject)
        for name in (column.name, *column.values)
        if len(name) >= _SHORTEST_VALUE
    ]
    names += [value for (_, value) in brief_names_value(subject)]
    # A file called prices_may.csv accounts for "May".
    names += [word for step in _tables(subject) for word in step.key.split("_")]
    return _mentions(need_of(subject).text, tuple(names))


def _singles_out(subject: Subject, name: str, others: Sequence[str]) -> bool:
    taken = {stems(word) for other in others for word in words(other)}
    own = [word for word in words(name) if stems(word) not in taken and word not in (*EVERYDAY_WORDS, "per")]
    return any(map(need_of(subject).names, own or [name]))


def is_reference(column: Column, keys: Collection[str]) -> bool:
    """A whole number that names a row is no measure."""
    is_named_so = not _REFERENCE_WORDS.isdisjoint(words(column.name))
    return column.type == "integer" and (column.name in keys or is_named_so)


def _is_unexplained(word: str, subject: Subject) -> bool:
    alone = Mentions(word)
    # A short word is the "s" of "owner's", unless it is written like "Q3" or "UK".
    is_code = len(word) > 1 and re.search(rf"\b{re.escape(word.upper())}\b", need_of(subject).text)
    is_plain = (len(word) < 3 and not is_code) or word in EVERYDAY_WORDS or stems(word) in _nouns(subject)
    return not (is_plain or alone.numbers or alone.months) and beside_names(subject).says(word)


@lru_cache(1)
def _nouns(subject: Subject) -> set[str]:
    names = [*(step.key for step in _tables(subject)), *(column.name for _, column in table_columns(subject))]
    return {stems(word) for name in names for word in name.split("_")} - EVERYDAY_WORDS


@lru_cache(256)
def _mentions(text: str, without: tuple[str, ...]) -> Mentions:
    return Mentions(text).without(without) if without else Mentions(text)
