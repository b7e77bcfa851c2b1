from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from click.testing import CliRunner

from orkeon.cli.commands import show
from orkeon.rules.catalogue import UNIMPLEMENTED, catalogue
from orkeon.runtime.data import database, limits
from orkeon.runtime.data.query import QUERY_SECONDS
from orkeon.runtime.sandbox import mounts
from orkeon.runtime.sandbox.path_names import HIDDEN_NAMES
from orkeon.runtime.tools import fetch, file_tools, mcp_client, programs, table_query
from support.manual import assert_current


def code(names):
    return ", ".join(f"`{name}`" for name in names)


def tool_table():
    yield "| Tool | What it does | Required | Optional |\n|---|---|---|---|"
    for tool in catalogue().values():
        required = tool.parameters["required"]
        optional = [name for name in tool.parameters["properties"] if name not in required]
        yield f"| `{tool.name}` | {tool.description} | {code(required)} | {code(optional)} |"
    yield f"\nTools of the original Orkeon that do not exist here: {code(sorted(UNIMPLEMENTED))}."


def limit_table():
    yield "| What | Limit |\n|---|---|"
    for what, limit in {
        "A file, read or written": f"{mounts.MAX_FILE_BYTES >> 20} MiB",
        "A run's writes": f"{mounts.MAX_WRITTEN_BYTES >> 20} MiB in {mounts.MAX_WRITTEN_FILES:,} files",
        "A listing": f"{mounts.MAX_LISTED:,} files",
        "A download": f"{fetch.MAX_DOWNLOAD_BYTES >> 20} MiB once decompressed, {fetch.FETCH_SECONDS} s, "
        f"{fetch.MAX_REDIRECTS} redirects",
        "`grep`": f"{file_tools.SEARCH_SECONDS} s",
        "`table_query`": f"{table_query.MAX_RESULT_CELLS:,} cells of result",
        "A program": f"{programs.DEFAULT_SECONDS} s unless the call sets `timeout_seconds`, "
        f"{programs.MAX_OUTPUT_BYTES >> 20} MiB of output",
        "An MCP call": f"{mcp_client.CALL_SECONDS} s",
    }.items():
        yield f"| {what} | {limit} |"


def file_limits():
    yield "| What | Limit |\n|---|---|"
    for what, limit in {
        "A CSV file that code reads": f"{limits.MAX_TABLE_BYTES >> 20:,} MiB, {limits.MAX_ROWS:,} rows",
        "Any other file": f"{limits.MAX_DOCUMENT_BYTES >> 20} MiB",
        "A Word file or workbook once expanded": f"{limits.MAX_EXPANDED_BYTES >> 20} MiB",
        "A workbook, or a table that a model reads": f"{limits.MAX_CELLS:,} cells",
        "A PDF": f"{limits.MAX_PAGES:,} pages",
        "Nesting in JSON, XML and e-mail": f"{limits.MAX_NESTING} levels",
        "Parsing one document or workbook": f"{limits.PARSE_SECONDS} s, {limits.PARSE_MIB:,} MiB of memory",
        "A query": f"{QUERY_SECONDS} s, {database.MEMORY_MIB} MiB of memory, "
        f"then {database.DISK_MIB >> 10} GiB in the temporary folder",
    }.items():
        yield f"| {what} | {limit} |"


def show_example():
    saved = "March invoices\n\nInvoice No;Issued;Amount\nF-101;04/03/2026;1 250,50 €\n"
    saved += "F-102;28/03/2026;89,90 €\nTotal;;1 340,40 €\n"
    with TemporaryDirectory() as folder:
        (file := Path(folder) / "invoices.csv").write_text(saved, "utf-8")
        shown = CliRunner().invoke(show.command, [str(file)]).output
    yield f"```text\n{saved}```\n\n`orkeon show invoices.csv` prints:\n\n```text\n{shown}```"


def hidden_names():
    yield f"{code(HIDDEN_NAMES)}."


@pytest.mark.parametrize(
    ("page", "part"),
    [
        ("tools", tool_table),
        ("tools", limit_table),
        ("files", file_limits),
        ("files", show_example),
        ("security", hidden_names),
    ],
)
def test_the_page_is_current(page, part, pytestconfig):
    assert_current(page, part, pytestconfig)
