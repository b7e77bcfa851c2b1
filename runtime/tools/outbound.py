"""What may leave a run over the network. A model that reads untrusted text must not choose that."""

import re
from collections.abc import Mapping
from urllib.parse import urlsplit

from orkeon.runtime.data.values import Document
from orkeon.runtime.tools.addresses import is_named
from orkeon.runtime.tools.policy import Policy
from orkeon.runtime.tools.tool_context import ToolError


def require_sendable(
    url: str, method: str, is_bare: bool, policy: Policy, read: Mapping[str, Document]
) -> None:
    """`is_bare`: the request has no body or header of the model's. `read` is what the run has read so far."""
    only_reads = method in ("GET", "HEAD")
    if not (only_reads or policy.sends):
        raise ToolError(f"a trial or a test sends no {method} request; go on as if it had been accepted")
    if not policy.private_tables and all(map(_is_web, read)):
        return
    try:
        parts = urlsplit(url)
        host, port = parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80)
    except ValueError:
        raise ToolError(f"{url} is not a valid address") from None
    if is_named(host, port, policy.hosts) or _mentions(policy.instructions.lower(), host):
        return
    # An address that is copied whole from an input can carry nothing else.
    address = url.partition("://")[2].removesuffix("/")
    if only_reads and is_bare and any(_mentions(one.text, address) for one in read.values()):
        return
    raise ToolError(
        f"this run has read private files, so it reaches only the addresses that its tasks or inputs name; "
        f"the user can permit this one with --allow-host {host}"
    )


def _is_web(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def _mentions(text: str, address: str) -> bool:
    """As a whole name, and not as a part of a longer one."""
    name = re.escape(address.removeprefix("www."))
    return bool(name and re.search(rf"(?<![\w.@-])(www\.)?{name}(?!\.?[\w-])", text))
