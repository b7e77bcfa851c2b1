"""The year that a need leaves unsaid, as in "October" or "since 1 September"."""

from datetime import date

from sqlglot import exp, parse_one

from orkeon.forge.planning.queries.offered_conditions import YEARS
from orkeon.forge.planning.queries.table_summaries import Shapes
from orkeon.forge.planning.queries.tidying import laid_out
from orkeon.rules.query_traits import QueryTraits, day_in


def dated(sql: str, shapes: Shapes, today: date) -> str:
    need = shapes.need
    if any(year for year, _, _ in need.days) or any(number in YEARS for number in need.numbers):
        return sql
    tree = parse_one(sql, read="duckdb")
    _move_days(tree, shapes, today)
    is_per_period = not {"per month", "per year"}.isdisjoint(QueryTraits(sql).operations())
    if need.months and not is_per_period and not tree.find(exp.Year):
        _keep_one_year(tree, min(need.months), shapes, today)
    return laid_out(tree)


def _move_days(tree: exp.Expr, shapes: Shapes, today: date) -> None:
    """A model dates "since September" in the year of its own training. An earlier query's dates stay."""
    kept = QueryTraits(shapes.earlier).dates() if shapes.earlier else set()
    read = ((value, day_in(value)) for value in tree.find_all(exp.Literal))
    if days := [(value, day) for value, day in read if day and day not in kept]:
        first = min(day for _, day in days)
        shift = _nearest(_years_with(first.month, shapes), today) - first.year
        for value, day in days:
            value.replace(exp.Literal.string(f"{day.year + shift}{value.name[4:]}"))


def _keep_one_year(tree: exp.Expr, number: int, shapes: Shapes, today: date) -> None:
    """In a file that spans two Octobers, "October" is one of them."""
    for month in list(tree.find_all(exp.Month)):
        test, column = month.parent, month.find(exp.Column)
        years = _years_with(number, shapes, column.name) if column else set()
        if isinstance(test, exp.Predicate) and column and len(years) > 1:
            year = _nearest(years, today)
            meant = "year(CURRENT_DATE)" if year == today.year else year
            same_year = parse_one(f"year({column.sql('duckdb')}) = {meant}", read="duckdb")
            test.replace(exp.and_(test.copy(), same_year))


def _years_with(month: int, shapes: Shapes, name: str = "") -> set[int]:
    """The years in which the files have that month, in any column or in the one named."""
    return {
        day.year
        for table, columns in shapes.columns.items()
        for column in columns
        if column.type in ("date", "datetime") and name in ("", column.name)
        for day in shapes.cells(table, column.name)
        if isinstance(day, date) and day.month == month
    }


def _nearest(years: set[int], today: date) -> int:
    return min(years, key=lambda year: (abs(year - today.year), year), default=today.year)
