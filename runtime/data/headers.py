"""Where a table starts on a sheet, and what its columns are called."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest

from orkeon.grammar.dates import date_readings, day_and_clock, parse_duration
from orkeon.grammar.frozen import frozen
from orkeon.grammar.numbers import readings
from orkeon.grammar.units import unit_of

Row = Sequence[str]

SEARCH_ROWS = 200


@frozen
class Header:
    # Its rows, as indexes: none when the first row is data already.
    rows: range
    cells: Row
    has_units_row: bool = False


def find_header(rows: Sequence[Row]) -> Header:
    """`rows` are a sheet's first, from its top. What comes before the header is a title."""
    at = _spanning_row(rows)
    row = rows[at]
    above, below, further = (rows[at + step] if 0 <= at + step < len(rows) else () for step in (-1, 1, 2))
    if any(map(_is_amount, row)):
        return Header(range(at, at), ())
    span = range(at, at + 1)
    if _groups(above, row):
        span, row = range(at - 1, at + 1), _joined(above, row)
    elif _is_units(below):
        pass
    elif (
        _has_groups(row)
        and len(filled(below)) > 1
        and not figures(below)
        and figures(further) & filled(below)
    ):
        span, row = range(at, at + 2), _joined(row, below)
    units = rows[span.stop] if span.stop + 1 < len(rows) else ()
    if not _is_units(units) or not filled(units) & figures(rows[span.stop + 1]):
        return Header(span, row)
    pairs = zip_longest(row, units, fillvalue="")
    named = [f"{name} ({unit.strip('()[]')})" if unit.strip("-") else name for name, unit in pairs]
    return Header(range(span.start, span.stop + 1), named, True)


def column_names(header: Row) -> tuple[str, ...]:
    names: dict[str, str] = {}
    for number, cell in enumerate(header, 1):
        name = " ".join(cell.split()) or f"column {number}"
        while name.casefold() in names:
            name = f"{name} {number}"
        names[name.casefold()] = name
    return tuple(names.values())


def filled(row: Row) -> set[int]:
    return {index for index, cell in enumerate(row) if cell}


def figures(row: Row) -> set[int]:
    """Where the row holds a number, a date or a duration."""
    return {index for index, cell in enumerate(row) if cell and figure_kind(cell)}


def figure_kind(cell: str) -> str:
    if not re.search(r"\d", cell):
        return ""
    if readings(cell):
        return "number"
    if date_readings(day_and_clock(cell)[0]):
        return "date"
    return "" if parse_duration(cell) is None else "duration"


def _spanning_row(rows: Sequence[Row]) -> int:
    """The first row that spans the columns in common use."""
    first = next((index for index, row in enumerate(rows) if any(row)), 0)
    used = {index: filled(row) for index, row in enumerate(rows[first:][:SEARCH_ROWS], first)}
    wide = [cells for cells in used.values() if len(cells) > 1]
    if not wide:
        # In a single column, only an empty row sets a title apart.
        shape = "".join("x" if cells else " " for cells in used.values())
        title = re.match(r"x{1,3} +(?=xx)", shape)
        return first + title.end() if title and shape.strip().count(" x") == 1 else first
    uses = Counter(index for cells in wide for index in cells)
    common = sorted(index for index, count in uses.items() if count * 2 >= len(wide))
    # The corner of a cross table is often empty.
    needed = set(common[1:] or common)
    spanning = [index for index, cells in used.items() if cells and needed <= cells] or [first]
    found = next((index for index in spanning if not _is_caption(rows[index])), spanning[0])
    if found and figures(rows[found]):
        # A header that leaves a column unnamed is narrower than its data, and so may the first rows be.
        for above in range(found - 1, first - 1, -1):
            if not figures(rows[above]):
                cells = used[above] | used.get(above - 1, set()) if len(used[above]) > 1 else set()
                return above if len(cells) * 2 > len(common) and not _is_caption(rows[above]) else found
    return found


def _is_caption(row: Row) -> bool:
    """Such as `Exported on: | 2026-03-01`."""
    cells = [cell for cell in row if cell]
    return len(cells) == 2 and cells[0].endswith(":") and not cells[1].endswith(":")


def _is_amount(cell: str) -> bool:
    """A year or a size may head a column; a price does not."""
    return bool(re.search(r"\d[.,]\d\d", cell) and readings(cell))


def _groups(upper: Row, lower: Row) -> bool:
    """Whether the upper row names groups of the lower one's columns, rather than being a title."""
    places = filled(upper)
    if not places - {min(filled(lower) | places, default=0)} or _is_caption(upper):
        return False
    names = [cell for cell in lower if cell]
    completes = bool(places - filled(lower)) or any(upper[at] == lower[at] for at in places)
    is_spaced = all(right - left > 1 for left, right in pairwise(sorted(places)))
    is_indented = len(places) > 1 and min(places) > min(filled(lower))
    return len(set(names)) < len(names) or (completes and len(places) > 1) or (is_spaced and is_indented)


def _has_groups(row: Row) -> bool:
    return any(left and right in ("", left) for left, right in pairwise(row))


def _joined(upper: Row, lower: Row) -> list[str]:
    names, group = [], ""
    for top, bottom in zip_longest(upper, lower, fillvalue=""):
        if bottom in ("", top):
            names.append(top)
            group = ""
        else:
            group = top or group
            names.append(f"{group} {bottom}".strip())
    return names


def _is_units(row: Row) -> bool:
    cells = [cell for cell in row if cell.strip("-")]
    return bool(cells) and all(
        re.fullmatch(r"\(\D+\)|\[\D+\]", cell) or all(map(unit_of, cell.split("/"))) for cell in cells
    )
