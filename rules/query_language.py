"""The query language: conjunctions of facts and negated facts.

A query reads `agent_tool(A, T), not catalog(T)`. Names that start with a capital are variables,
`_` matches anything and "text", which has no escapes, matches itself.
Terms are solved from left to right.
"""

import re
from collections.abc import Iterable, Mapping

from orkeon.grammar.frozen import frozen
from orkeon.grammar.names import nearest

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
            raise QueryError(f"{shape} is given {len(term.arguments)} arguments")
        needed = [*term.arguments[: signature.given], *(term.variables if term.negated else ())]
        for argument in needed:
            if argument not in bound and not argument.startswith('"'):
                raise QueryError(f"`{argument}` has no value yet in {shape}; bind it in an earlier term")
        bound.update(term.variables)
    return bound
