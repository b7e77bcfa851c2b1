"""One rule on rows, with the table that it is about and what the output lists of that table."""

from collections.abc import Iterable
from functools import cached_property

from attrs import define

from orkeon.grammar.checks.description import describe_conditions
from orkeon.grammar.checks.tree import Rows
from orkeon.runtime.data.formats import cell_text
from orkeon.runtime.grading.check_context import Context, Output
from orkeon.runtime.grading.checks.selection import place, selected
from orkeon.runtime.grading.facts.index import RowSet, TableIndex
from orkeon.runtime.grading.facts.laid_out import laid_out_listing
from orkeon.runtime.grading.facts.listed_rows import Entry, Listing
from orkeon.runtime.grading.facts.output_analysis import Analysis
from orkeon.runtime.grading.facts.run_inputs import Source
from orkeon.runtime.grading.outcome import Outcome
from orkeon.runtime.grading.verdict import Result

_NAMED = 50


@define(slots=False)
class Listed:
    check: Rows
    source: Source
    output: Output
    context: Context

    @property
    def index(self) -> TableIndex:
        return self.source.index

    @cached_property
    def at(self) -> int:
        """The place of the rule's own column."""
        return place(self.index, self.check.column)

    @cached_property
    def selected(self) -> RowSet:
        return selected(self.index, self.check.where, self.context.today)

    @property
    def due(self) -> RowSet:
        return self.selected & self.source.due

    @cached_property
    def analysis(self) -> Analysis:
        return self.context.analysis(self.output.written, also=[self.source])

    @cached_property
    def listing(self) -> Listing:
        laid_out = laid_out_listing(self.index, self.output.tables)
        if self.output.shown is not None and (laid_out.entries or not self.output.written.strip()):
            return laid_out
        return self.analysis.listing(self.source)

    @cached_property
    def entries(self) -> list[Entry]:
        """Those of the rule's rows that stand in lists and tables, or else in sentences."""
        own = [entry for entry in self.listing.exact if entry.row in self.selected]
        return [entry for entry in own if entry.record.kind != "sentence"] or own

    def says(self, result: Result, key: str, **values: object) -> Outcome:
        say, check = self.context.say, self.check
        return say.outcome(
            result,
            key,
            file=self.source.path.rpartition("/")[2],
            where=describe_conditions(check.where, say.language),
            column=say.quote(check.column),
            check=say.describe(check),
            **values,
        )

    def cell(self, row: int, at: int) -> str:
        return cell_text(self.index.rows[row][at], self.index.columns[at], self.context.language)

    def named(self, rows: Iterable[int]) -> str:
        """As people know them: by their key."""
        places = self.index.key or range(min(3, len(self.index.columns)))
        rows = list(dict.fromkeys(rows))
        names = [" ".join(self.cell(row, at) for at in places) for row in rows[:_NAMED]]
        quoted = self.context.say.quoted(names if len(rows) <= _NAMED else names[:10])
        return (
            quoted
            if len(rows) <= _NAMED
            else self.context.say("and_more", items=quoted, count=len(rows) - 10)
        )

    def unreadable(self) -> Outcome | None:
        """Why nothing can be said of all that the output lists, if so."""
        if self.listing.unknown:
            unknown = self.context.say.quoted(record.text for record in self.listing.unknown)
            return self.says("unverified", "unknown_rows", rows=unknown)
        blocks = {entry.record.block for entry in self.listing.exact if entry.record.kind != "sentence"}
        vague = [
            e
            for e in self.listing.entries
            if e.row is None and e.record.block in blocks and not e.has_children
        ]
        if texts := [
            e.record.text
            for e in vague
            if e.record.kind != "sentence" and not any(c.measure for c in e.claims)
        ]:
            return self.says("unverified", "unknown_rows", rows=self.context.say.quoted(texts))
        if self.listing.exact:
            return None
        if self.listing.entries or self.output.tables:
            return self.not_by_row()
        return self.says("unverified", "lists_nothing") if self.due else None

    def not_by_row(self) -> Outcome:
        return self.context.say.inapplicable("not_by_row", file=self.source.path.rpartition("/")[2])
