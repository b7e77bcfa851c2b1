"""What a clause about rows can mean, by the order of its parts."""

import re
from collections.abc import Callable, Sequence

from attrs import evolve

from orkeon.grammar.checks.tree import Check, Condition, Covers, Currency, Rows
from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import Column
from orkeon.grammar.phrases.conditions import (
    NoMeaning,
    implied_column,
    negated,
    outline,
    require_kind,
)
from orkeon.grammar.phrases.tagging import Shape, Tag
from orkeon.grammar.phrases.vocabulary import EXACT, title_of

_SUBJECT = "(row |column (row )?)"
_COLUMNS = "column ((and )*column )*"
# Two headings side by side may be one name that was not understood.
_SHOWN = "column ((and )+column )*"


@frozen
class Clause:
    """A statement with its conditions taken out."""

    table: Shape
    tags: tuple[Tag, ...]
    where: tuple[Condition, ...]
    # The conditions say what the rows are (`all listed invoices are overdue`), not which are meant.
    is_predicate: bool

    def fits(self, pattern: str, ignoring: str = "") -> bool:
        kept = [tag for tag in self.tags if tag.role not in ignoring.split()]
        return bool(re.fullmatch(pattern, outline(kept)))

    def all(self, *roles: str) -> list[Tag]:
        return [tag for tag in self.tags if tag.role in roles]

    @property
    def columns(self) -> list[Column]:
        return list(dict.fromkeys(tag.value for tag in self.all("column")))

    def entity(self) -> str:
        """The column whose values the statement goes through, or "" for the rows."""
        subject = next(iter(self.all("row", "column")), None)
        if not subject or subject.role != "column":
            return ""
        # `Every invoice` does not ask for the column `Invoice No` to be shown.
        is_row = (subject.value.name,) == self.table.key and subject.rank > EXACT
        return "" if is_row else title_of(subject.value)

    def rule(self, name: str, column: str = "", **more: str) -> Rows:
        return Rows(name, column, "", self.where, **more)

    def every(self) -> Check:
        if entity := self.entity():
            return Covers(entity, where=self.where)
        return Covers("row", column=False, where=self.where) if self.all("cover") else self.rule("every row")


def _measure(clause: Clause) -> tuple[Check, ...]:
    kinds = {tag.detail for tag in clause.all("measure")}
    shape = "(row |column |all column )?(measure )+(measure |column |(all )?row )*((per |all )+column )?"
    # `The total at the bottom is right` says which total, and `The total is at the bottom` where it goes.
    ignored = "list right input first last" if clause.all("right") else "list input"
    if len(kinds) != 1 or (clause.is_predicate and kinds != {"row count"}):
        return ()
    if not clause.fits(f"{shape}(and )?|measure all column column ", ignored):
        return ()
    rule, table = kinds.pop(), clause.table
    values = [column for column in clause.columns if column in table.measures]
    labels = [title_of(column) for column in clause.columns if column not in values]
    is_split = clause.fits(".*(per|all) column .*|column measure .*", "list right input")
    per = labels.pop() if labels and is_split else ""
    if rule == "row count":
        return () if values or labels[1:] else (clause.rule(rule, "".join(labels), per=per),)
    if values[1:] or labels:
        return ()
    return (clause.rule(rule, title_of(values[0] if values else implied_column(table, "number")), per=per),)


def _order(clause: Clause) -> tuple[Check, ...]:
    directions = clause.all("order", "extreme")
    is_ordering = clause.all("sort", "order") or (
        directions and (clause.all("first", "last") or directions[1:])
    )
    parts = "sort order extreme first last per row column list with and"
    if not is_ordering or not clause.fits("", parts) or (clause.where and clause.all("list")):
        return ()
    rules = {tag.detail for tag in clause.all("sort")} or {"sorted by"}
    order, _, kind = (directions[0].detail if directions else "").partition(" ")
    if clause.all("last") and not clause.all("first"):
        order = {"ascending": "descending", "descending": "ascending"}.get(order, "")
    kind = kind or next((tag.detail.partition(" ")[2] for tag in directions if " " in tag.detail), "")
    columns = clause.columns
    if columns[1:] and clause.fits("column .*", "list"):
        columns = columns[1:]
    elif columns and kind not in ("", "text") and columns[0].type == "text" and not clause.all("per"):
        columns = []
    if len(rules) > 1 or columns[1:] or (clause.all("first", "last") and not directions):
        return ()
    if not (kind or (columns and (clause.all("per", "order") or clause.fits(".*column sort |sort column ")))):
        return ()
    column = require_kind(columns[0], kind, clause.table) if columns else implied_column(clause.table, kind)
    rule = rules.pop()
    return () if order and rule != "sorted by" else (clause.rule(rule, title_of(column), order=order),)


