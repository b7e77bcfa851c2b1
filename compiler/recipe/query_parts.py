"""The parts of a query's tree that its wording and its counting both need."""

from collections.abc import Iterator
from typing import Any

from sqlglot import exp

# What the parser notes about DuckDB's own ways. Nobody wrote them.
_DIALECT_FLAGS = {"typed", "safe", "big_int", "coalesce", "ignore_nulls", "date_part_boundary", "over"}


def arguments(node: exp.Expr) -> dict[str, Any]:
    return {name: value for name, value in node.args.items() if value and name not in _DIALECT_FLAGS}


def has_only(node: exp.Expr, *names: str) -> bool:
    """A wording is used only when it covers all that the node holds."""
    return arguments(node).keys() <= set(names)


def bare(node: exp.Expr) -> exp.Expr:
    while isinstance(node, exp.Paren | exp.Alias):
        node = node.this
    return node


def conjuncts(node: exp.Expr | None) -> list[exp.Expr]:
    """The conditions that must all hold."""
    if node is None:
        return []
    node = bare(node.this if isinstance(node, exp.Where | exp.Having | exp.Qualify) else node)
    return [*conjuncts(node.this), *conjuncts(node.expression)] if isinstance(node, exp.And) else [node]


def sources(select: exp.Expr) -> list[exp.Expr]:
    clauses = [select.args.get("from_"), *select.args.get("joins", ())]
    return [clause.this for clause in clauses if clause]


def visible_ctes(node: exp.Expr) -> list[exp.CTE]:
    ctes: list[exp.CTE] = list(node.ctes) if isinstance(node, exp.Query) else []
    while parent := node.parent:
        if isinstance(parent, exp.With):
            ctes = [*parent.expressions[: node.index], *ctes]
        elif isinstance(parent, exp.Query) and not isinstance(node, exp.With):
            ctes = [*parent.ctes, *ctes]
        node = parent
    return ctes


def query_behind(source: exp.Expr) -> exp.Expr | None:
    """None for the table of an earlier step."""
    if isinstance(source, exp.Subquery):
        return source.unnest()
    named = [cte.this for cte in visible_ctes(source) if cte.alias.lower() == source.name.lower()]
    return named[-1].unnest() if named else None


def stages(query: exp.Expr) -> Iterator[exp.Expr]:
    """The queries that this one is built on, then itself."""
    inner = [cte.this for cte in query.ctes] if isinstance(query, exp.Query) else []
    if isinstance(query, exp.SetOperation):
        inner += [query.left, query.right]
    inner += [source for source in sources(query) if isinstance(source, exp.Subquery)]
    for part in inner:
        yield from stages(part.unnest())
    yield query


def unmatched_test(join: exp.Join) -> exp.Expr | None:
    """The `IS NULL` that turns this LEFT JOIN into a search for the rows with no match."""
    if join.side != "LEFT" or join.parent is None or join is not join.parent.args["joins"][-1]:
        return None
    equalities = [test for test in conjuncts(join.args.get("on")) if isinstance(test, exp.EQ)]
    columns = [
        side for test in equalities for side in test.iter_expressions() if isinstance(side, exp.Column)
    ]
    tests = [key.is_(exp.Null()) for key in columns if key.table == join.this.alias_or_name]
    return next((test for test in conjuncts(join.parent.args.get("where")) if test in tests), None)
