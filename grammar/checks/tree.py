"""What a check is, once parsed."""

from datetime import date
from decimal import Decimal
from typing import Literal, TypeAlias

from attrs import evolve

from orkeon.grammar.frozen import frozen

_UNITS = """
    words characters lines sentences paragraphs bullets numbered-items items headings sections tables
    rows columns links emails digits numbers emojis hashtags code-blocks bold italics markdown html-tags
    placeholders capital-words punctuation commas full-stops colons semicolons exclamations
    question-marks quote-marks parentheses dashes em-dashes phones
"""
UNITS = tuple(_UNITS.split())
# The parts of a text that a check can be applied to one by one.
PARTS = ("line", "sentence", "paragraph", "bullet", "item", "heading", "section")
LANGUAGES = ("en", "fr", "de", "es", "it", "pt", "nl")
FORMATS = ("json", "json-object", "json-array", "csv")
LABELS = ("keys", "columns", "headings")
CLAIMS = ("numbers", "prices", "links", "quotations")
# The rules on rows that make no sense without a column, and without a condition.
NEED_A_COLUMN = ("shows", "correct", "sorted by", "grouped by", "total", "average")
NEED_A_CONDITION = ("only rows", "no rows", "flags rows")
# What a computed table can settle. That all its rows are listed would prove nothing about the inputs.
OF_COMPUTED_TABLES = ("no duplicates", "one line each", "shows", "correct", "sorted by", "grouped by")
OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}


@frozen
class Bound:
    # One of < <= = >= >, or `between`, which includes both `number` and `upper`.
    comparison: str
    number: int
    upper: int = 0

    @property
    def least(self) -> int:
        return {"<": 0, "<=": 0, ">": self.number + 1}.get(self.comparison, self.number)

    @property
    def most(self) -> int | None:
        limits = {"<": self.number - 1, "<=": self.number, "=": self.number, "between": self.upper}
        return limits.get(self.comparison)

    def allows(self, count: int) -> bool:
        return self.least <= count and (self.most is None or count <= self.most)


@frozen
class Count:
    unit: str
    bound: Bound


@frozen
class Occurrences:
    term: str
    bound: Bound


@frozen
class Search:
    terms: tuple[str, ...]
    need: Literal["all", "any", "none"] = "all"
    # `text` may sit inside a word, `word` may not, and a `mention` may be a plural or lack its accents.
    match: Literal["text", "word", "mention"] = "text"


@frozen
class Edge:
    side: Literal["starts", "ends"]
    text: str


@frozen
class Pattern:
    expression: str


@frozen
class Case:
    case: Literal["lowercase", "uppercase"]


@frozen
class Language:
    code: str


@frozen
class Valid:
    format: str


@frozen
class Schema:
    source: str


@frozen
class Labels:
    """The JSON keys, table columns or headings that must be there."""

    kind: str
    names: tuple[str, ...]
    only: bool = False


@frozen
class OtherColumn:
    name: str


@frozen
class Today:
    """The day of the run."""


@frozen
class Condition:
    column: str
    # A comparison, `in month`, `in top`, `in bottom`, `empty` or `filled`.
    test: str
    # Several texts stand for any one of them.
    value: tuple[str, ...] | Decimal | date | Today | OtherColumn | None = None


@frozen
class Rows:
    """A rule on how the output lists the rows of a table."""

    rule: str
    column: str = ""
    # Empty: whichever input has these columns.
    file: str = ""
    where: tuple[Condition, ...] = ()
    # For a total, an average or a count: the column for each of whose values there is one.
    per: str = ""
    # `ascending`, `descending`, or empty for either.
    order: str = ""

    @property
    def columns(self) -> tuple[str, ...]:
        others = (test.value.name for test in self.where if isinstance(test.value, OtherColumn))
        return tuple(filter(None, (self.column, self.per, *(test.column for test in self.where), *others)))


@frozen
class Currency:
    code: str


@frozen
class Covers:
    name: str
    # Empty: whichever inputs have that column.
    file: str = ""
    # False when `name` is a word from a statement, which may as well stand for the rows.
    column: bool = True
    # Another column, whose value must stand beside each name.
    detail: str = ""
    where: tuple[Condition, ...] = ()


@frozen
class Grounded:
    claims: str
    # Empty: any input.
    file: str = ""


@frozen
class Read:
    # Empty: at least one input.
    file: str = ""


@frozen
class Not:
    check: "Check"


@frozen
class Both:
    checks: "tuple[Check, ...]"


@frozen
class Either:
    checks: "tuple[Check, ...]"


@frozen
class Scope:
    which: Literal["each", "some", "first", "last"]
    part: str
    check: "Check"


@frozen
class Within:
    """A check on one deliverable."""

    file: str
    check: "Check"


Shape: TypeAlias = Count | Case | Language | Valid | Schema | Labels
Content: TypeAlias = Search | Occurrences | Edge | Pattern
OnInputs: TypeAlias = Covers | Rows | Currency | Grounded
Check: TypeAlias = Shape | Content | OnInputs | Read | Not | Both | Either | Scope | Within


def conjuncts(check: Check) -> tuple[Check, ...]:
    return check.checks if isinstance(check, Both) else (check,)


def all_of(checks: list[Check]) -> Check:
    parts = tuple(dict.fromkeys(part for check in checks for part in conjuncts(check)))
    return parts[0] if len(parts) == 1 else Both(parts)


def negate(check: Check) -> Check:
    """The opposite of a check, in its plainest spelling."""
    match check:
        case Not(inner):
            return inner
        case Either(parts):
            return all_of([negate(part) for part in parts])
        case Count(bound=bound) | Occurrences(bound=bound) if bound.comparison in OPPOSITE:
            opposite = Bound(OPPOSITE[bound.comparison], bound.number)
            return evolve(check, bound=Bound("=", 0) if opposite.most == 0 else opposite)
        case Search(terms, "none"):
            return evolve(check, need="any" if terms[1:] else "all")
        case Search(terms, need) if need == "any" or not terms[1:]:
            return evolve(check, need="none")
    return Not(check)
