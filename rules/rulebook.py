"""Rules, read from TOML and checked before any of them runs."""

import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from attrs import Factory, evolve

from orkeon.grammar.codes import CODES
from orkeon.grammar.diagnostics import Severity
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.frozen import frozen
from orkeon.grammar.names import quoted
from orkeon.rules import brief_facts, crew_facts, step_facts, text_facts
from orkeon.rules.facts import Fact
from orkeon.rules.query_language import Query, QueryError, Signature, Term, bound_variables, parse_query

_FACTS = crew_facts.FACTS | step_facts.FACTS | brief_facts.FACTS | text_facts.FACTS

# In a message: {Variable}, {Variable.place} for where it was written, {fact} for that fact's values.
SLOT = re.compile(r"\{([A-Za-z]\w*)(\.place)?\}")


@frozen
class Rule:
    file: str
    code: str
    severity: Severity
    # Alternatives: the rule fires on the answers of each.
    when: tuple[Query, ...]
    # The variable whose position is reported. A rule fires at most once for each.
    at: str
    message: str
    help: str = ""
    # The fact in whose first column the nearest name is sought; one that is found replaces `help`.
    suggest: str = ""
    title: str = ""
    why: str = ""
    bad: str = ""
    good: str = ""

    @property
    def sandbox_only(self) -> bool:
        return all(Term("sandbox", (), negated=False) in query for query in self.when)


@frozen
class Rulebook:
    facts: dict[str, Fact] = Factory(dict)
    # Of the facts, the lists and the relations.
    signatures: dict[str, Signature] = Factory(dict)
    lists: dict[str, tuple[str, ...]] = Factory(dict)
    relations: dict[str, tuple[Term, tuple[Query, ...]]] = Factory(dict)
    rules: dict[str, Rule] = Factory(dict)


@cache
def builtin() -> Rulebook:
    files = sorted(Path(__file__).with_name("builtin").glob("*.toml"))
    # The tests hold these to the schema, so that no run has to.
    texts = {file.name: file.read_text("utf-8") for file in files}
    return _extended(_with_facts(Rulebook(), _FACTS), texts, tomllib.loads)


def with_every_fact(book: Rulebook) -> Rulebook:
    """No built-in rule sets a query beside its brief, so a run does not load the facts that do."""
    from orkeon.rules import query_facts

    return _with_facts(book, _FACTS | query_facts.FACTS)


def _with_facts(book: Rulebook, facts: dict[str, Fact]) -> Rulebook:
    signatures = {name: fact.signature for name, fact in facts.items()}
    return evolve(book, facts=facts, signatures=signatures | book.signatures)


def extend(base: Rulebook, files: Mapping[str, str]) -> Rulebook:
    """`base` and the rules of `files` (name to TOML text). A relation uses only those before it."""
    if not files:
        return base
    from orkeon.rules.rule_file import read_tables

    return _extended(with_every_fact(base), files, read_tables)


def _extended(
    base: Rulebook, files: Mapping[str, str], read_tables: Callable[[str], dict[str, Any]]
) -> Rulebook:
    book = Rulebook(
        base.facts, dict(base.signatures), dict(base.lists), dict(base.relations), dict(base.rules)
    )
    rules: list[tuple[str, dict[str, Any]]] = []
    for file, text in files.items():
        with _blaming(file):
            tables = read_tables(text)
            for name, values in tables.get("lists", {}).items():
                book.lists[name] = _texts(values)
                _declare(book, name, Signature(("Value",), f"One of {_quoted(book.lists[name])}."))
        for table in tables.get("relation", ()):
            with _blaming(f"{file}: relation {quoted(table['name'])}"):
                _add_relation(book, table)
        rules += [(file, table) for table in tables.get("rule", ())]
    for file, table in rules:
        with _blaming(f"{file}: rule {quoted(table['code'])}"):
            _add_rule(book, file, table)
    return book


@contextmanager
def _blaming(place: str) -> Iterator[None]:
    try:
        yield
    except (QueryError, tomllib.TOMLDecodeError) as error:
        raise OrkeonError("FORGE-RULES-INVALID", f"{place}: {error}") from None
    except RecursionError:
        raise OrkeonError("FORGE-RULES-INVALID", f"{place}: it is nested too deeply") from None


def _quoted(values: Iterable[str]) -> str:
    return ", ".join(f"`{value}`" for value in values)


def _texts(value: str | list[str]) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else tuple(value)


def _declare(book: Rulebook, name: str, signature: Signature) -> None:
    if name in book.signatures:
        raise QueryError(f"`{name}` is already a fact; choose another name")
    book.signatures[name] = signature


def _queries(
    book: Rulebook, when: Any, needed: Iterable[str], given: Sequence[str] = ()
) -> tuple[Query, ...]:
    queries = tuple(parse_query(text) for text in _texts(when))
    for query in queries:
        if unbound := sorted(set(needed) - bound_variables(query, book.signatures, given)):
            raise QueryError(f"`when` gives no value to {_quoted(unbound)}")
        for pattern in (term.arguments[1] for term in query if term.relation == "matches"):
            _check_pattern(pattern)
    return queries


def _check_pattern(argument: str) -> None:
    if not argument.startswith('"'):
        raise QueryError("the pattern of `matches` must be a quoted text")
    try:
        re.compile(argument[1:-1])
    except (re.error, OverflowError) as error:
        raise QueryError(f"{argument} is not a regular expression: {error}") from None


def _add_relation(book: Rulebook, table: dict[str, Any]) -> None:
    head, *others = parse_query(table["name"])
    if others or head.negated or len(set(head.variables)) != len(head.arguments):
        raise QueryError("`name` must be one term with distinct variables, such as `holds(Task, Tool)`")
    given = head.arguments[: table.get("given", 0)]
    book.relations[head.relation] = head, _queries(book, table["when"], head.variables, given)
    _declare(book, head.relation, Signature(head.arguments, table.get("means", ""), len(given)))


def _add_rule(book: Rulebook, file: str, table: dict[str, Any]) -> None:
    if table["code"] in book.rules or table["code"] in CODES:
        raise QueryError("another rule has this code")
    slots = [name for key in ("message", "help", "why") for name, _ in SLOT.findall(table.get(key, ""))]
    if any(name[0].isupper() for name, _ in SLOT.findall(table.get("why", ""))):
        raise QueryError("`why` is shown without a program, so it cannot hold a variable")
    variables = [name for name in slots if name[0].isupper()]
    for name in (*(name for name in slots if name not in variables), *filter(None, [table.get("suggest")])):
        signature = book.signatures.get(name)
        if signature is None or signature.given or not signature.columns:
            raise QueryError(f"`{name}` is not a fact whose values can be listed")
    when = _queries(book, table["when"], [*variables, *filter(None, [table.get("at")])])
    first_variable = next((name for term in when[0] for name in term.variables), "")
    fields: dict[str, Any] = {"at": first_variable, **table, "when": when}
    book.rules[table["code"]] = Rule(file, **fields)
