"""One output, read against the run's inputs."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import permutations

from attrs import define, evolve, field

from orkeon.grammar.phrases.vocabulary import title_of
from orkeon.runtime.data.values import Document
from orkeon.runtime.grading.facts.claims import Claim, claims_of
from orkeon.runtime.grading.facts.document_figures import Prose
from orkeon.runtime.grading.facts.figures import Figure, decimal_mark, scan
from orkeon.runtime.grading.facts.listed_rows import Listing, listing_of
from orkeon.runtime.grading.facts.records import Record, records_of
from orkeon.runtime.grading.facts.run_inputs import Source
from orkeon.runtime.grading.facts.stating import Tie, day_of, restates, same_unit, states, states_day
from orkeon.runtime.grading.facts.tying import TableTies, Tied
from orkeon.runtime.grading.facts.value_finder import Mention


@define(slots=False)
class Analysis:
    text: str
    sources: Sequence[Source]
    documents: Mapping[str, Document]
    # Variables and the answers of tools, whose figures belong to no row and no document.
    given: str
    # The goal and the criteria, whose own bounds an output may repeat.
    asked: str
    today: date
    language: str
    _by_table: dict[Source, TableTies] = field(factory=dict, init=False)

    @cached_property
    def _records(self) -> list[Record]:
        return records_of(self.text)

    @cached_property
    def mentions(self) -> dict[Source, dict[Record, list[Mention]]]:
        return {s: {r: list(s.index.finder.find(r.text)) for r in self._records} for s in self.sources}

    @cached_property
    def _by_record(self) -> dict[Record, list[Claim]]:
        names = {r: [name for found in self.mentions.values() for name in found[r]] for r in self._records}
        mark = decimal_mark("\n".join(record.text for record in self._records), self.language)
        found = claims_of(self._records, names, mark, {noun for s in self.sources for noun in s.index.nouns})
        order = self._date_order([claim.figure for claims in found.values() for claim in claims])

        def settled(claim: Claim) -> Claim:
            days = claim.figure.days
            return evolve(claim, figure=evolve(claim.figure, days=(days[order],))) if days[1:] else claim

        return {record: list(map(settled, claims)) for record, claims in found.items()}

    def _date_order(self, figures: Sequence[Figure]) -> int:
        """0 when the day comes first in 03/11/2026, and 1 when the month does. A text keeps to one order."""
        open_dates = [figure for figure in figures if figure.days[1:]]
        for figure in figures if open_dates else ():
            proof = re.match(r"(\d\d?)[-/.](\d\d?)[-/.]", figure.text)
            if proof and figure.days and figure.days[0][2] > 12:
                return int(int(proof[2]) > 12)
        if self.language == "fr" or not open_dates:
            return 0
        known = {day_of(self.today)}
        for index in (source.index for source in self.sources):
            known |= {day_of(day) for at in index.dated for day in index.values[at] if isinstance(day, date)}
        known |= {f.days[0] for d in self.documents.values() if not d.grids for f in scan(d.text) if f.days}
        return max((0, 1), key=lambda order: sum(figure.days[order] in known for figure in open_dates))

    @property
    def claims(self) -> list[Claim]:
        return [
            claim for claims in self._by_record.values() for claim in claims if claim.figure.kind != "month"
        ]

    def against(self, source: Source) -> TableTies:
        if source not in self._by_table:
            listing = listing_of(source.index, self._by_record, self.mentions[source])
            self._by_table[source] = TableTies(listing, self.today)
        return self._by_table[source]

    def listing(self, source: Source) -> Listing:
        return self.against(source).listing

    def owner_of(self, claim: Claim) -> str:
        """The name that it stands beside."""
        for source in self.sources:
            if owner := self.listing(source).owners.get(claim):
                name = owner[0].names[0]
                return "" if name.start == claim.figure.start else owner[0].record.text[name.start : name.end]
        return ""

    @cached_property
    def ties(self) -> dict[Claim, Tie]:
        in_tables = {source: {c: self.against(source).tie(c) for c in self.claims} for source in self.sources}
        for tied in in_tables.values():
            tied |= dict.fromkeys(_out_of_line(tied), Tied(Tie.LOOSE))
        found: dict[Claim, Tie] = {}
        for claim in self.claims:
            owning = {s for s in self.sources if claim in self.listing(s).owners}
            is_listed = claim.record.kind != "sentence" and any(
                self._is_given_for_a_name(claim, s) for s in owning
            )
            # What stands beside a name is not vouched for by a table that does not know that name.
            ties = [
                min(
                    in_tables[s][claim].tie,
                    Tie.RIGHT if s.is_sure and (s in owning or not is_listed) else Tie.LOOSE,
                )
                for s in self.sources
            ]
            best = max(ties, default=Tie.WRONG) or self._across_tables(claim, owning)
            found[claim] = (
                best if best is Tie.RIGHT else max(best, self._outside_tables(claim, is_listed, found))
            )
        return found

    def _across_tables(self, claim: Claim, owning: set[Source]) -> Tie:
        """A change between two files may be true, but nothing says which of them is the earlier."""
        numbers = [
            number
            for source in owning
            if (entry := self.listing(source).owners[claim][0]).row is not None
            for at in source.index.measures
            for number in source.index.numbers(entry.rows, at)
        ]
        pairs = permutations(numbers, 2) if len(owning) > 1 else ()
        changes = (100 * (b - a) / a if claim.figure.unit == "%" else b - a for a, b in pairs if a)
        return Tie(any(states(claim, change) for change in changes))

    def _is_given_for_a_name(self, claim: Claim, source: Source) -> bool:
        entry, is_sure = self.listing(source).owners[claim]
        return is_sure and entry.record is claim.record and entry.row is not None

    def _outside_tables(self, claim: Claim, is_listed: bool, earlier: Mapping[Claim, Tie]) -> Tie:
        figure = claim.figure
        if claim.is_bound and any(restates(claim, bound) for bound in self._bounds):
            return Tie.RIGHT
        # A count in words may be of rows that its sentence picks out.
        floor = Tie(figure.is_spelled and not figure.unit)
        free = max((restates(claim, source) for source in self._free), default=Tie.WRONG)
        best = max(free, states_day(figure, day_of(self.today)), self._adds_up(claim, earlier))
        if is_listed and figure.kind != "code":
            best = min(best, Tie(figure.kind != "date"))
        in_prose = self._prose.tie(claim)
        if is_listed and in_prose and not self._prose.goes_with(claim):
            in_prose = Tie.LOOSE
        if figure.kind == "code" and not best and not in_prose:
            # Q4 and A4 are words rather than references.
            return Tie.RIGHT if figure.code in self._codes else Tie(len(figure.text) <= 3)
        return max(best, in_prose, floor)

    def _adds_up(self, claim: Claim, earlier: Mapping[Claim, Tie]) -> Tie:
        """A total or an average of the figures above it."""
        if claim.figure.kind != "number" or not claim.measure:
            return Tie.WRONG
        columns: dict[object, list[Decimal]] = defaultdict(list)
        # A sum is no surer than its least sure term.
        for least in (Tie.RIGHT, Tie.LOOSE):
            for other, tie in earlier.items():
                figure = other.figure
                is_term = tie is least and figure.kind == "number" and not other.measure
                if is_term and same_unit(figure.unit, claim.figure.unit):
                    columns[other.label, figure.unit, figure.step].append(figure.value)
            divide = claim.measure == "average"
            sums = (sum(ns, Decimal(0)) / (len(ns) if divide else 1) for ns in columns.values() if ns[1:])
            if found := max((states(claim, total) for total in sums), default=Tie.WRONG):
                return min(found, least)
        return Tie.WRONG

    @cached_property
    def _bounds(self) -> list[Figure]:
        found = claims_of([Record("sentence", self.asked, 0, 0)], {}, decimal_mark(self.asked)).popitem()[1]
        return [claim.figure for claim in found if claim.is_bound]

    @cached_property
    def _free(self) -> list[Figure]:
        headings = [title_of(column) for source in self.sources for column in source.table.columns]
        files = [path.rpartition("/")[2].rpartition(".")[0] for path in self.documents]
        lines = [*self.given.splitlines(), *(h for h in headings if not h.startswith("column ")), *files]
        return [figure for line in lines for figure in scan(line.replace("_", " "), decimal_mark(line))]

    @cached_property
    def _codes(self) -> set[str]:
        texts = [self.asked, *self.documents]
        return {figure.code for text in texts for figure in scan(text)}

    @cached_property
    def _prose(self) -> Prose:
        return Prose(
            {path: text for path, document in self.documents.items() if (text := _around_tables(document))}
        )


def _around_tables(document: Document) -> str:
    if not document.grids:
        return document.text
    from orkeon.runtime.data.grid_text import table_text

    laid_out = {line for grid in document.grids for line in table_text(grid).splitlines()}
    lines = document.text.splitlines()
    if not laid_out.isdisjoint(lines):
        return "\n".join(line for line in lines if line not in laid_out)
    # JSON and XML keep their own syntax, so their cells are told apart from the rest by value.
    cells = {cell for grid in document.grids for row in grid.rows for cell in row}
    in_cells = {figure.text for cell in cells for figure in scan(cell)}
    return "; ".join(figure.text for figure in scan(document.text) if figure.text not in in_cells)


def _out_of_line(tied: Mapping[Claim, Tied]) -> Iterator[Claim]:
    """Figures in the same place of like items must come from one column: `Hinge: 50`, `Handle: 8`."""
    records: dict[Record, list[Claim]] = defaultdict(list)
    for claim in tied:
        if claim.record.kind in ("row", "item") and claim.figure.kind in ("number", "date"):
            records[claim.record].append(claim)
    slots: dict[object, list[Claim]] = defaultdict(list)
    for record, claims in records.items():
        for at, claim in enumerate(claims):
            if tied[claim].places:
                slots[
                    record.block, len(claims), at, claim.figure.kind, claim.label, claim.before, claim.after
                ].append(claim)
    for claims in slots.values():
        if not frozenset.intersection(*(tied[claim].places for claim in claims)):
            yield from claims
