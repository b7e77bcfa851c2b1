"""What a fact is, and the view of a program from which facts are drawn."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from inspect import cleandoc
from typing import Self, TypeVar

from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import Agent, Column, Crew, Located, Program, Step, Task
from orkeon.grammar.steps import columns_of, inputs_of
from orkeon.rules.join import Relation, Row, computed, listed
from orkeon.rules.query_language import Signature
from orkeon.rules.task_graph import TaskGraph

Rows = Iterable[Row]
Source = TypeVar("Source", bound=Callable[..., Rows])
Keyed = TypeVar("Keyed", bound=Agent | Task | Step)


class Word(str):
    """A value that remembers where it was written, so that a rule can point at it."""

    text: str
    entity: Located
    part: str
    # For a stretch of a long text: how many characters come before it, blanks aside, and its length.
    stretch: tuple[int, int] | None = None

    def __new__(cls, text: str, entity: Located, part: str, repeat: int = 0) -> Self:
        # A repeated key gets an identity of its own, so the facts of two entities never mix.
        word = super().__new__(cls, f"{text}\0{repeat}" if repeat else text)
        word.text, word.entity, word.part = text, entity, part
        return word


def words(entity: Located, attribute: str, values: Sequence[str]) -> list[Word]:
    """The items of a list, each once."""
    return list(dict.fromkeys(Word(text, entity, f"{attribute}.{n}") for n, text in enumerate(values)))


class Subject:
    """The program being checked."""

    def __init__(self, program: Program, sandbox: bool) -> None:
        self.sandbox = sandbox
        self.brief = program.brief
        self.crews: tuple[Crew, ...] = (program.crew,) if program.crew else ()
        self.agents = _by_key([agent for crew in self.crews for agent in crew.agents])
        # Steps and tasks share one set of keys.
        nodes: list[Step | Task] = [node for crew in self.crews for node in (*crew.steps, *crew.tasks)]
        self.nodes = _by_key(nodes)
        self.tasks = {key: node for key, node in self.nodes.items() if isinstance(node, Task)}
        self.steps = {key: node for key, node in self.nodes.items() if not isinstance(node, Task)}
        self.parallel = any(crew.process == "parallel" for crew in self.crews)

    @cached_property
    def graph(self) -> TaskGraph:
        return TaskGraph({key: inputs_of(node) for key, node in self.nodes.items()})

    @cached_property
    def columns(self) -> dict[str, tuple[Column, ...]]:
        return {key: columns for crew in self.crews for key, columns in columns_of(crew).items()}


def _by_key(entities: Sequence[Keyed]) -> dict[str, Keyed]:
    seen: Counter[str] = Counter()
    keyed: dict[str, Keyed] = {}
    for entity in entities:
        keyed[Word(entity.key, entity, "key", seen[entity.key])] = entity
        seen[entity.key] += 1
    return keyed


@frozen
class Fact:
    signature: Signature
    source: Callable[..., Rows]

    def relation(self, subject: Subject) -> Relation:
        rows, given = partial(self.source, subject), self.signature.given
        return computed(rows, given) if given else listed(rows)


class Facts(dict[str, Fact]):
    def declare(self, *columns: str, given: int = 0) -> Callable[[Source], Source]:
        """Make a function the source of the fact of the same name; its docstring is the meaning.

        With `given`, the function receives that many columns and yields the others.
        """

        def add(source: Source) -> Source:
            self[source.__name__] = Fact(Signature(columns, cleandoc(source.__doc__ or ""), given), source)
            return source

        return add


def holds_if(condition: object) -> Rows:
    """The rows of a fact that has no column left to give."""
    return [()] if condition else []
