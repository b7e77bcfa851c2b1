"""Whether a value that stands in an item is the one that its field asks for, or another of its kind."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import product

from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import Column
from orkeon.grammar.phrases.vocabulary import LINKS, sense, stems_of, title_of, words_for

# Between a subtotal and its total stand at most so many taxes, charges and discounts.
_TERMS = 4


@frozen
class Labelled:
    """An amount or a date of the item, and the passage that gives it with the words that name it."""

    value: object
    label: str


def rival_of(value: object, field: Column, others: Sequence[Labelled]) -> Labelled | None:
    """Another value that the item gives the field's name to, or that this one is only a part of."""
    wanted = set(map(sense, stems_of(title_of(field)))) - LINKS - {"date"}
    wants_a_part = _is_part(title_of(field)) or _is_part(field.description)

    def fits(other: Labelled) -> bool:
        is_named = not wanted.isdisjoint(map(sense, stems_of(other.label)))
        return is_named and wants_a_part == _is_part(other.label)

    own = [other for other in others if other.value == value]
    named = [other for other in others if fits(other)]
    # A subtotal has many names, so any part may be the one that is wanted.
    if own and named and not any(fits(one) or (wants_a_part and _is_part(one.label)) for one in own):
        return named[-1]
    if not (own and isinstance(value, Decimal) and sense("total") in wanted) or wants_a_part:
        return None
    later = others[max(at for at, other in enumerate(others) if other.value == value) + 1 :]
    larger = [other for other in later if isinstance(other.value, Decimal) and other.value > value]
    is_total = any("total" in stems_of(one.label) and not _is_part(one.label) for one in own)
    if larger and all(_is_part(one.label) for one in own):
        return larger[-1]
    totals = [other for other in larger if "total" in stems_of(other.label) and fits(other)]
    return totals[-1] if totals and not is_total else _whole_of(value, later[: _TERMS + 1])


def _is_part(label: str) -> bool:
    """`Total excl. VAT` and `VAT` are, and `Total incl. VAT` is not."""
    stems = stems_of(label)
    return not words_for("cue part").isdisjoint(stems) and words_for("cue inclusive").isdisjoint(stems)


def _whole_of(part: Decimal, later: Sequence[Labelled]) -> Labelled | None:
    """A larger amount that the ones in between take it to, whatever they are all called."""
    terms: list[Decimal] = []
    for other in later:
        if not isinstance(other.value, Decimal):
            continue
        ways = product(*((term, -term, Decimal(0)) for term in terms))
        if other.value > part > 0 and any(part + sum(way) == other.value for way in ways):
            return other
        terms.append(other.value)
    return None
