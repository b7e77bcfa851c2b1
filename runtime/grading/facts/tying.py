"""Ties a figure to a cell of a table, or to something worked out from its cells."""

from datetime import date
from decimal import Decimal
from functools import cached_property

from attrs import define

from orkeon.grammar.frozen import frozen
from orkeon.grammar.phrases.vocabulary import content_of, is_money, title_of, words_for
from orkeon.grammar.units import is_currency
from orkeon.runtime.grading.facts.arithmetic import counts_rows, derives, sums_up
from orkeon.runtime.grading.facts.claims import Claim
from orkeon.runtime.grading.facts.figures import Figure, in_cell
from orkeon.runtime.grading.facts.index import RowSet
from orkeon.runtime.grading.facts.listed_rows import FEW_ROWS, Entry, Listing
from orkeon.runtime.grading.facts.stating import Tie, best_of, day_of, restates, states_day

_EXTREMES = {"descending": max, "ascending": min}


@frozen
class Tied:
    tie: Tie
    # The columns of its own row that hold it.
    places: frozenset[int] = frozenset()


@define(slots=False)
class TableTies:
    """Ties the figures of one output to one table."""

    listing: Listing
    today: date

    def tie(self, claim: Claim) -> Tied:
        index = self.listing.index
        if claim not in self.listing.owners:
            alone = self._in_rows(claim, index.everything) if len(index.rows) == 1 else Tied(Tie.WRONG)
            return alone if alone.tie else Tied(self._unowned(claim))
        entry, is_sure = self.listing.owners[claim]
        is_sum = claim.measure and len(entry.group) > 1 and not self._heads_a_column(claim)
        found = Tied(Tie.WRONG) if is_sum else self._in_rows(claim, entry.rows)
        if entry.row is None and len(entry.group) > FEW_ROWS and claim.figure.kind == "number":
            # Among a region's many rows, some cell is any small number by chance.
            found = Tied(min(found.tie, Tie.LOOSE))
        if found.tie is Tie.RIGHT:
            return found
        best = max(
            found.tie,
            sums_up(index, claim, entry.group, self.listed),
            derives(index, claim, entry, self.today),
        )
        if claim.record is not entry.record or not is_sure:
            # It may not be about that row at all.
            free = self._unowned(claim)
            best = max(best, free if free is Tie.RIGHT or not is_sure else Tie.WRONG)
        elif claim.record.kind in ("sentence", "heading") or self._is_aside(claim, entry):
            whole = self._of_the_whole(claim)
            is_said = claim.is_of_the_whole or counts_rows(index, claim) or entry.row is None
            best = max(best, whole if is_said else min(whole, Tie.LOOSE))
            if not best and self._is_aside(claim, entry):
                best = self._anywhere(claim)
        return Tied(best)

    def _is_aside(self, claim: Claim, entry: Entry) -> bool:
        """`Norda sells it at 3, against 4 elsewhere`: a further figure, that says what it is about."""
        index = self.listing.index
        others = (other for other in entry.claims if other is not claim and other.figure.kind == "number")
        is_free = not claim.label and claim.says_more and not index.labelled(claim)
        return is_free and any(self._in_rows(other, entry.rows).tie for other in others)

    def _heads_a_column(self, claim: Claim) -> bool:
        index, cue = self.listing.index, words_for(f"measure {claim.measure}")
        is_column = any(content_of(title_of(index.columns[at])) & cue for at in index.labelled(claim))
        return is_column and not cue.isdisjoint((*claim.label, *claim.before))

    def _in_rows(self, claim: Claim, rows: RowSet) -> Tied:
        index = self.listing.index
        labelled = index.labelled(claim)
        places = labelled or range(len(index.columns))
        ties = {at: best_of(index.holds(claim, row, at) for row in rows) for at in places}
        best = max(ties.values())
        found = frozenset(at for at in places if ties[at] == best)
        if best is Tie.RIGHT and not labelled and claim.says_more and self._has_rivals(claim, found):
            return Tied(Tie.LOOSE, found)
        return Tied(best, found) if best else Tied(best)

    def _has_rivals(self, claim: Claim, found: frozenset[int]) -> bool:
        """Whether the words beside it, which name no column, could as well mean another one."""
        index, at = self.listing.index, min(found)
        column = index.columns[at]
        kin = index.dated if at in index.dated else index.measures if at in index.measures else []
        rivals = [
            index.columns[other] for other in kin if other not in found and other not in index.family(at)
        ]
        if is_currency(claim.figure.unit) and is_money(column):
            rivals = [rival for rival in rivals if is_money(rival)]
        return any((rival.type, rival.unit) == (column.type, column.unit) for rival in rivals)

    @cached_property
    def listed(self) -> RowSet:
        entries = self.listing.exact or [
            entry for entry in self.listing.entries if entry.record.kind != "sentence"
        ]
        return frozenset(row for entry in entries for row in entry.rows)

    @cached_property
    def _lists(self) -> dict[int, tuple[int, RowSet]]:
        """For each list or table, its first line and its rows."""
        found: dict[int, tuple[int, set[int]]] = {}
        for entry in self.listing.exact:
            found.setdefault(entry.record.block, (entry.record.line, set()))[1].update(entry.rows)
        return {block: (line, frozenset(rows)) for block, (line, rows) in found.items()}

    def near(self, claim: Claim) -> list[RowSet]:
        """The rows of the lists just above and below it."""
        above = [rows for line, rows in self._lists.values() if line <= claim.record.line]
        below = [rows for line, rows in self._lists.values() if line > claim.record.line]
        return above[-1:] + below[:1]

    def _of_the_whole(self, claim: Claim) -> Tie:
        groups = dict.fromkeys([self.listing.index.everything, self.listed, *self.near(claim)])
        if claim in self.listing.owners:
            own = self.listing.owners[claim][0].group
            groups = dict.fromkeys(rows & own for rows in groups) | (
                groups if self._may_be_whole(claim) else {}
            )
        return best_of(sums_up(self.listing.index, claim, rows, self.listed) for rows in groups if rows)

    def _may_be_whole(self, claim: Claim) -> bool:
        """`Overdue total: 5,915` is not the total of everything, but `3 of 5 are overdue` counts it."""
        entry = self.listing.owners[claim][0]
        is_inherited = claim.record is not entry.record
        return is_inherited or entry.row is not None or claim.is_of_the_whole or claim.figure.is_bare

    def _unowned(self, claim: Claim) -> Tie:
        index = self.listing.index
        if (whole := self._of_the_whole(claim)) is Tie.RIGHT:
            return whole
        for order, pick in _EXTREMES.items():
            if claim.has(*(f"extreme {order} {kind}" for kind in ("number", "money"))):
                columns = (
                    (at, index.numbers(index.everything, at))
                    for at in index.labelled(claim) or index.measures
                )
                whole = max(whole, best_of(index.amounts_to(claim, pick(ns), at) for at, ns in columns if ns))
        return whole if claim.measure and claim.figure.kind == "number" else max(whole, self._anywhere(claim))

    def _anywhere(self, claim: Claim) -> Tie:
        """A value of some row, with nothing to say which. A year or a month of the table needs no row."""
        index, figure = self.listing.index, claim.figure
        days = (day for at in index.dated for day in index.values[at] if isinstance(day, date))
        if best_of(states_day(figure, day_of(day)) for day in days):
            return Tie.RIGHT if figure.is_bare or not figure.days[0][2] else Tie.LOOSE
        numbers = ((number, at) for at in index.measures for number in index.values[at])
        found = best_of(index.amounts_to(claim, n, at) for n, at in numbers if isinstance(n, int | Decimal))
        return min(found or best_of(restates(claim, source) for source in self._in_texts), Tie.LOOSE)

    @cached_property
    def _in_texts(self) -> list[Figure]:
        cells = (cell for column in self.listing.index.values for cell in column if isinstance(cell, str))
        return [figure for cell in cells for figure in in_cell(cell)]
