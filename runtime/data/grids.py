"""From cells as someone laid them out to tables, and from a table to text."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate, chain, pairwise
from unicodedata import normalize

from attrs import evolve

from orkeon.grammar.numbers import decimal_mark_of, parse_number
from orkeon.runtime.data.grid_text import one_line, table_text
from orkeon.runtime.data.group_labels import filled_down
from orkeon.runtime.data.headers import SEARCH_ROWS, Row, column_names, figure_kind, filled, find_header
from orkeon.runtime.data.limits import require_cells
from orkeon.runtime.data.sheet_layout import Block, Sheet, find_blocks
from orkeon.runtime.data.values import Document, Grid

_MAX_FORM_ROWS = 30
# How exports stop Excel from dropping zeros: a whole cell such as ="007".
_KEPT_AS_TEXT = re.compile(r'(?<![^\x1f\n])="([^"\x1f\n]*)"(?![^\x1f\n])')
_FULL_WIDTH = re.compile("[\uff0e\uff10-\uff19\uff21-\uff3a\uff41-\uff5a]")


def grid_document(
    name: str, grid: Sequence[Row], has_header: bool = True, decimal_mark: str = ""
) -> Document:
    """The tables among these cells. Titles, totals and notes are set aside, and stay in the text."""
    require_cells(len(grid) * max(map(len, grid), default=0))
    rows = [[plain(cell).strip() for cell in row] for row in grid]
    if not any(map(any, rows)):
        return Document("")
    if not has_header:
        used = tuple(sorted({at for row in rows for at in filled(row)}))
        grids = [_grid(name, rows, Block((), range(1, len(rows) + 1), used, ()), decimal_mark)]
    elif form := _form(rows):
        labels, values = zip(*form, strict=True)
        text = "\n".join(f"{label}: {one_line(value)}" for label, value in form)
        return Document(text, (Grid(name, column_names(labels), (values,), decimal_mark),))
    else:
        grids = [
            _grid(name, side, block, decimal_mark)
            for side in _sides(rows)
            for block in find_blocks(_sheet(side, decimal_mark))
        ]
    return Document("\n\n".join(map(_text, grids)), numbered(grids))


def numbered(grids: Sequence[Grid]) -> tuple[Grid, ...]:
    """The second table of the sheet Sales is `Sales 2`."""
    return tuple(evolve(grid, name=f"{grid.name} {at + 1}") if at else grid for at, grid in enumerate(grids))


def joined(parts: Iterable[Document], separator: str = "\n") -> Document:
    parts = list(parts)
    return Document(
        separator.join(part.text for part in parts if part.text),
        tuple(table for part in parts for table in part.grids),
        tuple(gap for part in parts for gap in part.gaps),
        any(part.recognised for part in parts),
    )


def plain(text: str) -> str:
    """Two cells that look the same must compare equal."""
    if '"' in text:
        text = _KEPT_AS_TEXT.sub(r"\1", text)
    if text.isascii():
        return text
    text = _FULL_WIDTH.sub(lambda found: normalize("NFKC", found[0]), text)
    spaced = text.replace("\u00a0", " ").replace("\u202f", " ")
    return normalize("NFC", spaced.replace("\u200b", "").replace("\ufeff", ""))


def pick(row: Row, indexes: Iterable[int]) -> tuple[str, ...]:
    return tuple(row[index] if index < len(row) else "" for index in indexes)


def _sheet(rows: Sequence[Row], decimal_mark: str) -> Sheet:
    mark = decimal_mark or decimal_mark_of(set(chain(*rows[:SEARCH_ROWS]))) or "."

    @cache
    def sums(column: int) -> list[float]:
        cells = (pick(row, [column])[0] for row in rows)
        return list(accumulate((float(parse_number(cell, mark) or 0) for cell in cells), initial=0.0))

    return Sheet(dict(enumerate(rows, 1)), lambda column, line: sums(column)[line - 1], mark)


def _grid(name: str, rows: Sequence[Row], block: Block, decimal_mark: str) -> Grid:
    left_out = {part.line for part in block.set_aside}
    lines = tuple(line for line in block.lines if line not in left_out and any(rows[line - 1]))
    body = tuple(pick(rows[line - 1], block.columns) for line in lines)
    columns = column_names(pick(block.header, block.columns))
    grid = Grid(name, columns, body, decimal_mark, block.set_aside, lines)
    return filled_down(grid) if block.header else grid


def _text(grid: Grid) -> str:
    titles = [part.text for part in grid.set_aside if part.reason == "title"]
    notes = [part.text for part in grid.set_aside if part.reason in ("total", "note")]
    return "\n".join([*titles, table_text(grid), *notes])


def _form(rows: Sequence[Row]) -> list[tuple[str, str]]:
    """The pairs of a grid in which each label has its value on its right; none for a table."""
    rows = [row for row in rows if any(row)]
    used = sorted({at for row in rows[: _MAX_FORM_ROWS + 1] for at in filled(row)})
    if len(used) % 2 or not 1 < len(rows) <= _MAX_FORM_ROWS:
        return []
    cells = [cell for row in rows for cell in pick(row, used)]
    pairs = [pair for pair in zip(cells[::2], cells[1::2], strict=True) if any(pair)]
    labels = [label for label, _ in pairs]
    if not all(labels) or len(set(labels)) < len(labels) or any(map(figure_kind, labels)):
        return []
    # A table's column holds one kind of thing; a form's holds a name, then a date, then an amount.
    is_mixed = False
    for column in used[1::2]:
        kinds = Counter(figure_kind(cell) for row in rows if (cell := pick(row, [column])[0]))
        is_mixed |= len(kinds.keys() - {""}) > 1 and max(kinds["number"], kinds["date"]) * 2 <= kinds.total()
    if is_mixed or all(label.endswith(":") for label in labels):
        return [(label.rstrip(": "), value) for label, value in pairs]
    return []


def _sides(rows: Sequence[Row]) -> Iterator[Sequence[Row]]:
    """Tables side by side have an empty column between them, and other heights or the same headings."""
    head = rows[:SEARCH_ROWS]
    used = sorted({at for row in head for at in filled(row)})
    start = 0
    for left, right in pairwise(used):
        if right - left > 1 and _are_apart(
            [row[start : left + 1] for row in rows], [row[right:] for row in rows]
        ):
            yield [row[start : left + 1] for row in rows]
            start = right
    yield [row[start:] for row in rows] if start else rows


def _are_apart(left: Sequence[Row], right: Sequence[Row]) -> bool:
    wide = [[at for at, row in enumerate(side) if len(filled(row)) > 1] for side in (left, right)]
    if not all(lines[1:] and lines[-1] - lines[0] < len(lines) for lines in wide):
        return False
    names = [set(find_header(side[:SEARCH_ROWS]).cells) - {""} for side in (left, right)]
    return all(names) and (wide[0] != wide[1] or names[0] == names[1])
