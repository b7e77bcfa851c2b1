"""A table as a report lists it: plain headings, exact totals, and a chart."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from decimal import MAX_PREC, localcontext
from itertools import islice
from typing import Any

from attrs import evolve

from orkeon.compiler.recipe.display_names import heading_of
from orkeon.grammar.ir import Column, Section
from orkeon.grammar.texts import say
from orkeon.runtime.data.headings import is_label
from orkeon.runtime.data.values import Cell, Row
from orkeon.runtime.steps.report.model import Chart, Listing, is_figure, is_number

_MAX_POINTS = {"bar": 40, "line": 1000}
_MAX_SERIES = 4


def totals_of(columns: Sequence[Column], rows: Sequence[Row], names: Collection[str]) -> dict[str, Cell]:
    sums: dict[int, Any] = {
        place: timedelta() if column.type == "duration" else 0
        for place, column in enumerate(columns)
        if column.name in names and is_figure(column)
    }
    if sums:
        with localcontext(prec=MAX_PREC):
            for row in rows:
                for place in sums:
                    if row[place] is not None:
                        sums[place] += row[place]
    return {columns[place].name: total for place, total in sums.items()}


def listing_of(columns: Sequence[Column], rows: Sequence[Row], section: Section, language: str) -> Listing:
    columns = [evolve(column, heading=heading_of(column)) for column in columns]
    totals = totals_of(columns, rows, section.totals)
    if not totals:
        return Listing(tuple(columns), rows)
    if len(totals) == len(columns):
        # The word "Total" needs a place to stand.
        columns, rows = [Column("", heading=""), *columns], [("", *row) for row in rows]
    total = [totals.get(column.name) for column in columns]
    total[total.index(None)] = say(language, "report.total")
    return Listing(tuple(columns), rows, tuple(total))


def chart_of(listing: Listing, section: Section, language: str) -> list[Chart]:
    """The chart that the section asks for, if the listing has something to draw."""
    columns = listing.columns
    labels = [place for place, column in enumerate(columns) if is_label(column) or not is_figure(column)][
        :2
    ] or [0]
    numbers = [place for place, column in enumerate(columns) if is_number(column) and place not in labels]
    if not section.chart or not numbers:
        return []
    numbers = [
        place for place in numbers if columns[place].name in (*section.totals, *listing.signed)
    ] or numbers
    main = numbers[0] if listing.signed else numbers[-1]
    # Only figures of one unit can share an axis.
    unit = columns[main].unit
    series = [place for place in numbers if place == main or (unit and columns[place].unit == unit)]
    series = series[-_MAX_SERIES:]
    texts = islice(listing.texts(language), min(len(listing.rows), _MAX_POINTS[section.chart]))
    names = tuple(" · ".join(row[place] for place in labels) for row in texts)
    caption = ", ".join(columns[place].heading for place in series)
    if len(names) < len(listing.rows):
        caption = say(language, "report.chart_cut", caption=caption, shown=len(names))
    return [Chart(section.chart, listing, names, tuple(labels), tuple(series), caption)]
