"""A page's lines as text and tables, with each table followed from page to page."""

import re
from collections.abc import Iterable, Iterator, Sequence

from attrs import define, evolve

from orkeon.grammar.frozen import frozen
from orkeon.runtime.data.grids import grid_document, joined
from orkeon.runtime.data.headers import figure_kind, figures, filled
from orkeon.runtime.data.readers.page_lines import Line, line_text, text_columns
from orkeon.runtime.data.readers.page_rows import Span, aligned, columns_of, place, rows_of
from orkeon.runtime.data.values import Document, Grid

_PAGE_NUMBER = re.compile(r"page \d+.{0,9}|[1-9]\d* ?(/|of|sur) ?[1-9]\d*", re.IGNORECASE)


@frozen
class Cells:
    top: float
    columns: Sequence[Span]
    rows: Sequence[Sequence[str]]
    is_ruled: bool = False


@define
class PageReader:
    """Reads the pages of one file in order, since a table may go on without its header."""

    name: str
    _last: Cells | None = None

    def read(self, lines: list[Line], ruled: Iterable[Cells] = ()) -> Document:
        carried, self._last = self._last, None
        parts = []
        for block in _blocks(lines, ruled):
            if isinstance(block, str):
                parts.append(Document(block))
                continue
            if carried and not _has_header(block):
                block = _continued(carried, block) or block
            if block.is_ruled or _has_header(block):
                rows, totals = _without_totals(block.rows)
                parts += [grid_document(self.name, rows), *(Document(" | ".join(row)) for row in totals)]
                self._last, carried = block if _has_header(block) else None, None
            else:
                parts += (_plain(row, block.rows[0]) for row in block.rows)
        return joined(parts)


def whole_tables(pages: Sequence[Document]) -> list[Document]:
    """A table that runs over several pages is one table, kept with the first of them."""
    pieces: list[list[list[Grid]]] = [[] for _ in pages]
    last: list[Grid] = []
    for kept, page in zip(pieces, pages, strict=True):
        ended, last = last, []
        for grid in page.grids:
            if ended and grid.columns == ended[0].columns:
                last, ended = ended, []
                last.append(grid)
            else:
                kept.append(last := [grid])
    return [evolve(page, grids=tuple(map(_stacked, kept))) for kept, page in zip(pieces, pages, strict=True)]


def _stacked(grids: Sequence[Grid]) -> Grid:
    rows = tuple(row for grid in grids for row in grid.rows)
    set_aside = tuple(part for grid in grids for part in grid.set_aside)
    return evolve(grids[0], rows=rows, set_aside=set_aside, lines=())


def _plain(row: Sequence[str], first: Sequence[str]) -> Document:
    """An empty cell under the first row's text keeps its place, so that a figure's column can be told."""
    end = max(filled(row), default=-1) + 1
    cells = zip(row[:end], first, strict=False)
    return Document(" | ".join(cell or "(empty)" for cell, above in cells if cell or above))


def _blocks(lines: list[Line], ruled: Iterable[Cells]) -> Iterator[str | Cells]:
    waiting = sorted(ruled, key=lambda cells: cells.top)
    # A page's number may happen to line up with the table above or below it.
    first = 1 if lines and _is_margin(lines[0]) else 0
    last = len(lines) - 1 if lines[first:] and _is_margin(lines[-1]) else len(lines)
    yield from map(line_text, lines[:first])
    for stretch in text_columns(lines[first:last]):
        at = 0
        while at < len(stretch):
            while waiting and waiting[0].top < stretch[at][0].top:
                yield waiting.pop(0)
            run = aligned(stretch, at, waiting[0].top if waiting else float("inf"))
            yield _tabulated(run) if len(run) > 1 else line_text(run[0])
            at += len(run)
    yield from waiting
    yield from map(line_text, lines[last:])


def _is_margin(line: Line) -> bool:
    return len(line) <= 3 and any(_PAGE_NUMBER.fullmatch(box.text) for box in line[1:])


def _tabulated(run: list[Line]) -> Cells:
    columns = columns_of(run)
    rows = rows_of(run, columns)
    if not figures(rows[0]) and _figure_columns(rows[1:]):
        _join_headings(rows, columns)
    return Cells(run[0][0].top, columns, rows)


def _join_headings(rows: list[list[str]], columns: list[Span]) -> None:
    """In a wide column, a heading on the left and figures on the right do not overlap."""
    at = 0
    while at < len(columns) - 1:
        left, right = ([row[side] for row in rows] for side in (at, at + 1))
        if (not any(left[1:]) and not right[0]) or (not left[0] and not any(right[1:])):
            columns[at : at + 2] = [(columns[at][0], columns[at + 1][1])]
            for row in rows:
                row[at : at + 2] = [row[at] + row[at + 1]]
        at += 1


def _figure_columns(rows: Sequence[Sequence[str]]) -> set[int]:
    kinds = ([figure_kind(cell) for cell in column if cell] for column in zip(*rows, strict=True))
    return {
        at for at, found in enumerate(kinds) if max(map(found.count, ("number", "date"))) * 2 > len(found)
    }


def _has_header(cells: Cells) -> bool:
    header, *body = cells.rows
    names = [cell for cell in header if not (len(cell) == 4 and cell.startswith(("19", "20")))]
    if figures(names) or any(cell.endswith(":") for cell in header) or len(filled(header)) < len(header) - 1:
        return False
    if len(header) == 2 and (len(body) < 2 or len({figure_kind(row[1]) for row in body}) > 1):
        return False
    entries = [row for row in body if figures(row) - {0}]
    is_regular = len(entries) * 2 >= len(body) and (len(entries) > 1 or (len(body) == 1 and all(header)))
    return (is_regular or cells.is_ruled) and bool(_figure_columns(body) & filled(header))


def _continued(table: Cells, rest: Cells) -> Cells | None:
    """`rest` under the header of `table`, if it keeps to its columns and to what they hold."""
    places = [place(column, table.columns) for column in rest.columns]
    if len(set(places)) < len(places) or len(places) < min(3, len(table.columns)):
        return None
    rows = []
    for row in rest.rows:
        placed = dict(zip(places, row, strict=True))
        rows.append([placed.get(at, "") for at in range(len(table.columns))])
    before, after = _figure_columns(table.rows[1:]), _figure_columns(rows)
    used = {at for row in table.rows[1:] for at in filled(row)} & set(places)
    if not after or before & used != after & used:
        return None
    return evolve(table, rows=[table.rows[0], *rows])


def _without_totals(rows: Sequence[Sequence[str]]) -> tuple[Sequence[Sequence[str]], list[list[str]]]:
    """Under an invoice's lines, the labels of the tax and the totals stand in a column of figures."""
    amounts = _figure_columns([row for row in rows[1:] if len(filled(row)) > 2])
    end = len(rows)
    while end > 2 and len(used := filled(rows[end - 1])) == 2:
        if min(used) == 0 or min(used) not in amounts or figure_kind(rows[end - 1][min(used)]):
            break
        end -= 1
    return rows[:end], [[cell for cell in row if cell] for row in rows[end:]]
