"""Runs queries: each term is a hash join with the answers so far.

An answer is a tuple that starts with the query's constants and grows by one row for each term.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from operator import itemgetter

from orkeon.rules.query_language import Query, Term

Row = tuple[str, ...]
# From the values of some columns to the rows that have them.
Lookup = Callable[[Row], Sequence[Row]]
# From a choice of columns to the lookup by those columns.
Relation = Callable[[tuple[int, ...]], Lookup]
Step = Callable[[Iterable[Row]], Iterator[Row]]


def pick(positions: Sequence[int]) -> Callable[[Row], Row]:
    if len(positions) > 1:
        return itemgetter(*positions)
    return itemgetter(slice(positions[0], positions[0] + 1) if positions else slice(0))


def listed(rows: Callable[[], Iterable[Row]]) -> Relation:
    """Its rows are drawn when first needed, with one index for each choice of columns."""
    table: list[Row] = []
    indexes: dict[tuple[int, ...], dict[Row, list[Row]]] = {}

    def index(columns: tuple[int, ...]) -> Lookup:
        if not indexes:
            table.extend(rows())
        if (groups := indexes.get(columns)) is None:
            groups = indexes[columns] = {}
            key_of = pick(columns)
            for row in table:
                groups.setdefault(key_of(row), []).append(row)
        return lambda key: groups.get(key, ())

    return index


def computed(rest: Callable[..., Iterable[Row]], given: int) -> Relation:
    """`rest` gives the other columns from the first `given`, which every lookup knows."""
    rows = cache(lambda start: [start + end for end in rest(*start)])

    def index(columns: tuple[int, ...]) -> Lookup:
        if len(columns) == given:
            return rows
        key_of = pick(columns)
        return lambda key: [row for row in rows(key[:given]) if key_of(row) == key]

    return index


def derived(head: Term, bodies: Sequence[Query], relations: Mapping[str, Relation]) -> Relation:
    """It holds when any of `bodies` does. Only what is asked is solved, and only once."""

    @cache
    def index(columns: tuple[int, ...]) -> Lookup:
        plans = [Plan(body, relations, [head.arguments[column] for column in columns]) for body in bodies]
        heads = [(plan, pick([plan.slots[name] for name in head.arguments])) for plan in plans]

        def rows(key: Row) -> Sequence[Row]:
            return [row_of(answer) for plan, row_of in heads for answer in plan.solve(key)]

        def test(key: Row) -> Sequence[Row]:
            for plan in plans:
                for _ in plan.solve(key):
                    return (key,)
            return ()

        return cache(test if len(columns) == len(head.arguments) else rows)

    return index


class Plan:
    """A query made ready to run, given the variables that will be known at its start."""

    def __init__(self, query: Query, relations: Mapping[str, Relation], known: Sequence[str] = ()) -> None:
        quoted = list(dict.fromkeys(word for term in query for word in term.arguments if word[0] == '"'))
        self._constants = tuple(word[1:-1] for word in quoted)
        # Where each constant and variable stands in an answer.
        self.slots = {name: slot for slot, name in enumerate([*quoted, *known])}
        self._width = len(self.slots)
        self._steps = [step for term in query for step in self._steps_of(term, relations[term.relation])]

    def _steps_of(self, term: Term, relation: Relation) -> list[Step]:
        known = {column: self.slots[name] for column, name in enumerate(term.arguments) if name in self.slots}
        # Most rules stop at their first term, so the others' lookups are made only when an answer comes.
        index, key_of = partial(relation, tuple(known)), pick(list(known.values()))
        if all(name in self.slots for name in term.variables):
            return [partial(_test, index, key_of, term.negated)]
        steps: list[Step] = [partial(_join, index, key_of)]
        for column, name in enumerate(term.arguments):
            slot = self._width + column
            if name != "_" and column not in known and self.slots.setdefault(name, slot) != slot:
                steps.append(partial(_equal, self.slots[name], slot))
        self._width += len(term.arguments)
        return steps

    def solve(self, known: Row = ()) -> Iterable[Row]:
        answers: Iterable[Row] = (self._constants + known,)
        for step in self._steps:
            answers = step(answers)
        return answers


def _join(index: Callable[[], Lookup], key_of: Callable[[Row], Row], answers: Iterable[Row]) -> Iterator[Row]:
    lookup = None
    for answer in answers:
        lookup = lookup or index()
        for row in lookup(key_of(answer)):
            yield answer + row


def _test(
    index: Callable[[], Lookup], key_of: Callable[[Row], Row], negated: bool, answers: Iterable[Row]
) -> Iterator[Row]:
    lookup = None
    for answer in answers:
        lookup = lookup or index()
        if (not lookup(key_of(answer))) is negated:
            yield answer


def _equal(one: int, other: int, answers: Iterable[Row]) -> Iterator[Row]:
    return (answer for answer in answers if answer[one] == answer[other])
