"""A table of text cells, loaded into SQLite with its numbers as numbers and its dates in order."""

import re
import sqlite3
from collections.abc import Sequence

from attrs import frozen

from orkeon.runtime.documents.content import Table
from orkeon.runtime.documents.numbers import decimal_mark_of, parse_number, readings

_NO_VALUE = frozenset({"", "-", "–", "—", "n/a", "na", "n.a.", "#n/a", "null", "none", "nc", "n/c"})
# Postcodes, telephone numbers and long references, which a number would change.
_CODE = re.compile(r"0\d[\d ]*|\d{16,}")
_DATE = re.compile(r"(\d{1,2})([./-])(\d{1,2})\2(\d{4})( \d\d:\d\d(?::\d\d)?)?")
_YEAR_FIRST = re.compile(r"(\d{4})[./](\d\d)[./](\d\d)")


@frozen
class Column:
    values: Sequence[str | float | None]
    kind: str = "TEXT COLLATE NOCASE"
    # For the model, when a query uses the column.
    note: str = ""
    # Why no query may use the column.
    ambiguity: str = ""


def load(database: sqlite3.Connection, name: str, table: Table) -> dict[str, Column]:
    cells = [[row[index] for row in table.rows] for index in range(len(table.columns))]
    mark = decimal_mark_of({cell for column in cells for cell in column}) or table.decimal_mark
    columns = {title: _typed(column, mark) for title, column in zip(table.columns, cells, strict=True)}
    declared = ", ".join(f"{quoted(title)} {column.kind}" for title, column in columns.items())
    database.execute(f"CREATE TABLE {quoted(name)} ({declared})")
    database.executemany(
        f"INSERT INTO {quoted(name)} VALUES ({', '.join('?' * len(columns))})",
        zip(*(column.values for column in columns.values()), strict=True),
    )
    return columns


def quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def _typed(cells: Sequence[str], table_mark: str) -> Column:
    filled = [cell for cell in dict.fromkeys(cells) if cell.casefold() not in _NO_VALUE]
    numbers = [cell for cell in filled if readings(cell)]
    if not numbers or len(numbers) * 2 < len(filled) or any(map(_CODE.fullmatch, numbers)):
        return _text(cells, filled)
    mark = decimal_mark_of(numbers) or table_mark
    doubtful = None if mark else next((n for n in numbers if len(set(readings(n).values())) > 1), None)
    values: dict[str, str | float] = {}
    for cell in filled:
        number = parse_number(cell, mark or ".")
        values[cell] = cell if number is None else float(number)
    odd = next((cell for cell in filled if values[cell] == cell), None)
    return Column(
        [values.get(cell) for cell in cells],
        # As REAL, 7 / 2 is 3.5; in an INTEGER column it would be 3.
        "REAL",
        note=f"holds text among its numbers, such as {odd[:40]!r}; filter with typeof()" if odd else "",
        ambiguity=f"holds {doubtful}, where the mark may set off decimals or thousands" if doubtful else "",
    )


def _text(cells: Sequence[str], filled: Sequence[str]) -> Column:
    dates = [date for cell in filled if (date := _DATE.fullmatch(cell))]
    if not dates or len(dates) < len(filled):
        values = (_YEAR_FIRST.sub(r"\1-\2-\3", c) if _YEAR_FIRST.fullmatch(c) else c for c in cells)
        return Column([value or None for value in values])
    day_first = any(int(date[1]) > 12 or date[2] == "." for date in dates)
    if day_first == any(int(date[3]) > 12 for date in dates):
        note = (
            f"holds dates such as {filled[0]} whose day and month cannot be told apart; they are plain text"
        )
        return Column([cell or None for cell in cells], note=note)
    day, month = (1, 3) if day_first else (3, 1)
    iso = {date[0]: f"{date[4]}-{date[month]:0>2}-{date[day]:0>2}{date[5] or ''}" for date in dates}
    return Column([iso.get(cell) for cell in cells], note="is compared and shown as YYYY-MM-DD")
