"""What the three kinds of workbook share: a cell as it is shown, merged cells, and sheets as documents."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache

from attrs import evolve

from orkeon.grammar.frozen import frozen
from orkeon.grammar.texts import Wording
from orkeon.grammar.units import unit_of
from orkeon.runtime.data.formats import duration_text
from orkeon.runtime.data.grids import grid_document
from orkeon.runtime.data.limits import require_cells
from orkeon.runtime.data.values import UNCALCULATED, Document


@frozen
class Worksheet:
    name: str
    cells: list[list[str]]
    # Cells merged down one column, as the top row, the row below the last, and the column, from 0.
    merged: Iterable[tuple[int, int, int]] = ()
    # A cell's address, and the comment on it.
    comments: Sequence[tuple[str, str]] = ()


def documents(sheets: Sequence[Worksheet], has_header: bool) -> dict[str, Document]:
    found = {}
    for sheet in sheets:
        _fill_merged(sheet)
        document = grid_document(sheet.name, sheet.cells, has_header, ".")
        title = [f"[sheet {sheet.name}]"] if len(sheets) > 1 and document.text else []
        comments = [f"[comment on {place}: {' '.join(text.split())}]" for place, text in sheet.comments]
        text = "\n".join([*title, document.text, *comments])
        found[sheet.name] = evolve(document, text=text, gaps=_gaps(sheet))
    return found


def address(row: int, column: int) -> str:
    letters = ""
    while column >= 0:
        column, letter = divmod(column, 26)
        letters, column = chr(ord("A") + letter) + letters, column - 1
    return f"{letters}{row + 1}"


def shown(value: object, number_format: str = "") -> str:
    """As the sheet shows it, except that dates are ISO and nothing is rounded away."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime):
        return (value + timedelta(seconds=0.5)).isoformat(" ", "seconds").removesuffix(" 00:00:00")
    if isinstance(value, time):
        value = timedelta(hours=value.hour, minutes=value.minute, seconds=value.second)
    if isinstance(value, timedelta):
        return duration_text(value)
    if not isinstance(value, int | float):
        return str(value)
    digits, places, unit = _number_format(number_format)
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")
    whole, _, fraction = f"{number * 100 if unit == '%' else number:f}".partition(".")
    fraction = fraction.rstrip("0").ljust(places, "0")
    return f"{whole.zfill(digits)}.{fraction}".rstrip(".") + unit


@lru_cache(maxsize=256)
def _number_format(number_format: str) -> tuple[int, int, str]:
    """The least digits before and after the point, and what follows them."""
    positive = re.split(r';(?=(?:[^"]*"[^"]*")*[^"]*$)', number_format)[0]
    pattern = re.sub(r'"[^"]*"|\[[^\]]*\]|[\\_*].', "", positive)
    decimals = re.search(r"\.(0+)", pattern)
    currency = re.search(r"\[\$([^-\]]+)", positive)
    words = re.sub(r'\[[^\]]*\]|[_*].|General|[#0?,()\\"-]|\.(?=[0#])', "", positive).strip()
    unit = currency[1] if currency else words if unit_of(words) else ""
    # A telephone number or a postcode keeps its leading zeros.
    digits = len(re.findall("[0#]", pattern)) if re.fullmatch(r"0[0# -]*", pattern) else 0
    return digits, len(decimals[1]) if decimals else 0, "%" if "%" in pattern else f" {unit}".rstrip()


def _fill_merged(sheet: Worksheet) -> None:
    """A cell merged down one column belongs to each row that it spans."""
    cells, filled = sheet.cells, 0
    for top, bottom, column in sheet.merged:
        if top < len(cells) and column < len(cells[top]):
            require_cells(filled := filled + min(bottom, len(cells)) - top)
            for row in cells[top + 1 : bottom]:
                if any(row):
                    row += [""] * (column + 1 - len(row))
                    row[column] = cells[top][column]


def _gaps(sheet: Worksheet) -> tuple[str, ...]:
    for number, row in enumerate(sheet.cells):
        if UNCALCULATED in row:
            place = f"{sheet.name}!{address(number, row.index(UNCALCULATED))}"
            return (Wording("refusals.formula_unsaved", place=place),)
    return ()
