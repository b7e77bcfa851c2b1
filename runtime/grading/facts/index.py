"""A table made ready for looking up what an output says about it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cached_property

from orkeon.grammar.numbers import parse_number
from orkeon.grammar.phrases.vocabulary import (
    BY_SYNONYM,
    LINKS,
    content_of,
    fit,
    is_money,
    means,
    sense,
    stems_of,
    title_of,
    words_for,
)
from orkeon.grammar.units import is_currency
from orkeon.grammar.words import identifier
from orkeon.runtime.data.headings import is_label
from orkeon.runtime.data.values import Cell, Row, Table
from orkeon.runtime.grading.facts.claims import Claim
from orkeon.runtime.grading.facts.figures import in_cell
from orkeon.runtime.grading.facts.stating import Tie, day_of, restates, same_unit, states, states_day
from orkeon.runtime.grading.facts.value_finder import NameFinder, Words, words_of

RowSet = frozenset[int]


def place_of(table: Table, name: str) -> int | None:
    for same in (str, identifier):
        for at, column in enumerate(table.columns):
            if same(name) in (same(title_of(column)), column.name):
                return at
    return None


def measures_of(table: Table) -> list[int]:
    """The columns that it makes sense to add up."""
    return [at for at, c in enumerate(table.columns) if c.type in ("integer", "decimal") and not is_label(c)]


def is_number(cell: Cell) -> bool:
    return isinstance(cell, int | Decimal) and not isinstance(cell, bool)


class TableIndex:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.columns = table.columns
        self.measures = measures_of(table)
        self.dated = [at for at, column in enumerate(table.columns) if column.type in ("date", "datetime")]
        self.key = [table.names.index(name) for name in table.key]
        self._labels: dict[Claim, list[int]] = {}
        self._sums: dict[tuple[RowSet, int], list[Decimal]] = {}

    @cached_property
    def rows(self) -> list[Row]:
        """A row that is gone from a watched table still goes by its old name."""
        names = self.table.names
        old = {
            at: names.index(f"{name}_before") for at, name in enumerate(names) if f"{name}_before" in names
        }
        old = {at: before for at, before in old.items() if self.columns[at].type == "text"}
        if not old:
            return list(self.table.rows)
        return [
            tuple(row[old[at]] if cell is None and at in old else cell for at, cell in enumerate(row))
            for row in self.table.rows
        ]

    @cached_property
    def everything(self) -> RowSet:
        return frozenset(range(len(self.rows)))

    @cached_property
    def values(self) -> list[dict[Cell, RowSet]]:
        """For each column, the rows that hold each value."""
        found: list[dict[Cell, list[int]]] = [defaultdict(list) for _ in self.columns]
        for number, row in enumerate(self.rows):
            for column, cell in zip(found, row, strict=True):
                if cell is not None:
                    column[cell].append(number)
        return [{cell: frozenset(rows) for cell, rows in column.items()} for column in found]

    @cached_property
    def names(self) -> dict[Words, dict[int, RowSet]]:
        """For each text, the rows that hold it in each column."""
        found: dict[Words, dict[int, RowSet]] = defaultdict(dict)
        for at, values in enumerate(self.values):
            for cell, rows in values.items():
                for name in _spellings(cell) if isinstance(cell, str) else ():
                    found[name][at] = found[name][at] | rows if at in found[name] else rows
        return dict(found)

    @cached_property
    def finder(self) -> NameFinder:
        return NameFinder(self.names)

    @cached_property
    def naming(self) -> set[int]:
        """The columns of which one value is enough to know that a row is meant."""
        return set(self.key) | {
            at
            for at, column in enumerate(self.columns)
            if column.type == "text" and len(self.values[at]) * 10 >= len(self.rows) * 9
            # In a few rows, even a status may differ each time.
            if not means(column, "status", "category", "priority", "type")
        }

    @cached_property
    def nouns(self) -> set[str]:
        """What its rows are called."""
        keys = (title_of(self.columns[at]) for at in self.key)
        said = {*stems_of(" ".join([self.table.name, *keys])), *words_for("row")}
        return set(map(sense, said - LINKS)) - {"number", "date"}

    @cached_property
    def _currency_column(self) -> int | None:
        texts = [at for at, column in enumerate(self.columns) if column.type == "text" and self.values[at]]
        return next((at for at in texts if all(is_currency(str(cell)) for cell in self.values[at])), None)

    @cached_property
    def _fractions(self) -> set[int]:
        return {at for at in self.measures if all(abs(n) <= 1 for n in self.numbers(self.everything, at))}

    def numbers(self, rows: RowSet, at: int) -> list[Decimal]:
        if (rows, at) not in self._sums:
            cells = (self.rows[row][at] for row in rows)
            self._sums[rows, at] = [Decimal(cell) for cell in cells if isinstance(cell, int | Decimal)]
        return self._sums[rows, at]

    def labelled(self, claim: Claim) -> list[int]:
        """The columns that the words around a figure name, of those that could hold it."""
        if claim not in self._labels:
            self._labels[claim] = self._labelled(claim)
        return self._labels[claim]

    def _labelled(self, claim: Claim) -> list[int]:
        numbers = [at for at, column in enumerate(self.columns) if column.type in ("integer", "decimal")]
        places = self.dated if claim.figure.kind == "date" else numbers
        if claim.figure.unit == "%":
            places = [at for at in places if claim.label or self.is_rate(at)]
        for words in (claim.label, claim.before, claim.after):
            # `ticket 4101` is a reference, and `3 tickets` a count.
            able = [at for at in places if words is not claim.after or not is_label(self.columns[at])]
            scores = {at: self._score(words, at) for at in able}
            if any(scores.values()):
                return self._now_or_before([at for at in able if scores[at] == max(scores.values())], claim)
        return []

    def _score(self, words: Iterable[str], at: int) -> float:
        heading = title_of(self.columns[at])
        said = set(words) - LINKS
        if not content_of(heading) & words_for("measure total"):
            said -= words_for("measure total")
        if is_label(self.columns[at]) and not content_of(heading) <= said:
            return 0
        ranks = [rank for word in said if (rank := fit([word], heading))]
        whole = 0.5 if content_of(heading) <= said else 0
        return sum(0.1 if rank == BY_SYNONYM else 1 for rank in ranks) + whole

    def family(self, at: int) -> list[int]:
        """In a table of changes, a column with what it was before and the difference."""
        base = re.sub("_(before|difference)$", "", self.columns[at].name)
        kin = (base, f"{base}_before", f"{base}_difference")
        return [self.table.names.index(name) for name in kin if name in self.table.names]

    def _now_or_before(self, places: list[int], claim: Claim) -> list[int]:
        family = self.family(places[0])
        if not family[1:] or places != family[:1]:
            return places
        if claim.lead in words_for("cue from"):
            return family[1:2]
        return places if claim.lead in words_for("cue to") or claim.lead in ("→", "->") else family

    def is_rate(self, at: int) -> bool:
        column = self.columns[at]
        return column.unit == "%" or (
            not column.unit and bool(content_of(title_of(column)) & words_for("cue rate"))
        )

    def holds(self, claim: Claim, row: int, at: int) -> Tie:
        cell, figure = self.rows[row][at], claim.figure
        if isinstance(cell, str):
            return max((restates(claim, source) for source in in_cell(cell)), default=Tie.WRONG)
        if isinstance(cell, datetime) and figure.kind == "code":
            return Tie.RIGHT if figure.code == f"{cell.hour}:{cell:%M}" else Tie.WRONG
        if isinstance(cell, date):
            return states_day(figure, day_of(cell))
        if isinstance(cell, timedelta):
            hours, minutes = divmod(int(cell.total_seconds()) // 60, 60)
            is_same = figure.code == f"{hours}:{minutes:02}"
            return Tie.RIGHT if is_same else states(claim, hours + Decimal(minutes) / 60)
        if cell is None or isinstance(cell, bool):
            return Tie.WRONG
        own = self._currency_column
        currency = self.rows[row][own] if own is not None and is_money(self.columns[at]) else None
        if not same_unit(figure.unit, str(currency or "")):
            return Tie.WRONG
        return self.amounts_to(claim, cell, at)

    def rows_holding(self, claim: Claim, among: RowSet, places: Sequence[int] = ()) -> set[int]:
        """Those with that very number or day, found without going through them all."""
        figure = claim.figure
        found: list[RowSet] = []
        for at in places or self.labelled(claim) or (self.dated if figure.days else self.measures):
            if figure.days and at in self.dated:
                days = ((day, rows) for day, rows in self.values[at].items() if isinstance(day, date))
                found += (rows for day, rows in days if states_day(figure, day_of(day)) is Tie.RIGHT)
            elif figure.kind == "number":
                found.append(self.values[at].get(figure.value, frozenset()))
        return {row for rows in found for row in among & rows}

    def amounts_to(self, claim: Claim, value: Decimal | int, at: int) -> Tie:
        """Against a number of that column, or one worked out from it."""
        column, unit = self.columns[at], claim.figure.unit
        if at not in self.measures:
            return Tie.RIGHT if claim.figure.is_bare and claim.figure.value == value else Tie.WRONG
        if column.unit or not unit:
            return states(claim, value) if same_unit(unit, column.unit) else Tie.WRONG
        if unit == "%":
            if is_money(column) and not self.is_rate(at):
                return Tie.WRONG
            is_fraction = at in self._fractions
            tie = states(claim, value * 100 if is_fraction else value)
            return tie if is_fraction or self.is_rate(at) else min(tie, Tie(column.type == "decimal"))
        if is_currency(unit):
            has_money = any(is_money(self.columns[other]) for other in self.measures)
            may_be = is_money(column) or column.type == "decimal" or not has_money
            return states(claim, value) if may_be else Tie.WRONG
        return Tie.WRONG if is_money(column) else states(claim, value)


def _spellings(cell: str) -> set[Words]:
    """No number or date is a name. `DUPONT, Marie` is also Marie Dupont."""
    is_dated = (
        any(figure.kind == "date" and figure.text == cell for figure in in_cell(cell))
        if cell[-1:].isdigit()
        else False
    )
    if len(cell) < 2 or is_dated or not re.search(r"[^\W\d_]", cell) or parse_number(cell) is not None:
        return set()
    last, _, first = cell.partition(", ")
    return {words_of(cell), words_of(f"{first} {last}")} - {()}
