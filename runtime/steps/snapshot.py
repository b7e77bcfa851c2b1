"""One source as tables and lines that can be compared with what it was."""

import re
from collections import Counter
from itertools import pairwise

from orkeon.grammar.frozen import frozen
from orkeon.rules.catalogue import suffix
from orkeon.runtime.data.grid_text import table_text
from orkeon.runtime.data.values import Document, Table

# The title and the totals around a table are no news.
_ROW_FORMATS = {".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods"}


@frozen
class Source:
    # As the crew names it: a virtual path, a pattern or a URL.
    name: str
    part: str = ""
    # Where it really is: in full and, within a team folder, from there. Version 1 did not say.
    places: tuple[str, ...] = ()

    def is_at(self, other: "Source") -> bool:
        return not self.places or not set(self.places).isdisjoint(other.places)

    def is_same(self, other: "Source") -> bool:
        return (self.name, self.part) == (other.name, other.part) and self.is_at(other)


@frozen
class Snapshot:
    """One source, less whatever of it has yet to be reported."""

    source: Source
    tables: tuple[Table, ...] = ()
    # Its text outside tables.
    lines: tuple[str, ...] = ()
    # How many rows it really had.
    size: int = 0
    # Its last line had a line end, which a half-written file lacks.
    ends_line: bool = False
    # So many of its last rows were missing on that day, and wait for another export to show that they went.
    held: int = 0
    held_on: str = ""


def snapshot_of(source: Source, document: Document) -> Snapshot:
    tables: tuple[Table, ...] = ()
    if document.grids:
        from orkeon.runtime.data.tables import tables_in

        tables = tables_in(document, source.name)
    lines = _entries(_prose(source.name, document))
    return Snapshot(source, tables, lines, sum(len(table.rows) for table in tables))


def _prose(name: str, document: Document) -> str:
    text = document.text
    if document.grids and (suffix(name) in _ROW_FORMATS or text.lstrip().startswith("[")):
        return ""
    if document.grids and text.startswith("{"):
        return _other_fields(text)
    for grid in document.grids:
        text = text.replace(table_text(grid), "", 1)
    return text


def _other_fields(text: str) -> str:
    """A JSON object without its lists of records, which are compared as tables."""
    import json

    def is_table(value: object) -> bool:
        return isinstance(value, list) and all(isinstance(entry, dict) for entry in value)

    try:
        fields = json.loads(text, object_hook=lambda own: {k: v for k, v in own.items() if not is_table(v)})
    except ValueError:
        return text
    return "\n".join(f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in fields.items())


def _entries(text: str) -> tuple[str, ...]:
    """The lines of a text. One that recurs with other figures, like `Price: 12`, goes with the line above."""
    lines = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
    shapes = [re.sub(r"\d[\d.,]*", "0", line) for line in lines]
    counts = Counter(shapes)
    listed = {shape for shape, following in pairwise(shapes) if shape == following}
    entries: list[str] = []
    leading = False
    for line, shape in zip(lines, shapes, strict=True):
        recurs = counts[shape] > 1 and shape not in listed
        if recurs and leading:
            entries[-1] += "\n" + line
        else:
            entries.append(line)
            leading = not recurs
    return tuple(entries)
