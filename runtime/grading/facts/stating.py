"""Whether a figure states a value."""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from enum import IntEnum

from orkeon.grammar.dates import Day
from orkeon.grammar.phrases.vocabulary import words_for
from orkeon.runtime.grading.facts.claims import Claim
from orkeon.runtime.grading.facts.figures import Figure

_SAME_UNIT = {"jours": "days", "semaines": "weeks", "mois": "months", "ans": "years", "unités": "units"}
_SAME_UNIT |= {"pcs": "units"}
_DOLLARS = ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN")


class Tie(IntEnum):
    WRONG = 0
    # It may be right, and code cannot tell.
    LOOSE = 1
    RIGHT = 2


def best_of(ties: Iterable[Tie]) -> Tie:
    best = Tie.WRONG
    for tie in ties:
        if (best := max(best, tie)) is Tie.RIGHT:
            break
    return best


def same_unit(one: str, other: str) -> bool:
    """A missing unit agrees with any but a percentage, which the caller settles."""
    units = {_SAME_UNIT.get(unit, unit) for unit in (one, other) if unit}
    return len(units) < 2 or ("$" in units and not units.isdisjoint(_DOLLARS))


def states(claim: Claim, value: Decimal | int) -> Tie:
    """Exactly or fairly rounded, and with the right sign. Units are the caller's concern."""
    figure = claim.figure
    if figure.kind != "number":
        return Tie.WRONG
    if abs(abs(figure.value) - abs(Decimal(value))) * 2 > claim.precision:
        return Tie(value in figure.others)
    # `down 10%` is minus ten, but `down to 10` is ten.
    is_change = claim.lead not in words_for("cue from", "cue to") and figure.value > 0
    falls, rises = (is_change and claim.has(cue) for cue in ("cue fall", "cue rise"))
    if value < 0 < figure.value and not claim.is_signed and not rises:
        is_prose = claim.record.kind == "sentence" or claim.says_more or -figure.value in figure.others
        return min(_near(claim, -Decimal(value)), Tie.RIGHT if falls else Tie(is_prose))
    tie = _near(claim, Decimal(value))
    if tie and falls and not rises and figure.unit == "%":
        return Tie.LOOSE
    return tie or Tie(value in figure.others)


def _near(claim: Claim, value: Decimal) -> Tie:
    figure = claim.figure
    if figure.value == value:
        return Tie.RIGHT
    if abs(figure.value - value) * 2 > claim.precision:
        return Tie.WRONG
    digits = abs(figure.value) / claim.precision
    is_fair = digits >= 100 or (digits >= 10 and figure.step != 1) or figure.unit == "%" or claim.is_about
    return Tie.RIGHT if is_fair else Tie.LOOSE


def day_of(when: date) -> Day:
    return when.year, when.month, when.day


def states_day(figure: Figure, day: Day) -> Tie:
    """Every part that the figure gives must be that day's."""
    if figure.is_bare:
        return Tie.RIGHT if figure.value == day[0] else Tie.WRONG
    best = Tie.WRONG
    for year, month, number in figure.days:
        if month == day[1] and number in (0, day[2]):
            best = max(best, Tie.RIGHT if year in (None, day[0]) else Tie(day[0] is None))
    return best


def restates(claim: Claim, source: Figure) -> Tie:
    """Against a figure in a document or in a cell of text."""
    figure = claim.figure
    if source.kind == "date":
        return max(states_day(figure, day) for day in source.days)
    if source.kind == "code":
        # People quote order A-20417 as 20417, but the 8 of M8 is no number.
        is_serial = figure.is_bare and len(figure.text) > 2 and source.text.rpartition("-")[2] == figure.text
        return Tie.RIGHT if is_serial or figure.code == source.code else Tie.WRONG
    if source.kind != "number" or not same_unit(figure.unit, source.unit):
        return Tie.WRONG
    if figure.unit == "%" and not source.unit:
        return states(claim, source.value * 100) if abs(source.value) < 1 else Tie.WRONG
    if figure.text == source.text:
        return Tie.RIGHT
    # In `2 240.00`, a quantity may stand next to a price.
    is_piece = " " in source.text and "." in source.text and figure.value in source.others
    return Tie.RIGHT if is_piece else states(claim, source.value) or Tie(figure.value in source.others)
