"""Excel 97 to 2003 workbooks (.xls)."""

import io
from datetime import timedelta
from typing import Any

import xlrd

from orkeon.grammar.texts import Wording
from orkeon.runtime.data.grids import joined
from orkeon.runtime.data.limits import Unreadable, require_cells
from orkeon.runtime.data.readers.sheet_cells import Worksheet, address, documents, shown
from orkeon.runtime.data.values import Document


def read(name: str, data: bytes) -> Document:
    return joined(sheets(data).values())


def sheets(data: bytes, has_header: bool = True) -> dict[str, Document]:
    if not data.startswith(xlrd.compdoc.SIGNATURE):
        raise Unreadable(Wording("refusals.not_xls"))
    book = xlrd.open_workbook(
        file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
    )
    require_cells(sum(sheet.nrows * sheet.ncols for sheet in book.sheets()))
    found = [
        Worksheet(
            sheet.name,
            [[_text(book, cell) for cell in row] for row in sheet.get_rows()],
            [(top, bottom, left) for top, bottom, left, right in sheet.merged_cells if right == left + 1],
            [(address(*place), note.text) for place, note in sheet.cell_note_map.items()],
        )
        for sheet in book.sheets()
    ]
    return documents(found, has_header)


def _text(book: Any, cell: Any) -> str:
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code[cell.value])
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return shown(bool(cell.value))
    if cell.ctype not in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        return str(cell.value)
    number_format = book.format_map[book.xf_list[cell.xf_index].format_key].format_str or ""
    if cell.ctype == xlrd.XL_CELL_NUMBER:
        return shown(cell.value, number_format)
    if cell.value < 1 or "[h" in number_format.lower():
        return shown(timedelta(days=cell.value))
    return shown(xlrd.xldate_as_datetime(cell.value, book.datemode))
