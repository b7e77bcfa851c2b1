"""Tells a total from a row of data that merely has the word in it, by doing the sum."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from orkeon.grammar.numbers import parse_number
from orkeon.runtime.data.headers import Row, figure_kind, filled

# For a column and a row's number, the sum of the numbers above that row.
SumAbove = Callable[[int, int], float]

TOTAL_STEMS = ("tota", "sum", "somme", "gesamt", "average", "moyenne")
# DuckDB reads this pattern too.
TOTAL_WORD = rf"(?i)\b(?:sub|sous)?(?:{'|'.join(TOTAL_STEMS)})(?:l|ls|le|ux|me)?\b"
_WORD = re.compile(TOTAL_WORD)
_QUALIFIER = re.compile(
    r"(?i)\b(?:grand|sub|sous|g[eé]n[eé]ral|ht|ttc|net|due|overall|average|moyenne)\b|(?:sub|sous)(?=total)"
)
_RECENT_TOTALS = 50


class Body:
    """What a table's first rows show of its columns, and the totals met so far."""

    def __init__(self, first: Sequence[Row], start: int, mark: str, sum_above: SumAbove) -> None:
        plain = [row for row in first if len(filled(row)) > 1 and not _WORD.search(" ".join(row))] or first
        uses = Counter(at for row in plain for at in filled(row))
        kinds = Counter((at, figure_kind(row[at])) for row in plain for at in filled(row))
        self.figures = {at for at in uses if kinds[at, ""] * 2 < uses[at]}
        self.numbers = {at for at in uses if kinds[at, "number"] * 2 > uses[at]}
        # The columns that say what a row is about.
        self.labels = {at for at in uses if uses[at] >= 0.7 * len(plain)} - self.numbers
        self.first = plain
        self._mark = mark
        self._sum_above = sum_above
        # Where each run of rows starts, with what the totals before it had added to each column.
        self._runs: list[tuple[int, dict[int, float]]] = [(start, {})]

    def takes_as_total(self, line: int, row: Row) -> bool:
        """Rows must be given in order."""
        is_unlabelled = bool(self.labels) and not any(row[at] for at in self.labels if at < len(row))
        if not self.figures or not (is_unlabelled or _WORD.search(" ".join(row))):
            return False
        amounts = {at: row[at] for at in self.numbers & filled(row) if figure_kind(row[at]) == "number"}
        if not self._is_total(line, row, amounts):
            return False
        added = dict(self._runs[-1][1])
        for at, cell in amounts.items():
            added[at] = added.get(at, 0) + float(parse_number(cell, self._mark) or 0)
        self._runs = [self._runs[0], *self._runs[1:][-_RECENT_TOTALS:], (line + 1, added)]
        return True

    def is_closing_total(self, line: int, row: Row) -> bool:
        """Whatever it is called, a last row that lacks what all others have, and adds them up."""
        others = [filled(other) for other in self.first if other != row]
        lacks = bool(others) and bool(set.intersection(*others) - self.numbers - filled(row))
        return lacks and any(self._rows_summed(line, at, row[at]) > 1 for at in self.numbers & filled(row))

    def _is_total(self, line: int, row: Row, amounts: dict[int, str]) -> bool:
        summed = [self._rows_summed(line, at, cell) for at, cell in amounts.items()]
        place = next((at for at, cell in enumerate(row) if _WORD.search(cell)), None)
        if place is None:
            return max(summed, default=0) > 1
        is_bare = not re.search(r"\w", _QUALIFIER.sub("", _WORD.sub("", row[place])))
        others = filled(row) - self.figures - {place}
        if is_bare and (
            _QUALIFIER.search(row[place]) or (not others and not amounts and len(filled(row)) > 1)
        ):
            return True
        if self.labels - filled(row) or place in self.figures:
            return (is_bare and not others) or any(summed) or (self._runs[1:] != [] and not others)
        # As full as any row, so it may be a supplier named Total.
        if not is_bare and min(amounts, default=place) < place:
            return False
        if others or (self.figures - self.numbers) & filled(row):
            return min(summed, default=0) > 1
        return max(summed, default=0) > (0 if is_bare or self._runs[1:] else 1)

    def _rows_summed(self, line: int, column: int, cell: str) -> int:
        """How many of the rows above add up to this cell, give or take their rounding; 0 if none do."""
        value = parse_number(cell, self._mark)
        if not value:
            return 0
        above = self._sum_above(column, line) - self._runs[-1][1].get(column, 0)
        for start, added in self._runs:
            found = above - self._sum_above(column, start) + added.get(column, 0)
            rounding = (line - start) * 10.0 ** int(value.as_tuple().exponent) / 2
            if abs(found - float(value)) <= min(rounding, abs(float(value)) / 200):
                return line - start
        return 0
