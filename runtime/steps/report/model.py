"""A report once it is laid out. Its words are final; its cells keep their types."""

from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from typing import Literal

from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import Column
from orkeon.runtime.data.formats import cell_text
from orkeon.runtime.data.values import Cell, Row, Value

Tone = Literal["plain", "new", "changed", "gone"]


@frozen
class Note:
    """What the reader must know about the run."""

    kind: Literal[
        "start", "rehearsal", "sample", "scan", "currencies", "latest_mail", "waiting_mail", "warning"
    ]
    # The `Origin.source` that it is about. Empty: all of them.
    source: str = ""
    # For a sample, `count` items were read out of `total`.
    count: int = 0
    total: int = 0
    # A warning comes already worded.
    text: str = ""


@frozen
class Heading:
    text: str
    # The report's title is level 1.
    level: int = 2
    tone: Tone = "plain"


@frozen
class Phrase:
    text: str
    bold: bool = False
    italic: bool = False


Style = Literal["body", "lead", "quiet", "note", "quote", "code", "item"]


@frozen
class Paragraph:
    phrases: tuple[Phrase, ...]
    style: Style = "body"
    # An item's number (None for a bullet), and how many lists hold its own.
    number: int | None = None
    depth: int = 0

    @staticmethod
    def of(text: str, style: Style = "body") -> "Paragraph":
        return Paragraph((Phrase(text),), style)

    @property
    def text(self) -> str:
        return "".join(phrase.text for phrase in self.phrases)


@frozen
class Figure:
    """An answer that is one value."""

    # As it stands before the value, with its colon.
    label: str
    cell: Cell
    column: Column


@frozen
class Listing:
    # Each has its heading.
    columns: tuple[Column, ...]
    rows: Sequence[Row]
    total: Row | None = None
    # The names of the columns whose gains take a plus sign.
    signed: tuple[str, ...] = ()
    # What an empty cell reads as.
    missing: str = ""
    tone: Tone = "plain"

    @property
    def headings(self) -> list[str]:
        return [column.heading for column in self.columns]

    @property
    def sides(self) -> list[str]:
        return ["right" if is_figure(column) else "left" for column in self.columns]

    def texts(self, language: str) -> Iterator[list[str]]:
        """Each row as a person reads it, then the total."""
        for row in self.rows:
            yield self._row_text(row, language, self.missing)
        if self.total:
            yield self._row_text(self.total, language, "")

    def _row_text(self, row: Row, language: str, missing: str) -> list[str]:
        texts = []
        for cell, column in zip(row, self.columns, strict=True):
            if cell is None or isinstance(cell, str):
                texts.append(missing if cell is None else cell)
            elif column.name in self.signed and isinstance(cell, int | Decimal) and cell > 0:
                texts.append("+" + cell_text(cell, column, language))
            else:
                texts.append(cell_text(cell, column, language))
        return texts


@frozen
class Chart:
    """A picture of the first `len(labels)` rows of the listing that follows it."""

    kind: Literal["bar", "line"]
    listing: Listing
    labels: tuple[str, ...]
    # Positions among the listing's columns.
    label_columns: tuple[int, ...]
    series: tuple[int, ...]
    caption: str


Block = Heading | Paragraph | Figure | Listing | Chart


@frozen
class Part:
    """A section's output as data, for the formats that programs read."""

    key: str
    title: str
    value: Value
    totals: dict[str, Cell]


@frozen
class Report:
    title: str
    today: date
    language: str
    sources: tuple[str, ...]
    notes: tuple[str, ...]
    # All that stands below the title, the date and the notes included.
    blocks: tuple[Block, ...]
    parts: tuple[Part, ...]


def is_number(column: Column) -> bool:
    return column.type in ("integer", "decimal")


def is_figure(column: Column) -> bool:
    """Figures are aligned right, and can be added up."""
    return is_number(column) or column.type == "duration"
