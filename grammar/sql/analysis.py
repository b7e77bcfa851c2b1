"""From a query's text to its faults, or to the text that may run and the columns that it gives."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from attrs import evolve
from sqlglot import ErrorLevel, exp
from sqlglot.errors import SqlglotError

from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import Column
from orkeon.grammar.names import quoted
from orkeon.grammar.sql.allowed import TODAY, name_of
from orkeon.grammar.sql.faults import Fault, Faults
from orkeon.grammar.sql.grouping import check_grouping
from orkeon.grammar.sql.inference import Inference
from orkeon.grammar.sql.outputs import result_columns
from orkeon.grammar.sql.resolving import bind_tables, outside_tables, resolve
from orkeon.grammar.sql.screening import parsed, screened


@frozen
class Analysis:
    faults: tuple[Fault, ...] = ()
    # Resolved, unless a table has no declared columns. Today is `exp.CurrentDate`. None with any fault.
    tree: exp.Query | None = None
    # The only text that may run. Empty with any fault.
    sql: str = ""
    tables: tuple[str, ...] = ()
    # In the order of the result, whose own names may differ. Empty while a table's columns are unknown.
    columns: tuple[Column, ...] = ()
    # Whether `sql` takes the parameter `$today`.
    uses_today: bool = False


def analyse(sql: str, tables: Mapping[str, Sequence[Column]]) -> Analysis:
    """A table with no columns is one whose columns are not known yet."""
    read = set(tables_named(sql))
    # The rules, the recipe and the run each ask about the same query, and may change the tree that they get.
    shapes = tuple((name, tuple(columns) if name.lower() in read else ()) for name, columns in tables.items())
    known = _analysed(sql, shapes)
    return evolve(known, tree=known.tree.copy() if known.tree else None)


@lru_cache(maxsize=64)
def _analysed(sql: str, shapes: tuple[tuple[str, tuple[Column, ...]], ...]) -> Analysis:
    tables, faults = dict(shapes), Faults(sql)
    tree = screened(faults)
    if tree is None:
        return _refused(faults)
    read = bind_tables(tree, tables, faults)
    if faults.found:
        return _refused(faults, read)
    for node in [node for node in tree.walk() if name_of(node) in TODAY]:
        node.replace(exp.CurrentDate())
    try:
        columns = _checked(tree, {name: tables[name] for name in read}, faults)
        text = "" if faults.found else sql_of(tree)
    except RecursionError:
        faults.add_at("sql-forbidden", 0, 1, "the query is too deeply nested", "split it into several steps")
    except SqlglotError as error:
        faults.add_at("sql-syntax", 0, 1, f"the query cannot be used: {quoted(error)}")
    if faults.found:
        return _refused(faults, read)
    return Analysis((), tree, text, read, columns, tree.find(exp.CurrentDate) is not None)


@lru_cache(maxsize=256)
def tables_named(sql: str) -> tuple[str, ...]:
    """In lower case, as SQL takes no notice of it. None if the text cannot be parsed."""
    tree = parsed(Faults(sql))
    return (
        tuple(dict.fromkeys(table.name.lower() for table in outside_tables(tree) if table.name))
        if tree
        else ()
    )


def _checked(tree: exp.Query, tables: Mapping[str, Sequence[Column]], faults: Faults) -> tuple[Column, ...]:
    if not all(tables.values()):
        return ()
    resolve(tree, tables, faults)
    if faults.found:
        return ()
    outputs = Inference(tree, tables, faults).outputs(tree)
    if not faults.found:
        for select in tree.find_all(exp.Select):
            check_grouping(select, faults)
    return result_columns(meaning for _, meaning in outputs)


def sql_of(tree: exp.Expr) -> str:
    """The text that runs, for an analysed tree or one made from it."""
    today = exp.cast(exp.Placeholder(this="today"), "date")
    dated = tree.transform(lambda node: today.copy() if isinstance(node, exp.CurrentDate) else node)
    return dated.sql("duckdb", identify=True, comments=False, unsupported_level=ErrorLevel.RAISE)


def _refused(faults: Faults, tables: tuple[str, ...] = ()) -> Analysis:
    return Analysis(tuple(sorted(faults.found, key=lambda fault: (fault.line, fault.column))), tables=tables)
