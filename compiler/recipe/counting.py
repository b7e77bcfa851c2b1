"""Queries that count the rows left after each clause."""

from collections.abc import Mapping, Sequence

from sqlglot import exp

from orkeon.compiler.recipe.query_parts import stages, visible_ctes
from orkeon.grammar.ir import Column
from orkeon.grammar.sql import analyse

# In the order in which they act.
_CLAUSES = ("where", "group", "having", "qualify")


def counting_sql(sql: str, columns: Mapping[str, Sequence[Column]]) -> dict[str, str]:
    """Labels are `table:NAME`, and `STAGE:CLAUSE`."""
    analysis = analyse(sql, columns)
    if analysis.tree is None or not analysis.columns:
        return {}
    queries = {f"table:{name.lower()}": _count(exp.table_(name)) for name in analysis.tables}
    for number, stage in enumerate(stages(analysis.tree)):
        if not isinstance(stage, exp.Select) or not stage.args.get("from_"):
            continue
        part = exp.select("1").from_(stage.args["from_"].copy())
        for place, join in enumerate(stage.args.get("joins", ())):
            part = part.join(join.copy())
            # Every pair of two large tables would take far longer to count than the query takes to run.
            if all(earlier.args.get("on") for earlier in part.args["joins"]):
                queries[f"{number}:join{place}"] = _count(part.subquery("part"), stage)
        for clause in _CLAUSES:
            if stage.args.get(clause):
                part.set(clause, stage.args[clause].copy())
                if clause != "where":
                    part.set("expressions", [output.copy() for output in stage.expressions])
                queries[f"{number}:{clause}"] = _count(part.subquery("part"), stage)
    return queries


def _count(source: exp.Expr, stage: exp.Expr | None = None) -> str:
    query = exp.select("COUNT(*)").from_(source)
    if stage and (ctes := visible_ctes(stage)):
        query.set("with_", exp.With(expressions=[cte.copy() for cte in ctes]))
    return query.sql("duckdb", identify=True)
