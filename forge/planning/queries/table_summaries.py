"""What the planner is shown of the tables: columns, types, example values and likely joins."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import permutations

from attrs import evolve
from sqlglot import exp, parse_one

from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import Column, TableStep
from orkeon.grammar.texts import Wording
from orkeon.grammar.words import words
from orkeon.rules.mentions import Mentions, stems
from orkeon.rules.planning import doubts, is_literal, objections, speaks_of
from orkeon.runtime.data.values import Cell, Table

PROFILED_ROWS = 20_000
_LISTED_VALUES = 6
_LONGEST_EXAMPLE = 30
_LONGEST_FLAG = 3
_TYPE_NAMES = {"text": "", "integer": " int"}


@frozen
class Join:
    """Each row of `many` points to a row of `one`. The two may also match one for one."""

    many: str
    one: str
    columns: tuple[tuple[str, str], ...]

    @property
    def condition(self) -> str:
        return " AND ".join(f"{self.many}.{left} = {self.one}.{right}" for left, right in self.columns)


def literal(text: str) -> str:
    return exp.Literal.string(text).sql("duckdb")


class Shapes:
    def __init__(
        self, tables: Mapping[str, Table], need: str, balances: tuple[str, ...] = (), earlier: str = ""
    ) -> None:
        """`balances` are the columns that code added, of which it matters whether they are zero.

        With an `earlier` query, the need is a change to it, and answers only for what it changes.
        """
        self.tables, self.balances, self.earlier = tables, balances, earlier
        self.need = Mentions(need)
        self._rows = {name: table.rows[:PROFILED_ROWS] for name, table in tables.items()}

    def cells(self, table: str, column: str) -> list[Cell]:
        at = self.tables[table].names.index(column)
        return [row[at] for row in self._rows[table]]

    @cached_property
    def columns(self) -> dict[str, tuple[Column, ...]]:
        """Beside a category's values, a column of names has those that the need mentions."""
        return {
            name: tuple(self._with_values(name, column) for column in table.columns)
            for name, table in self.tables.items()
        }

    @cached_property
    def wording(self) -> Mentions:
        """The need's own words, less the names of the data."""
        columns = (column for own in self.columns.values() for column in own)
        names = (name for column in columns for name in (column.name, *column.values) if len(name) > 3)
        return self.need.without([*(word for name in self.tables for word in words(name)), *names])

    def says(self, *lists: str) -> bool:
        return speaks_of(self.wording, *lists)

    @cached_property
    def joins(self) -> tuple[Join, ...]:
        found: dict[frozenset[str], Join] = {}
        for many, one in permutations(self.tables, 2):
            if join := next(self._joins(many, one), None):
                found.setdefault(frozenset((many, one)), join)
        return tuple(found.values())

    def objections(self, sql: str, *, is_empty: bool = False) -> tuple[str, ...]:
        found = objections(self.need.text, self._steps, sql, is_empty=is_empty)
        if self.earlier and parse_one(sql, read="duckdb") == self._earlier_tree:
            found += (Wording("planning.unchanged"),)
        return tuple(reason for reason in found if reason not in self._inherited)

    @cached_property
    def is_literal(self) -> bool:
        return is_literal(self.need.text, self._steps)

    def doubts(self, sql: str) -> tuple[str, ...]:
        found = doubts(self.need.text, self._steps, sql, self._states)
        return tuple(reason for reason in found if reason not in self._inherited)

    @cached_property
    def _earlier_tree(self) -> exp.Expr:
        return parse_one(self.earlier, read="duckdb")

    @cached_property
    def _inherited(self) -> set[str]:
        """What the earlier query does of which the change says nothing."""
        if not self.earlier:
            return set()
        return {*objections("", self._steps, self.earlier), *doubts("", self._steps, self.earlier)}

    @cached_property
    def _states(self) -> list[str]:
        columns = ((name, column) for name, own in self.columns.items() for column in own)
        return [column.name for name, column in columns if self._is_state(name, column)]

    @cached_property
    def _steps(self) -> list[TableStep]:
        return [
            TableStep(name, "", columns=own, row_key=self.tables[name].key)
            for name, own in self.columns.items()
        ]

    def described(self) -> str:
        lines = [
            f"{name}: {', '.join(self._described(name, column) for column in columns)} "
            f"[{len(self.tables[name].rows)} rows]"
            for name, columns in self.columns.items()
        ]
        return "\n".join([*lines, *(f"Join: {join.condition}" for join in self.joins)])

    def _is_state(self, table: str, column: Column) -> bool:
        """Whether it tells how far a row has got: a status, a yes or no, or a date that is still to come."""
        if column.type in ("date", "datetime"):
            return None in self.cells(table, column.name)
        is_flag = len(column.values) == 2 and all(len(value) <= _LONGEST_FLAG for value in column.values)
        return column.type == "boolean" or is_flag or speaks_of(Mentions(column.name), "state_word")

    def _with_values(self, table: str, column: Column) -> Column:
        if column.type != "text" or column.values:
            return column
        names = (str(cell) for cell in dict.fromkeys(self.cells(table, column.name)) if cell)
        return evolve(column, values=tuple(filter(self.need.names_value, names)))

    def _described(self, table: str, column: Column) -> str:
        is_category = any(other == column and other.values for other in self.tables[table].columns)
        if is_category and len(column.values) <= _LISTED_VALUES:
            return f"{column.name} ({'|'.join(map(literal, column.values))})"
        if column.type != "text":
            gaps = " or empty" if None in self.cells(table, column.name) else ""
            return column.name + _TYPE_NAMES.get(column.type, f" {column.type}") + gaps
        named = [value for value in column.values if self.need.names(value)]
        examples = named or [str(cell) for cell in self.cells(table, column.name) if cell][:1]
        shown = "|".join(literal(example[:_LONGEST_EXAMPLE]) for example in examples[:_LISTED_VALUES])
        return f"{column.name} ({shown}|…)" if shown else column.name

    def _joins(self, many: str, one: str) -> Iterator[Join]:
        """By the key's own columns if both tables have them, else by a column whose values point to it."""
        key = self.tables[one].key
        if len(key) > 1 and set(key) <= set(self.tables[many].names):
            yield Join(many, one, tuple((name, name) for name in key))
        scored = []
        for right in self.tables[one].columns:
            targets = self.cells(one, right.name)
            known = set(targets)
            if right.type not in ("text", "integer") or len(known) < len(targets):
                continue
            for left in self.tables[many].columns:
                values = set(self.cells(many, left.name)) - {None} if left.type == right.type else set()
                share = len(values & known) / max(1, min(len(values), len(known)))
                is_alike = bool(set(stems(left.name).split()) & set(stems(f"{right.name} {one}").split()))
                # Small whole numbers overlap by chance, so their names must agree as well.
                if share >= 0.5 and (is_alike or right.type == "text"):
                    scored.append((right.name in key, is_alike, share, left.name, right.name))
        if scored:
            yield Join(many, one, (max(scored)[3:],))
