"""An output cut into records: table rows, JSON objects, list items, headings and sentences."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from decimal import Decimal
from typing import Any, Literal

from attrs import frozen

from orkeon.runtime.grading.facts.data_text import (
    MalformedError,
    csv_table,
    fenced_body,
    labelled_cells,
    read_json,
)
from orkeon.runtime.grading.facts.markdown import outline, unmarked
from orkeon.runtime.grading.facts.text_parts import SET_APART, indent, split_sentences

Kind = Literal["row", "item", "heading", "sentence"]
# Below any heading of Markdown's own.
_BOLD_LEVEL, _LEAD_IN_LEVEL = 7, 8


@frozen
class Field:
    """Where a cell's label starts, where its value starts, and where that ends."""

    start: int
    middle: int
    end: int


@frozen(eq=False)
class Record:
    kind: Kind
    text: str
    line: int
    # Records of one table, list or paragraph share a block.
    block: int
    # The heading, item or object that it stands under.
    parent: "Record | None" = None
    fields: tuple[Field, ...] = ()

    def field_at(self, position: int) -> Field | None:
        return next((field for field in self.fields if field.start <= position < field.end), None)

    def is_label(self, position: int) -> bool:
        field = self.field_at(position)
        return field is not None and position < field.middle


def records_of(text: str) -> list[Record]:
    body = fenced_body(text) or text
    with suppress(MalformedError):
        if isinstance(data := read_json(body), dict | list):
            return list(_objects(data))
    table = csv_table(body)
    # Prose with one comma on each line parses too, but its commas come before a space or inside a number.
    if table and table.rows and not re.search(r"[,;] |\d[,;]|[,;]\d|\|", body.strip().partition("\n")[0]):
        rows = enumerate(table.rows, 1)
        return [_row(zip(table.columns, row, strict=True), line, 0, None) for line, row in rows]
    return list(_markdown(body))


def _row(cells: Iterable[tuple[str, str]], line: int, block: int, parent: Record | None) -> Record:
    text, fields = "", []
    for label, value in cells:
        middle = len(text) + len(label) + 2
        fields.append(Field(len(text), middle, middle + len(value)))
        text += f"{label}: {value} | ".replace("\n", " ")
    return Record("row", text[:-3], line, block, parent, tuple(fields))


def _objects(data: Any) -> Iterator[Record]:
    """Each object's plain values make a row, and what it nests stands under that."""
    pending: list[tuple[str, Any, Record | None]] = [("", data, None)]
    line = 0
    while pending:
        label, item, parent = pending.pop()
        block = parent.line if parent else 0
        if label and isinstance(item, dict | list):
            yield (parent := Record("heading", label, line := line + 1, block, parent))
        if isinstance(item, list):
            pending += (("", child, parent) for child in reversed(item))
            continue
        pairs = list(item.items()) if isinstance(item, dict) else [(label, item)]
        nested = [(key, value) for key, value in pairs if isinstance(value, dict | list)]
        if cells := [(key, _plain(value)) for key, value in pairs if not isinstance(value, dict | list)]:
            yield (parent := _row(cells, line := line + 1, block, parent))
        pending += ((key, value, parent) for key, value in reversed(nested))


def _plain(value: object) -> str:
    if isinstance(value, float):
        # A fourth decimal keeps 1.250 from reading as over a thousand.
        text = f"{Decimal(repr(value)):f}"
        return f"{text}0" if re.search(r"\.\d{3}$", text) else text
    return "" if value is None else str(value)


def _markdown(text: str) -> Iterator[Record]:
    page = outline(text)
    items = {item.line: item for item in page.items}
    levels = {heading.line: heading.level for heading in page.headings}
    cells = {
        start + 2 + at: (start, list(zip(grid.columns, row, strict=True)))
        for start, grid in page.tables.items()
        for at, row in enumerate(grid.rows)
    }
    skipped = page.rules | {start + 1 for start in page.tables}
    skipped |= {line for fence in page.fences for line in (fence[0], fence[-1]) if "```" in page.lines[line]}
    headings: list[tuple[int, Record]] = []
    by_line: dict[int, Record] = {}
    open_item: Record | None = None
    block = 0
    for number, line in enumerate(page.lines):
        words = unmarked(line)
        if not words or number in skipped or number in page.tables:
            block = number + 1
            continue
        if open_item and number not in items and indent(line) <= indent(page.lines[open_item.line]):
            open_item, block = None, number
        is_listed = number in items or number in cells or open_item is not None
        level = levels.get(number) or (0 if is_listed else _informal_level(words))
        # A line that ends in a colon introduces the list, the table or the lines that follow at once.
        ends_lead_in = not is_listed and block == number and headings and headings[-1][1].line < number - 1
        while headings and headings[-1][0] >= (level or (_LEAD_IN_LEVEL if ends_lead_in else 99)):
            headings.pop()
        parent = headings[-1][1] if headings else None
        if number in cells and "|" in line:
            yield _row(cells[number][1], number, cells[number][0], parent)
        elif level:
            headings.append((level, Record("heading", words, number, number, parent)))
            yield headings[-1][1]
        elif item := items.get(number):
            above = by_line.get(-1 if item.parent_line is None else item.parent_line, parent)
            open_item = by_line[number] = Record("item", words, number, item.list_line, above)
            yield open_item
        elif labelled := labelled_cells(words):
            yield _row(labelled, number, block, parent)
        else:
            sentences = list(split_sentences(words))
            # A line of its own that is no sentence is an item without its mark.
            kind: Kind = "sentence" if sentences[1:] or words.endswith((".", "!", "?")) else "item"
            yield from (Record(kind, sentence, number, block, open_item or parent) for sentence in sentences)


def _informal_level(words: str) -> int:
    if SET_APART.fullmatch(words) and not re.search(r":\s*\S*\d", words):
        return _BOLD_LEVEL
    return _LEAD_IN_LEVEL if words.rstrip("*_").endswith(":") else 0
