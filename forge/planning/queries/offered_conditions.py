"""The conditions that a form may set. Each rests on something that the need says."""

from calendar import month_name
from collections.abc import Iterator
from itertools import combinations

from orkeon.forge.planning.queries.scope import Field, Scope
from orkeon.forge.planning.queries.table_summaries import literal
from orkeon.rules.planning import phrases, speaks_of

# In a condition or an order, this stands for the form's first figure.
FIGURE = "figure"
PERIODS = ("week", "month", "quarter", "year")
_SIGNS = (">", "<", ">=", "<=", "=")
YEARS = range(1990, 2100)
_MOST_STATES = 5


def conditions(scope: Scope, products: list[str], *, has_groups: bool) -> dict[str, str]:
    """What the model may answer, and its SQL."""
    plain = [*_on_texts(scope), *_on_numbers(scope, products, has_groups), *_on_percentages(scope)]
    plain += _on_movements(scope)
    if not has_groups:
        plain += [f"{name} {sign} 0" for name in scope.shapes.balances for sign in ("=", ">", "<>")]
    found = {sql: sql for sql in plain} | dict(_on_dates(scope))
    for field in scope.fields if scope.says("negative_word", "empty_word") else ():
        if None in scope.shapes.cells(field.table, field.column.name):
            found[f"{field.sql} is empty"] = f"{field.sql} IS NULL"
            found[f"{field.sql} is not empty"] = f"{field.sql} IS NOT NULL"
    return found


def _on_texts(scope: Scope) -> Iterator[str]:
    for field in scope.typed("text"):
        values = field.column.values
        named = [value for value in values if scope.shapes.need.names_value(value)]
        excluded = [value for value in named if _is_led("negative_word", field, value, scope)]
        wanted = [value for value in named if value not in excluded]
        # "Including part paid" widens a choice of values, and is none by itself.
        if all(_is_led("including_word", field, value, scope) for value in wanted):
            wanted = []
        # "Billable hours" names a column of yes and no, and none of its values.
        is_flag = len(values) <= _MOST_STATES and scope.is_named(field) and not scope.is_led(field)
        if is_flag and not named and all(len(value) <= 5 for value in values):
            yield from (f"{field.sql} = {literal(value)}" for value in values)
        # A denial further off may still bear on the value, and so may a word that the lists lack.
        denied = wanted if scope.says("negative_word") or not scope.shapes.is_literal else []
        for sign, listing, own in (("=", "IN", wanted), ("<>", "NOT IN", [*excluded, *denied])):
            yield from (f"{field.sql} {sign} {literal(value)}" for value in own)
            if own[1:]:
                yield f"{field.sql} {listing} ({', '.join(map(literal, own))})"
    for field in filter(scope.is_named, scope.typed("boolean")):
        yield from (f"{field.sql} = true", f"{field.sql} = false")


def _is_led(words: str, field: Field, value: str, scope: Scope) -> bool:
    return any(scope.shapes.need.leads(word, field.column.name, value) for word in phrases(words))


def _on_numbers(scope: Scope, products: list[str], has_groups: bool) -> Iterator[str]:
    is_bounded = scope.says("strict_word", "loose_word", "equal_word")
    bounds = [f"{number:f}" for number in scope.wording.numbers if is_bounded]
    if scope.says("zero_word"):
        bounds.append("0")
    names = [*(field.sql for field in scope.numbers), *products, *([FIGURE] if has_groups else [])]
    rows = (scope.source.tables[0], *scope.shapes.tables[scope.source.tables[0]].key)
    if has_groups and any(scope.shapes.need.names(f"{bound} {name}") for bound in bounds for name in rows):
        names = [FIGURE]  # "at least 10 bills" counts them
    elif scope.says("share_word"):
        names = [field.sql for field in scope.numbers if field.column.unit == "%" or not scope.numbers[1:]]
    yield from (f"{name} {sign} {bound}" for name in names for sign in _SIGNS for bound in bounds)
    if scope.says("between_word") and len(bounds) == 2:
        yield from (f"{name} BETWEEN {' AND '.join(sorted(bounds, key=float))}" for name in names)
    if has_groups and scope.says("duplicate_word"):
        yield f"{FIGURE} > 1"
    if bounds or not is_bounded:
        return
    limits = [field for field in scope.numbers if has_groups and field.table in scope.source.multiplied]
    yield from (f"{FIGURE} {sign} {field.sql}" for sign in _SIGNS for field in limits)
    for one, other in (*scope.pairs(scope.numbers), *scope.pairs(scope.typed("date", "datetime"))):
        # A limit for a whole group, such as its budget, is none for each of its rows.
        if one.compares_with(other) and not {one, other} & set(limits):
            yield from (f"{one.sql} {sign} {other.sql}" for sign in (*_SIGNS, "<>"))


