"""A workbook with a sheet for each listing. Cells keep their types, and none is a formula."""

from collections import Counter
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal
from itertools import islice
from typing import Any

from attrs import define, field
from babel.numbers import get_currency_precision, get_currency_symbol
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.chart import Reference
from openpyxl.chart.data_source import NumDataSource, NumRef
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.ir import Column
from orkeon.grammar.texts import Wording
from orkeon.grammar.units import is_currency
from orkeon.runtime.data.formats import plain_text
from orkeon.runtime.data.headings import is_label
from orkeon.runtime.data.values import Cell
from orkeon.runtime.data.writing import MAX_CELL_CHARS, column_width, fill_text, saved, sheet_title, xml_text
from orkeon.runtime.steps.report.columns import item_text
from orkeon.runtime.steps.report.model import (
    Block,
    Chart,
    Figure,
    Heading,
    Listing,
    Paragraph,
    Report,
    is_figure,
)
from orkeon.runtime.steps.report.office_chart import office_chart

_BOLD = Font(bold=True)
_FONTS = {"lead": _BOLD, "quiet": Font(color="59636E"), "note": Font(bold=True, color="9A6700")}
# More lines than this above a frozen header would leave no room to scroll.
_MAX_FROZEN_LINES = 7
_MEASURED_ROWS = 1000
_EXCEL_DIGITS = 15
_MAX_DECIMALS = 4


@define
class _Sheet:
    name: str
    above: list[Block] = field(factory=list)
    listing: Listing | None = None
    chart: Chart | None = None


def write(report: Report) -> bytes:
    book = Workbook(write_only=True)
    uses: Counter[str] = Counter()
    for plan in _sheets(report):
        # Leaves room for the number of a name that is taken.
        name = sheet_title(plan.name[:27]) or "1"
        uses[name.lower()] += 1
        sheet = book.create_sheet(name if uses[name.lower()] == 1 else f"{name} {uses[name.lower()]}")
        sheet.sheet_properties.pageSetUpPr.fitToPage, sheet.page_setup.fitToHeight = True, 0
        lines = [_line(sheet, block, report.language) for block in plan.above]
        if plan.listing:
            _add_listing(sheet, [*lines, []] if lines else [], plan.listing, plan.chart, report.language)
            continue
        sheet.column_dimensions["A"].width = 30 if any(len(line) > 1 for line in lines) else 100
        sheet.column_dimensions["B"].width = 20
        for line in lines:
            line[0].alignment = Alignment(wrap_text=True, vertical="top")
            sheet.append(line)
    return saved(book)


def _sheets(report: Report) -> list[_Sheet]:
    sheets = [_Sheet(report.title, [Heading(report.title, 1)])]
    heading = sheets[0].above[0]
    for block in report.blocks:
        sheet = sheets[-1]
        if isinstance(block, Paragraph) and block.style == "quiet" and sheet.listing:
            # Excel numbers the rows itself.
            continue
        is_table = isinstance(block, Listing | Chart)
        # A figure needs wider columns than a listing may give it.
        ends_figures = not isinstance(block, Figure) and isinstance(sheet.above[-1], Figure)
        if sheet.listing or ends_figures or (is_table and len(sheet.above) > _MAX_FROZEN_LINES):
            sheets.append(sheet := _Sheet(sheet.name, [heading] if is_table else []))
        if isinstance(block, Listing):
            sheet.listing = block
        elif isinstance(block, Chart):
            sheet.chart = block
        else:
            sheet.above.append(block)
        if isinstance(block, Heading):
            heading, sheet.name = block, block.text
    return sheets


def _line(sheet: Any, block: Block, language: str) -> list[Any]:
    match block:
        case Heading():
            return [_cell(sheet, block.text, font=Font(bold=True, size=16 if block.level == 1 else 13))]
        case Figure():
            look = _number_format(block.column, [block.cell], language)
            return [_cell(sheet, block.label), _cell(sheet, block.cell, block.column, look, _BOLD)]
        case Paragraph():
            text = item_text(block, block.text) if block.style == "item" else block.text
            return [_cell(sheet, text, font=_FONTS.get(block.style))]
    return []


