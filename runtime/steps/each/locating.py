"""Finding a value that the model gave in the item's own text, and reading it from there."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property

from orkeon.grammar.dates import Day, find_dates
from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import Column
from orkeon.grammar.numbers import DIGITS, decimal_mark_of, readings, readings_and_unit
from orkeon.grammar.units import CURRENCY, is_currency, unit_of
from orkeon.grammar.words import folded, words
from orkeon.runtime.data.column_types import parse_cell
from orkeon.runtime.data.values import Cell
from orkeon.runtime.steps.each.rivals import Labelled, rival_of

_FIGURE = re.compile(
    rf"(?P<minus>(?<![\w)])[-−])?(?:(?P<before>(?<![^\W\d]){CURRENCY}) ?(?P<late_minus>-)?)?"
    rf"(?P<digits>{DIGITS})(?:[ \u00a0\u202f]?(?P<after>{CURRENCY}))?"
)
# A phrase in the agent's own order of words still comes from the item if so much of it stands together.
_SHARE_OF_PHRASE = 0.6
_SHORTEST_PHRASE = 3
_STEM = 5
_LONGEST_EXCERPT = 200
_LONGEST_LABEL = 80
_TRAILING_LABEL = re.compile(r"(?: [^\W\d]+){1,3}(?=[,;]|\.(?:\s|$))")


@frozen
class Found:
    cell: Cell = None
    # Where it stands in the text. None: it does not.
    position: int | None = None
    currency: str = ""
    # A key of the `each` texts.
    doubt: str = ""


class ItemText:
    def __init__(self, text: str, language: str) -> None:
        self._text = text
        self._language = language

    def find(self, said: str, field: Column) -> Found:
        if field.type in ("integer", "decimal"):
            return self._number(said, field)
        if field.type == "date":
            return self._date(said)
        position = self._exactly(said)
        if position is None and field.type == "text":
            position = self._phrase(said)
        if position is None:
            return Found(doubt="not_in_text")
        cell = parse_cell(said, field.type, self._language)
        return Found(cell, position, doubt="unreadable_value" if cell is None else "")

    def rival(self, found: Found, field: Column) -> str:
        """Another amount or date of the item that may be the field's, as the item gives it."""
        if isinstance(found.cell, Decimal):
            other = rival_of(abs(found.cell), field, self._amounts)
        elif isinstance(found.cell, date):
            days = {start: days for start, _, days in self._dates}
            other = rival_of(days.get(found.position or 0), field, self._labelled(self._dates))
        else:
            return ""
        return other.label[-60:] if other else ""

    @cached_property
    def _amounts(self) -> list[Labelled]:
        """A rate, a quantity or a part of a date is none."""
        in_dates = {at for start, end, _ in self._dates for at in range(start, end)}
        return self._labelled(
            (figure.start(), figure.end(), value)
            for figure in self._figures()
            if (value := _value(figure["digits"], self._decimal_mark)) is not None
            and (_currency(figure) or value.as_tuple().exponent)
            and figure.start("digits") not in in_dates
            and not self._text[figure.end() : figure.end() + 2].lstrip().startswith("%")
        )

    def _labelled(self, spans: Iterable[tuple[int, int, object]]) -> list[Labelled]:
        found, last = [], 0
        for start, end, value in spans:
            before = self._text[max(last, start - _LONGEST_LABEL) : start]
            # A label may have the line above to itself.
            label = re.split(r"\n|[.;] (?=[A-ZÀ-Þ][a-z])", before.rstrip())[-1]
            # In `86.10 before tax, 103.32 in all`, it comes after its figure.
            after = _TRAILING_LABEL.match(self._text, end)
            last = after.end() if after else end
            found.append(Labelled(value, " ".join(f"{label} {self._text[start:last]}".split())))
        return found

    def line_at(self, position: int) -> tuple[int, str]:
        start = max(self._text.rfind("\n", 0, position) + 1, position - _LONGEST_EXCERPT // 2)
        line = self._text[start : start + _LONGEST_EXCERPT].partition("\n")[0]
        return self._text.count("\n", 0, position) + 1, line.strip()

    @cached_property
    def _words(self) -> list[tuple[str, int]]:
        found = re.finditer(r"(?:[^\W_]|[\u0300-\u036f])+", self._text)
        return [(folded(word[0]), word.start()) for word in found]

    def _exactly(self, said: str) -> int | None:
        """Whatever the case, accents, spacing and punctuation."""
        wanted, own = words(said), [word for word, _ in self._words]
        if not wanted:
            return self._text.find(said) if said in self._text else None
        starts = (at for at, word in enumerate(own) if word == wanted[0])
        return next((self._words[at][1] for at in starts if own[at : at + len(wanted)] == wanted), None)

    def _phrase(self, said: str) -> int | None:
        wanted = words(said)
        stems = {word[:_STEM] for word in wanted if len(word) > 2}
        spelt = said.split()
        # A name with one word wrong is another name, while a sentence may put its verb in another form.
        is_name = not any(word.islower() and len(word) > _SHORTEST_PHRASE for word in spelt)
        fixed = set(words(" ".join(word for word in spelt[0 if is_name else 1 :] if not word.islower())))
        if len(wanted) < _SHORTEST_PHRASE or not stems:
            return None
        needed = _SHARE_OF_PHRASE * len(stems)
        best, position = 0, None
        for at, (word, start) in enumerate(self._words):
            if word[:_STEM] in stems:
                near = {own for own, _ in self._words[at : at + 4 * len(wanted)]}
                shared = len(stems & {own[:_STEM] for own in near})
                if shared >= needed and shared > best and fixed <= near:
                    best, position = shared, start
        return position

    def _number(self, said: str, field: Column) -> Found:
        figures = list(_FIGURE.finditer(said))
        if len(figures) != 1:
            return Found(doubt="unreadable_value")
        digits = figures[0]["digits"]
        mark = self._decimal_mark
        meant = set(readings(digits).values())
        matches = [
            (figure, value)
            for figure in self._figures()
            if (value := _value(figure["digits"], mark)) is not None and value in meant
        ]
        if not matches:
            return Found(doubt="not_in_text")
        figure, value = min(matches, key=lambda own: (own[0]["digits"] != digits, not _currency(own[0])))
        is_signed = any(own[name] for own in (figure, figures[0]) for name in ("minus", "late_minus"))
        if is_signed or any(number < 0 for number in readings_and_unit(said)[0].values()):
            value = -value
        currency = _currency(figure)
        if currency and is_currency(field.unit) and currency != field.unit:
            return Found(None, figure.start(), currency, "other_currency")
        if field.type == "integer" and value != int(value):
            return Found(None, figure.start(), doubt="unreadable_value")
        return Found(int(value) if field.type == "integer" else value, figure.start(), currency)

    def _figures(self) -> Iterator[re.Match[str]]:
        """In `2 150.00`, the space may group thousands, or stand between a quantity and a price."""
        for figure in _FIGURE.finditer(self._text):
            yield figure
            start = figure.start()
            for piece in (
                figure[0].split(" ") if " " in figure["digits"] and self._decimal_mark == "." else ()
            ):
                if own := _FIGURE.search(self._text, start, start + len(piece)):
                    yield own
                start += len(piece) + 1

    @cached_property
    def _decimal_mark(self) -> str:
        proven = decimal_mark_of(re.findall(DIGITS, self._text))
        return proven or ("," if self._language == "fr" else ".")

    def _date(self, said: str) -> Found:
        meant = [day for _, _, days in list(find_dates(said))[:1] for day in days]
        if not meant:
            return Found(doubt="unreadable_value")
        for start, end, days in self._dates:
            if any(
                own[1:] == day[1:] and (None in (own[0], day[0]) or own[0] == day[0])
                for own in days
                for day in meant
            ):
                return self._day(start, end, days)
        return Found(doubt="not_in_text")

    @cached_property
    def _dates(self) -> list[tuple[int, int, tuple[Day, ...]]]:
        return list(find_dates(self._text))

    def _day(self, start: int, end: int, days: tuple[Day, ...]) -> Found:
        order = "day_first" if "." in self._text[start:end] else self._order
        # Of two readings, the first has the day first.
        year, month, day = days[-1] if order == "month_first" else days[0]
        doubt = "either_order" if len(days) > 1 and not order else ""
        with suppress(ValueError):
            if year:
                return Found(date(year, month, day), start, doubt=doubt)
            # It is the next such day, give or take, after the date that the item itself bears.
            for own_year, *rest in (own[0] for _, _, own in self._dates):
                if own_year:
                    dated, found = date(own_year, *rest), date(own_year, month, day)
                    is_long_past = found < dated - timedelta(183)
                    return Found(found.replace(year=own_year + 1) if is_long_past else found, start)
            return Found(None, start, doubt="no_year")
        return Found(None, start, doubt="unreadable_value")

    @cached_property
    def _order(self) -> str:
        """Which of the day and the month comes first, if the item's other dates or its language tell."""
        spelt = re.findall(r"(?<![\d/-])(\d\d?)[/-](\d\d?)[/-]\d\d", self._text)
        if any(int(second) > 12 for _, second in spelt):
            return "month_first"
        return "day_first" if self._language == "fr" or any(int(first) > 12 for first, _ in spelt) else ""


def _value(digits: str, mark: str) -> Decimal | None:
    found = readings(digits)
    return found.get(mark, next(iter(found.values()), None))


def _currency(figure: re.Match[str]) -> str:
    return unit_of(figure["before"] or figure["after"] or "")
