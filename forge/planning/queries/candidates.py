"""The queries that a model proposes, each tried on the data and held to the rules."""

from collections.abc import Callable, Iterable
from datetime import date
from functools import cached_property
from typing import Any

from attrs import asdict

from orkeon.forge.answer_schemas import choice, record, text
from orkeon.forge.planning.queries.agreement import same_answer, shuffled
from orkeon.forge.planning.queries.form import Form
from orkeon.forge.planning.queries.table_summaries import Shapes
from orkeon.forge.planning.queries.tidying import tidied
from orkeon.forge.planning.queries.years import dated
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.frozen import frozen
from orkeon.grammar.sql import analyse
from orkeon.grammar.texts import Wording
from orkeon.runtime.data.query import run_query
from orkeon.runtime.data.values import Table
from orkeon.runtime.models.base import BadReply, JsonSchema, Message, Model
from orkeon.runtime.models.structured import REPAIRS, ask_json
from orkeon.runtime.prompts import prompt

_NARROWINGS = 3
_MOST_OFFERED = 10
# By whether the model is small. One that writes more than this is rambling.
_MOST_TOKENS = {True: 320, False: 600}
_SQL = record(plan=text(300), sql=text(1900))


@frozen
class Candidate:
    sql: str
    # None when it cannot run.
    result: Table | None
    objections: tuple[str, ...]
    # For a form: the queries one choice away. There may be hundreds, so they are written when asked for.
    neighbours: Iterable[str] = ()

    @property
    def flaws(self) -> int:
        return len(self.objections) + (100 if self.result is None else 0)


@frozen
class Derived:
    sql: str
    is_vouched: bool = False
    # Why it is not, unless the two derivations merely differ.
    objections: tuple[str, ...] = ()


