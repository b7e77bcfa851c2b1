"""Cells as a person reads them."""

from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cache
from typing import TYPE_CHECKING

from orkeon.grammar.ir import Column
from orkeon.grammar.texts import say
from orkeon.grammar.units import is_currency
from orkeon.runtime.data.headings import is_label
from orkeon.runtime.data.values import Cell, Grid, Table

if TYPE_CHECKING:
    from babel import Locale
    from babel.numbers import NumberPattern

_is_label = cache(is_label)


def cell_text(cell: Cell, column: Column, language: str) -> str:
    """`€1,250.50` and `4 Jan 2026`, or `1 250,50 €` and `4 janv. 2026`. No digit is rounded away."""
    if cell is None or isinstance(cell, str):
        return cell or ""
    if isinstance(cell, bool):
        return say(language, "tables.yes" if cell else "tables.no")
    if isinstance(cell, timedelta):
        return duration_text(cell)
    if isinstance(cell, date):
        from babel.dates import format_date

        day = format_date(cell, "d MMM y", _locale(language))
        return f"{day} {cell:%H:%M:%S}".removesuffix(":00") if isinstance(cell, datetime) else day
    return str(cell) if _is_label(column) else _number_text(Decimal(cell), column.unit, language)


def plain_text(cell: Cell) -> str:
    """For a program or a model: ISO dates, a decimal point and no thousands mark."""
    if isinstance(cell, timedelta):
        return duration_text(cell)
    if isinstance(cell, Decimal):
        return f"{cell:f}"
    return "" if cell is None else str(cell)


def duration_text(length: timedelta) -> str:
    minutes, seconds = divmod(round(abs(length.total_seconds())), 60)
    sign = "-" if length < timedelta() else ""
    return f"{sign}{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")


def set_aside_lines(table: Table | Grid, language: str) -> list[str]:
    """A sentence for each part of the source that is not in the table."""
    return [
        say(language, f"tables.{part.reason}", line=part.line, text=part.text) for part in table.set_aside
    ]


def _number_text(number: Decimal, unit: str, language: str) -> str:
    from babel.numbers import get_currency_precision

    locale = _locale(language)
    fraction = f"{number:f}".partition(".")[2]
    usual = get_currency_precision(unit) if is_currency(unit) else min(len(fraction), 2)
    places = max(usual, len(fraction.rstrip("0")))
    text = _pattern(places).apply(abs(number), locale)
    sign = "-" if number < 0 else ""
    symbol = locale.currency_symbols.get(unit, unit)
    if language != "fr" and (unit == "%" or (is_currency(unit) and not symbol.isalpha())):
        return f"{sign}{text}%" if unit == "%" else f"{sign}{symbol}{text}"
    return f"{sign}{text}\u00a0{symbol}" if unit else sign + text


@cache
def _pattern(places: int) -> "NumberPattern":
    from babel.numbers import parse_pattern

    return parse_pattern(f"#,##0.{'0' * places}".rstrip("."))


@cache
def _locale(language: str) -> "Locale":
    from babel import Locale

    return Locale("fr" if language == "fr" else "en")
