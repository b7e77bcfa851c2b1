"""What arithmetic does to types and units."""

from attrs import evolve

from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import Column, ColumnType
from orkeon.grammar.units import is_currency

NUMBERS = ("integer", "decimal")
DATES = ("date", "datetime")


@frozen
class Meaning:
    """What is known of an expression's values."""

    # None: unknown, or always empty.
    type: ColumnType | None = None
    unit: str = ""
    name: str = ""
    heading: str = ""
    values: tuple[str, ...] = ()
    # A quotient of like units, and a value times 100: together, they make a percentage.
    ratio: bool = False
    hundredfold: bool = False
    # Multiplied or divided by a plain decimal, which may be a rate of exchange.
    converted: bool = False

    @classmethod
    def of(cls, column: Column) -> "Meaning":
        return cls(column.type, column.unit, column.name, column.heading, column.values)

    @property
    def column(self) -> Column:
        return Column(self.name, self.type or "text", self.heading, self.unit, self.values)

    @property
    def family(self) -> str:
        """Types that compare with each other."""
        return "number" if self.type in NUMBERS else "date" if self.type in DATES else self.type or ""


def units_clash(left: Meaning, right: Meaning) -> bool:
    return (
        bool(left.unit and right.unit) and left.unit != right.unit and not (left.converted or right.converted)
    )


def either(options: list[Meaning]) -> Meaning:
    """One value or another, as CASE or UNION gives."""
    known = [option for option in options if option.type] or [Meaning()]
    first = next((option for option in known if option.name), known[0])
    types = {option.type for option in known}
    widest: ColumnType | None = first.type
    if "decimal" in types or "datetime" in types:
        widest = "decimal" if "decimal" in types else "datetime"
    with_units = [option for option in known if option.unit]
    units = {option.unit for option in with_units if not option.converted} or {o.unit for o in with_units}
    values = tuple(dict.fromkeys(value for option in known for value in option.values))
    return evolve(
        first,
        type=widest,
        unit=units.pop() if len(units) == 1 else "",
        values=values if all(option.values for option in known) else (),
        ratio=any(option.ratio for option in known),
        converted=bool(with_units) and all(option.converted for option in with_units),
    )


def added(left: Meaning, right: Meaning, *, subtracted: bool) -> Meaning | None:
    """None: the types do not allow it."""
    match left.family, right.family:
        case "number", "number":
            both = either([left, right])
            hundredfold = left.hundredfold and right.hundredfold
            return Meaning(both.type, both.unit, ratio=both.ratio, hundredfold=hundredfold)
        case "date", "date" if subtracted:
            return Meaning("integer" if left.type == right.type == "date" else "duration")
        case "date", "number" if (left.type, right.type) == ("date", "integer"):
            return Meaning("date")
        case "number", "date" if (left.type, right.type) == ("integer", "date") and not subtracted:
            return Meaning("date")
        case ("date", "duration") | ("duration", "duration"):
            return Meaning(left.type)
        case "duration", "date" if not subtracted:
            return Meaning(right.type)
        case ("", _) | (_, ""):
            return Meaning()
    return None


def multiplied(left: Meaning, right: Meaning, *, by_hundred: bool) -> Meaning | None:
    if {left.family, right.family} == {"duration", "number"}:
        return Meaning("duration")
    if {left.family, right.family} - {"number", ""}:
        return None
    kind: ColumnType = "integer" if left.type == right.type == "integer" else "decimal"
    hundredfold = by_hundred or left.hundredfold or right.hundredfold
    ratio = left.ratio or right.ratio
    units = [unit for unit in (left.unit, right.unit) if unit]
    if not units:
        return Meaning(kind, "%") if hundredfold and ratio else Meaning(kind, hundredfold=hundredfold)
    if len(units) == 1:
        rate = right if left.unit else left
        converted = (rate.type == "decimal" and not by_hundred) or left.converted or right.converted
        return Meaning(kind, units[0], hundredfold=hundredfold, converted=converted)
    # A price is per kilo or per hour, and a percentage is of something.
    kept = [unit for unit in units if is_currency(unit)] or [
        unit for unit in units if "%" in units and unit != "%"
    ]
    return Meaning(kind, kept[0] if len(kept) == 1 else "")


def divided(left: Meaning, right: Meaning, *, by_hundred: bool) -> Meaning | None:
    if (left.family, right.family) == ("duration", "number"):
        return Meaning("duration")
    if {left.family, right.family} - {"number", ""}:
        return None
    if by_hundred:
        return Meaning("decimal", "" if left.unit == "%" else left.unit)
    if left.unit == right.unit:
        return Meaning("decimal", "%") if left.hundredfold else Meaning("decimal", ratio=True)
    if not right.unit:
        return Meaning("decimal", left.unit, converted=left.converted or right.type == "decimal")
    return Meaning("decimal", left.unit if is_currency(left.unit) and not is_currency(right.unit) else "")
