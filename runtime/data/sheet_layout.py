"""Which rows of a sheet are tables, and which are titles, totals and notes."""

import re
from collections.abc import Iterator, Mapping, Sequence

from orkeon.grammar.frozen import frozen
from orkeon.runtime.data.headers import SEARCH_ROWS, Header, Row, figure_kind, figures, filled, find_header
from orkeon.runtime.data.totals import Body, SumAbove
from orkeon.runtime.data.values import SetAside

# How far below an empty row the next table's header and first row are looked for.
LOOK_AHEAD = 8
_MAX_FOOTER_ROWS = 10
_NOTE = re.compile(r"(?i)(?:notes?|nb|n\.b\.|sources?|remarques?) ?\d? ?[:–-]|[*†©¹²³]|\(\d\) |page \d|# ")


@frozen
class Sheet:
    # By number, from 1. Of a large file: the first and last rows, and those that stand out.
    rows: Mapping[int, Row]
    sum_above: SumAbove
    decimal_mark: str


@frozen
class Block:
    """A table on a sheet."""

    header: Row
    # The rows below its header, with empty ones and those set aside among them.
    lines: range
    # The places of the columns in use.
    columns: tuple[int, ...]
    set_aside: tuple[SetAside, ...]
    # What its first rows showed.
    labels: frozenset[int] = frozenset()


def find_blocks(sheet: Sheet) -> Iterator[Block]:
    lines = [line for line, row in sheet.rows.items() if any(row)]
    start = 0
    while start < len(lines):
        block, start = _block(sheet, lines, start)
        yield block


def _block(sheet: Sheet, lines: Sequence[int], start: int) -> tuple[Block, int]:
    """The table that starts at this index of `lines`, and the index of the next."""
    rows, top = sheet.rows, lines[start]
    head = [rows.get(line, ()) for line in range(top, min(top + SEARCH_ROWS, lines[-1] + 1))]
    header = _first_header(head)
    first = top + header.rows.stop
    aside = [
        _aside("title", line, rows[line])
        for line in range(top, top + header.rows.start)
        if any(rows.get(line, ()))
    ]
    if header.has_units_row:
        aside.append(_aside("units", first - 1, rows[first - 1]))
    repeated = [_cells(head[at]) for at in header.rows]
    stretch = _first_stretch([row for row in head[header.rows.stop :] if _cells(row) not in repeated])
    body = Body(stretch, first, sheet.decimal_mark, sheet.sum_above)
    is_wide = len(filled(header.cells)) != 1 or any(len(filled(row)) > 1 for row in body.first)
    data: list[int] = []
    end = start
    while end < len(lines):
        line = lines[end]
        if line >= first:
            row = rows[line]
            if data and _follows_a_gap(rows, line) and _starts_a_table(rows, line, header, body, repeated):
                break
            if _cells(row) in repeated:
                aside.append(_aside("header", line, row))
            elif is_wide and body.takes_as_total(line, row):
                aside.append(_aside("total", line, row))
            elif is_wide and len(row) - row.count("") == 1 and _is_note(row, body):
                aside.append(_aside("note", line, row))
            else:
                data.append(line)
        end += 1
    footer = _footer(rows, data, aside, body) if is_wide else []
    aside += [_aside("note", line, rows[line]) for line in footer]
    del data[len(data) - len(footer) :]
    if is_wide and data and body.is_closing_total(data[-1], rows[data[-1]]):
        aside.append(_aside("total", data[-1], rows[data.pop()]))
    used = filled(header.cells)
    for line in data:
        if len(rows[line]) > len(used) or max(used, default=0) >= len(used):
            used |= filled(rows[line])
    span = range(first, lines[end] if end < len(lines) else lines[-1] + 1)
    aside.sort(key=lambda part: part.line)
    return Block(header.cells, span, tuple(sorted(used)), tuple(aside), frozenset(body.labels)), end


def _first_header(head: Sequence[Row]) -> Header:
    """A short table above a wider one is not its title."""
    header = find_header(head)
    above = head[: header.rows.start]
    if sum(len(filled(row)) > 1 for row in above) > 2:
        earlier = find_header(above)
        rows = _first_stretch(above[earlier.rows.stop :])
        kinds = [{(at, figure_kind(row[at])) for at in figures(row)} for row in rows]
        is_apart = earlier.rows.stop + len(rows) < len(above)
        if (
            is_apart
            and kinds[1:]
            and set.intersection(*kinds)
            and earlier.cells
            and not figures(earlier.cells)
        ):
            return earlier
    return header


