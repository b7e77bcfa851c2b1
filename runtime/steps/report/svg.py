"""Bar and line charts. Both always show zero, so that no gap looks larger than it is."""

import math
from collections.abc import Iterator
from decimal import Decimal
from html import escape

from orkeon.runtime.data.formats import cell_text
from orkeon.runtime.steps.report.model import Chart

COLOURS = ("#2f6db5", "#e08a1e", "#2e8b57", "#8e5bb5")
_WIDTH = 720
_LETTER = 7
_LABEL_CHARS = 30
_BAR = 18
_PLOT_HEIGHT = 240
_LEGEND = 24

# For each series, a number or nothing for each label.
Numbers = list[list[Decimal | None]]


def drawing(chart: Chart, language: str) -> str:
    rows = chart.listing.rows[: len(chart.labels)]
    cells = [[row[place] for row in rows] for place in chart.series]
    numbers = [
        [Decimal(cell) if isinstance(cell, int | Decimal) else None for cell in line] for line in cells
    ]
    if chart.kind == "bar":
        height, shapes = len(rows) * (_BAR * len(numbers) + 8), list(_bars(chart, numbers, language))
    else:
        height, shapes = _PLOT_HEIGHT + 40, list(_lines(chart, numbers, language))
    if len(numbers) > 1:
        for number, place in enumerate(chart.series):
            x, name = number * _WIDTH // 4, chart.listing.headings[place]
            shapes.append(f'<rect x="{x}" y="{height + 8}" width="12" height="12" fill="{COLOURS[number]}"/>')
            shapes.append(_label(x + 18, height + 18, name, "start"))
        height += _LEGEND
    opening = f'<svg viewBox="0 0 {_WIDTH} {height}" role="img" aria-label="{escape(chart.caption)}">'
    return "\n".join([opening, *shapes, "</svg>"])


def _bars(chart: Chart, numbers: Numbers, language: str) -> Iterator[str]:
    low, high = _extent(numbers)
    left = min(max(map(len, chart.labels)), _LABEL_CHARS) * _LETTER + 10
    scale = (_WIDTH - left - 110) / float(high - low)
    zero, step = left - float(low) * scale, _BAR * len(numbers) + 8
    for row, label in enumerate(chart.labels):
        yield _label(left - 8, row * step + step / 2, label, "end")
        for series, line in enumerate(numbers):
            if (number := line[row]) is not None:
                y, length = row * step + series * _BAR, float(number) * scale
                yield (
                    f'<rect x="{zero + min(length, 0):.1f}" y="{y}" width="{abs(length):.1f}" '
                    f'height="{_BAR - 2}" rx="2" fill="{COLOURS[series]}"/>'
                )
                text = cell_text(number, chart.listing.columns[chart.series[series]], language)
                yield _label(zero + max(length, 0) + 6, y + 12, text, "start")


def _lines(chart: Chart, numbers: Numbers, language: str) -> Iterator[str]:
    ticks = _ticks(*_extent(numbers))
    texts = [cell_text(tick, chart.listing.columns[chart.series[0]], language) for tick in ticks]
    left = max(map(len, texts)) * _LETTER + 10
    step = (_WIDTH - left - 30) / len(chart.labels)

    def y_of(number: Decimal) -> float:
        return 10 + _PLOT_HEIGHT * float((ticks[-1] - number) / (ticks[-1] - ticks[0]))

    for tick, text in zip(ticks, texts, strict=True):
        yield f'<path d="M{left} {y_of(tick):.1f}H{_WIDTH}" stroke="#e3e8ee"/>'
        yield _label(left - 8, y_of(tick) + 4, text, "end")
    every = math.ceil((min(max(map(len, chart.labels)), _LABEL_CHARS) + 2) * _LETTER / step)
    for row in range(0, len(chart.labels), every):
        yield _label(left + (row + 0.5) * step, _PLOT_HEIGHT + 30, chart.labels[row], "middle")
    for colour, line in zip(COLOURS, numbers, strict=False):
        path = []
        for row, number in enumerate(line):
            if number is not None:
                x, y = left + (row + 0.5) * step, y_of(number)
                # An empty cell breaks the line.
                path.append(f"{'L' if row and line[row - 1] is not None else 'M'}{x:.1f} {y:.1f}")
                yield f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{3 if step > 10 else 1}" fill="{colour}"/>'
        yield f'<path d="{"".join(path)}" fill="none" stroke="{colour}" stroke-width="2"/>'


def _extent(numbers: Numbers) -> tuple[Decimal, Decimal]:
    known = [Decimal(0), *(number for line in numbers for number in line if number)]
    return min(known), max(known) if any(known) else Decimal(1)


def _ticks(low: Decimal, high: Decimal) -> list[Decimal]:
    """Round figures that cover the extent in about five steps."""
    rough = (high - low) / 5
    power = Decimal(10) ** rough.adjusted()
    step = next(power * size for size in (1, 2, 5, 10) if power * size >= rough)
    return [step * count for count in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _label(x: float, y: float, text: str, anchor: str) -> str:
    short = text if len(text) <= _LABEL_CHARS else text[: _LABEL_CHARS - 1] + "…"
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(short)}</text>'
