"""relational_database_query: tables are read whole, and the model's SQL runs here, never on their server."""

from orkeon.grammar.paths import WORKSPACE, is_virtual
from orkeon.grammar.sql import tables_named
from orkeon.grammar.words import identifier
from orkeon.rules.catalogue import can_read
from orkeon.runtime.connections.opening import open_database
from orkeon.runtime.data.relations import find_table, previews
from orkeon.runtime.data.values import Document
from orkeon.runtime.sandbox.path_names import normalise
from orkeon.runtime.tools.passage import Passage
from orkeon.runtime.tools.table_query import answer
from orkeon.runtime.tools.tool_context import ToolContext, ToolError

_MAX_DESCRIBED = 40


def relational_database_query(context: ToolContext, query: str, database: str = "") -> Passage:
    source, policy = _source(context, database), context.policy
    with open_database(
        source, policy.connections, context.mounts.readable, policy.unattended_since
    ) as opened:
        names = opened.names()
        wanted = {name: find_table(name, names) for name in tables_named(query)}
        tables = {name: opened.read(own) for name, own in wanted.items() if own}
        # A query that names no table, or a wrong one, is told of them all.
        shown = (
            list(tables.values()) if wanted and all(wanted.values()) else previews(opened, _MAX_DESCRIBED, 1)
        )
    schema = "; ".join(f"{identifier(table.name)}({', '.join(table.names)})" for table in shown)
    return answer(context, query, tables, {source: Document("")}, schema)


def _source(context: ToolContext, given: str) -> str:
    connections, mounts = context.policy.connections, context.mounts
    if is_virtual(given):
        return normalise(given)
    files = mounts.files(WORKSPACE).paths if WORKSPACE in mounts.roots else ()
    offered = [name for name in connections.allowed if name in connections.databases]
    offered += [file for file in files if can_read("relational_database_query", file)]
    meant = [one for one in offered if not given or one == given or one.endswith((f":{given}", f"/{given}"))]
    if len(meant) == 1:
        return meant[0]
    # What the model gave is not repeated, since it may be an address that it read somewhere.
    if offered:
        raise ToolError(f'"database" must be one of: {", ".join(offered[:_MAX_DESCRIBED])}')
    raise ToolError("there is no database to read; the user can allow one with --allow-source database:NAME")
