"""Changes to a planned query that make its result worth reading."""

import re
from contextlib import suppress
from difflib import get_close_matches

from sqlglot import exp, parse_one, transpile
from sqlglot.errors import SqlglotError

from orkeon.forge.planning.queries.clause_options import PERIOD_SQL
from orkeon.forge.planning.queries.table_summaries import Shapes
from orkeon.grammar.sql import analyse
from orkeon.grammar.sql.faults import Faults
from orkeon.grammar.sql.screening import parsed
from orkeon.grammar.words import words

MOST_COLUMNS = 8
# How like a column's name a word must be to pass for a misspelling of it.
_MISSPELT = 0.85


def tidied(sql: str, shapes: Shapes) -> str:
    """Models have read more of other databases' date functions, and may add a second query for a total."""
    for dialect in ("duckdb", "mysql", "tsql"):
        # sqlglot's function builders raise the built-in errors on arguments that they do not expect.
        with suppress(SqlglotError, RecursionError, ValueError, LookupError, AttributeError, TypeError):
            tidy = _tidy(transpile(sql, dialect, "duckdb")[0], shapes)
            if not analyse(tidy, shapes.columns).faults:
                return tidy
    return sql


def _tidy(sql: str, shapes: Shapes) -> str:
    """A list shows whole rows and all of them, a month has its year, and a total is left to the report."""
    tree = parsed(Faults(sql))
    if not isinstance(tree, exp.Select):
        return sql
    _date_periods(tree)
    _mend_names(tree, shapes)
    _count_days_forwards(tree, shapes)
    _add_up_measures(tree, shapes)
    _keep_best_rows(tree)
    if tree.args.get("having") and not tree.find(exp.AggFunc):  # MySQL's way to test a computed column
        tree.where(tree.args["having"].pop().this, copy=False)
    for test in [] if shapes.says("strict_word") else list(tree.find_all(exp.LT)):
        # "In the next 14 days" takes in the fourteenth.
        if isinstance(test.right, exp.Add | exp.DateAdd) and test.right.find(exp.CurrentDate):
            test.replace(exp.LTE(this=test.left, expression=test.right))
    if shapes.earlier:
        return laid_out(tree)  # its columns and its limit may be the user's own
    if (limit := tree.args.get("limit")) and not shapes.need.numbers:
        wants_one = shapes.says("lowest_word", "highest_word") and not shapes.says("per_word", "sort_word")
        if limit.expression.name != "1" or not wants_one:
            limit.pop()
    tested = tree.args["having"].find_all(exp.AggFunc) if tree.args.get("having") else ()
    if not any(item.find(exp.AggFunc) for item in tree.expressions):
        tree.select(*(figure.copy() for figure in tested), copy=False)
    shown = [item for item in tree.expressions if not _is_grand_total(item.unalias())] or tree.expressions
    table = _listed_table(tree, shapes)
    if table and not any(item.is_star for item in shown):
        own = table.alias_or_name if tree.args.get("joins") else None
        held = {item.unalias().name for item in shown} | {item.alias for item in shown}
        missing = [exp.column(name, own) for name in shapes.tables[table.name].names if name not in held]
        places = {name: at for at, name in enumerate(shapes.tables[table.name].names)}
        if not any(key.is_int for key in (ordered.this for ordered in tree.find_all(exp.Ordered))):
            shown = sorted([*shown, *missing], key=lambda item: places.get(item.unalias().name, len(places)))
    tree.set("expressions", shown)
    return laid_out(tree)


def readable(sql: str, shapes: Shapes) -> str:
    """Groups get an order, and a list of a wide table's rows keeps the columns that bear on the need."""
    tree = parse_one(sql, read="duckdb")
    table = _listed_table(tree, shapes)
    if table is None:
        if isinstance(tree, exp.Select):
            _order_groups(tree)
        return laid_out(tree)
    source = shapes.tables[table.name]
    shown = tree.expressions
    if [item.is_star for item in shown] == [True] and not tree.args.get("joins"):
        shown = [exp.column(name) for name in source.names]
    deciding = {column.name for column in tree.find_all(exp.Column) if column.parent is not tree}
    named = {item.name for item in shown if isinstance(item, exp.Column) and shapes.need.names(item.name)}
    amounts = {column.name for column in source.columns if column.type == "decimal"}

    def rank(item: exp.Expr) -> int:
        if not isinstance(item, exp.Column) or item.name in (*source.key, *named, *deciding):
            return 0
        return 1 if item.name in amounts or item.name in source.names[:3] else 2

    needed = [item for item in shown if rank(item) == 0]
    # A need that lists its columns gets those.
    is_listed = len(named - deciding - set(source.key)) > 1
    kept = needed if is_listed else sorted(shown, key=rank)[: max(MOST_COLUMNS, len(needed))]
    tree.set("expressions", [item for item in shown if item in kept])
    return laid_out(tree)


def laid_out(tree: exp.Expr) -> str:
    return tree.sql("duckdb", pretty=True, max_text_width=100)


