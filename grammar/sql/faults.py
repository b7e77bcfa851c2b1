"""What is wrong with a query, and where."""

from sqlglot import exp

from orkeon.grammar.frozen import frozen
from orkeon.grammar.names import quoted


@frozen
class Fault:
    # sql-syntax, sql-forbidden, unknown-table, unknown-column, sql-type or sql-grouping.
    code: str
    message: str
    help: str = ""
    # In the SQL, from 1.
    line: int = 1
    column: int = 1
    length: int = 1


class Faults:
    def __init__(self, sql: str) -> None:
        self.sql = sql
        self.found: list[Fault] = []

    def add(self, code: str, node: exp.Expr, message: str, help: str = "") -> None:
        start, end = _extent(node)
        self.add_at(code, start, end - start + 1, message, help)

    def add_at(self, code: str, start: int, length: int, message: str, help: str = "") -> None:
        line, column = position(self.sql, start)
        fault = Fault(code, message, help, line, column, len(self.sql[start : start + length].split("\n")[0]))
        if fault not in self.found:
            self.found.append(fault)


def position(sql: str, offset: int) -> tuple[int, int]:
    return sql.count("\n", 0, offset) + 1, offset - sql.rfind("\n", 0, offset)


def _extent(node: exp.Expr | None) -> tuple[int, int]:
    """Only names and literals know their place, so any other node takes that of those in or around it."""
    while node is not None:
        parts = [node] if "start" in node.meta else [part for part in node.walk() if "start" in part.meta]
        if parts:
            return min(part.meta["start"] for part in parts), max(part.meta["end"] for part in parts)
        node = node.parent
    return 0, 0


def shown(node: exp.Expr) -> str:
    """An expression as a message names it, without the tables that resolving added."""
    bare = node.transform(lambda part: exp.column(part.name) if isinstance(part, exp.Column) else part)
    return quoted(bare.sql("duckdb"))
