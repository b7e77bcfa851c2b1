"""What readers and steps give: text, JSON or a table, each with where it came from."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any

from attrs import field

from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import Column

# None is an empty cell.
Cell = str | int | Decimal | date | datetime | timedelta | bool | None
Row = tuple[Cell, ...]


@frozen
class Origin:
    """A file, page, mailbox or database that a value was worked out from."""

    source: str
    # The sheet or table within it.
    part: str = ""
    modified: datetime | None = None
    # Some of it was read from a picture, so any figure may be misread.
    recognised: bool = False


@frozen
class SetAside:
    """Part of a sheet that is not data."""

    # A key of the `tables` texts, such as "title", "total" or "note".
    reason: str
    text: str
    # Its row in the source, from 1.
    line: int = 0


@frozen
class Table:
    # The sheet's name, the file's stem or the step's key.
    name: str
    columns: tuple[Column, ...]
    # Those of a large file stay on disk, so take only what is needed, or query them.
    rows: Sequence[Row]
    # The columns that tell the rows apart, if any do.
    key: tuple[str, ...] = ()
    origins: tuple[Origin, ...] = ()
    set_aside: tuple[SetAside, ...] = ()
    # By column, why it stayed text and nothing may be computed from it, such as mixed currencies.
    faults: Mapping[str, str] = field(factory=dict, hash=False)
    # Columns with no unit that are known to hold money, whatever their names.
    amounts: tuple[str, ...] = ()
    # A query merged the rows of a changes table, so a row is no longer one change.
    is_grouped: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)


@frozen
class Text:
    text: str
    origins: tuple[Origin, ...] = ()


@frozen
class Json:
    data: Any
    origins: tuple[Origin, ...] = ()


Value = Text | Json | Table


# In a grid, a formula that no program has worked out yet.
UNCALCULATED = "#UNCALCULATED"


@frozen
class Grid:
    """A table before its columns have types."""

    # The sheet's name, or the file's stem.
    name: str
    columns: tuple[str, ...]
    # Cells as the person who saved the file sees them.
    rows: tuple[tuple[str, ...], ...]
    # "." or ",", when the file's format tells which one a cell such as 1,250 uses for decimals.
    decimal_mark: str = ""
    set_aside: tuple[SetAside, ...] = field(default=(), eq=False)
    # Each row's number in the source, from 1.
    lines: tuple[int, ...] = field(default=(), eq=False)


@frozen
class Document:
    # Everything that it says, tables included.
    text: str
    grids: tuple[Grid, ...] = ()
    # One sentence for each part that could not be read, such as a scanned page.
    gaps: tuple[str, ...] = ()
    # Some of its text was read from a picture.
    recognised: bool = False