def _date_periods(tree: exp.Select) -> None:
    """Each period in the one spelling that has its year, and that sorts in its order."""
    for part in list(tree.find_all(exp.Week, exp.Month, exp.Quarter, exp.Extract, exp.TimeToStr)):
        period = part.name.lower() if isinstance(part, exp.Extract) else part.key
        if isinstance(part, exp.TimeToStr):
            codes = set(re.findall(r"%-?(\w)", part.args["format"].name)) - {"Y", "y"}
            period = "month" if codes and codes <= {"m", "b", "B"} else ""
        if period in PERIOD_SQL and tree.args.get("group") and not part.find_ancestor(exp.Predicate):
            day = part.expression or part.this
            part.replace(parse_one(PERIOD_SQL[period].format(day.sql("duckdb")), read="duckdb"))


def _count_days_forwards(tree: exp.Select, shapes: Shapes) -> None:
    """Databases disagree on which date comes first, so a delay that is never positive is turned round."""
    for span in tree.find_all(exp.DateDiff):
        end, start = span.this, span.expression
        for name, table in shapes.tables.items():
            if {end.name, start.name} <= set(table.names):
                pairs = zip(shapes.cells(name, end.name), shapes.cells(name, start.name), strict=True)
                if all(str(last) <= str(first) for last, first in pairs if last and first):
                    span.set("this", start)
                    span.set("expression", end)
                break


def _add_up_measures(tree: exp.Select, shapes: Shapes) -> None:
    """A small model answers "how many pallets" with COUNT(pallets), which only counts the rows."""
    measures = {
        column.name
        for table in shapes.tables.values()
        for column in table.columns
        if column.type in ("integer", "decimal") and column.name not in table.key
    }
    for count in list(tree.find_all(exp.Count)):
        if (
            isinstance(count.this, exp.Column)
            and count.this.name in measures
            and shapes.need.names(count.this.name)
        ):
            count.replace(exp.Sum(this=count.this))


def _keep_best_rows(tree: exp.Select) -> None:
    """In SQLite, a column beside a lone MIN or MAX comes from the row that has it. DuckDB refuses that."""
    group = tree.args.get("group")
    figures = [item for item in tree.expressions if item.find(exp.AggFunc)]
    best = figures[0].unalias() if len(figures) == 1 else None
    if not group or not isinstance(best, exp.Min | exp.Max) or tree.args.get("having"):
        return
    keys = group.expressions
    shown = (item.unalias() for item in tree.expressions)
    grouped = {key.name for key in keys if isinstance(key, exp.Column)}
    if len(grouped) == len(keys) > 0 and any(
        isinstance(item, exp.Column) and item.name not in grouped for item in shown
    ):
        window = exp.Window(this=best.copy(), partition_by=[key.copy() for key in keys])
        tree.set("group", None)
        for extreme in list(tree.find_all(type(best))):
            extreme.replace(extreme.this.copy())
        tree.set("qualify", exp.Qualify(this=exp.EQ(this=window.this.this.copy(), expression=window)))


def _order_groups(tree: exp.Select) -> None:
    """Periods read best in their own order, and other groups with the largest figure first."""
    figures = [item for item in tree.expressions if item.find(exp.AggFunc)]
    if not tree.args.get("group") or tree.args.get("order") or not figures:
        return
    periods = [item for item in tree.expressions if item not in figures and item.find(exp.Func)]
    first = (periods or figures)[0]
    tree.order_by(exp.Ordered(this=first.unalias().copy(), desc=not periods or None), copy=False)


def _mend_names(tree: exp.Select, shapes: Shapes) -> None:
    """A small model writes `promised_date` for `promised`, and writes it again when it is told."""
    known = {name for table in shapes.tables.values() for name in table.names}
    given = {alias.alias.lower() for alias in tree.find_all(exp.Alias)}
    for column in tree.find_all(exp.Column):
        if not column.is_star and column.name.lower() not in known | given:
            parts = set(words(column.name))
            meant = [name for name in known if parts <= set(words(name)) or parts >= set(words(name))]
            meant = meant or get_close_matches(column.name.lower(), known, cutoff=_MISSPELT)
            if len(meant) == 1:
                column.set("this", exp.to_identifier(meant[0]))


def _listed_table(tree: exp.Expr, shapes: Shapes) -> exp.Table | None:
    """The table whose rows the query lists, if it neither groups nor merges them."""
    start = tree.args.get("from_")
    if not isinstance(tree, exp.Select) or not start or tree.args.get("group") or tree.args.get("distinct"):
        return None
    if any(item.find(exp.AggFunc) and not item.find(exp.Window, exp.Select) for item in tree.expressions):
        return None
    table = start.this
    return table if isinstance(table, exp.Table) and table.name in shapes.tables and not tree.ctes else None


def _is_grand_total(item: exp.Expr) -> bool:
    is_over_all = (
        isinstance(item, exp.Window) and not item.args.get("partition_by") and not item.args.get("order")
    )
    return is_over_all and isinstance(item.this, exp.Sum)
