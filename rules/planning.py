"""The rules of planned_queries/, which the forge holds a planned query to."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from attrs import evolve

from orkeon.grammar.diagnostics import Severity
from orkeon.grammar.ir import Brief, Crew, Program, QueryStep, TableStep
from orkeon.grammar.texts import Wording
from orkeon.grammar.words import words
from orkeon.rules.engine import evaluate
from orkeon.rules.facts import Subject
from orkeon.rules.mentions import Mentions, inflections
from orkeon.rules.need_facts import brief_unexplained
from orkeon.rules.rulebook import Rulebook, extend


def objections(
    need: str, tables: Sequence[TableStep], sql: str, *, is_empty: bool = False
) -> tuple[str, ...]:
    """What is wrong with a query. `is_empty` says that it gave no row on today's files."""
    book = _rules()
    if is_empty:
        book = evolve(book, lists=book.lists | {"no_result": ("",)})
    return _found("error", book, need, tables, sql)


def doubts(need: str, tables: Sequence[TableStep], sql: str, states: Sequence[str] = ()) -> tuple[str, ...]:
    """What only the user can settle about a query."""
    book = evolve(_rules(), lists=_rules().lists | {"state_column": tuple(states)})
    return _found("warning", book, need, tables, sql)


def is_literal(need: str, tables: Sequence[TableStep]) -> bool:
    """Whether each word of the need is in the tables or the lists, so that none needs interpreting."""
    subject = Subject(Program(Brief(need), Crew("", "", steps=tuple(tables))), sandbox=False)
    return {word for (word,) in brief_unexplained(subject)} <= set(_known_words(need))


def _known_words(need: str) -> tuple[str, ...]:
    wording = Mentions(need)
    said = (phrase for listed in _rules().lists.values() for phrase in listed if wording.says(phrase))
    return tuple(word for phrase in said for form in inflections(phrase) for word in words(form))


def _found(
    severity: Severity, book: Rulebook, need: str, tables: Sequence[TableStep], sql: str
) -> tuple[str, ...]:
    program = Program(Brief(need), Crew("", "", steps=(*tables, QueryStep("", sql))))
    book = evolve(book, rules={code: rule for code, rule in book.rules.items() if rule.severity == severity})
    return tuple(
        Wording(f"objections.{found.code}", word=found.message)
        for found in evaluate(book, program, False, {})
    )


def speaks_of(need: Mentions, *lists: str) -> bool:
    """Whether the need holds a phrase of these lists."""
    return any(need.says(phrase) for name in lists for phrase in phrases(name))


def phrases(name: str) -> tuple[str, ...]:
    return _rules().lists[name]


@cache
def _rules() -> Rulebook:
    files = sorted(Path(__file__).with_name("planned_queries").glob("*.toml"))
    return extend(Rulebook(), {file.name: file.read_text("utf-8") for file in files})
