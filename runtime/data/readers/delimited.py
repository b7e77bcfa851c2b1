"""CSV and its cousins."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import TYPE_CHECKING

from orkeon.grammar.numbers import decimal_mark_of, parse_number
from orkeon.grammar.texts import Wording
from orkeon.runtime.data.grids import grid_document
from orkeon.runtime.data.headers import SEARCH_ROWS, Row
from orkeon.runtime.data.limits import Unreadable, require_cells
from orkeon.runtime.data.readers.decoding import decode
from orkeon.runtime.data.values import Document, Grid

if TYPE_CHECKING:
    from _csv import Reader

# Of two that fit equally well, the earlier is less likely to be part of a value.
_DELIMITERS = "\t;,|"
_SAMPLE_CHARS = 50_000
_WEB_PAGE = re.compile(
    r"\s*<(?:!doctype|!--|\?xml|(?:html|head|body|title|meta|div|h1|p|table|script)[\s>])", re.I
)
_JSON = re.compile(r"""\s*\[?\s*\{\s*"[^"\n]*"\s*:""")


def read(name: str, data: bytes, hint: str = "", has_header: bool = True) -> Document:
    # A table pasted from a chat keeps its Markdown fence.
    text = re.sub(r"\A```\w*$|^```\s*\Z", "", decode(data), flags=re.MULTILINE)
    text, delimiter = opening(text, hint)
    require_cells(text.count(delimiter) + text.count("\n"))
    rows: list[list[str]] = []
    try:
        for row in records(io.StringIO(text, None), delimiter):
            rows.append(row)
    except csv.Error as error:
        raise broken(len(rows) + 1, error) from None
    document = grid_document(name, rows, has_header, decimal_mark(rows, delimiter))
    for grid in document.grids if has_header else ():
        require_whole_rows(grid, dict(enumerate(rows, 1)), delimiter, text.endswith("\n"))
    return document


def opening(text: str, hint: str = "") -> tuple[str, str]:
    """The text less a `sep=` line, and its delimiter."""
    if _WEB_PAGE.match(text) or _JSON.match(text):
        kind = "JSON" if _JSON.match(text) else Wording("refusals.web_page")
        raise Unreadable(Wording("refusals.not_a_table", kind=kind))
    if announced := re.match(r'"?sep=(.)"?(?=\n)', text, re.IGNORECASE):
        return text[announced.end() :], announced[1]
    return text, delimiter_of(text, hint)


def records(lines: Iterable[str], delimiter: str) -> "Reader":
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)


def broken(line: int, error: csv.Error) -> Unreadable:
    if "end of data" in str(error) or "field limit" in str(error):
        return Unreadable(Wording("refusals.open_quote", row=line))
    return Unreadable(Wording("refusals.broken_row", row=line, cause=error))


def decimal_mark(rows: Sequence[Row], delimiter: str) -> str:
    """What the first rows prove. Where commas part the cells, they are otherwise no decimal mark."""
    return decimal_mark_of(set(chain(*rows[:SEARCH_ROWS]))) or ("." if delimiter == "," else "")


def require_whole_rows(grid: Grid, rows: Mapping[int, Row], delimiter: str, ends_a_line: bool) -> None:
    """`rows` are the file's, by number, with as many cells as were written."""
    if not grid.lines:
        return
    aside = {part.line for part in grid.set_aside}
    above = (
        line for line in range(grid.lines[0] - 1, 0, -1) if line not in aside and any(rows.get(line, ()))
    )
    first = Counter(len(rows[line]) for line in grid.lines[:SEARCH_ROWS])
    usual = first.most_common(1)[0][0]
    width = len(rows[next(above, grid.lines[0])])
    for line in grid.lines:
        # Some programs end every row with a delimiter.
        if len(rows[line]) > width and (len(rows[line]) > usual or "".join(rows[line][width:]).strip()):
            raise overlong(line, delimiter)
    last = grid.lines[-1]
    is_only_short_row = all(len(rows[line]) >= width for line in grid.lines[:SEARCH_ROWS] if line != last)
    if not ends_a_line and last + 1 not in rows and len(rows[last]) < width and is_only_short_row:
        raise Unreadable(Wording("refusals.cut_short", row=last, count=len(rows[last]), width=width))


def overlong(line: int, delimiter: str) -> Unreadable:
    return Unreadable(Wording("refusals.overlong_row", row=line, delimiter=delimiter))


def delimiter_of(text: str, hint: str = "") -> str:
    """The one that gives the most rows of one width. csv.Sniffer trips on titles and decimal commas.

    A hint wins unless another fits better: models pass a comma without having seen the file.
    """
    sample = text[:_SAMPLE_CHARS]
    first, *rest = sample.strip().split("\n")
    candidates = hint + _DELIMITERS
    if "," not in first and all(parse_number(line) is not None for line in rest if line):
        candidates = candidates.replace(",", "")
    return max(candidates, key=lambda delimiter: _even_rows(sample, delimiter))


def _even_rows(sample: str, delimiter: str) -> int:
    widths = []
    # Around a wrong delimiter, quotes soon stop making sense.
    with suppress(csv.Error):
        for row in islice(filter(None, records(io.StringIO(sample, None), delimiter)), SEARCH_ROWS):
            widths.append(len(row))
    split = Counter(width for width in widths if width > 1)
    # A few split rows under an unsplit first one are a single column whose values hold the mark.
    if not split or (widths[0] == 1 and widths[1:].count(1) > split.total() + 2):
        return 0
    most = max(split.values())
    # One row under a title is the header of an empty export, unless a sentence could split so.
    is_prose = delimiter == "," or max(split) < 3
    return 0 if widths[0] == 1 and split.total() == 1 and is_prose else most
