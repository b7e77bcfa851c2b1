"""The numbers, dates and codes in a text, each whole: with its sign, scale and unit."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from attrs import evolve

from orkeon.grammar.dates import MONTH, Day, find_dates, month_number
from orkeon.grammar.frozen import frozen
from orkeon.grammar.languages import language_of
from orkeon.grammar.numbers import DIGITS, decimal_mark_of, readings
from orkeon.grammar.phrases.numerals import VALUES, spelled_number
from orkeon.grammar.units import CURRENCY, UNIT, is_currency, unit_of
from orkeon.grammar.words import folded
from orkeon.runtime.grading.facts.text_parts import URL

_FULL_WIDTH = str.maketrans("０１２３４５６７８９．，−", "0123456789.,-")
_SCALES = {
    **dict.fromkeys(("k", "K", "thousand", "mille"), 10**3),
    **dict.fromkeys(("M", "mn", "million", "millions"), 10**6),
    **dict.fromkeys(("B", "bn", "Md", "Mds", "billion", "milliard", "milliards"), 10**9),
}
_SPACE = "[ \u00a0\u202f]?"
_NOT_A_WORD = r"(?![^\W\d]|['’]\w)"
# Compiled at its first use, which many verdicts never come to.
_FIGURE = rf"""(?x)
    (?<![\d.,])(?P<year>[12]\d{{3}})-(?P<month>0[1-9]|1[0-2])(?![-\d])
    |\b(?P<name>{MONTH})(?:\.?\ (?P<of_year>(?:19|20)\d\d)\b(?![.,]\d))?
    |(?<![\d.,:])(?P<hour>\d\d?)(?::|\ ?h\ ?)(?P<minute>[0-5]\d)(?::\d\d)?(?![\d.,]\d)
    |\b(?!{CURRENCY}|x\d)(?P<code>(?:[A-Z]+-|[^\W\d_]++)[0-9]++(?!\.\d)[^\W_]*(?:-[0-9]+)*)
    |(?P<minus>(?<![^\s(:=|,;*])-)?(?:(?<![^\W\d])(?P<before>{CURRENCY}){_SPACE}(?P<inner_minus>-)?)?
     (?P<digits>(?:(?<![\w.])\.)?{DIGITS})
     (?:{_SPACE}(?P<scale>{"|".join(sorted(_SCALES, key=len, reverse=True))}){_NOT_A_WORD}
      (?:\ d['’e]\ ?(?={CURRENCY}))?)?
     (?:{_SPACE}(?P<after>{UNIT}){_NOT_A_WORD}(?!\.?{_SPACE}\d))?"""
_FOOTNOTE = re.compile(r"\[\^?\d\d?\]|(?<!\S)\([1-9]\)(?= [^\W\d])")


@frozen
class Figure:
    # A `month` names one with no year: it says which rows are meant, and claims nothing.
    kind: Literal["number", "date", "month", "code"]
    text: str
    start: int
    value: Decimal = Decimal(0)
    unit: str = ""
    # What its last digit counts: 100 for `1.2k`.
    step: Decimal = Decimal(1)
    # Less likely readings of a number.
    others: tuple[Decimal, ...] = ()
    # The days that a date may stand for. Day 0 is the whole month.
    days: tuple[Day, ...] = ()
    code: str = ""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_bare(self) -> bool:
        """A whole number alone, as in a count, a year or a reference."""
        return self.kind == "number" and (self.text.isdigit() or (self.is_spelled and not self.unit))

    @property
    def is_spelled(self) -> bool:
        return not any(map(str.isdigit, self.text))


def decimal_mark(text: str, language: str = "") -> str:
    """What the text's own spellings prove, else what its language suggests."""
    usual = "," if language_of(text[:2000], language or "en") == "fr" else "."
    return decimal_mark_of(set(re.findall(DIGITS, text))) or usual


def blanked(text: str, start: int, end: int) -> str:
    return text[:start] + "\0" * (end - start) + text[end:]


def scan(text: str, mark: str = ".") -> list[Figure]:
    text = text.translate(_FULL_WIDTH)
    for pattern in (URL, _FOOTNOTE):
        text = pattern.sub(lambda found: "\0" * len(found[0]), text)
    figures = [Figure("date", text[start:end], start, days=days) for start, end, days in find_dates(text)]
    letters = list(text)
    for figure in figures:
        letters[figure.start : figure.end] = "\0" * len(figure.text)
    for found in re.finditer(_FIGURE, "".join(letters)):
        figures += _figures(found, mark)
    return sorted(figures, key=lambda figure: figure.start)


@lru_cache(maxsize=4096)
def in_cell(cell: str) -> tuple[Figure, ...]:
    return tuple(scan(cell, decimal_mark(cell))) if re.search(r"\d", cell) else ()


def _figures(found: re.Match[str], mark: str) -> Iterator[Figure]:
    text, start = found[0], found.start()
    if year := found["year"] or found["of_year"]:
        month = int(found["month"]) if found["month"] else month_number(found["name"])
        yield Figure("date", text, start, days=((int(year), month, 0),))
    elif found["name"]:
        # `may`, `march` and `sept` are words too.
        if text[0].isupper() or text not in ("may", "march", "mar", "sept", "sep", "dec"):
            yield Figure("month", text, start, days=((None, month_number(text), 0),))
    elif found["hour"]:
        yield Figure("code", text, start, code=f"{int(found['hour'])}:{found['minute']}")
    elif found["code"]:
        yield Figure("code", text, start, code=folded(text).replace("-", ""))
    elif readings(found["digits"]):
        yield _number(found, mark)
    else:
        yield from _pieces(found["digits"], found.start("digits"), mark)


def _number(found: re.Match[str], mark: str) -> Figure:
    digits, around = found["digits"], found.string
    values = readings(digits)
    value = values.get(mark, next(iter(values.values())))
    others = [other for other in values.values() if other != value]
    if " " in digits:
        others += (piece.value for piece in _pieces(digits, 0, mark))
    before, after = unit_of(found["before"] or ""), unit_of(found["after"] or "")
    scale = 10**6 if before and after == "m" else _SCALES.get(found["scale"], 1)
    is_bracketed = around[: found.start()].endswith("(") and around.startswith(")", found.end())
    # Accounts write a debit in brackets, where a sentence would put an aside.
    is_debit = is_bracketed and around[: found.start() - 1].rstrip(" *").endswith((":", "|"))
    factor = -scale if found["minus"] or found["inner_minus"] or is_debit else scale
    if is_bracketed and not is_debit:
        others.append(-value)
    unit = after if is_currency(after) or not before else before
    if "$" in (found["before"], found["after"]) and unit == "USD":
        unit = "$"
    step = Decimal(1).scaleb(int(value.as_tuple().exponent)) * scale
    return Figure(
        "number", found[0], found.start(), value * factor, unit, step, tuple(o * factor for o in others)
    )


def _pieces(digits: str, start: int, mark: str) -> Iterator[Figure]:
    """`2.40 100` and `1,2,3` cannot be one number, so they are cut."""
    pieces = list(re.finditer(r"\S+" if digits.split()[1:] else "[^,]+", digits))
    if not pieces[1:]:
        yield Figure("code", digits, start, code=digits)
        return
    for piece in pieces:
        yield from (evolve(figure, start=start + piece.start()) for figure in scan(piece[0], mark))


def spelled(text: str) -> Iterator[Figure]:
    """Numbers written in words."""
    spans = list(re.finditer(r"[^\W\d_]+", text))
    words = [folded(span[0]) for span in spans]
    resume = 0
    for index, word in enumerate(words):
        if index >= resume and word in VALUES and (number := spelled_number(words, index)):
            value, resume = number
            start, end = spans[index].start(), spans[resume - 1].end()
            # Alone, these are more often an article or a coin.
            if words[index:resume] not in (["un"], ["une"], ["cent"], ["cents"]):
                unit = unit_of(words[resume]) if resume < len(words) else ""
                yield Figure("number", text[start:end], start, Decimal(value), unit)
