"""table_query: one read-only SQL query over mounted tables, so that figures are computed."""

import re
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

from sqlglot import exp

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.sql import analyse, tables_named
from orkeon.grammar.words import identifier
from orkeon.rules.catalogue import can_read
from orkeon.runtime.data.formats import plain_text, set_aside_lines
from orkeon.runtime.data.grid_text import table_text
from orkeon.runtime.data.query import run_query
from orkeon.runtime.data.tables import is_large, read_tables, tables_in
from orkeon.runtime.data.values import Document, Grid, Table
from orkeon.runtime.sandbox.path_names import normalise
from orkeon.runtime.tools.passage import Passage, lines_of
from orkeon.runtime.tools.tool_context import ToolContext, ToolError
from orkeon.runtime.tools.typed_numbers import Stated, as_sources

MAX_RESULT_CELLS = 500_000
_MAX_FILES = 20


def table_query(context: ToolContext, path: str, query: str) -> Passage:
    path = normalise(path)
    files = _files_around(context, path)
    wanted = {name: identifier(re.sub(r"^t_(?=\d)", "", name)) for name in tables_named(query)}
    named = [file for file in files if file == path or any(_may_hold(file, name) for name in wanted.values())]
    contents = {file: _read(context, file) for file in named or files[:_MAX_FILES]}
    known = _by_name({file: found for file, (_, found) in contents.items()})
    tables = {name: known[plain] for name, plain in wanted.items() if plain in known}
    documents = {file: document for file, (document, _) in contents.items()}
    return answer(context, query, tables, documents, _schema(known, files))


def answer(
    context: ToolContext,
    query: str,
    tables: Mapping[str, Table],
    documents: Mapping[str, Document],
    schema: str,
) -> Passage:
    """`documents` has each table's source. `schema` lists the tables, for a model whose query fails."""
    try:
        result = run_query(query, tables, context.today)
    except OrkeonError as error:
        if error.code == "COLUMN-UNUSABLE":
            context.ledger.record_fault(error.message, error.message)
            raise ToolError(error.message) from None
        raise ToolError(
            f"{error.message}. Tables: {schema or 'none'}. Put text in 'single quotes'."
        ) from None
    if len(result.rows) * len(result.columns) > MAX_RESULT_CELLS:
        raise ToolError("the result is too large; use WHERE, GROUP BY or LIMIT")

    read = tuple(sorted({origin.source for origin in result.origins}))
    notes = [line for table in tables.values() for line in set_aside_lines(table, "en")[:3]]
    for file in read:
        context.record(file, documents[file])
        notes += documents[file].gaps
    tree = analyse(query, {name: table.columns for name, table in tables.items()}).tree
    if tree and read and all(map(context.is_input, read)):
        stated = Stated(context.policy.instructions, _known_texts(context), context.today)
        for source in as_sources(result, tree, stated):
            context.ledger.record_query(source)
    lines = lines_of(_text(result) if result.rows else "No row.")
    # A look at the first rows does not amount to reading the table.
    height = max((len(table.rows) for table in tables.values()), default=0)
    is_glance = tree and tree.find(exp.Limit) and not tree.find(exp.Where, exp.Order, exp.Group, exp.AggFunc)
    unseen = [""] if is_glance and height > len(result.rows) else []
    return Passage(
        [*lines, *unseen * (height - len(result.rows))], read, range(len(lines)), notes=tuple(notes)
    )


def _files_around(context: ToolContext, path: str) -> list[str]:
    """The tables in a folder; for a file, it and its neighbours, which a query may join."""
    if context.mounts.is_dir(path):
        files = [file for file in context.mounts.files(path).paths if can_read("table_query", file)]
        if not files:
            raise ToolError(f"{path} holds no CSV or Excel file")
        return files
    context.mounts.files(path)
    beside = context.mounts.files(str(PurePosixPath(path).parent), recursive=False).paths
    return [path, *(file for file in beside if file != path and can_read("table_query", file))]


def _stem(file: str) -> str:
    return identifier(PurePosixPath(file).stem)


def _may_hold(file: str, name: str) -> bool:
    return f"{name}_".startswith(f"{_stem(file)}_")


def _read(context: ToolContext, file: str) -> tuple[Document, tuple[Table, ...]]:
    if context.is_input(file) and is_large(file, real := context.mounts.readable(file)):
        # Its rows are known only through the queries.
        return Document(""), context.parse_with(read_tables, file, real)
    with context.opened(file) as (_, data):
        document = context.parse(file, data)
    return document, tables_in(document, file)


def _by_name(files: Mapping[str, tuple[Table, ...]]) -> dict[str, Table]:
    """A file's longest table takes its name. Each also goes by file_sheet, and by its sheet."""
    known: dict[str, Table] = {}
    for file, tables in files.items():
        if tables:
            name = _stem(file)
            while name in known:
                name += "_2"
            known[name] = max(tables, key=lambda table: len(table.rows))
    for file, tables in files.items():
        for table in tables:
            known.setdefault(identifier(table.name), table)
            known.setdefault(identifier(f"{_stem(file)} {table.name}"), table)
    return known


def _schema(known: Mapping[str, Table], files: list[str]) -> str:
    first_names = {id(table): name for name, table in reversed(list(known.items()))}
    described = [
        f"{name}({', '.join(table.names)})" for name, table in known.items() if first_names[id(table)] == name
    ]
    others = sorted(set(map(_stem, files)) - known.keys())[:_MAX_FILES]
    return "; ".join([*described, *others])


def _text(table: Table) -> str:
    return table_text(Grid(table.name, table.names, tuple(tuple(map(plain_text, row)) for row in table.rows)))


def _known_texts(context: ToolContext) -> Iterator[str]:
    """Where else a query may take a number from: what was read, and earlier totals."""
    yield from (document.text for document in context.ledger.sources().values())
    totals = (table.rows[0] for table in context.ledger.queried() if len(table.rows) == 1)
    yield from (plain_text(cell) for row in totals for cell in row)
