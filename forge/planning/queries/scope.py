"""The rows that a query starts from, their columns, and what the need says of those."""

import re
from collections import Counter
from functools import cached_property
from itertools import permutations

from orkeon.forge.planning.queries.table_summaries import Shapes
from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import Column
from orkeon.rules.planning import phrases
from orkeon.runtime.data.headings import unit_in

# Past this many columns of one type, only those that the need names are paired.
_MOST_PAIRED = 6


@frozen
class Field:
    table: str
    column: Column
    # As the model and the SQL spell it: with its table when two have that name.
    sql: str
    # What then tells it from the other: "May", for prices_may beside prices_june.
    edition: str = ""

    @property
    def is_date(self) -> bool:
        return self.column.type in ("date", "datetime")

    @property
    def title(self) -> str:
        heading = self.column.heading or self.column.name
        if unit_in(heading):  # the cells show it
            heading = re.sub(r"\s*\([^()]*\)$", "", heading)
        return f"{heading} ({self.edition})" if self.edition else heading

    def compares_with(self, other: "Field") -> bool:
        return len({self.column.unit, other.column.unit} - {""}) < 2


@frozen
class Source:
    sql: str
    tables: tuple[str, ...]
    condition: str = ""
    # The columns of the second table that only repeat the first one's.
    repeated: tuple[str, ...] = ()
    # The tables whose rows the join may give more than once.
    multiplied: tuple[str, ...] = ()


def sources(shapes: Shapes) -> dict[str, Source]:
    """Each table, each likely join, and the rows that a join leaves out if the need denies something."""
    found = {name: Source(name, (name,)) for name in shapes.tables}
    for join in shapes.joins:
        alike = [left for left, right in join.columns if left == right]
        link = f"USING ({', '.join(alike)})" if len(alike) == len(join.columns) else f"ON {join.condition}"
        repeated = tuple(right for _, right in join.columns)
        keys = list(zip(*(shapes.cells(join.many, left) for left, _ in join.columns), strict=True))
        multiplied = (join.one,) if len(set(keys)) < len(keys) else ()
        both = Source(f"{join.many} JOIN {join.one} {link}", (join.many, join.one), "", repeated, multiplied)
        for own, other in permutations(both.tables):
            found[f"{own} with {other}"] = both
            lacking = f"NOT EXISTS (SELECT 1 FROM {other} WHERE {join.condition})"
            if shapes.says("negative_word", "unmatched_word"):
                found[f"{own} without {other}"] = Source(own, (own,), lacking)
    return found


class Scope:
    def __init__(self, shapes: Shapes, source: Source) -> None:
        self.shapes, self.source = shapes, source
        own = [
            (table, column)
            for table in source.tables
            for column in shapes.columns[table]
            if table == source.tables[0] or column.name not in source.repeated
        ]
        uses = Counter(column.name for _, column in own)
        self.fields = tuple(
            Field(table, column, column.name)
            if uses[column.name] == 1
            else Field(table, column, f"{table}.{column.name}", _edition(table, source.tables))
            for table, column in own
        )
        self.wording, self.says = shapes.wording, shapes.says

    def typed(self, *types: str) -> list[Field]:
        return [field for field in self.fields if field.column.type in types]

    @cached_property
    def numbers(self) -> list[Field]:
        numbers = self.typed("integer", "decimal")
        return [field for field in numbers if field.column.name not in self.shapes.tables[field.table].key]

    def pairs(self, fields: list[Field]) -> list[tuple[Field, Field]]:
        return list(
            permutations(sorted(fields, key=lambda field: not self.is_named(field))[:_MOST_PAIRED], 2)
        )

    def is_named(self, field: Field, after: str = "") -> bool:
        """A need's "customer" may mean `customer_name`, or a column that names the rows of `customers`."""
        name = field.column.name
        names = [name, *(part for part in name.split("_") if len(part) > 3)]
        if self.is_label(field):
            names.append(field.table)
        return any(self.shapes.need.names(f"{after} {name}") for name in names)

    def is_led(self, field: Field) -> bool:
        """Whether the need names it after "per", "by" or the like."""
        return any(self.is_named(field, word) for word in (*phrases("per_word"), *phrases("by_word")))

    def is_label(self, field: Field) -> bool:
        return field in self._labels

    @cached_property
    def _labels(self) -> list[Field]:
        columns = ((field, self.shapes.cells(field.table, field.column.name)) for field in self.typed("text"))
        return [field for field, cells in columns if len(set(cells)) == len(cells)]


def _edition(table: str, tables: tuple[str, ...]) -> str:
    others = {word for other in tables if other != table for word in other.split("_")}
    return " ".join(word for word in table.split("_") if word not in others).capitalize() or table
