"""CSV and its cousins."""

import csv
import io
import re
from collections import Counter
from itertools import islice

from attrs import evolve

from orkeon.runtime.documents.content import Document
from orkeon.runtime.documents.limits import Unreadable, require_cells
from orkeon.runtime.documents.numbers import parse_number
from orkeon.runtime.documents.tables import grid_document, header_index
from orkeon.runtime.documents.text import decode

# Of two that fit equally well, the earlier is less likely to be part of a value.
_DELIMITERS = "\t;,|"
_SAMPLE_CHARS = 50_000
_SAMPLE_ROWS = 200


def read(name: str, data: bytes, delimiter: str = "", has_header: bool = True) -> Document:
    text = decode(data)
    if announced := re.match(r'"?sep=(.)"?(?=\n)', text, re.IGNORECASE):
        text, delimiter = text[announced.end() :], announced[1]
    delimiter = delimiter or _delimiter(text[:_SAMPLE_CHARS])
    require_cells(text.count(delimiter) + text.count("\n"))
    grid: list[list[str]] = []
    lines = [1]
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            grid.append(row)
            lines.append(reader.line_num + 1)
    except csv.Error as error:
        raise Unreadable(f"the row at line {lines[-1]} is broken ({error}); check its quotes") from None
    # Spreadsheets separate with semicolons where the comma is the decimal mark.
    mark = "." if delimiter == "," else "," if delimiter == ";" and re.search(r"\d,\d", text) else ""
    document = grid_document(name, grid, has_header, mark)
    start = header_index(grid)
    for index in range(start + 1, len(grid)) if has_header else ():
        if "".join(grid[index][len(grid[start]) :]).strip():
            gap = f"line {lines[index]} has more cells than the header; quote any value that holds"
            return evolve(document, gaps=(f"{gap} {delimiter!r}",))
    return document


def _delimiter(sample: str) -> str:
    """The one that gives the most rows of one width. csv.Sniffer trips on titles and decimal commas."""
    first, *rest = sample.strip().split("\n")
    if "," not in first and all(parse_number(line) is not None for line in rest if line):
        return max("\t;|", key=first.count)
    return max(_DELIMITERS, key=lambda delimiter: _even_rows(sample, delimiter))


def _even_rows(sample: str, delimiter: str) -> int:
    reader = csv.reader(io.StringIO(sample), delimiter=delimiter, skipinitialspace=True)
    widths = [len(row) for row in islice(reader, _SAMPLE_ROWS) if row]
    split = Counter(width for width in widths if width > 1)
    # A few split rows under an unsplit first one are a single column whose values hold the mark.
    if not split or (widths[0] == 1 and widths[1:].count(1) > split.total() + 2):
        return 0
    most = max(split.values())
    return 0 if widths[0] == 1 and split.total() == 1 else most
