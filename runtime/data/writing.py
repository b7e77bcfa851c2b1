"""Spreadsheets and Word files that we write. No cell ever becomes a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

from orkeon.grammar.numbers import parse_number
from orkeon.runtime.data.documents import reading
from orkeon.runtime.data.limits import office_archive

Rows = Iterable[Sequence[object]]

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
# A spreadsheet that expects another separator would start a cell there.
_INNER_FORMULA = re.compile(r"""(?<=[,;\t\r\n])(?="?(?:=|[+\-@][\w+\-*/.' ]{0,40}\w[(|!]))""")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Leading zeros and long identifiers would not survive as numbers.
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,10})(\.[0-9]{1,4})?")
MAX_CELL_CHARS = 32_767
_MAX_SHEET_NAME = 31
_MAX_COLUMN_WIDTH = 60


def csv_bytes(rows: Rows, *, decimal_comma: bool = False) -> bytes:
    """UTF-8 with the byte order mark that Excel needs. Where commas mark decimals, it parts cells at `;`."""

    def text(cell: object) -> str:
        if isinstance(cell, Decimal):
            return f"{cell:f}".replace(".", ",") if decimal_comma else f"{cell:f}"
        if isinstance(cell, str):
            return _as_text(cell)
        return "" if cell is None else str(cell)

    file = io.StringIO()
    csv.writer(file, delimiter=";" if decimal_comma else ",").writerows(map(text, row) for row in rows)
    return file.getvalue().encode("utf-8-sig", "replace")


def defused(path: str, text: str) -> str:
    """A file's text, with formulas made plain text if it is CSV. Other text comes back unchanged."""
    if not path.lower().endswith((".csv", ".tsv")):
        return text
    from orkeon.runtime.data.readers.delimited import delimiter_of

    body = text.lstrip("\ufeff")
    delimiter = delimiter_of(body)
    with reading(path):
        rows = list(csv.reader(io.StringIO(body, newline=""), delimiter=delimiter))
    safe = [list(map(_as_text, row)) for row in rows]
    if safe == rows:
        return text
    csv.writer(file := io.StringIO(), delimiter=delimiter).writerows(safe)
    return text.removesuffix(body) + file.getvalue()


def xlsx_bytes(sheets: Iterable[tuple[str, Sequence[str], Rows]], existing: bytes | None = None) -> bytes:
    """Sheets as (name, headers, rows). Rows for a sheet that exists go below its last row."""
    from openpyxl import Workbook, load_workbook
    from openpyxl.styles import Font

    book: Any = load_workbook(office_archive(existing)) if existing else Workbook()
    if not existing:
        book.remove(book.active)
    for name, headers, rows in sheets:
        title = sheet_title(name)
        is_new = title not in book
        sheet = book.create_sheet(title or None) if is_new else book[title]
        for number, row in enumerate(
            [headers, *rows] if is_new and headers else rows, 1 if is_new else sheet.max_row + 1
        ):
            for column, value in enumerate(row, 1):
                cell = sheet.cell(number, column)
                _fill(cell, value)
                if row is headers:
                    cell.font = Font(bold=True)
                size = sheet.column_dimensions[cell.column_letter]
                size.width = max(size.width, column_width(str(value)))
    return saved(book)


def docx_bytes(title: str, paragraphs: Iterable[str], bullets: Iterable[str] = ()) -> bytes:
    document = new_document(title)
    for paragraph in paragraphs:
        document.add_paragraph(xml_text(paragraph))
    for bullet in bullets:
        document.add_paragraph(xml_text(bullet), "List Bullet")
    return saved(document)


def new_document(title: str) -> Any:
    import docx

    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    if title:
        document.add_heading(xml_text(title), 0)
    return document


def saved(book_or_document: Any) -> bytes:
    book_or_document.save(file := io.BytesIO())
    return file.getvalue()


def sheet_title(name: str) -> str:
    return re.sub(r"[\\/*?:\[\]\s]+", " ", xml_text(name))[:_MAX_SHEET_NAME].strip("' ")


def column_width(text: str) -> int:
    return min(len(text) + 2, _MAX_COLUMN_WIDTH)


def fill_text(cell: Any, text: str) -> None:
    cell.value = xml_text(text)
    cell.data_type = "s"
    if _FORMULA.match(text):
        # Keeps it text when someone edits the cell.
        cell.quotePrefix = True


def xml_text(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)


def _as_text(cell: str) -> str:
    safe = ("'" if _FORMULA.match(cell) else "") + _INNER_FORMULA.sub("'", cell)
    return cell if safe == cell or cell.strip() == "-" or parse_number(cell) is not None else safe


def _fill(cell: Any, value: object) -> None:
    if not isinstance(value, str):
        cell.value = value
    elif _PLAIN_NUMBER.fullmatch(value):
        decimals = len(value.partition(".")[2])
        cell.value = float(value) if decimals else int(value)
        cell.number_format = "0." + "0" * decimals if decimals else "0"
    else:
        fill_text(cell, value)
