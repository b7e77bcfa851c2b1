"""The model writes the query once in SQL and once as a form. The rules and the data then choose."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from typing import Any

from attrs import asdict

from orkeon.forge.answer_schemas import choice, record, text
from orkeon.forge.planning.queries.agreement import same_answer, shuffled
from orkeon.forge.planning.queries.clause_options import Options
from orkeon.forge.planning.queries.form import Form, form_of, neighbours, schema_for
from orkeon.forge.planning.queries.form_sql import sql_of
from orkeon.forge.planning.queries.scope import Scope, Source, sources
from orkeon.forge.planning.queries.table_summaries import Shapes
from orkeon.forge.planning.queries.tidying import readable, tidied
from orkeon.forge.planning.queries.years import with_years_meant, within_one_year
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.frozen import frozen
from orkeon.grammar.sql import analyse
from orkeon.grammar.texts import Wording
from orkeon.rules.mentions import Mentions
from orkeon.rules.planning import speaks_of
from orkeon.rules.query_traits import QueryTraits
from orkeon.runtime.data.query import run_query
from orkeon.runtime.data.values import Table
from orkeon.runtime.models.base import BadReply, JsonSchema, Message, Model
from orkeon.runtime.models.structured import ask_json
from orkeon.runtime.prompts import prompt

_NARROWINGS = 3
_MOST_OFFERED = 10
_SQL = record(plan=text(300), sql=text(1900))


@frozen
class Candidate:
    sql: str
    # None when it cannot run.
    result: Table | None
    objections: tuple[str, ...]

    @property
    def flaws(self) -> int:
        return len(self.objections) + (100 if self.result is None else 0)


@frozen
class Derived:
    sql: str
    # Both derivations agree, and no rule objects.
    is_vouched: bool = False
    objections: tuple[str, ...] = ()


@frozen
class Deriver:
    shapes: Shapes
    model: Model
    language: str
    today: date

    def derive(self) -> Derived:
        written, formed = self._written("job", wanted="SQL"), self._formed()
        # Told of a fault, a small model writes the same query again, so it is asked only as a last resort.
        if written.flaws and (formed.flaws or not self.model.info.profile.small):
            written = self._repaired(written)
        is_vouched = self._agree(formed, written)
        best = formed if is_vouched else self._likelier(formed, written)
        doubts = self.shapes.doubts(best.sql)
        sql = readable(self._runnable(best), self.shapes)
        return Derived(sql, is_vouched and not doubts, best.objections or doubts)

    def write(self) -> str:
        """A query over tables whose rows are not known yet. Empty if the model writes none that runs."""
        written = self._written("job", wanted="SQL")
        if written.result is None:
            written = self._repaired(written)
        return "" if written.result is None else written.sql

    def amend(self, sql: str, change: str) -> Derived:
        """The query with one change. It may hold the user's edits, so a form only ever vouches for it."""
        amended = self._ask("amend", _SQL, sql=" ".join(sql.split()), change=change)["sql"]
        # A date that was there before may be the user's own, and keeps its year.
        written = self._tried(amended if QueryTraits(sql).dates() else self._dated(amended))
        if written.result is None:
            written = self._repaired(written)
        before, after = (QueryTraits(text).filtered_columns() for text in (sql, self._runnable(written)))
        lost = [name for name in sorted(before - after) if not Mentions(change).names(name)]
        objections = (
            tuple(Wording("planning.condition_lost", name=name) for name in lost)
            or written.objections
            or self.shapes.doubts(written.sql)
        )
        return Derived(written.sql, not objections and self._agree(self._formed(), written), objections)

    def _likelier(self, formed: Candidate, written: Candidate) -> Candidate:
        if formed.flaws != written.flaws:
            return formed if formed.flaws < written.flaws else written
        # A small model fills in a form better than it writes SQL, but a form cannot interpret "still owe".
        is_within_reach = self.shapes.is_literal and not self.shapes.doubts(formed.sql)
        return formed if is_within_reach and self.model.info.profile.small else written

    def _runnable(self, candidate: Candidate) -> str:
        if candidate.result is None:
            raise BadReply(f"{self.model.info.name} wrote no query that runs: {candidate.objections[0]}")
        return candidate.sql

    def _written(self, question: str, **values: object) -> Candidate:
        return self._tried(self._dated(tidied(self._ask(question, _SQL, **values)["sql"], self.shapes)))

    def _repaired(self, first: Candidate) -> Candidate:
        second = self._written("repair", sql=" ".join(first.sql.split()), fault="; ".join(first.objections))
        return second if second.flaws < first.flaws else first

    def _formed(self) -> Candidate:
        offered = sources(self.shapes)
        first = self._formed_from(offered)
        # No change of a clause turns a join into the rows that it leaves out.
        unmatched = {name: source for name, source in offered.items() if source.condition}
        if first.flaws and unmatched:
            second = self._formed_from(unmatched)
            return second if second.flaws < first.flaws else first
        return first

    def _formed_from(self, offered: Mapping[str, Source]) -> Candidate:
        name = next(iter(offered))
        if len(offered) > 1:
            name = self._ask("job", record(**{"from": choice(offered)}), wanted="Form")["from"]
        options = Options(Scope(self.shapes, offered[name]))
        form = form_of(self._ask("job", schema_for(name, options), wanted="Form"))
        for _ in range(_NARROWINGS):
            if not (better := self._better(form, options)):
                break
            form = self._picked(form, better)
        return self._tried(self._dated(sql_of(form, options, self.language)))

    def _better(self, form: Form, options: Options) -> list[Form]:
        """The single changes of a form that answer the most objections."""

        def count(other: Form) -> int:
            return len(self.shapes.objections(sql_of(other, options, self.language)))

        if not (standing := count(form)):
            return []
        counts = {other: count(other) for other in neighbours(form, options)}
        fewest = min(standing - 1, *counts.values())
        distinct = {
            sql_of(other, options, self.language): other
            for other in reversed(counts)
            if counts[other] == fewest
        }
        return list(reversed(distinct.values()))[:_MOST_OFFERED]

    def _picked(self, form: Form, better: list[Form]) -> Form:
        """Told of a fault, a small model makes it again; given only sound choices, it cannot."""
        before = asdict(form)
        offered = {
            f"{name}: {' and '.join(value) or 'none' if isinstance(value, tuple | list) else value}": other
            for other in better
            for name, value in asdict(other).items()
            if value != before[name]
        }
        if len(offered) == 1:
            return better[0]
        listed = "\n".join(f"- {label}" for label in offered)
        return offered[self._ask("narrow", record(choice=choice(offered)), options=listed)["choice"]]

    def _dated(self, sql: str) -> str:
        if analyse(sql, self.shapes.columns).faults:
            return sql
        return within_one_year(with_years_meant(sql, self.shapes, self.today), self.shapes, self.today)

    def _tried(self, sql: str) -> Candidate:
        if faults := analyse(sql, self.shapes.columns).faults:
            return Candidate(sql, None, tuple(fault.message for fault in faults))
        try:
            result = run_query(sql, self.shapes.tables, self.today)
        except OrkeonError as error:
            return Candidate(sql, None, (error.message,))
        is_empty = not result.rows or all(cell is None for cell in result.rows[0])
        return Candidate(sql, result, self.shapes.objections(sql, is_empty=is_empty))

    def _agree(self, formed: Candidate, written: Candidate) -> bool:
        if formed.flaws or not formed.result or not written.result:
            return False
        ordered = speaks_of(self.shapes.need, "sort_word")
        if not same_answer(formed.result, written.result, ordered=ordered):
            return False
        tables = shuffled(self.shapes, self.today)
        with suppress(OrkeonError):
            full, other = (run_query(candidate.sql, tables, self.today) for candidate in (formed, written))
            return same_answer(full, other, ordered=False)
        return False

    def _ask(self, name: str, schema: JsonSchema, **values: object) -> Any:
        job = " ".join(self.shapes.need.text.split())
        question = prompt(__package__, name, tables=self.shapes.described(), job=job, **values)
        return ask_json(
            self.model,
            (Message("system", prompt(__package__, "system")), Message("user", question)),
            schema,
            600,
        )