def _first_stretch(rows: Sequence[Row]) -> list[Row]:
    """The filled rows, up to a gap that a row of words follows."""
    found: list[Row] = []
    for at, row in enumerate(rows):
        if any(row) and found and not any(rows[at - 1]) and not figures(row) and figures(found[0]):
            break
        if any(row):
            found.append(row)
    return found


def _follows_a_gap(rows: Mapping[int, Row], line: int) -> bool:
    return line - 1 in rows and not any(rows[line - 1])


def _starts_a_table(
    rows: Mapping[int, Row], line: int, header: Header, body: Body, repeated: Sequence[Row]
) -> bool:
    """Below a title or not, a row of names stands over figures that do not continue the table above."""
    ahead = [rows.get(at, ()) for at in range(line, line + LOOK_AHEAD)]
    at = next((at for at, row in enumerate(ahead[:-1]) if len(filled(row)) > 1), None)
    if at is None or _cells(ahead[at]) in repeated or len(filled(ahead[at + 1])) < 2:
        return False
    names, below = ahead[at], ahead[at + 1]
    if any(not re.fullmatch(r"(19|20)\d\d", names[place]) for place in figures(names)):
        return False
    worded = {place for place in filled(names) - figures(names) if re.search(r"[^\W\d]{2}", names[place])}
    if not filled(names) >= filled(below) - {0} or _cells(names)[-1].lower() in ("n/a", "null", "none"):
        return False
    is_elsewhere = (
        bool(header.cells) and not filled(names) <= filled(header.cells) | body.labels | body.figures
    )
    breaks_figures = bool(worded & body.figures) and not figures(names) & body.figures
    return is_elsewhere or (
        bool(figures(below) & worded) and (breaks_figures or not figures(below) & body.figures)
    )


def _is_note(row: Row, body: Body) -> bool:
    """A lone name is a row whose other cells are empty. A sentence under short values is not."""
    (place,) = filled(row)
    words = len(row[place].split())
    longest = _most_words(body, place)
    return bool(_NOTE.match(row[place])) or (bool(body.figures) and words > max(5, 2 * longest))


def _footer(rows: Mapping[int, Row], data: Sequence[int], aside: Sequence[SetAside], body: Body) -> list[int]:
    """The last rows, when they come after a note, a total or a gap and are unlike the data."""
    closing = [part.line for part in aside if part.reason in ("note", "total")]
    opening = [filled(rows[line]) for line in data[:SEARCH_ROWS] if closing and line < closing[0]]
    barest = min(map(len, opening), default=0)
    lead = min(set.intersection(*opening), default=None) if opening else None
    start = len(data)
    for index in range(len(data) - 1, max(0, len(data) - _MAX_FOOTER_ROWS - 1), -1):
        line, row = data[index], rows[data[index]]
        cells = _cells(row)
        is_caption = cells[0].endswith(":")
        if len(cells) > 1 and not is_caption and len(cells) >= barest:
            break
        # Between two totals, only a row such as an invoice's VAT, which leaves the first column empty.
        if closing and line < closing[-1] and (lead is None or lead in filled(row)):
            break
        is_unlike = is_caption or (len(cells) == 1 and _is_unlike(row, body))
        if any(data[index - 1] < end < line for end in closing) or (is_unlike and _follows_a_gap(rows, line)):
            start = index
    return list(data[start:])


def _is_unlike(row: Row, body: Body) -> bool:
    (place,) = filled(row)
    cell = row[place]
    if place in body.figures:
        return not figure_kind(cell)
    column = [other[place] for other in body.first if place < len(other) and other[place]]
    is_sentence = len(cell.split()) > max(2, _most_words(body, place) + 1) or ": " in cell
    are_codes = all(re.fullmatch(r"\S*\d\S*", value) for value in column)
    return is_sentence or (are_codes and not re.fullmatch(r"\S*\d\S*", cell))


def _most_words(body: Body, place: int) -> int:
    return max((len(row[place].split()) for row in body.first if place < len(row)), default=0)


def _cells(row: Row) -> Row:
    return [cell for cell in row if cell]


def _aside(reason: str, line: int, row: Row) -> SetAside:
    return SetAside(reason, " | ".join(_cells(row)), line)
