"""From text to a tree that holds one SELECT of bounded size, and nothing that is not allowed."""

import logging

from sqlglot import exp, parse
from sqlglot.errors import ParseError, SqlglotError

from orkeon.grammar.bounds import MAX_SQL_CHARACTERS, MAX_SQL_DEPTH, MAX_SQL_NODES
from orkeon.grammar.names import quoted
from orkeon.grammar.sql.allowed import is_allowed, name_of
from orkeon.grammar.sql.faults import Faults

# What sqlglot would log on the terminal is reported as a fault.
logging.getLogger("sqlglot").setLevel(logging.CRITICAL)

_SPLIT = "split it into several query steps"
_CASTS = {"date", "timestamp", "timestampntz", "datetime", "interval", "boolean"} | {
    kind.name.lower() for kind in exp.DataType.NUMERIC_TYPES | exp.DataType.TEXT_TYPES
}


def screened(faults: Faults) -> exp.Query | None:
    tree = parsed(faults)
    if tree is None:
        return None
    if _is_too_large(tree):
        faults.add_at("sql-forbidden", 0, 1, "the query is too large or too deeply nested", _SPLIT)
        return None
    for node in tree.walk(prune=lambda node: _refusal(node, faults.sql) is not None):
        if refusal := _refusal(node, faults.sql):
            faults.add("sql-forbidden", node, *refusal)
    return None if faults.found else tree


def parsed(faults: Faults) -> exp.Query | None:
    sql = faults.sql
    if len(sql) > MAX_SQL_CHARACTERS:
        faults.add_at("sql-forbidden", 0, 1, f"the query is over {MAX_SQL_CHARACTERS:,} characters", _SPLIT)
        return None
    try:
        found = [item for item in parse(sql, "duckdb") if item and not isinstance(item, exp.Semicolon)]
    except ParseError as error:
        _report(error, faults)
        return None
    except RecursionError:
        faults.add_at("sql-forbidden", 0, 1, "the query is too large or too deeply nested", _SPLIT)
        return None
    except (SqlglotError, ValueError, LookupError, AttributeError, TypeError):
        # sqlglot's function builders raise the built-in errors on arguments that they do not expect.
        faults.add_at("sql-syntax", 0, 1, "the SQL cannot be read", "check its quotes and its arguments")
        return None
    tree = found[0].unnest() if len(found) == 1 else None
    if not isinstance(tree, exp.Select | exp.SetOperation):
        faults.add_at("sql-forbidden", 0, 1, "a query is exactly one SELECT", "it reads tables, and no more")
        return None
    if tree is not found[0]:
        return exp.select("*").from_(found[0], copy=False) if found[0].args.get("limit") else tree.pop()
    return tree


def _report(error: ParseError, faults: Faults) -> None:
    first = error.errors[0] if error.errors else {}
    word = first.get("highlight") or ""
    lines = faults.sql.split("\n")[: (first.get("line") or 1) - 1]
    start = max(0, sum(len(line) + 1 for line in lines) + (first.get("col") or 0) - len(word))
    detail = str(first.get("description", ""))
    help = "write DuckDB's SQL, with double quotes around a name that is also a keyword"
    if detail.startswith("Expecting"):
        help = f"{quoted(detail.removeprefix('Expecting '))} is missing"
    faults.add_at("sql-syntax", start, len(word) or 1, f"the SQL cannot be read at {quoted(word)}", help)


def _is_too_large(tree: exp.Expr) -> bool:
    """An alias counts for all that it stands for: a chain of them can double at each link."""
    level, depth = [tree], 0
    while level:
        level, depth = [child for node in level for child in node.iter_expressions()], depth + 1
    if depth > MAX_SQL_DEPTH:
        return True
    aliases: dict[str, int] = {}

    def size(node: exp.Expr) -> int:
        if isinstance(node, exp.Column):
            return aliases.get(node.name.lower(), 1)
        total = 1 + sum(size(child) for child in node.iter_expressions())
        if isinstance(node, exp.Alias):
            aliases[node.alias.lower()] = total
        return total

    return size(tree) > MAX_SQL_NODES


def _refusal(node: exp.Expr, sql: str) -> tuple[str, str] | None:
    own_tables = "name the table of an earlier step"
    if isinstance(node, exp.Table) and (not isinstance(node.this, exp.Identifier) or node.db):
        return "a query reads only the tables of earlier steps", own_tables
    if isinstance(node, exp.With) and node.args.get("recursive"):
        return "a query may not be recursive", "remove RECURSIVE"
    if isinstance(node, exp.Select) and not node.expressions:
        return "the SELECT names no column", "list the columns, or write `*`"
    if isinstance(node, exp.Alias) and node.this.is_star and not isinstance(node.this, exp.Query):
        return "`*` cannot be given a name", "put a comma after it"
    if isinstance(node, exp.Placeholder) and node.name != "today":
        return "a query takes no parameter", "write the value itself, or CURRENT_DATE for today"
    if isinstance(node, exp.DataType) and node.this.name.lower() not in _CASTS:
        return (
            f"the type {quoted(node.sql('duckdb'))} is not allowed",
            "use a number, text, DATE or TIMESTAMP",
        )
    if isinstance(node, exp.Var) and not node.name.isidentifier():
        # It would be written out bare.
        return f"{quoted(node.name)} is not a unit of time", "use year, quarter, month, week, day or hour"
    if name_of(node) == "age" and len(node.expressions) != 2:
        return "`age` needs two dates", "write age(CURRENT_DATE, the_date)"
    if is_allowed(node):
        return None
    if isinstance(node, exp.Func):
        written = sql[node.meta["start"] : node.meta["end"] + 1] if "start" in node.meta else name_of(node)
        return (
            f"the function {quoted(written)} is not allowed",
            "use DuckDB's plain functions of numbers, text and dates: `orkeon explain sql-forbidden`",
        )
    return f"{quoted(node.sql('duckdb') or node.key)} is not allowed in a query", "write it as a plain SELECT"