class Proposer:
    def __init__(self, shapes: Shapes, model: Model, language: str, today: date) -> None:
        self.shapes, self.model, self.language, self.today = shapes, model, language, today

    def ask(self, name: str, schema: JsonSchema, repairs: int = REPAIRS, **values: object) -> Any:
        job = " ".join(self.shapes.need.text.split())
        question = prompt(__package__, name, tables=self.shapes.described(), job=job, **values)
        messages = (Message("system", prompt(__package__, "system")), Message("user", question))
        return ask_json(
            self.model, messages, schema, _MOST_TOKENS[self.model.info.profile.small], repairs=repairs
        )

    def written(self, question: str, **values: object) -> Candidate:
        try:
            # A small model that has begun to repeat itself does so again, which takes minutes.
            reply = self.ask(question, _SQL, 0 if self.model.info.profile.small else REPAIRS, **values)
        except BadReply as error:
            return Candidate("", None, (error.message,))
        return self.tried(tidied(reply["sql"], self.shapes))

    def repaired(self, first: Candidate) -> Candidate:
        second = self.written("repair", sql=" ".join(first.sql.split()), fault="; ".join(first.objections))
        return second if second.flaws < first.flaws else first

    def narrowed(
        self, form: Form, neighbours: Callable[[Form], Iterable[Form]], sql_of: Callable[[Form], str]
    ) -> Candidate:
        """Told of a fault, a small model makes it again; given only sound choices, it cannot."""
        for _ in range(_NARROWINGS):
            if not (better := self._better(form, neighbours(form), sql_of)):
                break
            form = self._picked(form, better)
        return self.tried(sql_of(form), map(sql_of, neighbours(form)))

    def tried(self, sql: str, neighbours: Iterable[str] = ()) -> Candidate:
        if faults := analyse(sql, self.shapes.columns).faults:
            return Candidate(sql, None, tuple(dict.fromkeys(fault.message for fault in faults)))
        sql = dated(sql, self.shapes, self.today)
        try:
            result = run_query(sql, self.shapes.tables, self.today)
        except OrkeonError as error:
            return Candidate(sql, None, (error.message,))
        has_rows = all(table.rows for table in self.shapes.tables.values())
        is_empty = has_rows and (not result.rows or all(cell is None for cell in result.rows[0]))
        return Candidate(sql, result, self.shapes.objections(sql, is_empty=is_empty), neighbours)

    def settled(self, formed: Candidate, written: Candidate) -> Derived:
        """The better of the two. It is vouched for if they agree, and the need allows no other reading."""
        agree = not formed.flaws and self._agree(formed, written)
        best = formed if agree else self._likelier(formed, written)
        if best.result is None:
            raise BadReply(f"{self.model.info.name} wrote no query that runs: {best.objections[0]}")
        reasons = best.objections or self.shapes.doubts(best.sql)
        if agree and not reasons and self._has_rival(formed):
            reasons = (Wording("planning.other_reading"),)
        return Derived(best.sql, agree and not reasons, reasons)

    def _likelier(self, formed: Candidate, written: Candidate) -> Candidate:
        if formed.result is None or written.result is None:
            return formed if formed.result else written
        # A rule may object in error, and a form that was narrowed to please it is then full of guesses.
        own, other = ((one.flaws + len(self.shapes.doubts(one.sql)), one.flaws) for one in (formed, written))
        if own != other:
            return formed if own < other else written
        # A small model fills in a form better than it writes SQL, but a form cannot interpret "still owe".
        return formed if self.shapes.is_literal and self.model.info.profile.small else written

    def _better(self, form: Form, neighbours: Iterable[Form], sql_of: Callable[[Form], str]) -> list[Form]:
        """The single changes that answer the most objections, and of those the surest and simplest."""
        if not (standing := len(self.shapes.objections(sql_of(form)))):
            return []
        others: dict[str, Form] = {}
        for other in neighbours:
            others.setdefault(sql_of(other), other)
        counts = {sql: len(self.shapes.objections(sql)) for sql in others}
        fewest = min([standing - 1, *counts.values()])
        ranks = {
            other: (len(self.shapes.doubts(sql)), len(other.where + other.per + other.figures))
            for sql, other in others.items()
            if counts[sql] == fewest
        }
        best = min(ranks.values(), default=None)
        return [other for other in ranks if ranks[other] == best]

    def _picked(self, form: Form, better: list[Form]) -> Form:
        before = asdict(form)
        offered = {
            f"{name}: {' and '.join(value) or 'none' if isinstance(value, tuple | list) else value}": other
            for other in better[:_MOST_OFFERED]
            for name, value in asdict(other).items()
            if value != before[name]
        }
        if len(offered) == 1:
            return better[0]
        listed = "\n".join(f"- {label}" for label in offered)
        return offered[self.ask("narrow", record(choice=choice(offered)), options=listed)["choice"]]

    def _agree(self, formed: Candidate, written: Candidate) -> bool:
        if not (formed.result and written.result and formed.result.rows):
            return False
        if not same_answer(formed.result, written.result, ordered=self.shapes.says("sort_word")):
            return False
        full, other = (self._on_shuffled(candidate.sql) for candidate in (formed, written))
        return bool(full and other and same_answer(full, other, ordered=False))

    def _has_rival(self, formed: Candidate) -> bool:
        """Whether the rules would have passed another answer, so that only the model chose between them."""
        own = self._on_shuffled(formed.sql)
        for sql in dict.fromkeys(formed.neighbours):
            if self.shapes.objections(sql) or self.shapes.doubts(sql):
                continue
            if own and (other := self._on_shuffled(sql)) and other.rows:
                pairs = ((own, other), (other, own))
                if not any(same_answer(*pair, ordered=self.shapes.says("sort_word")) for pair in pairs):
                    return True
        return False

    def _on_shuffled(self, sql: str) -> Table | None:
        try:
            return run_query(dated(sql, self.shapes, self.today), self._shuffled, self.today)
        except OrkeonError:
            return None

    @cached_property
    def _shuffled(self) -> dict[str, Table]:
        return shuffled(self.shapes, self.today)
