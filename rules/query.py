"""The query engine: conjunctions of facts and negated facts, joined through hash indexes.

A query reads `agent_tool(A, T), not catalog(T)`. Names that start with a capital are variables,
`_` matches anything and "text", which has no escapes, matches itself.
Terms are solved from left to right.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from attrs import frozen

from orkeon.grammar.names import nearest

Row = tuple[str, ...]
# What is known of a row: None stands for a column that is still free.
Pattern = tuple[str | None, ...]
Binding = Mapping[str, str]

MAX_TERMS = 30
_ARGUMENT = r'[A-Z]\w*|_|"[^"]*"'
_TERM = re.compile(
    rf"\s*(?P<not>not\s+)?(?P<name>[a-z]\w*)\s*"
    rf"\(\s*(?P<arguments>(?:{_ARGUMENT})(?:\s*,\s*(?:{_ARGUMENT}))*)?\s*\)\s*(?:,|\Z)"
)


class QueryError(Exception):
    """A query that cannot be run, with the reason."""


@frozen
class Signature:
    columns: tuple[str, ...]
    meaning: str
    # How many leading columns must be known: such a relation is computed on demand, never listed.
    given: int = 0


@frozen
class Term:
    relation: str
    # As written: a variable, `_`, or a quoted text.
    arguments: tuple[str, ...]
    negated: bool

    @property
    def variables(self) -> list[str]:
        return [argument for argument in self.arguments if argument[0].isupper()]


Query = tuple[Term, ...]
Relation = Callable[[Pattern], Iterable[Row]]


def parse_query(text: str) -> Query:
    terms: list[Term] = []
    position, text = 0, text.strip()
    while position < len(text) or not terms:
        match = _TERM.match(text, position)
        if match is None:
            rest = text[position:].strip()[:40]
            raise QueryError(f'expected a term such as `agent_tool(A, "file_read")`, found `{rest}`')
        arguments = re.findall(_ARGUMENT, match["arguments"] or "")
        terms.append(Term(match["name"], tuple(arguments), bool(match["not"])))
        position = match.end()
    if len(terms) > MAX_TERMS:
        raise QueryError(f"a query holds at most {MAX_TERMS} terms")
    return tuple(terms)


def bound_variables(query: Query, signatures: Mapping[str, Signature], given: Iterable[str]) -> set[str]:
    """The variables that every answer gives a value to. Refuses a query that cannot be run."""
    bound = set(given)
    for term in query:
        signature = signatures.get(term.relation)
        if signature is None:
            meant = nearest(term.relation, list(signatures))
            hint = f"did you mean `{meant}`?" if meant else "`orkeon explain facts` lists them"
            raise QueryError(f"unknown fact `{term.relation}`; {hint}")
        shape = f"`{term.relation}({', '.join(signature.columns)})`"
        if len(term.arguments) != len(signature.columns):
            raise QueryError(f"{shape} takes {len(signature.columns)} arguments, not {len(term.arguments)}")
        needed = [*term.arguments[: signature.given], *(term.variables if term.negated else ())]
        for argument in needed:
            if argument not in bound and not argument.startswith('"'):
                raise QueryError(f"`{argument}` has no value yet in {shape}; bind it in an earlier term")
        bound.update(term.variables)
    return bound


class Table:
    """A listed relation. It builds one index for each set of columns that it is asked by."""

    def __init__(self, rows: Callable[[], Iterable[Row]]) -> None:
        self._source = rows
        self._indexes: dict[tuple[int, ...], dict[Row, list[Row]]] = {}

    @cached_property
    def _rows(self) -> list[Row]:
        return list(self._source())

    def __call__(self, pattern: Pattern) -> Sequence[Row]:
        known = {column: value for column, value in enumerate(pattern) if value is not None}
        if not known:
            return self._rows
        columns = tuple(known)
        if columns not in self._indexes:
            index = self._indexes[columns] = {}
            for row in self._rows:
                index.setdefault(tuple([row[column] for column in columns]), []).append(row)
        return self._indexes[columns].get(tuple(known.values()), ())


def derived(head: Term, bodies: Sequence[Query], relations: Mapping[str, Relation]) -> Relation:
    """A relation that holds when any of `bodies` does. It is solved for each question, not stored."""

    def rows(pattern: Pattern) -> Iterator[Row]:
        pairs = zip(head.arguments, pattern, strict=True)
        known = {name: value for name, value in pairs if value is not None}
        for body in bodies:
            for answer in solve(body, relations, known):
                yield tuple([answer[name] for name in head.arguments])

    return rows


def solve(query: Query, relations: Mapping[str, Relation], known: Binding) -> Iterator[Binding]:
    if not query:
        yield known
        return
    term, rest = query[0], query[1:]
    pattern = tuple([word[1:-1] if word[0] == '"' else known.get(word) for word in term.arguments])
    rows = relations[term.relation](pattern)
    free = [(column, name) for column, name in enumerate(term.arguments) if pattern[column] is None]
    free = [(column, name) for column, name in free if name != "_"]
    if not free:
        # One row settles a test, however many there are.
        if (next(iter(rows), None) is None) == term.negated:
            yield from solve(rest, relations, known)
        return
    for row in rows:
        answer = dict(known)
        if all(answer.setdefault(name, row[column]) == row[column] for column, name in free):
            yield from solve(rest, relations, answer)
