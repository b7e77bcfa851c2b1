"""A column of numbers: its decimal mark, its unit and its values."""

from collections.abc import Callable, Mapping
from decimal import Context, Decimal

from attrs import evolve

from orkeon.grammar.ir import Column
from orkeon.grammar.numbers import readings_and_unit
from orkeon.grammar.texts import Wording
from orkeon.grammar.units import is_currency
from orkeon.runtime.data.column_reading import Reading, Unusable
from orkeon.runtime.data.headings import unit_in

# Further digits are the noise of binary fractions.
MAX_PLACES = 10
_MARKS = {"decimal_point": ".", "decimal_comma": ","}


def read_numbers(
    column: Column, samples: Mapping[str, int], expected: Column, file_mark: Callable[[], str]
) -> Reading:
    parsed = {cell: readings_and_unit(cell) for cell in samples}
    for cell, (found, _) in parsed.items():
        if not found:
            raise Unusable(Wording("refusals.not_a_number", cell=cell[:60], row=samples[cell]))
    unit = _one_unit(parsed, samples, unit_in(column.heading)) or expected.unit
    proven = {mark for found, _ in parsed.values() if len(found) == 1 for mark in found}
    mark = next(iter(proven)) if len(proven) == 1 else ""
    doubtful = next((cell for cell, (found, _) in parsed.items() if len(set(found.values())) > 1), None)
    if doubtful:
        mark = _settled(doubtful, proven, expected, file_mark())
    if doubtful and not mark:
        raise Unusable(Wording("refusals.either_mark", cell=doubtful, row=samples[doubtful]))
    values = {cell: _trimmed(found.get(mark, min(found.values()))) for cell, (found, _) in parsed.items()}
    written = next((name for name, sign in _MARKS.items() if sign == mark), expected.written)
    column = evolve(column, unit=unit, written=written)  # type: ignore[arg-type]
    is_whole = all(value.as_tuple().exponent == 0 and value.adjusted() < 18 for value in values.values())
    if is_whole and expected.type != "decimal" and (expected.type == "integer" or not is_currency(unit)):
        return Reading(evolve(column, type="integer"), {cell: int(value) for cell, value in values.items()})
    return Reading(evolve(column, type="decimal"), values)


def _settled(doubtful: str, proven: set[str], expected: Column, file_mark: str) -> str:
    """The decimal mark, if all that bears on a cell such as 1,250 agrees."""
    if proven:
        # A workbook's own 1.125 is no thousand, whatever was typed as text beside it.
        marks = proven | ({"."} if file_mark == "." and "." in doubtful else set())
    else:
        as_whole = ("." if "," in doubtful else ",") if expected.type == "integer" else ""
        marks = {_MARKS.get(expected.written) or as_whole, file_mark} - {""}
    return marks.pop() if len(marks) == 1 else ""


def _one_unit(
    parsed: Mapping[str, tuple[Mapping[str, Decimal], str]], rows: Mapping[str, int], of_heading: str
) -> str:
    examples: dict[str, str] = {}
    for cell, (found, unit) in parsed.items():
        if unit or any(found.values()):
            examples.setdefault(unit, cell)
    # Beside 20%, a bare 0.2 may be either; beside 20 €, a bare 5 is euros.
    if "%" not in examples or of_heading == "%":
        examples.pop("", None)
    if len(examples) > 1:
        what = "currencies" if all(map(is_currency, examples)) else "units"
        one, other, *_ = (Wording("refusals.in_row", cell=cell, row=rows[cell]) for cell in examples.values())
        raise Unusable(Wording(f"refusals.mixed_{what}", one=one, other=other))
    unit, example = next(iter(examples.items()), ("", ""))
    # The heading tells which dollar or crown it is.
    is_vague = unit == "kr" or (unit == "USD" and "US" not in example)
    return of_heading if not unit or (is_vague and is_currency(of_heading)) else unit


def _trimmed(value: Decimal) -> Decimal:
    if -int(value.as_tuple().exponent) <= MAX_PLACES:
        return value
    return Decimal(
        f"{value.quantize(Decimal(1).scaleb(-MAX_PLACES), 'ROUND_HALF_UP', Context(80)):f}".rstrip("0")
    )
