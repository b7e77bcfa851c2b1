"""The number in a cell or a sentence, however it is spelt."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from orkeon.grammar.phrases.numerals import spelled_number
from orkeon.grammar.units import is_currency, unit_of
from orkeon.grammar.words import words

# A figure in prose.
DIGITS = r"[0-9]+(?:[.,'’][0-9]+|[ \u00a0\u202f\u2009][0-9]{3}(?![0-9]))*"

_PLAIN = re.compile(r"-?[0-9]+(\.(?:[0-9]{1,2}|[0-9]{4,}))?")
_WORD = r"[^-+()0-9 .,][^-+()0-9 ]*"
_CELL = re.compile(
    rf"(?P<open>[-+(]?) ?(?:(?P<before>{_WORD}) ?(?P<sign>[-+(]?))?"
    r"(?P<digits>(?:[0-9][0-9.,' ]*|[.,][0-9]*)?[0-9])(?P<exponent>[eE][-+][0-9]{1,2})?"
    rf"(?P<close>[-)]?) ?(?:(?P<after>(?![DC][Rr]$){_WORD}) ?)?(?P<end>\)|[DC][Rr])?"
)
_PLAIN_MARKS = str.maketrans("\u00a0\u202f\u2009’−–", "   '--")
_LONGEST = 64
# These are articles or pronouns more often than numbers.
_NOT_NUMBERS = frozenset({"one", "un", "une", "cent", "neuf"})


class Quantity(NamedTuple):
    value: Decimal
    unit: str = ""


def _spelling(mark: str, group: str) -> re.Pattern[str]:
    thousands = rf"[1-9]\d{{0,2}}(?P<group>[{group}' ])\d{{3}}(?:(?P=group)\d{{3}})*"
    lakhs = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if group == "," else ""
    return re.compile(rf"(?P<whole>\d*|{thousands}{lakhs})(?:[{mark}](?P<fraction>\d+))?")


_SPELLINGS = {".": _spelling(".", ","), ",": _spelling(",", ".")}


def parse_quantity(text: str, decimal_mark: str = ".") -> Quantity | None:
    """`1 250,50 €`, `$1,250.50`, `(12)`, `4.50 DR` and `3 kg`; `12 %` is 12. The mark settles `1,250`."""
    found, unit = readings_and_unit(text)
    return Quantity(found.get(decimal_mark, next(iter(found.values()))), unit) if found else None


def parse_number(text: str, decimal_mark: str = ".") -> Decimal | None:
    quantity = parse_quantity(text, decimal_mark)
    return quantity.value if quantity else None


def readings(text: str) -> dict[str, Decimal]:
    """The cell's value under each decimal mark that its spelling allows."""
    return readings_and_unit(text)[0]


def readings_and_unit(text: str) -> tuple[dict[str, Decimal], str]:
    if len(text) > _LONGEST:
        return {}, ""
    if plain := _PLAIN.fullmatch(text):
        return dict.fromkeys("." if plain[1] else ".,", Decimal(text)), ""
    # Accountants write nothing as `$ -`.
    if "-" in text and is_currency(unit_of(text.strip("- "))):
        return dict.fromkeys(".,", Decimal(0)), unit_of(text.strip("- "))
    cell = _CELL.fullmatch(text.translate(_PLAIN_MARKS).strip())
    if not cell or (unit := _unit(cell)) is None:
        return {}, ""
    signs = "".join(cell[part] or "" for part in ("open", "sign", "close", "end")).upper()
    if signs not in ("", "+", "-", "()", "DR", "CR"):
        return {}, ""
    sign = "-" if signs in ("-", "()", "DR") else ""
    found = {}
    for mark, spelling in _SPELLINGS.items():
        if parts := spelling.fullmatch(cell["digits"]):
            whole = re.sub(r"\D", "", parts["whole"])
            found[mark] = Decimal(f"{sign}{whole}.{parts['fraction'] or ''}{cell['exponent'] or ''}")
    return found, unit


def decimal_mark_of(cells: Iterable[str]) -> str:
    """The mark that these cells' own spellings prove, or "" if they prove neither or both."""
    marks = {mark for found in map(readings, cells) if len(found) == 1 for mark in found}
    return marks.pop() if len(marks) == 1 else ""


def numbers_in(sentence: str) -> tuple[Decimal, ...]:
    """Each number once: `1 250,50`, `10k` and `twenty-five`, but no part of a date or a code."""
    return tuple(dict.fromkeys([*_in_digits(sentence), *_in_words(words(sentence))]))


def _in_digits(sentence: str) -> Iterator[Decimal]:
    for digits, thousands in re.findall(rf"(?<![\w.,-])((?>{DIGITS}))([kK]\b)?(?!-)", sentence):
        # `2025 100` and `1,2,3` cannot be one number.
        for piece in [digits] if readings(digits) else re.split(r"[\s,]", digits):
            if (number := parse_number(piece)) is not None:
                yield number * 1000 if thousands else number


def _in_words(plain: list[str]) -> Iterator[Decimal]:
    at = 0
    while at < len(plain):
        spelled = spelled_number(plain, at)
        if spelled and plain[spelled[1] - 1] not in _NOT_NUMBERS:
            yield Decimal(spelled[0])
        at = spelled[1] if spelled else at + 1


def _unit(cell: re.Match[str]) -> str | None:
    """None when a word beside the digits is no unit, which makes the cell a code or an address."""
    before, after = unit_of(cell["before"] or ""), unit_of(cell["after"] or "")
    if cell["before"]:
        is_reference = cell["before"].isalpha() and f"{cell['before']}-" in cell[0]
        if is_reference or not is_currency(before):
            return None
    if cell["after"] and (not after or (before and not is_currency(after))):
        return None
    return after or before
