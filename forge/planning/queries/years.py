"""The year that a need leaves unsaid, as in "October" or "since 1 September"."""

from datetime import date

from sqlglot import exp, parse_one

from orkeon.forge.planning.queries.offered_conditions import YEARS
from orkeon.forge.planning.queries.table_summaries import Shapes
from orkeon.forge.planning.queries.tidying import laid_out
from orkeon.rules.query_traits import QueryTraits, day_in


def year_meant(shapes: Shapes, month: int, today: date) -> int:
    """This year, unless the files have that month only in others."""
    dated = [
        shapes.cells(table, column.name)
        for table, columns in shapes.columns.items()
        for column in columns
        if column.type in ("date", "datetime")
    ]
    years = {day.year for cells in dated for day in cells if isinstance(day, date) and day.month == month}
    return min(years, key=lambda year: (abs(year - today.year), year), default=today.year)


def with_years_meant(sql: str, shapes: Shapes, today: date) -> str:
    """A model dates "since September" in the year of its own training."""
    tree = parse_one(sql, read="duckdb")
    days = {value: day for value in tree.find_all(exp.Literal) if (day := day_in(value))}
    if not days or _names_a_year(shapes):
        return sql
    first = min(days.values())
    shift = year_meant(shapes, first.month, today) - first.year
    for value in [value for value in tree.find_all(exp.Literal) if day_in(value)]:
        value.replace(exp.Literal.string(f"{int(value.name[:4]) + shift}{value.name[4:]}"))
    return laid_out(tree)


def within_one_year(sql: str, shapes: Shapes, today: date) -> str:
    """In a file that spans two Octobers, "October" is one of them."""
    tree, operations = parse_one(sql, read="duckdb"), set(QueryTraits(sql).operations())
    if _names_a_year(shapes) or tree.find(exp.Year) or operations & {"per month", "per year"}:
        return sql
    for month in list(tree.find_all(exp.Month)):
        test, column = month.parent, month.find(exp.Column)
        if not (isinstance(test, exp.Predicate) and column and shapes.need.months):
            continue
        number = min(shapes.need.months)
        days = [
            day
            for name, table in shapes.tables.items()
            if column.name in table.names
            for day in shapes.cells(name, column.name)
        ]
        if len({day.year for day in days if isinstance(day, date) and day.month == number}) > 1:
            year = year_meant(shapes, number, today)
            meant = "year(CURRENT_DATE)" if year == today.year else year
            same_year = parse_one(f"year({column.sql('duckdb')}) = {meant}", read="duckdb")
            test.replace(exp.and_(test.copy(), same_year))
    return laid_out(tree)


def _names_a_year(shapes: Shapes) -> bool:
    need = shapes.need
    return any(year for year, _, _ in need.days) or any(number in YEARS for number in need.numbers)
