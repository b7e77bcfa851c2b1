"""The tools of one run: what a model is told of them, and what happens when it calls one."""

import json
import threading
from collections.abc import Collection, Iterable, Mapping
from contextlib import ExitStack
from datetime import date
from importlib import import_module
from typing import TYPE_CHECKING, Any, Self

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.frozen import frozen
from orkeon.grammar.texts import Wording
from orkeon.rules.catalogue import MCP_PREFIX, catalogue
from orkeon.runtime.data.values import Document, Table, Text
from orkeon.runtime.models.base import ToolSpec
from orkeon.runtime.sandbox.mounts import Mounts
from orkeon.runtime.tools.arguments import BadArguments, as_object, conform
from orkeon.runtime.tools.passage import Passage, lines_of
from orkeon.runtime.tools.policy import Policy, refusal
from orkeon.runtime.tools.tool_context import ToolContext, ToolError

if TYPE_CHECKING:
    from orkeon.runtime.tools.mcp_client import McpConnection

__all__ = ["Policy", "ToolResult", "Toolbox"]

# Each tool is the function of that name in its module, which is imported on first use.
_MODULES = {
    "file_tools": ("file_read", "file_write", "directory_read", "glob", "grep"),
    "readers": ("csv_reader", "pdf_reader", "docx_reader", "xlsx_reader", "email_parser"),
    "json_xml": ("json_tool", "xml_parser"),
    "writers": ("docx_writer", "xlsx_writer"),
    "table_query": ("table_query",),
    "relational": ("relational_database_query",),
    "web": ("web_scrape", "http_api"),
    "programs": ("shell_command", "code_interpreter"),
}
_MARKER_CHARS = 120


@frozen
class ToolResult:
    text: str
    ok: bool


class Toolbox:
    """Safe to call from several threads. Leaving it stops the MCP servers that it started."""

    def __init__(
        self, mounts: Mounts, policy: Policy, result_chars: int = 8000, today: date | None = None
    ) -> None:
        self._bench = ToolContext(mounts, policy, today or date.today())
        self.result_chars = result_chars
        self._servers: dict[str, McpConnection] = {}
        self._cleanup = ExitStack()
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()

    @property
    def sources(self) -> Mapping[str, Document]:
        """Inputs by virtual path, and pages by URL."""
        return self._bench.ledger.sources()

    @property
    def computed(self) -> tuple[Text, ...]:
        return self._bench.ledger.results()

    @property
    def queried(self) -> tuple[Table, ...]:
        return self._bench.ledger.queried()

    @property
    def failed_fetches(self) -> tuple[str, ...]:
        """One sentence for each URL whose latest request failed."""
        return tuple(sorted(self._bench.failed_fetches.values()))

    def unread(self) -> tuple[str, ...]:
        return self._bench.ledger.unread()

    def specs(self, names: Iterable[str]) -> tuple[ToolSpec, ...]:
        return tuple(map(self._spec, dict.fromkeys(names)))

    def open(self, virtual_or_url: str) -> Document:
        """A whole input, for a caller that will show all of it to the model."""
        if virtual_or_url.lower().startswith(("http://", "https://")):
            from orkeon.runtime.tools.web import page

            self._bench.policy.require(catalogue()["web_scrape"])
            document = page(self._bench, virtual_or_url)
            self._bench.ledger.record(virtual_or_url, document, whole=True)
            return document
        with self._bench.opened(virtual_or_url) as (path, data):
            document = self._bench.parse(path, data)
        self._bench.record(path, document, whole=True)
        return document

    def peek(self, virtual: str) -> Document:
        """A file that no model is shown yet."""
        return self._bench.parse(virtual, self._bench.mounts.read_bytes(virtual))

    def call(self, name: str, arguments: Mapping[str, Any] | str, granted: Collection[str]) -> ToolResult:
        if name not in granted:
            known = f"Your tools: {', '.join(sorted(granted))}." if granted else "You have none."
            return self._failure(
                f"you have no tool {name[:60]!r}. {known}{_example(min(granted, default=''))}"
            )
        try:
            return ToolResult(self._run(name, as_object(arguments)), True)
        except BadArguments as fault:
            return self._failure(f"{fault}.{_example(name)}")
        except OrkeonError as error:
            return self._failure(error.message)
        # The model can try another way; the exception's own text might name a real folder.
        except Exception as error:
            return self._failure(
                f"{name} failed on these arguments ({type(error).__name__}).{_example(name)}"
            )

    def _spec(self, name: str) -> ToolSpec:
        if name.startswith(MCP_PREFIX):
            return self._server(name).spec(name)
        if name not in catalogue():
            raise refusal(Wording("tools.unknown", tool=name, known=", ".join(catalogue())))
        tool = catalogue()[name]
        self._bench.policy.require(tool)
        return ToolSpec(name, tool.description, tool.parameters)

    def _server(self, tool: str) -> "McpConnection":
        from orkeon.runtime.tools.mcp_client import connect

        server = self._bench.policy.mcp_server(tool)
        with self._lock:
            if server not in self._servers:
                connection = connect(server, self._bench.policy.mcp[server])
                self._servers[server] = self._cleanup.enter_context(connection)
            return self._servers[server]

    def _run(self, name: str, given: dict[str, Any]) -> str:
        spec = self._spec(name)
        if name.startswith(MCP_PREFIX):
            return self._show(name, self._server(name).call(self._bench.ledger, name, given), None)
        arguments = conform(given, spec.parameters)
        offset = arguments.get("offset", 0) if "offset" in spec.parameters["properties"] else None
        # Only http_api acts on the offset itself: reading on must not repeat a request.
        if name != "http_api":
            arguments.pop("offset", None)
        module = next(module for module, tools in _MODULES.items() if name in tools)
        result = getattr(import_module(f"{__package__}.{module}"), name)(self._bench, **arguments)
        return self._show(name, Passage(lines_of(result)) if isinstance(result, str) else result, offset)

    def _show(self, name: str, passage: Passage, offset: int | None) -> str:
        """A slice that fits. `offset` is None for a tool that cannot read on."""
        start = offset or 0
        notes = [f"[{note}]" for note in passage.notes[:5]]
        shown, total = passage.slice(start, self.result_chars - _MARKER_CHARS - len("\n".join(notes)))
        if start and not shown:
            raise ToolError(f"there is nothing at offset {start}: the end is at {total}")
        self._bench.ledger.mark_shown(passage, shown)
        text = "".join(passage.pieces[shown.start : shown.stop])
        if (end := start + len(shown)) < total:
            unit = "characters" if isinstance(passage.pieces, str) else "lines"
            way_on = f'To read on, call {name} again with "offset": {end}'
            advice = "Ask for less at a time" if offset is None else way_on
            notes.append(f"[Cut: {unit} {start + 1}-{end} of {total} shown. {advice}.]")
        return "\n".join([text.removesuffix("\n"), *notes]).lstrip("\n") if notes else text or "(empty)"

    def _failure(self, message: str) -> ToolResult:
        limit = max(self.result_chars, 1000)
        return ToolResult(f"Error: {message[:limit]}{' [cut]' * (len(message) > limit)}", False)


def _example(name: str) -> str:
    tool = catalogue().get(name)
    return f" A valid call: {name} {json.dumps(tool.example)}" if tool else ""