def _on_movements(scope: Scope) -> Iterator[str]:
    """ "Rose by more than 75", or merely "rose", from one edition of a figure to the next."""
    if scope.says("share_word") or scope.says("rise_word") == scope.says("fall_word"):
        return
    for before, after in scope.pairs(scope.numbers):
        if before.column.name == after.column.name and not is_earlier(after, before, scope):
            high, low = (after.sql, before.sql) if scope.says("rise_word") else (before.sql, after.sql)
            yield from (f"{high} - {low} {sign} {n:f}" for n in scope.wording.numbers for sign in (">", ">="))
            if not scope.wording.numbers:
                yield f"{high} > {low}"


def _on_percentages(scope: Scope) -> Iterator[str]:
    pairs = scope.pairs(scope.numbers) if scope.says("share_word") else []
    for one, other in (pair for pair in pairs if pair[0].compares_with(pair[1])):
        for share in (number / 100 for number in scope.wording.numbers):
            rises = [(sign, 1 + share) for sign in (">", ">=")]
            falls = [(sign, 1 - share) for sign in ("<", "<=")]
            tests = [*rises, *falls, *((sign, share) for sign in _SIGNS[:4])]
            if scope.says("rise_word") != scope.says("fall_word"):
                tests = [] if is_earlier(one, other, scope) else rises if scope.says("rise_word") else falls
            yield from (f"{one.sql} {sign} {other.sql} * {factor.normalize():f}" for sign, factor in tests)


def is_earlier(one: Field, other: Field, scope: Scope) -> bool:
    """In "between May and June", what is named first came first."""
    own, others = (set(field.sql.replace(".", "_").split("_")) for field in (one, other))
    first, second = (scope.shapes.need.place_of(words) for words in (own - others, others - own))
    return first is not None and second is not None and first < second


def _on_dates(scope: Scope) -> Iterator[tuple[str, str]]:
    whole = [int(number) for number in scope.wording.numbers if number == int(number)]
    # "Per month" asks for groups, and names no period to keep.
    wording = scope.wording.without(phrase for period in PERIODS for phrase in phrases(f"{period}_word"))
    units = [unit for unit in ("day", *PERIODS) if speaks_of(wording, f"{unit}_name")]
    counts = [number for number in whole if number not in YEARS]
    for one, other in scope.pairs(scope.typed("date", "datetime")) if scope.says("late_word") else ():
        yield f"{one.sql} > {other.sql}", f"{one.sql} > {other.sql}"
    for field in scope.typed("date", "datetime"):
        name = field.sql
        day = name if field.column.type == "date" else f"CAST({name} AS DATE)"
        if scope.says("past_word", "late_word") and not units:
            # What falls due today is not past yet.
            yield f"{name} < today", f"{day} < CURRENT_DATE"
        elif scope.says("today_word") and not units:
            yield from ((f"{name} {sign} today", f"{day} {sign} CURRENT_DATE") for sign in _SIGNS)
            yield f"{name} = yesterday", f"{day} = CURRENT_DATE - INTERVAL 1 DAY"
        for unit in units:
            start = f"date_trunc('{unit}', {name}) = date_trunc('{unit}', CURRENT_DATE"
            if unit != "day" and scope.says("today_word"):
                yield f"{name} in this {unit}", f"{start})"
                yield f"{name} in last {unit}", f"{start} - INTERVAL 1 {unit.upper()})"
                yield f"{name} in next {unit}", f"{start} + INTERVAL 1 {unit.upper()})"
            for count in counts:
                span, words = f"INTERVAL {count} {unit.upper()}", f"{count} {unit}s"
                yield f"{name} in the next {words}", f"{day} BETWEEN CURRENT_DATE AND CURRENT_DATE + {span}"
                yield f"{name} in the last {words}", f"{day} BETWEEN CURRENT_DATE - {span} AND CURRENT_DATE"
                earlier = "not in the last" if scope.says("negative_word") else "older than"
                yield f"{name} {earlier} {words}", f"{day} < CURRENT_DATE - {span}"
        for year in sorted(set(whole) - set(counts)):
            yield f"{name} in {year}", f"year({name}) = {year}"
            if scope.says("strict_word", "loose_word"):
                bounds = (f"year({name}) {sign} {year}" for sign in _SIGNS[:4])
                yield from ((sql, sql) for sql in bounds)
        for year_given, number, of_month in scope.shapes.need.days:
            # A leap year stands in for one that the need leaves unsaid, until the query is dated.
            given = f"{year_given or 2000}-{number:02}-{of_month:02}"
            yield from (
                (f"{name} {sign} {of_month} {month_name[number]}", f"{day} {sign} '{given}'")
                for sign in _SIGNS
            )
        months = [] if scope.shapes.need.days else list(scope.wording.months.items())
        yield from ((f"{name} in {month}", f"month({name}) = {number}") for number, month in months)
        for (first, early), (last, late) in combinations(months, 2):
            yield f"{name} in {early} to {late}", f"month({name}) BETWEEN {first} AND {last}"