def _duplicates(clause: Clause) -> tuple[Check, ...]:
    if len(clause.all("row", "column")) > 1:
        return ()
    check = clause.rule("no duplicates", clause.entity())
    if clause.fits("(no|not|without|omit) twice |twice (omit|not) ", "row column list cover"):
        return (check,)
    if not clause.fits("(all )?(only )?once ", "row column list cover") or not clause.all("row", "column"):
        return ()
    is_exact = clause.all("once")[0].detail == "exactly" and not clause.all("only")
    return (clause.every(), check) if is_exact else (check,)


def _one_line(clause: Clause) -> tuple[Check, ...]:
    if clause.fits(f"line (per |all )+{_SUBJECT}|(all )?{_SUBJECT}line ", "list right only input"):
        return (clause.rule("one line each", clause.entity()),)
    return ()


def _currency(clause: Clause) -> tuple[Check, ...]:
    is_about_amounts = set(clause.columns) <= set(clause.table.measures) and not clause.where
    if is_about_amounts and clause.fits(
        f"(all )?({_COLUMNS})?(all )?currency ((and )?not currency )?", "list only"
    ):
        return (Currency(clause.all("currency")[0].value),)
    return ()


def _details(clause: Clause) -> tuple[Check, ...]:
    """What each row must show."""

    def each(rule: str, tags: list[Tag]) -> tuple[Check, ...]:
        return tuple(clause.rule(rule, title_of(tag.value)) for tag in tags if tag.role == "column")

    nouns = clause.all("row", "column")
    shown = f"((list )+{_SHOWN}(list )?|(?<=and ){_SHOWN}list )"
    if clause.is_predicate:
        return ()
    if clause.fits(f"(list )*(all )?{_SUBJECT}(list )*(and )?with {_COLUMNS}", "right input"):
        is_whole = clause.all("all") or clause.where
        return ((clause.every(),) if is_whole else ()) + each("shows", nouns[1:])
    if clause.fits(f"(per )?all (list )?{_SUBJECT}(and )?{shown}", "right input"):
        return each("shows", nouns[1:])
    if clause.fits(f"(list )*asks all {_SUBJECT}column "):
        return each("shows", nouns[1:])
    if clause.fits(f"{_SHOWN}always list "):
        return each("shows", nouns)
    if clause.fits(f"no {_SHOWN}altered |{_SHOWN}not altered ", "list"):
        return each("correct", nouns)
    if clause.fits(f"(all )?{_COLUMNS}((per |all |with )*row )?(right )+(row )?(input )?(right )?", "list"):
        return each("correct", nouns)
    if clause.fits(f"{_SHOWN}(per |all )+(row|column) ", "list right input") and clause.all("all"):
        return each("shows", nouns[:-1])
    return ()


def _selection(clause: Clause) -> tuple[Check, ...]:
    """Which rows are to be listed."""
    rest = "list cover flag input"
    only = clause.rule("only rows")
    if clause.is_predicate and clause.fits(f"(all )?{_SUBJECT}(all )?", "list input"):
        return (only,)
    subject = f"{_SUBJECT}?" if clause.where else _SUBJECT
    if clause.fits(f"(no|not) ({subject}omit |omit {subject})|omit (no|not) {subject}", "input"):
        return (clause.every(),)
    if not clause.where and clause.fits("no omit "):
        return (clause.every(),)
    if not clause.where:
        return (clause.every(),) if clause.fits(f"all {subject}|{subject}all ", rest) else ()
    if clause.fits(
        f"(all )?{subject}(all )?(and )+(only (row )?|no else (row )?)|all and only {subject}", rest
    ):
        return clause.every(), only
    if len(clause.where) == 1 and clause.fits(f"all {subject}except (row )?", "list cover input"):
        return evolve(clause, where=(negated(clause.where[0]),)).every(), clause.rule("no rows")
    if clause.fits(f"only {subject}|{subject}only ", "list cover input"):
        return (only,)
    denied = clause.fits(f"(no|not) {subject}|{subject}not ", "list cover input")
    if denied or clause.fits(f"omit {subject}|{subject}omit ", "all input"):
        return (clause.rule("no rows"),)
    if clause.fits(f"(all )?{subject}(all )?", rest) and clause.all("all", "list", "cover", "flag"):
        return (clause.rule("flags rows"),) if clause.all("flag") else (clause.every(),)
    return ()


_Meaning = Callable[[Clause], tuple[Check, ...]]
_MEANINGS = (_measure, _order, _duplicates, _one_line, _currency, _details, _selection)
# These need no subject, so they may follow another clause.
AFTERTHOUGHTS = (_measure, _order, _duplicates, _one_line)


def checks_of(clause: Clause, meanings: Sequence[_Meaning] = _MEANINGS) -> tuple[Check, ...]:
    for meaning in meanings:
        if checks := meaning(clause):
            return checks
    raise NoMeaning
