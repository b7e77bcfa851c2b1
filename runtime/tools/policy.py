"""Which tools one run may use."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from attrs import field

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.frozen import frozen
from orkeon.grammar.texts import Wording, listed
from orkeon.rules.catalogue import MCP_PREFIX, Tool
from orkeon.runtime.connections.access import Connections

if TYPE_CHECKING:
    from orkeon.runtime.settings import McpServer


@frozen
class Policy:
    trial: bool = False
    network: bool = False
    # Hosts that the user named, as `host` or `host:port`. They may be private or on this machine.
    hosts: tuple[str, ...] = ()
    # The unsafe tools that the user allowed.
    allowed: tuple[str, ...] = ()
    mcp: "Mapping[str, McpServer]" = field(factory=dict)
    # False in a trial and a test, which may read a server and not change it.
    sends: bool = True
    # All that the user wrote for this run. The hosts in it may be told what the run has read.
    instructions: str = ""
    # Code reads private tables for the agents, which the tools do not see happen.
    private_tables: bool = False
    # When an unattended run began, by the monotonic clock. It waits for the network.
    unattended_since: float | None = None
    connections: Connections = field(factory=Connections)

    def require(self, tool: Tool) -> None:
        if tool.unsafe and self.trial:
            raise refusal(Wording("tools.not_in_trials", tool=tool.name))
        if tool.unsafe and tool.name not in self.allowed:
            raise refusal(Wording("tools.not_allowed", tool=tool.name))
        if tool.network and not self.network:
            raise refusal(Wording("tools.needs_network", tool=tool.name))

    def mcp_server(self, name: str) -> str:
        """The server that a tool's name points to, if this run may use that tool."""
        servers = [server for server in self.mcp if name.startswith(mcp_name(server, ""))]
        if not servers:
            known = listed(self.mcp)
            raise refusal(Wording("tools.no_server", tool=name, known=known))
        server = max(servers, key=len)
        marked = self.mcp[server].trial_tools
        if self.trial and name not in (*marked, *(mcp_name(server, tool) for tool in marked)):
            raise refusal(Wording("tools.not_marked_safe", tool=name, server=server))
        return server


def mcp_name(server: str, tool: str) -> str:
    # Providers accept no other characters in a tool's name.
    return re.sub(r"[^A-Za-z0-9_-]", "_", f"{MCP_PREFIX}{server}_{tool}")


def refusal(message: str) -> OrkeonError:
    return OrkeonError("TOOL-REFUSED", message)
