"""A chart as Excel and Word both draw it."""

from decimal import Decimal
from typing import Any

from openpyxl.chart import BarChart, LineChart
from openpyxl.chart.data_source import AxDataSource, NumData, NumDataSource, NumVal, StrData, StrVal
from openpyxl.chart.series import Series, SeriesLabel
from openpyxl.chart.shapes import GraphicalProperties

from orkeon.runtime.data.writing import xml_text
from orkeon.runtime.steps.report.model import Chart
from orkeon.runtime.steps.report.svg import COLOURS


def office_chart(chart: Chart) -> Any:
    """It holds its own figures, so it needs no sheet behind it."""
    picture: Any = BarChart() if chart.kind == "bar" else LineChart()
    picture.series = [_series(chart, number, place) for number, place in enumerate(chart.series)]
    picture.title = xml_text(chart.caption)
    picture.title.overlay = picture.varyColors = picture.x_axis.delete = picture.y_axis.delete = False
    if len(chart.series) == 1:
        picture.legend = None
    return picture


def _series(chart: Chart, number: int, place: int) -> Series:
    count, colour = len(chart.labels), COLOURS[number].lstrip("#")
    labels = [StrVal(at, xml_text(label)) for at, label in enumerate(chart.labels)]
    cells = (row[place] for row in chart.listing.rows[:count])
    values = [NumVal(at, v=str(cell)) for at, cell in enumerate(cells) if isinstance(cell, int | Decimal)]
    look: Any = GraphicalProperties(solidFill=colour)
    look.line.solidFill = colour
    return Series(
        number,
        number,
        SeriesLabel(v=xml_text(chart.listing.headings[place])),
        look,
        cat=AxDataSource(strLit=StrData(count, labels)),
        val=NumDataSource(numLit=NumData(ptCount=count, pt=values)),
        smooth=False,
    )
