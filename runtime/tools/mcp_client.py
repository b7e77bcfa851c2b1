"""The tools of an MCP server, through the official SDK."""

import json
import logging
import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, Any

from orkeon.driver.extras import install_command
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.frozen import frozen
from orkeon.grammar.texts import Wording, listed
from orkeon.runtime.models.base import ToolSpec
from orkeon.runtime.secret import header_values
from orkeon.runtime.tools.passage import Passage, lines_of
from orkeon.runtime.tools.policy import mcp_name, refusal
from orkeon.runtime.tools.read_log import Ledger
from orkeon.runtime.tools.tool_context import ToolError

if TYPE_CHECKING:
    from anyio.from_thread import BlockingPortal
    from mcp import Client
    from mcp.types import Tool

    from orkeon.runtime.settings import McpServer

CALL_SECONDS = 60
_MAX_LIST_PAGES = 100


@frozen
class McpConnection:
    portal: "BlockingPortal"
    client: "Client"
    # By the name that crews use.
    tools: "Mapping[str, Tool]"

    def spec(self, name: str) -> ToolSpec:
        if name not in self.tools:
            raise refusal(Wording("tools.not_on_server", tool=name, known=listed(self.tools)))
        tool = self.tools[name]
        return ToolSpec(name, tool.description or tool.name, {"properties": {}, **tool.input_schema})

    def call(self, ledger: Ledger, name: str, arguments: dict[str, Any]) -> Passage:
        """The server validates the arguments against its own schema."""
        try:
            result = self.portal.call(self.client.call_tool, self.tools[name].name, arguments)
        except Exception as error:
            raise ToolError(f"{name} failed: {_cause(error)}") from None
        blocks = (getattr(block, "resource", block) for block in result.content)
        text = "\n".join(getattr(block, "text", "[content that is not text]") for block in blocks)
        if not text and result.structured_content is not None:
            text = json.dumps(result.structured_content, ensure_ascii=False)
        if result.is_error:
            raise ToolError(text)
        return Passage(lines_of(text), (ledger.record_result(name, text),))


@contextmanager
def connect(name: str, server: "McpServer") -> Iterator[McpConnection]:
    try:
        from anyio.from_thread import start_blocking_portal
        from mcp import Client, StdioServerParameters
        from mcp.client.stdio import stdio_client
        from mcp.client.streamable_http import streamable_http_client
        from mcp.shared._httpx_utils import create_mcp_http_client
    except ImportError:
        raise OrkeonError(
            "MCP-UNAVAILABLE", Wording("tools.needs_sdk", command=install_command("mcp"))
        ) from None
    # The SDK logs a traceback for each fault that it also raises.
    logging.getLogger("mcp").setLevel(logging.CRITICAL)
    headers = header_values(server.headers) if server.url else {}
    stack = ExitStack()
    try:
        try:
            portal = stack.enter_context(start_blocking_portal())
            transport: Any = server.url
            if headers:
                web = stack.enter_context(portal.wrap_async_context_manager(create_mcp_http_client(headers)))
                transport = streamable_http_client(server.url, http_client=web)
            elif not server.url:
                # The SDK passes on PATH, HOME and a few like them, plus this `env`: never the model's key.
                program = StdioServerParameters(
                    command=server.command, args=[*server.args], env={**server.env}
                )
                transport = stdio_client(program, stack.enter_context(open(os.devnull, "w")))  # noqa: PTH123, SIM115
            client = Client(transport, read_timeout_seconds=CALL_SECONDS)
            stack.enter_context(portal.wrap_async_context_manager(client))
            tools = {mcp_name(name, tool.name): tool for tool in portal.call(_list_tools, client)}
        except Exception as error:
            message = Wording("tools.server_silent", server=name, cause=_cause(error))
            raise OrkeonError("MCP-UNAVAILABLE", message) from None
        yield McpConnection(portal, client, tools)
    finally:
        # A server that died has already failed its calls.
        with suppress(Exception):
            stack.close()


async def _list_tools(client: "Client") -> "list[Tool]":
    tools, cursor = [], None
    for _ in range(_MAX_LIST_PAGES):
        page = await client.list_tools(cursor=cursor)
        tools += page.tools
        if not (cursor := page.next_cursor):
            break
    return tools


def _cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    # A URL in the settings may hold a token.
    words = (word for word in str(error).split() if "://" not in word)
    return " ".join(words)[:200] or type(error).__name__
