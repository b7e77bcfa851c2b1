"""The choices for each clause of a form.

Offered a choice that the need gives no ground for, a small model takes it. So code offers only the others.
"""

from collections.abc import Iterator
from functools import cached_property

from attrs import evolve

from orkeon.forge.planning.queries.offered_conditions import FIGURE, PERIODS, conditions, is_earlier
from orkeon.forge.planning.queries.scope import Field, Scope
from orkeon.grammar.frozen import frozen
from orkeon.rules.mentions import Mentions
from orkeon.rules.planning import phrases, speaks_of

PERIOD_SQL = {
    "week": "CAST(date_trunc('week', {0}) AS DATE)",
    "month": "strftime({0}, '%Y-%m')",
    "quarter": "concat(year({0}), '-Q', quarter({0}))",
    "year": "year({0})",
}


@frozen
class Term:
    """A group or a figure. Its kind is the key of the text that titles it."""

    sql: str
    kind: str = "column"
    fields: tuple[Field, ...] = ()
    aggregate: str = ""


def term_of(field: Field) -> Term:
    return Term(field.sql, fields=(field,))


class Options:
    """Each clause maps what the model may answer to what that stands for."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.wants_order = scope.says("sort_word")
        is_low, is_high = scope.says("lowest_word"), scope.says("highest_word")
        prices = (field for field in scope.numbers if _is_called(field, "unit_price_word"))
        if scope.says("best_word") and any(map(scope.is_named, prices)):
            is_low, is_high = True, False
        # The function that finds the end that the need asks for.
        self.extreme = "" if is_low == is_high else "MIN" if is_low else "MAX"

    @cached_property
    def wants_list(self) -> bool:
        """Whether the need, where it has no groups, asks for the rows rather than for one figure."""
        scope = self.scope
        if scope.says("count_word"):
            return False
        is_reckoned = scope.says("sum_word", "average_word", "total_word")
        names_rows = scope.shapes.need.names(scope.source.tables[0])
        return self.wants_order or scope.says("list_word") or (names_rows and not is_reckoned)

    @cached_property
    def best_within(self) -> list[Term]:
        """The groups of "the cheapest for each product", in each of which only one end is wanted."""
        if not self.extreme or self.wants_order or self.tops:
            return []
        words = phrases("per_word")
        return [
            term_of(field)
            for field in self._shared
            if any(self.scope.is_named(field, word) for word in words)
        ]

    @cached_property
    def groups(self) -> dict[str, Term]:
        """Those that the need puts after "per", else those that it names, else any if it ranks or groups."""
        scope, need = self.scope, self.scope.shapes.need
        texts = [field for field in self._shared if field.column.type == "text"]
        chosen = [field for field in self._shared if scope.is_led(field)]
        links = [f"{field.column.name} {word}" for field in chosen for word in ("and", "et")]
        chosen += [
            field for field in texts if any(need.names(f"{link} {field.column.name}") for link in links)
        ]
        if self.best_within or not (chosen or scope.says(*(f"{period}_word" for period in PERIODS))):
            chosen += filter(scope.is_named, texts)
            # "Each product" of a list of products asks for its rows as they are.
            is_per_row = any(map(scope.is_led, scope.fields))
            # "The 6 dearest licences" and "les chantiers qui…" ask for the rows themselves.
            is_ranked = (self.tops or scope.says("who_word")) and not need.names(scope.source.tables[0])
            # "Rose by 75" names no group.
            is_by = scope.says("by_word") and not scope.says("rise_word", "fall_word")
            if not chosen and not is_per_row and (is_ranked or is_by or scope.says("per_word")):
                chosen = texts
        # In "over 3 months old", the month is a unit.
        is_counted = any(
            scope.wording.names(f"{number} {word}")
            for number in scope.wording.numbers
            for period in PERIODS
            for word in phrases(f"{period}_name")
        )
        beside_filters = scope.wording.without(phrases("today_word"))
        return {field.sql: term_of(field) for field in chosen} | {
            f"{period} of {field.sql}": Term(PERIOD_SQL[period].format(field.sql), period)
            for field in scope.typed("date", "datetime")
            for period in PERIODS
            if speaks_of(beside_filters, f"{period}_word")
            or (speaks_of(beside_filters, f"{period}_name") and not is_counted)
        }

    @cached_property
    def figures(self) -> dict[str, Term]:
        scope, found = self.scope, {}
        values = dict(self._values())
        is_counted = scope.says("count_word", "duplicate_word")
        if is_counted or not values or not scope.says("sum_word", "average_word"):
            found["count"] = Term("*", "rows", aggregate="COUNT")
        functions = {"sum of": "SUM"}
        if scope.says("average_word"):
            functions = {"average of": "AVG"} | (functions if scope.says("total_word") else {})
        if scope.says("lowest_word", "highest_word", "extreme_word"):
            functions |= {"lowest": "MIN", "highest": "MAX"}
            for field in scope.typed("date", "datetime"):
                found[f"lowest {field.sql}"] = evolve(term_of(field), aggregate="MIN")
                found[f"highest {field.sql}"] = evolve(term_of(field), aggregate="MAX")
        for label, term in values.items():
            # "How many hours" adds them up, and "how many tickets" does not.
            if is_counted and not scope.says("total_word", "average_word") and not self._is_wanted(term):
                continue
            is_repeated = all(field.table in scope.source.multiplied for field in term.fields)
            for words, function in functions.items():
                if function != "SUM" or not is_repeated:
                    found[f"{words} {label}"] = evolve(term, aggregate=function)
            if term.kind != "column" and not self.groups:
                found[label] = term
        for field in self._shared if is_counted or scope.says("distinct_word") else ():
            leads = (*phrases("count_word"), *phrases("distinct_word"), "count the")
            is_object = any(scope.is_named(field, lead) for lead in leads) or scope.says("distinct_word")
            if (
                field.column.type == "text"
                and is_object
                and scope.is_named(field)
                and not scope.is_led(field)
            ):
                found[f"count of different {field.sql}"] = Term(
                    f"DISTINCT {field.sql}", "different", (field,), "COUNT"
                )
        return found

    @cached_property
    def conditions(self) -> dict[str, str]:
        products = [term.sql for _, term in self._values() if term.kind in ("product", "difference")]
        return conditions(self.scope, products, has_groups=bool(self.groups))

    @cached_property
    def orders(self) -> dict[str, str]:
        directions = {"lowest first": "ASC", "highest first": "DESC"}
        names = (FIGURE, *(field.sql for field in self.scope.fields))
        if not self.scope.says("sort_word", "lowest_word", "highest_word"):
            return {"none": ""}
        return {"none": ""} | {
            f"{name}, {words}": f"{name} {sql}" for name in names for words, sql in directions.items()
        }

    @cached_property
    def tops(self) -> list[int]:
        wording = self.scope.wording
        if not self.scope.says("lowest_word", "highest_word", "sort_word"):
            return []
        bounds = [*phrases("strict_word"), *phrases("loose_word")]
        bounded = {number for word in bounds for number in wording.after(word).numbers}
        return [
            int(number)
            for number in wording.numbers
            if number not in bounded and number == int(number) and 1 < number <= 1000
        ]

    @cached_property
    def _shared(self) -> list[Field]:
        """The columns that can gather rows: not an amount, nor what tells the rows apart."""
        scope = self.scope
        return [
            field
            for field in scope.fields
            if field.column.type != "decimal"
            and (field.table in scope.source.multiplied or not scope.is_label(field))
        ]

    def _is_wanted(self, term: Term) -> bool:
        return any(map(self.scope.is_named, term.fields))

    def _values(self) -> Iterator[tuple[str, Term]]:
        """What can be read or worked out within one row."""
        scope = self.scope
        yield from ((field.sql, term_of(field)) for field in scope.numbers)
        for pair in scope.pairs(scope.numbers):
            one, other = pair
            a, b = one.sql, other.sql
            is_priced = _is_called(one, "quantity_word") and _is_called(other, "unit_price_word")
            is_priced |= one.column.type == "integer" and _is_called(other, "unit_word")
            is_valued = one.column.type == "integer" and scope.says("value_word", "money_word")
            is_priced |= is_valued and _is_called(other, "unit_price_word")
            # An average is of a column as it stands, unless the need speaks of what the rows are worth.
            is_priced &= scope.says("value_word") or not scope.says("average_word")
            if is_priced or scope.says("product_word"):
                yield f"{a} * {b}", Term(f"{a} * {b}", "product", pair)
            if one.compares_with(other) and scope.says("difference_word"):
                yield f"{a} - {b}", Term(f"{a} - {b}", "difference", pair)
            if one.compares_with(other) and scope.says("share_word") and not is_earlier(other, one, scope):
                change = f"ROUND(100 * ({b} - {a}) / NULLIF({a}, 0), 1)"
                yield f"percent change from {a} to {b}", Term(change, "change", pair)
        dates = scope.typed("date", "datetime") if scope.says("duration_word") else []
        for field in dates:
            since = f"date_diff('day', {field.sql}, CURRENT_DATE)"
            yield f"days since {field.sql}", Term(since, "days_since", (field,))
        for one, other in scope.pairs(dates):
            between = f"date_diff('day', {one.sql}, {other.sql})"
            yield f"days from {one.sql} to {other.sql}", Term(between, "days_between", (one, other))


def _is_called(field: Field, words: str) -> bool:
    return any(map(Mentions(field.column.name).names, phrases(words)))