def _add_listing(
    sheet: Any, lines: list[list[Any]], listing: Listing, chart: Chart | None, language: str
) -> None:
    columns, header = listing.columns, len(lines) + 1
    rows = [*islice(listing.rows, _MEASURED_ROWS), *([listing.total] if listing.total else [])]
    texts = [listing.headings, *Listing(columns, rows, missing=listing.missing).texts(language)]
    looks = []
    for place, column in enumerate(columns):
        # Room for the filter's button.
        width = max(column_width(row[place] + "  ") for row in texts)
        sheet.column_dimensions[get_column_letter(place + 1)].width = width
        look = _number_format(column, [row[place] for row in rows], language)
        looks.append(f"+{look};-{look};{look}" if column.name in listing.signed else look)
    sheet.freeze_panes, sheet.print_title_rows = f"A{header + 1}", f"{header}:{header}"
    sheet.auto_filter.ref = f"A{header}:{get_column_letter(len(columns))}{header + len(listing.rows)}"
    headings = [_cell(sheet, column.heading, font=Font(bold=True, color="FFFFFF")) for column in columns]
    for cell, column in zip(headings, columns, strict=True):
        cell.fill = PatternFill("solid", fgColor="1F3A5F")
        cell.alignment = Alignment(horizontal="right", indent=2) if is_figure(column) else Alignment()
    for line in (*lines, headings):
        sheet.append(line)
    for row in listing.rows:
        cells = (listing.missing or None if cell is None else cell for cell in row)
        sheet.append([_cell(sheet, *parts) for parts in zip(cells, columns, looks, strict=True)])
    if listing.total:
        total = [_cell(sheet, *parts, _BOLD) for parts in zip(listing.total, columns, looks, strict=True)]
        for cell in total:
            cell.border = Border(top=Side("thin"))
        # Apart from the rows, so that sorting them leaves it in place.
        sheet.append([])
        sheet.append(total)
    if chart:
        sheet.add_chart(_chart(sheet, chart, header), f"{get_column_letter(len(columns) + 2)}{header + 1}")


def _cell(
    sheet: Any, value: Cell, column: Column | None = None, look: str = "", font: Font | None = None
) -> Any:
    cell: Any = WriteOnlyCell(sheet)
    if font:
        cell.font = font
    if _needs_text(value):
        value = plain_text(value)
    if isinstance(value, str):
        if len(value) > MAX_CELL_CHARS:
            raise OrkeonError(
                "REPORT-TOO-LARGE",
                Wording("report_faults.cell_too_long", length=len(value), limit=MAX_CELL_CHARS),
            )
        fill_text(cell, value)
    elif value is not None:
        if isinstance(value, datetime):
            value = value.replace(tzinfo=None)
        elif column and column.unit == "%" and isinstance(value, int | Decimal):
            value = Decimal(value) / 100
        cell.value = value
        cell.number_format = look
    return cell


def _needs_text(value: Cell) -> bool:
    """Excel would lose the last digits of a long number, and has no date before 1900."""
    if isinstance(value, int | Decimal):
        return Decimal(value).adjusted() >= _EXCEL_DIGITS
    if isinstance(value, timedelta):
        return value < timedelta()
    return isinstance(value, date) and value.year < 1900


def _number_format(column: Column, cells: Sequence[Cell], language: str) -> str:
    day = "dd/mm/yyyy" if language == "fr" else "d mmm yyyy"
    if column.type not in ("integer", "decimal"):
        return {"date": day, "datetime": f"{day} hh:mm", "duration": "[h]:mm"}.get(column.type, "General")
    places = [len(f"{cell:f}".partition(".")[2].rstrip("0")) for cell in cells if isinstance(cell, Decimal)]
    decimals = max(places, default=0)
    if decimals > _MAX_DECIMALS:
        decimals = 2
    if is_money := is_currency(column.unit):
        decimals = max(decimals, get_currency_precision(column.unit))
    digits = "0" if is_label(column) else "#,##0"
    digits += "." + "0" * decimals if decimals else ""
    if column.unit in ("", "%"):
        return digits + column.unit
    unit = get_currency_symbol(column.unit, language) if is_money else xml_text(column.unit).replace('"', "")
    return f'"{unit}"{digits}' if is_money and language == "en" else f'{digits}" {unit}"'


def _chart(sheet: Any, chart: Chart, header: int) -> Any:
    """It reads the sheet's cells, so that it follows an edit."""
    picture, last, label = office_chart(chart), header + len(chart.labels), chart.label_columns[0] + 1
    for series, place in zip(picture.series, chart.series, strict=True):
        series.val = NumDataSource(NumRef(Reference(sheet, place + 1, header + 1, place + 1, last)))
    picture.set_categories(Reference(sheet, label, header + 1, label, last))
    picture.width, picture.height = 20, 10
    return picture
