"""Whether two queries give the same answer, and not merely by the luck of the sample."""

from collections import Counter
from datetime import date, timedelta
from decimal import Decimal
from random import Random

from attrs import evolve

from orkeon.forge.planning.queries.table_summaries import Shapes
from orkeon.grammar.ir import Column
from orkeon.runtime.data.values import Cell, Table

_SHUFFLED_ROWS = 2000
# One cell in so many is moved onto a bound or into another year.
_DISTURBED = 7


def same_answer(full: Table, other: Table, *, ordered: bool) -> bool:
    """Each column of `other` must be one of `full`, which may show more of the same rows."""
    if len(full.rows) != len(other.rows):
        return False
    ours, theirs = _columns(full), _columns(other)
    paired = [next((own for own in ours if Counter(own) == Counter(column)), None) for column in theirs]
    if None in paired:
        return False
    left, right = list(zip(*filter(None, paired), strict=True)), list(zip(*theirs, strict=True))
    return left == right if ordered else Counter(left) == Counter(right)


def shuffled(shapes: Shapes, today: date) -> dict[str, Table]:
    """The same values in other combinations, some of them on the need's own bounds."""
    dice = Random(0)
    joined = {name for join in shapes.joins for pair in join.columns for name in pair}
    tables = {}
    for name, table in shapes.tables.items():
        columns = []
        for column in table.columns:
            cells = shapes.cells(name, column.name)[:_SHUFFLED_ROWS]
            if column.name not in (*table.key, *joined):
                for at in range(0, len(cells), _DISTURBED):
                    cells[at] = _disturbed(cells[at], column, shapes, today, dice)
                dice.shuffle(cells)
            columns.append(cells)
        tables[name] = evolve(table, rows=tuple(zip(*columns, strict=True)))
    return tables


def _disturbed(cell: Cell, column: Column, shapes: Shapes, today: date, dice: Random) -> Cell:
    if isinstance(cell, date) and column.type == "date":
        return dice.choice([cell - timedelta(days=365), today + timedelta(days=dice.randint(-40, 40))])
    if column.type == "decimal" and shapes.need.numbers and dice.random() < 0.3:
        return dice.choice(shapes.need.numbers)
    return cell


def _columns(table: Table) -> list[tuple[Cell, ...]]:
    return [tuple(map(_rounded, column)) for column in zip(*table.rows, strict=True)]


def _rounded(cell: Cell) -> Cell:
    """One query may round an average and the other not."""
    return round(cell, 1) if isinstance(cell, Decimal) else cell
